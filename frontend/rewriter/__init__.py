"""A copy of a program that a pass can restructure. The program, and its facts, stay as they are."""

from eggcrate.frontend.rewriter.builder import Builder
from eggcrate.frontend.rewriter.emit import text_of
from eggcrate.frontend.rewriter.header import types_of
from eggcrate.frontend.rewriter.nodes import (
    REGION,
    Body,
    Name,
    Node,
    Rewriter,
    is_closed,
    operand_lists,
    walk,
)

__all__ = [
    "REGION",
    "Body",
    "Builder",
    "Name",
    "Node",
    "Rewriter",
    "is_closed",
    "operand_lists",
    "text_of",
    "types_of",
    "walk",
]

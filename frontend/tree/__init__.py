"""A copy of a program that a pass can restructure. The program, and its facts, stay as they are."""

from eggcrate.frontend.tree.code import Code
from eggcrate.frontend.tree.header import types_of
from eggcrate.frontend.tree.nodes import (
    REGION,
    Body,
    Name,
    Node,
    Tree,
    is_closed,
    operand_lists,
    walk,
)
from eggcrate.frontend.tree.text import text_of

__all__ = [
    "REGION",
    "Body",
    "Code",
    "Name",
    "Node",
    "Tree",
    "is_closed",
    "operand_lists",
    "text_of",
    "types_of",
    "walk",
]

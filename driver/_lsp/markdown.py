"""Puts a user's text into Markdown, where it must stay text."""

import re

from eggcrate._render.text import printable

_TICKS = re.compile("`+")


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _TICKS.findall(text))])


def code(text: str) -> str:
    fence, gap = _fence(text, 1), " " * ("`" in text or not text)
    return f"{fence}{gap}{printable(text)}{gap}{fence}"


def code_block(text: str, language: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def escaped(prose: str) -> str:
    """Code in backticks stays code. Nothing becomes a link, a picture, HTML or emphasis."""
    return re.sub(r"(`[^`]+`)|[\\\[<*`]", lambda m: m[1] or f"\\{m[0]}", printable(prose))

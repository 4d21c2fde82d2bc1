"""Changes types wherever a file spells them: also in aliases, other types and unknown syntax."""

import re
from collections.abc import Collection, Mapping

from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.formats.operation_state import Parser
from eggcrate.frontend.ir.core import Program
from eggcrate.frontend.parser.lexer import COMMENT, STRING
from eggcrate.frontend.source import Source, Splice


def respell_type(source: Source, spellings: Collection[str], new: str) -> Source:
    names = "|".join(re.escape(each) + r"(?![\w$.])" * (each[-1] != ">") for each in spellings)
    found = re.finditer(f"{STRING}|{COMMENT}|({names})", source.text)
    return source.spliced([(*each.span(), new) for each in found if each[1]])


def respell_spaces(program: Program, kinds: Collection[str], spaces: Mapping[str, str]) -> Source:
    """Spell the memory spaces in all types of these kinds, such as "memref", as given."""
    splices: list[Splice] = []
    for chunk in program.chunks:
        parser = chunk.parser
        parser.seek(chunk.operations[0].start)
        while parser.token:
            if parser.token in kinds and parser.text.startswith("<", parser.end):
                splices += _space_splices(parser, spaces)
            parser.advance()
    return program.source.spliced(splices)


def _space_splices(parser: Parser, spaces: Mapping[str, str]) -> list[Splice]:
    """Respell the type that is next, and leave the parser on its keyword."""
    before, start = parser.previous_end, parser.start
    try:
        stated = parser.type().placement
    except ReadError:  # It stands in unknown syntax, and is no type after all.
        stated = None
    end = parser.previous_end - 1
    parser.seek(before)
    if not stated or stated.kind != "integer":
        return []
    wanted = spaces.get(stated.as_space, stated.text)
    comma = parser.text.rindex(",", start, end)
    return [(comma, end, f", {wanted.removesuffix(' : i64')}")] * (wanted != stated.text)

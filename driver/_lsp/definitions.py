"""Finds the name at a place in a program, and where it is defined."""

import re
from collections.abc import Iterator

from eggcrate.frontend.ir.core import Operation, Program, Value
from eggcrate.frontend.ir.mentions import operation_names, value_names
from eggcrate.frontend.parser.lexer import BARE_NAME, COMMENT, STRING, SUFFIX_NAME, Cursor

_NAME = re.compile(rf"(@(?:{BARE_NAME}|{STRING})|[\^#!%]{SUFFIX_NAME})|{STRING}|{COMMENT}")


def part_at(program: Program, offset: int) -> tuple[int, int, Value | Operation] | None:
    """Return the span of the value's or the operation's name. A cursor may stand just after it."""
    for names in (value_names(program), operation_names(program)):
        if found := next((each for each in names if each[0] <= offset <= each[1]), None):
            return found
    return None


def definition_at(program: Program, offset: int) -> tuple[int, int] | None:
    source = program.source
    line = source.place(offset)[0]
    start = source.offset(line, 1)
    names = _NAME.finditer(source.text, start, start + len(source.line(line)))
    if (part := part_at(program, offset)) and isinstance(part[2], Value):
        targets = iter([part[2].offset])
    elif name := next((m for m in names if m[1] and m.start() <= offset <= m.end()), None):
        find = {"^": _blocks, "@": _symbols}.get(name[0][0], _aliases)
        targets = find(program, name[0], name.start())
    else:
        return None
    target = next(targets, None)
    return None if target is None else (target, Cursor(source.text, target).end)


def _around(program: Program, offset: int) -> list[Operation]:
    """The innermost comes first."""
    written = (op for op in reversed(program.operations) if op.form != "implicit" or not op.block)
    return [op for op in written if op.start <= offset < op.end]


def _blocks(program: Program, name: str, offset: int) -> Iterator[int]:
    for operation in _around(program, offset)[:1]:
        own = (block for region in operation.regions for block in region.blocks)
        beside = operation.block.region.blocks if operation.block else ()
        starts = [block.offset for block in (*beside, *own)]
        yield from [offset] * (offset in starts)
        yield from (at for at in starts if Cursor(program.source.text, at).token == name)


def _symbols(program: Program, name: str, offset: int) -> Iterator[int]:
    """Not every reference is resolved, so the nearest symbol of the name comes next."""
    around, symbol = _around(program, offset), name[1:].strip('"')
    references = (each for chunk in program.chunks for each in chunk.references)
    targets = (target for user, _, target in references if user in around[:1])
    candidates = [op for target in targets for op in (target, *target.ancestors())]
    candidates += (op for scope in around[1:] for op in scope.children())
    for each in (op for op in candidates if op.symbol == symbol):
        names = _NAME.finditer(program.source.text, each.start, each.end)
        own = (m.start() for m in names if m[0].removeprefix("@").strip('"') == symbol)
        yield next(own, each.name_start)


def _aliases(program: Program, name: str, offset: int) -> Iterator[int]:
    definition = re.compile(rf"(?<![^\r\n\ufeff])[ \t]*({re.escape(name)})\s*=")
    for span in (each for each in program.spans if each.start <= offset < each.end):
        found = definition.finditer(program.source.text, span.start, span.end)
        yield from (each.start(1) for each in found)

"""Shrinks the text of a program, where a shorter recipe would change its other choices."""

import re
from collections.abc import Iterator

from eggcrate.oracle.writer import ENTRY, Program

_DEFINITION = re.compile(
    r" *(?:(%\w+(?:, %\w+)*) = |func\.func private (@\w+)|scf\.if |memref\.store )"
)
_HEADER = re.compile(rf"^func\.func @{ENTRY}\((.*?)\)( -> .*)? \{{$", re.MULTILINE)


def _is_used(name: str, text: str) -> bool:
    return bool(re.search(rf"{name}\b", text))


def _without_operations(program: Program) -> Iterator[Program]:
    """The lines of an operation are indented, but for the braces and labels of its regions."""
    lines = program.splitlines(keepends=True)
    for first, line in enumerate(lines):
        if found := _DEFINITION.match(line):
            indent, end = " " * (len(line) - len(line.lstrip())), first + 1
            if line.endswith("{\n"):
                closings = (n for n in range(end, len(lines)) if lines[n].startswith(f"{indent}}}"))
                end = 1 + next(n for n in closings if not lines[n].endswith("{\n"))
            rest = "".join(lines[:first] + lines[end:])
            names = re.findall(r"[%@]\w+", found[1] or found[2] or "")
            if not any(_is_used(name, rest) for name in names):
                yield program.edited(rest)


def pruned(program: Program) -> Iterator[Program]:
    """Yield the program without its results, an unused parameter, or an unused operation."""
    yield from _without_operations(program)
    header = _HEADER.search(program)
    if not header or program.startswith("module"):
        return
    before, body = program[: header.start()], program[header.end() :]
    if header[2]:
        bare = re.sub(r"(?m)^  return .*", "  return", body)
        yield program.edited(f"{before}func.func @{ENTRY}({header[1]}) {{{bare}")
    parameters = re.split(r", (?=%)", header[1]) if header[1] else []
    kept = [n for n, each in enumerate(parameters) if _is_used(each.partition(":")[0], body)]
    if len(kept) < len(parameters):
        listed = ", ".join(parameters[n] for n in kept)
        smaller = Program(f"{before}func.func @{ENTRY}({listed}){header[2] or ''} {{{body}")
        smaller.inputs = tuple(tuple(each[n] for n in kept) for each in program.inputs)
        yield smaller

"""Cuts the source into lines, and marks in them the names of values and operations."""

from collections import defaultdict
from collections.abc import Iterator

from eggcrate._render.html.parts import Part, Parts
from eggcrate._render.text import printable
from eggcrate.frontend.ir.core import Program
from eggcrate.frontend.ir.mentions import operation_names, value_names

# A constant can fill megabytes.
_LONGEST_TEXT = 400

# Text, or a name and the number of its part.
Piece = str | tuple[str, int]


def listing(program: Program, parts: Parts) -> list[list[Piece]]:
    source = program.source
    marks = defaultdict(list)
    names: list[tuple[int, int, Part]] = [*operation_names(program), *value_names(program)]
    for start, end, part in names:
        line, column = source.place(start)
        marks[line].append((column - 1, column - 1 + end - start, parts.number(part)))
    last = source.place(len(source.text) - 1)[0]
    return [list(_pieces(source.line(n), sorted(marks[n]))) for n in range(1, last + 1)]


def _pieces(line: str, marks: list[tuple[int, int, int]]) -> Iterator[Piece]:
    done = 0
    for start, end, number in marks:
        if start >= done:
            yield from (_shortened(line[done:start]), (printable(line[start:end]), number))
            done = end
    yield _shortened(line[done:])


def _shortened(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        half = _LONGEST_TEXT // 2
        text = f"{text[:half]}… {len(text) - 2 * half:,} characters …{text[-half:]}"
    return printable(text)

"""Adds to diagnostics what the program says of their places: the function, and the `loc(...)`."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

from eggcrate.frontend.diagnostics import Diagnostic, Location, Note
from eggcrate.frontend.facts.locations import Locations
from eggcrate.frontend.ir.core import Operation, Program


def in_context(program: Program, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    source, locations = program.source, Locations(program)

    def operation_at(item: Diagnostic | Note) -> Operation | None:
        offset = source.offset(item.line, item.column) if item.file == source.name else -1
        index = bisect_right(program.operations, offset, key=lambda op: op.start) - 1
        last = [program.operations[index], *program.operations[index].ancestors()][: index + 1]
        return next((op for op in last if op.start == offset or offset < op.end), None)

    def location(operation: Operation | None) -> Location | None:
        found = locations.of(operation) if operation else None
        return found if found and found.text != "loc(unknown)" else None

    def placed(found: Diagnostic) -> Diagnostic:
        operation = operation_at(found)
        around = (operation, *operation.ancestors()) if operation else ()
        function = next((op.symbol for op in around if op.regions and op.symbol), None)
        notes = tuple(replace(note, loc=location(operation_at(note))) for note in found.notes)
        return replace(found, notes=notes, loc=location(operation), function=function)

    return [*map(placed, diagnostics)] if program.operations else [*diagnostics]

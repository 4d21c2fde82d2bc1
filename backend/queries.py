"""Answers a query by a relation's name, with the program's parts named as in the source."""

from typing import Any

from eggcrate.backend.engine.library import Library
from eggcrate.backend.engine.tables import Table
from eggcrate.backend.facts import Facts, Term
from eggcrate.frontend.diagnostics import suggestion
from eggcrate.frontend.ir import Block, Operation, Region, Value
from eggcrate.frontend.literals import Type
from eggcrate.frontend.names import Names

Cell = str | int | float | bool


class UnknownRelation(LookupError):
    pass


def find_relation(library: Library, name: str) -> Table:
    namespace = library.user.namespace
    if table := namespace.find(name):
        return table
    hint = suggestion(name, namespace.names_near(name))
    raise UnknownRelation(f"unknown relation '{name}'{hint}")


def named_rows(facts: Facts, table: Table) -> list[tuple[Cell, ...]]:
    """Return the rows in the order of the source."""
    names = Names(facts.program)
    rows = sorted(facts.rows_of(table), key=lambda row: [_position(cell) for cell in row])
    return [tuple(_named(cell, names) for cell in row) for row in rows]


def _position(cell: Any) -> Any:
    if isinstance(cell, Value):
        return cell.offset, cell.id
    if isinstance(cell, Term):
        return cell.constructor, [_position(argument) for argument in cell.arguments]
    if isinstance(cell, Operation | Region | Block):
        return cell.id
    return cell.text if isinstance(cell, Type) else cell


def _named(cell: Any, names: Names) -> Cell:
    if isinstance(cell, Value | Operation | Region | Block):
        return names.of(cell)
    if isinstance(cell, Term):
        words = (cell.constructor, *(str(_named(argument, names)) for argument in cell.arguments))
        return f"({' '.join(words)})" if cell.constructor else "..."
    if isinstance(cell, Type):
        return cell.text
    return cell if isinstance(cell, Cell) else "()"

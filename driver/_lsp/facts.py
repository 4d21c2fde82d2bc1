"""What the rules say of a value or an operation, for hovers and hints."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from eggcrate._api.session import Session
from eggcrate._lsp.markdown import code, code_block
from eggcrate._lsp.messages import Hint, Place
from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.facts import Facts
from eggcrate.backend.selection import Selection, position
from eggcrate.frontend.ir.core import Operation, Program, Value
from eggcrate.frontend.ir.literals import DEFAULT_SPACE
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.parser.lexer import SUFFIX_NAME

_Row = tuple[Any, ...]
_DEFINITION = re.compile(rf"%{SUFFIX_NAME}(?::[0-9]+)?")
_MOST_ROWS, _WIDEST_TYPE = 12, 400


class _Shown(NamedTuple):
    relation: str
    # It is filled with the row's cells, and with the function around the value.
    wording: str
    # Some tables take a search, so they are only asked about types that begin like this.
    types: str = ""
    column: int = 0


_OF_VALUES = (
    _Shown("space", "space: {1}"),
    _Shown("queue", "queue: {1}"),
    _Shown("device", "device: {1}"),
    _Shown("storage", "storage: {1}", "memref"),
    _Shown("owned", "owner: {function}, which must free it or hand it on", "memref"),
    _Shown("freed-by", "freed by: {0}", "memref", column=1),
    _Shown("leaked", "leaked on some path", "memref"),
    _Shown("escapes", "may escape", "memref"),
    _Shown("integer-range", "range: {1} to {2}", "i"),
    _Shown("tile", "tile: {1}", "vector"),
    _Shown("byte-size", "size: {1} bytes", "memref"),
    _Shown("arena-offset", "arena offset: {2}", "memref"),
)
_OF_OPERATIONS = (_Shown("op-queue", "queue: {1}"), _Shown("op-device", "device: {1}"))


class Known(NamedTuple):
    relation: str
    # The column in which the row has the part.
    column: int
    markdown: str


class KnownFacts:
    """Keeps the rows that were asked for, as their e-graph ends with its request."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._selection = Selection(program)
        self._rows: dict[Table, list[_Row]] = {}

    def _rows_of(self, session: Session, tables: list[Table]) -> list[list[_Row]]:
        facts: Facts | None = None
        for table in (each for each in tables if each not in self._rows):
            facts = facts or session.facts(self.program)
            self._rows[table] = sorted(facts.rows_of(table), key=position)
        return [self._rows[table] for table in tables]

    def _spelled(self, cell: Any) -> str:
        if isinstance(cell, Operation):
            return f"{cell.name}:{self.program.source.place(cell.start)[0]}"
        return short_name(cell) if isinstance(cell, Value) else str(self._selection.named(cell))

    def about(self, session: Session, part: Value | Operation) -> Iterator[Known]:
        library, is_value = session.library, isinstance(part, Value)
        type = part.type.text if isinstance(part, Value) and part.type else ""
        shown = [
            s for s in (_OF_VALUES if is_value else _OF_OPERATIONS) if type.startswith(s.types)
        ]
        own = {
            name: table
            for name, table in library.user.namespace.tables.items()
            if table.kind != "constructor" and not library.is_rewriting(table)
            if any(sort.name == ("Value" if is_value else "Op") for sort in table.sorts)
        }
        tables = [library.schema.namespace.tables[each.relation] for each in shown]
        found = self._rows_of(session, [*tables, *own.values()])
        holder = part.owner if isinstance(part, Value) else part
        symbols = (op.symbol for op in (holder, *holder.ancestors()) if op.symbol and op.regions)
        function = next((code(f"@{symbol}") for symbol in symbols), "the top level")
        for each, rows in zip(shown, found, strict=False):
            for row in (row for row in rows if row[each.column] is part):
                cells = (code(self._spelled(cell)) for cell in row)
                text = each.wording.format(*cells, function=function)
                yield Known(each.relation, each.column, text)
        for name, rows in zip(own, found[len(shown) :], strict=True):
            for row in (row for row in rows if part in row):
                words = " ".join([name, *map(self._spelled, row)])
                yield Known(name, row.index(part), code(f"({words})"))

    def hints(self, session: Session, lines: range) -> Iterator[Hint]:
        """A memref in the default space needs none. The results of `%r:2` share one."""
        source, spaces = self.program.source, defaultdict[int, list[str]](list)
        (rows,) = self._rows_of(session, [session.library.schema.namespace.tables["space"]])
        for value, space in rows:
            is_plain = (
                space == DEFAULT_SPACE and value.type and value.type.text.startswith("memref")
            )
            if value.name and not is_plain and source.place(value.offset)[0] in lines:
                _, mark, number = value.name.partition("#")
                spaces[value.offset].append(f"{mark}{number} " * bool(mark) + f"in space {space}")
        for offset, labels in spaces.items():
            if name := _DEFINITION.match(source.text, offset):
                yield Hint(Place.of(source, *name.span()), ", ".join(labels))


def described(part: Value | Operation, known: list[Known]) -> str:
    type = part.type.text if isinstance(part, Value) and part.type else ""
    heading = part.name + f" : {type[:_WIDEST_TYPE]}" * bool(type)
    by_relation = defaultdict(list)
    for each in known:
        by_relation[each.relation].append(each.markdown)
    lines: list[str] = []
    for rows in by_relation.values():
        more = len(rows) - _MOST_ROWS
        lines += (f"- {row}" for row in rows[:_MOST_ROWS] + [f"and {more} more"] * (more > 0))
    advice = ["", "The code action *Why* derives these facts."] * bool(known)
    return "\n".join([code_block(heading, "mlir"), *lines, *advice])

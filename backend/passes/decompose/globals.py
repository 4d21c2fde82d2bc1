"""Names the globals that constant tensors become. Equal ones share one within a symbol table."""

import re
from collections.abc import Iterator
from itertools import count, takewhile

from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.ir.core import Operation, Program
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.rewriter import Node, Rewriter

_DATA = ("dense", "dense_resource", "sparse", "opaque")
# How nearly all weights are written.
_RESOURCE = re.compile(r"arith\.constant (dense_resource<[\w$.]+>)")


def _holders(operation: Operation) -> list[Operation]:
    """Return what holds the operation inside the nearest symbol table, from there outwards."""
    ancestors = operation.ancestors()
    return [*takewhile(lambda op: op.block and not has_trait(op, "symbol-table"), ancestors)]


def possible_tables(operation: Operation) -> list[Operation]:
    """Upstream takes an unregistered operation with one region for a table without symbols."""
    return [op for op in _holders(operation) if op.format is None and len(op.regions) == 1]


class Globals:
    def __init__(self, rewriter: Rewriter, prefix: str) -> None:
        self._rewriter, self._program, self._prefix = rewriter, rewriter.program, prefix
        # What must stand before a member of a symbol table.
        self._declarations: dict[Operation, list[Node]] = {}
        self._symbols: dict[tuple[Operation, str, str], str] = {}
        self._unused: dict[Operation, Iterator[str]] = {}

    def load(self, constant: Operation, memref: str) -> str:
        """Return the text of the operation that gives the constant as a memref of this type."""
        *_, user = constant, *_holders(constant)
        assert user.parent
        key = _, _, contents = user.parent, memref, written_contents(self._program, constant)
        if key not in self._symbols:
            symbol = self._symbols[key] = self._fresh(user.parent)
            line = f'memref.global "private" constant @{symbol} : {memref} = {contents}'
            self._rewriter.insert(self._declarations.setdefault(user, []), line)
        return f"memref.get_global @{self._symbols[key]} : {memref}"

    def declare(self) -> None:
        for user, nodes in self._declarations.items():
            self._rewriter.before(user)[:0] = nodes

    def _fresh(self, table: Operation) -> str:
        if table not in self._unused:
            taken = {each.symbol for each in table.children()}
            names = (f"{self._prefix}_{number}" for number in count())
            self._unused[table] = (name for name in names if name not in taken)
        return next(self._unused[table])


def written_contents(program: Program, constant: Operation) -> str:
    """Return the value as it is written, without its type. The reader keeps no long data."""
    if plain := _RESOURCE.match(program.source.text, constant.name_start):
        return plain[1]
    parser, wanted = program.parser_at(constant), constant.attributes["value"].text
    while parser.token and parser.start < constant.end:
        start, token = parser.start, parser.token
        if token not in parser.attribute_aliases and token not in _DATA:
            parser.advance()
        elif parser.attribute().text == wanted:
            break
    else:
        raise InvalidIR(constant.start, f"no global is known to hold the value {wanted}")
    parser.seek(start)
    while parser.token in parser.attribute_aliases:
        definition = re.compile(rf"^[^/\n]*?{re.escape(parser.token)}\s*=", re.MULTILINE)
        first = next(each for each in constant.ancestors() if each.block is None).start
        *_, found = definition.finditer(parser.text, first, parser.start)
        parser.seek(found.end())
    return parser.text[parser.start : parser.angles_end(parser.end)]

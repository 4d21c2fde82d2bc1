"""Turns constant tensors into globals, whose types hold a space."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from eggcrate.backend.spaces.buffers import to_tensor
from eggcrate.backend.spaces.forms import Site
from eggcrate.backend.spaces.tensor_code import element_of
from eggcrate.frontend import literals
from eggcrate.frontend.ir import Operation, Program
from eggcrate.frontend.symbols import has_trait
from eggcrate.frontend.tree import Tree, is_closed

_DATA = ("dense", "dense_resource", "sparse", "opaque")


class Globals:
    """Equal constants in one space share a global. Each symbol table has its own."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        # For each symbol table, the name of each global by its type and contents.
        self._names: defaultdict[Operation, dict[tuple[str, str], str]] = defaultdict(dict)
        self._fresh: dict[Operation, Iterator[str]] = {}

    def form(self, site: Site) -> None:
        (tensor,) = site.node.results
        of = literals.shaped("memref", site.type.shape, element_of(tensor), None, site.spaces[0])
        contents = written_contents(self._tree.program, site.operation)
        table = next(filter(_holds_symbols, site.operation.ancestors()))
        names = self._names[table]
        if (of.text, contents) not in names:
            if table not in self._fresh:
                taken = {each.symbol for each in table.children()}
                self._fresh[table] = (n for i in count() if (n := f"constant_{i}") not in taken)
            names[of.text, contents] = next(self._fresh[table])
        text = f"memref.get_global @{names[of.text, contents]} : {of.text}"
        to_tensor(site.code, site.code.value("constant", of, text), tensor, is_writable=False)

    def declare(self) -> None:
        source = self._tree.program.source
        for table, names in self._names.items():
            texts = [
                f'memref.global "private" constant @{name} : {of} = {contents}'
                for (of, contents), name in names.items()
            ]
            first = next(table.children())
            if is_closed(first):
                line, column = source.place(first.start)
                before = source.line(line)[: column - 1]
                gap = " " if before.strip() else source.line_break + before
                splice = first.start, first.start, "".join(text + gap for text in texts)
                self._tree.node(first).splices.insert(0, splice)
            else:
                self._tree.node(first).before[:0] = map(self._tree.new, texts)


def _holds_symbols(operation: Operation) -> bool:
    return operation.block is None or has_trait(operation, "symbol-table")


def written_contents(program: Program, constant: Operation) -> str:
    """Return the value as it is written, without its type. The reader keeps no long data."""
    parser, wanted = program.parser_at(constant), constant.attributes["value"].text
    while parser.start < constant.end:
        start, token = parser.start, parser.token
        if token in parser.attribute_aliases or token in _DATA:
            if parser.attribute().text == wanted:
                break
        else:
            parser.advance()
    parser.seek(start)
    while parser.token in parser.attribute_aliases:
        definition = re.compile(rf"^[^/\n]*?{re.escape(parser.token)}\s*=", re.MULTILINE)
        first = next(each for each in constant.ancestors() if each.block is None).start
        *_, found = definition.finditer(parser.text, first, parser.start)
        parser.seek(found.end())
    return parser.text[parser.start : parser.angles_end(parser.end)]

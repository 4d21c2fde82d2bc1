"""The sorts and tables that rule files declare, and the names by which rules find them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal, NamedTuple

from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.frontend.diagnostics import suggestion
from eggcrate.frontend.facts.operations import operation_columns, operation_tables
from eggcrate.frontend.formats.registry import BUILT_IN, Catalog

BASE_SORTS = ("i64", "f64", "String", "bool", "Unit")
# The sorts of the program's parts. To egglog each is an i64, its id: a number loads without a
# rule, and no union rebuilds its table.
ENTITIES = ("Op", "Value", "Region", "Block", "Type")
# A pattern such as `(value-id n)` matches a part by its id.
IDENTIFIERS = {f"{name.lower()}-id": name for name in ENTITIES}

# The sorts that exist only while --saturate runs.
TERM_SORTS = ("Expr", "TypeTerm", "Data", "Exprs", "RegionTerm")
# The start of the names that users declare.
USER = "user::"

_CONTAINERS = {"Set": 1, "Vec": 1, "MultiSet": 1, "Map": 2}
_COLUMNS = re.compile(r"\(([^\s()]+)((?: [\w-]+)*)\):? *")
_DOC = re.compile(r"^[ \t]*;+ ?(.*?)\s*$", re.MULTILINE)


@dataclass(eq=False)
class Sort:
    # A name in the engine is unique across modules.
    name: str
    # The kind of a container, such as "Set", and the sorts of its items.
    container: str = ""
    parts: Sequence["Sort"] = ()
    node: Node | None = None

    @property
    def is_eqsort(self) -> bool:
        """Tell whether its terms are made by constructors, and can be merged."""
        return not (self.container or self.name in BASE_SORTS or self.name in ENTITIES)

    @property
    def in_egglog(self) -> str:
        """Like containers share a name, or egglog could not tell what `set-of` makes."""
        if self.container:
            return f"{self.container}<{'/'.join(part.in_egglog for part in self.parts)}>"
        return "i64" if self.name in ENTITIES else self.name

    @property
    def declaration(self) -> str:
        if self.container:
            return f"(sort {self.in_egglog} ({self.container} {egglog_sorts(self.parts)}))"
        return f"(sort {self.name})" if self.is_eqsort else ""


def egglog_sorts(sorts: Iterable[Sort]) -> str:
    return " ".join([sort.in_egglog for sort in sorts])


class Signature(NamedTuple):
    """What the operations of one constructor have in common."""

    name: str
    operands: int
    attributes: tuple[str, ...]
    regions: int = 0
    # How many operands each field has, unless that is usual for their number.
    sizes: tuple[int, ...] = ()
    # If so, there is one operand for each field, and a list for each that is not single.
    has_lists: bool = False


@dataclass(eq=False)
class Table:
    name: str
    kind: Literal["relation", "function", "constructor"]
    inputs: Sequence[Sort]
    output: Sort | None
    columns: Sequence[str]
    summary: str = field(default_factory=str)
    merge: str = ""
    node: Node | None = field(default_factory=lambda: None)
    operation: Signature | None = None
    # If so, the table only tells rules where to look, and `why` does not explain it.
    is_guard: bool = False
    # A rule whose facts take the place of a match of this relation, and the rule's names.
    inlined: "tuple[Node, Namespace] | None" = None

    @property
    def sorts(self) -> Sequence[Sort]:
        return (*self.inputs, self.output) if self.output else self.inputs

    @property
    def declaration(self) -> str:
        """egglog's `relation` gives rows ids, and rebuilds all tables if a row comes twice."""
        inputs = egglog_sorts(self.inputs)
        if self.output is None:
            return f"(function {self.name} ({inputs}) Unit :no-merge)"
        return f"({self.kind} {self.name} ({inputs}) {self.output.in_egglog} {self.merge})"

    def insertion(self, cells: Iterable[str]) -> str:
        """Return the action that adds a row to a relation."""
        return f"(set ({self.name} {' '.join(cells)}) ())"


class Component(NamedTuple):
    parameters: Sequence[str]
    commands: Sequence[Node]
    namespace: "Namespace"


Declared = Sort | Table | Component


def is_users(name: str) -> bool:
    """Tell whether a name in the engine, or a prefix, is from a user's files."""
    return name.startswith(USER)


def plain_name(item: Sort | Table) -> str:
    if isinstance(item, Table) and item.operation:
        return item.operation.name
    return item.name.rpartition("::")[2]


@dataclass(eq=False)
class Namespace:
    """What one module declares. That hides what it imports, which hides the schema's names."""

    prefix: str = ""
    schema: "Namespace | None" = None
    catalog: Catalog = BUILT_IN
    sorts: dict[str, Sort] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    components: dict[str, Component] = field(default_factory=dict)
    imported: dict[str, Declared] = field(default_factory=dict)
    # In the schema: the constructors of operations.
    operations: dict[tuple[Signature, tuple[str, ...]], Table] = field(default_factory=dict)
    _generated: dict[str, Table] = field(default_factory=dict)
    _numbers: Iterator[int] = field(default_factory=count)

    @classmethod
    def root(cls) -> "Namespace":
        return cls(sorts={name: Sort(name) for name in BASE_SORTS})

    def __getstate__(self) -> dict[str, Any]:
        """Python 3.14 cannot pickle a `count`."""
        self._numbers = count(number := next(self._numbers))
        return {**vars(self), "_numbers": number}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _numbers=count(state["_numbers"]))

    def sibling(self, prefix: str) -> "Namespace":
        """Return an empty namespace that has the same tables for each operation."""
        return Namespace(prefix, self.schema, self.catalog, _generated=self._generated)

    def unique_name(self, hint: str) -> str:
        """It ends in no digit, to which egglog would append those of its own variables."""
        return f"{self.prefix}{hint}::{next(self._numbers)}_"

    def find_sort(self, name: str) -> Sort | None:
        if isinstance(sort := self.sorts.get(name) or self.imported.get(name), Sort):
            return sort
        return self.schema.find_sort(name) if self.schema else None

    def sort(self, node: Node) -> Sort:
        if found := self.find_sort(node.as_name("a sort")):
            return found
        known = [*self.sorts, *(self.schema.sorts if self.schema else ())]
        raise node.error(f"unknown sort '{node.text}'{suggestion(node.text, known)}")

    def declared(self, name: str) -> Table | None:
        if isinstance(own := self.tables.get(name) or self.imported.get(name), Table):
            return own
        return self.schema.tables.get(name) if self.schema else None

    def find(self, name: str) -> Table | None:
        if table := self.declared(name):
            return table
        is_replaced = name.partition("/")[0] in self.catalog.replaced
        if self.schema and not is_replaced and (table := self.schema.find(name)):
            return table
        if name not in self._generated and (columns := operation_columns(self.catalog, name)):
            sorts = [(self.schema or self).sorts[sort] for _, sort in columns]
            table = Table(name, "relation", sorts, None, [n for n, _ in columns])
            self._generated.setdefault(name, table)  # Another thread may have been quicker.
        return self._generated.get(name)

    def names_near(self, name: str) -> Iterator[str]:
        yield from (*self.tables, *self.imported)
        if self.schema:
            yield from self.schema.tables
        yield from operation_tables(self.catalog, name.partition(".")[0])

    def declare_sort(self, name: Node, container: Node | None = None) -> Sort:
        self.claim(name)
        sort = Sort(self.prefix + name.text, node=name)
        if container:
            if _CONTAINERS.get(container.head) != len(container.items) - 1:
                shapes = (f"({name}{' Sort' * parts})" for name, parts in _CONTAINERS.items())
                raise container.error(f"expected one of {', '.join(shapes)}")
            sort.container = container.head
            sort.parts = [self.sort(part) for part in container.items[1:]]
        self.sorts[name.text] = sort
        return sort

    def declare_table(
        self,
        kind: Literal["relation", "function", "constructor"],
        node: Node,
        name: Node,
        inputs: Sequence[Node],
        output: Sort | None = None,
    ) -> Table:
        self.claim(name)
        sorts = [self.sort(item) for item in inputs]
        shown = [*sorts, output] if output and kind == "function" else sorts
        columns, summary = documentation(node, name.text, shown)
        table = Table(self.prefix + name.text, kind, sorts, output, columns, summary, node=node)
        self.tables[name.text] = table
        return table

    def claim(self, name: Node) -> str:
        text = name.as_name("a name")
        if text in self.tables or text in self.sorts or text in (*BASE_SORTS, *self.components):
            raise name.error(f"'{text}' is already declared")
        return text


def documentation(node: Node, name: str, sorts: Sequence[Sort]) -> tuple[list[str], str]:
    """A comment `;; (name column...): sentence` above a table names its columns."""
    comment = " ".join(_DOC.findall(node.lead))
    if named := next((found for found in _COLUMNS.finditer(comment) if found[1] == name), None):
        columns = named[2].split()
        if len(set(columns)) == len(columns) == len(sorts):
            return columns, comment[named.end() :]
    words = [plain_name(sort).lower() for sort in sorts]
    repeats = [words[: index + 1].count(word) for index, word in enumerate(words)]
    return [word + str(n) * (n > 1) for word, n in zip(words, repeats, strict=True)], ""

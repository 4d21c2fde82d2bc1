"""The one module that runs egglog."""

import os
import re
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from operator import itemgetter
from types import ModuleType
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from eggcrate.backend.engine.language.rule import Atom, Merge, Rule
from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import Sort, Table, egglog_sorts
from eggcrate.backend.engine.runtime.watchdog import at_end, stop_if_abandoned
from eggcrate.frontend.caching import locked_cache
from eggcrate.frontend.facts.structure import Row
from eggcrate.frontend.ir.literals import hex_escaped
from eggcrate.frontend.source import Source

if TYPE_CHECKING:
    from egglog import bindings

# The place of a rule that no file has.
NOWHERE = Node(Source("", ""), 0)
# How the name of a constructor begins that stands for a loaded term by its number.
NUMBERED = "numbered"
# The sorts that egglog reads from a file.
_IN_FILES = {"i64", "f64", "String"}
# What a cell of a tab-separated file cannot hold.
_UNSAFE = re.compile(r"^\s|\s$|[\t\r\n\ud800-\udfff]")


@locked_cache()
def _core() -> ModuleType:
    """egglog starts a thread, which a forked process lacks. So the first e-graph imports it."""
    os.environ.setdefault("RAYON_NUM_THREADS", "1")  # Threads cost more than they gain here.
    return import_module("egglog.bindings")


class EngineError(Exception):
    """egglog refused a command, or failed while it ran one."""


def _escaped(match: re.Match[str]) -> str:
    return hex_escaped(match[0])


def _tab_separated(sorts: Sequence[str], rows: Sequence[Row]) -> bytes:
    """Each line ends in a further column, which is the output of a function."""
    columns = (map(itemgetter(n), rows) for n, sort in enumerate(sorts) if sort == "String")
    texts = (text for text in set().union(*columns) if isinstance(text, str))
    if safe := {text: _UNSAFE.sub(_escaped, text) for text in texts if _UNSAFE.search(text)}:
        rows = [tuple([safe.get(c, c) if isinstance(c, str) else c for c in row]) for row in rows]
    template = "".join("%d\t" if sort == "bool" else "%s\t" for sort in sorts) + "0\n"
    return "".join(map(template.__mod__, rows)).encode()


class Witness(NamedTuple):
    """A table with a row for each match of a rule, and a column for each of its `cells`."""

    rule: Rule
    table: Table
    cells: Sequence[str]


class EGraph:
    def __init__(self, keeps_matches: bool = False) -> None:
        # If so, each rule that is compiled from now on gets a witness.
        self.keeps_matches = keeps_matches
        self.witnesses: list[Witness] = []
        self._core = _core()
        self._graph: bindings.EGraph = self._core.EGraph()
        self._span = self._core.RustSpan(__name__, 0, 0)
        self._declared: dict[Sort | Table, None] = {}
        self._containers: set[str] = set()
        # Commands that go with the next one, since each call of egglog has its own cost.
        self._queued: list[str] = []
        self._file: IO[bytes] | None = None
        self.loaded: set[Table] = set()
        # Each table that was loaded by a rule, with the fact that matches the rows of its file.
        self._loads: list[tuple[Table, str]] = []
        self._frozen: dict[str, bindings.FrozenFunction] | None = None
        self._names = 0
        # Counts the commands that may have changed a table.
        self.version = 0
        self._numberings: dict[Sort, Table] = {}
        at_end(self.close)

    def close(self) -> None:
        """Free the e-graph now. The garbage collector might do so from the wrong thread."""
        self._frozen = None
        vars(self).pop("_graph", None)
        if self._file:
            self._file.close()

    def _outputs(self, command: "str | bindings._Command") -> Sequence[Any]:
        """Run the queued commands, and then this one."""
        texts, self._queued = self._queued, []
        if not isinstance(command, str):
            parsed = self._graph.parse_program(" ".join(texts)) if texts else ()
            return self._graph.run_program(*parsed, command)
        text = " ".join([*texts, command])
        # Since egglog 14, commands need not become Python objects on their way.
        if hasattr(self._graph, "parse_and_run_program"):
            return [*self._graph.parse_and_run_program(text)]
        return self._graph.run_program(*self._graph.parse_program(text))

    def queue(self, command: str) -> None:
        """Have the next `run` begin with a command that has no output."""
        self._queued.append(command)

    def run(self, commands: "str | bindings._Command" = "") -> Sequence[Any]:
        stop_if_abandoned()
        self.version += 1
        self._frozen = None
        try:
            return self._outputs(commands)
        except _core().EggSmolError as error:
            raise EngineError(error.context) from None
        except BaseException as error:
            if type(error).__name__ == "PanicException":  # It has no importable class.
                raise EngineError(str(error)) from None
            raise

    def fresh_name(self, hint: str) -> str:
        """egglog names variables by a table and a count, so a last digit could make two clash."""
        self._names += 1
        return f"{hint}::{self._names}_"

    def declare(self, item: Sort | Table) -> None:
        if item in self._declared:
            return
        self._declared[item] = None
        if isinstance(item, Sort) and item.container:
            if item.in_egglog in self._containers:
                return
            self._containers.add(item.in_egglog)
        for sort in item.parts if isinstance(item, Sort) else item.sorts:
            self.declare(sort)
        if declaration := item.declaration:
            self.queue(declaration)

    @property
    def tables(self) -> list[Table]:
        return [each for each in self._declared if isinstance(each, Table)]

    def size(self, table: Table) -> int:
        if table not in self._declared:
            return 0
        (output,) = self._outputs(self._core.PrintSize(self._span, table.name))
        assert isinstance(output, self._core.PrintFunctionSize)
        return int(output.size)

    def sizes(self) -> dict[str, int]:
        """Return that of each declared table by its name, sooner than `size` would."""
        (output,) = self._outputs(self._core.PrintSize(self._span, None))
        assert isinstance(output, self._core.PrintAllFunctionsSize)
        return dict(output.sizes)

    def load(self, table: Table, rows: Iterable[Row]) -> None:
        """Add rows through a file: that is fast, and keeps their text out of any program.

        A term stands in a row as a number. A row ends with the output, if the table has one.
        """
        if not (rows := list(rows)):
            return
        sorts = [sort.in_egglog for sort in table.sorts]
        self.declare(table)
        self.loaded.add(table)
        if table.kind == "relation" and _IN_FILES.issuperset(sorts):
            self._input(table.name, sorts, rows)
            return
        raw, ruleset = self.fresh_name("raw"), self.fresh_name("load")
        columns = " ".join(sort if sort in _IN_FILES else "i64" for sort in sorts)
        self.queue(f"(function {raw} ({columns}) i64 :merge old) (ruleset {ruleset})")
        self._input(raw, sorts, rows)
        cells = [f"?{n}" for n in range(len(sorts))]
        terms = [self._numbered(*pair) for pair in zip(table.sorts, cells, strict=True)]
        action = table.insertion(terms)
        if table.output:
            call = f"({table.name} {' '.join(terms[:-1])})"
            action = f"({'set' if table.kind == 'function' else 'union'} {call} {terms[-1]})"
        fact = f"(= ?row ({raw} {' '.join(cells)}))"
        self.run(f"(rule ({fact}) ({action}) :ruleset {ruleset}) (run {ruleset} 1)")
        self._loads.append((table, fact))

    def _input(self, name: str, sorts: Sequence[str], rows: Sequence[Row]) -> None:
        """One file serves all tables. Where it can, it has no name, and so is never left behind."""
        file = self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
        file.write(_tab_separated(sorts, rows))
        file.truncate()
        file.seek(0)
        path = f"/dev/fd/{file.name}" if isinstance(file.name, int) else file.name
        self.run(self._core.Input(self._span, name, path))
        file.seek(0)

    def definitions(self, sorts: Collection[Sort]) -> Iterator[Rule]:
        """Yield the loading of terms of these sorts as rules, which would now add nothing."""
        by_name = {table.name: table for table in self.tables}
        for table, fact in self._loads:
            if table.kind != "constructor" or table.output not in sorts:
                continue
            rule, cells = Rule(NOWHERE, facts=[fact]), []
            for index, sort in enumerate(table.sorts):
                cell = f"?{index}"
                if (
                    maker := by_name["term-of"]
                    if sort.name == "Expr"
                    else self._numberings.get(sort)
                ):
                    rule.actions.append(f"(let {cell}- ({maker.name} {cell}))")
                    rule.conclusions.append(Atom(maker, (cell, cell := f"{cell}-")))
                cells.append(cell)
            rule.actions.append(f"(let ?made ({table.name} {' '.join(cells[:-1])}))")
            rule.conclusions.append(Atom(table, (*cells[:-1], "?made")))
            rule.merges.append(Merge(table.sorts[-1], cells[-1], "?made"))
            yield rule

    def _numbered(self, sort: Sort, number: str) -> str:
        """Return the term that a cell of a loaded row stands for."""
        if sort.name == "bool":
            return f"(bool-= 1 {number})"
        if sort.in_egglog in _IN_FILES:
            return number
        if sort.name == "Expr":
            return f"(term-of {number})"
        if sort not in self._numberings:
            name = self.fresh_name(NUMBERED)
            self._numberings[sort] = Table(name, "constructor", [Sort("i64")], sort, ())
            self.declare(self._numberings[sort])
        return f"({self._numberings[sort].name} {number})"

    def plain_rows(self, table: Table, width: int) -> list[list[Any]]:
        """Return the first columns of a table that holds no terms but the program's parts.

        These come as their ids. Unlike `raw_rows`, this takes no longer in a larger e-graph.
        """
        name, copying = table.name, ""
        if table.output:
            name, ruleset = self.fresh_name("plain"), self.fresh_name("read")
            cells = [f"?{n}" for n in range(len(table.sorts))]
            fact = f"(= {cells[-1]} ({table.name} {' '.join(cells[:-1])}))"
            copying = (
                f"(function {name} ({egglog_sorts(table.sorts[:width])}) i64 :merge old)"
                f" (ruleset {ruleset}) (rule ({fact}) ((set ({name} {' '.join(cells[:width])}) 0))"
                f" :ruleset {ruleset}) (run {ruleset} 1)"
            )
        *_, printed = self._outputs(f"{copying} (print-function {name})")
        assert isinstance(printed, _core().PrintFunctionOutput)
        term: Any = printed.termdag.get
        literal = cache(lambda number: term(number).value.value)
        return [[*map(literal, term(call).args)] for call, _ in printed.terms]

    def raw_rows(self, name: str) -> "list[list[bindings.Value]]":
        """Return a table's rows, each with its output last."""
        return [[*row.inputs, row.output] for row in self._frozen_rows(name)]

    def subsumed_rows(self, name: str) -> "list[list[bindings.Value]]":
        return [[*row.inputs, row.output] for row in self._frozen_rows(name) if row.subsumed]

    def _frozen_rows(self, name: str) -> "list[bindings.FrozenRow]":
        if self._frozen is None:
            self._frozen = self._graph.freeze().functions
        function = self._frozen.get(name)
        return function.rows if function else []

    def contents(
        self, sort: Sort, value: "bindings.Value"
    ) -> "tuple[str, list[tuple[Sort, bindings.Value]]]":
        """Return the kind of a container, such as "Set", and its items."""
        kind = sort.container
        items = getattr(self._graph, f"value_to_{kind.lower()}")(value)
        if kind == "Map":
            return kind, [
                pair for each in items.items() for pair in zip(sort.parts, each, strict=True)
            ]
        return kind, [(sort.parts[0], item) for item in (sorted(items) if kind == "Set" else items)]

    def number(self, value: "bindings.Value") -> int:
        """Return an i64, or the id of a part of the program."""
        return self._graph.value_to_i64(value)

    def base_value(self, sort: str, value: "bindings.Value") -> int | float | str | bool | None:
        graph = self._graph
        if sort == "i64":
            return graph.value_to_i64(value)
        if sort == "String":
            return graph.value_to_string(value)
        if sort == "f64":
            return graph.value_to_f64(value)
        return graph.value_to_bool(value) if sort == "bool" else None

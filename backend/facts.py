"""What the rules say about one program."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.engine.runtime.decoding import Decoder
from eggcrate.backend.engine.runtime.decoding import Term as Term
from eggcrate.backend.engine.runtime.demand import Evaluation
from eggcrate.backend.engine.runtime.specialisation import specialised
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.selection import Selection
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.facts.structure import Rows, Terms
from eggcrate.frontend.ir.core import Program
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Settings:
    # None if every space must be inferred.
    default_space: Attribute | None
    encoding_is_space: bool
    # The number of each queue description other than "gpu:N".
    device_numbers: Mapping[str, int] = field(default_factory=dict, hash=False)
    # Whether kernels get `host_shared` memory rather than copies.
    shares_host_memory: bool = False
    # The release of LLVM that will read the output.
    llvm_version: int = NEWEST_LLVM
    repairs_spaces: bool = False
    # Whether --saturate says what it changes, which takes time.
    remarks: bool = False
    # The bytes that each space holds, by its normal form.
    memory_limits: Mapping[str, int] = field(default_factory=dict, hash=False)
    # Whether ranges rest on guards and on callers. No pass decides by those.
    uses_context: bool = True
    # Whether bodies that only compute on scalars have rows.
    shows_scalar_bodies: bool = True
    # What gives the rows of each table that a pass computes from other facts.
    computed_tables: Mapping[str, Callable[["Facts"], Rows]] = field(
        default_factory=dict, hash=False
    )


class Facts:
    """Rows hold the program's own operations, values, regions, blocks and types."""

    def __init__(
        self,
        program: Program,
        library: Library,
        settings: Settings,
        fired: set[Rule] | None = None,
        keeps_matches: bool = False,
    ) -> None:
        """`fired` collects the rules that match. `why` needs the matches themselves."""
        self.fired = set() if fired is None else fired
        self.program = program
        self.library = library = specialised(library, program)
        self.settings = settings
        self._keeps_matches = keeps_matches
        self._has_used_context = False
        self.terms = Terms(program, settings.shows_scalar_bodies)
        self.results: dict[Callable[[Facts], object], object] = {}
        parts = len(program.operations) + len(program.values) + len(program.blocks)
        self.evaluation = Evaluation(
            library, self._supply, self._spell, self.fired, keeps_matches, parts
        )

    def of(self, edited: Source) -> tuple["Facts", list[Diagnostic]]:
        """Return the facts of the program after an edit, and the errors in reading it."""
        program, found = read(edited, self.program.is_split, self.program.catalog)
        errors = [each for each in found if each.severity == "error"]
        return Facts(program, self.library, self.settings, self.fired), errors

    def without_context(self) -> "Facts":
        """Return the facts by which a pass decides: these, unless a rule has used the context."""
        settings = replace(self.settings, uses_context=False)
        if self._has_used_context:
            return Facts(self.program, self.library, settings, self.fired, self._keeps_matches)
        self.settings = settings
        return self

    def with_scalar_bodies(self) -> "Facts":
        """Return facts that leave out no operation."""
        if not self.terms.closed:
            return self
        settings = replace(self.settings, shows_scalar_bodies=True)
        return Facts(self.program, self.library, settings, self.fired, self._keeps_matches)

    def _supply(self, table: str) -> Rows:
        default = self.settings.default_space
        if table == "default-space":
            return [(default.as_space,)] if default else []
        if table == "memory-limit":
            return list(self.settings.memory_limits.items())
        if table == "encoding-is-space":
            return [()] * self.settings.encoding_is_space
        if table == "repairs-spaces":
            return [()] * self.settings.repairs_spaces
        if table == "uses-context":
            self._has_used_context = self.settings.uses_context
            return [()] * self.settings.uses_context
        if table == "explains-findings":
            return [()] * self._keeps_matches
        if compute := self.settings.computed_tables.get(table):
            return list(compute(self))
        return self.terms.rows(table)

    def result(self, analysis: Callable[["Facts"], _Result]) -> _Result:
        """Return what a function makes of these facts. It is called only once."""
        if analysis not in self.results:
            self.results[analysis] = analysis(self)
        return cast(_Result, self.results[analysis])

    def table(self, name: str) -> Table:
        """Return a table of the schema, or one that a built-in module exports."""
        table = self.library.built_in.namespace.find(name)
        assert table, f"no module exports '{name}'"
        return table

    def has_user_rules(self, name: str) -> bool:
        return not self.library.user_rules.isdisjoint(self.library.writers(self.table(name)))

    def rows(self, name: str) -> list[tuple[Any, ...]]:
        return self.rows_of(self.table(name))

    def rows_of(self, table: Table) -> list[tuple[Any, ...]]:
        return self._decoder.rows(table) if self.evaluation.complete(table) else []

    def opaque_rows(self, name: str) -> list[tuple[Any, ...]]:
        """Return rows whose terms are not spelled out, and can only be compared and hashed."""
        table = self.table(name)
        return self._decoder.opaque_rows(table) if self.evaluation.complete(table) else []

    def raw_rows(self, table: Table) -> list[tuple[tuple[Any, ...], tuple[Any, ...]]]:
        """Return each row twice: as the table and egglog's values, and as `rows_of` does."""
        rows = self.evaluation.graph.raw_rows(table.name) if self.evaluation.complete(table) else ()
        raw = ((table, *row[: len(table.sorts)]) for row in rows)
        return [(fact, self.decoded(fact)) for fact in raw]

    def decoded(self, fact: tuple[Any, ...]) -> tuple[Any, ...]:
        table = fact[0]
        return tuple(map(self._decoder.cell, table.sorts[: len(table.columns)], fact[1:]))

    def entities(self, sort: str) -> Sequence[Any]:
        """Return the program's parts of a sort, such as "Value", by their ids."""
        return self._decoder.entities(sort)

    def _spell(self, table: Table, row: Sequence[Any]) -> list[str]:
        named = Selection(self.program).named
        return [str(named(cell)) for cell in map(self._decoder.cell, table.sorts, row)]

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self.library, self.evaluation.graph, self.terms)

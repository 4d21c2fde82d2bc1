"""What the functions of the API return."""

from collections import namedtuple
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from eggcrate import rules as built_in
from eggcrate._render.diagnostics import render
from eggcrate._render.notebook import as_block, as_table
from eggcrate.frontend.diagnostics import Diagnostic, counted, has_errors

if TYPE_CHECKING:
    import networkx

Cell = str | int | float | bool


class Part(str):
    """The name of a value, an operation, a region or a block, with what else is known of it."""

    # "Value", "Op", "Region" or "Block".
    sort: str
    line: int
    column: int
    # Of a value, unless only unknown syntax mentions it.
    type: str | None


@cache
def _row_class(columns: tuple[str, ...]) -> Any:
    fields = [column.replace("-", "_") for column in columns]
    made: Any = namedtuple("Row", fields, rename=True)  # type: ignore[misc]
    reduce = {"__reduce__": lambda row: (typed_row, (columns, tuple(row)))}
    return type("Row", (made,), {"__slots__": (), **reduce})


def typed_row(columns: tuple[str, ...], cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
    row: tuple[Cell, ...] = _row_class(columns)._make(cells)
    return row


@dataclass(frozen=True)
class Answer:
    """Rows as named tuples, in the order of the source. Iterating gives one dict a row."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    sorts: tuple[str, ...] = field(default=(), compare=False)

    def __iter__(self) -> Iterator[dict[str, Cell]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def _repr_html_(self) -> str:
        return as_table(self.columns, self.rows)

    def graph(
        self, source: str | None = None, target: str | None = None
    ) -> "networkx.MultiDiGraph[Cell]":
        """Return an edge for each row, with the other columns as its attributes.

        By default the edges join the first two columns of one sort, or else the first two.
        """
        import networkx

        if source is None and target is None and len(self.columns) > 1:
            sorts = dict(zip(self.columns, self.sorts, strict=False))
            alike = ([c for c in sorts if sorts[c] == sort] for sort in self.sorts)
            source, target = next((c for c in alike if len(c) > 1), self.columns)[:2]
        if source not in self.columns or target not in self.columns or source == target:
            raise ValueError(f"a graph needs two of the columns {', '.join(self.columns)}")
        graph: networkx.MultiDiGraph[Cell] = networkx.MultiDiGraph()
        for row in self:
            start, end = row.pop(source), row.pop(target)
            graph.edges[start, end, graph.add_edge(start, end)].update(row)
        return graph


@dataclass(frozen=True)
class Relation:
    """A table that queries and rules can name."""

    name: str
    columns: tuple[str, ...]
    sorts: tuple[str, ...]
    summary: str
    # The heading under which its file lists it.
    topic: str


@dataclass(frozen=True)
class Step:
    """One fact of a derivation. The relation of a union is "="."""

    relation: str
    arguments: tuple[Cell, ...]
    # The indices of the earlier steps that it follows from.
    premises: tuple[int, ...]
    # All three are None for what the program or an option supplies.
    rule: str | None
    rule_file: str | None
    rule_line: int | None
    # The place in the program that the fact is about, if there is one.
    file: str
    line: int | None
    column: int | None
    source_line: str = field(default="", repr=False, compare=False)


@dataclass(frozen=True)
class Attempt:
    """How far a rule got at one value, or else in the whole program."""

    rule: str
    rule_file: str
    rule_line: int
    # "applied", "not-chosen", "too-dear", "unsafe", "condition-failed" or "no-match".
    outcome: str
    message: str
    value: str | None
    # The condition, or the part of the pattern, that failed first.
    part: str | None
    # If it matched: the cost of what would go, and of what would come.
    cost_before: float | None
    cost_after: float | None
    file: str
    line: int | None
    column: int | None
    source_line: str = field(default="", repr=False, compare=False)


@dataclass(frozen=True)
class ImportedDialect:
    """The texts of a dialect file and of its starter rules."""

    name: str
    formats: str
    rules: str
    # For each operation whose custom syntax stays opaque, the reason.
    uncovered: Mapping[str, str]

    def _repr_html_(self) -> str:
        return as_block(self.formats) + as_block(self.rules)


@dataclass(frozen=True)
class Verdict:
    """What `test` found."""

    # For each test file, the ways in which it fails.
    failures: Mapping[str, tuple[Diagnostic, ...]]
    # The number of rules under test, and a warning at each that no test made match.
    rules: int
    unfired: tuple[Diagnostic, ...]
    # A warning at each loaded rule that can never apply.
    inapplicable: tuple[Diagnostic, ...] = ()

    @property
    def passed(self) -> bool:
        is_denied = has_errors(self.inapplicable)
        return bool(self.failures) and not any(self.failures.values()) and not is_denied

    def _repr_html_(self) -> str:
        return as_block(render(diagnostics_of(self)) + show_verdict(self))


def diagnostics_of(verdict: Verdict) -> list[Diagnostic]:
    """A faulty rule file fails each of its tests, and is reported once."""
    failures = (failure for each in verdict.failures.values() for failure in each)
    return list(dict.fromkeys([*failures, *verdict.inapplicable, *verdict.unfired]))


def show_verdict(verdict: Verdict) -> str:
    failed = sum(map(bool, verdict.failures.values()))
    passed = f"{counted(len(verdict.failures) - failed, 'test')} passed"
    fired = f"; {verdict.rules - len(verdict.unfired)} of {counted(verdict.rules, 'rule')} fired"
    return passed + f", {failed} failed" * bool(failed) + fired * bool(verdict.rules) + "\n"


@dataclass(frozen=True)
class Report:
    """A self-contained page, and the diagnostics on it."""

    html: str = field(repr=False)
    diagnostics: tuple[Diagnostic, ...]

    def _repr_html_(self) -> str:
        from html import escape

        style = "width:100%;height:600px;border:1px solid #8884"
        page = escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


@dataclass(frozen=True)
class Execution:
    """What a program printed and returned, and its faults."""

    output: str
    # Numbers, and nested lists for tensors, vectors and memrefs. Poison is None.
    results: tuple[Any, ...]
    diagnostics: tuple[Diagnostic, ...]
    # If asked for, each memref argument and mutable global, with what it holds in the end.
    memory: tuple[tuple[str, Any], ...] = ()

    def _repr_html_(self) -> str:
        return as_block(show_execution(self) + render(self.diagnostics))


def show_execution(done: Execution) -> str:
    named = [*(("", each) for each in done.results), *((f"{n}: ", e) for n, e in done.memory)]
    return done.output + "".join(n + f"{each}\n".replace("None", "poison") for n, each in named)


@dataclass(frozen=True)
class RuleUse:
    """A rule, and the number of batches of programs in which it fired."""

    name: str
    file: str
    line: int
    fired: int


@dataclass(frozen=True)
class Counterexample:
    """A program on which a property fails, if @f is given the arguments."""

    property: str
    message: str
    program: str
    arguments: Sequence[Any]
    # The rule that first went wrong, or one without which it does not fail.
    rule: RuleUse | None


@dataclass(frozen=True)
class RewriteVerdict:
    """What is known of a rewrite."""

    rule: RuleUse
    # "proved", "tested", "untried" or "refuted".
    verdict: str
    # The types for which it is proved.
    types: tuple[str, ...]
    # Why it is not proved, or else what the proof assumes.
    reason: str

    def __str__(self) -> str:
        types = f" for {', '.join(self.types)}" * bool(self.types)
        said = {"proved": f"proved{types}", "tested": "only tested", "untried": "not tried"}
        text = said.get(self.verdict, self.verdict)
        text += f" (proved{types})" * bool(types and self.verdict == "tested")
        text += f": {self.reason}" * bool(self.reason)
        return f"{self.rule.file}:{self.rule.line}: the rewrite '{self.rule.name}' is {text}"


@dataclass(frozen=True)
class ClaimUse:
    """A claim, and the number of runs in which a row was held to it."""

    relation: str
    file: str
    line: int
    runs: int


@dataclass(frozen=True)
class Soundness:
    """What a search found. As text, it is what the command prints."""

    seed: int
    programs: int
    counterexample: Counterexample | None
    # For each property, how many facts or changed programs were compared.
    comparisons: Mapping[str, int]
    # For each operation, how often it was run.
    operations: Mapping[str, int]
    rules: tuple[RuleUse, ...]
    rewrites: tuple[RewriteVerdict, ...] = ()
    claims: tuple[ClaimUse, ...] = ()
    # The user's relations and functions that have no claim.
    unclaimed: tuple[str, ...] = ()

    def _repr_html_(self) -> str:
        return as_block(str(self))

    def __str__(self) -> str:
        is_built_in = all(_is_built_in(rule.file) for rule in self.rules) and not self.claims
        found = self.counterexample
        rewrites = [each for each in self.rewrites if not (found and each.rule == found.rule)]
        lines = [str(each) for each in rewrites if not is_built_in]
        lines += (f"'{name}' has no claim, so its rows were not checked" for name in self.unclaimed)
        if found:
            notes = "".join(f"// {note}\n" for note in (*self._notes(found), *lines))
            return notes + found.program
        lines += (
            f"{each.file}:{each.line}: no row of '{each.relation}' ever exercised this claim"
            for each in self.claims
            if not each.runs
        )
        idle = [rule for rule in self.rules if not rule.fired]
        lines += (
            f"{r.file}:{r.line}: the rule '{r.name}' was never exercised"
            for r in idle
            if not is_built_in
        )
        if is_built_in and rewrites:
            proved = sum(each.verdict == "proved" for each in rewrites)
            lines.append(f"{proved} of a sample of {counted(len(rewrites), 'rewrite')} proved")
        exercised = f"{len(self.rules) - len(idle)} of {counted(len(self.rules), 'rule')} exercised"
        lines.append(
            f"no counterexample in {counted(self.programs, 'program')} (seed {self.seed});"
            f" {exercised}"
        )
        return "".join(f"{line}\n" for line in lines)

    def _notes(self, found: Counterexample) -> Iterator[str]:
        from eggcrate.oracle.arguments import spell_arguments

        rule = found.rule
        yield f"unsound: {found.message}"
        yield "to blame: " + (
            f"the rule '{rule.name}' ({rule.file}:{rule.line})"
            if rule
            else "none of your rules alone"
        )
        yield f"seed: {self.seed}"
        if found.arguments:
            yield f"run it with --arguments='{spell_arguments(found.arguments)}'"


def _is_built_in(file: str) -> bool:
    """A project may well keep its own rules in a folder of the same name."""
    folder, _, name = file.partition("/")
    return folder == "rules" and (built_in.FOLDER / name).is_file()

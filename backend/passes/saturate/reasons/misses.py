"""Finds out what became of a rule: where it applied, and how far it got elsewhere."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import product
from typing import Any, Literal, NamedTuple, get_args

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.provenance.proofs import Match
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate import driver
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.eclasses import ENode
from eggcrate.backend.passes.saturate.extraction import Extraction
from eggcrate.backend.passes.saturate.reasons import mismatches
from eggcrate.backend.passes.saturate.reasons.choices import Choices, LatestChoices
from eggcrate.backend.passes.saturate.reasons.mismatches import Bindings, brief
from eggcrate.backend.passes.saturate.reasons.remarks import spell_cost
from eggcrate.backend.passes.saturate.reasons.stages import Part, Probe, Stage, probes
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.steps import extraction_of
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.backend.selection import Selection
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Operation, Value

_NO_GAIN = "it matched, and gave nothing that pays"
# From the least that a rule can achieve to the most.
Outcome = Literal["no-match", "condition-failed", "unsafe", "too-dear", "not-chosen", "applied"]


class Miss(NamedTuple):
    """What became of a rule at one value, or else in the whole program."""

    outcome: Outcome
    message: str
    # How many of the rule's parts were found, and the one that was not.
    depth: int = 0
    part: str = ""
    costs: tuple[float, float] | None = None

    @property
    def rank(self) -> tuple[int, int]:
        return get_args(Outcome).index(self.outcome), self.depth


class Site(NamedTuple):
    rule: Rule
    # A value of the input, or the name of one that a rewrite made, or nothing.
    value: Value | str
    offset: int | None


def outcomes(
    facts: Facts, rules: Sequence[Rule], values: Sequence[Value] | None
) -> tuple[dict[Site, Miss], list[Diagnostic]]:
    """Return the best outcome of all sweeps at each place, and what --saturate reported."""
    library = facts.library
    made = [probe for rule in rules for probe in probes(rule, library.namespace_of(rule))]
    rewrites = [probe for probe in made if probe.rule not in library.rules]
    watcher, told = _Watcher(facts, rewrites, values), list[Diagnostic]()
    if rewrites:
        facts.library = library.asking(stage.rule for probe in rewrites for stage in probe.stages)
        told = driver.sweeps(facts, watcher)[1]
    found, tried = _without_repeats(watcher.found), {site.rule for site in watcher.found}
    for probe, value in product(made, list[Value | None](values or ()) or [None]):
        site, first = (
            Site(probe.rule, value or "", value.offset if value else None),
            probe.stages[0],
        )
        if probe.rule in library.rules:
            found[site] = _analysis(facts, probe, value)
        elif site not in found and (value or probe.rule not in tried):
            message = "it is gone before any rewrite runs" if value else _unmatched(first.part)
            if "." in probe.operation and not value:
                message = f"the program has no {probe.operation}"
            found[site] = Miss("no-match", message, 0, str(first.part.node))
    return found, told


def _without_repeats(found: dict[Site, Miss]) -> dict[Site, Miss]:
    """A value that a rewrite made is left out, if the rule got as far at one of the input's."""
    ranks = [miss.rank for site, miss in found.items() if isinstance(site.value, Value)]
    best = max(ranks, default=(-1, 0))
    return {
        site: miss
        for site, miss in found.items()
        if isinstance(site.value, Value) or miss.rank > best or miss.outcome == "applied"
    }


def _unmatched(part: Part) -> str:
    return f"nothing matches {brief(part.node)}"


def _analysis(facts: Facts, probe: Probe, value: Value | None) -> Miss:
    """A rule of the analyses applies wherever it matches."""
    named, last = Selection(facts.program).named, dict[str, str]()
    for depth, (part, rule, answer) in enumerate(probe.stages):
        facts.evaluation.ask(rule)
        rows = facts.rows_of(answer)
        if value and any(sort.name == "Value" for sort in answer.sorts):
            rows = [row for row in rows if any(cell is value for cell in row)] or (
                [row for row in rows if any(cell is value.owner for cell in row)]
            )
        elif value and any(sort.name == "Op" for sort in answer.sorts):
            rows = [row for row in rows if any(cell is value.owner for cell in row)]
        if not rows and depth:
            message = mismatches.failed_condition(part, last)
            return Miss("condition-failed", message, depth, str(part.node))
        if not rows:
            return Miss("no-match", _unmatched(part), depth, str(part.node))
        last = {name: str(named(cell)) for name, cell in zip(answer.columns, rows[0], strict=True)}
    return Miss("applied", "all its facts hold")


class _Watcher:
    def __init__(
        self, facts: Facts, probes: Sequence[Probe], asked: Sequence[Value] | None
    ) -> None:
        self.found: dict[Site, Miss] = {}
        self._program, self._probes, self._asked = facts.program, probes, asked
        self._latest = LatestChoices()
        self._look: _Look | None = None

    def __call__(self, sweep: Sweep, scope: Scope, changes: Sequence[Change]) -> None:
        choices = self._latest.of(sweep)
        if changes and not choices:
            return
        if choices and (self._look is None or self._look.choices is not choices):
            self._look = _Look(choices)
        look = self._look if choices else None
        values = [each for each in scope.places.of if isinstance(each, Value)]
        if self._asked:
            names = {each.name for each in self._asked}
            alike = (each for each in values if each.name in names)
            values = [each for each in alike if self._site(sweep, each)[0] in self._asked]
        for probe in self._probes if values else ():
            trial = _Trial(sweep, scope, probe, look, changes)
            for value in filter(trial.is_candidate, values) if not self._asked else values:
                site = Site(probe.rule, *self._site(sweep, value))
                miss = trial.at(value)
                if isinstance(site.value, Value) or miss.outcome != "no-match":
                    self._keep(site, miss)
            if look and not probe.root and not self._asked:
                self._keep(Site(probe.rule, "", None), trial.at(None))

    def _keep(self, site: Site, miss: Miss) -> None:
        if site not in self.found or miss.rank > self.found[site].rank:
            self.found[site] = miss

    def _site(self, sweep: Sweep, value: Value) -> tuple[Value | str, int]:
        """A replacement keeps the name and the place of what it replaces."""
        if sweep.facts.program is self._program:
            return value, value.offset
        source, offset = sweep.facts.program.source.original(value.offset)
        line = source.place(offset)[0]
        alike = (each for each in self._named[value.name] if _function(each) == _function(value))
        old = min(alike, key=lambda each: abs(source.place(each.offset)[0] - line), default=None)
        return (old, old.offset) if old else (value.name, offset)

    @cached_property
    def _named(self) -> dict[str, list[Value]]:
        named = defaultdict(list)
        for value in self._program.values:
            named[value.name].append(value)
        return named


def _function(value: Value) -> list[str]:
    holders: list[Operation] = [value.owner, *value.owner.ancestors()]
    return [each.symbol for each in holders if each.symbol]


class _Look:
    """The answers of one e-graph, by the e-class of the matched expression."""

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self._rows: dict[str, dict[Hashable, Bindings]] = {}
        self._matches: dict[int, dict[Hashable, list[tuple[int, Match]]]] = {}

    def bindings(self, stage: Stage, root: str) -> dict[Hashable, Bindings]:
        answer = stage.answer
        if answer.name not in self._rows:
            found = self._rows[answer.name] = {}
            for row in self.choices.graph.raw_rows(answer.name):
                bound = dict(zip(answer.columns, zip(answer.sorts, row, strict=False), strict=True))
                found.setdefault(bound[root][1] if root else None, bound)
        return self._rows[answer.name]

    def matches(self, rule: Rule) -> dict[Hashable, list[tuple[int, Match]]]:
        """Return those that replace an expression, with their indices."""
        if id(rule.node) not in self._matches:
            found = self._matches[id(rule.node)] = defaultdict(list)
            for index, match in enumerate(self.choices.proofs.matches):
                witness = match.witness
                if witness and witness.rule.node is rule.node and (sides := _sides(witness.rule)):
                    found[match.row[witness.cells.index(sides[0])]].append((index, match))
        return self._matches[id(rule.node)]


def _sides(rule: Rule) -> Sequence[str]:
    """Return the cells of the expression that a rule replaces, and of its replacement."""
    matched = {cell for atom in rule.premises for cell in atom.cells}
    rows = [atom.cells for atom in rule.conclusions if atom.table.name == "becomes"]
    unions = [merge[1:] for merge in rule.merges if merge.sort.name == "Expr"]
    pairs = (*rows, *unions, *(pair[::-1] for pair in unions))
    return next((pair for pair in pairs if pair[0] in matched), ())


class _Trial:
    """Holds one rule against one scope, after one step."""

    def __init__(
        self,
        sweep: Sweep,
        scope: Scope,
        probe: Probe,
        look: _Look | None,
        changes: Sequence[Change],
    ) -> None:
        self._sweep, self._scope, self._probe = sweep, scope, probe
        self._look, self._changes = look, changes

    def _class_of(self, value: Value | None) -> Hashable:
        if value is None or self._look is None or not self._probe.root:
            return None
        is_whole = value in value.owner.results and self._probe.stages[0].part.node.head != "result"
        whole = value.owner if is_whole and value.owner in self._scope.terms else value
        return self._look.choices.eclasses.class_of(whole)

    def is_candidate(self, value: Value) -> bool:
        probe, is_first = self._probe, value in value.owner.results[:1]
        if not probe.root or (is_first and value.owner.name == probe.operation):
            return bool(probe.root)
        matched = self._look.bindings(probe.stages[0], probe.root) if self._look else {}
        is_own = is_first or probe.stages[0].part.node.head == "result"
        return is_own and self._class_of(value) in matched

    def at(self, value: Value | None) -> Miss:
        probe, look, eclass = self._probe, self._look, self._class_of(value)
        bindings: Bindings = {}
        for depth, stage in enumerate(probe.stages):
            found = look.bindings(stage, probe.root).get(eclass) if look else None
            if found is None:
                outcome: Outcome = (
                    "condition-failed" if stage.part.is_condition and depth else "no-match"
                )
                message = self._failure(stage.part, bindings, value if not depth else None)
                return Miss(outcome, message, depth, str(stage.part.node))
            bindings = found
        assert look
        if value is None or not _sides(probe.rule):
            return Miss("applied", "all its facts hold")
        if probe.is_inner:
            return self._applied(look.choices, value) or Miss("not-chosen", _NO_GAIN)
        if matches := look.matches(probe.rule).get(eclass):
            return self._applied(look.choices, value) or self._refused(look.choices, value, matches)
        return self._unfinished(look.choices, bindings)

    def _failure(self, part: Part, bindings: Bindings, root: Value | None) -> str:
        facts, scope = self._sweep.facts, self._scope
        if root and self._probe.root:
            found = mismatches.described(facts, scope, root, part.node)
            return f"the pattern has {brief(part.node)}, where the program has {found}"
        if not (bindings and self._look):
            return _unmatched(part)
        spelling = self._look.choices.spelling
        if not part.hole:
            return mismatches.failed_condition(part, mismatches.spelled(spelling, part, bindings))
        return mismatches.mismatch(facts, scope, spelling, part, bindings)

    def _unfinished(self, choices: Choices, bindings: Bindings) -> Miss:
        """All that the rule spells out holds, and still it has not matched."""
        rule, depth = self._probe.rule, len(self._probe.stages)
        if stop := self._sweep.stops.get(self._scope):
            return Miss("not-chosen", f"saturation stopped at {stop.limit} before it matched")
        if rule.phase != "plain":
            return Miss("not-chosen", f"it matches only after the rounds of :{rule.phase} are over")
        right = rule.node.items[2]
        if right.text in bindings:
            found = choices.spelling.text(*bindings[right.text])
            message = f"{right.text}, which is {brief(found)}, has another type than the left side"
        else:
            message = "a number or a function on the right side has no value, as by an overflow"
        return Miss("condition-failed", message, depth, str(right))

    @cached_property
    def _using(self) -> dict[Operation, Change]:
        """The changes that rest on the rule, by their operations."""
        assert self._look
        node, rules = self._probe.rule.node, self._look.choices.rules
        using = (each for each in self._changes if any(r.node is node for r in rules(each)))
        return {operation: change for change in using for operation in change.operations}

    @cached_property
    def _deleted(self) -> set[Operation]:
        changes = (each for each in self._changes if each.kind == "deleted")
        return {operation for change in changes for operation in change.operations}

    def _applied(self, choices: Choices, value: Value) -> Miss | None:
        if (change := self._using.get(value.owner)) is None:
            return None
        costs = change.before, change.after
        if change.kind == "fused":
            return Miss("applied", f"it was fused; cost {_from_to(costs)}", costs=costs)
        new = choices.spell(change) if change.operations[0] is value.owner else ""
        message = f"it became {brief(new)}" if new else "it went with what uses it"
        return Miss("applied", f"{message}; cost {_from_to(costs)}", costs=costs)

    def _refused(
        self, choices: Choices, value: Value, matches: Sequence[tuple[int, Match]]
    ) -> Miss:
        if value.owner in self._deleted:
            return Miss("not-chosen", "it matched, but the value is unused and was deleted")
        enodes = dict.fromkeys(self._offer(choices, value, *each) for each in matches)
        if self._sweep.is_own(choices.eclasses) or not any(enodes):
            return Miss("not-chosen", _NO_GAIN)
        misses = [self._attempt(value, enode) for enode in enodes if enode]
        return max(misses, key=lambda miss: (miss.rank, -(miss.costs or (0, 0))[1]))

    def _offer(self, choices: Choices, value: Value, index: int, match: Match) -> ENode | None:
        """Return the e-node that a match has given to the value's class."""
        assert match.witness
        rule, eclass, proofs = match.witness.rule, self._class_of(value), choices.proofs
        if any(
            atom.cells == _sides(rule) for atom in rule.conclusions if atom.table.name == "becomes"
        ):
            new = match.row[match.witness.cells.index(_sides(rule)[1])]
            return ENode(None, (), (new,), 0) if new != eclass else None
        old, new = (proofs.term_at(match, cell) for cell in _sides(rule))
        known: dict[Any, ENode] = {
            choices.fact(eclass, enode): enode for enode in choices.eclasses.enodes.get(eclass, ())
        }
        found = new and proofs.nearest(new, lambda term: term in known and term != old, index)
        return known[found] if found else None

    def _attempt(self, value: Value, enode: ENode) -> Miss:
        costs = self._extraction.attempt(value, enode)
        if isinstance(costs, str):
            return Miss("unsafe", f"it matched, but {costs}")
        if costs[1] < costs[0]:
            message = f"it would pay (cost {_from_to(costs)}), but another change pays no less"
            return Miss("not-chosen", message, costs=costs)
        return Miss(
            "too-dear", f"it matched, but does not pay: cost {_from_to(costs)}", costs=costs
        )

    @cached_property
    def _extraction(self) -> Extraction:
        return extraction_of(self._sweep, self._scope)


def _from_to(costs: tuple[float, float]) -> str:
    return " -> ".join(map(spell_cost, costs))

"""Finds for each diagnostic the operations and values on which the pictures mark it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from eggcrate.backend.facts import Facts, Term
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Operation, Value


@dataclass(eq=False)
class Fault:
    # Its index among the page's diagnostics.
    number: int
    diagnostic: Diagnostic
    # None unless a rule has found it.
    operation: Operation | None = None
    sites: list[tuple[Operation, Value]] = field(default_factory=list)
    # Of a race: each earlier access, with the tokens that tell when it is done.
    rivals: dict[Operation, list[Value]] = field(default_factory=dict)
    missing_tokens: list[Value] = field(default_factory=list)

    @property
    def code(self) -> str:
        return self.diagnostic.code

    @property
    def line(self) -> int:
        return self.diagnostic.line


def faults_of(facts: Facts, diagnostics: Sequence[Diagnostic]) -> list[Fault]:
    """A finding that is switched off is not among the diagnostics, and so is not drawn."""
    faults = [Fault(number, each) for number, each in enumerate(diagnostics)]
    found = defaultdict[tuple[int, int, str], dict[str, Term]](dict)
    for severity in ("error", "warning"):
        for row in facts.rows(severity):
            operation, code, message = row
            found[*facts.program.source.place(operation.start), code][message] = Term(severity, row)
    sites = defaultdict(list)
    for finding, operation, value in facts.rows("shows-fault") if found else ():
        sites[finding].append((operation, value))
    for fault in faults:
        if here := found.get((fault.line, fault.diagnostic.column, fault.code)):
            # In a log, the message goes on to blame a pass.
            finding = here.get(fault.diagnostic.message) or next(iter(here.values()))
            fault.operation = finding.arguments[0]
            fault.sites = sorted(sites[finding], key=lambda site: (site[0].id, site[1].id))
    if races := [each for each in faults if each.code == "async-race"]:
        _add_rivals(facts, races)
    return faults


def _add_rivals(facts: Facts, races: Sequence[Fault]) -> None:
    earlier, awaited = defaultdict(list), defaultdict(list)
    for later, rival in sorted(facts.rows("races"), key=lambda row: row[1].id):
        earlier[later].append(rival)
    for operation, token in facts.rows("awaits"):
        awaited[operation].append(token)
    signals, tokens = dict(facts.rows("signals")), {token for (token,) in facts.rows("is-token")}

    def tokens_of(access: Operation) -> list[Value]:
        """An access in a kernel or a task has the token of that. A call may return several."""
        work = next((each for each in (access, *access.ancestors()) if each in signals), None)
        if work is not access and (returned := [v for v in access.results if v in tokens]):
            return returned
        return [signals[work]] if work else []

    for race in races:
        race.rivals = {rival: tokens_of(rival) for rival in earlier[race.operation]}
        missing = dict.fromkeys(token for each in race.rivals.values() for token in each)
        # A wait for later work also waits for all that this waits for.
        implied = {token for each in missing for token in awaited[each.owner]}
        race.missing_tokens = [token for token in missing if token not in implied]

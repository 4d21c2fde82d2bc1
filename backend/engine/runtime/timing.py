"""Where the time goes: to which phase of the work, and to which rule."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from eggcrate.backend.engine.language.rule import Rule

_OTHER = "other"


class RuleCost(NamedTuple):
    name: str
    file: str
    line: int
    seconds: float
    matches: int


class Timing:
    def __init__(self) -> None:
        # Seconds, in the order of first appearance. A phase leaves out those that it holds.
        self.phases: dict[str, float] = defaultdict(float)
        self._seconds: dict[Rule, float] = defaultdict(float)
        self._matches: dict[Rule, int] = defaultdict(int)
        self._expected: set[Rule] = set()
        self._phase, self._since = _OTHER, time.perf_counter()

    def switch_to(self, phase: str) -> str:
        """Return the phase that this ends."""
        ended, now = self._phase, time.perf_counter()
        self.phases[ended] += now - self._since
        self._phase, self._since = phase, now
        return ended

    def charge(self, rule: "Rule", seconds: float, matches: int) -> None:
        self._seconds[rule] += seconds
        self._matches[rule] += matches

    def expect(self, rules: Iterable["Rule"]) -> None:
        """Have these listed as rewrites, even if they never match."""
        for rule in rules:
            self._expected.add(rule)
            self.charge(rule, 0, 0)

    def costliest(self, count: int | None = None) -> list[RuleCost]:
        return self._costs(rule for rule, seconds in self._seconds.items() if seconds)[:count]

    @property
    def rewrites(self) -> list[RuleCost]:
        """The user's rules about expressions, and the built-in rewrites that have matched."""
        matched = (rule for rule, count in self._matches.items() if count and rule.is_rewrite)
        listed = {id(rule.node) for rule in (*matched, *self._expected)}
        return self._costs(rule for rule in self._seconds if id(rule.node) in listed)

    def _costs(self, rules: Iterable["Rule"]) -> list[RuleCost]:
        """The rules that one command gives are counted together."""
        totals: dict[tuple[str, int], RuleCost] = {}
        for rule in rules:
            source, offset = rule.node.source, rule.node.offset
            first = RuleCost(rule.name, source.name, source.place(offset)[0], 0, 0)
            total = totals.get(
                key := (source.name + rule.name * (not rule.node.head), offset), first
            )
            totals[key] = total._replace(
                seconds=total.seconds + self._seconds[rule],
                matches=total.matches + self._matches[rule],
            )
        return sorted(totals.values(), key=lambda total: total.seconds, reverse=True)


_current: ContextVar[Timing | None] = ContextVar("timing", default=None)


def current_timing() -> Timing | None:
    return _current.get()


@contextmanager
def measuring() -> Iterator[Timing]:
    """Time all that this process does for the block. The figures are complete after it."""
    timing = Timing()
    token = _current.set(timing)
    try:
        yield timing
    finally:
        _current.reset(token)
        timing.switch_to(_OTHER)
        timing.phases[_OTHER] = timing.phases.pop(_OTHER)


@contextmanager
def phase(name: str) -> Iterator[None]:
    timing = _current.get()
    outer = timing.switch_to(name) if timing else ""
    try:
        yield
    finally:
        if timing:
            timing.switch_to(outer)

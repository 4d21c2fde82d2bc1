"""The rules under test, with what it takes to try programs on them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from eggcrate._api.session import Session, in_session
from eggcrate._config.options import Options
from eggcrate._config.semantics import load_meanings
from eggcrate._soundness.relevance import operations_named
from eggcrate._soundness.trial import Tally, with_functions
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import plain_name
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.writer import Program

# A rule that states one of these is best tried on tiles.
_TILE_COSTS = ("tile-cost", "assumed-vscale", "assumed-trips")
_Result = TypeVar("_Result")


def _rules_of(library: Library, has_own: bool) -> list[Rule]:
    """Return one rule for each command under test: the user's, or else the built-in ones."""
    packs = [library.user] if has_own else [library.built_in, library.rewrites]
    rules = (r for pack in packs for r in (*pack.rules, *(each.rule for each in pack.pricings)))
    return list({id(rule.node): rule for rule in rules}.values())


def _callees(node: Node) -> Iterator[str]:
    for item in node.items:
        if node.head == "func.call" and item.contents.startswith("@"):
            yield item.contents
        yield from _callees(item)


class Harness:
    def __init__(self, options: Options) -> None:
        self._options = replace(options, split_input_file=True)
        self.meanings = load_meanings(options.semantics)
        self.mode = Mode(meanings={each.name: each for each in self.meanings})
        self.library, self.catalog = in_session(self._options, lambda s: (s.library, s.catalog))
        user = self.library.user
        self.has_own_rules = bool(self.library.user_rules or user.claims or user.costs)
        self.rules = _rules_of(self.library, self.has_own_rules)
        own = self.rules if self.has_own_rules else []
        if any(map(self.lacking, own)):
            self.library = self.library.without(lambda r: r in user.rules and bool(self.lacking(r)))
        aims = {name for rule in own for name in operations_named(rule, self.catalog)}
        if any(plain_name(table) in _TILE_COSTS for rule in own for table in rule.writes):
            aims.add("arm_sme.outerproduct")
        self.generator = Generator(self.meanings, aims)
        self.tally = Tally()
        # For the index of each rule, in how many batches it fired.
        self.fired: Counter[int] = Counter()

    def lacking(self, rule: Rule) -> list[str]:
        """Return the functions that a rule calls, and that nothing gives a meaning."""
        return [name for name in _callees(rule.node) if name not in self.mode.meanings]

    def with_functions(self, program: Program) -> Program:
        return with_functions(program, self.mode)

    def counted(self, work: Callable[[Session], _Result]) -> _Result:
        result, fired = self.watched(work)
        self.fired.update(fired)
        return result

    def watched(
        self, work: Callable[[Session], _Result], library: Library | None = None
    ) -> tuple[_Result, list[int]]:
        """Also return the indices of the rules that fired."""

        def watch(session: Session) -> tuple[_Result, list[int]]:
            session.library = library or self.library
            result = work(session)
            nodes = {id(rule.node) for rule in session.fired}
            return result, [n for n, rule in enumerate(self.rules) if id(rule.node) in nodes]

        return in_session(self._options, watch)

"""Picks the cheapest way through each gap of a variable, within the room that it has.

At each end of a gap there are two questions: is the value in ZA, and is its slot out of date?
A load or a store is due where the answers at the two ends differ, so a minimum cut gives the best.
That is what parks a value around a loop, spills it in a rare branch, and stores it only once.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from eggcrate.backend.mincut import Cut
from eggcrate.backend.passes.sme.allocate.cfg import Junction, Run
from eggcrate.backend.passes.sme.allocate.evict import Room
from eggcrate.backend.passes.sme.allocate.gaps import Gap, find_gaps
from eggcrate.backend.passes.sme.allocate.steps import Held, Moment, Routine, Step
from eggcrate.backend.passes.sme.live_ranges import Variable
from eggcrate.frontend.ir.core import Value

# Flows must be integers. Against this scale, a place in ZA that saves nothing costs 1.
_SCALE = 2**32


@dataclass
class Passage:
    """What happens between two moments of a run."""

    stored: list[Held] = field(default_factory=list)
    kept: list[Held] = field(default_factory=list)
    restored: list[Held] = field(default_factory=list)


class Choice(NamedTuple):
    gap: Gap
    is_stored: bool
    is_kept: bool
    is_restored: bool
    needs_slot: bool


class Residence:
    def __init__(self, routine: Routine, room: Room) -> None:
        self._routine, self.room = routine, room
        self.passages: dict[Run, list[Passage]] = {
            run: [Passage() for _ in range(len(steps) + 1)] for run, steps in routine.steps.items()
        }
        self.at: defaultdict[Moment, dict[Variable, Held]] = defaultdict(dict)
        # The gaps of the variables that do not simply stay in ZA.
        self.choices: dict[Variable, list[Choice]] = {}
        for step in routine.all_steps():
            self.at[step].update((held.variable, held) for held in (*step.reads, *step.writes))
        moments = {run: routine.moments(run) for run in routine.flow.runs}
        for variable, gaps in find_gaps(routine, room).items():
            if all(gap.has_room for gap in gaps):
                choices = [Choice(gap, False, True, False, False) for gap in gaps]
            else:
                choices = self.choices[variable] = self._cheapest(gaps)
            for choice in choices:
                self._follow(choice, moments[choice.gap.run])

    def _follow(self, choice: Choice, moments: Sequence[Moment]) -> None:
        held, run, opener, closer, first, last, _ = choice.gap
        passages = self.passages[run]
        if choice.is_stored:
            passages[first].stored.append(held)
            self.at[opener].setdefault(held.variable, held)
        if choice.is_restored:
            passages[last - 1].restored.append(held)
            self.at[closer].setdefault(held.variable, held)
        if choice.is_kept:
            for passage in passages[first:last]:
                passage.kept.append(held)
            for moment in moments[first : last + 1]:
                self.at[moment].setdefault(held.variable, held)

    def _cheapest(self, gaps: Sequence[Gap]) -> list[Choice]:
        """A recipe saves the store, but may cost more than a load each time that it is followed."""
        choices = self._cut(gaps)
        prices = self._routine.ways.prices[gaps[0].held.variable.bits]
        excess: defaultdict[Value, float] = defaultdict(float)
        for gap in (choice.gap for choice in choices if choice.is_restored):
            if gap.held.recipe:
                excess[gap.held.value] += gap.run.frequency * (gap.held.recipe.cost - prices.load)
        frequency = self._routine.knowledge.frequency
        dear = {v for v, x in excess.items() if v.block and x > prices.store * frequency[v.block]}
        if not dear:
            return choices
        return self._cut(
            [
                gap._replace(held=replace(gap.held, recipe=None)) if gap.held.value in dear else gap
                for gap in gaps
            ]
        )

    def _cut(self, gaps: Sequence[Gap]) -> list[Choice]:
        variable = gaps[0].held.variable
        prices, cut = self._routine.ways.prices[variable.bits], Cut()
        openers = {gap.opener for gap in gaps}
        ends = [self._ends(gap, cut, openers) for gap in gaps]
        for gap, (was_in, is_in, was_dirty, is_dirty) in zip(gaps, ends, strict=True):
            weight = gap.run.frequency * _SCALE
            restoring = gap.held.recipe.cost if gap.held.recipe else prices.load
            cut.charge(is_in, gap.has_room and was_in, 2 + int(weight * restoring))
            cut.charge(was_dirty, gap.has_room and is_dirty, 2 + int(weight * prices.store))
        holds = cut.solve()
        choices = []
        for gap, questions in zip(gaps, ends, strict=True):
            was_in, is_in, was_dirty, is_dirty = (each in holds for each in questions)
            is_kept = gap.has_room and was_in and is_in
            stays_dirty = was_dirty and is_dirty and is_kept
            needs_slot = not gap.held.recipe and not stays_dirty
            is_stored = was_dirty and not stays_dirty
            choices.append(Choice(gap, is_stored, is_kept, is_in and not is_kept, needs_slot))
        return choices

    def _ends(self, gap: Gap, cut: Cut, openers: set[Moment]) -> tuple[Hashable, ...]:
        """Return the questions, or their answers where there is no choice."""
        variable = gap.held.variable

        def questions(moment: Moment) -> tuple[Hashable, Hashable]:
            if variable not in self.room[moment]:
                return False, False
            is_in: Hashable = True
            if isinstance(moment, Junction):
                is_in = "in ZA", moment
                cut.charge(is_in, False, 1)
            if gap.held.recipe:
                return is_in, False
            if isinstance(moment, Step) and any(h.variable is variable for h in moment.writes):
                return True, True
            if isinstance(moment, Step) and moment.clobbers and moment in openers:
                return True, False
            cut.require(("dirty", moment), is_in)
            return is_in, ("dirty", moment)

        (was_in, was_dirty), (is_in, is_dirty) = questions(gap.opener), questions(gap.closer)
        return was_in, is_in, was_dirty, is_dirty

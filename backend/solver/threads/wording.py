"""Puts a witness into words."""

from collections.abc import Iterator, Sequence

from eggcrate.backend.solver.threads.pairs import EARLIER, LATER, SIDES
from eggcrate.backend.solver.threads.scopes import AXES
from eggcrate.backend.solver.threads.search import Witness, stored_values
from eggcrate.backend.solver.threads.structure import Loop
from eggcrate.backend.solver.threads.terms import (
    DATA,
    INDEX,
    PARAMETER,
    UNKNOWN,
    Term,
    number,
    spelled,
    substitution,
)
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.names import short_name


def _listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"({', '.join(items)})"


class Wording:
    def __init__(self, witness: Witness) -> None:
        self._witness, self._question = witness, witness.question
        self._pair = witness.question.pair

    def _value(self, term: Term) -> Term:
        model = self._witness.model
        values = {each: model.get(each, number(each.low)) for each in term.leaves_of(INDEX)}
        return substitution(values)(term)

    def _ids(self, ids: Sequence[Term], sizes: Sequence[int]) -> str:
        count = max((n + 1 for n, size in enumerate(sizes) if size > 1), default=1)
        return _listed([spelled(self._value(each)) for each in ids[:count]])

    def _who(self, side: int) -> str:
        scope, team = self._question.threads[side], self._pair.team
        if not team.is_kernel or not scope.thread:
            values = [spelled(self._value(scope.term(each))) for each in team.loop.variables]
            return f"iteration {_listed(values)}"
        ids, sizes = scope.thread
        thread, block = f"thread {self._ids(ids[3:], sizes[3:])}", self._ids(ids[:3], sizes[:3])
        return f"{thread} of block {block}" if self._pair.level == "block" else thread

    def _does(self, side: int) -> str:
        return f"{self._who(side)} {'writes' if self._pair.accesses[side].writes else 'reads'}"

    def _cell(self, side: int) -> str:
        cell = self._question.named_cell(side)
        assert cell
        if cell.form == "offset":  # A pointer is named by the one that it was computed from.
            cell = self._question.cells(side)[0]
        indices = ", ".join(spelled(self._value(each)) for each in cell.address)
        return f"{short_name(cell.buffer)}[{indices}]"

    @property
    def text(self) -> str:
        return f"{self._does(LATER)} {self._cell(LATER)}, which {self._does(EARLIER)}"

    @property
    def _may_store_the_same(self) -> bool:
        if not all(each.writes for each in self._pair.accesses):
            return False
        stored = [*map(self._value, stored_values(self._question))]
        rows = self._pair.team.structure.rows
        if any(rows("reads", each.site.operation, each.buffer) for each in self._pair.accesses):
            return False
        return len(stored) < 2 or stored[0] == stored[1]

    @property
    def kind(self) -> str:
        """A race is "certain", "possible", or "harmless" if both threads write one value."""
        question = self._question
        is_assumed = question.guessed_axes or question.assumptions.parameter
        is_open = self._witness.condition.has(PARAMETER, DATA) or bool(is_assumed)
        stored = stored_values(question)
        is_open = is_open or (len(stored) == 2 and any(each.has(UNKNOWN) for each in stored))
        return "harmless" if self._may_store_the_same else "possible" if is_open else "certain"

    def notes(self) -> Iterator[tuple[Operation, str]]:
        pair, question = self._pair, self._question
        first, second = (each.site for each in pair.accesses)
        if first.operation is not second.operation or pair.around is not None:
            when = "" if pair.around is None else ", in the loop's trip before"
            yield first.operation, f"{self._does(EARLIER)} {self._cell(EARLIER)} here{when}"
        for side in SIDES:
            for step in pair.accesses[side].site.path:
                if not isinstance(step, Loop):
                    yield step, f"{self._who(side)} gets there by this call"
        if pair.team.caller:
            yield pair.team.caller, "with the arguments that are given here"
        yield pair.team.operation, self._team()
        if self._may_store_the_same and len(stored_values(question)) == 2:
            yield second.operation, "both write the same value, so the result may still be right"

    def _team(self) -> str:
        question, thread = self._question, self._question.threads[LATER].thread
        if not self._pair.team.is_kernel or not thread:
            text = "the iterations of this loop may run at once"
        else:
            blocks, threads = ("x".join(map(str, thread.sizes[n : n + 3])) for n in (0, 3))
            is_known = not set(AXES).intersection(question.guessed_axes)
            opening = "this runs as" if is_known else "its sizes are not known, and are taken to be"
            text = f"{opening} {blocks} blocks of {threads} threads"
        if given := question.assumptions.parameter:
            text += f"; {spelled(given[0].term)} is taken to be {given[1]}"
        return text

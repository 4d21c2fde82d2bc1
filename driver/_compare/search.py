"""Decides one pair of functions: by generated inputs, and then by the solver."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Literal, NamedTuple

from eggcrate._compare.freedoms import is_deterministic, is_scalable, unkept_rule
from eggcrate._compare.functions import Function, is_private
from eggcrate._compare.inputs import Inputs, simpler
from eggcrate._compare.pair import Pair, Trial
from eggcrate.oracle.arguments import spell_arguments
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.symbolic.congruence import is_congruent

# Most runs on which a function is undefined end early, so many more of those are allowed.
_ATTEMPTS_PER_INPUT = 8
# An input that makes a loop long must not take the steps of all others.
_FIRST_STEPS, _GROWTH = 20_000, 8
# The first defined run may take all the steps. Further runs stop at this share of them.
_SHARE = 0.05
_MOST_OBSTACLES, _MOST_SIMPLIFICATIONS, _REPLAYS = 12, 60, 16
_LONGEST_QUOTED = 80


class Budget(NamedTuple):
    """For one function."""

    inputs: int
    steps: int
    solver: int
    seed: int


class Finding(NamedTuple):
    verdict: Literal["proved", "tested", "refuted", "unknown"]
    reason: str = ""
    # On how many inputs the function was defined before, and both were run.
    inputs: int = 0
    trial: Trial | None = None
    pair: Pair | None = None


def has_same_operations(before: Function, after: Function) -> bool:
    return is_congruent(before.chunk, before.operation, after.chunk, after.operation)


def decide(before: Function, after: Function, mode: Mode, budget: Budget) -> Finding:
    pair = Pair(before, after, mode)
    if mismatch := pair.mismatch():
        return Finding("unknown", mismatch)
    if has_same_operations(before, after):
        return Finding("proved", "it has the same operations")
    found = _Search(pair, budget).finding()
    is_internal = is_private(before.operation) and before.operation in before.part.called
    if found.verdict == "refuted" and is_internal and after.part.is_whole:
        reason = "it differs, but it is private, and a pass may rely on how it is called"
        return Finding("unknown", f"{reason}; see its callers")
    return found


class _Search:
    def __init__(self, pair: Pair, budget: Budget) -> None:
        self._pair, self._budget = pair, budget
        self._inputs = Inputs(pair, budget.seed)
        # The runs that came to their end, and of the others the one that got furthest.
        self._defined: list[Trial] = []
        self._furthest: Trial | None = None
        # The number of runs that were compared. They include those in which an assertion failed.
        self._count = 0
        # A run in which only the later version could not go on.
        self._stuck: Trial | None = None
        before = pair.before
        self._scales = (1, 2) if is_scalable(before) else (1,)
        self._is_closed = not (before.parameters or pair.varied_globals or before.declarations)

    def finding(self) -> Finding:
        if refuting := next((each for each in self._trials() if each.problem), None):
            return self._refuted(refuting)
        pair, count = self._pair, self._count
        rule = unkept_rule(pair.before, pair.after)
        is_exact = is_deterministic(pair.before) and is_deterministic(pair.after)
        if count and self._is_closed and is_exact and not (rule or pair.mode.meanings):
            return Finding("proved", "it has only one input", count)
        proof = self._proof()
        if proof.verdict == "refuted" or (proof.verdict == "proved" and not rule):
            return proof._replace(inputs=count)
        if self._stuck and (obstacle := self._stuck.obstacle):
            given = shorten(
                spell_arguments(self._stuck.arguments), _LONGEST_QUOTED, placeholder="..."
            )
            where = f" for the arguments '{given}'" * bool(given)
            return Finding("unknown", f"in the later version, {obstacle.message}{where}", count)
        if count:
            return Finding("tested", rule or proof.reason, count)
        return Finding("unknown", self._why_untested())

    def _trials(self) -> Iterator[Trial]:
        budget, inputs = self._budget, self._inputs
        random, left, seen, obstacles = inputs.random, budget.steps, set(), 0
        limit = left if not self._pair.before.parameters else _FIRST_STEPS
        for attempt in range(budget.inputs * _ATTEMPTS_PER_INPUT):
            if attempt < 3 or random.random() < 0.4 or not (self._defined or self._furthest):
                arguments = inputs.fresh(attempt)
            else:
                base = random.choice(self._defined) if self._defined else self._furthest
                assert base
                ending = base.before.ending
                arguments = inputs.varied(base.arguments, ending.operation if ending else None)
            key = spell_arguments(arguments), self._scales[attempt % len(self._scales)]
            if key in seen:
                continue
            seen.add(key)
            trial = self._pair.run(arguments, key[1], min(limit, left))
            left -= trial.cost
            yield trial
            self._note(trial)
            if not trial.before.ending:
                limit = max(limit, 2 * trial.before.steps)
            elif trial.before.steps > limit and not self._defined:
                limit *= _GROWTH
            obstacles += bool(trial.obstacle and not self._defined)
            is_spent = left <= (budget.steps * (1 - _SHARE) if self._defined or self._stuck else 0)
            if is_spent or len(self._defined) == budget.inputs or obstacles == _MOST_OBSTACLES:
                return

    def _note(self, trial: Trial) -> None:
        if trial.after and trial.obstacle:
            self._stuck = self._stuck or trial
        self._count += bool(trial.after and not trial.obstacle)
        if trial.after and not (trial.obstacle or trial.before.ending):
            self._defined.append(trial)
        elif len(trial.before.executed) >= len((self._furthest or trial).before.executed):
            self._furthest = trial

    def _proof(self) -> Finding:
        pair, budget = self._pair, self._budget
        if not budget.solver:
            return Finding("unknown", "the solver is off")
        from eggcrate.oracle.symbolic.refinement import prove

        old, new = pair.before, pair.after
        # With dynamic sizes a proof is bounded, so the solver can only add a rare counterexample.
        is_bounded = any(size in "?*" for of in old.parameters for size in of.shape)
        work = budget.solver // 10 if is_bounded else budget.solver
        proof = prove(old.chunk, old.operation, new.chunk, new.operation, work)
        if proof.verdict == "proved":
            return Finding("proved")
        if proof.verdict != "refuted":
            proviso = "the solver shows it, assuming that " * (proof.verdict == "bounded")
            return Finding("unknown", proviso + proof.reason)
        # The solver may choose what a declaration does, so several such behaviours are tried.
        for seed in range(_REPLAYS if old.declarations else 1):
            given = [*pair.admitted(proof.arguments), *self._inputs.behaviours(seed)]
            if (trial := pair.run(given, 1, budget.steps)).problem:
                return self._refuted(trial)
        return Finding("unknown", "the solver finds a difference that no run shows")

    def _refuted(self, trial: Trial) -> Finding:
        """Simplify one argument at a time, while the two still differ."""
        left, position = _MOST_SIMPLIFICATIONS, 0
        left = min(left, int(self._budget.steps * _SHARE) // trial.cost)
        while position < len(trial.arguments) and left > 0:
            given = trial.arguments
            for replacement in simpler(given[position]):
                arguments = [*given[:position], *replacement, *given[position + 1 :]]
                tried = self._pair.run(arguments, trial.vscale, 2 * trial.steps + _FIRST_STEPS)
                left -= 1
                if tried.problem:
                    trial = tried
                    break
            else:
                position += 1
        return Finding("refuted", trial.problem or "", self._count, trial, self._pair)

    def _why_untested(self) -> str:
        trial = self._furthest
        assert trial
        if trial.obstacle:
            return trial.obstacle.message
        fault = trial.before.ending or trial.before.faults[0]
        assert fault.operation
        line = self._pair.before.part.source.place(fault.operation.start)[0]
        return f"it was undefined before on each input, as in line {line}: {fault.message}"

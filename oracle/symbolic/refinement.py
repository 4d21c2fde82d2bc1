"""Checks that one function refines another, by running both on terms."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, product, zip_longest
from math import prod
from typing import Any, Literal

import z3

from eggcrate.frontend.ir.core import Chunk, Operation
from eggcrate.frontend.ir.layouts import buffer_type
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.signatures import parameter_attributes
from eggcrate.frontend.ir.sizes import USUAL_INDEX_WIDTH, index_width
from eggcrate.oracle.caller import globals_of, type_of_global
from eggcrate.oracle.interpreter.constants import elements_of
from eggcrate.oracle.interpreter.elementwise import operators_of
from eggcrate.oracle.machine import Machine, Mode
from eggcrate.oracle.numbers import element_of, width_of, wrap
from eggcrate.oracle.scalars.definitions import INEXACT, NAMES
from eggcrate.oracle.symbolic.boundary import Inputs, argument_name, may_overlap_itself, run
from eggcrate.oracle.symbolic.congruence import is_congruent
from eggcrate.oracle.symbolic.handlers import MEANINGS
from eggcrate.oracle.symbolic.lemmas import Lemmas
from eggcrate.oracle.symbolic.machine import Event, PoisonOperand, SymbolicMachine
from eggcrate.oracle.symbolic.solver import Solver, Undecidable
from eggcrate.oracle.symbolic.terms import OutOfBudget, Term, Terms, Undecided, subterms
from eggcrate.oracle.values import POISON, Fault, unsupported

# In z3's units of work. The interpreter gets a step for every `_WORK_PER_STEP` of them.
BUDGET = 20_000_000
_WORK_PER_STEP = 64
# The dynamic sizes that are tried, by axis from the last.
_SIZES = ((2,), (3, 2, 4), (1,), (0,), (4,))
# The values that are tried for a number that decides a size or a trip count and can have many.
_SMALL, _FEW = (1, 2, 0, 3, 4, -1), 8
_MOST_CASES, _MOST_BOUNDED_CASES = 600, 80
_SHORT = "the run takes one of the shortest paths"
_Run = SymbolicMachine


@dataclass(frozen=True)
class Proof:
    verdict: Literal["proved", "bounded", "refuted", "unknown"]
    reason: str = ""
    # For "refuted", as `execute` takes them. Where the solver chose what a declaration or a
    # function of the C library returns, they may show no difference.
    arguments: Sequence[Any] = ()


class _Refuted(Exception):
    def __init__(self, proof: Proof) -> None:
        self.proof = proof


def prove(
    before_chunk: Chunk,
    before: Operation,
    after_chunk: Chunk,
    after: Operation,
    budget: int = BUDGET,
) -> Proof:
    """`bounded` holds for all contents, but only under the proviso that the reason gives."""
    sides = (before_chunk, before), (after_chunk, after)
    try:
        if not all(function.has_body for _, function in sides):
            return Proof("unknown", "a function has no body")
        if is_congruent(*sides[0], *sides[1]):
            return Proof("proved")
        return _Prover(sides, budget).prove()
    except _Refuted as refuted:
        return refuted.proof
    except Fault as fault:
        return Proof("unknown", fault.message.replace("the interpreter", "the prover"))
    except RecursionError:
        return Proof("unknown", "regions or calls are nested too deep for the prover")
    except z3.Z3Exception as error:  # Types are not all verified on reading.
        return Proof("unknown", f"the solver refuses a term ({error})")


def _reachable(chunk: Chunk, function: Operation) -> list[Operation]:
    targets: dict[Operation, list[Operation]] = {}
    for user, _, target in chunk.references:
        targets.setdefault(user, []).append(target)
    found, seen = [function], {function}
    for op in found:
        further = [each for each in (*op.children(), *targets.get(op, ())) if each not in seen]
        seen.update(further)
        found += further
    return found


def _types(values: Sequence[Any]) -> list[Type]:
    if any(each.type is None for each in values):
        raise unsupported("a value of an unknown type")
    return [each.type for each in values]


def _fits(old: Type, new: Type) -> bool:
    is_alike = old.kind == new.kind or (old.kind, new.kind) == ("tensor", "memref")
    return is_alike and (element_of(old).text, old.shape) == (element_of(new).text, new.shape)


def _initial(chunk: Chunk, declaration: Operation) -> Any:
    stated, of = declaration.attributes.get("initial_value"), type_of_global(declaration)
    if of is None or stated is None or stated.text == "unit":
        return of and of.text
    return of.text, list(map(repr, elements_of(Machine(chunk, Mode()), stated, of)))


class _Prover:
    def __init__(self, sides: Sequence[tuple[Chunk, Operation]], budget: int) -> None:
        self._sides = sides
        self._operations = [_reachable(*side) for side in sides]
        self._steps = budget // _WORK_PER_STEP
        self._terms = Terms(2 * self._steps)
        # Flags allow the old function to compute as written, which it may be taken to do.
        scalar = (op for op in self._operations[1] if op.name in NAMES)
        is_exact = not any(operators_of(op, True)[0].fastmath & INEXACT for op in scalar)
        self._solver = Solver(budget, is_as_written=is_exact)
        self._lemmas = Lemmas(self._terms, self._solver)
        old, new = (chunk.signatures[function] for chunk, function in sides)
        self._results = _types(old.outcomes)
        for ours, theirs in ((old.parameters, new.parameters), (old.outcomes, new.outcomes)):
            if len(ours) != len(theirs) or not all(map(_fits, _types(ours), _types(theirs))):
                raise unsupported("functions whose signatures differ")
        for given, taken in zip(_types(old.parameters), _types(new.parameters), strict=True):
            if given.kind == "memref" and buffer_type(given).layout != buffer_type(taken).layout:
                raise unsupported("parameters whose layouts differ")
        if any(index_width(function) != USUAL_INDEX_WIDTH for _, function in sides):
            raise unsupported("an index of another width than 64")
        self._inputs = Inputs(_types(old.parameters), self._globals())
        self._limits: dict[str, None] = {}
        self._touched: set[str] = set()
        self._written: set[str] = set()
        self._cases = self._checked = 0

    def _globals(self) -> dict[str, Type]:
        """Return the mutable ones that either function uses. They may hold anything."""
        found, tables = {}, [globals_of(chunk) for chunk, _ in self._sides]
        for table, operations in zip(tables, self._operations, strict=True):
            for op in (each for each in operations if each.name == "memref.global"):
                if table.get(name := op.symbol or "") is op and (of := type_of_global(op)):
                    found[name] = of
                elif not {"constant", "initial_value"} <= op.attributes.keys():
                    raise unsupported(f"several globals of the name @{name}")
        for name in found.keys() & tables[0].keys() & tables[1].keys():
            old, new = (_initial(c, t[name]) for (c, _), t in zip(self._sides, tables, strict=True))
            if old != new:
                raise unsupported(f"two versions of @{name}")
        return found

    def prove(self) -> Proof:
        inputs = self._inputs
        is_dynamic = any(size in "?*" for of in inputs.parameters for size in of.shape)
        if is_dynamic:
            self._limits[f"dynamic sizes are at most {max(map(max, _SIZES))}"] = None
        try:
            shaped = (*inputs.parameters, *inputs.globals.values())
            if 4 * sum(prod(inputs.shape(of)) for of in shaped) > self._steps:
                raise OutOfBudget
            for sizes in _SIZES if is_dynamic else _SIZES[:1]:
                self._explore(inputs._replace(sizes=sizes))
            with suppress(OutOfBudget, Undecidable):
                self._overlap(inputs._replace(sizes=_SIZES[0]))
        except (OutOfBudget, Undecidable) as error:
            is_large = isinstance(error, OutOfBudget) and self._solver.budget > 0
            reason = (
                "it is too large for the solver"
                if is_large
                else "the solver cannot settle it within its budget"
            )
            if not (self._checked and self._limits):
                return Proof("unknown", reason)
            self._limits[_SHORT] = None
        if not self._checked:
            return Proof("unknown", "the old function is undefined in every case that was tried")
        return Proof("bounded", "; ".join(self._limits)) if self._limits else Proof("proved")

    def _overlap(self, inputs: Inputs) -> None:
        """So far, each buffer of the caller had cells of its own."""
        stated = parameter_attributes(self._sides[0][0].parser, self._sides[0][1])
        promised = parameter_attributes(self._sides[1][0].parser, self._sides[1][1])
        aliasing = {
            n: of
            for n, of in enumerate(inputs.parameters)
            if argument_name(n) in self._touched and "llvm.noalias" not in stated.get(n, ())
        }
        shared = [*map(argument_name, aliasing), *sorted(n for n in self._touched if n[0] == "@")]
        may_overlap = len(shared) > 1 or any(map(may_overlap_itself, aliasing.values()))
        if not (aliasing and may_overlap and self._written.intersection(shared)):
            return
        is_bounded, proviso = bool(self._limits), "memref arguments do not overlap"
        self._limits[proviso] = None
        if not is_bounded and not any("llvm.noalias" in promised.get(n, ()) for n in aliasing):
            try:
                touched = set(self._touched)
                self._explore(inputs._replace(shared=shared))
                if touched == self._touched:  # An overlap may lead to further buffers.
                    del self._limits[proviso]
                return
            except (_Refuted, Undecidable):
                pass
        # The operands of a copy or a structured operation must not overlap.
        names = {op.name for operations in self._operations for op in operations}
        if any(each.startswith(("linalg.", "memref.copy")) for each in names):
            return
        for (first, second), offset in product(combinations(aliasing, 2), (0, 1)):
            if element_of(aliasing[first]).text == element_of(aliasing[second]).text:
                self._explore(inputs._replace(overlaps={second: (first, offset)}))

    def _explore(self, inputs: Inputs) -> None:
        """Check each case: a value for each term on which the runs have had to decide."""
        pending: deque[dict[Term, Any]] = deque([{}])
        while pending:
            self._cases += 1
            if self._cases > (_MOST_BOUNDED_CASES if self._limits else _MOST_CASES):
                if self._checked:
                    self._limits[_SHORT] = None
                    return
                if self._cases > _MOST_CASES:
                    raise OutOfBudget
            known = self._terms.known = pending.popleft()
            path = [self._terms.equals(term, value) for term, value in known.items()]
            try:
                old = self._run(0, inputs)
                new = old and self._run(1, inputs)
            except Undecided as undecided:
                term = undecided.term
                if term in known:
                    raise unsupported("a choice between values that are no numbers") from None
                pending += ({**known, term: value} for value in self._values(term, path))
                continue
            except PoisonOperand as fault:
                self._limits[fault.message] = None
                continue
            if old:
                self._terms.known = {}
                self._compare(inputs, path, old, new)
                self._checked += 1

    def _run(self, side: int, inputs: Inputs) -> _Run | None:
        """Return None if the run is certainly undefined."""
        chunk, function = self._sides[side]
        m = SymbolicMachine(chunk, self._terms, self._steps, MEANINGS)
        try:
            run(m, function, inputs, self._results)
        except Fault as fault:
            is_open = isinstance(fault, PoisonOperand) and (side or not fault.is_memref)
            if is_open or fault.code == "not-runnable":
                raise
            return None
        finally:
            self._steps = m.steps_left
            self._limits |= m.limits | (m.promises if side else {})
        self._touched |= m.touched
        self._written |= m.written
        return m

    def _is_possible(self, *conditions: Any) -> bool:
        try:
            return bool(self._solver.find(conditions, 0.02, is_exact=False))
        except Undecidable:
            return True

    def _values(self, term: Term, path: Sequence[Term]) -> list[Any]:
        terms, width = self._terms, width_of(term.op.result)
        tried = [*dict.fromkeys(wrap(each, width) for each in _SMALL), POISON]
        is_free = not term.operands and term not in set(subterms(path))
        values = [v for v in tried if is_free or self._is_possible(*path, terms.equals(term, v))]
        limit = f"the numbers that decide sizes, slices and trip counts are at most {max(_SMALL)}"
        if 1 << width < len(tried) or (limit in self._limits and values):
            return values
        others: list[Any] = []
        while len(others) < _FEW and not is_free:
            rest = [terms.no(terms.equals(term, each)) for each in (*tried, *others)]
            if not (model := self._solver.find([*path, *rest], 0.1, is_exact=False)):
                return values + others
            others.append(model[term])
        self._limits[limit] = None
        return values

    def _goals(self, old: _Run, new: _Run | None) -> Iterator[tuple[Any, str]]:
        """Yield each condition that must hold, with what it means if it does not."""
        terms = self._terms
        if new is None:
            yield 0, "the new function is undefined"
            return
        hazards = [each for each in new.hazards if each not in old.hazards]
        yield terms.no(terms.any(*hazards)), "the new function is undefined"
        for ours, theirs in zip_longest(old.events, new.events, fillvalue=Event("end")):
            if ours[:3] != theirs[:3] or len(ours.elements) != len(theirs.elements):
                yield 0, f"they differ in: {ours.what}"
                return
            for before, after in zip(ours.elements, theirs.elements, strict=True):
                if not self._lemmas.refines(ours.type, after, before):
                    yield terms.refines(ours.type, after, before), f"they differ in: {ours.what}"

    def _compare(
        self,
        inputs: Inputs,
        path: Sequence[Term],
        old: SymbolicMachine,
        new: SymbolicMachine | None,
    ) -> None:
        terms = self._terms
        given = [*path, terms.no(terms.any(*old.hazards))]
        for goal, meaning in self._goals(old, new):
            broken = [*given, terms.no(goal)]
            if model := self._solver.find(broken, 0.9):
                raise _Refuted(Proof("refuted", meaning, self._simplest(inputs, broken, model)))
        for what, conditions in new.doubts.items() if new else ():
            allowed = old.doubts.get(what, {})
            further = [each for each in conditions if each not in allowed]
            if self._is_possible(*given, terms.any(*further), terms.no(terms.any(*allowed))):
                self._limits[f"it does no harm that the new function {what}"] = None

    def _simplest(self, inputs: Inputs, broken: Sequence[Any], model: Any) -> list[Any]:
        """A counterexample without poison is more convincing."""
        terms = self._terms
        variables = [each for each in subterms(broken) if "poison" in each.op.flags]
        if not inputs.shared and any(model[each] is POISON for each in variables):
            numbers = [terms.no(terms.equals(each, POISON)) for each in variables]
            with suppress(Undecidable, OutOfBudget):
                model = self._solver.find([*broken, *numbers], 0.5) or model
        return inputs.arguments(terms, model)

"""Runs two versions of a function on one input, and judges the outcomes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from eggcrate._compare import freedoms
from eggcrate._compare.functions import Function
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.ir.layouts import buffer_type
from eggcrate.frontend.ir.literals import Type
from eggcrate.oracle.arguments import Global, Shaped
from eggcrate.oracle.caller import type_of_global
from eggcrate.oracle.execution import Outcome, execute
from eggcrate.oracle.judgement import difference, is_defined, memory_difference
from eggcrate.oracle.machine import Frame, Mode
from eggcrate.oracle.numbers import element_of, is_float
from eggcrate.oracle.values import POISON, Buffer, Fault, undefined

# Affine maps take it that nothing overflows.
_LARGEST_AFFINE = 1 << 20
# What it costs to set up a run, in steps.
_OVERHEAD = 20
# A pass may well turn one operation into many.
_MOST_SLOWDOWN = 1000


class Trial(NamedTuple):
    arguments: Sequence[Any]
    vscale: int
    before: Outcome
    # None if the function was undefined before.
    after: Outcome | None = None
    # The same arguments, with room for any results that have become parameters.
    arguments_after: Sequence[Any] = ()
    problem: str | None = None
    # If so, the problem shows only in memory.
    is_in_memory: bool = False

    @property
    def obstacle(self) -> Fault | None:
        """What has kept the interpreter from going on."""
        ending = (self.after or self.before).ending
        return ending if ending and ending.code in ("not-runnable", "invalid-semantics") else None

    @property
    def steps(self) -> int:
        return max(self.before.steps, self.after.steps if self.after else 0)

    @property
    def cost(self) -> int:
        """In steps, which by themselves count a large value as little as a number."""
        return _OVERHEAD + sum(_cost(run) for run in (self.before, self.after) if run)


def _cost(run: Outcome) -> int:
    elements = run.elements
    for operation, count in run.executed.items():
        for of in (each.type for each in operation.results if each.type):
            if of.kind == "vector":
                elements += 4 * count * math.prod(int(size.strip("[]")) for size in of.shape)
    return run.steps + elements // 4


def _check_casts(frame: Frame, values: Sequence[Value], held: Sequence[Any]) -> None:
    """The interpreter lets a cast misstate what no access depends on. A pass may fold it."""
    for value, buffer in zip(values, held, strict=True):
        is_cast = value.owner.name == "memref.cast"
        if (
            is_cast
            and isinstance(buffer, Buffer)
            and value.type
            and (stated := buffer_type(value.type).strides)
        ):
            pairs = zip(
                (stated.offset, *stated.steps), (buffer.offset, *buffer.strides), strict=True
            )
            if any(wanted not in (None, own) for wanted, own in pairs):
                raise undefined(f"a buffer with another layout is cast to {value.type.text}")


def _became(old: Type, new: Type, may_change_shape: bool = False) -> bool:
    if old.text == new.text:
        return True
    kinds = {old.kind, new.kind} <= {"tensor", "memref"}
    elements = old.element and new.element and old.element.text == new.element.text
    return bool(kinds and elements and (may_change_shape or old.shape == new.shape))


def _all_became(old: Sequence[Type], new: Sequence[Type], may_change_shape: bool = False) -> bool:
    pairs = zip(old, new, strict=False)
    return len(old) == len(new) and all(_became(a, b, may_change_shape) for a, b in pairs)


class Pair:
    def __init__(self, before: Function, after: Function, mode: Mode) -> None:
        self.before, self.after, self.mode = before, after, mode
        self.leeway = freedoms.leeway_of(before, after)
        self.varied_globals, self.seen_globals = freedoms.shared_globals(before, after)
        self.overlapping = freedoms.may_overlap(before, after)
        self.may_overlap_partly = freedoms.may_overlap_partly(before, after)
        # Flags that a pass has made up must not open what was fixed.
        self.adds_fastmath = freedoms.has_fastmath(after) and not freedoms.has_fastmath(before)
        # The results that have become further parameters, as the last of those that can.
        count = max(0, len(after.parameters) - len(before.parameters))
        shaped = [n for n, of in enumerate(before.results) if of.kind in ("tensor", "memref")]
        self.moved = shaped[len(shaped) - count :]
        # That mode matters only for flags, hints and the bits of a NaN, and is much slower.
        is_open = any("bitcast" in name or "linearize" in name for name in before.names)
        self._is_loose = is_open or freedoms.has_fastmath(before)
        self._is_affine = any(name.startswith("affine.") for name in before.names + after.names)

    def mismatch(self) -> str | None:
        """Say why the two cannot be held against each other."""
        before, after = self.before, self.after
        kept = [of for n, of in enumerate(before.results) if n not in self.moved]
        taken = [*before.parameters, *(before.results[n] for n in self.moved)]
        if not (_all_became(taken, after.parameters) and _all_became(kept, after.results, True)):
            old, new = (side.operation.attributes["function_type"].text for side in (before, after))
            return f"its type has changed from {old} to {new}"
        if before.part.is_whole != after.part.is_whole:
            for call in before.unlinked_calls + after.unlinked_calls:
                return f"no dump shows {call.attributes['callee'].text} as it is called"
        return next(
            filter(None, map(self._changed_callee, before.declarations | after.declarations)), None
        )

    def _changed_callee(self, name: str) -> str | None:
        old, new = (side.declarations.get(name) for side in (self.before, self.after))
        if old and new:
            is_same = _all_became(old.inputs, new.inputs) and _all_became(old.results, new.results)
            return None if is_same else f"the type of @{name} has changed"
        other = self.after if old else self.before
        if name in other.part.functions:
            return f"only one of the two has the body of @{name}"
        is_known = any(each.symbol == name for each in other.chunk.signatures)
        if new and not is_known and f"@{name}" not in self.mode.meanings:
            return f"it now calls @{name}, whose meaning is not known"
        return None

    def admits(self, number: Any, element: str) -> bool:
        """Where floats may be rounded otherwise, only those are tried that mostly need none."""
        if is_float(element) and self.leeway.tolerance and isinstance(number, int | float):
            is_plain = abs(number) <= 64 and number * 8 % 1 == 0
            return is_plain or not (math.isfinite(number) or self.leeway.ignores_specials)
        if self._is_affine and element == "index" and isinstance(number, int):
            return abs(number) <= _LARGEST_AFFINE
        return True

    def admitted(self, arguments: Sequence[Any]) -> Iterator[Any]:
        """Yield the solver's arguments, without what no refutation may rest on."""

        def mended(number: Any, of: Type | None) -> Any:
            return number if self.admits(number, element_of(of).text) else 1

        types = self.before.parameters
        for n, given in enumerate(arguments):
            if not isinstance(given, Shaped | Global):
                yield mended(given, types[n])
                continue
            if isinstance(given, Global) and given.name not in self.varied_globals:
                continue
            if isinstance(given, Shaped) and given.within is not None:
                is_partial = given.offset and not self.may_overlap_partly
                if is_partial or not {n, given.within} <= {*self.overlapping}:
                    given = Shaped(given.elements, given.shape)
            is_global = isinstance(given, Global)
            of = type_of_global(self.varied_globals[given.name]) if is_global else types[n]
            yield replace(given, elements=[mended(each, of) for each in given.elements])

    def run(self, arguments: Sequence[Any], vscale: int, most_steps: int) -> Trial:
        mode = replace(self.mode, vscale=vscale, most_steps=most_steps, keeps_values=False)
        sees_layouts = "memref.extract_strided_metadata" in self.before.names
        loose = replace(mode, is_loose=self._is_loose, watch=_check_casts if sees_layouts else None)
        old = self._execute(self.before, arguments, loose)
        if not is_defined(old) or (old.ending and old.ending.code != "assertion"):
            return Trial(arguments, vscale, old)
        if old.ending and self.moved:  # The sizes of the results are not known.
            return Trial(arguments, vscale, old)
        given, count = list(arguments), len(self.before.parameters)
        given[count:count] = (self._room_for(old.results[n]) for n in self.moved)
        limit = max(most_steps, min(_MOST_SLOWDOWN * _cost(old), self.mode.most_steps))
        new = self._execute(
            self.after, given, replace(mode, most_steps=limit, is_loose=self.adds_fastmath)
        )
        trial = Trial(arguments, vscale, old, new, given)
        if trial.obstacle:
            return trial
        if not new.ending:
            results = new.results = list(new.results)
            for position, n in enumerate(self.moved, count):
                results.insert(n, new.contents[position])
        shown, hidden = self._differences(old, new)
        if (shown or hidden) and self._is_affine and not loose.is_loose:
            # What an affine expression gives when it overflows was never promised.
            old = self._execute(self.before, arguments, replace(loose, is_loose=True))
            shown, hidden = self._differences(old, new)
        if (shown or hidden) and freedoms.is_parallel(self.before):
            # What depends on the order of parallel iterations was never promised.
            other = self._execute(self.before, arguments, loose, reverses=True)
            if any(self._differences(old, other)):
                return trial
        return trial._replace(problem=shown or hidden, is_in_memory=bool(self.moved or not shown))

    def _differences(self, old: Outcome, new: Outcome) -> tuple[str | None, str | None]:
        """Return one that every run shows, and else one in memory."""
        shown = difference(replace(old, contents={}), new, self.leeway)
        return shown, None if shown else memory_difference(old, new, self.leeway)

    def _execute(
        self, side: Function, arguments: Sequence[Any], mode: Mode, reverses: bool = False
    ) -> Outcome:
        return execute(side.chunk, side.operation, arguments, mode, self.seen_globals, reverses)

    @staticmethod
    def _room_for(result: Any) -> Any:
        return POISON if result is POISON else Shaped([POISON], result.shape)

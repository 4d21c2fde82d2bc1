"""Checks refinement: a second run may be more defined than the first, but not differ otherwise."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from eggcrate.oracle.execution import Outcome
from eggcrate.oracle.machine import Record
from eggcrate.oracle.numbers import EitherZero
from eggcrate.oracle.values import POISON, Array, Fault, indices_of

# After these nothing is promised. A race leaves the contents of memory open.
_UNDEFINED = {"undefined-behavior", "not-runnable", "use-after-free", "double-free", "async-race"}
_UNDEFINED |= {"invalid-free", "returns-freed", "out-of-bounds", "thread-race"}
_NUMBER = r"-?(?:\d+\.?\d*(?:e[-+]?\d+)?|inf|nan)"
_WORD = re.compile(rf"{_NUMBER}|[A-Za-z_]\w*|.", re.DOTALL)
# Where a printed memref lies in its allocation is up to the compiler.
_LAYOUT = re.compile(r"(?<= )(?:offset = -?\d+|strides = \[[-\d, ]*\]) ")
_MOST_SHOWN, _LONGEST_SHOWN = 16, 120


class Leeway(NamedTuple):
    """How far floats may differ, where a pass was free to round them otherwise."""

    # As a share of the largest number in the value, or of 1.
    tolerance: float = 0
    ignores_sign_of_zero: bool = False
    # If so, an infinity or a NaN on either side matches anything.
    ignores_specials: bool = False


EXACT = Leeway()


def is_defined(run: Record) -> bool:
    return not any(map(_is_undefined, run.faults))


def _is_undefined(fault: Fault) -> bool:
    return fault.code in _UNDEFINED and not fault.is_warning


def refines(new: Any, old: Any, leeway: Leeway = EXACT, scale: float = 1) -> bool:
    if old is POISON:
        return True
    if isinstance(old, Array):
        is_alike = isinstance(new, Array) and new.shape == old.shape
        return is_alike and _first_misfit(new.elements, old.elements, leeway) is None
    if isinstance(old, complex) and isinstance(new, complex):
        return _first_misfit([new.real, new.imag], [old.real, old.imag], leeway) is None
    if not (isinstance(old, float) and isinstance(new, float)):
        return bool(new == old)
    if not (math.isfinite(new) and math.isfinite(old)):
        return leeway.ignores_specials or new == old or (math.isnan(new) and math.isnan(old))
    if new == old:
        has_no_sign = leeway.ignores_sign_of_zero or isinstance(old, EitherZero)
        return has_no_sign or math.copysign(1, old) == math.copysign(1, new)
    return abs(new - old) <= leeway.tolerance * max(scale, abs(old))


def _first_misfit(new: Sequence[Any], old: Sequence[Any], leeway: Leeway) -> int | None:
    sizes = (abs(n) for n in old if isinstance(n, float) and math.isfinite(n))
    scale = max([1, *sizes]) if leeway.tolerance else 1
    pairs = enumerate(zip(new, old, strict=True))
    return next((n for n, (a, b) in pairs if not refines(a, b, leeway, scale)), None)


def difference(old: Record, new: Record, leeway: Leeway = EXACT) -> str | None:
    """Say how the new run breaks a promise of the old one."""
    if not is_defined(old) or _has_other_answers(old, new, leeway):
        return None
    if new.ending and not old.ending:
        return f"it ends in a fault: {new.ending.message}"
    if not is_defined(new):
        return f"it has a fault: {next(f.message for f in new.faults if _is_undefined(f))}"
    if old.ending and old.ending.code == "assertion" and not new.ending:
        return f"it goes on, where {old.ending.message}"
    values = [
        ("the result" if len(old.results) == 1 else f"result {number}", "is", after, before)
        for number, (before, after) in enumerate(zip(old.results, new.results, strict=False))
    ]
    values += (
        ("a memref argument", "ends up as", new.contents.get(position), before)
        for position, before in old.contents.items()
    )
    return _value_difference(values, leeway) or _output_difference(old, new, leeway)


def memory_difference(old: Outcome, new: Outcome, leeway: Leeway) -> str | None:
    """Compare what the caller finds in its memrefs and in the globals."""
    if old.ending or _has_other_answers(old, new, leeway):
        return None
    kept = [position for position in old.contents if position not in old.freed]
    if freed := new.freed.intersection(kept):
        return f"it frees argument {min(freed)}"
    values = [
        (f"argument {n}", "ends up as", new.contents[n], old.contents[n])
        for n in kept
        if n in new.contents
    ]
    values += ((f"@{n}", "ends up as", new.globals[n], held) for n, held in old.globals.items())
    return _value_difference(values, leeway)


def _value_difference(values: Iterable[tuple[str, str, Any, Any]], leeway: Leeway) -> str | None:
    for what, verb, new, old in values:
        if refines(new, old, leeway):
            continue
        if not (isinstance(new, Array) and isinstance(old, Array)):
            return f"{what} {verb} {new!r}, not {old!r}"
        if new.shape != old.shape:
            return f"{what} has the shape {list(new.shape)}, not {list(old.shape)}"
        if len(old.elements) > _MOST_SHOWN:
            position = _first_misfit(new.elements, old.elements, leeway)
            index = next(islice(indices_of(old.shape), position, None))
            what, new, old = f"element {list(index)} of {what}", new[index], old[index]
        return f"{what} {verb} {new!r}, not {old!r}"
    return None


def _words(pieces: Iterable[str]) -> Iterator[str]:
    return (word for piece in pieces for word in _WORD.findall(_LAYOUT.sub("", piece)))


def _says_the_same(new: str | None, old: str | None, leeway: Leeway) -> bool:
    if new == old or new is None or old is None:
        return new == old
    if not re.fullmatch(_NUMBER, new):
        return False
    if leeway == EXACT or not re.fullmatch(_NUMBER, old):
        return old == "poison"
    # Floats are printed with six digits, so the last may be rounded the other way.
    tolerance = leeway.tolerance and max(leeway.tolerance, 2e-5)
    return refines(float(new), float(old), leeway._replace(tolerance=tolerance))


def _output_difference(old: Record, new: Record, leeway: Leeway) -> str | None:
    before, after = "".join(old.output), "".join(new.output)
    line = 0
    for now, was in zip_longest(_words(new.output), _words(old.output)) if before != after else ():
        if not _says_the_same(now, was, leeway):
            if len(before + after) <= _LONGEST_SHOWN:
                return f"it prints {after!r}, not {before!r}"
            now, was = (_shortened([*text.split("\n"), ""][line]) for text in (after, before))
            return f"line {line + 1} of its output is {now!r}, not {was!r}"
        line += was == "\n"
    return None


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_SHOWN else line[:_LONGEST_SHOWN] + "..."


def _has_other_answers(old: Record, new: Record, leeway: Leeway) -> bool:
    """A declaration that is called with a float that was rounded otherwise answers otherwise."""
    if leeway == EXACT:
        return False
    calls = ([each for each in run.output if each.startswith("call @")] for run in (new, old))
    first = next(((a, b) for a, b in zip(*calls, strict=False) if a != b), None)
    pairs = zip_longest(_words(first[:1]), _words(first[1:])) if first else ()
    return bool(first) and all(_says_the_same(a, b, leeway) for a, b in pairs)

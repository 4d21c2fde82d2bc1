"""Generates the inputs of a pair of functions, varies them, and simplifies them."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from random import Random
from typing import Any

from eggcrate._compare.freedoms import newly_used
from eggcrate._compare.pair import Pair
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.layouts import buffer_type
from eggcrate.frontend.ir.literals import DYNAMIC, Type
from eggcrate.oracle.arguments import Global, Seed, Shaped, Writes
from eggcrate.oracle.caller import SHAPED, type_of_global
from eggcrate.oracle.numbers import convert, edge_values, from_bits, is_float, to_bits, width_of

_NUMBER = re.compile(r"(?<![\w.#])-?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?")
_STYLES = ("small", "small", "plain", "edge", "edge", "stated", "any")
# A prime number of elements is repeated, so that rows seldom look alike.
_PERIODS = (13, 31, 61)
_LARGEST_SIZE = 256
_SIMPLE = (0, 1, -1, 2, 3, 128, 256, 1 << 16, 1 << 32)


def _numbers_in(operations: Sequence[Operation]) -> list[int | float]:
    """Return what the attributes and the shapes of the operations state."""
    texts = [a.text.partition(" : ")[0][:200] for op in operations for a in op.attributes.values()]
    words = [word for text in texts for word in _NUMBER.findall(text)]
    types = (value.type for op in operations for value in (*op.operands, *op.results))
    words += (size for of in types if of for size in of.shape if size.isdigit())
    numbers = (float(word) if "." in word else int(word) for word in dict.fromkeys(words))
    return [each for each in numbers if each != DYNAMIC and math.isfinite(each)]


def _element(of: Type) -> Type:
    return of.element if of.kind in SHAPED and of.element else of


class Inputs:
    def __init__(self, pair: Pair, seed: int) -> None:
        self._pair, self.random = pair, Random(seed)
        self._types = pair.before.parameters
        self._stated = _numbers_in(pair.before.operations + pair.after.operations) or [0]
        # What is a tensor on one side is a value there, which no callee can change.
        old, new = pair.before.declarations, pair.after.declarations
        self._writes = [
            Writes(name, positions)
            for name in old
            if (positions := self._memrefs(old[name].inputs, new.get(name, old[name]).inputs))
        ]
        self._newly_used = newly_used(pair.before, pair.after)
        self._has_results = any(of.results for of in old.values())

    @staticmethod
    def _memrefs(old: Sequence[Type], new: Sequence[Type]) -> tuple[int, ...]:
        return tuple(n for n, of in enumerate(old) if of.kind == new[n].kind == "memref")

    def fresh(self, count: int) -> list[Any]:
        """The first ones are those most likely to be defined."""
        random = self.random
        style = ("zero", "one", "small")[count] if count < 3 else random.choice(_STYLES)
        way = count + 1 if count < 3 else random.randrange(5)
        same, few = random.choice((2, 3, 4, 4, 8, self._size())), random.sample(range(1, 6), 3)

        def size(axis: int) -> int:
            ways = (random.choice(few[:2]), few[axis % 3], 4, same, self._size())
            return ways[way]

        arguments: list[Any] = []
        for of in self._types:
            stated = ["?"] * random.randrange(4) if of.shape == ("*",) else of.shape
            if of.kind in ("tensor", "memref"):
                axes = enumerate(stated, 1 - len(stated))
                shape = tuple(size(-axis) if n == "?" else int(n) for axis, n in axes)
                arguments.append(Shaped(self._numbers(of, style), shape))
            else:
                arguments.append(self._value(of, style))
        if count >= 3 and random.random() < 0.4:
            arguments = [self._laid_out(arguments, n) for n in range(len(arguments))]
        for n in self._newly_used if count % 4 == 3 else ():
            arguments[n] = Shaped([0], arguments[n].shape, is_freed=True)
        return [*arguments, *(self._settings(style) if count else ())]

    def varied(self, arguments: Sequence[Any], culprit: Operation | None) -> list[Any]:
        """Change a little. `culprit` is the operation at which a run on these was undefined."""
        random, changed = self.random, list(arguments)
        if not self._types or random.random() < 0.1:
            return [*changed[: len(self._types)], *self._settings(random.choice(_STYLES))]
        sizes = [n for each in changed if isinstance(each, Shaped) for n in each.shape]
        near = [n for n in _numbers_in([culprit]) if isinstance(n, int)] if culprit else []
        for _ in range(random.choice((1, 1, 2, 3))):
            n = random.randrange(len(self._types))
            of, given = self._types[n], changed[n]
            style = random.choice(("zero", "one", "small") if culprit else _STYLES)
            wanted = random.choice([*sizes, *near, *near, self._size()])
            if not isinstance(given, Shaped):
                alike = [a for a, t in zip(changed, self._types, strict=False) if t.text == of.text]
                fitting = [wanted, wanted - 1] * (of.text == "index")
                changed[n] = random.choice(
                    [*[self._value(of, style)] * 4, random.choice(alike), *fitting]
                )
            elif {"?", "*"} & {*of.shape} and random.random() < (0.8 if culprit else 0.4):
                changed = self._resized(changed, n, min(max(wanted, 0), _LARGEST_SIZE))
            elif of.kind == "memref" and not culprit and random.random() < 0.4:
                changed[n] = self._laid_out(changed, n)
            else:
                changed[n] = replace(given, elements=self._numbers(of, style))
        return changed

    def _resized(self, arguments: Sequence[Any], n: int, new: int) -> list[Any]:
        """Change one dynamic size, and perhaps others that equal it."""
        random, changed = self.random, list(arguments)
        if self._types[n].shape == ("*",) and (not changed[n].shape or random.random() < 0.5):
            changed[n] = Shaped(changed[n].elements, (new,) * random.randrange(5))
            return changed
        places = [
            (k, axis)
            for k, (given, of) in enumerate(zip(changed, self._types, strict=False))
            if isinstance(given, Shaped)
            for axis in range(len(given.shape))
            if of.shape == ("*",) or of.shape[axis] == "?"
        ]
        first = random.choice([place for place in places if place[0] == n])
        old, share = changed[n].shape[first[1]], random.choice((0, 0.4, 1))
        for k, axis in places:
            shape = changed[k].shape
            if (k, axis) == first or (shape[axis] == old and random.random() < share):
                changed[k] = Shaped(changed[k].elements, (*shape[:axis], new, *shape[axis + 1 :]))
        return changed

    def _laid_out(self, arguments: Sequence[Any], n: int) -> Any:
        """Let a memref overlap an earlier one, or give it the gaps that its type allows."""
        pair, random, given = self._pair, self.random, arguments[n]
        of = max(self._types[n], pair.after.parameters[n], key=lambda each: each.kind == "memref")
        if of.kind != "memref":
            return given
        others = [
            k
            for k in pair.overlapping
            if k < n in pair.overlapping
            and not arguments[k].is_freed
            and _element(self._types[k]).text == _element(of).text
            and self._types[k].memref_space == of.memref_space
            and (pair.may_overlap_partly or self._types[k].text == of.text)
        ]
        if others and random.random() < 0.7:
            k = random.choice(others)
            if not pair.may_overlap_partly:
                return replace(arguments[k], elements=given.elements, within=k)
            return Shaped(given.elements, given.shape, None, random.choice((0, 0, 1, 2)), k)
        stated = buffer_type(of)
        if not (stated.layout and (layout := stated.strides)):
            return given
        strides, span = [], random.choice((1, 2))
        for size, step in zip(given.shape[::-1], layout.steps[::-1], strict=True):
            strides.append(span if step is None else step)
            span = max(span, strides[-1] * size + random.randrange(3))
        offset = random.randrange(1, 4) * (layout.offset is None)
        return Shaped(given.elements, given.shape, tuple(strides[::-1]), offset)

    def behaviours(self, seed: int) -> list[Any]:
        """Return settings for what the functions without a body do."""
        writes = [each for each in self._writes if self.random.random() < 0.7]
        return [*writes, Seed(seed)] if self._has_results or writes else []

    def _settings(self, style: str) -> list[Any]:
        found = self.behaviours(self.random.randrange(1000))
        for name, declaration in self._pair.varied_globals.items():
            is_external = "initial_value" not in declaration.attributes
            if (of := type_of_global(declaration)) and (is_external or self.random.random() < 0.7):
                found.append(Global(name, self._numbers(of, style)))
        return found

    def _size(self) -> int:
        stated = [n for n in self._stated if isinstance(n, int) and 0 < n < _LARGEST_SIZE] or [4]
        near = self.random.choice(stated) + self.random.choice((0, 0, 1))
        return self.random.choice((0, 1, 2, 3, 4, 5, 7, near, near, near))

    def _value(self, of: Type, style: str) -> Any:
        return self._numbers(of, style) if of.kind in SHAPED else self._number(of, style)

    def _numbers(self, of: Type, style: str) -> list[Any]:
        element, random = _element(of), self.random
        count = math.prod(int(size) if size.isdigit() else _LARGEST_SIZE for size in of.shape)
        if style in ("zero", "one", "small") and element.text != "index":
            # Small integers may serve as indices.
            is_small = style == "one" and not is_float(element.text)
            style = "small" if is_small or (style == "small" and random.random() < 0.5) else "plain"
        # A NaN in every row would hide all else.
        share = random.choice((1, 0.1)) if style in ("edge", "any") and count > 4 else 1
        styles = (
            style if random.random() < share else "plain"
            for _ in range(max(1, min(count, random.choice(_PERIODS))))
        )
        return [self._number(element, each) for each in styles]

    def _number(self, of: Type, style: str) -> Any:
        if of.kind == "complex" and of.element:
            return complex(self._number(of.element, style), self._number(of.element, style))
        element, random = of.text, self.random
        if not width_of(element):
            return 0
        number = self._drawn(element, style)
        if self._pair.admits(number, element):
            return number
        return self._drawn(element, random.choice(("small", "plain")))

    def _drawn(self, element: str, style: str) -> Any:
        random = self.random
        if style == "edge":
            return random.choice(
                [*edge_values(element), *(-n for n in edge_values(element) if is_float(element))]
            )
        if style == "any":
            if is_float(element) and random.random() < 0.5:
                return convert(random.uniform(-4, 4), element)
            return from_bits(random.getrandbits(width_of(element)), element)
        if style == "stated":
            with suppress(OverflowError):
                number = convert(random.choice(self._stated), element)
                return from_bits(to_bits(number, element) + random.choice((0, 0, -1, 1)), element)
        if style == "plain":
            whole = random.randint(-32, 32)
            return convert(whole / 4 if is_float(element) else whole, element)
        if element == "i1" or style not in ("zero", "one"):
            return convert(random.randrange(4 if element == "index" else 6), element)
        return convert(int(style == "one"), element)


def simpler(given: Any) -> Iterator[list[Any]]:
    """Yield what might stand in the place of one argument, which may be nothing."""
    if isinstance(given, Global | Writes | Seed):
        yield []
    if isinstance(given, Shaped) and (given.strides or given.offset or given.within is not None):
        yield [Shaped(given.elements, given.shape)]
    numbers = given.elements if isinstance(given, Shaped | Global) else given
    if not isinstance(numbers, list):
        if isinstance(given, int | float):
            yield from (
                [n]
                for n in takewhile(lambda n: repr(n) != repr(given), _SIMPLE)
                if len(repr(n)) <= len(repr(given))
            )
        return
    counting = [list(range(1, count + 1)) for count in (1, 2, 3, 7)]
    half = len(numbers) // 2
    for each in ([0], *counting, numbers[:half], numbers[half:]):
        if each and len(repr(each)) < len(repr(numbers)):
            yield [each if isinstance(given, list) else replace(given, elements=each)]

"""Parses affine maps and strided layouts."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

if TYPE_CHECKING:
    from lark import Lark

# None is a number that is known only at run time.
Number = int | None
# The coefficient of each product of inputs. That of the empty product is the constant.
Polynomial = dict[tuple[str, ...], int]

_MOST_TERMS = 64
_LIMIT = 10**18
# Nearly all maps only pick dimensions. They and the usual strides need no parser.
_PICKS = re.compile(
    r"affine_map<\((d[0-9]+(?:, d[0-9]+)*)?\) -> \(((?:d[0-9]+|0)(?:, d[0-9]+|, 0)*)?\)>"
)
_EXTENT = r"(?:\?|-?[0-9]{1,19})"
_STRIDED = re.compile(rf"strided<\[({_EXTENT}(?:, {_EXTENT})*)?\](?:, offset: ({_EXTENT}))?>")


class Strides(NamedTuple):
    offset: Number
    steps: tuple[Number, ...]


class AffineMap(NamedTuple):
    dimensions: tuple[str, ...]
    symbols: tuple[str, ...]
    # None for a result with a division or a remainder.
    results: tuple[Polynomial | None, ...]

    def linear_results(self) -> Iterator[tuple[int, int, int, int]]:
        """Yield (index, input, scale, number) for each result `scale * input + number`.

        No scale is negative, and a constant has the input -1.
        """
        inputs: dict[tuple[str, ...], int]
        inputs = {(name,): n for n, name in enumerate(self.dimensions + self.symbols)}
        for index, result in enumerate(self.results):
            if result is None:
                continue
            terms = [(inputs.get(names), scale) for names, scale in result.items() if names]
            (place, scale), *others = terms or [(-1, 0)]
            if place is not None and scale >= 0 and not others:
                yield index, place, scale, result.get((), 0)

    def picks(self) -> list[int | None]:
        """Return, for each result, the index of the input that it is."""
        found = {n: place for n, place, *term in self.linear_results() if term == [1, 0]}
        return [*map(found.get, range(len(self.results)))]

    def strides(self) -> Strides | None:
        """Read a sum such as `d0 * s1 + s0 + d1`, as releases before LLVM 16 wrote strides."""
        if len(self.results) != 1 or self.results[0] is None:
            return None
        totals: dict[tuple[str, ...], Number] = dict.fromkeys([(), *zip(self.dimensions)], 0)
        for names, scale in self.results[0].items():
            axis = tuple(name for name in names if name in self.dimensions)
            if axis not in totals:
                return None
            total = totals[axis]
            totals[axis] = None if total is None or axis != names else total + scale
        offset, *steps = totals.values()
        return Strides(offset, tuple(steps))


def _number(digits: str) -> int:
    return int(digits, 16 if "x" in digits else 10)


def _collected(terms: list[tuple[tuple[str, ...], int]]) -> Polynomial | None:
    total = Counter[tuple[str, ...]]()
    for names, scale in terms:
        total[names] += scale
    is_small = len(total) <= _MOST_TERMS and all(abs(n) < _LIMIT for n in total.values())
    return {names: scale for names, scale in total.items() if scale} if is_small else None


class _Builder:
    """A method for each rule of the grammar."""

    def map(self, dimensions: Any, symbols: Any, results: Any) -> AffineMap:
        return AffineMap(dimensions, symbols or (), results)

    def strided(self, steps: tuple[Number, ...], offset: tuple[Number, ...] | None) -> Strides:
        return Strides(offset[0] if offset else 0, steps)

    def names(self, *items: object) -> tuple[object, ...]:
        return items

    results = extents = names

    def extent(self, *tokens: str) -> Number:
        return None if tokens == ("?",) else _number("".join(tokens))

    def input(self, name: str) -> Polynomial:
        return {(name,): 1}

    def constant(self, digits: str) -> Polynomial | None:
        return _collected([((), _number(digits))])

    def negate(self, a: Polynomial | None) -> Polynomial | None:
        return self.multiply(a, {(): -1})

    def add(self, a: Polynomial | None, b: Polynomial | None) -> Polynomial | None:
        return None if a is None or b is None else _collected([*a.items(), *b.items()])

    def subtract(self, a: Polynomial | None, b: Polynomial | None) -> Polynomial | None:
        return self.add(a, self.negate(b))

    def multiply(self, a: Polynomial | None, b: Polynomial | None) -> Polynomial | None:
        if a is None or b is None:
            return None
        return _collected([(tuple(sorted(x + y)), a[x] * b[y]) for x in a for y in b])

    def divide(self, *sides: Polynomial | None) -> None:
        return None


class _Transformer:
    """Stands in for lark's own class, whose import would slow every start."""

    def __getattr__(self, rule: str) -> Callable[[list[Any]], Any]:
        build = getattr(_Builder(), rule)
        return lambda children: build(*children)


@cache
def _parser() -> "Lark":
    from lark import Lark

    grammar = Path(__file__).with_suffix(".lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=_Transformer())


@lru_cache(maxsize=4096)
def parse_layout(text: str) -> AffineMap | Strides | None:
    """Return None for any other attribute, and for one that is malformed."""
    if plain := _PICKS.fullmatch(text):
        dimensions, picks = (each.split(", ") if each else [] for each in plain.groups())
        results: list[Polynomial] = [{} if name == "0" else {(name,): 1} for name in picks]
        return AffineMap(tuple(dimensions), (), tuple(results))
    if plain := _STRIDED.fullmatch(text):
        extents = [plain[2] or "0", *(plain[1].split(", ") if plain[1] else ())]
        offset, *steps = map(_Builder().extent, extents)
        return Strides(offset, tuple(steps))
    if not text.startswith(("affine_map", "strided")):
        return None
    from lark import UnexpectedInput

    try:
        return cast(AffineMap | Strides, _parser().parse(text))
    except UnexpectedInput:
        return None


def parse_map(text: str) -> AffineMap | None:
    found = parse_layout(text) if text.startswith("affine_map") else None
    return found if isinstance(found, AffineMap) else None


def linear_results(text: str) -> Iterator[tuple[int, int, int, int]]:
    if found := parse_map(text):
        yield from found.linear_results()

"""Evaluates affine maps and integer sets."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from eggcrate.frontend.parser.lexer import Cursor
from eggcrate.oracle.values import poison_in, undefined, unsupported

_Expression = Callable[[Sequence[int]], int]


def _positive(divisor: int) -> int:
    if divisor <= 0:
        raise undefined("the divisor of an affine expression must be positive")
    return divisor


def checked(number: int) -> int:
    if isinstance(number, int) and not -(2**63) <= number < 2**63:
        raise OverflowError
    return number


# By falling precedence.
_OPERATORS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    {
        "*": operator.mul,
        "floordiv": lambda a, b: a // _positive(b),
        "mod": lambda a, b: a % _positive(b),
        "ceildiv": lambda a, b: -(-a // _positive(b)),
    },
    {"+": operator.add, "-": operator.sub},
    {">=": operator.ge, "<=": operator.le, "==": operator.eq},
)


class AffineMap(NamedTuple):
    inputs: int
    results: Sequence[_Expression]
    # For each result, the input that it simply is, or None.
    plain: Sequence[int | None]
    # Each result is a constant plus multiples of the inputs.
    is_linear: bool

    def __call__(self, values: Sequence[int]) -> list[int]:
        if poison_in(values):
            raise undefined("an affine map is applied to poison", *values)
        return [result(values) for result in self.results]


@lru_cache(maxsize=4096)
def affine_map(text: str, is_checked: bool = False) -> AffineMap:
    """A set is a map to the truth of each of its constraints.

    A checked map raises `OverflowError` where a part of it needs more than 64 bits.
    """
    found = re.fullmatch(r"affine_(?:map|set)<([^>:]*?) ?(?:->|:) ?\((.*)\)>", text)
    if found is None:
        raise unsupported(f"the map {text}")
    names = re.findall(r"[\w$.]+", found[1])
    reader = _Reader(found[2], names, is_checked)
    results = reader.separated() if found[2].strip() else []
    words = re.split(r", ?", found[2]) if found[2] else []
    plain = tuple(names.index(word) if word in names else None for word in words)
    is_linear = "[" not in found[1] and not re.search("div|mod|min|max", found[2])
    return AffineMap(len(names), tuple(results), plain, is_linear)


class _Reader(Cursor):
    def __init__(self, text: str, names: list[str], is_checked: bool) -> None:
        super().__init__(text)
        self._names, self._is_checked = names, is_checked

    def separated(self) -> list[_Expression]:
        expressions = [self._binary(len(_OPERATORS) - 1)]
        while self.accept(","):
            expressions.append(self._binary(len(_OPERATORS) - 1))
        return expressions

    def _binary(self, level: int) -> _Expression:
        if level < 0:
            return self._factor()
        left = self._binary(level - 1)
        while apply := _OPERATORS[level].get(self.token + "=" * (self.peek() == "=")):
            self.advance()
            self.accept("=")
            left = _applied(apply, [left, self._binary(level - 1)])
            left = _applied(checked, [left]) if self._is_checked else left
        return left

    def _factor(self) -> _Expression:
        token = self.advance()
        if token in self._names:
            return operator.itemgetter(self._names.index(token))
        if token == "-":
            return _applied(operator.neg, [self._factor()])
        if token.isdigit():
            return _applied(lambda: int(token), [])
        if token in ("min", "max"):
            self.expect("(")
        elif token != "(":
            raise unsupported(f"the affine expression {self.text}")
        inner = self.separated()
        self.expect(")")
        return _applied(lambda *numbers: (max if token == "max" else min)(numbers), inner)


def _applied(function: Callable[..., int], parts: Sequence[_Expression]) -> _Expression:
    return lambda values: function(*[part(values) for part in parts])

"""Affine maps as the terms of rules/schema/rewrites.egg, and back."""

import re
from functools import reduce
from typing import Any

_MAP = re.compile(r"affine_map<\(([^()]*)\)\s*(?:\[([^\[\]]*)\])?\s*->\s*\((.*)\)>", re.DOTALL)
_SET = re.compile(r"affine_set<\(([^()]*)\)\s*(?:\[([^\[\]]*)\])?\s*:\s*\((.*)\)>", re.DOTALL)
_TOKEN = re.compile(r"[\w$.]+|\S")
_MOST_TOKENS = 400
_PRODUCTS = {"*": "affine-mul", **{w: f"affine-{w}" for w in ("floordiv", "ceildiv", "mod")}}
_OPERATORS = {constructor: word for word, constructor in _PRODUCTS.items()}
_CONSTANT = "affine-constant"

_Term = tuple[Any, ...]


def _negated(term: _Term) -> _Term:
    if term[0] == _CONSTANT:
        return _CONSTANT, -term[1]
    if term[0] == "affine-mul" and term[2][0] == _CONSTANT:
        return term[0], term[1], _negated(term[2])
    return "affine-mul", term, (_CONSTANT, -1)


class _Reader:
    """Keeps the operations that are written, where `parse_map` multiplies them out."""

    def __init__(self, tokens: list[str], inputs: dict[str, _Term], has_extremes: bool) -> None:
        self._tokens, self._inputs = ["", *tokens[::-1]], inputs
        self._extremes = ("min", "max") * has_extremes

    def _takes(self, *wanted: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in wanted else ""

    def results(self) -> list[_Term]:
        found = self._sums() if self._tokens[-1] else []
        if self._tokens[-1]:
            raise ValueError
        return found

    def _sums(self) -> list[_Term]:
        found = [self._sum()]
        while self._takes(","):
            found.append(self._sum())
        return found

    def _sum(self) -> _Term:
        total = self._product()
        while sign := self._takes("+", "-"):
            total = (
                "affine-add",
                total,
                _negated(self._product()) if sign == "-" else self._product(),
            )
        return total

    def _product(self) -> _Term:
        left = self._atom()
        while operator := self._takes(*_PRODUCTS):
            right = self._atom()
            if operator == "*" and left[0] == _CONSTANT != right[0]:
                left, right = right, left
            left = _PRODUCTS[operator], left, right
        return left

    def _atom(self) -> _Term:
        if self._takes("-"):
            return _negated(self._atom())
        if self._takes("("):
            inner = self._sum()
            if not self._takes(")"):
                raise ValueError
            return inner
        token = self._tokens.pop()
        if token in self._inputs:
            return self._inputs[token]
        if token in self._extremes and self._takes("("):
            parts = self._sums()
            if not self._takes(")"):
                raise ValueError
            return reduce(lambda left, right: (token, left, right), parts)
        if (number := int(token, 16 if "x" in token else 10)) >> 63:
            raise ValueError
        return _CONSTANT, number


def read_map(text: str, has_extremes: bool = False) -> tuple[int, int, list[_Term]] | None:
    """Return the numbers of dimensions and of symbols, and the results.

    The bounds of an `affine.parallel` have extremes: `min(...)` and `max(...)`.
    """
    found = _MAP.fullmatch(text)
    if not found or len(tokens := _TOKEN.findall(found[3])) > _MOST_TOKENS:
        return None
    dimensions, symbols = ((names or "").replace(",", " ").split() for names in found.group(1, 2))
    inputs: dict[str, _Term] = {name: ("dim", n) for n, name in enumerate(dimensions)}
    inputs |= {name: ("symbol", n) for n, name in enumerate(symbols)}
    try:
        return len(dimensions), len(symbols), _Reader(tokens, inputs, has_extremes).results()
    except (ValueError, RecursionError):
        return None


def read_constraints(text: str) -> tuple[int, int, list[_Term]] | None:
    """Read an integer set as a map, none of whose results is negative just within the set."""
    if not (found := _SET.fullmatch(text)):
        return None
    results = []
    for constraint in found[3].split(",") if found[3].strip() else ["0 == 0"]:
        parts = re.split(r"([<>=])\s*=", constraint)
        if len(parts) != 3:
            return None
        left, relation, right = parts
        results += [f"({left}) - ({right})"] * (relation != "<")
        results += [f"({right}) - ({left})"] * (relation != ">")
    return read_map(f"affine_map<({found[1]})[{found[2] or ''}] -> ({', '.join(results)})>")


def map_text(dimensions: int, symbols: int, results: list[_Term]) -> str:
    """Raises `ValueError` if the terms are no affine expressions of these inputs."""
    if not 0 <= min(dimensions, symbols) <= max(dimensions, symbols) <= _MOST_TOKENS:
        raise ValueError("no map has so many inputs")
    inputs: dict[_Term, str] = {("dim", n): f"d{n}" for n in range(dimensions)}
    listed = f"({', '.join(inputs.values())})"
    named = {("symbol", n): f"s{n}" for n in range(symbols)}
    listed += f"[{', '.join(named.values())}]" * bool(named)
    texts = (_text(result, inputs | named) for result in results)
    return f"affine_map<{listed} -> ({', '.join(texts)})>"


def _has_dimension(term: _Term) -> bool:
    return term[0] == "dim" or any(_has_dimension(t) for t in term[1:] if isinstance(t, tuple))


def _text(term: _Term, inputs: dict[_Term, str], binding: int = 0) -> str:
    """`binding` is 1 where a sum needs parentheses, and 2 where a product does too."""
    if term[0] == _CONSTANT and term[1] > -(2**63):
        return str(term[1])
    if term in inputs:
        return inputs[term]
    if term[0] == "affine-add":
        sign, right = "+", term[2]
        factor = right[2] if right[0] == "affine-mul" else right
        if factor[0] == _CONSTANT and -(2**63) < factor[1] < 0:
            sign, right = "-", right[1] if right[2:] == ((_CONSTANT, -1),) else _negated(right)
        text = f"{_text(term[1], inputs)} {sign} {_text(right, inputs, 1)}"
        return f"({text})" if binding else text
    if term[0] not in _OPERATORS:
        raise ValueError("this is no affine expression of the map's inputs")
    if _has_dimension(term[2]) and (term[0] != "affine-mul" or _has_dimension(term[1])):
        raise ValueError("this expression is not affine")
    text = f"{_text(term[1], inputs, 2)} {_OPERATORS[term[0]]} {_text(term[2], inputs, 2)}"
    return f"({text})" if binding > 1 else text

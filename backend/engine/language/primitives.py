"""What a rule may call besides tables. None of these reaches outside the e-graph."""

import re
from collections.abc import Sequence

from eggcrate.backend.engine.language.symbols import ENTITIES, Namespace, Sort, plain_name

# By the sort of the result: a named one, that of the first argument, or a container's items.
_BY_RESULT = {
    "i64": """& | ^ << >> not-i64 log2 to-i64 count-matches set-length vec-length map-length
        multiset-length""",
    "f64": "to-f64",
    "String": "to-string replace",
    "bool": "and or xor => bool-= bool-< bool-> bool-<= bool->=",
    "first": """+ - * / % ^ abs neg min max ordering-min ordering-max set-insert set-remove
        set-union set-diff set-intersect vec-push vec-pop vec-append vec-set vec-remove map-insert
        map-remove multiset-insert multiset-remove""",
    "item": "set-get vec-get map-get",
    "unknown": """< > <= >= != set-of set-empty set-contains set-not-contains vec-of vec-empty
        vec-contains vec-not-contains map-empty map-contains map-not-contains multiset-of
        multiset-contains multiset-not-contains""",
}
PRIMITIVES = {name: result for result, names in _BY_RESULT.items() for name in names.split()}
_FOR_ANY_SORT = {"!=", "ordering-min", "ordering-max"}
_UNIFORM = {*"+-*/%<>", "<=", ">=", "min", "max", *_FOR_ANY_SORT}
_ON_CONTAINERS = ("set-", "vec-", "map-", "multiset-")
# The argument after the container is a position in it.
_INDEXING = ("set-get", "vec-get", "vec-set", "vec-remove")

_LITERALS = [
    (re.compile(r'".*"', re.DOTALL), "String"),
    (re.compile(r"-?[0-9]+"), "i64"),
    (re.compile(r"-?[0-9]+\.[0-9]*(?:e[-+]?[0-9]+)?"), "f64"),
    (re.compile("true|false"), "bool"),
]


def literal_sort(text: str, namespace: Namespace) -> Sort | None:
    if not text or text[0] not in '"-0123456789tf':
        return None
    names = (name for pattern, name in _LITERALS if pattern.fullmatch(text))
    return namespace.find_sort(next(names, ""))


def misfit(name: str, arguments: Sequence[Sort | None], expected: Sort | None) -> str | None:
    """Say what is wrong with the sorts of a primitive's arguments, if that is plain.

    egglog finds the rest, but it cannot tell a part of the program from a number.
    """
    if name.startswith(_ON_CONTAINERS):
        return _misfit_item(name, [expected, *arguments] if name.endswith("-of") else arguments)
    sorts = list(dict.fromkeys(plain_name(sort) for sort in arguments if sort))
    if name in _UNIFORM - _FOR_ANY_SORT and "Data" in sorts:
        return f"'{name}' needs numbers; match an integer attribute as (number n)"
    if name in _UNIFORM and len(sorts) > 1:
        hint = "; (to-string n) spells a number, and (name v text) a value" * ("String" in sorts)
        return f"'{name}' cannot mix {sorts[0]} and {sorts[1]}{hint * (name == '+')}"
    part = next((sort.name for sort in arguments if sort and sort.name in ENTITIES), None)
    return f"'{name}' cannot take the sort {part}" if part and name not in _FOR_ANY_SORT else None


def _misfit_item(name: str, arguments: Sequence[Sort | None]) -> str | None:
    container, *items = arguments or [None]
    if container and container.parts:
        wanted = container.parts if name.startswith("map-") else [*container.parts] * len(items)
        for sort, part in zip(items[name in _INDEXING :], wanted, strict=False):
            if sort and sort is not part and sort is not container:
                return f"{plain_name(container)} holds {plain_name(part)}, not {plain_name(sort)}"
    return None


def result_sort(name: str, arguments: Sequence[Sort | None], namespace: Namespace) -> Sort | None:
    result, first = PRIMITIVES[name], arguments[0] if arguments else None
    if result == "first":
        return first
    if result == "item":
        return first.parts[-1] if first and first.parts else None
    return None if result == "unknown" else namespace.find_sort(result)


def call_text(name: str, arguments: Sequence[str]) -> str:
    if name == "log2" and len(arguments) == 1:
        # egglog aborts on the logarithm of 0. A division by 0 merely fails.
        return "(log2 (/ {0} (min 1 (max 0 {0}))))".format(arguments[0])
    return f"({name} {' '.join(arguments)})"

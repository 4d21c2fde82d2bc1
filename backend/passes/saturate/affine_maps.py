"""The step that folds constants and affine.apply into the maps of operations with effects."""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.numbers import AFFINE_OPERATORS
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.facts.affine_terms import map_text, read_map
from eggcrate.frontend.facts.terms import Ground
from eggcrate.frontend.ir.core import Operation, Value

_CONSTANT = "affine-constant"
_SET = re.compile(r"affine_set<([^:]*?)\s*:\s*\((.*)\)>", re.DOTALL)
_COMPARISON = re.compile(r"[<>=]\s*=")
_HOLDS = {">=": operator.ge, "<=": operator.le, "==": operator.eq}


class _Use(NamedTuple):
    """A map that is applied to an operand field. A set has both sides of each comparison."""

    attribute: str
    field: str
    operands: Sequence[Value]
    dimensions: int
    results: Sequence[Ground]
    comparisons: Sequence[str] | None


def _read_use(operation: Operation, attribute: str, field: str) -> _Use | None:
    format, stated = operation.format, operation.attributes.get(attribute)
    if not (format and stated and field in (each.name for each in format.by_kind["operands"])):
        return None
    text, comparisons = stated.text, None
    if found := _SET.fullmatch(text):
        comparisons = [each[0] + "=" for each in _COMPARISON.findall(found[2])]
        text = f"affine_map<{found[1]} -> ({_COMPARISON.sub(',', found[2])})>"
    parts, operands = read_map(text), format.values(operation, field)
    if not parts or parts[0] + parts[1] != len(operands):
        return None
    if comparisons is not None and len(parts[2]) != 2 * len(comparisons):
        return None
    return _Use(attribute, field, operands, parts[0], parts[2], comparisons)


class _Vocabulary:
    def __init__(self, facts: Facts) -> None:
        self.uses = defaultdict[Operation, list[_Use]](list)
        for operation, *names in sorted(facts.rows("applies-map"), key=lambda row: row[1:]):
            self.uses[operation] += filter(None, [_read_use(operation, *names)])
        rows = facts.rows("map-result") if self.uses else ()
        found = ((value, _read_use(value.owner, *names)) for value, *names in rows)
        self.producers = {value: use for value, use in found if use and len(use.results) == 1}
        self.numbers: dict[Value, int] = dict(facts.rows("constant")) if self.uses else {}


def fold_into_maps(sweep: Sweep, scope: Scope) -> Sequence[Change]:
    """A producer is folded in if only maps use it, so that it goes. No division is repeated."""
    known, places = sweep.facts.result(_Vocabulary), scope.places
    users = [op for op in places.operations if known.uses.get(op) and op in places.of]
    if not users:
        return ()
    in_maps = Counter(value for op in users for use in known.uses[op] for value in use.operands)
    in_all = Counter(value for op in places.operations for value in op.operands)
    shadowed, changes = places.shadowed(), []

    def is_foldable(value: Value, user: Operation) -> bool:
        producer, seal = known.producers.get(value), places.of[user].info.seal
        if in_maps[value] < in_all[value] or producer is None:
            return value in known.numbers and in_maps[value] == in_all[value]
        return (in_maps[value] == 1 or not _divides(producer.results[0])) and all(
            v.name and v not in shadowed and v in places.of and places.of[v].position > seal
            for v in producer.operands
        )

    for operation in users:
        for use in known.uses[operation]:
            folded = {value for value in use.operands if is_foldable(value, operation)}
            # A condition is always worth deciding.
            sure = folded | (known.numbers.keys() & use.operands if use.comparisons else set())
            text, operands = _composed(use, sure, known)
            if text and (sure or len(operands) < len(use.operands) or _is_newly_decided(use)):
                sweep.rewriter.set_attribute(operation, use.attribute, text)
                sweep.rewriter.set_field(operation, use.field, map(sweep.rewriter.name, operands))
                changes.append(Change("rewritten", [operation], rule="operand-into-map"))
    return changes


def _is_newly_decided(use: _Use) -> bool:
    """Tell whether a set is always or never met, and does not yet say so in the usual words."""
    usual = use.comparisons == ["=="] and use.results[1] == (_CONSTANT, 0)
    if use.comparisons is None or (usual and use.results[0] in ((_CONSTANT, 0), (_CONSTANT, 1))):
        return False
    sides = [_evaluated(side, lambda leaf: leaf) for side in use.results]
    return not _undecided(sides, use.comparisons)


def _divides(term: Ground) -> bool:
    if term[0] not in AFFINE_OPERATORS:
        return False
    return term[0] not in ("affine-add", "affine-mul") or any(map(_divides, term[1:]))


def _evaluated(term: Ground, leaf: Callable[[Ground], Ground]) -> Ground:
    """Replace each input, and work out what is then constant."""
    if term[0] not in AFFINE_OPERATORS:
        return term if term[0] == _CONSTANT else leaf(term)
    kind, (left, right) = term[0], (_evaluated(side, leaf) for side in term[1:])
    commutes = kind in ("affine-add", "affine-mul")
    if commutes and left[0] == _CONSTANT:
        left, right = right, left
    if left[0] == right[0] == _CONSTANT and (commutes or right[1] > 0):
        number = AFFINE_OPERATORS[kind](left[1], right[1])
        return (_CONSTANT, number) if abs(number) < 2**63 else (kind, left, right)
    is_neutral = commutes and right == (_CONSTANT, int(kind == "affine-mul"))
    return left if is_neutral else (kind, left, right)


def _composed(use: _Use, folded: Collection[Value], known: _Vocabulary) -> tuple[str, list[Value]]:
    """Return the new attribute and its operands, or no text if it would not be affine."""
    symbols: set[Value] = set()

    def input_of(each: _Use, leaf: Ground, is_symbol: bool) -> Ground:
        value = each.operands[leaf[1] + each.dimensions * (leaf[0] == "symbol")]
        is_symbol |= leaf[0] == "symbol"
        if each is not use or value not in folded:
            symbols.update([value] * is_symbol)
            return "value", value
        if value in known.numbers:
            return _CONSTANT, known.numbers[value]
        # What a symbol is made of are symbols too.
        producer = known.producers[value]
        return _evaluated(producer.results[0], lambda inner: input_of(producer, inner, is_symbol))

    results = [_evaluated(each, lambda leaf: input_of(use, leaf, False)) for each in use.results]
    comparisons = use.comparisons
    if comparisons is not None:
        kept = _undecided(results, comparisons)
        if not kept:
            return f"affine_set<() : ({int(kept is None)} == 0)>", []
        results = [side for n in kept for side in results[2 * n : 2 * n + 2]]
        comparisons = [comparisons[n] for n in kept]
    values = [*dict.fromkeys(value for each in results for value in _values(each))]
    dimensions, others = ([v for v in values if (v in symbols) == k] for k in (False, True))
    names: dict[Value, Ground] = {value: ("dim", n) for n, value in enumerate(dimensions)}
    names |= {value: ("symbol", n) for n, value in enumerate(others)}
    try:
        numbered = [_evaluated(each, lambda leaf: names[leaf[1]]) for each in results]
        text = map_text(len(dimensions), len(others), numbered)
    except ValueError:
        return "", []
    if comparisons is not None:
        inputs, _, listed = text.removeprefix("affine_map<").removesuffix(")>").partition(" -> (")
        sides = iter(listed.split(", "))
        constraints = ", ".join(f"{next(sides)} {each} {next(sides)}" for each in comparisons)
        text = f"affine_set<{inputs} : ({constraints})>"
    return text, dimensions + others


def _undecided(sides: Sequence[Ground], comparisons: Sequence[str]) -> list[int] | None:
    """Return the comparisons that are not between constants, or None if another one fails."""
    kept = []
    for n, (left, right) in enumerate(zip(sides[::2], sides[1::2], strict=True)):
        if not left[0] == right[0] == _CONSTANT:
            kept.append(n)
        elif not _HOLDS[comparisons[n]](left[1], right[1]):
            return None
    return kept


def _values(term: Ground) -> list[Value]:
    if term[0] in AFFINE_OPERATORS:
        return _values(term[1]) + _values(term[2])
    return [term[1]] * (term[0] == "value")

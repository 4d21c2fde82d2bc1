"""The steps that make types more static, in operations that need not be terms."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import UNRANKED, buffer_type, can_be_cast, layout_text
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.rewriter import Builder, Name, type_of
from eggcrate.frontend.rewriter.printer import OperationSpec, violation


class _Vocabulary:
    """Each table is read when it is first needed."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    @cached_property
    def widened(self) -> dict[Value, Value]:
        """The source of each cast that only forgets."""
        rows = self._facts.rows("retypes")
        return {cast: source for _, source, cast in rows if _says_more(source.type, cast.type)}

    @cached_property
    def accepted(self) -> set[tuple[Operation, Value]]:
        return set(self._facts.rows("accepts"))

    @cached_property
    def destinations(self) -> dict[Value, Value]:
        return {result: value for _, value, result in self._facts.rows("updates")}

    @cached_property
    def constant_sizes(self) -> dict[Value, dict[int, tuple[Value, int]]]:
        """For a new tensor or memref, the constants among its dynamic sizes, by their index."""
        rows, found = (
            self._facts.rows("dynamic-size"),
            defaultdict[Value, dict[int, tuple[Value, int]]](dict),
        )
        numbers = dict(self._facts.rows("constant")) if rows else {}
        for value, index, size in rows:
            if numbers.get(size, -1) >= 0:
                found[value][index] = size, numbers[size]
        return dict(found)


class _Source(NamedTuple):
    name: Name
    # Where it is defined.
    position: int


def fold_casts(sweep: Sweep, scope: Scope) -> Sequence[Change]:
    """Hand each operation that accepts it the source of a cast. If that is its destination, the
    result is cast instead. So casts only ever move later."""
    places, rewriter, known = scope.places, sweep.rewriter, sweep.facts.result(_Vocabulary)
    results = (value for operation in places.operations for value in operation.results)
    casts = [(value, known.widened[value]) for value in results if value in known.widened]
    shadowed = places.shadowed() if casts else set()
    sources = {
        cast: _Source(rewriter.name(source), places.of[source].position)
        for cast, source in casts
        if source in places.of and source.name and source not in shadowed
    }
    changes = []
    for operation in filter(places.of.__contains__, places.operations if sources else ()):
        place = places.of[operation]
        written = {r: known.destinations[r] for r in operation.results if r in known.destinations}
        taken = {
            value: sources[value]
            for value in operation.operands
            if value in sources and (operation, value) in known.accepted
            if sources[value].position > place.info.seal
            # Otherwise there would be one cast more.
            if value not in written.values() or len({*places.users[value]}) == 1
        }
        retyped = {result: taken[value] for result, value in written.items() if value in taken}
        if taken and _stays_valid(sweep, operation, taken | retyped):
            for index, value in enumerate(operation.operands):
                if value in taken:
                    rewriter.set_operand(operation, index, taken[value].name)
            for result, source in retyped.items():
                new = _cast_back(sweep, operation, result, type_of(source.name))
                rewriter.replace_definition(result, new)
                sources[result] = _Source(new, place.position)
            changes.append(Change("rewritten", [operation], rule="cast-into-user"))
    return changes


def fold_sizes(sweep: Sweep, scope: Scope) -> Sequence[Change]:
    """Put the constant sizes of allocations into their types, if that adds no operation."""
    known, changes = sweep.facts.result(_Vocabulary), []
    for operation in filter(scope.removable.__contains__, scope.places.operations):
        result = operation.results[0] if operation.results else None
        if not (result and result.type and "?" in result.type.shape):
            continue
        sizes = known.constant_sizes.get(result, {})
        is_plain = result.type.kind == "tensor" or not layout_text(result.type)
        leading = [*operation.operands[: result.type.shape.count("?")]]
        if not (
            sizes and is_plain and all(leading[n : n + 1] == [v] for n, (v, _) in sizes.items())
        ):
            continue
        absorbs = (
            (user, result) in known.accepted and not any(map(known.destinations.get, user.results))
            for user in scope.places.users[result]
        )
        if all(absorbs) or any(len({*scope.places.users[size]}) == 1 for size, _ in sizes.values()):
            _make_static(sweep, operation, {n: number for n, (_, number) in sizes.items()})
            changes.append(Change("rewritten", [operation], rule="static-allocation"))
    return changes


def _make_static(sweep: Sweep, operation: Operation, sizes: Mapping[int, int]) -> None:
    """The dynamic sizes are the first operands."""
    rewriter, (result,) = sweep.rewriter, operation.results
    old = result.type
    assert old and old.element
    axes = [axis for axis, size in enumerate(old.shape) if size == "?"]
    static = {axes[index]: str(number) for index, number in sizes.items()}
    shape = tuple(static.get(axis, size) for axis, size in enumerate(old.shape))
    new = literals.shaped(old.kind, shape, old.element, placement=old.placement)
    first, *others = operation.operand_sizes
    Builder(rewriter, rewriter.replace(operation)).create(
        operation.name,
        [rewriter.name(value) for n, value in enumerate(operation.operands) if n not in sizes],
        [_cast_back(sweep, operation, result, new)],
        {n: a for n, a in operation.attributes.items() if n not in SEGMENT_ATTRIBUTES},
        [first - len(sizes), *others],
        prefers_generic=operation.form == "generic",
    )


def _says_more(source: Type | None, result: Type | None) -> bool:
    if not (source and result) or source.text == result.text or source.shape == UNRANKED:
        return False
    if any(b not in (a, "?", "*") for a, b in zip(source.shape, result.shape, strict=False)):
        return False
    if source.kind == "memref":
        return can_be_cast(buffer_type(source), buffer_type(result))
    return not (source.placement or result.placement)


def _stays_valid(sweep: Sweep, operation: Operation, changed: Mapping[Value, _Source]) -> bool:
    """Static sizes may contradict each other, in code that would go wrong or never runs."""
    values = (*operation.operands, *operation.results)
    types = [changed[v].name.type if v in changed else v.type for v in values]
    known, count = [each for each in types if each], len(operation.operands)
    if len(known) < len(types) or operation.form not in ("custom", "generic"):
        return False
    spec = OperationSpec(
        operation.name,
        [("", each) for each in known[:count]],
        known[count:],
        operation.attributes,
        operation.operand_sizes,
        [()] * len(operation.regions),
    )
    return not violation(spec, sweep.facts.program.catalog, NEWEST_LLVM)


def _cast_back(sweep: Sweep, operation: Operation, result: Value, of: Type) -> Name:
    """Return a new value of this type. A cast of it takes the place of the result."""
    rewriter = sweep.rewriter
    hint = result.name.lstrip("%").partition("#")[0]
    new = rewriter.fresh(hint if hint[:1].isalpha() else "static", of)
    cast = rewriter.fresh("cast", result.type)
    rewriter.replace_uses(result, cast)
    Builder(rewriter, rewriter.after(operation)).create(f"{of.kind}.cast", [new], [cast], {})
    return new

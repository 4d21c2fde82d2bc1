"""The step that hands an operation the source of a cast, where that has the more static type."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import UNRANKED, buffer_type, can_be_cast
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.rewriter import Builder, Name, type_of
from eggcrate.frontend.rewriter.printer import OperationSpec, violation


class _Source(NamedTuple):
    name: Name
    # Where it is defined, and the name of the operation that casts it.
    position: int
    cast: str


def fold_casts(sweep: Sweep, scope: Scope) -> Sequence[Change]:
    """A result that follows its destination is cast back, so casts only ever move later."""
    places, sources = scope.places, dict[Value, _Source]()
    for cast, source, result in sweep.facts.rows("retypes"):
        is_named = cast in places.of and source in places.of and source.name
        if is_named and _says_more(source.type, result.type):
            name = sweep.rewriter.name(source)
            sources[result] = _Source(name, places.of[source].position, cast.name)
    if not sources:
        return ()
    shadowed = {sweep.rewriter.name(value) for value in places.shadowed()}
    accepted = set(sweep.facts.rows("accepts"))
    destinations = {result: value for _, value, result in sweep.facts.rows("updates")}
    users = defaultdict[Value, set[Operation]](set)
    for operation in places.operations:
        for value in operation.operands:
            users[value].add(operation)
    changes = []
    for operation in (each for each in places.operations if each in places.of):
        place, written = places.of[operation], [*map(destinations.get, operation.results)]
        taken = {
            value: source
            for value in operation.operands
            if (source := sources.get(value)) and (operation, value) in accepted
            if source.position > place.info.seal and source.name not in shadowed
            # Otherwise there would be one cast more.
            if value not in written or len(users[value]) == 1
        }
        retyped = {
            r: taken[d] for r, d in zip(operation.results, written, strict=True) if d and d in taken
        }
        if taken and _stays_valid(sweep, operation, taken | retyped):
            for index, value in enumerate(operation.operands):
                if value in taken:
                    sweep.rewriter.set_operand(operation, index, taken[value].name)
            for result, source in retyped.items():
                name = _retype(sweep, operation, result, source)
                sources[result] = _Source(name, place.position, source.cast)
            changes.append(Change("rewritten", [operation], rule="cast-into-user"))
    return changes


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


def _retype(sweep: Sweep, operation: Operation, result: Value, source: _Source) -> Name:
    rewriter = sweep.rewriter
    hint = result.name.lstrip("%").partition("#")[0] or "result"
    new, cast = rewriter.fresh(hint, type_of(source.name)), rewriter.fresh("cast", result.type)
    rewriter.replace_definition(result, new)
    rewriter.replace_uses(result, cast)
    Builder(rewriter, rewriter.after(operation)).create(source.cast, [new], [cast], {})
    return new

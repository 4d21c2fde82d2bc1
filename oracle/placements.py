"""Searches, by brute force, for memory spaces under which a program would bufferize.

The constraints are those of the memref types that its tensors would get.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from eggcrate.frontend.ir.core import Chunk, Operation, Region, Value
from eggcrate.frontend.ir.verify import forwarded_operands
from eggcrate.oracle.machine import Record
from eggcrate.oracle.values import Tensor

_MOST_TRIES = 20_000
_Pairs = Iterable[tuple[Value, Value]]

# The operand that a result is a view of, or an update of.
_SHARED_OPERAND = {
    **{f"tensor.{name}": 0 for name in ("cast", "collapse_shape", "expand_shape", "extract_slice")},
    "bufferization.to_tensor": 0,
    **dict.fromkeys(("tensor.insert", "tensor.insert_slice", "vector.transfer_write"), 1),
    "bufferization.materialize_in_destination": 1,
}


def _exits(region: Region) -> Iterator[Sequence[Value]]:
    yield from (block.operations[-1].operands for block in region.blocks if not block.successors)


def _paired(left: Sequence[Value], right: Sequence[Value]) -> _Pairs:
    """Pair the last values of two lists."""
    return zip(left[::-1], right[::-1], strict=False)


def _pairs(op: Operation, chunk: Chunk, callees: Mapping[Operation, Operation]) -> _Pairs:
    entries = [region.blocks[0].arguments for region in op.regions if region.blocks]
    if op.name in _SHARED_OPERAND and op.results:
        yield op.operands[_SHARED_OPERAND[op.name]], op.results[0]
    elif op.name == "bufferization.alloc_tensor" and "memory_space" not in op.attributes:
        yield from _paired(op.operands, op.results)
    elif op.name == "arith.select" and op.operands[0].type and not op.operands[0].type.shape:
        yield from ((arm, op.results[0]) for arm in op.operands[1:])
    elif op.name.startswith("linalg."):
        yield from _paired(op.operands, op.results)
    elif op.name in ("scf.for", "affine.for", "scf.forall"):
        for values in (op.operands, entries[0], *_exits(op.regions[0])):
            yield from _paired(values, op.results)
    elif op.name == "scf.while":
        for values in (op.operands, *_exits(op.regions[1])):
            yield from _paired(values, entries[0])
        for values in (entries[1], *_exits(op.regions[0])):
            yield from _paired(values, op.results)
    elif op.name in ("scf.if", "affine.if", "scf.index_switch", "scf.execute_region"):
        yield from (pair for r in op.regions for v in _exits(r) for pair in _paired(v, op.results))
    elif op.successors:
        yield from (pair for b, v in forwarded_operands(op) for pair in _paired(v, b.arguments))
    elif op in chunk.signatures:
        outcomes = chunk.signatures[op].outcomes
        yield from (pair for values in _exits(op.regions[0]) for pair in _paired(values, outcomes))
    elif op.name == "func.call":
        signature = chunk.signatures[callees[op]]
        yield from (
            *_paired(op.operands, signature.parameters),
            *_paired(op.results, signature.outcomes),
        )


def _is_stored(value: Value) -> bool:
    return bool(value.type and value.type.kind in ("tensor", "memref"))


def is_placeable(chunk: Chunk, runs: Sequence[Record], policy: Mapping[Value, str]) -> bool | None:
    """Return None if the program is too large to tell, or an unknown operation has not run.

    `policy` has spaces that were stated for values, which count where the value is fresh.
    """
    callees = {user: target for user, _, target in chunk.references}
    pairs = [pair for op in chunk.operations for pair in _pairs(op, chunk, callees)]
    pins: list[tuple[Value, str]] = []
    for op in chunk.operations:
        if stated := op.attributes.get("memory_space"):
            pins.append((op.results[0], stated.as_space))
        if op.format is None and any(map(_is_stored, op.results)):
            seen = next((run for run in runs if run.held.get(op.results[0])), None)
            if seen is None:
                return None
            _observe(op, seen, pairs, pins)
    pairs = [pair for pair in pairs if all(map(_is_stored, pair))]
    derived = {result for _, result in pairs} | {value for value, _ in pins}
    pins += ((value, space) for value, space in policy.items() if value not in derived)
    pins += ((v, v.type.memref_space) for v in chunk.values if v.type and v.type.kind == "memref")
    return _search(pairs, pins)


def _observe(
    op: Operation, run: Record, pairs: list[tuple[Value, Value]], pins: list[tuple[Value, str]]
) -> None:
    """A user's operation shows by a run where its results live."""
    for result in op.results:
        made = next(iter(run.held.get(result, ())), None)
        if isinstance(made, Tensor):
            held = ((v, each) for v in op.operands for each in run.held.get(v, ()))
            sources = [
                v
                for v, each in held
                if isinstance(each, Tensor) and each.space_class is made.space_class
            ]
            pairs += ((source, result) for source in sources[:1])
            pins += ((result, space) for space in made.space_class.stated if not sources)


def _search(pairs: Sequence[tuple[Value, Value]], pins: Sequence[tuple[Value, str]]) -> bool | None:
    spaces = sorted({space for _, space in pins})
    values = list(dict.fromkeys([*(v for v, _ in pins), *(v for pair in pairs for v in pair)]))
    chosen: dict[Value, str] = {}
    tries = 0

    def extend() -> bool:
        nonlocal tries
        open_values = [value for value in values if value not in chosen]
        if not open_values or not spaces:
            return True
        near = {b for pair in pairs for a, b in (pair, pair[::-1]) if a in chosen}
        value = next((each for each in open_values if each in near), open_values[0])
        for space in spaces:
            tries += len(pairs) // 16 + 1
            chosen[value] = space
            fits = all(
                chosen.get(a, chosen.get(b)) == chosen.get(b, chosen.get(a)) for a, b in pairs
            )
            if (
                fits
                and all(s == space for v, s in pins if v is value)
                and tries < _MOST_TRIES
                and extend()
            ):
                return True
        del chosen[value]
        return False

    return extend() or (None if tries >= _MOST_TRIES else False)

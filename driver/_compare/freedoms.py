"""What MLIR leaves open in a function. No refutation may rest on it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from eggcrate._compare.functions import Function, is_private
from eggcrate.frontend.formats.registry import is_further
from eggcrate.frontend.ir.core import Chunk, Operation
from eggcrate.frontend.ir.signatures import parameter_attributes
from eggcrate.oracle.caller import globals_of
from eggcrate.oracle.judgement import Leeway
from eggcrate.oracle.numbers import is_float

# No standard fixes the last digits of these.
_INEXACT = re.compile(
    r"(?:math|linalg)\.(?:a?(?:sin|cos|tan).*|exp.*|log.*|erfc?|f?pow[fi]|cbrt|rsqrt|fma|softmax)"
    r"|linalg\.elem.*|complex\.(?!(?:create|constant|re|im|add|sub|neg|conj|n?eq|bitcast)$).*"
)
# These may add up in any order, or fuse a product with a sum.
_REDUCTION = re.compile(
    r"linalg\..*(?:reduce|mat|mmt|dot|conv|contract|sum|softmax).*|scf\.reduce|affine\.parallel"
    r"|vector\.(?:.*reduction|contract|scan|outerproduct|fma)|memref\..*atomic_rmw|gpu\..*reduce"
)
# These take it that what they write does not overlap what they read.
_UNORDERED = re.compile(
    r"linalg\.(?!fill).*|(?:scf|affine)\.(?:parallel|forall)|gpu\..*|async\..*|bufferization\..*"
    r"|memref\.(?:distinct_objects|dealloc|realloc)"
)
# These see, or assume, where in its allocation a memref begins.
_PLACED = re.compile(r"memref\.(?:copy|reinterpret_cast|extract_.*|view|reshape|assume_alignment)")
_LOADS = ("memref.load", "affine.load", "vector.load", "vector.transfer_read", "memref.dim")
_STORES = ("memref.store", "affine.store", "vector.store", "vector.transfer_write", "memref.dim")
_TOLERANCES = {"f64": 1e-9, "f32": 1e-4, "f16": 3e-2, "bf16": 1e-1}


def _floats_of(operations: Iterable[Operation]) -> set[str]:
    found = set()
    for of in {value.type for op in operations for value in (*op.operands, *op.results)}:
        while of and of.element:
            of = of.element
        if of and is_float(of.text):
            found.add(of.text)
    return found


def _is_reduction(op: Operation) -> bool:
    stated = op.attributes.get("iterator_types")
    is_one = _REDUCTION.fullmatch(op.name) or (stated and "reduction" in stated.text)
    return bool(is_one and _floats_of([op]))


def inexact_functions(function: Function) -> Counter[str]:
    return Counter({name: n for name, n in function.names.items() if _INEXACT.fullmatch(name)})


def has_fastmath(function: Function) -> bool:
    flags = (op.attributes.get("fastmath") for op in function.operations)
    return any(each and "none" not in each.text for each in flags)


def leeway_of(before: Function, after: Function) -> Leeway:
    """An inexact function that is still there gives the same digits as before."""
    is_approximated = bool(inexact_functions(before) - inexact_functions(after))
    tolerance = 0.0
    if is_approximated or any(map(_is_reduction, before.operations)):
        tolerance = max(map(_TOLERANCES.__getitem__, _floats_of(before.operations)), default=0)
    starts_anywhere = any(name.startswith(("vector.", "affine.parallel")) for name in before.names)
    ignores_signs = is_approximated or has_fastmath(before) or bool(tolerance and starts_anywhere)
    return Leeway(tolerance, ignores_signs, is_approximated)


def _is_known(operation: Operation) -> bool:
    return operation.format is not None and not is_further(operation.name)


def is_deterministic(function: Function) -> bool:
    """Tell whether one run shows all that the function can do on its input."""
    open_ended = r"gpu\..*|async\..*|.*(?:parallel|forall|vscale|bitcast|extract_aligned.*)"
    return not (
        inexact_functions(function)
        or has_fastmath(function)
        or is_scalable(function)
        or any(_is_reduction(op) or not _is_known(op) for op in function.operations)
        or any(re.fullmatch(open_ended, name) for name in function.names)
    )


def is_parallel(function: Function) -> bool:
    return any(re.fullmatch(r".*\.(?:parallel|forall|launch.*)", name) for name in function.names)


def is_scalable(function: Function) -> bool:
    values = (value for op in function.operations for value in (*op.operands, *op.results))
    sizes = (size for value in values if value.type for size in value.type.shape)
    return "vector.vscale" in function.names or any("[" in size for size in sizes)


def may_overlap(before: Function, after: Function) -> list[int]:
    """Return the memref parameters that may share an allocation."""
    if any(map(_UNORDERED.fullmatch, before.names)):
        return []
    stated = parameter_attributes(before.chunk.parser, before.operation)
    return [
        n
        for n, (old, new) in enumerate(zip(before.parameters, after.parameters, strict=False))
        if old.kind == "memref" and old.text == new.text and "llvm.noalias" not in stated.get(n, {})
    ]


def may_overlap_partly(before: Function, after: Function) -> bool:
    return not any(map(_PLACED.fullmatch, before.names + after.names))


def newly_used(before: Function, after: Function) -> list[int]:
    """Return the memref parameters that only the later version uses."""

    def used(side: Function) -> set[int]:
        operands = {value for op in side.operations for value in op.operands}
        parameters = side.chunk.signatures[side.operation].parameters
        return {n for n, each in enumerate(parameters) if each in operands}

    new = used(after) - used(before)
    return [n for n, of in enumerate(before.parameters) if n in new and of.kind == "memref"]


def unkept_rule(before: Function, after: Function) -> str | None:
    """Name what MLIR's documentation restricts, and the interpreter lets pass."""

    def freed_views(side: Function) -> int:
        frees = (op for op in side.operations if op.name == "memref.dealloc")
        return sum(op.operands[0].owner.name in ("memref.subview", "memref.view") for op in frees)

    if freed_views(after) > freed_views(before):
        return "it now frees a view, which memref.dealloc does not promise to allow"
    if after.names["bufferization.clone"] > before.names["bufferization.clone"]:
        return "it has a new bufferization.clone, after which the source must not be written"
    return None


def _uses(chunk: Chunk, declaration: Operation) -> Iterator[str]:
    held = {
        r for user, _, target in chunk.references if target is declaration for r in user.results
    }
    return (op.name for op in chunk.operations if not held.isdisjoint(op.operands))


def shared_globals(before: Function, after: Function) -> tuple[dict[str, Operation], list[str]]:
    """Return the globals that may hold anything at the start, and those whose end matters.

    A pass may fold a private global that nothing writes, and drop stores that nothing reads.
    """
    old, new = globals_of(before.chunk), globals_of(after.chunk)
    reached = {op.symbol for op in before.operations + after.operations if op.symbol}
    varied, seen = {}, []
    for name in (name for name in old if name in new and name in reached):
        if old[name].attributes["type"].text != new[name].attributes["type"].text:
            continue
        is_public = not is_private(old[name]) or "initial_value" not in old[name].attributes
        is_written = (
            any(use not in _LOADS for use in _uses(side.chunk, declarations[name]))
            for side, declarations in ((before, old), (after, new))
        )
        if is_public or all(is_written):
            varied[name] = old[name]
        if is_public or any(use not in _STORES for use in _uses(after.chunk, new[name])):
            seen.append(name)
    return varied, seen

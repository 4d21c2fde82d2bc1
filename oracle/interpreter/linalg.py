"""linalg: every operation is a loop nest with a map for each operand."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.affine_maps import AffineMap, affine_map
from eggcrate.oracle.interpreter.elementwise import element, lift
from eggcrate.oracle.interpreter.floats import float_function, truncated
from eggcrate.oracle.interpreter.integers import integer_function
from eggcrate.oracle.interpreter.vector import combiner
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import convert, is_float, signed, unsigned, width_of
from eggcrate.oracle.values import Array, Buffer, Tensor, indices_of, undefined, unsupported

_Body = Callable[[list[Any]], Sequence[Any]]

# The subscripts of the two inputs and of the accumulator.
_CONTRACTIONS = {
    "dot": "k | k | ",
    "matvec": "m, k | k | m",
    "vecmat": "k | k, n | n",
    "matmul": "m, k | k, n | m, n",
    "matmul_transpose_a": "k, m | k, n | m, n",
    "matmul_transpose_b": "m, k | n, k | m, n",
    "batch_matvec": "b, m, k | b, k | b, m",
    "batch_vecmat": "b, k | b, k, n | b, n",
    "batch_matmul": "b, m, k | b, k, n | b, m, n",
    "batch_reduce_matmul": "b, m, k | b, k, n | m, n",
    "mmt4d": "b, k, m, l | c, k, n, l | b, c, m, n",
    "contract": "",
}
# The operation on floats, and the one on integers.
_POINTWISE = {
    "add": ("arith.addf", "addi"),
    "sub": ("arith.subf", "subi"),
    "mul": ("arith.mulf", "muli"),
    "div": ("arith.divf", "divsi"),
    "max": ("arith.maximumf", "maxsi"),
    "min": ("arith.minimumf", "minsi"),
    "negf": ("arith.negf", ""),
    "abs": ("math.absf", ""),
    **{
        name: (f"math.{name}", "")
        for name in ("ceil", "erf", "exp", "floor", "log", "powf", "round", "rsqrt", "sqrt", "tanh")
    },
}


def map_over(loops: Sequence[object], results: str) -> AffineMap:
    return affine_map(f"affine_map<({', '.join(map(str, loops))}) -> ({results.strip()})>")


def _picking(rank: int, axes: Sequence[int]) -> AffineMap:
    return map_over([f"d{n}" for n in range(rank)], ", ".join(f"d{axis}" for axis in axes))


def _rank(operand: Any) -> int:
    return len(operand.shape) if isinstance(operand, Array | Buffer) else 0


def _identities(operands: Sequence[Any]) -> list[AffineMap]:
    return [_picking(_rank(operands[-1]), range(_rank(each))) for each in operands]


def _stated_maps(op: Operation) -> list[AffineMap]:
    stated = op.attributes.get("indexing_maps")
    return [affine_map(each.text) for each in stated.elements] if stated else []


def _loop_sizes(maps: Sequence[AffineMap], operands: Sequence[Any]) -> list[int]:
    sizes: dict[int, int] = {}
    for each, operand in zip(maps, operands, strict=True):
        for loop, size in zip(each.plain, operand.shape if each.plain else (), strict=False):
            if loop is not None and sizes.setdefault(loop, size) != size:
                raise undefined("the shapes of the operands do not agree")
    return [sizes[loop] for loop in range(maps[0].inputs)]


def run_nest(
    m: Machine,
    maps: Sequence[AffineMap],
    operands: Sequence[Any],
    outputs: int,
    body: _Body,
    is_read: Sequence[bool],
) -> list[Any]:
    """Run the body on the elements at each point. Return the outputs that are tensors."""
    first = len(operands) - outputs
    working = [
        *operands[:first],
        *(o.updated(o.elements) if isinstance(o, Tensor) else o for o in operands[first:]),
    ]
    sizes = _loop_sizes(maps, operands)
    m.spend(prod(sizes))
    outer = m.context.get("loop")
    for point in indices_of(sizes):
        m.context["loop"] = point
        indices = [each(point) for each in maps]
        reads = zip(working, indices, is_read, strict=True)
        elements = [
            _element(m, operand, index) if wanted else None for operand, index, wanted in reads
        ]
        for output, index, result in zip(
            working[first:], indices[first:], body(elements), strict=True
        ):
            if isinstance(output, Buffer):
                m.memory.store(output, index, result)
            else:
                output.elements[output.position(index)] = result
    m.context["loop"] = outer
    return [each for each in working[first:] if isinstance(each, Tensor)]


def _element(m: Machine, operand: Any, index: Sequence[int]) -> Any:
    if isinstance(operand, Buffer):
        return m.memory.load(operand, index)
    return operand[index] if isinstance(operand, Tensor) else operand


def _by_region(
    m: Machine, op: Operation, maps: Sequence[AffineMap], operands: Sequence[Any], outputs: int
) -> list[Any]:
    body = op.regions[0]
    arguments = body.blocks[0].arguments
    used, pending = set(), list(op.children())
    for inner in pending:
        used.update(inner.operands)
        pending += inner.children()
    is_read = [
        index < len(arguments) and arguments[index] in used for index in range(len(operands))
    ]
    return run_nest(m, maps, operands, outputs, lambda e: m.run(body, e[: len(arguments)]), is_read)


@runs("linalg", "generic")
def _generic(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    return _by_region(m, op, _stated_maps(op), operands, len(m.field(op, "outputs")))


@runs("linalg", "map")
def _pointwise_region(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    return _by_region(m, op, _identities(operands), operands, 1)


def _other_axes(op: Operation, rank: int) -> list[int]:
    return [axis for axis in range(rank) if axis not in op.attributes["dimensions"].integers()]


@runs("linalg", "reduce")
def _reduce(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    rank, count = _rank(operands[0]), len(operands) // 2
    maps = [_picking(rank, range(rank))] * count + [_picking(rank, _other_axes(op, rank))] * count
    return _by_region(m, op, maps, operands, count)


@runs("linalg", "index")
def _index(m: Machine, op: Operation) -> Any:
    return m.context["loop"][op.attributes["dim"].integer]


def caster(op: Operation, index: int) -> Callable[[Any], Any]:
    old, new = element(op.operands[index]), element(op.operands[-1])
    is_unsigned = "unsigned" in op.name + (
        op.attributes["cast"].text if "cast" in op.attributes else ""
    )

    def cast(number: Any) -> Any:
        if not is_float(old) and old != new and is_unsigned:
            number = unsigned(number, width_of(old))
        elif old == "i1" and new != "i1":  # Sign extension makes true -1.
            number = -number
        if is_float(old) and not is_float(new):
            return truncated(number, unsigned if is_unsigned else signed, width_of(new))
        return convert(number, new)

    return lambda number: lift(cast, [number])


@runs("linalg", "fill copy transpose broadcast")
def _move(m: Machine, op: Operation, source: Any, output: Any) -> list[Any]:
    maps, rank, cast = _identities([source, output]), _rank(output), caster(op, 0)
    if op.name == "linalg.transpose":
        maps[1] = _picking(rank, op.attributes["permutation"].integers())
    elif op.name == "linalg.broadcast":
        maps[0] = _picking(rank, _other_axes(op, rank))
    return run_nest(m, maps, [source, output], 1, lambda e: [cast(e[0])], [True, False])


@runs("linalg", " ".join(_POINTWISE))
def _pointwise(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    to, (on_floats, on_integers) = element(op.operands[-1]), _POINTWISE[op.name.partition(".")[2]]
    if not (is_float(to) or on_integers):
        raise unsupported(f"{op.name} on {to}")
    name = "ori" if (on_integers, to) == ("addi", "i1") else on_integers
    function = (
        float_function(on_floats, to) if is_float(to) else integer_function(name, width_of(to))
    )
    is_read = [True] * (len(operands) - 1) + [False]
    return run_nest(
        m, _identities(operands), operands, 1, lambda e: [lift(function, e[:-1])], is_read
    )


@runs("linalg", " ".join(_CONTRACTIONS))
def _contract(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    subscripts = _CONTRACTIONS[op.name.partition(".")[2]]
    loops = [letter for letter in "bcmnkl" if letter in subscripts]
    maps = _stated_maps(op) or [map_over(loops, each) for each in subscripts.split("|")]
    return run_nest(m, maps, operands, 1, multiply_add(op), [True] * 3)


def multiply_add(op: Operation) -> _Body:
    to, left, right = element(op.operands[-1]), caster(op, 0), caster(op, 1)
    add, multiply = combiner("or" if to == "i1" else "add", to), combiner("mul", to)
    return lambda e: [add(e[2], multiply(left(e[0]), right(e[1])))]

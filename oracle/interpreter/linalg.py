"""linalg: every operation is a loop nest with a map for each operand."""

from collections.abc import Callable, Sequence
from math import inf, prod
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.affine_maps import AffineMap, affine_map
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.interpreter.vector import combiner, word_of
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.nest import Body, Nest, run_nest
from eggcrate.oracle.numbers import is_float, width_of
from eggcrate.oracle.scalars.definitions import Operator, conversion
from eggcrate.oracle.scalars.functions import function_of
from eggcrate.oracle.values import Array, Buffer, Tensor, undefined, unsupported

_Function = Callable[..., Any]

# The subscripts of the inputs and of the accumulator.
_CONTRACTIONS = {
    "dot": "k | k | ",
    "matvec": "m, k | k | m",
    "vecmat": "k | k, n | n",
    "matmul": "m, k | k, n | m, n",
    "matmul_unsigned": "m, k | k, n | m, n",
    "quantized_matmul": "m, k | k, n | | | m, n",
    "matmul_transpose_a": "k, m | k, n | m, n",
    "matmul_transpose_b": "m, k | n, k | m, n",
    "batch_matvec": "b, m, k | b, k | b, m",
    "batch_vecmat": "b, k | b, k, n | b, n",
    "batch_matmul": "b, m, k | b, k, n | b, m, n",
    "quantized_batch_matmul": "b, m, k | b, k, n | | | b, m, n",
    "batch_matmul_transpose_a": "b, k, m | b, k, n | b, m, n",
    "batch_matmul_transpose_b": "b, m, k | b, n, k | b, m, n",
    "batch_reduce_matmul": "b, m, k | b, k, n | m, n",
    "mmt4d": "b, k, m, l | c, k, n, l | b, c, m, n",
    "batch_mmt4d": "a, b, k, m, l | a, c, k, n, l | a, b, c, m, n",
    "contract": "",
}
# The kind of combination for floats, and the one for integers.
_BINARY = {
    **{name: (name, name) for name in ("add", "sub", "mul")},
    "div": ("div", "divsi"),
    "div_unsigned": ("div", "divui"),
    **{
        name: (f"{name[:3]}imum", f"{name[:3]}si")
        for name in ("max", "max_signed", "min", "min_signed")
    },
    **{name: (f"{name[:3]}imum", f"{name[:3]}ui") for name in ("max_unsigned", "min_unsigned")},
}
_ON_FLOATS = {
    "negf": "arith.negf",
    "abs": "math.absf",
    **{
        name: f"math.{name}"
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


def run_loops(
    m: Machine,
    op: Operation,
    maps: Sequence[AffineMap],
    operands: Sequence[Any],
    body: Body,
    is_read: Sequence[bool],
) -> list[Any]:
    """Run a named operation, whose last operand is its output."""
    types, sizes = [element(each) for each in op.operands], _loop_sizes(maps, operands)
    return _run(m, Nest(sizes, len(operands) - 1, operands, maps, types, is_read, body))


def _run(m: Machine, nest: Nest) -> list[Any]:
    if m.prefers_arrays(prod(nest.sizes)):
        from eggcrate.oracle.arrays.nests import run_on_arrays

        if (results := run_on_arrays(m, nest)) is not None:
            return results
    return run_nest(m, nest)


def _by_region(
    m: Machine, op: Operation, maps: Sequence[AffineMap], operands: Sequence[Any], outputs: int
) -> list[Any]:
    region = op.regions[0]
    arguments = region.blocks[0].arguments
    inner = op.nested()[1:]
    used = {value for each in inner for value in each.operands}
    is_read = [
        index < len(arguments) and arguments[index] in used for index in range(len(operands))
    ]

    def body(elements: list[Any]) -> list[Any]:
        return m.run(region, elements[: len(arguments)])

    types, sizes = [element(each) for each in op.operands], _loop_sizes(maps, operands)
    inputs = len(operands) - outputs
    return _run(m, Nest(sizes, inputs, operands, maps, types, is_read, body, inner))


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


def caster(op: Operation, index: int) -> _Function:
    """Return the conversion of an operand's elements to the type of the output."""
    old, new = element(op.operands[index]), element(op.operands[-1])
    if old == new or not (width_of(old) or width_of(new)):
        return lambda number: number
    is_unsigned = "unsigned" in op.name + word_of(op, "cast", "")
    return function_of(conversion(old, new, not is_unsigned))


@runs("linalg", "fill copy transpose broadcast")
def _move(m: Machine, op: Operation, source: Any, output: Any) -> list[Any]:
    maps, rank, cast = _identities([source, output]), _rank(output), caster(op, 0)
    if op.name == "linalg.transpose":
        maps[1] = _picking(rank, op.attributes["permutation"].integers())
    elif op.name == "linalg.broadcast":
        maps[0] = _picking(rank, _other_axes(op, rank))
    return run_loops(m, op, maps, [source, output], lambda e: [cast(e[0])], [True, False])


def arithmetic(name: str, of: str) -> _Function:
    """Return a function on elements by its name in linalg."""
    if name in _BINARY:
        kind = _BINARY[name][0 if is_float(of) or of.startswith("complex") else 1]
        return combiner("or" if (name, of) == ("add", "i1") else kind, of)
    if name == "select":
        choose = function_of(Operator("arith.select", ("i1", of, of), of))
        return lambda flag, a, b: (a if flag else b) if type(flag) is int else choose(flag, a, b)
    if not is_float(of):
        raise unsupported(f"linalg's {name} on {of}")
    if name in _ON_FLOATS:
        return function_of(Operator(_ON_FLOATS[name], (of,) * (1 + (name == "powf")), of))
    multiply, divide = combiner("mul", of), combiner("div", of)
    return {"square": lambda a: multiply(a, a), "reciprocal": lambda a: divide(1.0, a)}[name]


@runs("linalg", " ".join([*_ON_FLOATS, "add sub mul div div_unsigned max min"]))
@runs("linalg", "select square reciprocal elementwise elemwise_unary elemwise_binary")
def _pointwise(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    name = op.name.partition(".")[2]
    name = {"elemwise_unary": "exp", "elemwise_binary": "add"}.get(name, name)
    function = arithmetic(word_of(op, "kind", word_of(op, "fun", name)), element(op.operands[-1]))
    casts = [caster(op, n) for n in range(len(operands) - 1) if "elemwise" in op.name]

    def body(elements: list[Any]) -> list[Any]:
        converted = [cast(each) for cast, each in zip(casts, elements, strict=False)]
        return [function(*converted or elements[:-1])]

    maps, is_read = _stated_maps(op) or _identities(operands), [True] * (len(operands) - 1)
    return run_loops(m, op, maps, operands, body, [*is_read, False])


@runs("linalg", " ".join(_CONTRACTIONS))
def _contract(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    subscripts = _CONTRACTIONS[op.name.partition(".")[2]]
    loops = [letter for letter in "abcmnkl" if letter in subscripts]
    maps = _stated_maps(op) or [map_over(loops, each) for each in subscripts.split("|")]
    return run_loops(m, op, maps, operands, multiply_add(op), [True] * len(operands))


def multiply_add(op: Operation) -> Body:
    """A quantized operation has a zero point for each of its two factors."""
    to, (left, right, *zeros) = (
        element(op.operands[-1]),
        (caster(op, n) for n in range(len(op.operands) - 1)),
    )
    add, subtract, multiply = (arithmetic(name, to) for name in ("add", "sub", "mul"))
    if not zeros:
        return lambda e: [add(e[2], multiply(left(e[0]), right(e[1])))]

    def quantized(e: list[Any]) -> list[Any]:
        factors = subtract(left(e[0]), zeros[0](e[2])), subtract(right(e[1]), zeros[1](e[3]))
        return [add(e[4], multiply(*factors))]

    return quantized


@runs("linalg", "softmax")
def _softmax(m: Machine, op: Operation, source: Any, output: Any) -> list[Any]:
    """The steps are those of upstream's decomposition."""
    of, rank, axis = element(op.operands[1]), _rank(source), op.attributes["dimension"].integer
    others = [each for each in range(rank) if each != axis]
    whole, row = _picking(rank, range(rank)), _picking(rank, others)
    subtract, exponential, divide = (arithmetic(name, of) for name in ("sub", "exp", "div"))

    def each_row(kind: str, start: float, values: Any) -> Any:
        shape, combine = [source.shape[each] for each in others], combiner(kind, of)
        operands = [values, Tensor(m.filled(shape, start), shape)]
        return run_loops(m, op, [whole, row], operands, lambda e: [combine(*e)], [True] * 2)[0]

    def each_element(body: Body, *operands: Any) -> list[Any]:
        maps = [whole, row, whole]
        sizes = _loop_sizes(maps, operands)
        return _run(m, Nest(sizes, 2, operands, maps, [of] * 3, [True, True, False], body))

    greatest, empty = each_row("maxnum", -inf, source), Tensor(m.filled(source.shape), source.shape)
    (powers,) = each_element(lambda e: [exponential(subtract(*e[:2]))], source, greatest, empty)
    return each_element(lambda e: [divide(*e[:2])], powers, each_row("add", 0.0, powers), output)


@runs("linalg", "fill_rng_2d")
def _fill_randomly(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    """Each index goes through one round of a linear congruential generator."""
    add, multiply = combiner("add", "i32"), combiner("mul", "i32")
    plus, minus, times = (combiner(kind, "f64") for kind in ("add", "sub", "mul"))
    narrow, widen = (
        function_of(conversion(*each, True)) for each in (("index", "i32"), ("i32", "f64"))
    )

    def body(elements: list[Any]) -> list[Any]:
        low, high, state, _ = elements
        for index in m.context["loop"]:
            state = add(multiply(add(narrow(index), state), 1103515245), 12345)
        scale = times(minus(high, low), 2.3283064e-10)
        return [caster(op, 0)(plus(times(plus(2147483647.0, widen(state)), scale), low))]

    return run_loops(m, op, _identities(operands), operands, body, [True, True, True, False])

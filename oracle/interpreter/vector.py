"""The vector operations that touch no memory."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import DYNAMIC, Type
from eggcrate.oracle.affine_maps import affine_map
from eggcrate.oracle.interpreter.complex_numbers import complex_function
from eggcrate.oracle.interpreter.control import decided
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.interpreter.floats import float_function
from eggcrate.oracle.interpreter.integers import integer_function
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import convert, from_bits, is_float, to_bits, unsigned, width_of
from eggcrate.oracle.values import (
    Array,
    Poison,
    indices_of,
    poison,
    poison_in,
    undefined,
    unsupported,
)

_MASKABLE = ("transfer_read", "transfer_write", "reduction", "multi_reduction", "contract", "yield")
_PUNCTUATION = {"newline": "\n", "comma": ", ", "open": "( ", "close": " )", "no_punctuation": ""}


def word_of(op: Operation, name: str, default: str) -> str:
    """Return the word in an attribute such as `#vector.kind<add>`."""
    return re.findall(r"\w+", op.attributes[name].text)[-1] if name in op.attributes else default


def combiner(kind: str, of: str) -> Callable[[Any, Any], Any]:
    """Return the function behind a kind of reduction, such as "add" or "maxsi"."""
    if kind == "assign":
        return lambda old, new: new
    if is_float(of):
        return float_function(f"arith.{kind.removesuffix('f')}f", of)
    if of.startswith("complex<"):
        return complex_function(kind, of.removeprefix("complex<")[:-1])
    return integer_function(kind, width_of(of))


def neutral(kind: str, of: str) -> Any:
    if kind.startswith(("max", "min")):
        top = math.inf if is_float(of) else -1 if "u" in kind[3:] else (1 << width_of(of) - 1) - 1
        return top if kind.startswith("min") else -top if is_float(of) else convert(top + 1, of)
    return convert(1 if kind.startswith("mul") else -1 if kind.startswith("and") else 0, of)


def _shown(value: Any, of: str) -> str:
    if isinstance(value, Array) and value.shape:
        rows = (_part(value, [n]) for n in range(value.shape[0]))
        return f"( {', '.join(_shown(row, of) for row in rows)} )"
    if isinstance(value, Array):
        return f"( {_shown(value.elements[0], of)} )"
    if isinstance(value, float):
        return f"{value:g}"
    is_unsigned = not isinstance(value, Poison) and (of == "index" or of.startswith("u"))
    return str(unsigned(value, width_of(of)) if is_unsigned else value)


@runs("vector", "print")
def _print(m: Machine, op: Operation, *values: Any) -> None:
    if literal := op.attributes.get("stringLiteral"):
        m.record.output.append(unescaped(literal.strings[0]))
    else:
        m.record.output += [_shown(value, element(op.operands[0])) for value in values]
        m.record.output.append(_PUNCTUATION[word_of(op, "punctuation", "newline")])


def unescaped(text: str) -> str:
    return re.sub(r"\\([0-9A-F]{2})", lambda match: chr(int(match[1], 16)), text)


def _built(m: Machine, op: Operation, at: Callable[[tuple[int, ...]], Any]) -> Array:
    shape = m.shape(op.results[0].type)
    m.spend(len(m.filled(shape)))
    return Array(map(at, indices_of(shape)), shape)


@runs("vector", "vscale")
def _vscale(m: Machine, op: Operation) -> int:
    return m.mode.vscale


@runs("vector", "broadcast splat")
def _broadcast(m: Machine, op: Operation, source: Any) -> Array:
    if not isinstance(source, Array):
        return _built(m, op, lambda index: source)
    sizes = source.shape[::-1]
    return _built(
        m, op, lambda index: source[[n % s for n, s in zip(index[::-1], sizes, strict=False)][::-1]]
    )


@runs("vector", "shape_cast from_elements")
def _gathered(m: Machine, op: Operation, *operands: Any) -> Array:
    elements = operands[0].elements if op.name == "vector.shape_cast" else operands
    return Array(elements, m.shape(op.results[0].type))


@runs("vector", "to_elements")
def _elements(m: Machine, op: Operation, source: Array) -> list[Any]:
    return list(source.elements)


@runs("vector", "step")
def _step(m: Machine, op: Operation) -> Array:
    return _built(m, op, lambda index: index[0])


@runs("vector", "bitcast")
def _bitcast(m: Machine, op: Operation, source: Array) -> Array:
    old, new, shape = element(op.operands[0]), element(op.results[0]), m.shape(op.results[0].type)
    found = poison_in(source.elements)
    if found or (m.mode.is_loose and any(each != each for each in source.elements)):
        return Array(m.filled(shape, found), shape)
    bits = sum(to_bits(each, old) << n * width_of(old) for n, each in enumerate(source.elements))
    return Array(
        (from_bits(bits >> n * width_of(new), new) for n in range(math.prod(shape))), shape
    )


@runs("vector", "create_mask constant_mask")
def _mask(m: Machine, op: Operation, *sizes: Any) -> Array:
    if stated := op.attributes.get("mask_dim_sizes"):
        assert op.results[0].type
        scales = (m.mode.vscale if "[" in size else 1 for size in op.results[0].type.shape or "1")
        sizes = tuple(size * scale for size, scale in zip(stated.integers(), scales, strict=True))
    return _built(
        m, op, lambda index: int(all(n < s for n, s in zip(index or (0,), sizes, strict=True)))
    )


@runs("vector", "transpose")
def _transpose(m: Machine, op: Operation, source: Array) -> Array:
    order = op.attributes["permutation"].integers()
    return _built(m, op, lambda index: source[[index[order.index(a)] for a in range(len(order))]])


def _part(source: Array, prefix: Sequence[int]) -> Any:
    rest = source.shape[len(prefix) :]
    elements = [source[(*prefix, *index)] for index in indices_of(rest)]
    return Array(elements, rest) if rest else elements[0]


def _prefix(op: Operation, whole: Array, dynamic: Sequence[Any]) -> list[int] | Poison:
    """Return the position of a part, or the poison that the result is if there is no such part."""
    stated, values = op.attributes.get("static_position"), iter(dynamic)
    prefix = (
        [next(values) if n == DYNAMIC else n for n in stated.integers()] if stated else [*dynamic]
    )
    if found := poison_in(prefix):
        return found
    is_inside = all(0 <= n < size for n, size in zip(prefix, whole.shape, strict=False))
    return prefix if is_inside else poison("the position is outside the vector")


@runs("vector", "extract extractelement")
def _extract(m: Machine, op: Operation, source: Array, *position: Any) -> Any:
    prefix, of = _prefix(op, source, position), op.results[0].type
    if not isinstance(prefix, Poison):
        return _part(source, prefix)
    return _built(m, op, lambda _: prefix) if of and of.kind == "vector" else prefix


@runs("vector", "insert insertelement")
def _insert(m: Machine, op: Operation, value: Any, destination: Array, *position: Any) -> Array:
    prefix = _prefix(op, destination, position)
    if isinstance(prefix, Poison):
        return _built(m, op, lambda _: prefix)
    part = value if isinstance(value, Array) else Array([value], ())
    changes = (((*prefix, *index), part[index]) for index in indices_of(part.shape))
    return Array(destination.patched(changes), destination.shape)


def _shifted(index: Sequence[int], offsets: Sequence[int]) -> list[int]:
    """Add a shorter index to the last offsets."""
    padded = [0] * (len(offsets) - len(index)) + list(index)
    return [first + n for first, n in zip(offsets, padded, strict=True)]


@runs("vector", "extract_strided_slice")
def _extract_slice(m: Machine, op: Operation, source: Array) -> Array:
    offsets = op.attributes["offsets"].integers()
    offsets += [0] * (len(source.shape) - len(offsets))
    return _built(m, op, lambda index: source[_shifted(index, offsets)])


@runs("vector", "insert_strided_slice")
def _insert_slice(m: Machine, op: Operation, part: Array, destination: Array) -> Array:
    offsets = op.attributes["offsets"].integers()
    changes = ((_shifted(index, offsets), part[index]) for index in indices_of(part.shape))
    return Array(destination.patched(changes), destination.shape)


def _window(m: Machine, op: Operation, part: Type | None, whole: Array) -> slice:
    """The position of a scalable part is scaled too."""
    assert part
    first = op.attributes["pos"].integer * (m.mode.vscale if "[" in part.shape[0] else 1)
    last = first + m.shape(part)[0]
    if last > len(whole.elements):
        raise undefined("the part lies outside the vector")
    return slice(first, last)


@runs("vector", "scalable.extract")
def _extract_scalable(m: Machine, op: Operation, source: Array) -> Array:
    elements = source.elements[_window(m, op, op.results[0].type, source)]
    return Array(elements, (len(elements),))


@runs("vector", "scalable.insert")
def _insert_scalable(m: Machine, op: Operation, part: Array, destination: Array) -> Array:
    elements = [*destination.elements]
    elements[_window(m, op, op.operands[0].type, destination)] = part.elements
    return Array(elements, destination.shape)


@runs("vector", "shuffle")
def _shuffle(m: Machine, op: Operation, left: Array, right: Array) -> Array:
    both = Array(
        left.elements + right.elements,
        (sum((left.shape or (1,))[:1] + (right.shape or (1,))[:1]), *left.shape[1:]),
    )
    mask = op.attributes["mask"].integers()
    unset = poison("the mask has -1 for the element")
    return _built(m, op, lambda i: both[(mask[i[0]], *i[1:])] if mask[i[0]] >= 0 else unset)


@runs("vector", "reduction")
def _reduction(m: Machine, op: Operation, source: Array, *start: Any) -> Any:
    mask = m.context.get("mask")
    elements = [e for n, e in enumerate(source.elements) if not mask or decided(mask.elements[n])]
    kind, of = word_of(op, "kind", "add"), element(op.results[0])
    if not start and (kind == "add" or not elements):  # As compiled, a sum of -0.0 is then 0.0.
        start = (neutral(kind, of),)
    return reduce(combiner(kind, of), [*start, *elements])


def _unmasked(m: Machine, shape: Sequence[int]) -> Iterator[tuple[int, ...]]:
    mask = m.context.get("mask")
    return (index for index in indices_of(shape) if not mask or decided(mask[index]))


@runs("vector", "multi_reduction")
def _multi_reduction(m: Machine, op: Operation, source: Array, start: Any) -> Any:
    combine = combiner(word_of(op, "kind", "add"), element(op.results[0]))
    reduced = op.attributes["reduction_dims"].integers()
    totals = Array(start.elements, start.shape) if isinstance(start, Array) else Array([start], ())
    for index in _unmasked(m, source.shape):
        at = totals.position([n for axis, n in enumerate(index) if axis not in reduced])
        totals.elements[at] = combine(totals.elements[at], source[index])
    return totals if isinstance(start, Array) else totals.elements[0]


@runs("vector", "scan")
def _scan(m: Machine, op: Operation, source: Array, initial: Array) -> list[Array]:
    """As upstream lowers it, an inclusive scan ignores the initial value."""
    combine = combiner(word_of(op, "kind", "add"), element(op.results[0]))
    axis, is_inclusive = (op.attributes[name].integer for name in ("reduction_dim", "inclusive"))
    totals, elements = Array(initial.elements, initial.shape), []
    for index in indices_of(source.shape):
        before, n, after = index[:axis], index[axis], index[axis + 1 :]
        at = totals.position(before + after)
        if n or is_inclusive:
            each = source[(*before, n if is_inclusive else n - 1, *after)]
            totals.elements[at] = combine(totals.elements[at], each) if n else each
        elements.append(totals.elements[at])
    return [Array(elements, source.shape), totals]


@runs("vector", "outerproduct")
def _outer_product(m: Machine, op: Operation, left: Array, right: Any, *start: Array) -> Array:
    of = element(op.results[0])
    multiply, combine = combiner("mul", of), combiner(word_of(op, "kind", "add"), of)

    def at(index: tuple[int, ...]) -> Any:
        product = multiply(left[index[:1]], right[index[1:]] if isinstance(right, Array) else right)
        return combine(start[0][index], product) if start else product

    return _built(m, op, at)


@runs("vector", "mask")
def _masked(m: Machine, op: Operation, mask: Array, *fallback: Array) -> list[Any]:
    inner = op.regions[0].blocks[0].operations[0].name
    if inner.removeprefix("vector.") not in _MASKABLE or (fallback and inner != "vector.yield"):
        raise unsupported(f"{inner} under this mask")
    m.context["mask"] = mask
    results = m.run(op.regions[0])
    del m.context["mask"]
    if fallback:
        lanes = zip(mask.elements, results[0].elements, fallback[0].elements, strict=True)
        return [Array((a if decided(is_on) else b for is_on, a, b in lanes), mask.shape)]
    return results


@runs("vector", "interleave")
def _interleave(m: Machine, op: Operation, *sides: Array) -> Array:
    pairs = zip(sides[0].elements, sides[1].elements, strict=True)
    return Array((each for pair in pairs for each in pair), m.shape(op.results[0].type))


@runs("vector", "deinterleave")
def _deinterleave(m: Machine, op: Operation, source: Array) -> list[Array]:
    return [Array(source.elements[first::2], m.shape(op.results[0].type)) for first in (0, 1)]


@runs("vector", "contract")
def _contract(m: Machine, op: Operation, left: Array, right: Array, start: Any) -> Any:
    maps = [affine_map(each.text) for each in op.attributes["indexing_maps"].elements]
    of = element(op.results[0])
    multiply, combine = combiner("mul", of), combiner(word_of(op, "kind", "add"), of)
    sizes = dict(zip([*maps[0].plain, *maps[1].plain], left.shape + right.shape, strict=True))
    totals = Array(start.elements, start.shape) if isinstance(start, Array) else Array([start], ())
    m.spend(math.prod(sizes.values()))
    for point in _unmasked(m, [sizes[loop] for loop in range(len(sizes))]):
        at = totals.position(maps[2](point))
        product = multiply(left[maps[0](point)], right[maps[1](point)])
        totals.elements[at] = combine(totals.elements[at], product)
    return totals if isinstance(start, Array) else totals.elements[0]

"""The primitives of rules/schema/ranges.egg on z3's integers. Numbers are signed, so true is -1."""

import operator
from collections.abc import Callable

import z3

_ORDERS = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le}
_ORDERS |= {"gt": operator.gt, "ge": operator.ge}
_UNSIGNED = {"udiv": "floordiv", "uceildiv": "ceildiv", "urem": "mod", "umin": "min"}
_UNSIGNED |= {"umax": "max", "ushr": "shr", "uconvert": "convert"}
_MOST_SET_BITS = 8
_PREDICATES = {"eq", "ne", *(sign + order for sign in "su" for order in ("lt", "le", "gt", "ge"))}
NEVER_WRAP = {*_PREDICATES, "and", "or", "xor", "min", "max", "umin", "umax"}


def _truncated(a: z3.ArithRef, b: z3.ArithRef) -> z3.ArithRef:
    """z3 divides so that the remainder is never negative."""
    return z3.If(a >= 0, a / b, -(-a / b))


_ARITHMETIC: dict[str, Callable[[z3.ArithRef, z3.ArithRef], z3.ArithRef]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "mod": operator.mod,
    "div": _truncated,
    "rem": lambda a, b: z3.If(a >= 0, a % b, -(-a % b)),
    "floordiv": lambda a, b: z3.If(b >= 0, a / b, -a / -b),
    "ceildiv": lambda a, b: z3.If(b >= 0, -(-a / b), -(a / -b)),
    "min": lambda a, b: z3.If(a <= b, a, b),
    "max": lambda a, b: z3.If(a >= b, a, b),
    "convert": lambda a, _: a,
}


def number_of(term: z3.ArithRef) -> int | None:
    simple = z3.simplify(term)
    return simple.as_long() if z3.is_int_value(simple) else None


def wrapped(term: z3.ArithRef, bits: int) -> z3.ArithRef:
    half = 1 << bits - 1
    return (term + half) % (2 * half) - half


def _unsigned(term: z3.ArithRef, bits: int) -> z3.ArithRef:
    return z3.If(term < 0, term + (1 << bits), term)


def holds(predicate: str, a: z3.ArithRef, b: z3.ArithRef, bits: int = 64) -> z3.BoolRef:
    if predicate[0] == "u":
        a, b = _unsigned(a, bits), _unsigned(b, bits)
    return _ORDERS[predicate[-2:]](a, b)


def _masked(term: z3.ArithRef, mask: int) -> z3.ArithRef | None:
    if mask < 0:
        rest = _masked(term, ~mask)
        return None if rest is None else term - rest
    if mask & mask + 1 == 0:
        return term % (mask + 1)
    weights = [1 << n for n in range(mask.bit_length()) if mask >> n & 1]
    return z3.Sum([term / w % 2 * w for w in weights]) if len(weights) <= _MOST_SET_BITS else None


def _bitwise(primitive: str, a: z3.ArithRef, b: z3.ArithRef, bits: int) -> z3.ArithRef | None:
    if bits == 1:
        both = z3.If(a >= b, a, b)
    elif (mask := number_of(b)) is not None:
        both = _masked(a, mask)
    else:
        both = None if (mask := number_of(a)) is None else _masked(b, mask)
    if both is None or primitive == "and":
        return both
    return a + b - both if primitive == "or" else a + b - 2 * both


def _shifted(
    scale: Callable[[z3.ArithRef, int], z3.ArithRef], a: z3.ArithRef, b: z3.ArithRef, bits: int
) -> z3.ArithRef | None:
    if (shift := number_of(b)) is not None:
        return scale(a, 1 << shift) if 0 <= shift < bits else None
    found = a  # Any other shift gives poison.
    for n in range(1, bits):
        found = z3.If(b == n, scale(a, 1 << n), found)
    return found


def apply(primitive: str, a: z3.ArithRef, b: z3.ArithRef, bits: int) -> z3.ArithRef | None:
    """Return the result before it wraps around, or None if integers cannot express it."""
    if primitive in _PREDICATES:
        return z3.If(holds(primitive, a, b, bits), -1, 0)
    if primitive in _UNSIGNED:
        found = apply(_UNSIGNED[primitive], _unsigned(a, bits), _unsigned(b, bits), bits)
        if found is None or primitive == "uconvert":
            return found
        return z3.If(found >= 1 << bits - 1, found - (1 << bits), found)
    if primitive in ("shl", "shr"):
        return _shifted(operator.mul if primitive == "shl" else operator.truediv, a, b, bits)
    if primitive in ("and", "or", "xor"):
        return _bitwise(primitive, a, b, bits)
    return _ARITHMETIC[primitive](a, b) if primitive in _ARITHMETIC else None

"""The primitives of `computes`, `converts` and `compares`, on terms.

Sums and products are taken not to wrap around. An i1 is 1 or 0.
"""

from eggcrate.backend.solver.threads.terms import (
    INDEX,
    ONE,
    ZERO,
    Atom,
    Term,
    all_of,
    any_of,
    choice,
    is_zero,
    less,
    maximum,
    minimum,
    negation,
    nonnegative,
    number,
    quotient,
    remainder,
)

# An index with no more values than this is tried value by value, where that keeps terms affine.
MOST_CASES = 33
_WIDEST_BITWISE = 12


class NeedsCases(Exception):
    """The term is affine only for each single value of this index."""

    def __init__(self, index: Atom) -> None:
        self.index = index


def split_on(*terms: Term, always: bool = False) -> None:
    """Ask for cases on the index with the fewest values, if those are few."""
    indices = [index for term in terms for index in term.leaves_of(INDEX)]
    index = min(indices, key=lambda each: each.high - each.low, default=None)
    if index and (always or index.high - index.low < MOST_CASES):
        raise NeedsCases(index)


def _unsigned(a: Term, width: int) -> Term:
    return choice(nonnegative(a), a, a + 2**width)


def _masked(a: Term, mask: int) -> Term:
    if mask < 0:
        return a - _masked(a, ~mask)
    found = ZERO
    while mask:
        lowest = mask & -mask
        run = mask & ~(mask + lowest)
        found += remainder(quotient(a, number(lowest)), number(run // lowest + 1)) * lowest
        mask -= run
    return found


def _common_bits(a: Term, b: Term) -> Term | None:
    for one, other in ((a, b), (b, a)):
        if other.number is not None:
            return _masked(one, other.number)
    bounded = [each.high.bit_length() for each in (a, b) if each.low >= 0]
    if not bounded or min(bounded) > _WIDEST_BITWISE:
        split_on(a, b)
        return None
    found = ZERO
    for bit in (1 << n for n in range(min(bounded))):
        found += choice(is_zero(_masked(a, bit)), ZERO, _masked(b, bit))
    return found


def _logical(primitive: str, a: Term, b: Term) -> Term | None:
    if primitive == "xor":
        return choice(b, negation(a), a) if a.number is None else choice(a, negation(b), b)
    return {"and": all_of, "or": any_of}[primitive]([a, b]) if primitive in ("and", "or") else None


def _divided(primitive: str, a: Term, b: Term) -> Term | None:
    split_on(b)
    if b.high <= 0:
        return None
    if primitive == "ceildiv":
        return quotient(a + b - 1, b)
    operation = remainder if primitive in ("mod", "rem") else quotient
    if primitive in ("floordiv", "mod"):
        return operation(a, b)
    return choice(nonnegative(a), operation(a, b), -operation(-a, b))


def computed(primitive: str, a: Term, b: Term, width: int = 64) -> Term | None:
    """Return None where no term tells the result."""
    if width == 1:
        return _logical(primitive, a, b)
    if primitive.startswith("u"):
        return computed(primitive[1:], _unsigned(a, width), _unsigned(b, width), width)
    if primitive in ("add", "sub"):
        return a + b if primitive == "add" else a - b
    if primitive == "mul":
        if a.has(INDEX) and b.has(INDEX):
            split_on(a, b)
        return a * b if len(a.parts) * len(b.parts) <= 64 else None
    if primitive in ("min", "max"):
        return minimum(a, b) if primitive == "min" else maximum(a, b)
    if primitive in ("div", "floordiv", "ceildiv", "rem", "mod"):
        return _divided(primitive, a, b)
    if primitive in ("shl", "shr"):
        split_on(b, always=True)
        if b.number is None or not 0 <= b.number < width:
            return None
        return a * (1 << b.number) if primitive == "shl" else quotient(a, number(1 << b.number))
    both = _common_bits(a, b) if primitive in ("and", "or", "xor") else None
    return both and {"and": both, "or": a + b - both, "xor": a + b - both * 2}[primitive]


def converted(primitive: str, a: Term, source_width: int, width: int) -> Term:
    if source_width == 1:
        return a if primitive == "uconvert" else -a
    if width == 1:
        return is_zero(remainder(a, number(2)) - ONE)
    if width < min(source_width, 32):
        half = 1 << width - 1
        return remainder(a + half, number(2 * half)) - half
    return _unsigned(a, source_width) if primitive == "uconvert" and source_width < width else a


def compared(predicate: str, a: Term, b: Term, width: int) -> Term:
    if predicate in ("eq", "ne"):
        return is_zero(a - b) if predicate == "eq" else negation(is_zero(a - b))
    if predicate[1:] in ("gt", "le"):
        a, b = b, a
    if predicate[0] == "s":
        is_less = less(b, a) if width == 1 else less(a, b)
    elif b.low >= 0:
        is_less = all_of([nonnegative(a), less(a, b)])
    else:
        is_less = less(_unsigned(a, width), _unsigned(b, width))
    return is_less if predicate[1:] in ("lt", "gt") else negation(is_less)

"""The solver's integers against z3's own bit vectors."""

import pytest
import z3

from eggcrate.backend.solver.primitives import NEVER_WRAP, apply, number_of, wrapped

BITS = 4
NUMBERS = (-8, -3, -1, 0, 1, 2, 7)
EXPECTED = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "rem": z3.SRem,
    "udiv": z3.UDiv,
    "urem": z3.URem,
    "floordiv": lambda a, b: (z3.SignExt(2, a) - z3.SignExt(2, a % b)) / z3.SignExt(2, b),
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "shl": lambda a, b: a << b,
    "shr": lambda a, b: a >> b,
    "ushr": z3.LShR,
    "umin": lambda a, b: z3.If(z3.ULT(a, b), a, b),
    "ult": lambda a, b: z3.If(z3.ULT(a, b), a | -1, a & 0),
    "sge": lambda a, b: z3.If(a >= b, a | -1, a & 0),
}


@pytest.mark.parametrize("primitive", EXPECTED)
def test_a_primitive_gives_what_a_bit_vector_does(primitive):
    for a in NUMBERS:
        for b in NUMBERS:
            if b == 0 and ("div" in primitive or "rem" in primitive):
                continue
            found = apply(primitive, z3.IntVal(a), z3.IntVal(b), BITS)
            if "sh" in primitive and not 0 <= b < BITS:
                assert found is None
                continue
            exact = EXPECTED[primitive](z3.BitVecVal(a, BITS), z3.BitVecVal(b, BITS))
            expected = z3.simplify(z3.Extract(BITS - 1, 0, exact)).as_signed_long()
            assert number_of(found if primitive in NEVER_WRAP else wrapped(found, BITS)) == expected

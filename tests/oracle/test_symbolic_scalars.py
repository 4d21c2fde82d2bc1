"""Holds the primitives on z3's terms against those on Python's numbers."""

import math
from itertools import product
from random import Random

import pytest
import z3
from support import IS_THOROUGH

from eggcrate.oracle.numbers import ROUNDING_MODES, EitherZero, convert, edge_values, is_float
from eggcrate.oracle.scalars.definitions import (
    FLOAT_PREDICATES,
    INTEGER_PREDICATES,
    NAMES,
    Operator,
    evaluate,
    refines,
)
from eggcrate.oracle.scalars.functions import function_of
from eggcrate.oracle.symbolic.algebra import Symbolic
from eggcrate.oracle.values import POISON, Fault

INTEGERS, FLOATS = ["i1", "i8", "i64", "i128"], ["f16", "bf16", "f32", "f64"]
ROWS = 150 if IS_THOROUGH else 4
BINARY = "add sub mul and or xor shl shrs shru divs divu rems remu maxs maxu mins minu"
BINARY += " floordivs ceildivs ceildivu"
FLAGS = dict.fromkeys(("add", "sub", "mul", "shl"), "nsw nuw")
FLAGS |= dict.fromkeys(("shrs", "shru", "divs", "divu"), "exact")
ON_FLOATS = {
    1: "arith.negf math.absf math.sqrt math.ceil math.floor math.trunc math.round math.roundeven",
    2: "arith.addf arith.subf arith.mulf arith.divf arith.maximumf arith.minimumf arith.maxnumf"
    " arith.minnumf math.copysign",
    3: "math.fma math.clampf",
}


def flagged(words):
    return [frozenset(), *(frozenset([each]) for each in words.split())]


def operators():
    for of in INTEGERS:
        for name in BINARY.split():
            for flags in flagged(FLAGS.get(name, "")):
                yield Operator(f"arith.{name}i", (of, of), of, flags)
        yield from (Operator(f"math.{n}", (of,), of) for n in ("absi", "ctpop", "ctlz", "cttz"))
        yield from (Operator("arith.cmpi", (of, of), "i1", variant=p) for p in INTEGER_PREDICATES)
        yield Operator("math.ipowi", (of, of), of)
        yield Operator("arith.addui_extended", (of, of), "i1", position=1)
        yield from (Operator(f"arith.mul{s}i_extended", (of, of), of, position=1) for s in "su")
        for wide in INTEGERS[INTEGERS.index(of) + 1 :]:
            yield from (Operator(f"arith.ext{s}i", (of,), wide) for s in "su")
            yield from (Operator("arith.trunci", (wide,), of, f) for f in flagged("nsw nuw"))
        for other, s in product(FLOATS, "su"):
            yield Operator(f"arith.{s}itofp", (of,), other)
            yield Operator(f"arith.fpto{s}i", (other,), of)
    for of in FLOATS:
        for (count, names), flags in product(ON_FLOATS.items(), flagged("nnan ninf nsz")):
            yield from (Operator(name, (of,) * count, of, flags) for name in names.split())
        yield from (Operator("arith.cmpf", (of, of), "i1", variant=p) for p in FLOAT_PREDICATES)
        yield from (Operator(n, (of,), "i1") for n in sorted(NAMES) if n.startswith("math.is"))
        yield Operator("arith.select", ("i1", of, of), of)
        yield Operator("arith.extf", (of,), "f64")
        yield from (Operator("arith.truncf", ("f64",), of, variant=m) for m in ROUNDING_MODES)
    yield Operator("arith.bitcast", ("f64",), "i64")
    yield Operator("arith.bitcast", ("i64",), "f64")


def values(of):
    further = [convert(each, of) for each in (2.5, 127.9, -128.9, 256.0)]
    return [*edge_values(of), POISON, *[EitherZero(), -math.inf, -0.5] * is_float(of), *further]


def spelled(number):
    return "either zero" if isinstance(number, EitherZero) else repr(number)


def test_both_algebras_give_the_same_results():
    algebra, random = Symbolic(), Random(0)
    model = z3.Model(algebra.context)
    for op in operators():
        for _ in range(ROWS):
            row = [random.choice(values(of)) for of in op.operands]
            if op.name in ("math.copysign", "arith.bitcast") and row[-1] != row[-1]:
                continue  # A NaN may have the bits of any NaN.
            try:
                expected = spelled(function_of(op)(*row))
            except Fault as fault:
                expected = fault.message
            result, faults, _ = evaluate(algebra, op, list(map(algebra.constant, row, op.operands)))
            happen = [message for c, message in faults if z3.is_true(model.eval(algebra.truth(c)))]
            found = happen[0] if happen else spelled(algebra.read(model, result, op.result))
            assert found == expected, (op, row)


@pytest.mark.parametrize(
    ("new", "old", "holds"),
    [
        (1.0, POISON, True),
        (POISON, 1.0, False),
        (math.nan, -math.nan, True),
        (-0.0, 0.0, False),
        (-0.0, EitherZero(), True),
        (1.0, EitherZero(), False),
        (EitherZero(), 0.0, False),
    ],
)
def test_what_refines_what(new, old, holds):
    algebra = Symbolic()
    truth = refines(algebra, "f32", algebra.constant(new, "f32"), algebra.constant(old, "f32"))
    assert z3.is_true(z3.simplify(algebra.truth(truth))) == holds


@pytest.mark.parametrize(
    ("name", "flags", "row", "expected"),
    [
        ("arith.addf", "nsz", (-0.0, 0.0), "either zero"),
        ("arith.addf", "nsz", (math.inf, 0.0), "inf"),
        ("arith.addf", "", (EitherZero(), 0.0), "0.0"),
        ("arith.mulf", "", (EitherZero(), 2.0), "either zero"),
        ("arith.divf", "", (1.0, EitherZero()), "poison"),
        ("arith.divf", "nsz", (1.0, 0.0), "poison"),
    ],
)
def test_the_sign_of_a_zero_stays_open_only_while_it_matters(name, flags, row, expected):
    op = Operator(name, ("f32", "f32"), "f32", frozenset(flags.split()))
    assert spelled(function_of(op)(*row)) == expected

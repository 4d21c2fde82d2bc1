"""Holds the run on numpy's arrays against the one that goes point by point."""

import math
from collections import Counter
from functools import partial
from itertools import product
from random import Random

import numpy as np
import pytest
from support import IS_THOROUGH
from test_symbolic_scalars import operators

from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.arguments import Shaped
from eggcrate.oracle.arrays import nests
from eggcrate.oracle.arrays.lanes import packed
from eggcrate.oracle.execution import execute
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.numbers import convert, edge_values, from_bits, is_float, width_of
from eggcrate.oracle.scalars.definitions import Operator
from eggcrate.oracle.scalars.functions import function_of
from eggcrate.oracle.tracing import with_origins
from eggcrate.oracle.values import POISON, Fault

LIBRARY = {1: "exp erf tanh log log1p rsqrt sinh atanh acos", 2: "powf atan2"}


def all_operators():
    yield from (op for op in operators() if "i128" not in (*op.operands, op.result))
    for of, (count, names) in product(("f16", "f32", "f64"), LIBRARY.items()):
        yield from (Operator(f"math.{name}", (of,) * count, of) for name in names.split())
        yield Operator("math.fpowi", (of, "i8"), of)
    yield Operator("arith.truncf", ("f32",), "bf16")
    yield Operator("arith.bitcast", ("f32",), "i32", is_loose=False)


def draw(chance, of):
    if chance.random() < 0.05:
        return POISON
    bits = from_bits(chance.getrandbits(width_of(of)), of)
    small = convert(chance.uniform(-9, 9), of)
    return chance.choice([chance.choice(edge_values(of)), bits, small])


def outcome(function, *operands):
    try:
        return function(*operands)
    except Fault:
        return Fault


def test_each_scalar_operation_gives_the_same_on_arrays():
    chance = Random(0)
    for op in (each for each in all_operators() if not each.fastmath):
        function = partial(outcome, function_of(op))
        rows = [
            [draw(chance, of) for of in op.operands] for _ in range(2000 if IS_THOROUGH else 50)
        ]
        wanted = [function(*row) for row in rows]
        defined = [row for row, each in zip(rows, wanted, strict=True) if each is not Fault]
        with np.errstate(all="ignore"):
            got, of_all = (
                function(*map(packed, map(list, zip(*each, strict=True)), op.operands))
                for each in (defined, rows)
            )
        assert (of_all is Fault) == (Fault in wanted), op
        assert list(map(repr, got)) == [repr(each) for each in wanted if each is not Fault], op


ON_FLOATS = ("arith.addf", "arith.addf", "arith.mulf", "arith.subf", "arith.divf", "arith.maximumf")
ON_INTEGERS = ("arith.addi", "arith.muli", "arith.xori", "arith.shli", "arith.remsi", "arith.maxui")
FORMS = ("{a}", "{a}", "{a}", "{a}", "0", "{a} + {b}", "{a} floordiv 2", "2 - {a}")


class Generic:
    """A random linalg.generic. Some read outside an operand, or write what they read elsewhere."""

    def __init__(self, chance):
        self.chance = chance
        self.of = chance.choice(["f32", "f32", "f16", "bf16", "f64", "i8", "i32", "i64"])
        self.kind = chance.choice(["tensor", "memref"])
        self.loops = [f"d{n}" for n in range(chance.randint(1, 3))]
        self.type = f"{self.kind}<{'3x' * len(self.loops)}{self.of}>"

    def _map(self, is_plain):
        pick, results = self.chance.choice, self.chance.sample(self.loops, len(self.loops))
        if not is_plain:
            results = [pick(FORMS).format(a=each, b=pick(self.loops)) for each in results]
        return f"affine_map<({', '.join(self.loops)}) -> ({', '.join(results)})>"

    def _statement(self, n, names):
        pick, of = self.chance.choice, self.of
        a, b, v = pick(names), pick(names), f"%v{n}"
        index = f"{v}i = linalg.index {self.chance.randrange(len(self.loops))} : index\n"
        load = "tensor.extract" if self.kind == "tensor" else "memref.load"
        subscripts = ", ".join([f"{v}j"] * len(self.loops))
        form = pick(["d0", "2 - d0", "d0 mod 2", "d0 mod 2", "d0 * 2"])
        loading = f"{index}{v}j = affine.apply affine_map<(d0) -> ({form})>({v}i)\n"
        loading += f"{v} = {load} %p{pick('0012')}[{subscripts}] : {self.type}"
        test = f"{v}c = arith.{'cmpf une' if is_float(of) else 'cmpi ne'}, {a}, {b} : {of}\n"
        less = test.replace("une", "olt").replace(" ne", " slt")
        choosing = f"{less}{v} = arith.select {v}c, {a}, {pick(names)} : {of}"
        plain = f"{v} = {pick(ON_FLOATS if is_float(of) else ON_INTEGERS)} {a}, {b} : {of}"
        return pick([loading, choosing, f'{test}cf.assert {v}c, "no"\n{plain}', *[plain] * 7])

    def text(self):
        chance, count = self.chance, self.chance.choice([1, 1, 2])
        inputs = ["%p0", chance.choice(["%p1", "%p1", "%p2"])]
        outputs = ["%p2", chance.choice(["%p3", "%p3", "%p2"])][:count]
        maps = [self._map(n == 0 or chance.random() < 0.4) for n in range(2 + count)]
        if chance.random() < 0.5:
            maps[1] = maps[2]
        names = [f"%a{n}" for n in range(2 + count)]
        lines = [f"^bb0({', '.join(f'{each}: {self.of}' for each in names)}):"]
        for n in range(chance.randint(1, 4)):
            lines.append(self._statement(n, names))
            names.append(f"%v{n}")
        lines.append(f"linalg.yield {', '.join(names[-count:])} : {', '.join([self.of] * count)}")
        types, kinds = ", ".join([self.type] * count), ", ".join(['"reduction"'] * len(self.loops))
        is_tensor = self.kind == "tensor"
        arrow, results = f"-> ({types})" * is_tensor, ", ".join(["%r", "%s"][:count])
        free = f"memref.dealloc %p1 : {self.type}" * (not is_tensor and chance.random() < 0.1)
        return f"""func.func @f({", ".join(f"%p{n}: {self.type}" for n in range(4))}) {arrow} {{
          {free}
          {f"{results} =" * is_tensor} linalg.generic
            {{indexing_maps = [{", ".join(maps)}], iterator_types = [{kinds}]}}
            ins({", ".join(inputs)} : {self.type}, {self.type})
            outs({", ".join(outputs)} : {types}) {{ {chr(10).join(lines)} }} {arrow}
          return {f"{results} : {types}" * is_tensor}
        }}"""


NAMED = """
matmul | 3x5 5x4 3x4 |
batch_matmul | 2x3x5 2x5x4 2x3x4 |
batch_reduce_matmul | 2x3x5 2x5x4 3x4 |
conv_2d_nchw_fchw | 1x2x5x5 3x2x2x2 1x3x2x2 | {strides = dense<2> : vector<2xi64>, dilations = dense<2> : vector<2xi64>}
conv_2d_ngchw_gfchw | 1x2x2x3x3 2x2x2x2x2 1x2x2x2x2 |
depthwise_conv_2d_nhwc_hwc | 1x4x4x2 3x3x2 1x2x2x2 |
pooling_nchw_max | 1x2x4x4 2x2 1x2x3x3 |
pooling_nhwc_sum | 1x4x4x2 2x2 1x3x3x2 |
copy | 3x4 3x4 |
"""


def named(chance):
    name, shapes, attributes = chance.choice(NAMED.strip().splitlines()).split("|")
    kind, (old, new) = (
        chance.choice(["tensor", "memref"]),
        chance.choices(["f32", "bf16", "i8"], k=2),
    )
    *inputs, output = shapes.split()
    types = [*(f"{kind}<{each}x{old}>" for each in inputs), f"{kind}<{output}x{new}>"]
    names = [f"%p{n}" for n in range(len(types))]
    result = f"-> {types[-1]}" * (kind == "tensor")
    return f"""func.func @f({", ".join(map("{}: {}".format, names, types))}) {result} {{
      {"%r =" * bool(result)} linalg.{name} {attributes}
        ins({", ".join(names[:-1])} : {", ".join(types[:-1])}) outs({names[-1]} : {types[-1]}) {result}
      return {result.replace("->", "%r :")}
    }}"""


def argument(chance, of):
    shape, element = tuple(map(int, of.shape)), of.element.text
    share = chance.choice([0, 0, 0.1])
    usual = partial(chance.uniform, -3, 3) if is_float(element) else partial(chance.randint, 1, 9)
    count = math.prod(shape)
    return Shaped(
        [draw(chance, element) if chance.random() < share else usual() for _ in range(count)], shape
    )


def seen(record):
    faults = [(f.code, f.message, f.operation, list(f.notes)) for f in record.faults]
    return repr((record.results, record.contents)), faults, record.executed


@pytest.mark.parametrize("make", [lambda chance: Generic(chance).text(), named])
def test_both_paths_do_the_same(make, monkeypatch):
    taken, on_arrays = Counter(), nests.run_on_arrays

    def counted(m, nest):
        results = on_arrays(m, nest)
        taken[results is not None] += 1
        return results

    monkeypatch.setattr(nests, "run_on_arrays", counted)
    for seed in range((6000 if IS_THOROUGH else 300) // (4 if make is named else 1)):
        chance = Random(seed)
        text = make(chance)
        (chunk,) = read(Source("", text), False)[0].chunks
        ((function, signature),) = chunk.signatures.items()
        run = partial(
            execute, chunk, function, [argument(chance, p.type) for p in signature.parameters]
        )
        fast, plain = (
            seen(with_origins(run, function, Mode(least_array=least, traps=seed % 2)))
            for least in (1, math.inf)
        )
        assert fast == plain, text
    assert taken[True] > taken[False] / 3

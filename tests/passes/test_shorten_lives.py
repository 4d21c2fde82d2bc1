"""The phase of --plan-memory that splits, reorders and merges buffers keeps what a program does."""

import math
import re
from random import Random

import pytest
from support import IS_THOROUGH

import eggcrate
from eggcrate.backend.passes.plan_memory import driver

M, ROW = "memref<4x4xi32>", "memref<16xi32>"
MAPS = ("affine_map<(i, j) -> (i, j)>", "affine_map<(i, j) -> (j, i)>")


@pytest.fixture
def shortened(monkeypatch):
    monkeypatch.setattr(driver, "_PHASES", [driver.shorten])
    return lambda text: eggcrate.opt(text, ["insert-deallocs", "plan-memory"]).text


def peak(text):
    live, most = {}, 0
    for name, shape, freed in re.findall(
        r"(%\w+) = memref.alloc.*<([\dx]+)xi32|dealloc (%\w+)", text
    ):
        if freed:
            del live[freed]
        else:
            live[name] = 4 * math.prod(map(int, shape.split("x")))
        most = max(most, sum(live.values()))
    return most


def main(*lines, buffers="abc"):
    head = ["func.func @main() {", "%one = arith.constant 1 : i32"]
    head += (f"%{name} = memref.alloc() : {M}" for name in buffers)
    return "\n".join([*head, *lines, "return", "}\n"])


def fill(name):
    return f"linalg.fill ins(%one : i32) outs(%{name} : {M})"


def kernel(a, b, target, maps=(0, 0, 0), last="%y"):
    return f"""linalg.generic {{indexing_maps = [{", ".join(MAPS[n] for n in maps)}],
        iterator_types = ["parallel", "parallel"]}} ins(%{a}, %{b} : {M}, {M}) outs(%{target} : {M}) {{
      ^bb0(%x: i32, %y: i32, %old: i32):
        %i = linalg.index 0 : index
        %n = arith.index_cast %i : index to i32
        %s = arith.addi %x, %n : i32
        %t = arith.addi %s, {last} : i32
        linalg.yield %t : i32
      }}"""


def show(name, tag=""):
    load = f"%{name}{tag}_cell = affine.load %{name}[1, 2] : {M}"
    return f"{load}\nvector.print %{name}{tag}_cell : i32"


@pytest.mark.parametrize(
    ("lines", "buffers"),
    [
        pytest.param([fill("a"), kernel("a", "a", "b"), show("b")], 1, id="dying input"),
        pytest.param([fill("a"), kernel("a", "a", "b", (0, 1, 0)), show("b")], 2, id="transposed"),
        pytest.param([fill("a"), kernel("a", "a", "b"), show("b"), show("a")], 2, id="needed"),
        pytest.param([fill("a"), fill("b"), fill("c"), *map(show, "cab")], 1, id="fills sink"),
        pytest.param(
            [fill("a"), show("a"), fill("b"), show("b"), fill("a"), show("a", "2")], 1, id="split"
        ),
        pytest.param(
            [fill("a"), show("a"), fill("b"), show("b"), show("a", "2")], 2, id="prints keep order"
        ),
    ],
)
def test_the_peak(shortened, lines, buffers):
    text = shortened(main(*lines))
    assert peak(text) == 64 * buffers
    assert eggcrate.run(text).output == eggcrate.run(main(*lines)).output


def test_a_block_that_cannot_gain_keeps_its_bytes(shortened):
    text = main(fill("a"), "// A comment.", show("a"), f"memref.dealloc %a : {M}", buffers="a")
    assert shortened(text) == text


def test_a_load_stays_behind_its_assertion(shortened):
    text = f"""func.func @f(%i: index, %ok: i1, %one: i32) -> (i32, i32) {{
      %a = memref.alloc() : {M}
      %b = memref.alloc() : {M}
      {fill("a")}
      %first = affine.load %a[0, 0] : {M}
      vector.print %first : i32
      {fill("b")}
      %y = affine.load %b[0, 0] : {M}
      cf.assert %ok, "outside"
      %x = memref.load %a[%i, %i] : {M}
      return %x, %y : i32, i32
    }}"""
    output = shortened(text)
    assert output.index("cf.assert") < output.index("memref.load")


def test_a_result_lends_its_bytes(shortened):
    text = f"""func.func @f(%one: i32) -> {M} {{
      %a = memref.alloc() : {M}
      %b = memref.alloc() : {M}
      %c = memref.alloc() : {M}
      %r = memref.alloc() : {M}
      {fill("a")}
      {fill("b")}
      linalg.matmul ins(%a, %a : {M}, {M}) outs(%b : {M})
      {fill("r")}
      linalg.matmul ins(%b, %b : {M}, {M}) outs(%r : {M})
      return %r : {M}
    }}"""
    assert shortened(text).count("memref.alloc") == 2


def random_function(chance, number):
    names = list("abcde")
    lines = [line for name in names for line in (fill(name), kernel(name, name, name))]
    for n in range(14):
        a, b, c = chance.choices(names, k=3)
        x, y, z = chance.sample("abcde", 3)
        maps = [int(chance.random() < 0.2) for _ in range(3)]
        views = f"""%row{n} = memref.collapse_shape %{a} [[0, 1]] : {M} into {ROW}
          %v{n} = memref.expand_shape %row{n} [[0, 1]] output_shape [4, 4] : {ROW} into {M}"""
        loop = f"affine.for %k = 0 to 2 {{\n{kernel(a, b, c)}\n}}"
        line = chance.choice(
            [
                *[kernel(a, b, c), kernel(a, b, c, maps)] * 2,
                kernel(a, b, c, maps, "%old"),
                f"linalg.add ins(%{a}, %{b} : {M}, {M}) outs(%{c} : {M})",
                f"linalg.matmul ins(%{x}, %{y} : {M}, {M}) outs(%{z} : {M})",
                f"memref.copy %{a}, %{c} : {M} to {M}" if a == c or len(a + c) == 2 else fill(a),
                f"affine.store %one, %{a}[1, 2] : {M}",
                f"func.call @touch(%{a}) : ({M}) -> ()" if n % 4 == 0 else fill(a),
                show(a, n),
                views,
                loop,
            ]
        )
        lines.append(line)
        names += [f"v{n}"] * (line is views)
    shown, result = chance.sample("abcde", 2)
    text = main(*lines, show(shown), buffers="abcde").replace("@main()", f"@f{number}() -> {M}")
    return text.replace("\nreturn\n", f"\nreturn %{result} : {M}\n")


def test_random_programs_print_the_same():
    count = 200 if IS_THOROUGH else 8
    calls = (f"%r{n} = func.call @f{n}() : () -> {M}\n{show(f'r{n}')}" for n in range(count))
    touch = f"func.func private @touch(%m: {M}) {{\n{kernel('m', 'm', 'm')}\nreturn\n}}\n"
    functions = (random_function(Random(n), n) for n in range(count))
    text = "".join([touch, *functions, main(*calls, buffers="")])
    planned = eggcrate.opt(text, ["insert-deallocs", "plan-memory"]).text
    assert eggcrate.run(planned).output == eggcrate.run(text).output
    assert planned.count("memref.view") > 5 * count

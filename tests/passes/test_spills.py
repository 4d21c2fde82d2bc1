import random
import re

import pytest

import eggcrate

SIZES = (4, 8, 16, 16)


def memref(size):
    return f"memref<{size}xi32, 1>"


def function(seed, name, callee=None):
    """Buffers that are filled, viewed, updated in loops and branches, lent to callees and read."""
    rng, lines, names = random.Random(seed), [], []

    def step(n, depth):
        value, of, size = rng.choice(names)
        at = f"%c{rng.randrange(4)}"
        match rng.randrange(8 if depth < 2 else 6):
            case 0:
                return f"linalg.fill ins(%k{rng.randrange(3)} : i32) outs({value} : {of})"
            case 1 if size:
                return f"func.call @pin{size}({value}) : ({of}) -> ()"
            case 2 if callee:
                return f"func.call @{callee}(%p, %out) : (i1, memref<i32>) -> ()"
            case 3:
                other, its, _ = rng.choice(names)
                return (
                    f"%v{n} = memref.load {value}[{at}] : {of}\n"
                    f"memref.store %v{n}, {other}[%c1] : {its}"
                )
            case 6:
                return f"scf.for %i{n} = %c0 to %c3 step %c1 {{\n{step(n + 100, depth + 1)}\n}}"
            case 7:
                then, otherwise = step(n + 100, depth + 1), step(n + 100, depth + 1)
                return f"scf.if %p {{\n{then}\n}} else {{\n{otherwise}\n}}"
        return (
            f"%v{n} = memref.load {value}[{at}] : {of}\n"
            f"func.call @observe(%v{n}, %out) : (i32, memref<i32>) -> ()"
        )

    for n in range(18):
        if n < 2 or rng.random() < 0.15:
            names.append((f"%b{n}", of := memref(size := rng.choice(SIZES)), size))
            lines += [
                f"%b{n} = memref.alloc() {{alignment = {rng.choice((4, 4, 16))}}} : {of}",
                f"linalg.fill ins(%k{n % 3} : i32) outs(%b{n} : {of})",
            ]
        elif rng.random() < 0.15:
            (value, of, _), part = rng.choice(names), "memref<4xi32, strided<[1]>, 1>"
            lines.append(f"%w{n} = memref.subview {value}[0] [4] [1] : {of} to {part}")
            names.append((f"%w{n}", part, 0))
        else:
            lines.append(step(n, 0))
    constants = [f"%c{n} = arith.constant {n} : index" for n in range(4)]
    constants += (f"%k{n} = arith.constant {n + 2} : i32" for n in range(3))
    body = "\n".join(constants + lines)
    return f"func.func @{name}(%p: i1, %out: memref<i32>) {{\n{body}\nreturn\n}}\n"


HELPERS = """
func.func private @observe(%x: i32, %out: memref<i32>) {
  %k = arith.constant 31 : i32
  %old = memref.load %out[] : memref<i32>
  %scaled = arith.muli %old, %k : i32
  %new = arith.addi %scaled, %x : i32
  memref.store %new, %out[] : memref<i32>
  return
}
""" + "".join(
    f"""
func.func private @pin{size}(%m: {memref(size)}) {{
  %x = affine.load %m[1] : {memref(size)}
  %y = arith.addi %x, %x : i32
  affine.store %y, %m[2] : {memref(size)}
  return
}}
"""
    for size in sorted(set(SIZES))
)

MAIN = """
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %zero = arith.constant 0 : i32
  %out = memref.alloca() : memref<i32>
  memref.store %zero, %out[] : memref<i32>
  CALLS
  %hash = memref.load %out[] : memref<i32>
  vector.print %hash : i32
  return
}
"""


def program(seeds):
    pairs = (function(n, f"inner{n}") + function(-n, f"outer{n}", f"inner{n}") for n in seeds)
    calls = "".join(
        f"call @outer{n}({p}, %out) : (i1, memref<i32>) -> ()\n"
        for n in seeds
        for p in ("%true", "%false")
    )
    return HELPERS + "".join(pairs) + MAIN.replace("CALLS", calls)


def planned(text, limit, options=None):
    options = options or eggcrate.Options(memory_limits={1: limit})
    return eggcrate.opt(text, ["insert-deallocs", "plan-memory"], options)


def spills(result):
    return [each.message for each in result.diagnostics if each.code == "buffer-spill"]


def test_spilled_programs_fit_and_compute_the_same():
    text, options = program([1]), eggcrate.Options(memory_limits={1: 128})
    assert "memory-budget" in {each.code for each in eggcrate.check(text, options)}
    result = planned(text, 128)
    assert spills(result)
    assert eggcrate.check(result.text, options) == []
    before, after = eggcrate.run(text), eggcrate.run(result.text)
    assert after.output == before.output != ""
    assert not after.diagnostics


TWO = """
func.func @main(%x: i32, %i: index) -> i32 {
  %cold = memref.alloc() : memref<16xi32, 1>
  memref.store %x, %cold[%i] : memref<16xi32, 1>
  %first = memref.load %cold[%i] : memref<16xi32, 1>
  %hot = memref.alloc() : memref<16xi32, 1>
  affine.for %n = 0 to 16 {
    affine.store %first, %hot[%n] : memref<16xi32, 1>
  }
  %second = memref.load %hot[%i] : memref<16xi32, 1>
  %j = arith.index_cast %second : i32 to index
  %y = memref.load %cold[%j] : memref<16xi32, 1>
  return %y : i32
}
"""


def test_nothing_is_spilled_that_fits():
    assert planned(TWO, 128).text == eggcrate.opt(TWO, ["insert-deallocs", "plan-memory"]).text


@pytest.mark.parametrize(
    ("rule", "way"),
    [
        ('(spill-price "access" 100)', "%cold waits in space 0"),
        (
            '(rule ((= gap (idle-between b use _))) ((union gap (parked-in b use "2" 1))))',
            "%cold waits in space 2",
        ),
    ],
)
def test_a_rule_changes_a_price_or_adds_a_way(rules, rule, way):
    (message,) = spills(planned(TWO, 64, rules(rule, memory_limits={1: 64})))
    assert re.match(way, message)


def test_alignment_makes_it_spill_what_the_sizes_alone_would_not():
    text = TWO.replace("alloc()", "alloc() {alignment = 128}")
    assert (
        eggcrate.check(text, eggcrate.Options(memory_limits={1: 128}, codes={"leak": "off"})) == []
    )
    assert len(spills(planned(text, 128))) == 1

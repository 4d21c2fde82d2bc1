"""The check of refinement: what it proves, what it refutes, and that runs never contradict it."""

import re
from collections import Counter
from itertools import product
from random import Random

import pytest
import z3
from support import IS_THOROUGH

from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.caller import globals_of
from eggcrate.oracle.execution import execute
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.judgement import EXACT, difference, is_defined, memory_difference
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.numbers import edge_values
from eggcrate.oracle.scalars.concrete import concrete
from eggcrate.oracle.symbolic.refinement import BUDGET, prove
from eggcrate.oracle.symbolic.solver import Abstract

WORDS = {
    "M": "memref<4xi32>",
    "T": "tensor<4xi32>",
    "D": "tensor<?xi32>",
    "BIG": "tensor<9999x9999xf32>",
}
OUTSIDE = """
func.func private @other(i32) -> i32
func.func private @fill(memref<4xi32>)
memref.global @g : memref<4xi32> = dense<7>
"""
CONSTANTS = """
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c4 = arith.constant 4 : index
%zero = arith.constant 0 : i32
%one = arith.constant 1 : i32
%two = arith.constant 2 : i32
%plus = arith.constant 0.0 : f32
%minus = arith.constant -0.0 : f32
"""


def entry(text):
    (chunk,) = read(Source("", text))[0].chunks
    return chunk, next(each for each in chunk.signatures if each.symbol == "f")


def function(head, body):
    """The body's statements are parted by semicolons, and %r is its result."""
    ending = f"return %r : {head.rpartition('-> ')[2]}" if "->" in head else "return"
    text = f"{OUTSIDE}func.func @f{head} {{{CONSTANTS}{body.replace(';', chr(10))}\n{ending}\n}}"
    return entry(re.sub(r"\b(?:M|T|D|BIG)\b", lambda word: WORDS[word[0]], text))


def shown(before, after, arguments):
    """Return the difference that the interpreter finds."""
    names = sorted(globals_of(before[0]).keys() & globals_of(after[0]).keys())
    mode = Mode(is_loose=True, most_steps=20_000)
    old, new = (execute(*side, arguments, mode, names) for side in (before, after))
    if not is_defined(old) or (new.ending and new.ending.code == "not-runnable"):
        return None
    return difference(old, new) or memory_difference(old, new, EXACT)


X, F = "(%x: i32, %y: i32) -> i32", "(%x: f32, %y: f32) -> f32"
IF = "%r = scf.if %c -> i32 {{ {}; scf.yield %a : i32 }} else {{ scf.yield %y : i32 }}"
TWO = "(%a: M, %b: M) -> i32"
STORES = "memref.store %one, %a[%c0] : M; memref.store %two, %b[%c0] : M;"
LOOP = "%r = scf.for %i = %c0 to {} step %c1 iter_args(%s = %x) -> i32 {{ %t = {} : i32; scf.yield %t : i32 }}"
DOUBLE = "linalg.add ins({0}, {0} : {1}, {1}) outs({0} : {1})"
SHIFTED = "%e = tensor.splat %one : T; %r = arith.shli %t, %e : T"
# The verdict, the signature, and the two bodies.
PAIRS = {
    "strength reduction": ("proved", X, "%r = arith.muli %x, %two : i32", "%r = arith.shli %x, %one : i32"),
    "signed division": ("refuted", X, "%r = arith.divsi %x, %two : i32", "%r = arith.shrsi %x, %one : i32"),
    "a flag is dropped": ("proved", X, "%r = arith.addi %x, %y overflow<nsw> : i32", "%r = arith.addi %y, %x : i32"),
    "a flag is added": ("refuted", X, "%r = arith.addi %x, %y : i32", "%r = arith.addi %x, %y overflow<nsw> : i32"),
    "poison is let in": ("refuted", X, "%r = arith.addi %x, %zero : i32", "%z = arith.muli %y, %zero : i32; %r = arith.addi %x, %z : i32"),
    "undefined before": ("proved", X, "%r = arith.divui %x, %x : i32", "%r = arith.constant 1 : i32"),
    "a dead division": ("refuted", X, "%r = arith.addi %x, %y : i32", "%d = arith.divui %x, %y : i32; %r = arith.addi %x, %y : i32"),
    "adding -0": ("proved", F, "%s = arith.addf %x, %minus : f32; %r = arith.mulf %s, %y : f32", "%r = arith.mulf %y, %x : f32"),
    "adding +0": ("refuted", F, "%s = arith.addf %x, %plus : f32; %r = arith.negf %s : f32", "%r = arith.negf %x : f32"),
    "adding +0 with nsz": ("proved", F, "%s = arith.addf %x, %plus fastmath<nsz> : f32; %r = arith.negf %s : f32", "%r = arith.negf %x : f32"),
    "inexact constants": ("refuted", F, "%k = arith.constant 0.1 : f32; %r = arith.addf %k, %k fastmath<reassoc> : f32", "%r = arith.constant 9.0 : f32"),
    "the bits of a NaN": ("refuted", "(%x: f32) -> i1", "%b = arith.bitcast %x : f32 to i32; %k = arith.constant 0x7FC00000 : i32; %r = arith.cmpi eq, %b, %k : i32", "%r = arith.constant false"),
    "if to select": ("proved", "(%c: i1, %x: i32, %y: i32) -> i32", IF.format("%a = arith.addi %x, %y : i32"), "%a = arith.addi %x, %y : i32; %r = arith.select %c, %a, %y : i32"),
    "a hoisted division": ("refuted", "(%c: i1, %x: i32, %y: i32) -> i32", IF.format("%a = arith.divui %x, %y : i32"), "%a = arith.divui %x, %y : i32; %r = arith.select %c, %a, %y : i32"),
    "if to branches": ("proved", "(%c: i1, %x: i32, %y: i32) -> i32", IF.format("%a = arith.divui %x, %y : i32"), "cf.cond_br %c, ^yes, ^end(%y : i32); ^yes:; %a = arith.divui %x, %y : i32; cf.br ^end(%a : i32); ^end(%r: i32):"),
    "a store leaves its if": ("refuted", "(%c: i1, %a: M)", "scf.if %c { memref.store %one, %a[%c0] : M }", "memref.store %one, %a[%c0] : M"),
    "a switch": ("proved", "(%n: index) -> i32", "%r = scf.index_switch %n -> i32 case 90 { scf.yield %one : i32 } default { scf.yield %two : i32 }", "%k = arith.constant 90 : index; %c = arith.cmpi eq, %n, %k : index; %r = arith.select %c, %one, %two : i32"),
    "a lost assertion": ("refuted", "(%c: i1)", 'cf.assert %c, "no"', ""),
    "a division before its assertion": ("refuted", X, '%c = arith.cmpi ne, %y, %zero : i32; cf.assert %c, "no"; %r = arith.divui %x, %y : i32', '%c = arith.cmpi ne, %y, %zero : i32; %r = arith.divui %x, %y : i32; cf.assert %c, "no"'),
    "an unrolled loop": ("proved", X, LOOP.format("%c4", "arith.addi %s, %y"), "%z = arith.shli %y, %two : i32; %r = arith.addi %x, %z : i32"),
    "unknown trips": ("bounded", "(%x: i32, %n: index) -> i32", LOOP.format("%n", "arith.addi %s, %s"), LOOP.format("%n", "arith.muli %s, %two")),
    "unknown trips and dead code": ("proved", "(%x: i32, %n: index) -> i32", "%d = arith.divui %x, %x : i32;" + LOOP.format("%n", "arith.addi %s, %x"), LOOP.format("%n", "arith.addi %x, %s")),
    "a tensor": ("proved", "(%t: T) -> T", f"%r = {DOUBLE.format('%t', 'T')} -> T", SHIFTED),
    "dynamic sizes": ("bounded", "(%t: D) -> D", f"%r = {DOUBLE.format('%t', 'D')} -> D", "%r = arith.addi %t, %t : D"),
    "a large shape": ("unknown", "(%t: BIG) -> BIG", f"%r = {DOUBLE.format('%t', 'BIG')} -> BIG", "%r = arith.addf %t, %t : BIG"),
    "any index": ("proved", "(%t: T, %i: index, %x: i32) -> i32", "%u = tensor.insert %x into %t[%i] : T; %r = tensor.extract %u[%i] : T", "%r = arith.addi %x, %zero : i32"),
    "another index": ("refuted", "(%a: M, %i: index) -> i32", "%r = affine.load %a[symbol(%i) + 1] : M", "%r = memref.load %a[%i] : M"),
    "arguments overlap": ("refuted", TWO, STORES + "%r = memref.load %a[%c0] : M", STORES + "%r = arith.constant 1 : i32"),
    "arguments do not overlap": ("proved", "(%a: M {llvm.noalias}, %b: M) -> i32", STORES + "%r = memref.load %a[%c0] : M", STORES + "%r = arith.constant 1 : i32"),
    "overlap does not matter": ("proved", TWO, STORES + "%r = memref.load %b[%c0] : M", STORES + "%r = arith.constant 2 : i32"),
    "stores change places": ("bounded", "(%a: M, %b: memref<f32>)", "memref.store %one, %a[%c0] : M; memref.store %plus, %b[] : memref<f32>", "memref.store %plus, %b[] : memref<f32>; memref.store %one, %a[%c0] : M"),
    "a copy is no alias": ("refuted", "(%a: M) -> M", "%r = memref.cast %a : M to M", "%r = memref.alloc() : M; memref.copy %a, %r : M to M"),
    "a new load": ("bounded", "(%a: M)", "", "%v = memref.load %a[%c0] : M"),
    "a new free": ("refuted", "(%a: M)", "", "memref.dealloc %a : M"),
    "a global is no constant": ("refuted", "() -> i32", "%g = memref.get_global @g : M; %r = memref.load %g[%c0] : M", "%r = arith.constant 7 : i32"),
    "a lost store to a global": ("refuted", "()", "%g = memref.get_global @g : M; memref.store %one, %g[%c0] : M", ""),
    "a call": ("proved", X, "%z = arith.addi %x, %x : i32; %r = call @other(%z) : (i32) -> i32", "%z = arith.muli %x, %two : i32; %r = call @other(%z) : (i32) -> i32"),
    "a lost call": ("refuted", "(%x: i32)", "%r = call @other(%x) : (i32) -> i32", ""),
    "a call may write": ("refuted", "() -> i32", "%a = memref.alloca() : M; memref.store %one, %a[%c0] : M; call @fill(%a) : (M) -> (); %r = memref.load %a[%c0] : M", "%a = memref.alloca() : M; memref.store %one, %a[%c0] : M; call @fill(%a) : (M) -> (); %r = arith.constant 1 : i32"),
    "prints change places": ("refuted", "(%x: i32)", "vector.print %x : i32; vector.print %one : i32", "vector.print %one : i32; vector.print %x : i32"),
    "a freed view": ("bounded", "()", "%a = memref.alloc() : M", "%a = memref.alloc() : M; %v = memref.subview %a[0] [4] [1] : M to M; memref.dealloc %v : M"),
    "a vector's bits": ("proved", "(%v: vector<2xi32>) -> vector<2xf32>", "%r = vector.bitcast %v : vector<2xi32> to vector<2xf32>", "%r = arith.bitcast %v : vector<2xi32> to vector<2xf32>"),
    "a parallel loop": ("bounded", "(%a: M)", "scf.for %i = %c0 to %c4 step %c1 { memref.store %one, %a[%i] : M }", "scf.parallel (%i) = (%c0) to (%c4) step (%c1) { memref.store %one, %a[%i] : M }"),
}  # fmt: skip
# What these rest on is poison in the interpreter, or is not among its arguments.
NOT_REPLAYED = ("inexact constants", "the bits of a NaN", "a copy is no alias", "a call may write")


@pytest.mark.parametrize("name", PAIRS)
def test_a_pair_gets_its_verdict(name):
    verdict, head, *bodies = PAIRS[name]
    before, after = (function(head, body) for body in bodies)
    proof = prove(*before, *after)
    assert proof.verdict == verdict, proof
    assert bool(proof.reason) == (verdict != "proved")
    if verdict == "refuted" and name not in NOT_REPLAYED:
        assert shown(before, after, proof.arguments), proof


def test_the_buffer_of_a_tensor_may_be_overwritten():
    after = function("(%t: M) -> M", DOUBLE.format("%t", "M") + "; %r = memref.cast %t : M to M")
    assert prove(*function("(%t: T) -> T", SHIFTED), *after).verdict == "proved"


def test_a_selection_by_elements_needs_equal_shapes():
    side = function(
        "(%c: tensor<?xi1>, %t: D, %u: D) -> D", "%r = arith.select %c, %t, %u : tensor<?xi1>, D"
    )
    assert execute(*side, [[1, 0], [1, 2], [1, 2, 3]], Mode()).ending.code == "undefined-behavior"


def test_a_small_budget_gives_no_verdict():
    _, head, *bodies = PAIRS["strength reduction"]
    before, after = (function(head, body) for body in bodies)
    assert prove(*before, *after, budget=1000).verdict == "unknown"


@pytest.mark.parametrize("name", ["add", "mul", "div"])
def test_the_laws_of_abstract_floats_hold_for_floats(name):
    algebra = Abstract()
    t, exact = algebra("f16"), getattr(concrete("f16"), name)
    t.unknown = lambda _, a, b: getattr(z3, f"fp{name.title()}")(z3.RNE(t.context), a, b, t.context)
    for a, b in product([1.0, -1.0, 0.0, -0.0, *edge_values("f16")[-5:]], repeat=2):
        found = getattr(t, name)(t.constant(a), t.constant(b))
        assert z3.simplify(found).eq(t.constant(exact(a, b))), (a, b)


KIN = [
    ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minui", "divsi", "remui", "shli"],
    ["addf", "subf", "mulf", "maximumf"],
    ["slt", "sle", "ult", "eq", "ne"],
    ["extsi", "extui"],
]


def mutant(text, chance):
    lines = text.split("\n")
    for _ in range(50):
        number = chance.randrange(len(lines))
        line, kin = lines[number], chance.choice(KIN)
        changed = chance.choice(
            [
                re.sub(rf"\b({'|'.join(kin)})\b", chance.choice(kin), line),
                re.sub(r"(arith\.\w+ (?:\w+, )?)(%\w+), (%\w+) :", r"\1\3, \2 :", line),
                re.sub(r"constant -?\d+ :", f"constant {chance.randrange(2)} :", line),
                re.sub(r"^\s*(memref\.(store|copy|dealloc)|vector\.print) .*", "", line),
                re.sub(r" overflow<.*?>| exact", "", line),
            ]
        )
        if changed != line:
            return "\n".join([*lines[:number], changed, *lines[number + 1 :]])
    return text


def verdicts_of_mutants(seeds, budget):
    generator = Generator()
    for seed in seeds:
        chance = Random(seed)
        themes = ["integers", "floats", "tensors", "updates", "buffers"]
        program = generator.program(generator.recipe(chance, themes))
        texts = [str(program), mutant(program, chance)]
        if any(read(Source("", each))[1] for each in texts):
            continue
        chance.shuffle(texts)
        before, after = map(entry, texts)
        proof = prove(*before, *after, budget)
        if proof.verdict == "proved":
            assert not any(shown(before, after, each) for each in program.inputs), (seed, *texts)
        is_replayed = proof.verdict != "refuted" or shown(before, after, proof.arguments)
        yield seed, proof, proof.verdict if is_replayed else "not replayed"


def test_no_run_contradicts_the_proof_of_a_mutant():
    seeds = range(600 if IS_THOROUGH else 30)
    counts = Counter(each[2] for each in verdicts_of_mutants(seeds, BUDGET // 20))
    assert min(counts["proved"], counts["refuted"]) >= len(seeds) // 8, counts
    assert counts["not replayed"] <= counts["refuted"] // 5, counts

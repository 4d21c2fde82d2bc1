"""The proof accepts what an allocator may do, and refuses each way of getting that wrong."""

import re
from random import Random

import pytest
from support import IS_THOROUGH
from support.tile_programs import SPLIT, chunks, generated

import eggcrate
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.execution import execute
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.tile_checker.tiles import prove

SHORTHANDS = {
    r"(%\w+) = slot": r"\1 = memref.alloca(%side, %side) : M",
    r"= (zero|get_tile)( @\d+)?": r"= arm_sme.\1\2 : S",
    r"= copy (%[\w#]+)( @\d+)?": r"= arm_sme.copy_tile \1\2 : S",
    r"= load (%\w+)( @\d+)?": r"= arm_sme.tile_load \1[%c0, %c0]\2 : M, S",
    r"\bstore (%[\w#]+) (%\w+)( @\d+)?": r"arm_sme.tile_store \1, \2[%c0, %c0]\3 : M, S",
    r"= grow (%[\w#]+) (%\w+)( @\d+)?": r"= arm_sme.outerproduct \2, \2 acc(\1)\3 : V, V",
    r"= row (%\w+) (%\w+)": r"= vector.load \1[\2, %c0] : M, V",
    r"\bloop\b": "scf.for %i = %c0 to %n step %c1",
    r"@(\d+)": r"{tile_id = \1 : i32}",
    r"\bS\b": "vector<[4]x[4]xf32>",
    r"\bV\b": "vector<[4]xf32>",
    r"\bM\b": "memref<?x?xf32>",
}


def function(body):
    text = f"""func.func private @outside()
    func.func private @harmless() {{ return }}
    func.func @f(%c: i1, %d: i1, %n: index, %v: V, %w: V, %in: M {{llvm.noalias}}, %out: M {{llvm.noalias}}, %more: M) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %vscale = vector.vscale
      %side = arith.muli %vscale, %c4 : index
      {body}
      return
    }}"""
    for short, long in SHORTHANDS.items():
        text = re.sub(short, long, text)
    return text


SWAP = """%a = load %in \n %b = zero
    %r:2 = loop iter_args(%x = %a, %y = %b) -> (S, S) {
      %z = grow %x %v
      scf.yield %y, %z : S, S
    }
    store %r#0 %out \n store %r#1 %more"""
TWO_SUMS = """%a = load %in \n %b = zero
    %r:2 = loop iter_args(%x = %a, %y = %b) -> (S, S) {
      %u = row %in %i
      %p = grow %x %u \n %q = grow %y %u
      scf.yield %p, %q : S, S
    }
    store %r#0 %out \n store %r#1 %more"""

# The program, a right allocation of it, and edits that each make that wrong.
CASES = {
    "a move": (
        "%a = load %in \n %b = grow %a %v \n store %b %out \n store %a %more",
        "%a = load %in @0 \n %k = copy %a @1 \n %b = grow %k %v @1 \n store %b %out @1 \n store %a %more @0",
        [("@1", "@0"), ("%k %v @1", "%k %v @2"), ("%k %v", "%k %w"), ("@1", "@4"), (" @0", "")],
    ),
    "mixed widths": (
        """%a = load %in \n %h = arm_sme.zero : vector<[8]x[8]xf16> \n store %a %out""",
        """%a = load %in @2 \n %h = arm_sme.zero @1 : vector<[8]x[8]xf16> \n store %a %out @2""",
        [("@1", "@0"), ("@2", "@3")],
    ),
    "a shared slot": (
        "%a = load %in \n %b = grow %a %v \n store %b %in \n %z = zero \n %e = grow %z %w \n store %e %out \n store %b %more \n store %e %more",
        """%s = slot \n %t = slot \n %a = load %in @0 \n %b = grow %a %v @0 \n store %b %in @0 \n store %b %s @0
        %z = zero @0 \n %e = grow %z %w @0 \n store %e %out @0 \n store %e %t @0
        %b2 = load %s @0 \n store %b2 %more @0 \n %e2 = load %t @0 \n store %e2 %more @0""",
        [
            ("store %e %t", "store %e %s"),
            ("store %b %s @0", ""),
            ("%s = slot", "%s = memref.alloca(%side, %c4) : M"),
            ("store %e2 %more @0", ""),
        ],
    ),
    "a reload from where it came": (
        "%a = load %in \n %z = zero \n store %z %out \n store %a %more",
        "%a = load %in @0 \n %z = zero @0 \n store %z %out @0 \n %b = load %in @0 \n store %b %more @0",
        [("%b = load %in", "%b = load %out"), ("%b = load %in @0 \n store %b", "store %a")],
    ),
    "no reload from what was overwritten through a view": (
        "%view = memref.cast %in : M to M \n %a = load %in \n %z = zero \n store %z %view \n store %a %more",
        "%view = memref.cast %in : M to M \n %a = load %in @1 \n %z = zero @0 \n store %z %view @0 \n store %a %more @1",
        [("store %a", "%b = load %in @1 \n store %b")],
    ),
    "recomputing and sinking": (
        "%z = zero \n %a = grow %z %v \n loop { store %a %out \n %t = load %in \n store %t %more }",
        "loop { %z = zero @0 \n %a = grow %z %v @0 \n store %a %out @0 \n %t = load %in @0 \n store %t %more @0 }",
        [("loop { %z = zero @0", "%z = zero @0 \n loop {"), ("%z = zero", "%z = get_tile")],
    ),
    "a select as a branch": (
        "%a = load %in \n %b = zero \n %r = arith.select %c, %a, %b : S \n store %r %out",
        """%a = load %in @0 \n %b = zero @1
        %r = scf.if %c -> S { scf.yield %a : S } else { %k = copy %b @0 \n scf.yield %k : S }
        store %r %out @0""",
        [("scf.if %c", "scf.if %d"), ("%k = copy %b @0 \n scf.yield %k", "scf.yield %b")],
    ),
    "a swap": (
        SWAP,
        """%a = load %in @0 \n %b = zero @1
        %r:2 = loop iter_args(%x = %a, %y = %b) -> (S, S) {
          %z = grow %x %v @0 \n %t = copy %z @2 \n %y2 = copy %y @0 \n %z2 = copy %t @1
          scf.yield %y2, %z2 : S, S
        }
        store %r#0 %out @0 \n store %r#1 %more @1""",
        [("%z @2", "%z @1"), ("%y @0", "%t @0"), ("to %n", "to %c4")],
    ),
    "a swap through slots, which are met in another order": (
        """%a = load %in \n %b = zero
        %r:2 = loop iter_args(%x = %a, %y = %b) -> (S, S) { scf.yield %y, %x : S, S }
        store %r#0 %out""",
        """%t = slot \n %s = slot \n %a = load %in @0 \n %b = zero @1 \n store %b %s @1
        %r = loop iter_args(%x = %a) -> S {
          %y = load %s @1 \n store %x %s @0 \n %k = copy %y @0 \n scf.yield %k : S
        }
        %e = load %s @1 \n store %r %out @0""",
        [("store %r %out @0", "store %e %out @1"), ("store %x %s @0", "store %x %t @0")],
    ),
    "a loop's value in a slot": (
        TWO_SUMS,
        """%s = slot \n %a = load %in @0 \n %b = zero @1 \n store %b %s @1
        %r = loop iter_args(%x = %a) -> S {
          %u = row %in %i
          %p = grow %x %u @0 \n %y = load %s @1 \n %q = grow %y %u @1 \n store %q %s @1
          scf.yield %p : S
        }
        store %r %out @0 \n %e = load %s @0 \n store %e %more @0""",
        [("store %q %s @1", ""), ("store %b %s @1", ""), ("store %q %s @1", "store %p %s @0")],
    ),
    "a split loop": (
        TWO_SUMS,
        """%a = load %in @0
        %r = loop iter_args(%x = %a) -> S { %u = row %in %i \n %p = grow %x %u @0 \n scf.yield %p : S }
        store %r %out @0 \n %b = zero @0
        %e = scf.for %j = %c0 to %n step %c1 iter_args(%y = %b) -> S {
          %u = row %in %j \n %q = grow %y %u @0 \n scf.yield %q : S
        }
        store %e %more @0""",
        [("%j = %c0", "%j = %c1"), ("%in %j", "%in %n"), ("%in %j", "%out %j")],
    ),
    "nested loops with the same bounds": (
        "%a = zero \n loop { scf.for %j = %c0 to %n step %c1 { %u = row %in %j \n %b = grow %a %u \n store %b %out } }",
        "loop { scf.for %j = %c0 to %n step %c1 { %u = row %in %j \n %a = zero @0 \n %b = grow %a %u @0 \n store %b %out @0 } }",
        [("%in %j", "%in %i")],
    ),
    "a spill in a rare branch": (
        "%a = load %in \n %b = grow %a %v \n loop { scf.if %c { %z = zero \n store %z %more } \n store %b %out }",
        """%s = slot \n %a = load %in @0 \n %b = grow %a %v @0 \n store %b %s @0
        %r = loop iter_args(%x = %b) -> S {
          %y = scf.if %c -> S { %z = zero @0 \n store %z %more @0 \n %k = load %s @0 \n scf.yield %k : S }
               else { scf.yield %x : S }
          store %y %out @0
          scf.yield %y : S
        }""",
        [("%k = load %s @0", "%k = load %s @1"), ("%k = load %s", "%k = load %in")],
    ),
    "a while loop": (
        """%a = load %in \n %z = zero
        %r = scf.while (%x = %z) : (S) -> S { %go = "test.more"() : () -> i1 \n scf.condition(%go) %x : S }
          do { ^bb0(%y: S): %g = grow %y %v \n scf.yield %g : S }
        store %r %out \n store %a %more""",
        """%z = zero @0
        %r:2 = scf.while (%x = %z) : (S) -> (S, S) {
          %go = "test.more"() : () -> i1 \n %a = load %in @1 \n scf.condition(%go) %x, %a : S, S
        } do { ^bb0(%y: S, %unused: S): %g = grow %y %v @0 \n scf.yield %g : S }
        store %r#0 %out @0 \n store %r#1 %more @1""",
        [("condition(%go)", "condition(%c)"), ("%v @0", "%v @1")],
    ),
    "a split edge": (
        """%a = zero \n cf.br ^head(%a : S)
        ^head(%x: S): %g = grow %x %v \n cf.cond_br %c, ^head(%g : S), ^next
        ^next: cf.cond_br %d, ^done(%g : S), ^done(%a : S)
        ^done(%r: S): store %r %out""",
        """%a = zero @0 \n cf.br ^head(%a : S)
        ^head(%x: S): %g = grow %x %v @0 \n cf.cond_br %c, ^head(%g : S), ^next
        ^next: cf.cond_br %d, ^done(%g : S), ^edge
        ^edge: %again = zero @0 \n cf.br ^done(%again : S)
        ^done(%r: S): store %r %out @0""",
        [
            ("%again = zero @0", "%again = copy %a @0"),
            ("cond_br %d", "cond_br %c"),
            ("^done(%g : S), ^edge", "^edge, ^done(%g : S)"),
        ],
    ),
    "calls": (
        "%a = load %in \n func.call @harmless() : () -> () \n %b = grow %a %v \n func.call @outside() : () -> () \n store %b %out",
        """%s = slot \n %a = load %in @0 \n func.call @harmless() : () -> () \n %b = grow %a %v @0
        store %b %s @0 \n func.call @outside() : () -> () \n %k = load %s @0 \n store %k %out @0""",
        [("%k = load %s @0 \n store %k", "store %b"), ("func.call @outside() : () -> ()", "")],
    ),
}  # fmt: skip


def flaws(before, after):
    return [flaw.message for flaw in prove(*chunks(before), *chunks(after))]


@pytest.mark.parametrize("name", CASES)
def test_only_the_right_allocation_is_proved(name):
    before, after, mistakes = CASES[name]
    assert flaws(function(before), function(after)) == []
    for old, new in mistakes:
        is_short = old in after
        wrong = function(after.replace(old, new)) if is_short else function(after).replace(old, new)
        assert flaws(function(before), wrong), (old, new)


def test_parameters_overlap_if_a_caller_passes_one_buffer_twice():
    before, after, _ = CASES["a reload from where it came"]
    caller = function("").partition("func.func @f")[2].partition(") {")[0] + ")"
    types = ", ".join(re.findall(r": ([^,){]+)", caller))

    def called(body, buffers):
        call = f"func.call @f(%c, %d, %n, %v, %w, {buffers}) : ({types}) -> ()"
        return f"{function(body)}\nfunc.func @g{caller} {{ {call}\n return }}"

    apart, twice = "%in, %out, %out", "%in, %in, %more"
    assert flaws(called(before, apart), called(after, apart)) == []
    assert flaws(called(before, twice), called(after, twice))
    assert flaws(*(function(body).replace("llvm.noalias", "") for body in (before, after)))


def mutant(text, chance):
    """Drop a store to a slot, or give an operation another slot or another tile."""
    kind = chance.choice([r".*tile_store \S+ %slot.*", r"%slot\w*(?=\[)", r"(?<=tile_id = )\d+"])
    if not (places := list(re.finditer(kind, text))):
        return text
    place, other = chance.choice(places), chance.choice(places)[0]
    return text[: place.start()] + other * ("tile_store" not in other) + text[place.end() :]


def outcome(chunk, inputs):
    entry = next(each for each in chunk.signatures if each.symbol == "f")
    record = execute(chunk, entry, inputs, Mode(traps=False))
    return repr((record.results, record.buffers))


def test_a_mutated_allocation_is_proved_only_if_it_still_runs_alike():
    programs = [generated(seed) for seed in range(2000, 2040 if IS_THOROUGH else 2003)]
    options = eggcrate.Options(split_input_file=True)
    outputs = eggcrate.opt(SPLIT.join(programs), ["allocate-tiles"], options).text.split(SPLIT)
    verdicts = []
    for program, output in zip(programs, outputs, strict=True):
        (before,) = chunks(program)
        for wrong in {mutant(output, Random(seed)) for seed in range(12)} - {output}:
            # A slot of another type makes no valid program.
            for after in read(Source("<test>", wrong))[0].chunks:
                verdicts.append(not prove(before, after))
                for inputs in program.inputs if verdicts[-1] else ():
                    assert outcome(after, inputs) == outcome(before, inputs), wrong
    assert verdicts.count(False) > 0.7 * len(verdicts) > 5

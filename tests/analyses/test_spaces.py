import re

import pytest
from support import BUFFERIZE, assert_diagnostics, facts, mlir_opt, needs_llvm, run_pass

import eggcrate

MUST_INFER = {"must_infer_memory_space": True}


def expand(text):
    """`T` is a tensor type, `in(N)` a tensor in space N, and `empty` one without a space."""
    text = re.sub(r"\bin\((\S+)\)", r"bufferization.alloc_tensor() {memory_space = \1} : T", text)
    return re.sub(r"\bT\b", "tensor<4xf32>", text.replace("= empty", "= tensor.empty() : T"))


def function(body, after=""):
    return expand(f"func.func @f(%c: i1, %i: index, %x: f32) {{\n{body}\nreturn\n}}\n{after}")


SHARING = {
    "cast": "%v = tensor.cast %a : T to tensor<?xf32>\n%r = tensor.cast %v : tensor<?xf32> to T",
    "reshapes": """%v = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : T into tensor<2x2xf32>
        %r = tensor.collapse_shape %v [[0, 1]] : tensor<2x2xf32> into T""",
    "slice": "%r = tensor.extract_slice %a[0] [4] [1] : T to T",
    "insert": "%r = tensor.insert %x into %a[%i] : T",
    "insert_slice": "%o = in(9)\n%r = tensor.insert_slice %o into %a[0] [4] [1] : T into T",
    "copy": "%r = bufferization.alloc_tensor() copy(%a) : T",
    "fill": "%r = linalg.fill ins(%x : f32) outs(%a : T) -> T",
    "named": "%o = in(9)\n%r = linalg.add ins(%o, %o : T, T) outs(%a : T) -> T",
    "map": "%o = in(9)\n%r = linalg.map { math.exp } ins(%o : T) outs(%a : T)",
    "transpose": "%o = in(9)\n%r = linalg.transpose ins(%o : T) outs(%a : T) permutation = [0]",
    "generic": """%r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : T) {
        ^bb0(%old: f32):
          linalg.yield %x : f32
        } -> T""",
    "materialize": "%o = in(9)\n%r = bufferization.materialize_in_destination %o in %a : (T, T) -> T",
    "masked_write": """%v = vector.broadcast %x : f32 to vector<4xf32>
        %m = vector.create_mask %i : vector<4xi1>
        %r = vector.mask %m { vector.transfer_write %v, %a[%i] : vector<4xf32>, T } : vector<4xi1> -> T""",
    "select": "%o = empty\n%r = arith.select %c, %o, %a : T",
    "if": "%r = scf.if %c -> T {\n%o = empty\nscf.yield %o : T\n} else {\nscf.yield %a : T\n}",
    "for_init": "%r = scf.for %k = %i to %i step %i iter_args(%t = %a) -> T {\nscf.yield %t : T\n}",
    "for_yield": "%o = empty\n%r = scf.for %k = %i to %i step %i iter_args(%t = %o) -> T {\nscf.yield %a : T\n}",
    "while": """%n, %r = scf.while (%t = %a) : (T) -> (f32, T) {
          scf.condition(%c) %x, %t : f32, T
        } do {
        ^bb0(%y: f32, %u: T):
          scf.yield %u : T
        }""",
    "forall": """%o = in(9)
        %r = scf.forall (%k) in (1) shared_outs(%t = %a) -> T {
          scf.forall.in_parallel { tensor.parallel_insert_slice %o into %t[0] [4] [1] : T into T }
        }""",
    "switch": "%r = scf.index_switch %i -> T\ncase 1 { scf.yield %a : T }\ndefault {\n%o = empty\nscf.yield %o : T }",
    "region": "%r = scf.execute_region -> T {\ncf.br ^last(%a : T)\n^last(%t: T):\nscf.yield %t : T\n}",
    "parallel": """%o = empty
        %r = scf.parallel (%k) = (%i) to (%i) step (%i) init (%o) -> T {
          scf.reduce(%a : T) {
          ^bb0(%left: T, %right: T):
            scf.reduce.return %right : T
          }
        }""",
    "affine_for": "%r = affine.for %k = 0 to 3 iter_args(%t = %a) -> T {\naffine.yield %t : T\n}",
    "affine_if": "%r = affine.if affine_set<(d) : (d >= 0)>(%i) -> T { affine.yield %a : T } else { affine.yield %a : T }",
    "branch": "%o = empty\ncf.cond_br %c, ^next(%o : T), ^next(%a : T)\n^next(%r: T):",
    "cf_switch": "%o = empty\ncf.switch %c : i1, [default: ^next(%o : T), 1: ^next(%a : T)]\n^next(%r: T):",
    "call": "%r = func.call @same(%a) : (T) -> T",
    "indirect_call": "%g = func.constant @same : (T) -> T\n%r = func.call_indirect %g(%a) : (T) -> T",
    "recursion": "%r = func.call @again(%c, %a) : (i1, T) -> T",
}
CALLEES = """
func.func private @same(%t: T) -> T {
  return %t : T
}
func.func private @again(%c: i1, %t: T) -> T {
  cf.cond_br %c, ^done, ^more
^done:
  return %t : T
^more:
  %deeper = call @again(%c, %t) : (i1, T) -> T
  return %deeper : T
}"""


def forwards(name):
    return function(f"%a = in(3)\n{SHARING[name]}", CALLEES)


def backwards(name):
    return function(
        f"%a = empty\n{SHARING[name]}\n%p = in(3)\n%j = arith.select %c, %r, %p : T", CALLEES
    )


@pytest.mark.parametrize("name", SHARING)
def test_a_space_flows_both_ways(name):
    assert facts(forwards(name), "space")["%r"] == "3"
    assert facts(backwards(name), "space")["%a"] == "3"


@needs_llvm
@pytest.mark.parametrize("name", SHARING)
def test_generic_form_has_the_same_spaces(name):
    text = backwards(name)
    generic = mlir_opt(text, "--mlir-print-op-generic")
    assert list(facts(generic, "space").values()) == list(facts(text, "space").values())


@pytest.mark.parametrize(
    "origin",
    [
        "arith.constant dense<1.0> : T",
        "tensor.from_elements %x, %x, %x, %x : T",
        "tensor.generate {\n^bb0(%k: index):\ntensor.yield %x : f32\n} : T",
        "tensor.splat %x : T",
        "bufferization.alloc_tensor() : T",
        '"vendor.make"() : () -> T',
        "vendor.make : T",
    ],
)
def test_a_fresh_tensor_takes_the_demand_or_the_default(origin):
    joined = function(f"%a = {origin}\n%p = in(2)\n%r = arith.select %c, %a, %p : T")
    assert facts(joined, "space", **MUST_INFER)["%a"] == "2"
    first, *rest = origin.split("\n")
    alone = function(
        "\n".join(
            [f"%a = {first}  // error: space-unknown", *rest, "%y = tensor.extract %a[%i] : T"]
        )
    )
    assert facts(alone, "space") == {"%a": "0"}
    assert facts(alone, "space", default_memory_space='"far"') == {"%a": '"far"'}
    assert assert_diagnostics(alone, **MUST_INFER)[-1].message == "could not infer memory space"


def test_preferences():
    text = function("""
        %one = in(1)
        %two = in(2)
        %free = empty
        %agreed = arith.addf %one, %one : T
        %chained = math.exp %agreed : T
        %half = arith.mulf %free, %two : T
        %torn = arith.addf %one, %two : T
        %after_torn = arith.addf %torn, %one : T
        %torn_again = arith.addf %after_torn, %two : T
        %last = arith.addf %torn_again, %two : T
        %late = arith.addf %chained, %half : T
        %overruled = arith.negf %one : T
        %j = arith.select %c, %overruled, %two : T
        %mask = arith.cmpf olt, %one, %one : T
        %blend = arith.select %mask, %one, %two : tensor<4xi1>, T
        %joined = tensor.concat dim(0) %two, %half : (T, T) -> tensor<8xf32>
        %start = empty
        %sum = scf.for %k = %i to %i step %i iter_args(%t = %start) -> T {
          %scaled = arith.mulf %t, %t : T
          %next = arith.addf %scaled, %one : T
          scf.yield %next : T
        }""")
    assert_diagnostics(text)
    wanted = {
        "1": "%one %agreed %chained %after_torn %mask %start %sum %t %scaled %next",
        "2": "%two %half %last %overruled %j %joined",
        "7": "%free %torn %torn_again %late %blend",
    }
    assert facts(text, "space", default_memory_space=7) == {
        v: s for s in wanted for v in wanted[s].split()
    }


CONFLICTS = {
    "inside a loop, not at the loop": """
        %r = scf.for %k = %i to %i step %i iter_args(%t = %a) -> T {
          %s = arith.select %c, %t, %b : T  // error: space-conflict
          scf.yield %s : T
        }
        %later = arith.select %c, %r, %d : T""",
    "a loop that swaps": """
        %r:2 = scf.for %k = %i to %i step %i iter_args(%t = %a, %u = %b) -> (T, T) {  // error: space-conflict
          %w = tensor.insert %x into %t[%i] : T
          %s = arith.select %c, %w, %a : T
          scf.yield %u, %w : T, T
        }""",
    "a while loop": """
        %r = scf.while (%t = %a) : (T) -> T {  // error: space-conflict
          scf.condition(%c) %t : T
        } do {
        ^bb0(%u: T):
          scf.yield %b : T
        }""",
    "the inner of two ifs": """
        %r = scf.if %c -> T {
          %s = scf.if %c -> T { scf.yield %a : T } else { scf.yield %b : T }  // error: space-conflict
          scf.yield %s : T
        } else {
          scf.yield %d : T
        }""",
    "the later branch": """
        cf.cond_br %c, ^left, ^right
        ^left:
        cf.br ^join(%a : T)
        ^right:
        cf.br ^join(%b : T)  // error: space-conflict
        ^join(%t: T):
        %s = arith.select %c, %t, %d : T""",
    "the later demand": """
        %e = empty
        %w = tensor.insert %x into %e[%i] : T
        %first = arith.select %c, %e, %a : T
        %second = arith.select %c, %w, %b : T  // error: space-conflict
        %third = arith.select %c, %second, %a : T""",
    "between two inferred tensors": """
        %e = empty
        %g = empty
        %first = arith.select %c, %e, %a : T
        %second = arith.select %c, %g, %b : T
        %both = arith.select %c, %e, %g : T  // error: space-conflict""",
    "no cascade through a free tensor": """
        %s = arith.select %c, %a, %b : T  // error: space-conflict
        %e = empty
        %t = arith.select %c, %s, %e : T
        %u = arith.select %c, %e, %d : T""",
    "two results of one if": """
        %g = in(4)
        %r:2 = scf.if %c -> (T, T) {  // error: space-conflict // error: space-conflict
          scf.yield %a, %d : T, T
        } else {
          scf.yield %b, %g : T, T
        }""",
    "independent ones in one class": """
        %s = arith.select %c, %a, %b : T  // error: space-conflict
        %t = arith.select %c, %b, %d : T  // error: space-conflict
        %u = arith.select %c, %s, %t : T""",
}


@pytest.mark.parametrize("name", CONFLICTS)
@pytest.mark.parametrize("must_infer", [False, True])
def test_a_conflict_is_reported_once_with_its_origins(name, must_infer):
    text = function(f"%a = in(1)\n%b = in(2)\n%d = in(3)\n{CONFLICTS[name]}")
    for diagnostic in assert_diagnostics(text, must_infer_memory_space=must_infer):
        assert len({note.message.split()[-1] for note in diagnostic.notes}) == 2
    spaces = facts(text, "space")
    assert [spaces["%a"], spaces["%b"], spaces["%d"]] == ["1", "2", "3"]


def test_facts_around_a_conflict():
    text = function("""
        %e = empty
        %a = in(1)
        %b = in(2)
        %ok = arith.select %c, %e, %a : T
        %bad = arith.select %c, %ok, %b : T  // error: space-conflict
        %below = tensor.insert %x into %bad[%i] : T""")
    (diagnostic,) = assert_diagnostics(text)
    assert diagnostic.message == "inconsistent memory space on true/false operands"
    assert [(n.line, n.message) for n in diagnostic.notes] == [
        (4, "%a is in memory space 1"),
        (5, "%b is in memory space 2"),
    ]
    assert facts(text, "space") == {"%e": "1", "%a": "1", "%b": "2", "%ok": "1"}


@pytest.mark.parametrize(
    "callee",
    [
        "(T)",
        "(%t: T) {\n%p = in(1)\n%s = arith.constant true\n%r = arith.select %s, %t, %p : T\nreturn\n}",
    ],
)
@pytest.mark.parametrize("callee_first", [False, True])
def test_the_later_call_conflicts(callee, callee_first):
    caller = function("""
        %a = in(1)
        %b = in(2)
        %d = in(3)
        call @g(%a) : (T) -> ()
        call @g(%b) : (T) -> ()  // error: space-conflict
        call @g(%b) : (T) -> ()
        call @g(%d) : (T) -> ()  // error: space-conflict""")
    parts = [caller, expand(f"func.func private @g{callee}\n")]
    assert_diagnostics("".join(parts[::-1] if callee_first else parts))


def test_the_later_return_conflicts():
    assert_diagnostics(
        expand("""
        func.func @f(%c: i1) -> T {
          %a = in(1)
          %b = in(2)
          cf.cond_br %c, ^one, ^two
        ^one:
          return %a : T
        ^two:
          return %b : T  // error: space-conflict
        }""")
    )


def test_an_encoding_pins_only_with_the_flag():
    text = """func.func @f(%t: tensor<4xf32, 5 : i32>) {
      %a = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32, 2>  // error: space-conflict
      %b = bufferization.alloc_tensor() {memory_space = 2 : ui64} : tensor<4xf32, 2>
      return
    }"""
    assert facts(text, "space") == {"%t": "0", "%a": "1", "%b": "2"}
    assert facts(text, "space", use_encoding_for_memory_space=True) == {"%t": "5", "%b": "2"}
    assert_diagnostics(text, use_encoding_for_memory_space=True)


def test_spellings_of_one_space_agree():
    text = expand("""
        #shared = #gpu.address_space<workgroup>
        func.func @f(%c: i1, %m: memref<4xf32, #gpu<address_space< workgroup >>>, %n: memref<4xf32, strided<[1]>>) {
          %a = in(#shared)
          %b = bufferization.to_tensor %m restrict : memref<4xf32, #shared> to T
          %r = arith.select %c, %a, %b : T
          %cast = memref.memory_space_cast %m : memref<4xf32, #shared> to memref<4xf32, 0x10>
          return
        }""")
    assert_diagnostics(text)
    spaces = facts(text, "space")
    assert (spaces["%r"], spaces["%n"], spaces["%cast"]) == (
        "#gpu.address_space<workgroup>",
        "0",
        "16",
    )


def test_only_origins_are_unknown():
    text = expand("""
        func.func private @outside(T) -> T
        func.func private @never_called(T)
        func.func @f(%c: i1, %t: T) {  // error: space-unknown
          %e = empty  // error: space-unknown
          %g = empty  // error: space-unknown
          %s = arith.select %c, %e, %g : T
          %sum = arith.addf %s, %t : T
          %r = call @outside(%sum) : (T) -> T  // error: space-unknown
          %a = in(1)
          %b = in(2)
          %torn = arith.addf %a, %b : T  // error: space-unknown
          return
        }
        func.func @itself(%t: T) {  // error: space-unknown
          call @itself(%t) : (T) -> ()
          return
        }""")
    assert_diagnostics(text, **MUST_INFER)


def test_the_pass_changes_only_what_it_must():
    text = function("""
        // A comment.
        %e = tensor.empty( %i ) {mine} : tensor<?xf32> loc("here")
        %p = bufferization.alloc_tensor(%i) {memory_space = 4 : ui64} : tensor<?xf32>
        %r = arith.select %c, %e, %p : tensor<?xf32>
        %bare = bufferization.alloc_tensor() {} : T
        %g = "tensor.empty"(%i) : (index) -> tensor<?xf32>""")
    wanted = (
        text.replace(
            "tensor.empty( %i ) {mine}",
            "bufferization.alloc_tensor( %i ) {mine, memory_space = 4 : ui64}",
        )
        .replace("{}", "{memory_space = 0 : i64}")
        .replace(
            '"tensor.empty"(%i)',
            '"bufferization.alloc_tensor"(%i) {memory_space = 0 : i64, operandSegmentSizes = array<i32: 1, 0, 0>}',
        )
    )
    assert run_pass(text, "infer-memory-spaces").text == wanted


def test_the_pass_refuses_a_conflict():
    with pytest.raises(eggcrate.InputError, match="space-conflict"):
        eggcrate.opt(
            function("%a = in(1)\n%b = in(2)\n%r = arith.select %c, %a, %b : T"),
            ["infer-memory-spaces"],
        )


@needs_llvm
@pytest.mark.parametrize("form", [[], ["--mlir-print-op-generic"]])
def test_upstream_bufferizes_mixed_spellings_after_the_pass(form):
    text = expand("""
        func.func @f(%c: i1, %i: index, %m: memref<4xf32, 1 : i32>, %n: memref<4xf32, 1>) -> (f32, f32) {
          %a = bufferization.alloc_tensor() {memory_space = 1 : ui64} : T
          %b = in(1)
          %e = empty
          %g = empty
          %unused = empty
          %t = bufferization.to_tensor %m restrict : memref<4xf32, 1 : i32> to T
          %u = bufferization.to_tensor %n restrict : memref<4xf32, 1> to T
          %ab = arith.select %c, %a, %b : T
          %et = arith.select %c, %e, %t : T
          %r = arith.select %c, %ab, %et : T
          %s = arith.select %c, %g, %u : T
          %x = tensor.extract %r[%i] : T
          %y = tensor.extract %s[%i] : T
          return %x, %y : f32, f32
        }""")
    output = run_pass(mlir_opt(text, *form), "infer-memory-spaces").text
    assert (
        mlir_opt(output, BUFFERIZE).count(
            "memref.alloc() {alignment = 64 : i64} : memref<4xf32, 1 : i32>"
        )
        == 4
    )

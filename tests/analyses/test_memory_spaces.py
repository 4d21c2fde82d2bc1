import pytest
from support import BUFFERIZE, assert_diagnostics, facts, mlir_opt, needs_llvm, run_pass
from support.tensor_programs import SHARING, backwards, expand, forwards, function

import eggcrate

MUST_INFER = {"must_infer_memory_space": True}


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
            [
                f"%a = {first}  // expected-error {{{{[space-unknown]}}}}",
                *rest,
                "%y = tensor.extract %a[%i] : T",
            ]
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
    assert_diagnostics(text, codes={"uninitialized-read": "off"})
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
          %s = arith.select %c, %t, %b : T  // expected-error {{[space-conflict]}}
          scf.yield %s : T
        }
        %later = arith.select %c, %r, %d : T""",
    "a loop that swaps": """
        %r:2 = scf.for %k = %i to %i step %i iter_args(%t = %a, %u = %b) -> (T, T) {  // expected-error {{[space-conflict]}}
          %w = tensor.insert %x into %t[%i] : T
          %s = arith.select %c, %w, %a : T
          scf.yield %u, %w : T, T
        }""",
    "a while loop": """
        %r = scf.while (%t = %a) : (T) -> T {  // expected-error {{[space-conflict]}}
          scf.condition(%c) %t : T
        } do {
        ^bb0(%u: T):
          scf.yield %b : T
        }""",
    "the inner of two ifs": """
        %r = scf.if %c -> T {
          %s = scf.if %c -> T { scf.yield %a : T } else { scf.yield %b : T }  // expected-error {{[space-conflict]}}
          scf.yield %s : T
        } else {
          scf.yield %d : T
        }""",
    "the later branch": """
        cf.cond_br %c, ^left, ^right
        ^left:
        cf.br ^join(%a : T)
        ^right:
        cf.br ^join(%b : T)  // expected-error {{[space-conflict]}}
        ^join(%t: T):
        %s = arith.select %c, %t, %d : T""",
    "the later demand": """
        %e = empty
        %w = tensor.insert %x into %e[%i] : T
        %first = arith.select %c, %e, %a : T
        %second = arith.select %c, %w, %b : T  // expected-error {{[space-conflict]}}
        %third = arith.select %c, %second, %a : T""",
    "between two inferred tensors": """
        %e = empty
        %g = empty
        %first = arith.select %c, %e, %a : T
        %second = arith.select %c, %g, %b : T
        %both = arith.select %c, %e, %g : T  // expected-error {{[space-conflict]}}""",
    "no cascade through a free tensor": """
        %s = arith.select %c, %a, %b : T  // expected-error {{[space-conflict]}}
        %e = empty
        %t = arith.select %c, %s, %e : T
        %u = arith.select %c, %e, %d : T""",
    "two results of one if": """
        %g = in(4)
        // expected-error @below {{[space-conflict]}}
        // expected-error @below {{[space-conflict]}}
        %r:2 = scf.if %c -> (T, T) {
          scf.yield %a, %d : T, T
        } else {
          scf.yield %b, %g : T, T
        }""",
    "independent ones in one class": """
        %s = arith.select %c, %a, %b : T  // expected-error {{[space-conflict]}}
        %t = arith.select %c, %b, %d : T  // expected-error {{[space-conflict]}}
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
        %bad = arith.select %c, %ok, %b : T  // expected-error {{[space-conflict]}}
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
        call @g(%b) : (T) -> ()  // expected-error {{[space-conflict]}}
        call @g(%b) : (T) -> ()
        call @g(%d) : (T) -> ()  // expected-error {{[space-conflict]}}""")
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
          return %b : T  // expected-error {{[space-conflict]}}
        }""")
    )


def test_an_encoding_pins_only_with_the_flag():
    text = """func.func @f(%t: tensor<4xf32, 5 : i32>) {
      %a = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32, 2>  // expected-error {{[space-conflict]}}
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
        func.func @f(%c: i1, %t: T) {  // expected-error {{[space-unknown]}}
          %e = empty  // expected-error {{[space-unknown]}}
          %g = empty  // expected-error {{[space-unknown]}}
          %s = arith.select %c, %e, %g : T
          %sum = arith.addf %s, %t : T
          %r = call @outside(%sum) : (T) -> T  // expected-error {{[space-unknown]}}
          %a = in(1)
          %b = in(2)
          %torn = arith.addf %a, %b : T  // expected-error {{[space-unknown]}}
          return
        }
        func.func @itself(%t: T) {  // expected-error {{[space-unknown]}}
          call @itself(%t) : (T) -> ()
          return
        }""")
    assert_diagnostics(text, codes={"uninitialized-read": "off"}, **MUST_INFER)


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

"""--insert-deallocs on what generated programs lack. rules/transforms/insert_deallocs tests its decisions."""

import subprocess

import pytest
from support import SHARED, mlir_opt, needs_llvm, needs_shared, run_pass

import eggcrate
from eggcrate.backend.engine.runtime.timing import measuring

SPLIT = eggcrate.Options(split_input_file=True)
# Each type, and how a buffer of it is made from %new.
LAYOUTS = [
    ("memref<?xi32>", "memref.cast %new"),
    ("memref<*xi32>", "memref.cast %new"),
    ("memref<2xi32, strided<[3], offset: 1>>", "memref.subview %new[1] [2] [3]"),
    ("memref<2xi32, strided<[?], offset: 2>>", "memref.subview %new[2] [2] [%one]"),
    ("memref<2xi32, strided<[2], offset: ?>>", "memref.subview %new[%one] [2] [2]"),
]
ANY = "memref<?xi32, strided<[?], offset: ?>>"
MAKES = """
  %one = arith.constant 1 : index
  %new = ALLOCATE() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %x = arith.index_cast %i : index to i32
    affine.store %x, %new[%i] : memref<8xi32>
  }"""


def fresh_on_one_path(number, of, view, allocate="memref.alloc"):
    made = f"\n  %view = {view} : memref<8xi32> to {of}"
    return f"""
func.func private @pick{number}(%c: i1, %p: {of}) -> {of} {{{MAKES.replace("ALLOCATE", allocate)}{made}
  %r = arith.select %c, %view, %p : {of}
  return %r : {of}
}}
func.func private @show{number}(%c: i1) {{{MAKES.replace("ALLOCATE", "memref.alloca")}{made}
  %r = call @pick{number}(%c, %view) : (i1, {of}) -> {of}
  %any = memref.cast %r : {of} to {ANY}
  %second = memref.load %any[%one] : {ANY}
  vector.print %second : i32
  return
}}"""


def all_layouts(allocate, layouts=LAYOUTS):
    functions = (fresh_on_one_path(n, *each, allocate) for n, each in enumerate(layouts))
    calls = (
        f"call @show{n}({c}) : (i1) -> ()" for n in range(len(layouts)) for c in ("%yes", "%no")
    )
    constants = "%yes = arith.constant true", "%no = arith.constant false"
    return "\n".join([*functions, "func.func @main() {", *constants, *calls, "return }\n"])


@pytest.mark.parametrize("allocate", ["memref.alloc", "gpu.alloc host_shared "])
def test_a_caller_frees_a_result_just_if_it_is_new(allocate):
    text = all_layouts(allocate)
    output = eggcrate.opt(text, ["insert-deallocs"]).text
    before, after = eggcrate.run(text), eggcrate.run(output)
    assert (after.output, list(after.diagnostics)) == (before.output, [])
    assert eggcrate.check(output) == []
    assert eggcrate.opt(output, ["insert-deallocs"]).text == output


# What each callee returns, it may have got or keep elsewhere.
STORES_THROUGH_RESULTS = """!m = memref<i32>
memref.global "private" @kept : !m = dense<1>
func.func @pick(%c: i1, %given: !m) -> (!m, !m, !m) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %d = memref.alloc() : !m
  %kept = memref.get_global @kept : !m
  %first = arith.select %c, %given, %a : !m
  %second = arith.select %c, %kept, %b : !m
  %third = arith.select %c, %d, %second : !m
  return %first, %second, %third : !m, !m, !m
}
func.func @show(%c: i1) {
  %one = arith.constant 1 : i32
  %seven = arith.constant 7 : i32
  %m = memref.alloc() : !m
  %kept = memref.get_global @kept : !m
  memref.store %one, %m[] : !m
  %r:3 = call @pick(%c, %m) : (i1, !m) -> (!m, !m, !m)
  memref.store %one, %r#2[] : !m
  memref.store %seven, %r#0[] : !m
  memref.store %seven, %r#1[] : !m
  %x = memref.load %m[] : !m
  %y = memref.load %kept[] : !m
  %z = memref.load %r#2[] : !m
  vector.print %x : i32
  vector.print %y : i32
  vector.print %z : i32
  return
}
func.func @main() {
  %no = arith.constant false
  %yes = arith.constant true
  call @show(%no) : (i1) -> ()
  call @show(%yes) : (i1) -> ()
  return
}
"""


def test_a_store_through_a_result_reaches_the_buffer_that_was_returned():
    after = eggcrate.run(eggcrate.opt(STORES_THROUGH_RESULTS, ["insert-deallocs"]).text)
    assert (after.output.split(), list(after.diagnostics)) == ([*"117771"], [])


@needs_llvm
@needs_shared
@pytest.mark.parametrize("text", [all_layouts("memref.alloc"), STORES_THROUGH_RESULTS], ids=len)
def test_upstream_compiles_the_comparisons(text):
    output = eggcrate.opt(text, ["insert-deallocs"]).text
    words = [SHARED / "tools/run-cpu"]
    done = subprocess.run(words, input=output, capture_output=True, text=True, check=False)
    assert done.stdout == eggcrate.run(text).output, done.stderr


# The program frees %a in some iterations of each kind of loop, and on some branches.
PARTLY_FREED = """func.func @main(%n: index, %k: i32) {  // Kept.
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  affine.for %i = 0 to 2 {
    %now = arith.cmpi eq, %i, %n : index
    scf.if %now { memref.dealloc %a : memref<4xf32> }
  }
  %last = scf.while (%i = %one) : (index) -> index {
    %more = arith.cmpi ult, %i, %n : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%j: index):
    scf.index_switch %j
    case 2 {
      memref.dealloc %a : memref<4xf32>
      scf.yield
    }
    default { }
    %next = arith.addi %j, %one : index
    scf.yield %next : index
  }
  cf.switch %k : i32, [default: ^join, 1: ^free, 2: ^join]
^free:
  memref.dealloc %a : memref<4xf32>
  cf.br ^join
^join:
  %size = memref.dim %a, %zero : memref<4xf32>
  return
}
"""


def test_a_flag_follows_the_programs_own_frees():
    output = run_pass(PARTLY_FREED.replace("\n", "\r\n"), "insert-deallocs").text
    assert output.count("\n") == output.count("\r\n")
    assert "// Kept." in output
    for arguments in [(0, 0), (1, 2), (2, 0), (2, 1), (3, 0), (5, 2)]:
        assert not eggcrate.run(output, arguments).diagnostics, arguments
    assert "leak" not in [each.code for each in eggcrate.check(output)]


@needs_llvm
def test_both_forms_get_the_same_frees():
    generic = mlir_opt(PARTLY_FREED, "--mlir-print-op-generic")
    both = eggcrate.opt(f"{PARTLY_FREED}// -----\n{generic}", ["insert-deallocs"], SPLIT).text
    first, second = map(mlir_opt, both.split("// -----\n"))
    assert first == second


def test_a_result_without_a_name_gets_one_and_what_cannot_be_freed_is_reported(rules):
    options = rules('(rule ((op-name o "odd.make") (result o 0 r)) ((allocates o r)))')
    text = """func.func @f() {
      memref.alloc() : memref<4xf32>
      %odd = "odd.make"() : () -> memref<4xf32>
      return }"""
    output = eggcrate.opt(text, ["insert-deallocs"], options)
    assert "%unused = memref.alloc() : memref<4xf32>\n      memref.dealloc %unused" in output.text
    assert [(each.line, each.code) for each in output.diagnostics] == [(3, "leak")]


def _live_across_loops(count):
    lines = [f"%m{n} = memref.alloc() : !m" for n in range(count)]
    lines += [f"scf.if %c {{ memref.dealloc %m{n} : !m }}" for n in range(count)]
    lines += [f"scf.for %i = %n to %n step %n {{ {_store(n)} }}" for n in range(count)]
    return ["func.func @f(%c: i1, %n: index, %x: f32) {", *lines, "return }"]


def _live_across_branches(count):
    lines = [f"%m{n} = memref.alloc() : !m" for n in range(count)]
    for n in range(count):
        lines += [f"cf.br ^l{n}", f"^l{n}:", _store(n), f"cf.cond_br %c, ^l{n}, ^d{n}", f"^d{n}:"]
    return ["func.func @f(%c: i1, %x: f32) {", *lines, "return }"]


def _many_parameters(count):
    names, types = ", ".join(f"%m{n}" for n in range(count)), ", ".join(["!m"] * count)
    parameters = ", ".join(f"%m{n}: !m" for n in range(count))
    return [
        f"func.func private @g({parameters}) -> ({types}) {{ return {names} : {types} }}",
        "func.func @f() {",
        *(f"%m{n} = memref.alloc() : !m" for n in range(count)),
        f"%r:{count} = call @g({names}) : ({types}) -> ({types})",
        "return }",
    ]


def _store(number):
    return f"memref.store %x, %m{number}[] : !m"


@pytest.mark.parametrize("shape", [_live_across_loops, _live_across_branches, _many_parameters])
def test_the_rules_match_about_ten_times_as_often_for_ten_times_the_buffers(shape):
    def matches(count):
        with measuring() as timing:
            run_pass("\n".join(["!m = memref<f32>", *shape(count)]), "insert-deallocs")
        return sum(cost.matches for cost in timing.costliest(10_000))

    assert matches(100) < 12 * matches(10)

"""The rewriter keeps what it leaves alone, and gives text that reads back."""

import re

import pytest
from support import core_corpus, mlir_opt, needs_llvm, needs_shared

import eggcrate
from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.ir import literals
from eggcrate.frontend.parser.attributes import parse_type
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.rewriter import REGION, Builder, Rewriter, is_closed, text_of
from eggcrate.frontend.source import Source

JOINS = """// The head.
func.func @f(%c: i1, %n: index, %k: i32, %x: f32) -> f32 {  // The function.
  // The loop.
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %x, %b = %x) -> (f32, f32) {
    scf.if %c {
      "test.use"(%a, %b) : (f32, f32) -> ()  // The use.
    }
    scf.yield %b, %b : f32, f32
  }
  affine.for %i = 0 to 4 { affine.if affine_set<(d0) : (d0 >= 0)>(%i) { } }
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  scf.index_switch %n
  case 1 { scf.yield }
  default { }
  scf.execute_region { scf.yield }
  memref.alloca_scope { }
  cf.switch %k : i32, [
    default: ^one,
    1: ^two(%r#1 : f32)
  ]
^one:  // The label.
  cf.cond_br %c, ^two(%x : f32), ^one
^two(%y: f32):
  return %y : f32
}
"""


def rewriter_of(text, is_split=False):
    program, _ = read(Source("<test>", text), is_split)
    return Rewriter(program), program.operations


def named(operations, name):
    return next(each for each in operations if each.name == name)


@needs_shared
def test_an_untouched_copy_keeps_every_byte():
    text = core_corpus("imex") + "\n// -----\n" + JOINS
    rewriter, operations = rewriter_of(text, is_split=True)
    for operation in filter(is_closed, operations):
        rewriter.node(operation)
    assert text_of(rewriter).text == text


def thread_a_flag(text):
    """Pass the first parameter through every region and branch."""
    rewriter, operations = rewriter_of(text)
    function = named(operations, "func.func")
    flag = rewriter.name(function.regions[0].blocks[0].arguments[0])
    for operation in operations[function.id + 1 :]:
        node = rewriter.node(operation)
        for passed in node.passed:
            passed.append(flag)
        if operation.regions:
            node.results.append(rewriter.fresh("flag", "i1"))
            is_loop = operation.name.endswith(("for", "while"))
            node.handed.extend([flag] * is_loop)
            for index in range(len(operation.regions)):
                rewriter.terminator(operation, index).handed.append(flag)
                node.regions[index][0].arguments += [rewriter.fresh("flag", "i1")] * is_loop
        for index in range(len(node.successors)):
            jump = rewriter.split_edge(operation, index)
            Builder(rewriter, jump.before).value("edge", "i1", f"arith.andi {flag}, {flag} : i1")
    for block in function.regions[0].blocks[1:]:
        rewriter.body(block).arguments.append(rewriter.fresh("flag", "i1"))
    return text_of(rewriter).text


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_values_are_added_to_every_join(line_break):
    output = thread_a_flag(JOINS.replace("\n", line_break))
    assert eggcrate.check(output) == []
    assert re.findall("//.*", output.replace("\r", "")) == re.findall("//.*", JOINS)
    assert output.count("\n") == output.count(line_break)
    assert len(eggcrate.query(output, "(flows _ %c v)")) == 14


@needs_llvm
def test_both_forms_give_the_same_program():
    generic = mlir_opt(JOINS, "--mlir-print-op-generic")
    assert mlir_opt(thread_a_flag(generic)) == mlir_opt(thread_a_flag(JOINS))


def test_a_dropped_result_renumbers_the_rest():
    rewriter, operations = rewriter_of(JOINS)
    loop = named(operations, "scf.for")
    node = rewriter.node(loop)
    node.regions[0][0].arguments.pop(1).replacement = node.handed.pop(0)
    del node.results[0], rewriter.terminator(loop, 0).handed[0]
    output = text_of(rewriter).text
    assert "%r = scf.for %i = %n to %n step %n iter_args(%b = %x) -> f32 {" in output
    assert '"test.use"(%x, %b)' in output
    assert "^two(%r : f32)" in output


def test_a_moved_operation_is_renamed_where_it_clashes():
    text = """func.func @f(%c: i1) {
      scf.if %c { %x = arith.constant 1 : i8 }  // Moved.
      %x = arith.constant 2 : i8
      return }"""
    rewriter, operations = rewriter_of(text)
    moved = rewriter.node(named(operations, "scf.if"))
    rewriter.node(operations[-1]).before.append(rewriter.clone(moved)[0][moved])
    moved.replacement = []
    output = text_of(rewriter)
    assert eggcrate.check(output.text) == []
    assert output.original(output.text.index("scf.if"))[1] == text.index("scf.if")


def test_new_regions_are_indented_like_the_old():
    rewriter, operations = rewriter_of("func.func @f(%c: i1) {\n\treturn\n}")
    flag = rewriter.name(named(operations, "func.func").regions[0].blocks[0].arguments[0])
    with Builder(rewriter, rewriter.node(operations[-1]).before).holding(
        f"scf.if {flag} {REGION}"
    ) as inner:
        inner.emit("scf.yield")
    assert "\n\tscf.if %c {\n\t\tscf.yield\n\t}" in text_of(rewriter).text


LOOP = """!buffer = memref<4xf32>
func.func @f(%m: !buffer, %n: index, %x: f32) -> f32 {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    %y = arith.addf   %a,  %x : f32 loc("sum")
    memref.store %y, %m[%i] {kept, other = 1} : !buffer
    scf.yield %y : f32
  }
  cf.br ^end(%r : f32)
^end(%z: f32 loc("end")):
  return %z : f32
}
"""


@pytest.fixture(params=["spliced", "copied"])
def loop(request):
    """Each edit must give the same text, whichever writer prints it."""
    rewriter, operations = rewriter_of(LOOP)
    if request.param == "copied":
        rewriter.node(named(operations, "func.func"))
    return rewriter, operations


def test_no_edit_gives_the_same_source():
    rewriter, _ = rewriter_of(LOOP)
    assert text_of(rewriter) is rewriter.program.source


def test_a_new_type_reaches_the_definition_and_every_use(loop):
    rewriter, operations = loop
    wide, function = parse_type("f64"), named(operations, "func.func")
    for value in rewriter.program.values:
        if value.type.text == "f32":
            rewriter.set_type(value, wide)
    inputs = [value.type for value in function.regions[0].blocks[0].arguments[:2]]
    rewriter.set_function_type(function, [*inputs, wide], [wide])
    assert text_of(rewriter).text == LOOP.replace(" f32", " f64")


def test_uses_are_replaced_and_the_definition_is_erased(loop):
    rewriter, operations = loop
    addition = named(operations, "arith.addf")
    rewriter.replace_uses(addition.results[0], rewriter.name(addition.operands[0]))
    rewriter.erase(addition)
    assert text_of(rewriter).text == re.sub(".*addf.*\n", "", LOOP).replace("%y", "%a")


def test_edits_within_an_erased_operation_go_with_it(loop):
    rewriter, operations = loop
    whole = named(operations, "scf.for")
    rewriter.set_attribute(named(operations, "arith.addf"), "new", "3")
    rewriter.replace_uses(whole.results[0], rewriter.name(whole.operands[-1]))
    rewriter.erase(whole)
    expected = re.sub(r"(?s)  %r = .*?\n  }\n", "", LOOP).replace("%r", "%x")
    assert text_of(rewriter).text == expected


def test_attributes_are_set_and_removed_in_place(loop):
    rewriter, operations = loop
    store = named(operations, "memref.store")
    rewriter.set_attribute(store, "kept", None)
    rewriter.set_attribute(store, "other", "2")
    rewriter.set_attribute(named(operations, "arith.addf"), "new", "3")
    expected = LOOP.replace("kept, other = 1", "other = 2").replace("%x : f", "%x {new = 3} : f")
    assert text_of(rewriter).text == expected


def test_an_appended_operand_leaves_the_others_as_they_are_spelled():
    text = '!t = i8\nfunc.func @f(%x: !t) {\n  "npu.use"( %x ) : (!t) -> ()\n  return\n}'
    rewriter, operations = rewriter_of(text)
    use = named(operations, "npu.use")
    rewriter.append_operand(use, rewriter.name(use.operands[0]))
    assert '"npu.use"( %x , %x) : (!t, i8) -> ()' in text_of(rewriter).text


def test_unknown_syntax_gets_no_attribute():
    rewriter, operations = rewriter_of("npu.start now")
    with pytest.raises(InvalidIR, match="it has no format"):
        rewriter.set_attribute(operations[-1], "new", "1")


def test_new_operations_get_free_names_and_their_neighbours_location(loop):
    rewriter, operations = loop
    function, addition = named(operations, "func.func"), named(operations, "arith.addf")
    operands = [*map(rewriter.name, addition.operands)]
    less = rewriter.fresh("y", "i1", scope=function)
    builder = Builder(rewriter, rewriter.replace(addition))
    builder.create("arith.cmpf", operands, [less], {"predicate": literals.integer(4)})
    builder.create("arith.select", [less, *operands], [rewriter.name(addition.results[0])], {})
    assert text_of(rewriter).text.splitlines()[3:5] == [
        '    %y_0 = arith.cmpf olt, %a, %x : f32 loc("sum")',
        '    %y = arith.select %y_0, %a, %x : f32 loc("sum")',
    ]


def test_a_result_is_handed_to_a_later_operation(loop):
    rewriter, operations = loop
    function, (result,) = named(operations, "func.func"), named(operations, "scf.for").results
    raw = rewriter.fresh("raw", "f32", scope=function)
    rewriter.replace_definition(result, raw)
    rewriter.insert(
        rewriter.after(result.owner), f"arith.negf {raw} : f32", [rewriter.name(result)]
    )
    expected = LOOP.replace("%r = ", "%raw = ").replace(
        "  cf.", "  %r = arith.negf %raw : f32\n  cf."
    )
    assert text_of(rewriter).text == expected


def test_a_name_without_a_scope_is_spelled_last(loop):
    rewriter, operations = loop
    builder = Builder(rewriter, rewriter.before(named(operations, "cf.br")))
    assert builder.index(1) is builder.index(1)
    builder.value("n", "index", f"arith.addi {builder.index(1)}, {builder.index(1)} : index")
    added = "  %c1 = arith.constant 1 : index\n  %n_0 = arith.addi %c1, %c1 : index\n"
    assert text_of(rewriter).text == LOOP.replace("  cf.", added + "  cf.")


@pytest.mark.parametrize("removed", ["arith.constant", "scf.if"])
@pytest.mark.parametrize("is_removed_first", [False, True])
def test_a_clone_outlives_its_original(removed, is_removed_first):
    text = "func.func @f(%c: i1) {\n  scf.if %c {\n    %x = arith.constant 1 : i8\n  }\n  return\n}"
    rewriter, operations = rewriter_of(text)
    original = rewriter.node(named(operations, "arith.constant"))
    if is_removed_first:
        rewriter.erase(named(operations, removed))
    rewriter.before(named(operations, "scf.if")).append(rewriter.clone(original)[0][original])
    rewriter.erase(named(operations, removed))
    output = text_of(rewriter).text
    assert output.count("%x") == 1
    assert output.splitlines()[1].strip() == "%x = arith.constant 1 : i8"

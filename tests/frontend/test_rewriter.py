"""Restructuring keeps what it leaves alone, and gives text that reads back."""

import re

import pytest
from support import core_corpus, mlir_opt, needs_llvm, needs_shared

import eggcrate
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


def tree_of(text, is_split=False):
    program, _ = read(Source("<test>", text), is_split)
    return Rewriter(program), program.operations


def named(operations, name):
    return next(each for each in operations if each.name == name)


@needs_shared
def test_an_untouched_tree_keeps_every_byte():
    text = core_corpus("imex") + "\n// -----\n" + JOINS
    tree, operations = tree_of(text, is_split=True)
    for operation in filter(is_closed, operations):
        tree.node(operation)
    assert text_of(tree).text == text


def thread_a_flag(text):
    """Pass the first parameter through every region and branch."""
    tree, operations = tree_of(text)
    function = named(operations, "func.func")
    flag = tree.name(function.regions[0].blocks[0].arguments[0])
    for operation in operations[function.id + 1 :]:
        node = tree.node(operation)
        for passed in node.passed:
            passed.append(flag)
        if operation.regions:
            node.results.append(tree.fresh("flag", "i1"))
            is_loop = operation.name.endswith(("for", "while"))
            node.handed.extend([flag] * is_loop)
            for index in range(len(operation.regions)):
                tree.terminator(operation, index).handed.append(flag)
                node.regions[index][0].arguments += [tree.fresh("flag", "i1")] * is_loop
        for index in range(len(node.successors)):
            jump = tree.split_edge(operation, index)
            Builder(tree, jump.before).value("edge", "i1", f"arith.andi {flag}, {flag} : i1")
    for block in function.regions[0].blocks[1:]:
        tree.body(block).arguments.append(tree.fresh("flag", "i1"))
    return text_of(tree).text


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
    tree, operations = tree_of(JOINS)
    loop = named(operations, "scf.for")
    node = tree.node(loop)
    node.regions[0][0].arguments.pop(1).replacement = node.handed.pop(0)
    del node.results[0], tree.terminator(loop, 0).handed[0]
    output = text_of(tree).text
    assert "%r = scf.for %i = %n to %n step %n iter_args(%b = %x) -> f32 {" in output
    assert '"test.use"(%x, %b)' in output
    assert "^two(%r : f32)" in output


def test_a_moved_operation_is_renamed_where_it_clashes():
    text = """func.func @f(%c: i1) {
      scf.if %c { %x = arith.constant 1 : i8 }  // Moved.
      %x = arith.constant 2 : i8
      return }"""
    tree, operations = tree_of(text)
    moved = tree.node(named(operations, "scf.if"))
    tree.node(operations[-1]).before.append(tree.clone(moved)[0][moved])
    moved.replacement = []
    output = text_of(tree)
    assert eggcrate.check(output.text) == []
    assert output.original(output.text.index("scf.if"))[1] == text.index("scf.if")


def test_new_regions_are_indented_like_the_old():
    tree, operations = tree_of("func.func @f(%c: i1) {\n\treturn\n}")
    flag = tree.name(named(operations, "func.func").regions[0].blocks[0].arguments[0])
    with Builder(tree, tree.node(operations[-1]).before).holding(
        f"scf.if {flag} {REGION}"
    ) as inner:
        inner.emit("scf.yield")
    assert "\n\tscf.if %c {\n\t\tscf.yield\n\t}" in text_of(tree).text

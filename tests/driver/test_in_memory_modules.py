"""Modules that xDSL or MLIR's Python bindings hold in memory, as input."""

from types import SimpleNamespace

import pytest

import eggcrate

LEAK = """\
func.func @f() {
  %m = memref.alloc() : memref<4xf32> loc("model.py":7:3)
  func.return
}
"""


def test_an_xdsl_module():
    from xdsl.context import Context
    from xdsl.dialects import builtin, func, memref
    from xdsl.parser import Parser

    context = Context()
    for dialect in (builtin.Builtin, func.Func, memref.MemRef):
        context.load_dialect(dialect)
    module = Parser(context, LEAK).parse_module()
    assert [(d.file, d.code) for d in eggcrate.check(module)] == [("<module>", "leak")]
    assert list(eggcrate.query(module, "space")) == [{"value": "@f/%m", "space": "0"}]
    freed = Parser(context, eggcrate.opt(module, ["insert-deallocs"]).text).parse_module()
    assert eggcrate.check(freed) == []


def test_a_module_of_the_bindings_is_printed_with_its_locations():
    def get_asm(*, enable_debug_info, print_generic_op_form):
        return LEAK if enable_debug_info and print_generic_op_form else ""

    (found,) = eggcrate.check(SimpleNamespace(operation=SimpleNamespace(get_asm=get_asm)))
    assert (found.code, str(found.loc)) == ("leak", "model.py:7:3")


def test_a_module_of_real_bindings():
    ir = pytest.importorskip(
        "jaxlib.mlir.ir", reason="jaxlib, which ships the bindings, is not installed"
    )
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        module = ir.Module.parse('%t = "my.make"() : () -> memref<4xf32, 3>')
    for given in (module, module.operation):
        assert [row["space"] for row in eggcrate.query(given, "space")] == ["3"]


def test_other_objects_are_refused():
    with pytest.raises(TypeError, match="a module or the text, not int"):
        eggcrate.check(3)

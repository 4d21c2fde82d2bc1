"""Modules, components and the public names, for users' rules and for ours."""

import re
import shutil

import pytest
from support import IS_THOROUGH, ROOT

import eggcrate
from eggcrate.backend.engine.language.modules import Module, exported, link
from eggcrate.backend.engine.language.sexpr import RuleError, read_nodes
from eggcrate.backend.engine.language.symbols import Namespace, Table
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.frontend.source import Source

PROGRAM = 'func.func @f() {\n  %a = "npu.load"() : () -> i32\n  return\n}'
BASE = {
    "base/module.egg": "(export loaded)",
    "base/loads.egg": """(relation loaded (Value)) (relation own (i64)) (own 1)
        (rule ((op-name o "npu.load") (result o 0 v)) ((loaded v)))""",
}
DIALECTS = sorted(ROOT.glob("rules/dialects/*.egg"))


@pytest.fixture
def load(tmp_path):
    """Writes these files, and gives the options that name just the paths that follow."""

    def write(files, *paths):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return eggcrate.Options(rules=[tmp_path / path for path in paths])

    return write


def rows(relation, options, program=PROGRAM):
    return [tuple(row) for row in eggcrate.query(program, relation, options).rows]


@pytest.mark.parametrize("named", ["app", "app/check.egg"])
def test_a_module_sees_exports_and_keeps_its_own_names(load, named):
    app = {
        "app/module.egg": "(import base)",
        "app/check.egg": "(relation own (Value)) (rule ((loaded v)) ((own v)))",
    }
    options = load(BASE | app, named)
    assert rows("app/own", options) == rows("loaded", options) == [("@f/%a",)]
    assert rows("base/own", options) == [(1,)]
    assert {"app/own", "base/own", "loaded"} < {each.name for each in eggcrate.relations(options)}


def test_a_lone_file_imports_a_module_beside_it_and_ours(load):
    text = """(import base core) (relation ordered (Value))
        (rule ((loaded v) (definition-order v _)) ((ordered v)))"""
    assert rows("ordered", load(BASE | {"my.egg": text}, "my.egg")) == [("@f/%a",)]


def test_files_outside_modules_share_their_names(load):
    files = {"a/x.egg": "(relation import (String))", "b/module.egg": '(import "text")'}
    assert rows("import", load(files, *files)) == [("text",)]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"app/x.egg": "(rule ((own n)) ((own n)))"}, "app/x.egg:1:9: .*unknown table 'own'"),
        ({"app/x.egg": "(import bse)"}, "unknown module 'bse'; did you mean 'base'"),
        ({"app/x.egg": "(export nothing)"}, "declares no 'nothing'"),
        ({"base/x.egg": "(import app)"}, "imports form a cycle: (app -> base -> app|base -> app)"),
        ({"app/x.egg": '(import "../base")'}, r"expected \(import module...\)"),
        (
            {
                "app/x.egg": "(import more)",
                "more/module.egg": "(relation loaded ()) (export loaded)",
            },
            "'loaded' is exported by 'more' and by an earlier import",
        ),
        ({"app/x.egg": "(instance nothing loaded)"}, "unknown component 'nothing'"),
        ({"app/x.egg": "(component c (a b)) (instance c loaded)"}, r"takes 2 arguments \(a b\)"),
        ({"app/x.egg": "(component c () (instance c)) (instance c)"}, "never end"),
    ],
)
def test_faults_of_modules(load, files, words):
    options = load(BASE | {"app/module.egg": "(import base)"} | files, "app")
    with pytest.raises(eggcrate.InputError, match=words):
        eggcrate.check("", options)


def test_each_instance_of_a_component_has_its_own_tables(rules):
    options = rules("""(component reach (Node edge start found)
          (relation seen (Node))
          (rule ((start n)) ((seen n)))
          (rule ((seen a) (edge a b)) ((seen b) (found b))))
        (relation up (i64 i64)) (up 1 2) (up 2 3) (relation down (i64 i64)) (down 1 0) (down 3 9)
        (relation one (i64)) (one 1) (relation above (i64)) (relation below (i64))
        (instance reach i64 up one above) (instance reach i64 down one below)""")
    assert (rows("above", options), rows("below", options)) == ([(2,), (3,)], [(0,)])


def test_a_declaration_hides_any_public_name(rules):
    options = rules("(datatype Value (one)) (relation flows (Value)) (flows (one))")
    assert rows("flows", options) == [("(one)",)]
    path = ROOT / "examples/spaces.mlir"
    assert eggcrate.check(path, options) == eggcrate.check(path) != []


@pytest.mark.parametrize("path", DIALECTS, ids=lambda path: path.stem)
def test_a_copy_of_a_dialect_file_loads_as_a_users(path, tmp_path):
    options = eggcrate.Options(rules=[shutil.copy(path, tmp_path)])
    program = ROOT / ("examples/report.mlir" if IS_THOROUGH else "examples/spaces.mlir")
    assert eggcrate.check(program, options) == eggcrate.check(program) != []


def test_each_export_is_documented_and_has_one_owner():
    exports = [each for module in Library().modules for each in module.exports.items()]
    assert [name for name, item in exports if isinstance(item, Table) and not item.summary] == []
    assert len(dict(exports)) == len(exports)


def test_the_readme_lists_each_module_after_those_that_it_imports():
    listed = re.findall(r"^\| \[`(?:\w+/)?(\w+)/`\]", (ROOT / "rules/README.md").read_text(), re.M)
    modules = [module for module in Library().modules if not module.name.endswith(".egg")]
    assert set(listed) == {"schema", "dialects", "rewrites", *(each.name for each in modules)}
    for module in modules:
        assert all(listed.index(each.name) < listed.index(module.name) for each in module.imports)


def test_two_built_in_modules_cannot_export_one_name():
    public = Namespace(schema=Library().schema.namespace)
    source = Source("module.egg", "(export twice) (relation twice (Op))")
    both = [Module(n, public.sibling(f"{n}::"), [source], read_nodes(source)) for n in "ab"]
    with pytest.raises(RuleError, match="'twice' is exported by 'a' and by 'b'"):
        exported(link(both), public)

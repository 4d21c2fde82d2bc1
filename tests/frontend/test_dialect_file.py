import json
import shutil

import pytest
from support import (
    ROOT,
    SHARED,
    command,
    facts,
    marked_place,
    mlir_opt,
    needs_llvm,
    needs_shared,
    needs_tablegen,
    records,
)
from support.commands import process

import eggcrate
from eggcrate.frontend.formats.dialect_file import read_dialect
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source

PROJECT = ROOT / "examples/project"
KERNEL = PROJECT / "kernel.mlir"


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_dialect_file_gives_syntax_and_tables(tmp_path, save):
    path = tmp_path / "формат.toml"
    path.write_bytes(save((PROJECT / "dma.toml").read_text()).encode())
    options = {"dialects": [path], "rules": [PROJECT / "dma.egg"]}
    assert [d.code for d in eggcrate.check(KERNEL)] == ["opaque-op"]
    assert eggcrate.check(KERNEL, eggcrate.Options(**options)) == []
    assert facts(KERNEL, "space", **options)["@stage/%squared"] == "2"
    (fault,) = eggcrate.check(
        KERNEL.read_text().replace("bank", "row"), eggcrate.Options(**options)
    )
    assert (fault.line, fault.notes[0].message) == (2, "expected 'bank', found 'row'")


# `¦` marks the place of the error.
FAULTS = [
    ('[op]\n¦operand = "x"', "did you mean 'operands'"),
    ('[op]\noperands = "x"\n¦syntax = "$y"', "leaves out $x"),
    ('[op]\nresults = "r"\n¦syntax = "attr-dict"', "the type of $r"),
    ('[op]\n¦syntax = "into"', "`backticks`"),
    ('[op]\n¦syntax = "(`a`"', "never closed"),
    ('[op]\n¦syntax = "(`a` | )"', "empty"),
    ('[op]\n¦syntax = "`a b`"', "not one token"),
    ('[op]\n¦syntax = "type($x)"', "cannot have the arguments"),
    ('[op]\n¦syntax = "&tail"', "unknown snippet"),
    ("[op]\n¦syntax = 3", "must be a list of strings"),
    ('[op]\n¦operands = ["x"]', "names between spaces"),
    ('[op]\n¦operands = "x, y"', "names between spaces"),
    ('[op]\n¦assemblyFormat = "$x"', "it is called 'syntax'"),
    ('[op]\nresults = "r"\n¦types = { r = "float" }', "neither a field nor a type"),
    ('[op]\nresults = "r"\n¦types = { r = "element(x)" }', "wrong arguments"),
    ('[op]\n¦traits = "isolate"', "did you mean 'isolated'"),
    ('[op]\n¦exits = { body = "results" }', "unknown field of regions"),
    ('¦[op.inner]\noperands = "x"', "quote a name with dots"),
    ("¦format-version = 2", "reads the format version 1"),
    ("[op]\noperands = ¦x", "invalid value"),
]


@pytest.mark.parametrize(("text", "words"), FAULTS)
def test_a_fault_is_reported_in_the_dialect_file(tmp_path, text, words):
    path = tmp_path / "mine.toml"
    path.write_text(text.replace("¦", ""))
    with pytest.raises(eggcrate.InputError) as caught:
        eggcrate.check("", eggcrate.Options(dialects=[path]))
    (fault,) = caught.value.diagnostics
    assert (fault.code, fault.line, fault.column) == ("invalid-dialect", *marked_place(text))
    assert words in fault.message


def test_a_dialect_file_is_read_once_so_it_may_be_a_pipe():
    flags = ["--no-config", "--dialect", "/dev/stdin", "--rules", PROJECT / "dma.egg"]
    done = process("eggcrate", "check", KERNEL, *flags, stdin=(PROJECT / "dma.toml").read_bytes())
    assert (done.returncode, done.stdout) == (0, b"")


def test_a_project_names_its_files_once(tmp_path):
    def squared(*flags, file="deep/er/kernel.mlir", cwd=tmp_path / "project", stdin=b""):
        done = command("query", file, "space", "--format=json", *flags, cwd=cwd, stdin=stdin)
        return {row["value"]: row["space"] for row in json.loads(done.stdout)}["@stage/%squared"]

    project = shutil.copytree(PROJECT, tmp_path / "project")
    (project / "deep/er").mkdir(parents=True)
    shutil.copy(KERNEL, project / "deep/er")
    assert squared(file=project / "deep/er/kernel.mlir", cwd=tmp_path) == "2"
    assert squared("--rules", "dma.egg", file="-", stdin=KERNEL.read_bytes()) == "2"
    assert squared("--no-config") == "0"
    settings = (project / "eggcrate.toml").read_text()
    (project / "eggcrate.toml").rename(project / "other.toml")
    assert squared("--config", "other.toml") == "2"
    (project / "pyproject.toml").write_text(f"[tool.eggcrate]\n{settings}")
    (project / "deep/pyproject.toml").write_text("[tool.other]\n")
    assert squared() == "2"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('rule = ["a.egg"]', "unknown key"),
        ('rules = "a.egg"', "list of paths"),
        ('rules = ["a.egg"]', "no file"),
        ('rules = ["*.egg"]', "name each one"),
        ('disable = ["leak"]', "give each code a level"),
    ],
)
def test_a_fault_is_reported_in_the_configuration(tmp_path, line, words):
    (tmp_path / "pyproject.toml").write_text(f"[tool.eggcrate]\n{line}\n")
    with pytest.raises(
        eggcrate.InputError, match=f"pyproject.toml:2:1: error: .*{words}.*invalid-config"
    ):
        eggcrate.Options().with_project(tmp_path)


DEFINITIONS = """
include "mlir/IR/OpBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Npu : Dialect { let name = "npu"; }
def Handle : TypeDef<Npu, "Handle"> { let mnemonic = "handle"; let parameters = (ins "int":$n); }
def Mode : I32EnumAttr<"Mode", "", [I32EnumAttrCase<"fast", 0>, I32EnumAttrCase<"exact", 1>]>;
def Copy : Op<Npu, "dma.copy"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$source, Arg<AnyMemRef, "", [MemWrite]>:$target,
                       Optional<Index>:$index, OptionalAttr<Mode>:$mode, UnitAttr:$eager, F32Attr:$scale);
  let results = (outs Handle:$handle, I1:$ok);
  let assemblyFormat = [{ ($mode^)? $source `to` $target oilist(`at` $index | `eager` $eager) `*` $scale
                          `:` type($source) `,` type($target) `->` type($handle) attr-dict }];
}
def Relu : Op<Npu, "relu", [Pure, Elementwise, SameOperandsAndResultType]> {
  let arguments = (ins AnyTensor:$input);
  let results = (outs AnyTensor);
  let assemblyFormat = "operands attr-dict `:` type($input)";
}
def Npu_EndOp : Op<Npu, "end", [Terminator]> { let assemblyFormat = "attr-dict"; }
def Task : Op<Npu, "task", [SingleBlockImplicitTerminator<"::npu::EndOp">]> {
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$body attr-dict";
}
def Brief : Op<Npu, "brief"> {
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$body attr-dict";
  let extraClassDeclaration = [{ static StringRef getDefaultDialect() { return "npu"; } }];
}
def Odd : Op<Npu, "odd"> { let hasCustomAssemblyFormat = 1; }
"""
PROGRAM = """func.func @f(%a: memref<4xf32>, %b: memref<4xf32, 1>, %i: index) {
  %h, %ok = npu.dma.copy exact %a to %b eager at %i * 0.5 : memref<4xf32>, memref<4xf32, 1> -> <3>
  %t = bufferization.to_tensor %b : memref<4xf32, 1> to tensor<4xf32>
  %r = npu.relu %t : tensor<4xf32>
  npu.odd ???
  npu.task {}
  npu.brief { end }
  return
}"""


@needs_tablegen
def test_import_dialect(tmp_path):
    (tmp_path / "npu.td").write_text(DEFINITIONS)
    dump = records(tmp_path / "npu.td")
    done = command("import-dialect", "-", stdin=dump, cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, b"  npu.odd: its parser is C++")
    options = {"dialects": [tmp_path / "npu.toml"], "rules": [tmp_path / "npu.egg"]}
    found = eggcrate.check(PROGRAM, eggcrate.Options(**options))
    assert {(d.line, d.code) for d in found} == {(5, "opaque-op"), (7, "opaque-op")}
    assert "npu.end" in facts(PROGRAM, "op-name", **options).values()
    assert "npu.relu" not in eggcrate.opt(PROGRAM, ["saturate"], eggcrate.Options(**options)).text
    types = facts(PROGRAM, "type-of", **options)
    assert (types["%h"], types["%ok"], types["%r"]) == ("!npu.handle<3>", "i1", "tensor<4xf32>")
    assert facts(PROGRAM, "space", **options)["%r"] == "1"
    assert list(facts(PROGRAM, "writes", **options).values()) == ["%b"]
    retained = eggcrate.query(PROGRAM, "retains", eggcrate.Options(**options))
    assert {"@f/%a", "@f/%b"} <= {row["value"] for row in retained}

    (tmp_path / "npu.egg").write_text("; My own work.")
    assert command("import-dialect", "-", stdin=dump, cwd=tmp_path).returncode == 2
    assert (tmp_path / "npu.egg").read_text() == "; My own work."
    assert command("import-dialect", "-", "--force", stdin=dump, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("dump", "words"),
    [("def X;", "not JSON"), ("[1]", "not a dump"), ('{"!instanceof": {}}', "no operation")],
)
def test_import_refuses_what_is_no_dump(dump, words):
    with pytest.raises(eggcrate.InputError, match=words):
        eggcrate.import_dialect(dump)


@needs_tablegen
@needs_llvm
@needs_shared
@pytest.mark.parametrize(
    "path", ["Tosa/IR/TosaOps.td", "XeGPU/IR/XeGPUOps.td", "LLVMIR/LLVMOps.td"]
)
def test_an_imported_upstream_dialect_reads_like_the_generic_form(path, tmp_path):
    imported = eggcrate.import_dialect(records(path))
    catalog = Catalog([read_dialect(Source("", imported.formats))])
    chunks = [
        c for f in SHARED.glob("corpus/*.other.mlir") for c in f.read_text().split("// -----\n")
    ]
    text = "// -----\n".join([c for c in sorted(chunks) if f" {imported.name}." in c][:60])

    def covered(text):
        program, diagnostics = read(Source("", text), True, catalog)
        assert {d.code for d in diagnostics} <= {"opaque-op"}
        ours = (op for op in program.operations if op.name.startswith(imported.name + "."))
        return [
            (op.name, op.operand_sizes, len(op.results))
            for op in ours
            if op.format and op.format.syntaxes
        ]

    custom = covered(text)
    assert len(custom) > 100
    assert custom == covered(mlir_opt(text, "--split-input-file", "--mlir-print-op-generic"))
    (tmp_path / "formats.toml").write_text(imported.formats)
    (tmp_path / "rules.egg").write_text(imported.rules)
    options = eggcrate.Options(
        dialects=[tmp_path / "formats.toml"], rules=[tmp_path / "rules.egg"], split_input_file=True
    )
    assert not {d.code for d in eggcrate.check(text, options)} & {"syntax", "invalid-ir"}


def test_a_table_may_be_named_with_its_dialect(tmp_path):
    (tmp_path / "npu.toml").write_text('["npu.halt"]\nsyntax = "`now`"')
    assert eggcrate.check("npu.halt now", eggcrate.Options(dialects=[tmp_path / "npu.toml"])) == []


def test_a_misspelt_operation_gets_a_hint_and_a_new_one_none():
    found = eggcrate.check("%m = memref.allc() : memref<4xf32>\nmemref.allocate_more %m")
    assert [d.message.partition(";")[2] for d in found] == [" did you mean 'memref.alloc'?", ""]

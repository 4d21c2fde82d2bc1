"""The dialects that are known only in part: what fits is read, and the rest does no harm."""

import json

import pytest
from support import SHARED, facts, mlir_opt, needs_llvm, needs_shared, needs_tablegen, records

import eggcrate
from eggcrate.frontend.formats.registry import FURTHER_DIALECTS, Catalog, is_further
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source


def in_function(body):
    parameters = "%m: memref<8xf16, 3>, %t: tensor<2xf32>, %i: index"
    return f"func.func @f({parameters}) {{\n{body}\nreturn\n}}"


@pytest.mark.parametrize(
    ("line", "codes"),
    [
        ("%v = nvgpu.ldmatrix swizzled %m[%i] : memref<8xf16, 3> -> f16", ["opaque-op"]),
        (
            "%a, %b = tosa.add %t, %t : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>",
            ["opaque-op"],
        ),
        ('"nvgpu.device_async_wait"() : () -> ()', []),
        ('"llvm.func"() ({}) {sym_name = "old", type = !llvm.func<void ()>} : () -> ()', []),
    ],
)
def test_another_spelling_is_unknown_and_keeps_its_name(line, codes):
    assert [d.code for d in eggcrate.check(in_function(line))] == codes
    program, _ = read(Source("", in_function(line)))
    (operation,) = (op for op in program.operations if is_further(op.name))
    assert operation.format is None
    assert operation.name in line


def test_a_users_format_with_other_fields_takes_the_place_of_ours(tmp_path):
    (tmp_path / "nvgpu.toml").write_text("""
        [ldmatrix]
        operands = "srcMemref first"
        results = "res"
        syntax = "$srcMemref `[` $first `]` `:` type($srcMemref) `->` type($res)"
    """)
    (tmp_path / "own.egg").write_text("(rule ((nvgpu.ldmatrix o _ m _)) ((writes o m)))")
    options = {"dialects": [tmp_path / "nvgpu.toml"], "rules": [tmp_path / "own.egg"]}
    text = in_function("""%v = nvgpu.ldmatrix %m[%i] : memref<8xf16, 3> -> f16
        %g = nvgpu.device_async_create_group""")
    assert list(facts(text, "writes", **options).values()) == ["%m"]
    assert facts(text, "reads", **options) == {}
    assert list(facts(text, "commits-dma", **options).values()) == ["cp.async"]


def test_a_users_format_with_our_fields_adds_a_spelling(tmp_path):
    (tmp_path / "nvgpu.toml").write_text("""
        [ldmatrix]
        operands = "memref indices*"
        results = "result"
        syntax = "`swizzled` $memref `[` $indices `]` `:` type($memref) `->` type($result)"
    """)
    text = in_function("%v = nvgpu.ldmatrix swizzled %m[%i] : memref<8xf16, 3> -> f16")
    assert list(facts(text, "reads", dialects=[tmp_path / "nvgpu.toml"]).values()) == ["%m"]


def test_a_rewrite_of_tosa_needs_no_dialect_file(tmp_path):
    (tmp_path / "own.egg").write_text("""(constructor tosa.abs (Expr) Expr)
        (rewrite (tosa.abs (tosa.abs x)) (tosa.abs x))""")
    text = """func.func @f(%t: tensor<2xf32>) -> tensor<2xf32> {
      %a = tosa.abs %t : (tensor<2xf32>) -> tensor<2xf32>
      %b = tosa.abs %a : (tensor<2xf32>) -> tensor<2xf32>
      return %b : tensor<2xf32>
    }"""
    output = eggcrate.opt(text, ["saturate"], eggcrate.Options(rules=[tmp_path / "own.egg"])).text
    assert output.count("tosa.abs") == 1


def test_only_the_formats_that_a_file_names_are_loaded(monkeypatch):
    asked, formats_of = set(), Catalog.formats_of
    monkeypatch.setattr(Catalog, "formats_of", lambda c, d: asked.add(d) or formats_of(c, d))
    eggcrate.check(in_function("amdgpu.lds_barrier"))
    assert asked & FURTHER_DIALECTS == {"amdgpu"}


TOKENS = """
include "mlir/IR/OpBase.td"
def Air : Dialect { let name = "air"; }
def Token : DialectType<Air, CPred<"true">, "token">, BuildableType<"token()">;
def Wait : Op<Air, "wait", []> {
  let arguments = (ins Variadic<Token>:$after);
  let results = (outs Optional<Token>:$done);
  let assemblyFormat = "custom<AsyncDependencies>(type($done), $after) attr-dict";
}
"""


@needs_tablegen
def test_an_imported_token_has_its_own_dialects_type(tmp_path):
    (tmp_path / "air.td").write_text(TOKENS)
    formats = eggcrate.import_dialect(records(tmp_path / "air.td")).formats
    assert formats.count(json.dumps("!air.async.token")) == 2


@needs_shared
@needs_llvm
def test_the_corpus_reads_like_its_generic_form():
    complete = ("nvgpu.", "amdgpu.", "tosa.", "ml_program.", "omp.")
    chunks = [
        c for f in SHARED.glob("corpus/*.other.mlir") for c in f.read_text().split("// -----\n")
    ]
    text = "// -----\n".join(c for c in sorted(chunks) if any(f" {d}" in c for d in complete))

    def shapes(text):
        program, diagnostics = read(Source("", text), split_input_file=True)
        assert {d.code for d in diagnostics} <= {"opaque-op"}
        ours = [op for op in program.operations if op.name.startswith(complete)]
        assert len(ours) > 400
        assert [op.name for op in ours if not op.format] == []
        return [
            (op.name, [*op.operand_sizes], [v.type.text for v in op.results], len(op.regions))
            for op in ours
        ]

    assert shapes(text) == shapes(mlir_opt(text, "--split-input-file", "--mlir-print-op-generic"))

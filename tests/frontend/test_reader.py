import pytest
from support import facts, marked_place
from support.samples import GENERIC, OPAQUE

import eggcrate
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source


def rows(text, relation, **options):
    return list(eggcrate.query(text, relation, eggcrate.Options(**options)).rows)


def types(text):
    return facts(text, "type-of")


def test_generic_syntax():
    assert eggcrate.check(GENERIC) == []
    assert types(GENERIC) == {
        "%a": "tuple<i32, complex<f32>>",
        "%b": "memref<?x4xf32, affine_map<(d0)[s0] -> (d0 + s0)>, 3>",
        "%r#0": "vector<2x[4]xbf16>",
        "%r#1": "tensor<*xf8E5M2>",
        "%s": "(i1) -> (() -> ())",
        "%late": '!my<"type">',
    }
    attributes = {name: text for _, name, text in rows(GENERIC, "attribute")}
    assert len(attributes) == 15
    assert [attributes[name] for name in ("int", "float", "p")] == [
        "-7",
        "0.0015 : f64",
        "array<i64: 1, -2>",
    ]
    assert [value for _, _, value in rows(GENERIC, "operand")] == ["%a", "%late", "%r#1"]
    assert eggcrate.opt(GENERIC).text == GENERIC


# `¦` marks the place of the error.
FAULTS = [
    ("syntax", "%a = tensor.empty¦( : tensor<4xf32>", "'(' is never closed"),
    ("syntax", "%a = tensor.empty() : tensor¦<4xf32", "'<' is never closed"),
    ("syntax", "%a = tensor.empty()¦) : tensor<4xf32>", "closes nothing"),
    ("syntax", '¦"a.b() : () -> ()', "string is never closed"),
    ("syntax", '"a.b"() {k = 1, ¦k = 2} : () -> ()', "given twice"),
    ("syntax", "¦nonsense", "expected an operation"),
    ("invalid-ir", "%a = arith.addi %x, ¦%y : i32", "undefined value %y"),
    (
        "invalid-ir",
        "scf.if %c { %in = arith.constant 1 : i32 }\n%a = arith.addi %x, ¦%in : i32",
        "undefined value",
    ),
    ("invalid-ir", "%a = arith.addi %x, ¦%x#1 : i32", "no result #1"),
    ("invalid-ir", "¦%x = arith.constant 1 : i32", "defined twice"),
    ("invalid-ir", "%a = arith.addi %x, ¦%c : i32", "its type is i1"),
    ("invalid-ir", "%a = arith.addi %x, ¦%a : i32", "may not have run"),
    (
        "invalid-ir",
        "cf.cond_br %c, ^a, ^b\n^a:\n%v = arith.constant 1 : i32\ncf.br ^b\n^b:\n%w = arith.addi %x, ¦%v : i32",
        "may not have run",
    ),
    ("invalid-ir", "%a = tensor.empty() : ¦!missing", "undefined alias"),
    ("invalid-ir", "cf.br ¦^nowhere\n^next:", "undefined block"),
    ("invalid-ir", "¦%a, %b = arith.addi %x, %x : i32", "1 result, but 2 named"),
    ("invalid-ir", '"a.b"(%x) : ¦() -> ()', "1 value but 0 types"),
    ("invalid-ir", '%a = "arith.addi"¦(%x) : (i32) -> i32', "1 operand cannot be (lhs, rhs)"),
    ("invalid-ir", '¦"arith.addi"(%x, %x) : (i32, i32) -> ()', "cannot have 0 results"),
    ("invalid-ir", "¦cf.br ^next\n^next(%v: i32):", "0 values for the block, which takes 1"),
    (
        "invalid-ir",
        "%a = scf.execute_region -> i32 {\n¦scf.yield %x, %x : i32, i32\n}",
        "which takes 1",
    ),
    ("invalid-ir", "%a = scf.execute_region -> i32 {\n¦scf.yield %c : i1\n}", "has i1 where"),
    ("invalid-ir", "¦%a = scf.if %c -> i32 { scf.yield %x : i32 }", "'else' must yield"),
    ("invalid-ir", "¦return %x : i32\n^next:", "which takes 0"),
    ("invalid-ir", "¦call @f(%x) : (i32) -> ()", "1 value for @f, which takes 2"),
    ("invalid-ir", "¦call @g() : () -> ()", "undefined function @g"),
]


@pytest.mark.parametrize(("code", "body", "words"), FAULTS)
def test_a_fault_names_its_place_and_cause(code, body, words):
    text = f"func.func @f(%x: i32, %c: i1) {{\n{body}\nreturn\n}}"
    (fault,) = eggcrate.check(text.replace("¦", ""))
    assert (fault.code, fault.line, fault.column) == (code, *marked_place(text))
    assert words in fault.message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("%a = arith.addi %x ¦%x : i32", "expected ','"),
        ("%a = arith.addi %x, %x¦\n%b = arith.addi %x, %x : i32", "expected ':'"),
        ("%a = arith.addi %x, %x : ¦int", "expected a type"),
        ("%a = arith.addi %x, %x : i32 ¦extra", "the end of the operation"),
        ("%a = arith.cmpi ¦less, %x, %x : i32", "one of eq, ne"),
        ("gpu.barrier\n    ¦memfence [#gpu.address_space<global>]", "the end of the operation"),
        (
            "%a = scf.if %c -> i32 {\nscf.yield ¦now %x : i32\n} else {\nscf.yield %x : i32\n}",
            "the end",
        ),
        (
            "scf.for ¦signed %i = %x to %x step %x : i32 {\n%a = arith.addi %i, %x : i32\n}",
            "a value",
        ),
        ('"gpu.wait"¦() {operandSegmentSizes = array<i32: 0, 0, 0>} : () -> ()', "segment sizes"),
    ],
)
def test_an_unknown_spelling_costs_only_its_operation(body, words):
    text = (
        f"func.func @f(%x: i32, %c: i1) {{\n{body}\n%m = memref.alloc() : memref<f32>\nreturn\n}}"
    )
    plain = text.replace("¦", "")
    warning, leak = eggcrate.check(plain)
    assert (warning.code, warning.severity, leak.code) == ("unknown-syntax", "warning", "leak")
    assert (warning.notes[0].line, warning.notes[0].column) == marked_place(text)
    assert words in warning.notes[0].message
    output = eggcrate.opt(plain, ["insert-deallocs", "saturate"])
    assert body.replace("¦", "").split("\n")[0] in output.text
    assert eggcrate.check(output.text) == [warning]
    assert list(output.diagnostics) == [warning]


def test_an_unknown_spelling_is_an_error_where_its_file_cannot_be_read():
    text = "func.func @f() {\n  %a = arith.constant 1 ; i32\n  return %b : i32\n}"
    assert [(d.line, d.code) for d in eggcrate.check(text)] == [(2, "syntax"), (3, "invalid-ir")]


@pytest.mark.parametrize(
    "entry",
    [
        'syntax = "`fenced` $memref attr-dict `:` type($memref)"',
        'operands = "buffer"\nsyntax = "`fenced` $buffer attr-dict `:` type($buffer)"',
    ],
)
def test_a_dialect_file_adds_a_spelling_to_a_built_in_operation(tmp_path, entry):
    (tmp_path / "memref.toml").write_text(f"[dealloc]\n{entry}")
    text = """func.func @f(%m: memref<f32>) {
      memref.dealloc %m : memref<f32>
      memref.dealloc fenced %m : memref<f32>
      return
    }"""
    options = eggcrate.Options(dialects=[tmp_path / "memref.toml"])
    assert [d.code for d in eggcrate.check(text, options)] == ["double-free"]
    assert [d.code for d in eggcrate.check(text)] == ["unknown-syntax"]


def test_an_unclosed_region_points_at_its_opening():
    (fault,) = eggcrate.check("func.func @f() {\n  return\n\n")
    assert (fault.line, fault.column, fault.notes[0].line, fault.notes[0].column) == (2, 9, 1, 16)


def test_unknown_syntax_keeps_its_shape():
    remarks = eggcrate.check(OPAQUE)
    assert [(d.line, d.severity, d.code) for d in remarks] == [
        (n, "remark", "opaque-op") for n in (2, 4, 7, 9, 11)
    ]
    operands = [
        (op.split("/")[1].split(":")[0], value[3:].split(":")[0])
        for op, _, value in rows(OPAQUE, "operand")
    ]
    assert [pair for pair in operands if pair[0] != "arith.select"] == [
        ("vendor.make", "%c"),
        ("vendor.loop", "%a"),
        ("yield", "%s"),
        ("yield", "%k"),
        ("vendor.jump", "%sum"),
    ]
    assert len(rows(OPAQUE, "successor")) == 1
    assert facts(OPAQUE, "space")["%t"] == "1"
    assert eggcrate.opt(OPAQUE, ["infer-memory-spaces"]).text == OPAQUE


CLEAN = """// Grüße {
func.func @"größe"(%c: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1, note = "日本語"} : tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %r = arith.select %c, %a, %e : tensor<4xf32>
  return
}
"""
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace("  ", "\t").replace(" = ", "\t=\t"),
    "no final newline": str.rstrip,
    "one line": lambda text: text.partition("\n")[2].replace("\n", " "),
    "comments anywhere": lambda text: text.replace(", ", ", // ) }\n").replace("<4x", "< // >\n4x"),
    "latin-1 comment": lambda text: text.replace("ü", "\udcfc"),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_they_are_saved(name):
    save = SAVED[name]
    data = save(CLEAN).encode("utf-8", "surrogateescape")
    assert rows(data, "space") == [(f'@"größe"/{value}', "1") for value in ("%a", "%e", "%r")]
    wanted = save(CLEAN).replace(
        "tensor.empty()", "bufferization.alloc_tensor() {memory_space = 1 : i64}"
    )
    assert eggcrate.opt(data, ["infer-memory-spaces"]).text == wanted


@pytest.mark.parametrize(
    ("data", "words"), [(CLEAN.encode("utf-16"), "UTF-8"), (b"ML\xefR\x0d", "bytecode")]
)
def test_other_encodings_are_named(data, words):
    assert words in eggcrate.check(data)[0].message


def test_chunks_are_apart_and_lines_count_from_the_top():
    chunk = "func.func @f(%t: tensor<1xi8>) {\n  return\n}\n"
    text = f"{chunk}// -----\nfunc.func @f( {{\n// -----\n{chunk}"
    options = eggcrate.Options(split_input_file=True)
    assert [(d.line, d.code) for d in eggcrate.check(text, options)] == [(5, "syntax")]
    twice = f"{chunk}// -----\n{chunk}"
    assert rows(twice, "space", split_input_file=True) == [("@f/%t:1:14", "0"), ("@f/%t:5:14", "0")]
    assert [d.message for d in eggcrate.check(twice)] == ["@f is defined twice"]
    hints = [
        [note.line for note in eggcrate.check(text)[0].notes if "--split-input" in note.message]
        for text in (twice, chunk + chunk)
    ]
    assert hints == [[chunk.count("\n") + 1], []]


def test_names():
    text = """module @m { func.func @f(%c: i1) {
      %r:2 = "a.b"() : () -> (tensor<1xi8>, tensor<1xi8>)
      scf.if %c { %t = tensor.empty() : tensor<1xi8> } else { %t = tensor.empty() : tensor<1xi8> }
      return } }"""
    assert list(facts(text, "space")) == [
        "@m::@f/%r#0",
        "@m::@f/%r#1",
        "@m::@f/%t:3:19",
        "@m::@f/%t:3:63",
    ]


def test_repeated_shapes_are_read_like_the_first():
    text = """func.func @f(%m: memref<4x4xf32>, %i: index, %j: index) {
      %a = affine.load %m[%i, %j] : memref<4x4xf32>
      %b = affine.load %m[%j, %j] : memref<4x4xf32>
      %c = affine.load %m[%j, %i] : memref<4x4xf32>
      scf.for %k = %i to %j step %i {
      }
      scf.for %l = %j to %i step %j {
        %d = affine.load %m[%l, %i] : memref<4x4xf32>
      }
      return
    }"""
    program, _ = read(Source("", text))
    operands = [" ".join(v.name for v in op.operands) for op in program.operations if op.operands]
    assert operands == ["%m %i %j", "%m %j", "%m %j %i", "%i %j %i", "%j %i %j", "%m %l %i"]
    assert all(text.startswith(value.name, value.offset) for value in program.values)


def test_deep_regions_need_no_recursion():
    depth = 3000
    text = (
        "func.func @f(%c: i1) {\n"
        + "scf.if %c {\n" * depth
        + "%t = tensor.empty() : tensor<1xi8>\n"
        + "}\n" * depth
        + "return\n}"
    )
    assert facts(text, "space") == {"%t": "0"}


def test_a_use_overrules_the_type_guessed_for_an_opaque_result():
    text = """func.func @f(%x: i32) {
      %g = vendor.address @g : (i32) -> i32
      %r = func.call_indirect %g(%x) : (i32) -> i32
      return
    }"""
    assert types(text)["%g"] == "(i32) -> i32"


@pytest.mark.parametrize(
    "body",
    [
        "%r = a.loop (%v = %x) : (i32) -> i32 {\n a.yield %v\n} do {\n^bb0(%v: i32):\n a.yield %v\n}",
        "a.loop (%v = %x) {\n^bb0(%v: i32):\n a.yield %v\n}",
        "a.split[%x] {\n a.end\n} count(%n: index) -> index {\n a.yield %n\n}",
        "a.each %item : i32 in %x { a.continue }",
        'a.declare @g(in %port "p": i32)',
        "a.function @g(%p: i32) {\n call something_else %p\n}",
        "func.call @f(%x) : !signature",
        "%t = a.run async tile (%i) in (%n = %x)",
        "a.run tile (%i) in (%n = %x)\n%i = arith.addi %x, %x : i32",
        "a.run tile (%t) in (%n = %x)\n%t = a.run tile (%t) in (%n = %x)",
        "%t = a.run (%t) in (%n = %x)",
        "a.target map(%x -> %x : f32) {\n %y = arith.addf %x, %x : f32\n a.end\n}",
        "a.target with %x {\n %y = arith.addf %x, %x : f32\n %z = arith.addf %x, %y : f32\n}\n%w = arith.addi %x, %x : i32",
        "a.graph -> (%x : f32, %y : f32) {\n %z = arith.addf %x, %y : f32\n}",
        "a.switch %x\n ^one(%x : i32),\n ^two\n^one(%v: i32):\n a.jump\n ^two()\n^two:",
        "a.switch %x : i32 [0, ^one(%x : i32), unit, ^two]\n^one(%v: i32):\n a.jump ^two : %v, %x\n^two:",
        "a.mention ^nowhere",
        "a.loop\n    %i = %x to %x\n    %j = 0 to 4 {\n %y = arith.addi %i, %j : i32\n}",
        "a.function @g() {\n call @elsewhere() : () -> ()\n}",
        "%c = arith.constant true\n%r = scf.if %c -> i32 {\n a.yield %x\n} else {\n a.yield %x\n}",
    ],
)
def test_unusual_syntax_is_no_fault(body):
    text = f"!signature = (i32) -> ()\nfunc.func @f(%x: i32) {{\n{body}\nreturn\n}}"
    assert {d.code for d in eggcrate.check(text)} <= {"opaque-op"}

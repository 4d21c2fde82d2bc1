"""--tensor-copy-insertion and --bufferize. rules/analyses/in_place/ tests which writes conflict."""

import re
import subprocess

import pytest
from support import SHARED, core_corpus, mlir_opt, needs_llvm, needs_shared, run_pass

import eggcrate

SEPARATOR = "// -----\n"
ROW = "tensor<4xf32>"
ANY = "strided<[?], offset: ?>"

# Each program, and what its output must hold, in order.
PROGRAMS = {
    "an update is a store": (
        f"""func.func @f(%t: {ROW}, %x: f32, %i: index) -> {ROW} {{
          %r = tensor.insert %x into %t[%i] : {ROW}  // Why.
          return %r : {ROW}
        }}""",
        f"(%t: memref<4xf32, {ANY}>, %x: f32, %i: index) -> memref<4xf32, {ANY}> {{",
        f"\n          memref.store %x, %t[%i] : memref<4xf32, {ANY}>  // Why.\n          return %t",
    ),
    "a private function takes what its callers have": (
        f"""func.func private @g(%t: tensor<2xf32>) -> tensor<2xf32> {{ return %t : tensor<2xf32> }}
        func.func @f(%x: f32) {{
          %a = bufferization.alloc_tensor() {{memory_space = 3}} : {ROW}
          %s = tensor.extract_slice %a[0] [2] [1] : {ROW} to tensor<2xf32>
          %u = tensor.extract_slice %a[2] [2] [1] : {ROW} to tensor<2xf32>
          %r = call @g(%s) : (tensor<2xf32>) -> tensor<2xf32>
          %q = call @g(%u) : (tensor<2xf32>) -> tensor<2xf32>
          return
        }}""",
        "@g(%t: memref<2xf32, strided<[1], offset: ?>, 3>) -> memref<2xf32, strided<[1], offset: ?>, 3>",
        "call @g(%cast)",
    ),
    "a stated layout is kept, at the price of a copy": (
        f"""func.func @g(%t: {ROW} {{bufferization.buffer_layout = affine_map<(d0) -> (d0)>}}) {{ return }}
        func.func @f(%t: {ROW}) {{
          call @g(%t) : ({ROW}) -> ()
          return
        }}""",
        "@g(%t: memref<4xf32> {",
        "memref.copy %t, %buffer",
        "call @g(%buffer)",
    ),
    "a loop takes the layouts of all its values": (
        f"""func.func @f(%n: index) {{
          %e = tensor.empty() : tensor<8xf32>
          %a = tensor.empty() : {ROW}
          %r = scf.for %i = %n to %n step %n iter_args(%t = %a) -> {ROW} {{
            %s = tensor.extract_slice %e[0] [4] [2] : tensor<8xf32> to {ROW}
            scf.yield %s : {ROW}
          }}
          return
        }}""",
        "iter_args(%t = %cast) -> memref<4xf32, strided<[?]>>",
    ),
    "a slice that is updated in a loop is not copied back": (
        f"""func.func @f(%t: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {{
          %s = tensor.extract_slice %t[%n] [4] [1] : tensor<8xf32> to {ROW}
          %r = scf.for %i = %n to %n step %n iter_args(%a = %s) -> {ROW} {{
            %w = tensor.insert %x into %a[%i] : {ROW}
            scf.yield %w : {ROW}
          }}
          %b = tensor.insert_slice %r into %t[%n] [4] [1] : {ROW} into tensor<8xf32>
          return %b : tensor<8xf32>
        }}""",
        "}\n          return %t :",
    ),
    "only what is not contiguous is copied to be collapsed": (
        """func.func @f() {
          %e = tensor.empty() : tensor<4x4xf32>
          %rows = tensor.extract_slice %e[1, 0] [2, 4] [1, 1] : tensor<4x4xf32> to tensor<2x4xf32>
          %a = tensor.collapse_shape %rows [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
          %columns = tensor.extract_slice %e[0, 1] [4, 2] [1, 1] : tensor<4x4xf32> to tensor<4x2xf32>
          %b = tensor.collapse_shape %columns [[0, 1]] : tensor<4x2xf32> into tensor<8xf32>
          return
        }""",
        "collapse_shape %rows",
        "into memref<8xf32, strided<[1], offset: 4>>",
        "memref.copy %columns, %buffer",
    ),
    "upstream would drop the first axis of size 1 in place of the last": (
        """func.func @f(%t: tensor<?x?x?xf32>, %n: index) {
          %s = tensor.extract_slice %t[0, 0, 0] [1, %n, 1] [1, 1, 1] : tensor<?x?x?xf32> to tensor<1x?xf32>
          return
        }""",
        "to memref<1x?x1xf32,",
        "%s = memref.collapse_shape %window [[0], [1, 2]]",
    ),
    "a layout of LLVM 15 has strides too": (
        f"""func.func @f(%m: memref<4xf32, affine_map<(d0)[s0] -> (d0 * 2 + s0)>>) {{
          %t = bufferization.to_tensor %m : memref<4xf32, affine_map<(d0)[s0] -> (d0 * 2 + s0)>> to {ROW}
          %s = tensor.extract_slice %t[1] [2] [1] : {ROW} to tensor<2xf32>
          return
        }}""",
        "to memref<2xf32, strided<[2], offset: ?>>",
    ),
    "equal constants share a global, and long data survives": (
        f"""#data = dense<[1.5e+00, 2.0, 3.0, 4.0]> : {ROW}
        func.func private @__constant_0()
        func.func @f() {{
          %a = arith.constant {{note}} #data
          %b = arith.constant #data
          %c = arith.constant dense<{list(range(3000))}> : tensor<3000xi32>
          return
        }}""",
        "@__constant_1 : memref<4xf32> = dense<[1.5e+00, 2.0, 3.0, 4.0]>\n",
        "2998, 2999]>\n        func.func @f",
        "%a = memref.get_global @__constant_1",
        "%b = memref.get_global @__constant_1",
    ),
    "an unknown operation keeps its tensors": (
        f"""func.func @f(%t: {ROW}, %x: f32, %i: index) -> {ROW} {{
          %u:2 = "test.op"(%t) ({{
          ^bb0(%inner: {ROW}):
            %k = arith.constant dense<2.0> : {ROW}
            %y = tensor.extract %inner[%i] : {ROW}
            %z = tensor.extract %k[%i] : {ROW}
            "test.end"() : () -> ()
          }}) : ({ROW}) -> ({ROW}, {ROW})
          %r = tensor.insert %x into %u#1[%i] : {ROW}
          return %r : {ROW}
        }}""",
        "%t_tensor = bufferization.to_tensor %t",
        '"test.op"(%t_tensor)',
        "bufferization.to_buffer %inner read_only",
        "bufferization.to_buffer %k read_only",
        "bufferization.to_buffer %u#1 read_only",
        "memref.copy",
    ),
    "a use may stand before its definition": (
        f"""func.func @f(%t: {ROW}, %x: f32, %i: index) -> f32 {{
          cf.br ^second
        ^first:
          %y = tensor.extract %w[%i] : {ROW}
          return %y : f32
        ^second:
          %w = tensor.insert %x into %t[%i] : {ROW}
          cf.br ^first
        ^never(%d: {ROW}):
          cf.br ^never(%d : {ROW})
        }}""",
        "memref.load %t[%i]",
        "^never(%d: memref<4xf32>)",
    ),
    "a masked write is copied before its mask": (
        f"""func.func @f(%t: {ROW}, %v: vector<4xf32>, %m: vector<4xi1>, %i: index) -> ({ROW}, {ROW}) {{
          %r = vector.mask %m {{ vector.transfer_write %v, %t[%i] : vector<4xf32>, {ROW} }} : vector<4xi1> -> {ROW}
          return %r, %t : {ROW}, {ROW}
        }}""",
        "memref.copy %t, %t_copy",
        "vector.mask %m { vector.transfer_write %v, %t_copy[%i]",
        "return %t_copy, %t",
    ),
    "a tensor of unknown rank is copied through its cast": (
        f"""func.func private @elsewhere(tensor<*xf32>)
        func.func @f() {{
          %k = arith.constant dense<2.0> : {ROW}
          %u = tensor.cast %k : {ROW} to tensor<*xf32>
          call @elsewhere(%u) : (tensor<*xf32>) -> ()
          return
        }}""",
        "memref.copy %k, %buffer",
        "call @elsewhere(%u_copy)",
    ),
    "two spellings of a space meet": (
        f"""func.func @f(%m: memref<4xf32, 1 : ui64>) -> memref<4xf32, 1> {{
          %t = bufferization.to_tensor %m restrict writable : memref<4xf32, 1 : ui64> to {ROW}
          %b = bufferization.to_buffer %t : {ROW} to memref<4xf32, 1>
          return %b : memref<4xf32, 1>
        }}""",
        "%b = memref.memory_space_cast %m",
    ),
    "what was written into its memref is not copied there": (
        f"""func.func @f(%m: memref<4xf32>, %x: f32, %i: index) {{
          %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to {ROW}
          %u = tensor.insert %x into %t[%i] : {ROW}
          bufferization.materialize_in_destination %u in writable %m : ({ROW}, memref<4xf32>) -> ()
          return
        }}""",
        "memref.store %x, %m[%i] : memref<4xf32>\n          return",
    ),
    "a tensor outlasts its memref's contents": (
        f"""func.func @f(%m: memref<4xf32>, %x: f32, %i: index) -> f32 {{
          %t = bufferization.to_tensor %m : memref<4xf32> to {ROW}
          memref.store %x, %m[%i] : memref<4xf32>
          %y = tensor.extract %t[%i] : {ROW}
          return %y : f32
        }}""",
        "memref.copy %m, %t",
        "memref.store",
        "memref.load %t",
    ),
    "locations and aliases": (
        f"""!row = {ROW}
        func.func @f(%t: !row {{bufferization.writable = false}} loc("t"), %x: f32, %i: index) -> (!row {{a.b}}) {{
          %r:1 = tensor.insert %x into %t[%i] : !row loc("here")
          return %r#0 : !row
        }}""",
        "-> (memref<4xf32> {a.b})",
        'to memref<4xf32> loc("here")',
    ),
}
ALL = SEPARATOR.join(f"{text}\n" for text, *_ in PROGRAMS.values())


@pytest.fixture(scope="module")
def bufferized():
    return run_pass(ALL, "bufferize", split_input_file=True).text


def test_each_output_holds_what_it_should(bufferized):
    for (name, (_, *wanted)), output in zip(
        PROGRAMS.items(), bufferized.split(SEPARATOR), strict=True
    ):
        assert re.search(".*".join(map(re.escape, wanted)), output, re.S), f"{name}:\n{output}"


@needs_llvm
def test_upstream_accepts_them_from_either_syntax(bufferized):
    def operations(text):
        return re.findall(r'"(\w+\.[\w.]+)"\(', mlir_opt(text, *flags))

    flags, options = (
        ("--split-input-file", "--mlir-print-op-generic"),
        eggcrate.Options(split_input_file=True),
    )
    generic = eggcrate.opt(mlir_opt(ALL, *flags), ["bufferize"], options).text
    assert operations(generic) == operations(bufferized)
    copied = run_pass(ALL, "tensor-copy-insertion", split_input_file=True).text
    assert "bufferization.alloc_tensor" in operations(copied)


def test_line_breaks_and_a_byte_order_mark_are_kept(bufferized):
    text = "\ufeff" + ALL.replace("\n", "\r\n")
    output = eggcrate.opt(text, ["bufferize"], eggcrate.Options(split_input_file=True)).text
    assert output == "\ufeff" + bufferized.replace("\n", "\r\n")


def test_a_copy_keeps_its_space_and_has_only_the_contents_that_matter():
    text = """func.func @f(%t: tensor<?xf32>, %x: f32, %i: index) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
      %a = bufferization.alloc_tensor(%i) {memory_space = 3} : tensor<?xf32>
      %b = tensor.insert %x into %a[%i] : tensor<?xf32>
      %c = tensor.insert %x into %b[%i] : tensor<?xf32>
      %d = linalg.fill ins(%x : f32) outs(%b : tensor<?xf32>) -> tensor<?xf32>
      %y = tensor.extract %b[%i] : tensor<?xf32>
      return %a, %c, %d : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
    }"""
    output = run_pass(text, "tensor-copy-insertion").text
    assert [line.strip() for line in output.splitlines() if line not in text.splitlines()] == [
        "%a_new = bufferization.alloc_tensor(%i) {memory_space = 3 : i64} : tensor<?xf32>",
        "%b = tensor.insert %x into %a_new[%i] : tensor<?xf32>",
        "%b_copy = bufferization.alloc_tensor() copy(%b) : tensor<?xf32>",
        "%c = tensor.insert %x into %b_copy[%i] : tensor<?xf32>",
        "%c0 = arith.constant 0 : index",
        "%size = tensor.dim %b, %c0 : tensor<?xf32>",
        "%b_new = bufferization.alloc_tensor(%size) {memory_space = 3 : i64} : tensor<?xf32>",
        "%d = linalg.fill ins(%x : f32) outs(%b_new : tensor<?xf32>) -> tensor<?xf32>",
    ]


def test_only_a_tensor_without_contents_needs_a_known_space():
    text = f"""func.func @f(%x: f32, %i: index) -> ({ROW}, {ROW}) {{
      %t = "test.op"() : () -> {ROW}
      %r = tensor.insert %x into %t[%i] : {ROW}
      return %t, %r : {ROW}, {ROW}
    }}"""
    options = eggcrate.Options(must_infer_memory_space=True)
    assert "copy(%t)" in eggcrate.opt(text, ["tensor-copy-insertion"], options).text
    with pytest.raises(eggcrate.InputError) as raised:
        eggcrate.opt(
            text.replace('"test.op"() : () ->', "tensor.empty() :"),
            ["tensor-copy-insertion"],
            options,
        )
    assert [(d.line, d.code) for d in raised.value.diagnostics] == [(2, "space-unknown")]


@needs_llvm
def test_an_expansion_of_llvm_18_gets_its_sizes():
    text = """func.func @f(%t: tensor<?xi32>) -> index {
      %r = tensor.expand_shape %t [[0, 1]] : tensor<?xi32> into tensor<?x2xi32>
      %c0 = arith.constant 0 : index
      %n = tensor.dim %r, %c0 : tensor<?x2xi32>
      return %n : index
    }"""
    assert eggcrate.run(
        mlir_opt(eggcrate.opt(text, ["bufferize"]).text), [[7] * 6], entry="f"
    ).results == (3,)


REFUSED = {
    "rank is unknown": """func.func private @g(tensor<*xf32>)
        func.func @f(%t: tensor<*xf32>) -> tensor<*xf32> {
          call @g(%t) : (tensor<*xf32>) -> ()  // Here.
          return %t : tensor<*xf32>
        }""",
    "a layout with strides": f"""func.func @f(%m: memref<4xf32, affine_map<(d0) -> (d0 mod 2)>>) {{
          %t = bufferization.to_tensor %m : memref<4xf32, affine_map<(d0) -> (d0 mod 2)>> to {ROW}
          %s = tensor.extract_slice %t[1] [2] [1] : {ROW} to tensor<2xf32>  // Here.
          return
        }}""",
    "a new buffer has another layout": f"""func.func @f(%t: {ROW}) {{
          %m = bufferization.to_buffer %t : {ROW} to memref<4xf32, strided<[2]>>  // Here.
          return
        }}""",
    "a window that fits": f"""func.func @f(%t: {ROW}) {{
          %s = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : {ROW} to tensor<2x2xf32>  // Here.
          return
        }}""",
    "needs the attribute 'reassociation'": f"""func.func @f(%t: {ROW}) {{
          %s = "tensor.collapse_shape"(%t) : ({ROW}) -> {ROW}  // Here.
          return
        }}""",
    "an axis below 1": f"""func.func @f(%t: {ROW}) {{
          %s = tensor.concat dim(3) %t, %t : ({ROW}, {ROW}) -> tensor<8xf32>  // Here.
          return
        }}""",
    "inconsistent memory space": f"""func.func @f(%c: i1) {{
          %a = bufferization.alloc_tensor() {{memory_space = 1}} : {ROW}
          %b = bufferization.alloc_tensor() {{memory_space = 2}} : {ROW}
          %r = arith.select %c, %a, %b : {ROW}  // Here.
          return
        }}""",
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_done_is_an_error_at_its_place(message):
    with pytest.raises(eggcrate.InputError) as raised:
        eggcrate.opt(REFUSED[message], ["bufferize"])
    (error,) = raised.value.diagnostics
    assert message in error.message
    assert error.source_line.endswith("// Here.")


def test_what_is_done_otherwise_is_a_warning():
    text = f"""func.func @f(%t: {ROW}, %u: {ROW}, %e: !test.thing) -> ({ROW}, {ROW}) {{
      %r = bufferization.materialize_in_destination %u in %t : ({ROW}, {ROW}) -> {ROW}
      %s = tensor.splat %e : tensor<4x!test.thing>
      return %r, %t : {ROW}, {ROW}
    }}"""
    output = eggcrate.opt(text, ["bufferize"])
    assert [(d.line, d.code) for d in output.diagnostics] == [
        (2, "not-in-place"),
        (3, "not-bufferized"),
    ]
    assert "tensor.splat" in output.text


def test_a_copy_for_a_layout_is_a_remark():
    text = """func.func @f(%t: tensor<2x2xf32>) -> tensor<4xf32> {
      %r = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
      return %r : tensor<4xf32>
    }"""
    (remark,) = eggcrate.opt(text, ["bufferize"]).diagnostics
    assert (remark.line, remark.severity, remark.code) == (2, "remark", "layout-copy")
    assert "needs a memref<2x2xf32>, and %t is a memref<2x2xf32, strided" in remark.message


def test_a_chain_into_one_destination_has_it_every_other_time():
    square = "tensor<2x2xi32>"
    steps = (
        f"%v{n + 1} = linalg.transpose ins(%v{n} : {square}) outs(%e : {square}) permutation = [1, 0]"
        for n in range(21)
    )
    head = f"func.func @f(%v0: {square}) -> {square} {{\n%e = tensor.empty() : {square}"
    output = eggcrate.opt("\n".join([head, *steps, f"return %v21 : {square}\n}}"]), ["bufferize"])
    assert output.text.count("memref.alloc") == 11
    assert eggcrate.run(output.text, [[1, 2, 3, 4]], entry="f").results == ([[1, 3], [2, 4]],)


DIALECT = """format-version = 1
dialect = "npu"
[scale]
operands = "dest factor"
results = "result?"
syntax = "(`by` $factor `:` type($factor) `mode` integer($mode))? `in` $dest attr-dict `:` type($dest) (`->` type($result))?"
[move]
operands = "source"
results = "result"
types = { result = "source" }
syntax = "$source attr-dict `:` type($source)"
"""
MEANING = """
(rule ((npu.scale o dest factor) (npu.scale/result o r)) ((updates o dest r) (reads o dest) (reads o factor)))
(rule ((npu.move o r source)) ((allocates o r) (reads o source)))
(rule ((op-name o "npu.clear") (operand o 0 dest) (result o 0 r)) ((updates o dest r) (overwrites o r)))
(rule ((op-name o "npu.abs")) ((elementwise o)))
(rule ((op-name o "npu.exp")) ((elementwise o) (works-on-buffers o)))
(rule ((op-name o "npu.flip") (operand o 0 v) (result o 0 r)) ((views o v r)))
"""


@pytest.fixture
def npu(rules, tmp_path):
    (tmp_path / "npu.toml").write_text(DIALECT)
    return rules(MEANING, dialects=[tmp_path / "npu.toml"])


def test_an_operation_of_the_user_joins_in(npu):
    text = f"""func.func @f(%x: f32) -> ({ROW}, {ROW}) {{
      %t = tensor.splat %x : {ROW}
      %a = npu.scale by %t : {ROW} mode 2 in %t : {ROW} -> {ROW}
      %v = "npu.flip"(%a) : ({ROW}) -> {ROW}
      %b = "npu.clear"(%a) : ({ROW}) -> {ROW}
      return %v, %b : {ROW}, {ROW}
    }}"""
    output = eggcrate.opt(text, ["bufferize"], npu).text.replace("memref<4xf32>", "M")
    assert "\n      npu.scale by %storage : M mode 2 in %t_new : M\n" in output
    assert f'%v = "npu.flip"(%t_new) : (M) -> memref<4xf32, {ANY}>' in output
    assert '%b = "npu.clear"(%a_new) : (M) -> M' in output
    assert [*map(output.count, ("linalg.fill", "memref.copy", "tensor"))] == [2, 0, 0]


def test_an_elementwise_operation_gets_scalars_unless_it_works_on_buffers(npu):
    text = f"""func.func @f(%t: {ROW}) -> {ROW} {{
      %a = "npu.abs"(%t) : ({ROW}) -> {ROW}
      %b = "npu.exp"(%a) : ({ROW}) -> {ROW}
      return %b : {ROW}
    }}"""
    output = eggcrate.opt(text, ["bufferize"], npu).text
    assert '"npu.abs"(%in) : (f32) -> f32' in output
    assert '"npu.exp"(%storage) : (memref<4xf32>) -> memref<4xf32>' in output


def test_a_format_with_one_type_for_two_memrefs(npu):
    text = f"""func.func @f(%x: f32) -> {ROW} {{
      %t = tensor.splat %x : {ROW}
      %a = npu.move %t : {ROW}
      return %a : {ROW}
    }}"""
    assert f"npu.move %cast : memref<4xf32, {ANY}>" in eggcrate.opt(text, ["bufferize"], npu).text
    elsewhere = "bufferization.alloc_tensor() {memory_space = 1}"
    with pytest.raises(eggcrate.InputError) as raised:
        eggcrate.opt(text.replace("tensor.splat %x", elsewhere), ["bufferize"], npu)
    assert [(d.line, d.code) for d in raised.value.diagnostics] == [(3, "cannot-bufferize")]


@needs_llvm
@needs_shared
def test_upstream_verifies_the_bufferized_corpus():
    chunks = [chunk for chunk in core_corpus("llvm").split(SEPARATOR) if "tensor<" in chunk]
    output = eggcrate.opt(
        SEPARATOR.join(chunks), ["bufferize"], eggcrate.Options(split_input_file=True)
    )
    verified = mlir_opt(output.text, "--split-input-file").split(SEPARATOR)
    assert sum(not re.search(r"\btensor\.|to_tensor", chunk) for chunk in verified) > 0.95 * len(
        chunks
    )


UNRANKED_RESHAPE = """
func.func @flat(%t: tensor<*xi32>, %shape: tensor<1xindex>) -> tensor<4xi32> {
  %r = tensor.reshape %t(%shape) : (tensor<*xi32>, tensor<1xindex>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @main() {
  %whole = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %shape = arith.constant dense<4> : tensor<1xindex>
  %two = arith.constant 2 : index
  %part = tensor.extract_slice %whole[0, 1] [2, 2] [1, 1] : tensor<2x3xi32> to tensor<2x2xi32>
  %any = tensor.cast %part : tensor<2x2xi32> to tensor<*xi32>
  %r = call @flat(%any, %shape) : (tensor<*xi32>, tensor<1xindex>) -> tensor<4xi32>
  %x = tensor.extract %r[%two] : tensor<4xi32>
  vector.print %x : i32
  return
}
"""


@needs_llvm
@needs_shared
def test_a_tensor_of_unknown_rank_is_not_taken_to_be_contiguous():
    output = eggcrate.opt(UNRANKED_RESHAPE, ["bufferize", "insert-deallocs"]).text
    words = [SHARED / "tools/run-cpu"]
    done = subprocess.run(words, input=output, capture_output=True, text=True, check=False)
    assert (done.stdout, eggcrate.run(output).output) == ("5\n", "5\n"), done.stderr


def test_a_buffer_in_another_space_is_a_copy():
    text = f"""func.func @f() -> memref<4xf32, 2> {{
      %t = bufferization.alloc_tensor() {{memory_space = 1}} : {ROW}
      %m = bufferization.to_buffer %t : {ROW} to memref<4xf32, 2>
      return %m : memref<4xf32, 2>
    }}"""
    output = eggcrate.opt(text, ["bufferize"]).text
    assert re.search(r"memref.copy .* : memref<4xf32, 1> to memref<4xf32, 2>", output)

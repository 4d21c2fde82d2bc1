"""--infer-memory-spaces: upstream bufferizes what it writes, and the program still does the same."""

import re
from random import Random

import pytest
from support import BUFFERIZE, IS_THOROUGH, MLIR_OPT, mlir_opt, needs_llvm, run_pass

import eggcrate
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.execution import execute
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.judgement import is_defined, refines
from eggcrate.oracle.machine import Mode

INFER = "infer-memory-spaces"
SEPARATOR = "// -----\n"
SPLIT = eggcrate.Options(split_input_file=True)
ROW, BUFFER = "tensor<4xi32>", "memref<4xi32, strided<[?], offset: ?>, 1>"


def expand(text):
    """`T` is a tensor type, and `<2x?>` one of that shape."""
    return re.sub(r"\bT\b", ROW, re.sub(r"(?<![\w>])<([\d?x*]+)>", r"tensor<\1xi32>", text))


def program(body, result="T", others=""):
    """%t holds 1, 2, 3, 4, and %x is 7. The body defines %r."""
    return expand(f"""func.func @f(%t: T, %x: i32, %c: i1, %i: index) -> {result} {{
      {body}
      return %r : {result}
    }}
    {others}\n""")


FILL = "linalg.fill ins(%x : i32) outs({} : T) -> T".format
BUMP = """func.func private @bump(%p: T, %i: index) -> T {
  %old = tensor.extract %p[%i] : T
  %new = arith.addi %old, %old : i32
  %q = tensor.insert %new into %p[%i] : T
  return %q : T
}"""
CALL = "func.call @bump({}, %i) : (T, index) -> T".format
OPEN = "%o = tensor.cast %t : T to <?>\n"
SQUARE = "%s = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : T into <2x2>\n"
PLACES = "%at = arith.constant dense<[[1], [0]]> : tensor<2x1xindex>\n"
EXAMPLES = {
    "constant": (
        program(
            "%k = arith.constant dense<[5, 6, 7, 8]> : T\n%r = tensor.insert %x into %k[%i] : T"
        ),
        [5, 7, 7, 8],
    ),
    "constant by its alias": (
        expand("#first = dense<[5, 6, 7, 8]> : T\n#data = #first\n")
        + program("%r = arith.constant #data"),
        [5, 6, 7, 8],
    ),
    "long constant": (
        program(f"%r = arith.constant dense<{[*range(2000)]}> : <2000>", "<2000>"),
        [*range(2000)],
    ),
    "from_elements": (
        program(
            "%y = tensor.extract %t[%i] : T\n%r = tensor.from_elements %x, %y, %y, %x : <2x2>",
            "<2x2>",
        ),
        [7, 2, 2, 7],
    ),
    "splat": (program("%r = tensor.splat %x[%i] : <?x2>", "<?x2>"), [7, 7]),
    "generate": (
        program(
            """%r = tensor.generate %i {
            ^bb0(%a: index, %b: index):
              %e = tensor.extract %t[%b] : T  // Stays.
              tensor.yield %e : i32
            } : <?x3>""",
            "<?x3>",
        ),
        [1, 2, 3],
    ),
    "pad into another space": (
        program(
            OPEN
            + """%p = tensor.pad %o low[%i] high[2] {
            ^bb0(%a: index):
              %e = arith.index_cast %a : index to i32
              tensor.yield %e : i32
            } : <?> to <?>
            %far = bufferization.alloc_tensor(%i) {memory_space = 2} : <?>
            %r = arith.select %c, %p, %far : <?>""",
            "<?>",
        ),
        [0, 1, 2, 3, 4, 5, 6],
    ),
    "concat": (
        program(OPEN + "%r = tensor.concat dim(0) %o, %t, %o : (<?>, T, <?>) -> <?>", "<?>"),
        [1, 2, 3, 4] * 3,
    ),
    "elementwise": (
        program(
            """%k = tensor.splat %x : T
            %low, %high = arith.mului_extended %t, %t : T
            %less = arith.cmpi slt, %low, %k : T
            %r = arith.select %less, %low, %k : tensor<4xi1>, T"""
        ),
        [1, 4, 7, 7],
    ),
    "elementwise without a rank": (
        program(
            SQUARE
            + """%u = tensor.cast %s : <2x2> to <*>
            %v = arith.muli %u, %u overflow<nsw> : <*>
            %r = tensor.cast %v : <*> to <2x2>""",
            "<2x2>",
        ),
        [1, 4, 9, 16],
    ),
    "bitcast": (
        program(
            "%b = tensor.bitcast %t : T to tensor<4xf32>\n%r = tensor.bitcast %b : tensor<4xf32> to T"
        ),
        [1, 2, 3, 4],
    ),
    "a scalar expands": (
        program(
            """%s = tensor.from_elements %x : tensor<i32>
            %r = tensor.expand_shape %s [] output_shape [%i] : tensor<i32> into <?>""",
            "<?>",
        ),
        [7],
    ),
    "poison": (program(f"%p = ub.poison : T\n%r = {FILL('%p')}"), [7] * 4),
    "pack": (
        program(
            SQUARE
            + """%e = tensor.empty() : <1x2x3>
            %r = linalg.pack %s padding_value(%x : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1]
              inner_tiles = [3] into %e : <2x2> -> <1x2x3>""",
            "<1x2x3>",
        ),
        [1, 2, 7, 3, 4, 7],
    ),
    "unpack": (
        program(
            SQUARE
            + """%e = tensor.empty() : <3>
            %r = linalg.unpack %s inner_dims_pos = [0] inner_tiles = [2] into %e : <2x2> -> <3>""",
            "<3>",
        ),
        [1, 2, 3],
    ),
    "gather": (
        program(
            SQUARE
            + PLACES
            + "%r = tensor.gather %s[%at] gather_dims([1]) : (<2x2>, tensor<2x1xindex>) -> <2x2>",
            "<2x2>",
        ),
        [2, 4, 1, 3],
    ),
    "scatter": (
        program(
            PLACES
            + """%h = tensor.extract_slice %t[2] [2] [1] : T to <2>
            %r = tensor.scatter %h into %t[%at] scatter_dims([0]) unique : (<2>, T, tensor<2x1xindex>) -> T"""
        ),
        [4, 3, 3, 4],
    ),
    "an argument is read after the call": (
        program(f"%b = {CALL('%t')}\n%r = arith.addi %b, %t : T", others=BUMP),
        [2, 6, 6, 8],
    ),
    "an argument is overwritten after the call": (
        program(f"%b = {CALL('%t')}\n%g = {FILL('%t')}\n%r = arith.addi %b, %g : T", others=BUMP),
        [8, 11, 10, 11],
    ),
    "one tensor is given and lent": (
        program(
            "%r = func.call @g(%t, %t, %x) : (T, T, i32) -> T",
            others=f"""func.func private @g(%p: T, %q: T, %x: i32) -> T {{
              %g = {FILL("%q")}
              %r = linalg.add ins(%p, %g : T, T) outs(%g : T) -> T
              return %r : T
            }}""",
        ),
        [8, 9, 10, 11],
    ),
    "one blank tensor is returned twice": (
        program(
            f"""%b:2 = func.call @g() : () -> (T, T)
            %one = linalg.copy ins(%t : T) outs(%b#0 : T) -> T
            %two = {FILL("%b#1")}
            %r = arith.addi %one, %two : T""",
            others="func.func private @g() -> (T, T) {\n%e = tensor.empty() : T\nreturn %e, %e : T, T\n}",
        ),
        [8, 9, 10, 11],
    ),
    "a function is chosen": (
        program(
            """%one = func.constant @bump : (T, index) -> T
            %two = func.constant @same : (T, index) -> T
            %g = arith.select %c, %one, %two : (T, index) -> T
            %r = func.call @apply(%g, %t, %i) : ((T, index) -> T, T, index) -> T""",
            others=BUMP
            + """func.func private @same(%p: T, %i: index) -> T { return %p : T }
            func.func private @apply(%g: (T, index) -> T, %p: T, %i: index) -> T {
              %r = func.call_indirect %g(%p, %i) : (T, index) -> T
              return %r : T
            }""",
        ),
        [1, 4, 3, 4],
    ),
    "block arguments": (
        program(
            f"""cf.br ^loop(%t, %c : T, i1)
            ^loop(%p: T, %again: i1):
              %b = {CALL("%p")}
              %no = arith.constant false
              cf.cond_br %again, ^loop(%b, %no : T, i1), ^end
            ^end:
              %r = arith.addi %b, %t : T""",
            others=BUMP,
        ),
        [2, 10, 6, 8],
    ),
    "an affine loop": (
        program(
            f"""%r = affine.for %k = 0 to 3 iter_args(%p = %t) -> T {{
              %b = {CALL("%t")}
              %sum = arith.addi %p, %b : T
              affine.yield %sum : T
            }}""",
            others=BUMP,
        ),
        [4, 14, 12, 16],
    ),
    "a parallel reduction": (
        program(
            """%n = arith.constant 3 : index
            %r = scf.parallel (%k) = (%i) to (%n) step (%i) init (%t) -> T {
              scf.reduce(%t : T) {
              ^bb0(%p: T, %q: T):
                %sum = linalg.add ins(%p, %q : T, T) outs(%q : T) -> T
                scf.reduce.return %sum : T
              }
            }"""
        ),
        [3, 6, 9, 12],
    ),
    "a region with two exits": (
        program(
            f"""%r = scf.execute_region -> T {{
              cf.cond_br %c, ^one, ^two
            ^one:
              %g = {FILL("%t")}
              scf.yield %g : T
            ^two:
              scf.yield %t : T
            }}"""
        ),
        [7] * 4,
    ),
    "a switch": (
        program(
            """%s = scf.index_switch %i -> T case 1 { scf.yield %t : T } default { scf.yield %t : T }
            %w = tensor.insert %x into %s[%i] : T
            %r = arith.addi %w, %t : T"""
        ),
        [2, 9, 6, 8],
    ),
    "a window is filled after its slice was given away": (
        program(
            f"""%whole = tensor.concat dim(0) %t, %t : (T, T) -> <8>
            %part = tensor.extract_slice %whole[0] [4] [1] : <8> to T
            %b = {CALL("%part")}
            %put = tensor.insert_slice %t into %whole[0] [4] [1] : T into <8>
            %new = tensor.extract_slice %put[0] [4] [1] : <8> to T
            %r = arith.addi %b, %new : T""",
            others=BUMP,
        ),
        [2, 6, 6, 8],
    ),
    "a future": (
        program(
            f"""%done, %future = async.execute -> !async.value<T> {{
              %g = {FILL("%t")}
              async.yield %g : T
            }}
            %r = async.await %future : !async.value<T>"""
        ),
        [7] * 4,
    ),
    "a fill that meets a constant": (
        program(
            f"%k = arith.constant dense<0> : T\n%g = {FILL('%t')}\n%r = arith.select %c, %g, %k : T"
        ),
        [7] * 4,
    ),
    "a destination that is still needed": (
        program(
            f"""%g = {FILL("%t")}
            %m = bufferization.materialize_in_destination %t in %g : (T, T) -> T
            %r = arith.addi %m, %g : T"""
        ),
        [8, 9, 10, 11],
    ),
}


def runs(text, inputs):
    """Run @f of each part of a split file on each of its inputs."""
    for chunk, each in zip(read(Source("", text), True)[0].chunks, inputs, strict=True):
        entry = next(op for op in chunk.signatures if op.symbol == "f")
        yield [execute(chunk, entry, given, Mode(traps=False, is_loose=True)) for given in each]


def elements(text):
    inputs = [[([1, 2, 3, 4], 7, 1, 1)]] * len(EXAMPLES)
    found = (run.ending or [*run.results[0].elements] for (run,) in runs(text, inputs))
    return dict(zip(EXAMPLES, found, strict=True))


@pytest.mark.parametrize(("default", "form"), [("0", "custom"), ("1", "generic")])
def test_every_form_keeps_its_result_through_upstream(default, form):
    text = SEPARATOR.join(text for text, _ in EXAMPLES.values())
    if form == "generic" and MLIR_OPT:
        text = mlir_opt(text, "--split-input-file", "--mlir-print-op-generic")
    options = {"split_input_file": True, "default_memory_space": default}
    output = run_pass(text, INFER, **options).text
    wanted = {name: result for name, (_, result) in EXAMPLES.items()}
    assert elements(output) == wanted
    if MLIR_OPT:
        bufferized = mlir_opt(output, "--split-input-file", BUFFERIZE)
        assert "tensor" not in bufferized
        assert elements(bufferized) == wanted
        spaces = re.findall(r"memref.alloc\(.*?(?:, (\d))?>$", bufferized, re.MULTILINE)
        assert set(spaces) == {default.strip("0"), "2"}


def test_the_spaces_stay_and_are_all_stated():
    texts = [text.replace("@", f"@n{n}") for n, (text, _) in enumerate(EXAMPLES.values())]
    options = eggcrate.Options(split_input_file=True, default_memory_space="1")
    output = eggcrate.opt(SEPARATOR.join(texts), [INFER], options).text
    before = dict(eggcrate.query(SEPARATOR.join(texts), "space", options).rows)
    stated = eggcrate.Options(split_input_file=True, must_infer_memory_space=True)
    after = dict(eggcrate.query(output, "space", stated).rows)
    assert {name: after.get(name) for name in before if "#" not in name} == {
        name: space for name, space in before.items() if "#" not in name
    }
    assert "// Stays." in output


def test_a_signature_keeps_its_attributes_and_obeys_them():
    text = expand("""func.func private @show(T {bufferization.access = "read"}, T) -> (T {mine})
    func.func @f(%a: T {bufferization.writable = false} loc("a"),  // The first.
                 %b: T {bufferization.buffer_layout = affine_map<(d0) -> (d0)>}) -> (T, T) {
      %r = call @show(%a, %b) : (T, T) -> T
      return %a, %r : T, T
    }""")
    output = run_pass(text, INFER, default_memory_space="1").text
    assert (
        f'@show({BUFFER} {{bufferization.access = "read"}}, {BUFFER}) -> ({BUFFER} {{mine}})'
        in output
    )
    assert (
        f'%a_buffer: {BUFFER} {{bufferization.writable = false}} loc("a"),  // The first.' in output
    )
    assert "%b_buffer: memref<4xi32, 1> {" in output
    flags = dict(re.findall(r"(%\w+) = bufferization.to_tensor \S+ restrict ?(\w*)", output))
    assert flags == {"%a": "", "%b": "writable", "%r": ""}
    assert "bufferization.to_buffer %a read_only" in output


@needs_llvm
def test_what_can_be_done_in_place_is():
    tiled = f"""%b = {CALL("%t")}
      %n = arith.constant 3 : index
      %r = scf.for %k = %i to %n step %i iter_args(%p = %b) -> T {{
        %s = tensor.extract_slice %p[%k] [2] [1] : T to <2>
        %g = linalg.fill ins(%x : i32) outs(%s : <2>) -> <2>
        %q = tensor.insert_slice %g into %p[%k] [2] [1] : <2> into T
        scf.yield %q : T
      }}"""
    handed = "%k = arith.constant dense<1> : T\n%r = bufferization.materialize_in_destination %k in %t : (T, T) -> T"
    text = SEPARATOR.join([program(tiled, others=BUMP), program(handed)])
    output = run_pass(text, INFER, split_input_file=True)
    assert output.diagnostics == ()
    assert "memref.alloc" not in mlir_opt(output.text, "--split-input-file", BUFFERIZE)


UNRUNNABLE = """func.func private @print(<*>)
func.func @unranked(%u: <*>, %c: i1) -> <*> {
  call @print(%u) : (<*>) -> ()
  %p = ub.poison : <*>
  cf.cond_br %c, ^next(%u : <*>), ^next(%p : <*>)
^next(%v: <*>):
  return %v : <*>
}
async.func @later(%t: T) -> (!async.token, !async.value<T>) {
  return %t : T
}
func.func @masked(%t: T, %v: vector<4xi32>, %m: vector<4xi1>) -> (T, T) {
  %zero = arith.constant 0 : index
  %r = vector.mask %m { vector.transfer_write %v, %t[%zero] : vector<4xi32>, T } : vector<4xi1> -> T
  return %r, %t : T, T
}
module @inner attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @run(%p: T) kernel {
      %k = arith.constant dense_resource<blob> : T
      gpu.return
    }
  }
  func.func @constant_0(%n: index) {
    %k = arith.constant sparse<[[1]], [3]> : T
    gpu.launch_func @kernels::@run blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%k : T)
    return
  }
}
"""


@needs_llvm
def test_upstream_accepts_what_cannot_be_run_here():
    output = run_pass(expand(UNRUNNABLE).replace("\n", "\r\n"), INFER).text
    assert output.count("\n") == output.count("\r\n")
    assert "tensor" not in mlir_opt(output, BUFFERIZE)


def test_an_operation_whose_parts_do_not_fit_is_an_error():
    with pytest.raises(eggcrate.InputError, match="concat needs an axis"):
        eggcrate.opt(program("%r = tensor.concat dim(3) %t, %t : (T, T) -> <8>", "<8>"), [INFER])


def test_what_no_memref_holds_is_reported():
    text = "func.func @f(%t: tensor<4x!my.number>) {\n  return\n}"
    output = eggcrate.opt(text, [INFER])
    assert (output.text, [each.code for each in output.diagnostics]) == (text, ["space-unwritten"])


def winograd(kind, tile, width, is_flat):
    size = tile + width - 1
    across = (1, 1, 1, 1) if is_flat else (width, size, tile, size + tile)
    source, result = {
        "filter": (f"2x{width}x{across[0]}x1", f"{size}x{across[1]}x1x2"),
        "input": (f"1x{size}x{across[3]}x2", f"{size}x{across[1]}x1x{2 - is_flat}x1x2"),
        "output": (f"{size}x{across[1]}x2x1x1x2", f"1x{2 * tile}x{across[2]}x2"),
    }[kind]
    source, result = f"tensor<{source}xf32>", f"tensor<{result}xf32>"
    return f"""func.func @f(%s: {source}, %d: {result}) -> {result} {{
      %r = linalg.winograd_{kind}_transform fmr(F_{tile}_{width})
        ins(%s : {source}) outs(%d : {result}) -> {result}
      return %r : {result}
    }}\n"""


@needs_llvm
def test_winograd_transforms_give_what_upstreams_decomposition_gives():
    kinds, sizes = ("filter", "input", "output"), ((2, 3), (4, 3), (2, 5))
    texts = [winograd(k, *size, flat) for k in kinds for size in sizes for flat in (False, True)]
    text, inputs = SEPARATOR.join(texts), [[([1, -2, 3, 5, 8, -13, 4], [2, 9, 6])]] * len(texts)
    flag = "--test-linalg-transform-patterns=test-decompose-winograd-ops"
    theirs = mlir_opt(text, "--split-input-file", flag)
    ours = mlir_opt(eggcrate.opt(text, [INFER], SPLIT).text, "--split-input-file", BUFFERIZE)
    for (one,), (other,) in zip(runs(ours, inputs), runs(theirs, inputs), strict=True):
        assert [*one.results[0].elements] == pytest.approx([*other.results[0].elements], abs=1e-4)


@needs_llvm
def test_generated_programs_keep_their_results_through_upstream():
    generator, count = Generator(), 600 if IS_THOROUGH else 20
    programs = [generator.program(generator.recipe(Random(n), ["tensors"])) for n in range(count)]
    text, inputs = SEPARATOR.join(programs), [each.inputs for each in programs]
    output = eggcrate.opt(text, ["repair-memory-spaces", INFER], SPLIT).text
    assert eggcrate.opt(output, [INFER], SPLIT).text == output
    bufferized = mlir_opt(output, "--split-input-file", BUFFERIZE)
    for each, before, after in zip(
        programs, runs(text, inputs), runs(bufferized, inputs), strict=True
    ):
        for old, new in (pair for pair in zip(before, after, strict=True) if is_defined(pair[0])):
            assert is_defined(new), each
            assert all(map(refines, new.results, old.results)), each

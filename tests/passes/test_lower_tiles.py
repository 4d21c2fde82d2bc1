"""Lowered kernels do under QEMU what the interpreter says that the originals do."""

import re
import signal
import subprocess
from math import prod
from random import Random

import pytest
from support import IS_THOROUGH, ROOT, assert_expected, mlir_opt, needs_llvm, run_pass
from support.streaming import FEATURES, Executable, compiled, encoded, needs_qemu
from support.tile_programs import chunks, generated

import eggcrate
from eggcrate.oracle.execution import execute
from eggcrate.oracle.machine import Mode

LANES = {"i8": 16, "i16": 8, "f16": 8, "bf16": 8, "i32": 4, "f32": 4, "i64": 2, "f64": 2, "i128": 1}


def kernel(body, element="f32", narrow=None):
    """T is a tile, V a slice, P its mask, G the mask of a tile and M a matrix.

    NV, NP and NM are the same for the narrow operands of a widening product.
    """
    lanes, narrow = LANES[element], narrow or element
    size, point = 4 * max(lanes, LANES[narrow], 2), ".0" * (element[0] != "i")
    body = re.sub(r"\bload (%\w+) (%\w+)", r"arm_sme.tile_load \1[\2, %c1] : M, T", body)
    body = re.sub(r"\bstore (%[\w#]+) (%\w+)", r"arm_sme.tile_store \1, \2[%c1, %c0] : M, T", body)
    text = f"""func.func @f(%in: M, %out: M, %more: M, %narrow: NM, %n: index) {{
      {" ".join(f"%c{n} = arith.constant {n} : index" for n in range(4))}
      %zero = arith.constant 0{point} : E
      %seven = arith.constant 7{point} : E
      {body}
      return
    }}
    """
    words = {"E": element, "T": f"vector<[{lanes}]x[{lanes}]x{element}>"}
    words["G"] = f"vector<[{lanes}]x[{lanes}]xi1>"
    for prefix, of in (("", element), ("N", narrow)):
        words[f"{prefix}V"] = f"vector<[{LANES[of]}]x{of}>"
        words[f"{prefix}P"] = f"vector<[{LANES[of]}]xi1>"
        words[f"{prefix}M"] = f"memref<{size}x{size}x{of}>"
    return re.sub(rf"\b({'|'.join(words)})\b", lambda found: words[found[0]], text)


WHOLE = """
    %a = arm_sme.tile_load %in[%c1, %c2] layout<vertical> : M, T
    %b = arm_sme.copy_tile %a : T
    %z = arm_sme.zero : T
    store %b %out
    arm_sme.tile_store %a, %more[%c2, %c1] layout<vertical> : M, T
    store %z %in"""
MASKED = """
    %mask = vector.create_mask %c3, %n : G
    %a = arm_sme.tile_load %in[%c0, %c1], PAD, %mask LAYOUT : M, T
    store %a %out
    %b = load %in %c2
    arm_sme.tile_store %b, %more[%c1, %c0], %mask LAYOUT : M, T"""
# QEMU 7.2 does not zero the last lanes of a vertical slice that are off, so they begin as zeros.
SLICES = """
    %a = arm_sme.zero : T
    %mask = vector.create_mask %n : P
    %b = arm_sme.load_tile_slice %more[%c2, %c1], %mask, %a, AT LAYOUT : M, P, T
    arm_sme.store_tile_slice %b, %c0, %mask, %more[%c3, %c0] LAYOUT : M, P, T
    store %b %out"""
MOVES = """
    %a = load %in %c0
    %v = arm_sme.extract_tile_slice %a[%c1] layout<vertical> : V from T
    %b = arm_sme.insert_tile_slice %v, %a[%c1] : V into T
    %w = arm_sme.extract_tile_slice %b[%c0] : V from T
    %c = arm_sme.insert_tile_slice %w, %b[%c1] layout<vertical> : V into T
    store %c %out"""
PRODUCTS = """
    %x = vector.load %narrow[%c0, %c0] : NM, NV
    %y = vector.load %narrow[%c1, %c1] : NM, NV
    %p = vector.create_mask %c3 : NP
    %q = vector.create_mask %n : NP
    %a = arm_sme.ADD %x, %y : NV, NV INTO
    store %a %out
    %b = load %in %c0
    %c = arm_sme.SUB acc(%b) masks(%p, %q) : NV, NV INTO
    store %c %more"""
OTHER_MASKS = """
    %all = arith.constant dense<true> : G
    %none = vector.constant_mask [0, 0] : G
    %wide = vector.create_mask %n, %c3 : G
    %minus = arith.subi %c0, %c1 : index
    %large = arith.muli %minus, %minus : index
    %huge = arith.constant 1000 : index
    %tall = vector.create_mask %huge, %large : G
    %both = arith.andi %wide, %tall : G
    %negative = vector.create_mask %minus, %c2 : G
    %a = arm_sme.tile_load %in[%c0, %c0], %seven, %both : M, T
    arm_sme.tile_store %a, %out[%c0, %c0], %all : M, T
    arm_sme.tile_store %a, %more[%c0, %c0], %none : M, T
    arm_sme.tile_store %a, %more[%c0, %c0], %negative : M, T
    arm_sme.tile_store %a, %in[%c1, %c0], %tall : M, T"""
VIEWS = """
    %view = memref.subview %in[%n, 1] [8, 8] [1, 1] : M to memref<8x8xf32, strided<[16, 1], offset: ?>>
    %a = arm_sme.tile_load %view[%c0, %c0] : memref<8x8xf32, strided<[16, 1], offset: ?>>, T
    %flat = memref.collapse_shape %more [[0, 1]] : M into memref<256xf32>
    %mask = arith.constant dense<true> : P
    %b = arm_sme.load_tile_slice %flat[%c3], %mask, %a, %c2 : memref<256xf32>, P, T
    %length = arm_sme.streaming_vl <word>
    arm_sme.tile_store %b, %out[%length, %c0] : M, T"""
JOINS = """
    %v = vector.load %in[%c0, %c0] : M, V
    %a = arm_sme.zero : T
    %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %a, %k = %c0) -> (T, index) {
      %odd = arith.cmpi eq, %i, %c1 : index
      %y = scf.if %odd -> T {
        %g = arm_sme.outerproduct %v, %v acc(%x) : V, V
        scf.yield %g : T
      } else {
        %same = arith.select %odd, %x, %x : T
        scf.yield %same : T
      }
      scf.yield %y, %i : T, index
    }
    %s = affine.for %i = 0 to 2 iter_args(%x = %r#0) -> T {
      %g = arm_sme.outerproduct %v, %v acc(%x) : V, V
      affine.yield %g : T
    }
    cf.br ^head(%s, %r#1 : T, index)
  ^head(%t: T, %left: index):
    %u = arm_sme.outerproduct %v, %v acc(%t) : V, V
    %rest = arith.subi %left, %c1 : index
    %goes_on = arith.cmpi sgt, %rest, %c0 : index
    cf.cond_br %goes_on, ^head(%u, %rest : T, index), ^done(%u : T)
  ^done(%last: T):
    store %last %out"""
CALL = """
    %a = load %in %c0
    %b = load %in %c1
    func.call @fill(%more) : (M) -> ()
    store %a %out
    store %b %in"""
FILL = kernel("%z = arm_sme.zero : vector<[16]x[16]xi8> \n %o = arm_sme.zero : T \n store %o %in")
FILL = re.sub(r"@f\((%in: [^,]*).*?\)", r"@fill(\1)", FILL, count=1)


def filled(template, **words):
    return re.sub("|".join(words), lambda found: words[found[0]], template)


def crowded(body):
    """One tile fills ZA and is used most, so all others live in memory."""
    wide, line = "vector<[16]x[16]xi8>", "vector<[16]xi8>"
    return f"""%ones = arith.constant dense<1> : {line}
    %blank = arm_sme.zero : {wide}
    %full = scf.for %j = %c0 to %c3 step %c1 iter_args(%f = %blank) -> {wide} {{
      %next = arm_sme.insert_tile_slice %ones, %f[%j] : {line} into {wide}
      scf.yield %next : {wide}
    }}
    {body}
    %column = arm_sme.extract_tile_slice %full[%c1] layout<vertical> : {line} from {wide}
    %sum = vector.reduction <add>, %column : {line} into i8
    %count = arith.index_cast %sum : i8 to index
    memref.store %seven, %out[%c0, %count] : M"""


def products(element, narrow=None, add="outerproduct", sub="outerproduct %x, %y kind<sub>"):
    return filled(PRODUCTS, ADD=add, SUB=sub, INTO="into T" * bool(narrow)), element, narrow


def widening(element, narrow, name):
    return products(element, narrow, name, f"{name.replace('mopa', 'mops')} %x, %y")


LAYOUTS = ("", "layout<vertical>")
WIDTHS = ("i8", "f16", "f32", "i64", "i128")
KERNELS = [
    *((WHOLE, element) for element in LANES),
    *((MOVES, element) for element in WIDTHS[:-1]),
    (MOVES.replace("%c1]", "%c0]"), "i128"),
    *((filled(SLICES, LAYOUT=way, AT="%c0" if e == "i128" else "%c1"), e) for way in LAYOUTS for e in WIDTHS),
    *((filled(MASKED, LAYOUT=way, PAD=p), e) for way in LAYOUTS for p in ("%zero", "%seven") for e in WIDTHS),
    *(products(element) for element in ("f32", "f64", "i8", "i16", "i32", "i64")),
    *(widening("f32", narrow, "fmopa_2way") for narrow in ("f16", "bf16")),
    *(widening("i64", "i16", f"{signs}mopa_4way") for signs in ("s", "u", "su", "us")),
    *((body,) for body in (OTHER_MASKS, VIEWS, JOINS, CALL)),
    *((crowded(body),) for body in (WHOLE, MOVES, JOINS, CALL, products("f32")[0])),
    (crowded(WHOLE), "i128"),
]  # fmt: skip


def arguments_of(types, chance):
    def numbers(of):
        return chance.choices(range(-3, 4), k=prod(map(int, of.shape)))

    return [numbers(of) if of.kind == "memref" else 1 for of in types]


def assert_runs_as_interpreted(folder, text, lowered, vscales):
    (chunk,) = chunks(text)
    entries = [each for each in chunk.signatures if each.symbol.startswith("kernel")]
    types = [[value.type for value in chunk.signatures[each].parameters] for each in entries]
    calls = [
        (entry.symbol, of, arguments_of(of, Random(entry.symbol)))
        for entry, of in zip(entries, types, strict=True)
    ]
    executable, wrong = Executable(folder, lowered, calls), []
    for vscale in vscales:
        outputs = executable.run(vscale)
        for entry, (name, of, arguments), found in zip(entries, calls, outputs, strict=True):
            record = execute(chunk, entry, arguments, Mode(vscale=vscale))
            assert not record.faults, (name, record.faults[0].message)
            elements = [each.element.text for each in of if each.kind == "memref"]
            expected = map(encoded, (each.elements for each in record.buffers), elements)
            wrong += [(name, vscale)] * (found != list(expected))
    assert wrong == []


@needs_qemu
def test_every_operation_runs_as_interpreted(tmp_path):
    kernels = (kernel(*each).replace("@f(", f"@kernel{n}(") for n, each in enumerate(KERNELS))
    text = FILL + "".join(kernels)
    output = eggcrate.opt(text, ["assign-tile-ids", "lower-tiles"])
    assert len(output.diagnostics) > 10
    assert not re.search(r"arm_sme\.(?!intr|tiles_in_use)|\]x\[", output.text)
    assert_runs_as_interpreted(tmp_path, text, output.text, vscales=(1, 2))


@needs_qemu
def test_allocated_programs_run_as_interpreted(tmp_path):
    """LLVM has no register for a slice of 128-bit elements, and C none for many results."""
    programs = (generated(seed) for seed in range(1000, 1030 if IS_THOROUGH else 1004))
    fit = (each for each in programs if not re.search(r"<\[1\]xi128|return( %\w+,){6}", each))
    text = "".join(
        re.sub(r"@g", f"@g{n}_", each).replace("@f(", f"@kernel{n}(") for n, each in enumerate(fit)
    )
    lowered = eggcrate.opt(text, ["allocate-tiles", "lower-tiles"]).text
    assert "memref.alloca" in lowered
    assert_runs_as_interpreted(tmp_path, text, lowered, vscales=[1])


@needs_qemu
def test_products_that_qemu_lacks_become_their_instructions():
    wanted = [("f16", None, "fmop"), ("bf16", None, "bfmop")]
    wanted += [("i32", "i16", f"{signs}mop") for signs in "su"]
    wanted += [("i32", "i8", f"{signs}mop") for signs in ("s", "u", "su", "us")]
    ways, letters = {"i16": "a_2way", "i8": "a_4way"}, {None: "hh", "i16": "sh", "i8": "sb"}
    bodies = [widening(e, n, name + ways[n]) if n else products(e) for e, n, name in wanted]
    text = "".join(kernel(*each).replace("@f(", f"@f{n}(") for n, each in enumerate(bodies))
    lowered = eggcrate.opt(text, ["assign-tile-ids", "lower-tiles"]).text
    assembly = compiled(lowered, features=f"{FEATURES},+sme2,+sme-f16f16,+sme-b16b16").decode()
    assert re.findall(r"(\w+mop[as])\sza0\.(\w),.*\.(\w)\n", assembly) == [
        (name + sense, *letters[narrow]) for _, narrow, name in wanted for sense in "as"
    ]


@needs_llvm
def test_both_forms_and_both_line_breaks_give_one_program():
    text = eggcrate.opt(kernel(f"// Kept.{JOINS}"), ["assign-tile-ids"]).text
    windows = run_pass(text.replace("\n", "\r\n"), "lower-tiles").text
    assert "// Kept." in windows
    assert windows.count("\n") == windows.count("\r\n")
    generic = eggcrate.opt(mlir_opt(text, "--mlir-print-op-generic"), ["lower-tiles"]).text
    assert mlir_opt(generic) == mlir_opt(windows)


@needs_llvm
def test_a_function_of_another_dialect_gets_its_own_constants():
    body = "%i = arith.constant 0 : index \n %z = arm_sme.zero : T \n %v = arm_sme.extract_tile_slice %z[%i] : V from T"
    text = f"llvm.func @f() {{ {body} \n llvm.return }}"
    text = filled(text, T="vector<[4]x[4]xf32>", V="vector<[4]xf32>")
    assert "read.horiz" in mlir_opt(eggcrate.opt(text, ["allocate-tiles", "lower-tiles"]).text)


def test_a_padding_of_poison_costs_nothing():
    text = kernel("%pad = ub.poison : f32" + filled(MASKED, PAD="%pad", LAYOUT=""))
    lowered = eggcrate.opt(text, ["assign-tile-ids", "lower-tiles"]).text
    assert set(re.findall(r"intr\.(\w+)", lowered)) == {"ld1w", "st1w"}


def test_a_tile_is_saved_only_if_it_is_live():
    def stores(body):
        return eggcrate.opt(kernel(body), ["lower-tiles"]).text.count("intr.st1")

    in_memory = "%m = arm_sme.zero {tile_id = 16 : i32} : T"
    wide = "vector<[16]x[16]xi8>"
    full = f"%z = arm_sme.zero {{tile_id = 0 : i32}} : {wide}"
    use = f"%s = arm_sme.extract_tile_slice %z[%c0] {{tile_id = 0 : i32}} : vector<[16]xi8> from {wide}"
    assert stores(f"{full} \n {use} \n {in_memory}") == 1
    assert stores(f"{full} \n {in_memory} \n {use}") == 2


ID = "{tile_id = 0 : i32}"
BOUNDARIES = """
func.func private @takes(vector<[4]x[4]xf32>)
func.func private @gives() -> vector<[4]x[4]xf32>
func.func @f(%t: vector<[4]x[4]xf32>) -> vector<[4]x[4]xf32> {  // expected-error {{[tile-boundary]}}
  %z = arm_sme.zero {tile_id = 0 : i32} : vector<[4]x[4]xf32>
  call @takes(%z) : (vector<[4]x[4]xf32>) -> ()  // expected-error {{[tile-boundary]}}
  %g = call @gives() : () -> vector<[4]x[4]xf32>  // expected-error {{[tile-boundary]}}
  return %z : vector<[4]x[4]xf32>  // expected-error {{[tile-boundary]}}
}"""
UNSUPPORTED = f"""
    %a = arm_sme.zero : T  // expected-error {{{{[tile-unsupported]}}}}
    %b = arm_sme.zero : T
    %k = arith.constant dense<1.0> : T  // expected-error {{{{[tile-unsupported]}}}}
    vector.print %a : T  // expected-error {{{{[tile-unsupported]}}}}
    %mask = "test.mask"() : () -> G
    arm_sme.tile_store %a, %out[%c0, %c0], %mask {ID} : M, T  // expected-error {{{{[tile-unsupported]}}}}
    %gaps = memref.subview %in[0, 0] [4, 4] [1, 2] : M to memref<4x4xf32, strided<[16, 2]>>
    %g = arm_sme.tile_load %gaps[%c0, %c0] {ID} : memref<4x4xf32, strided<[16, 2]>>, T  // expected-error {{{{[tile-unsupported]}}}}
    %turned = memref.alloca() : memref<4x4xf32, affine_map<(i, j) -> (j, i)>>
    arm_sme.tile_store %g, %turned[%c0, %c0] {ID} : memref<4x4xf32, affine_map<(i, j) -> (j, i)>>, T  // expected-error {{{{[tile-unsupported]}}}}
    %q = "test.wide"() : () -> vector<[1]xi128>
    %p = arm_sme.outerproduct %q, %q {ID} : vector<[1]xi128>, vector<[1]xi128>  // expected-error {{{{[tile-unsupported]}}}}"""
OVERLAPPING = f"""
    %a = arm_sme.zero {ID} : T
    %b = arm_sme.tile_load %in[%c0, %c0] {ID} : M, T  // expected-error {{{{[tile-unsupported]}}}}
    arm_sme.tile_store %a, %out[%c0, %c0] {ID} : M, T"""


@pytest.mark.parametrize(
    "text",
    [BOUNDARIES, kernel(UNSUPPORTED), kernel(OVERLAPPING)],
    ids=["boundaries", "operations", "ids"],
)
def test_what_cannot_be_lowered_is_an_error(text):
    with pytest.raises(eggcrate.InputError) as caught:
        eggcrate.opt(text, ["lower-tiles"])
    assert_expected(text, caught.value.diagnostics)


WHOLE_PROGRAM = """
!tile = vector<[4]x[4]xf32>
!matrix = memref<?x?xf32, strided<[?, ?], offset: ?>>
func.func private @square(%m: !matrix, %x: f32) {
  %c0 = arith.constant 0 : index
  %row = vector.broadcast %x : f32 to vector<[4]xf32>
  %t = arm_sme.outerproduct %row, %row : vector<[4]xf32>, vector<[4]xf32>
  arm_sme.tile_store %t, %m[%c0, %c0] : !matrix, !tile
  return
}
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %x = arith.constant 3.0 : f32
  %y = arith.constant 5.0 : f32
  %whole = memref.alloca() : memref<64x128xf32>
  %part = memref.subview %whole[0, 0] [64, 64] [1, STRIDE]
    : memref<64x128xf32> to memref<64x64xf32, strided<[128, STRIDE]>>
  %m = memref.cast %part : memref<64x64xf32, strided<[128, STRIDE]>> to !matrix
  call @square(%m, %x) : (!matrix, f32) -> ()
  %kept = arm_sme.tile_load %m[%c0, %c0] : !matrix, !tile
  affine.if affine_set<(i) : (i == 0)>(%c0) {
    func.call @square(%m, %y) : (!matrix, f32) -> ()
  }
  %new = memref.load %m[%c0, %c0] : !matrix
  llvm.inline_asm has_side_effects "zero {za}", "~{za}" : () -> ()
  arm_sme.tile_store %kept, %m[%c0, %c0] : !matrix, !tile
  %old = memref.load %m[%c0, %c0] : !matrix
  %sum = arith.addf %old, %new : f32
  %r = arith.fptosi %sum : f32 to i32
  return %r : i32
}
"""
# The tiles that must outlive a call are in slots, so the lazy saves of the ABI may do nothing.
SME_ABI = "void __arm_tpidr2_save(void) {} void __arm_tpidr2_restore(void) {} void __arm_get_current_vg(void) {}"


@needs_qemu
@pytest.mark.parametrize(("stride", "status"), [(1, 9 + 25), (2, -signal.SIGABRT)])
def test_a_whole_program_runs_after_the_pipeline_of_the_manual(tmp_path, stride, status):
    page = (ROOT / "docs/lowering-tiles.md").read_text()
    pipeline = re.search(r"--pass-pipeline='(.*?)'", page, re.S)[1]
    text = WHOLE_PROGRAM.replace("STRIDE", str(stride))
    lowered = eggcrate.opt(text, ["allocate-tiles", "lower-tiles"]).text
    (tmp_path / "main.o").write_bytes(compiled(lowered, "-filetype=obj", pipeline=pipeline))
    link = ["aarch64-linux-gnu-gcc", "-static", "main.o", "-xc", "-", "-o", "main"]
    subprocess.run(link, input=SME_ABI, text=True, cwd=tmp_path, check=True)
    words = ["qemu-aarch64", "-cpu", "max", "./main"]
    assert (
        subprocess.run(words, cwd=tmp_path, capture_output=True, check=False).returncode == status
    )


@pytest.mark.parametrize("name", ["allocate-tiles", "lower-tiles"])
@pytest.mark.parametrize(
    ("attributes", "work", "words"),
    [
        ("arm_preserves_za", "", "promises to leave ZA"),
        ("arm_in_za", "", "promises to leave ZA"),
        ("", "arm_sme.tile_store %t, %m[%i] : memref<?x?xf32>, T", "count.indices. == rank"),
        ("", "arm_sme.tile_store %t, %n[%i, %i] : memref<?x?xi16>, T", "element.base. == element"),
        ("", "%s = arm_sme.extract_tile_slice %t[%i] : vector<[4]xi32> from T", "element.result."),
        ("", "%u = arm_sme.zero : vector<[4]x[8]xf32>", "result is tile"),
    ],
)
def test_what_upstream_rejects_or_a_function_forbids_is_an_error(name, attributes, work, words):
    text = f"""func.func @f(%m: memref<?x?xf32>, %n: memref<?x?xi16>, %i: index) attributes {{{attributes}}} {{
      %t = arm_sme.zero {{tile_id = 0 : i32}} : T
      {work}
      return
    }}"""
    with pytest.raises(eggcrate.InputError, match=words):
        eggcrate.opt(text.replace(" T", " vector<[4]x[4]xf32>"), [name])

"""Folding of constants. rules/dialects/primitives.mlir has a case for each kind of operation."""

import math
import random
import re

import numpy as np
import pytest
from support import IS_THOROUGH, ROOT, mlir_opt, needs_llvm

import eggcrate
from eggcrate.backend.passes.saturate.folding import elementwise
from eggcrate.backend.passes.saturate.folding.arrays import Element, Numbers
from eggcrate.backend.passes.saturate.folding.evaluation import PRIMITIVES
from eggcrate.backend.passes.saturate.numbers import FLOATS, read_bits, spell
from eggcrate.frontend.ir import literals
from eggcrate.oracle import numbers
from eggcrate.oracle.scalars import definitions
from eggcrate.oracle.scalars.concrete import concrete
from eggcrate.oracle.signatures import signatures

TABLE = re.findall(
    r'evaluates-as "((?:arith|math)\.\w+)" "([\w-]+)"',
    (ROOT / "rules/dialects/primitives.egg").read_text(),
)
TYPES = ("i1", "i8", "i13", "i64", "index", *FLOATS)
VARIANTS = {
    "arith.cmpi": ("predicate", definitions.INTEGER_PREDICATES),
    "arith.cmpf": ("predicate", definitions.FLOAT_PREDICATES),
    "arith.truncf": ("roundingmode", numbers.ROUNDING_MODES),
}


def element(name):
    return Element(name, numbers.width_of(name))


def some_bits(name, rng):
    if rng.random() < 0.3:
        return rng.getrandbits(numbers.width_of(name))
    small = numbers.convert(rng.randrange(-4, 17) / 2, name) if name in FLOATS else rng.randrange(9)
    return numbers.to_bits(rng.choice([small, rng.choice(numbers.edge_values(name))]), name)


def types_of(name, rng):
    """Return the types of the operands, and of the results."""
    if name.endswith("_extended"):
        of = rng.choice(TYPES[:5])
        return (of, of), (of, "i1" if "add" in name else of)
    *operands, result = rng.choice(signatures(name, TYPES))
    return tuple(operands), (result,)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_each_primitive_gives_the_bits_that_the_interpreter_does():
    rng = random.Random(1)
    for name, primitive in (row for row in TABLE if row[1] != "constant"):
        folded = 0
        for _ in range(3000 if IS_THOROUGH else 60):
            operands, results = types_of(name, rng)
            bits = [some_bits(of, rng) for of in operands]
            key, words = VARIANTS.get(name, ("", [""]))
            word = rng.choice(words)
            arrays = [
                element(of).wrapped(np.uint64(n)) for n, of in zip(bits, operands, strict=True)
            ]
            stated = {key: literals.integer(words.index(word))}
            try:
                ours = elementwise.apply(primitive, arrays, [*map(element, results)], stated)
            except (ValueError, ArithmeticError):
                continue
            folded += 1
            given = [
                definitions.Number(numbers.from_bits(n, of))
                for n, of in zip(bits, operands, strict=True)
            ]
            for position, (got, of) in enumerate(zip(ours, results, strict=True)):
                op = definitions.Operator(name, operands, of, variant=word, position=position)
                outcome = definitions.evaluate(concrete, op._replace(is_loose=False), given)
                assert not outcome.result.is_poison, (op, given)
                assert not any(happens for happens, _ in outcome.undefined), (op, given)
                if of in FLOATS and math.isnan(outcome.result.value):
                    assert np.isnan(Numbers(got.bits, element(of)).real), (op, given)
                elif not any(each.value != each.value for each in given) or primitive != "bitcast":
                    assert got.bits == numbers.to_bits(outcome.result.value, of), (op, given)
        assert folded, name


@pytest.mark.parametrize("of", FLOATS)
def test_a_float_is_read_as_it_was_spelled(of):
    rng = random.Random(2)
    for bits in (some_bits(of, rng) for _ in range(200)):
        assert read_bits(spell(bits, of), of, 64) == bits


WEIGHTS = np.arange(1024, dtype="<f4").reshape(32, 32)
TYPE = "tensor<32x32xf32>"


def digits(array):
    return array.tobytes().hex().upper()


def network(*returned, value="dense_resource<w>", extra="", blobs=("w",)):
    entries = ",\n".join(f'      {name}: "0x04000000{digits(WEIGHTS)}"' for name in blobs)
    section = f"{{-#\n  dialect_resources: {{\n    builtin: {{\n{entries}\n    }}\n  }}\n#-}}\n"
    types = ", ".join([TYPE] * len(returned))
    return f"""func.func @f() -> ({types}) {{
  %w = arith.constant {value} : {TYPE}
  %e = tensor.empty() : {TYPE}
  %t = linalg.transpose ins(%w : {TYPE}) outs(%e : {TYPE}) permutation = [1, 0]
  {extra}
  return {", ".join(returned)} : {types}
}}
{section if blobs else ""}"""


def saturated(text, **options):
    output = eggcrate.opt(text, ["saturate"], eggcrate.Options(**options))
    assert output.diagnostics == ()
    return output.text


def test_a_blob_is_replaced_by_the_end_of_its_chain():
    extra = f"%n = arith.negf %t : {TYPE}"
    text = saturated(network("%n", extra=extra, blobs=("spare", "w")))
    assert re.findall(r'(\w+): "0x04000000(\w+)"', text) == [
        ("spare", digits(WEIGHTS)),
        ("folded_0", digits(-WEIGHTS.T)),
    ]
    assert re.findall("= (.*) :", text) == ["arith.constant dense_resource<folded_0>"]


@needs_llvm
def test_upstream_reads_a_new_blob():
    assert digits(WEIGHTS.T) in mlir_opt(saturated(network("%t")))


@pytest.mark.parametrize(
    "body", [f'"0x{digits(WEIGHTS)}"', str(WEIGHTS.tolist())], ids=["hex", "list"]
)
def test_a_long_constant_is_written_in_hexadecimal(body):
    text = saturated(network("%t", value=f"dense<{body}>", blobs=()))
    assert re.findall("dense<(.*?)>", text) == [f'"0x{digits(WEIGHTS.T)}"']


def test_the_last_blob_takes_its_section_along():
    text = saturated(network("%z", extra=f"%z = arith.subf %t, %t : {TYPE}"))
    assert text.rstrip().endswith(f"dense<0.0> : {TYPE}\n  return %z : {TYPE}\n}}")


def test_each_part_of_a_split_file_has_its_own_blobs():
    parts = [network("%t"), network("%w", "%t")]
    first, second = saturated("// -----\n".join(parts), split_input_file=True).split("// -----\n")
    assert digits(WEIGHTS) not in first and second == parts[1]


STAYS = {
    "a shared weight": network("%t", "%w"),
    "a blob that another function uses": network("%t").replace(
        "{-#", network("%w", blobs=()).replace("@f", "@g").replace("%t =", "// ") + "{-#"
    ),
    "an elided blob": network("%t", value="dense_resource<__elided__>", blobs=()),
    "a blob that is too short": network("%t").replace(digits(WEIGHTS), digits(WEIGHTS[1:])),
    "an unknown attribute": network("%t").replace("[1, 0]", "[1, 0] {tiles = 4}"),
    "another space": network("%t").replace(
        "tensor.empty()", "bufferization.alloc_tensor() {memory_space = 1 : i64}"
    ),
    "an encoding": network("%t").replace("xf32>", "xf32, 1>"),
}


def test_a_transposition_stays():
    parts = saturated("// -----\n".join(STAYS.values()), split_input_file=True).split("// -----\n")
    for case, part in zip(STAYS, parts, strict=True):
        assert "linalg.transpose" in part.partition("return")[0], case


def test_slices_that_share_a_weight_fold_together():
    half = "tensor<16x32xf32>"
    extra = f"""%a = tensor.extract_slice %w[0, 0] [16, 32] [1, 1] : {TYPE} to {half}
  %b = tensor.extract_slice %w[16, 0] [16, 32] [1, 1] : {TYPE} to {half}
  "t.use"(%a, %b) : ({half}, {half}) -> ()"""
    text = saturated(network(extra=extra).replace("return  : ", "return"))
    assert re.findall(r'"0x04000000(\w+)"', text) == [digits(WEIGHTS[:16]), digits(WEIGHTS[16:])]


def test_a_chain_is_folded_up_to_an_assertion_that_fails():
    extra = f"""%r = linalg.map ins(%t : {TYPE}) outs(%e : {TYPE}) (%x: f32, %out: f32) {{
    %zero = arith.constant 0.0 : f32
    %fine = arith.cmpf one, %x, %zero : f32
    cf.assert %fine, "zero"
    linalg.yield %x : f32
  }}"""
    text = saturated(network("%r", extra=extra))
    assert "cf.assert" in text and digits(WEIGHTS.T) in text


OWN = """func.func @f() -> tensor<2xi8> {
  %a = arith.constant dense<[3, 100]> : tensor<2xi8>
  %r = "npu.times"(%a, %a) : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  return %r : tensor<2xi8>
}"""


def with_primitive(primitive, folder):
    (path := folder / "npu.egg").write_text(f'(evaluates-as "npu.times" "{primitive}")')
    return eggcrate.opt(OWN, ["saturate"], eggcrate.Options(rules=[path]))


def test_a_users_operation_folds(tmp_path):
    assert "%r = arith.constant dense<[9, 16]>" in with_primitive("mul", tmp_path).text.replace(
        '"arith.constant"() <{value = ', "arith.constant "
    )


def test_a_misspelt_primitive_is_an_error(tmp_path):
    with pytest.raises(eggcrate.InputError, match=r":3:3: .* no primitive; did you mean 'mul'"):
        with_primitive("mull", tmp_path)


def test_the_docs_list_each_primitive():
    assert not PRIMITIVES - set(re.findall(r"`([\w-]+)`", (ROOT / "docs/weights.md").read_text()))

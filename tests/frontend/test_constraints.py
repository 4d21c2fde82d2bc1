"""The constraints of formats, which keep a rewrite from writing ill-typed IR."""

import pytest
from support import core_corpus, needs_shared

import eggcrate
from eggcrate.frontend.formats.registry import BUILT_IN, built_in_dialects
from eggcrate.frontend.ir.verify import check_constraints
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source

PROGRAM = """func.func @f(%a: {0}, %b: {0}) -> {0} {{
  %r = "t.op"(%a, %b) : ({0}, {0}) -> {0}
  return %r : {0}
}}"""


def rewritten(rules, of_type, right, **options):
    pack = rules(f'(pure "t.op") (cost "t.op" 1000000) (rewrite (t.op a b) {right})', **options)
    return eggcrate.opt(PROGRAM.format(of_type), ["saturate"], pack).text


@pytest.mark.parametrize(
    ("of_type", "right", "words"),
    [
        ("i32", "(arith.addf a b)", r"scalar\(result\) is float.*result: i32"),
        ("f32", "(arith.addi a b)", "is integer"),
        ("i32", '(arith.andi a b :flags "nsw")', "overflowFlags"),
        ("i32", "(arith.extsi a)", r"width\(in\) < width\(out\)"),
        ("i32", "(arith.cmpi a b :predicate eq)", "needs i1 as 'result'"),
        ("i32", "(arith.select a a b)", "condition is i1"),
        ("i32", "(index.casts a)", "index.casts needs"),
        ("i32", "(math.sqrt a)", "is float"),
        ("f32", "(vector.fma a a b)", "result is vector"),
        ("vector<2x3xf32>", "(vector.transpose a :permutation (list 1 0))", "picked"),
        ("tensor<2x3xf32>", "(linalg.matmul a b a)", "mk kn mn"),
        ("tensor<2xf32>", "(tensor.splat a)", "tensor.splat needs"),
    ],
)
def test_an_ill_typed_rewrite_is_an_error(rules, of_type, right, words):
    with pytest.raises(eggcrate.InputError, match=f"made invalid IR: .*{words}"):
        rewritten(rules, of_type, right)


def test_a_missing_region_is_an_error_in_the_rule(rules):
    with pytest.raises(eggcrate.InputError, match="takes 1 region"):
        rewritten(rules, "i32", "(scf.execute_region)")


@pytest.mark.parametrize(("of_type", "right"), [("i32", "(float 0.0)"), ("f32", "(int 0)")])
def test_a_constant_of_another_kind_is_never_made(rules, of_type, right):
    assert rewritten(rules, of_type, right) == PROGRAM.format(of_type)


def test_a_form_of_a_later_release_is_not_written(rules):
    exact = '(arith.divsi a b :flags "exact")'
    assert "exact" not in rewritten(rules, "i32", exact, llvm_version=21)
    text = """func.func @f(%a: vector<2x3x4xf32>) -> vector<4x6xf32> {
      %b = vector.shape_cast %a : vector<2x3x4xf32> to vector<24xf32>
      %c = vector.shape_cast %b : vector<24xf32> to vector<4x6xf32>
      return %c : vector<4x6xf32>
    }"""
    outputs = (eggcrate.opt(text, ["saturate"], eggcrate.Options(llvm_version=n)) for n in (20, 21))
    assert [output.text.count("shape_cast") for output in outputs] == [2, 1]


def test_a_users_format_has_constraints(rules, tmp_path):
    path = tmp_path / "npu.toml"
    entry = '[halve]\noperands = "x"\nresults = "r"\nconstraints = ["{}"]\n'
    path.write_text(entry.format("x is float and x == r"))
    assert "npu.halve" in rewritten(rules, "f32", "(npu.halve a)", dialects=[path])
    with pytest.raises(eggcrate.InputError, match=r"npu\.halve needs x is float"):
        rewritten(rules, "i32", "(npu.halve a)", dialects=[path])
    faults = {"x is flaot": "did you mean 'float'", "rank(y) > 0": "field 'y'", "x >": "be read"}
    for text, words in faults.items():
        path.write_text(entry.format(text))
        with pytest.raises(eggcrate.InputError, match=f"npu.toml:4:.*{words}"):
            eggcrate.check("", eggcrate.Options(dialects=[path]))


def test_a_pass_checks_a_constraint_with_a_message(rules, tmp_path):
    path = tmp_path / "npu.toml"
    constraints = ["x is vector", "rank(x) < 2 else at most one axis in {x}, not {rank(x): row}"]
    path.write_text(f'[send]\noperands = "x"\nconstraints = {constraints}\n')
    options = rules("(rule ((npu.send o x)) ((reads o x)))", dialects=[path])
    text = 'func.func @f(%t: {0}) {{\n"npu.send"(%t) : ({0}) -> ()\nreturn\n}}'
    assert "memref" in eggcrate.opt(text.format("tensor<2xf32>"), ["bufferize"], options).text
    with pytest.raises(eggcrate.InputError, match="send needs at most one axis in %t, not 2 rows"):
        eggcrate.opt(text.format("tensor<2x2xf32>"), ["bufferize"], options)


def test_the_built_in_constraints_name_members_of_their_families():
    for dialect in built_in_dialects():
        formats = BUILT_IN.formats_of(dialect)
        for format in set(formats.values()):
            for constraint in format.constraints:
                named = {f"{dialect}.{name}" for name in constraint.members if name != "except"}
                assert {formats.get(name) for name in named} <= {format}, constraint.text


@needs_shared
def test_what_upstream_accepts_meets_the_constraints():
    program, _ = read(Source("", core_corpus("llvm")), split_input_file=True)
    assert program.operations
    check_constraints(program.operations, 22)

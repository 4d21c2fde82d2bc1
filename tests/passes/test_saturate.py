"""The engine of --saturate. The rules have their own tests in rules/rewrites/."""

import random
import re
import sys

import pytest
from support import ROOT, core_corpus, mlir_opt, needs_llvm, needs_shared, run_pass

import eggcrate
from eggcrate.backend.passes.saturate import driver

sys.path.insert(0, str(ROOT / "benchmarks"))
from matmul_chains import multiplications, optimum


def function(body, parameters="%a: i32, %b: i32, %c: i1"):
    return (
        f"func.func @f({parameters}) {{\n{body}\nreturn\n}}".replace("use ", '"t.use"')
        .replace(";", ") : (i32) -> ()")
        .replace('"t.use"', '"t.use"(')
    )


def saturated(text, options=None):
    output = eggcrate.opt(text, ["saturate"], options)
    assert output.diagnostics == ()
    assert eggcrate.opt(output.text, ["saturate"], options).text == output.text
    return output.text


@pytest.mark.parametrize(
    "save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").replace("  ", "\t")]
)
def test_only_what_changed_is_edited(save):
    before = """// Héader.
func.func @f(%a: i32) -> (i32,   i32) {
  %dead = arith.addi %a, %a : i32
  %four = arith.constant 4 : i32  // Four.
  %zero = arith.constant 0 : i32
  %r = arith.muli %a, %four : i32 loc("x.c":1:2)  // Times four.
  %s = arith.addi %r,
         %zero : i32
  foreign.op %s#0 [ %s ]
  return %r , %s : i32, i32
}"""
    after = """// Héader.
func.func @f(%a: i32) -> (i32,   i32) {
  // Four.
  %c2_i32 = arith.constant 2 : i32 loc("x.c":1:2)
  %r = arith.shli %a, %c2_i32 : i32 loc("x.c":1:2)  // Times four.
  foreign.op %r [ %r ]
  return %r , %r : i32, i32
}"""
    assert saturated(save(before)) == save(after)


UNCHANGED = {
    "a shared product makes factoring no cheaper": """%two = arith.subi %a, %b : i32
        %p = arith.muli %a, %two : i32\n%q = arith.muli %b, %two : i32\n%s = arith.addi %p, %q : i32
        use %s;\nuse %p;\nuse %q;""",
    "a division stays under each guard": """scf.if %c {\n%p = arith.divsi %a, %b : i32\nuse %p;\n}
        scf.if %c {\n%q = arith.divsi %a, %b : i32\nuse %q;\n}""",
    "a branch does not see its sibling": """cf.cond_br %c, ^x, ^y\n^x:\n%p = arith.divui %a, %b : i32
        use %p;\ncf.br ^y\n^y:\n%q = arith.divui %a, %b : i32\nuse %q;""",
    "an unknown region captures nothing new": """%p = arith.muli %a, %b : i32\nuse %p;
        "t.region"() ({\n%q = arith.muli %a, %b : i32\nuse %q;\n}) : () -> ()""",
    "a plain sum does not become a flagged one": """%p = arith.addi %a, %b overflow<nsw> : i32
        %q = arith.addi %a, %b : i32\nuse %p;\nuse %q;""",
    "a product that may wrap is not cancelled": "%p = arith.muli %a, %b : i32\n%q = arith.divsi %p, %b : i32\nuse %q;",
    "work is not moved into a loop": """%p = arith.muli %a, %b : i32\ncf.br ^loop(%a : i32)
        ^loop(%i: i32):\n%q = arith.muli %p, %i : i32\ncf.cond_br %c, ^loop(%q : i32), ^end\n^end:""",
    "loads are not merged": """%m = memref.alloca() : memref<i32>\n%p = memref.load %m[] : memref<i32>
        %q = memref.load %m[] : memref<i32>\n%d = arith.subi %p, %q : i32\nuse %d;""",
    "empty tensors are not merged": """%p = tensor.empty() : tensor<4xi32>\n%q = tensor.empty() : tensor<4xi32>
        "t.two"(%p, %q) : (tensor<4xi32>, tensor<4xi32>) -> ()""",
    "constants in two spaces are not merged": """%p = arith.constant dense<1> : tensor<4xi32>
        %q = arith.constant dense<1> : tensor<4xi32>
        %m = bufferization.to_buffer %p : tensor<4xi32> to memref<4xi32, 1>
        %n = bufferization.to_buffer %q : tensor<4xi32> to memref<4xi32, 2>
        "t.keep"(%m, %n) : (memref<4xi32, 1>, memref<4xi32, 2>) -> ()""",
    "a name that is hidden further in is not used": """cf.br ^second\n^first:\nscf.if %c {
        %x = arith.muli %a, %a : i32\n%y = arith.divui %a, %b : i32\nuse %x;\nuse %y;\nscf.yield\n}\nreturn
        ^second:\n%x = arith.divui %a, %b : i32\nuse %x;\ncf.cond_br %c, ^first, ^end\n^end:""",
    "a cleared accumulator is not swapped for an empty one": """%m = "t.m"() : () -> T
        %z = arith.constant 0 : i32\n%e = tensor.empty() : T
        %p = linalg.matmul ins(%m, %m : T, T) outs(%e : T) -> T\n%f = linalg.fill ins(%z : i32) outs(%e : T) -> T
        %q = linalg.matmul ins(%m, %m : T, T) outs(%f : T) -> T\n"t.two"(%p, %q) : (T, T) -> ()""".replace(
        "T", "tensor<2x2xi32>"
    ),
    "an unknown attribute may matter": "%z = arith.constant 0 : i32\n%p = arith.addi %a, %z {trap} : i32\nuse %p;",
    "unreachable code may use itself": "return\n^never:\n%p = arith.addi %p, %p : i32\nuse %p;",
}


@pytest.mark.parametrize("name", UNCHANGED)
def test_what_must_stay(name):
    text = function(UNCHANGED[name])
    assert saturated(text) == text


def test_a_dominating_value_is_reused_across_blocks_and_regions():
    text = function("""cf.br ^first\n^second:\nscf.if %c {\n%q = arith.divsi %a, %b : i32\nuse %q;\n}\nreturn
        ^first:\n%p = arith.divsi %a, %b : i32\nuse %p;\ncf.cond_br %c, ^second, ^end\n^end:""")
    assert saturated(text) == text.replace("%q = arith.divsi %a, %b : i32\n", "").replace(
        "%q", "%p"
    )


@pytest.mark.parametrize("last", ["arith.addi %n, %a", "arith.subi %n, %n"])
def test_a_negation_cancels_within_the_limits(last):
    text = function(
        f"%m = arith.constant -1 : i32\n%n = arith.muli %a, %m : i32\n%r = {last} : i32\nuse %r;"
    )
    assert saturated(text) == function("%r = arith.constant 0 : i32\nuse %r;")


def test_no_value_comes_to_depend_on_another_however_many_it_has(rules):
    options = rules('(rewrite (arith.shrui a _) (math.absi a)) (cost "math.absi" 1000)')
    step = "%s{n} = arith.shli %s{m}, %a overflow<nsw> : i32"
    body = "\n".join(step.format(n=n + 1, m=n) for n in range(2100))
    body += """\n%x = arith.shrui %s2100, %b : i32\n%y = math.absi %s2100 : i32
        %z = arith.addi %s2100, %a : i32\n%same = arith.addi %a, %s2100 : i32
        use %x;\nuse %y;\nuse %z;\nuse %same;"""
    output = eggcrate.opt(function(body, "%s0: i32, %a: i32, %b: i32"), ["saturate"], options).text
    assert re.findall(r'"t.use"\((%\w+)', output) == ["%x", "%y", "%z", "%z"]


def test_a_choice_between_filled_tensors_is_not_made_twice():
    choice = """%e{n} = bufferization.alloc_tensor() : tensor<4xi32>
        %f{n} = linalg.fill ins(%a : i32) outs(%e{n} : tensor<4xi32>) -> tensor<4xi32>
        %v{n} = arith.select %c, %v{m}, %f{n} : tensor<4xi32>"""
    body = "\n".join(choice.format(n=n, m=n - 1) for n in (1, 2, 3))
    body += '\n"t.keep"(%v3) : (tensor<4xi32>) -> ()'
    output = saturated(function(body, "%a: i32, %c: i1, %v0: tensor<4xi32>"))
    assert (output.count("arith.select"), "%f1" in output) == (1, False)


def test_a_long_sum_is_factored():
    terms = (
        f'%v{n} = "t.v"() : () -> i32\n%p{n} = arith.muli %v{n}, %a : i32\n%s{n + 1} = arith.addi %s{n}, %p{n} : i32'
        for n in range(40)
    )
    text = function("\n".join(["%s0 = arith.muli %b, %a : i32", *terms, "use %s40;"]))
    assert saturated(text).count("arith.muli") == 1


def test_sharing_is_discovered():
    text = function(
        "%p = arith.muli %a, %a : i32\n%q = arith.muli %p, %a : i32\n%r = arith.muli %q, %a : i32\nuse %r;"
    )
    assert saturated(text).count("arith.muli") == 2


def test_a_rewrite_cannot_bring_a_trap_or_a_later_value(rules):
    options = rules("""(cost "arith.andi" 50) (cost "arith.ori" 50)
        (rewrite (arith.andi a b) (arith.divsi a b))
        (rewrite (arith.ori a b) late :when ((op-name o "t.late") (result o 0 late)))""")
    text = function("""%p = arith.andi %a, %b : i32\nuse %p;\n%q = arith.ori %a, %b : i32\nuse %q;
        %late = "t.late"() : () -> i32\n%r = arith.subi %late, %a : i32\nuse %r;""")
    assert saturated(text, options) == text


@pytest.mark.parametrize(
    ("cost", "is_fused"),
    [
        ("", True),
        (":cost 3", True),
        (":cost 9", False),
        (':name "x") (cost "t.mad" 9', False),
        (") (cost (t.mad _ _ c) (bit-width (type c))", False),
    ],
)
def test_the_cost_decides(rules, cost, is_fused):
    options = rules(f"(rewrite (arith.subi (arith.muli a b) c) (t.mad a b c) {cost})")
    text = function("%p = arith.muli %a, %b : i32\n%r = arith.subi %p, %b : i32\nuse %r;")
    assert (
        '%r = "t.mad"(%a, %b, %b) : (i32, i32, i32) -> i32' in saturated(text, options)
    ) == is_fused


def test_a_users_operations_with_attributes_and_syntax(rules, tmp_path):
    (tmp_path / "t.toml").write_text("""[shift]
        operands = "x"\nresults = "r"\ntypes = { x = "r" }
        syntax = "$x `by` integer($amount, i8) (`as` keyword($mode))? attr-dict `:` type($r)" """)
    options = rules(
        """(pure "t.shift")
        (rewrite (t.shift (t.shift x :amount (number m)) :amount (number n))
                 (t.shift x :amount (typed-number (+ m n) "i8") :mode "\\"long\\"" :order (list 1 0)))""",
        dialects=[tmp_path / "t.toml"],
    )
    text = function("%p = t.shift %a by 2 : i32\n%r = t.shift %p by 3 : i32\nuse %r;")
    assert "\n%r = t.shift %a by 5 as long {order = array<i64: 1, 0>} : i32\n" in saturated(
        text, options
    )


def test_conditions_from_a_users_analysis(rules):
    options = rules(
        """(function floor (Value) i64 :merge min-of) (relation wide (Value bool))
        (rule ((parameter _ 0 v)) ((set (floor v) 0) (wide v true)))
        (refine (math.absi x) x :when ((>= (floor x) 0) (wide x true) (not (tensor x))))""".replace(
            "min-of", "(min old new)"
        )
    )
    text = function("%p = math.absi %a : i32\n%q = math.absi %b : i32\nuse %p;\nuse %q;")
    assert re.findall("math.absi (%.)", saturated(text, options)) == ["%b"]


def test_a_rewrite_that_cannot_match_is_explained(rules):
    text = function('%p = "t.id"(%a) : (i32) -> i32\nuse %p;')
    (warning,) = eggcrate.opt(text, ["saturate"], rules("(rewrite (t.id x) x)")).diagnostics
    assert (warning.line, warning.code, '(pure "t.id")' in warning.message) == (
        2,
        "not-rewritten",
        True,
    )


def test_a_rewrite_that_makes_invalid_ir_is_an_error(rules):
    text = function("%p = arith.muli %a, %b : i32\nuse %p;")
    with pytest.raises(
        eggcrate.InputError, match=r":2:\d+: error: a rewrite of this made invalid IR"
    ):
        eggcrate.opt(
            text,
            ["saturate"],
            rules('(rewrite (arith.muli a b) (arith.addi a (int 1 :type "i8")))'),
        )


def test_at_a_limit_the_best_so_far_is_written_and_other_functions_go_on(rules, monkeypatch):
    monkeypatch.setattr(driver, "LIMITS", driver.LIMITS._replace(rounds=30))
    options = rules('(rewrite (math.absi x) (math.absi (t.more x)) :name "grow")')
    body = "%z = arith.constant 0 : i32\n%p = arith.addi %a, %z : i32\n%r = OP %p : i32\nuse %r;"
    text = "\n".join(
        function(body.replace("OP", op)).replace("@f", f"@{op[5:]}")
        for op in ("math.absi", "math.ctlz")
    )
    output = eggcrate.opt(text, ["saturate"], options)
    assert "arith" not in output.text
    assert [
        (d.line, d.code, "30 rounds, with 'grow'" in d.message) for d in output.diagnostics
    ] == [(1, "saturation-limit", True)]


def test_a_later_pass_reports_at_the_lines_of_the_input():
    text = (
        "%dead = arith.constant 0 : i32\n\n%dead2 = arith.constant 0 : i32\n"
        + (ROOT / "examples/spaces.mlir").read_text()
    )
    with pytest.raises(eggcrate.InputError) as caught:
        eggcrate.opt(text, ["saturate", "infer-memory-spaces"])
    assert caught.value.diagnostics == tuple(eggcrate.check(text))


def matmuls(sizes, choose_split):
    lines = []

    def shape(first, last):
        return f"tensor<{sizes[first]}x{sizes[last]}xi32>"

    def product(first, last):
        if last == first + 1:
            return f"%m{first}"
        split = choose_split(first, last)
        left, right = product(first, split), product(split, last)
        name, result = f"{first}_{last}", shape(first, last)
        lines.append(f"%e{name} = tensor.empty() : {result}")
        inputs = f"{left}, {right} : {shape(first, split)}, {shape(split, last)}"
        lines.append(
            f"%p{name} = linalg.matmul ins({inputs}) outs(%e{name} : {result}) -> {result}"
        )
        return f"%p{name}"

    whole, result = product(0, len(sizes) - 1), shape(0, -1)
    parameters = ", ".join(f"%m{n}: {shape(n, n + 1)}" for n in range(len(sizes) - 1))
    return "\n".join(
        [f"func.func @f({parameters}) -> {result} {{", *lines, f"return {whole} : {result}", "}"]
    )


@pytest.mark.parametrize("seed", range(4))
def test_any_grouping_of_matmuls_reaches_the_optimum(seed):
    chance = random.Random(seed)
    sizes = [chance.randint(1, 60) for _ in range(15)]
    best = optimum(matmuls(sizes, lambda first, last: last - 1))
    text = matmuls(sizes, lambda first, last: chance.randint(first + 1, last - 1))
    assert multiplications(text) > best == multiplications(saturated(text))


def test_floats_and_placed_products_are_regrouped_only_if_allowed(rules):
    text = matmuls([9, 2, 9, 1], lambda _, last: last - 1)
    floats = text.replace("i32", "f32")
    placed = text.replace("tensor.empty()", "bufferization.alloc_tensor() {memory_space = 3}")
    placed = re.sub(
        r"(%e\w+) = (.*) : (.*)",
        r"\1_raw = \2 : \3\n\1_0 = arith.constant 0 : i32\n\1 = linalg.fill ins(\1_0 : i32) outs(\1_raw : \3) -> \3",
        placed,
    )
    assert [multiplications(saturated(each)) for each in (text, floats, placed)] == [36, 243, 243]
    assert multiplications(saturated(floats, rules('(reassociates "f32")'))) == 36


def test_the_matmul_rule_is_short():
    assert len((ROOT / "rules/rewrites/matmul.egg").read_text().splitlines()) <= 15


@needs_llvm
def test_generic_form_stays_generic():
    text = mlir_opt(
        (ROOT / "examples/algebra.mlir").read_text()
        + matmuls([9, 2, 9, 1], lambda _, last: last - 1),
        "--mlir-print-op-generic",
        "--mlir-print-debuginfo",
    )
    output = run_pass(text, "saturate").text
    assert '"arith.shrui"(' in output
    assert multiplications(mlir_opt(output)) == 36


@needs_shared
@needs_llvm
@pytest.mark.parametrize("project", ["llvm", "imex", "buddy"])
@pytest.mark.slow
def test_upstream_accepts_the_saturated_corpus(project):
    text = core_corpus(project, every=13)
    output = eggcrate.opt(text, ["saturate"], eggcrate.Options(split_input_file=True))
    assert (output.diagnostics, output.text != text) == ((), True)
    mlir_opt(output.text, "--split-input-file")

"""`eggcrate test` and `--verify-diagnostics`, and with them the tests of the built-in rules."""

from collections import Counter
from pathlib import Path

import pytest
from support import ROOT, command

import eggcrate

CONFLICT = """func.func @f(%c: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32>  // A
  %b = bufferization.alloc_tensor() {memory_space = 2} : tensor<4xf32>
  // B
  // C
  %r = arith.select %c, %a, %b : tensor<4xf32>  // D
  // E
  return
}"""


def annotated(**comments):
    text = CONFLICT
    for place, comment in comments.items():
        text = text.replace(f"// {place}", f"// {comment}")
    return text


# So many rules of these files keep a result safe in cases that no test has brought about.
FALLBACKS = {
    "initialization/search.egg": 4,
    "bufferize/layouts.egg": 3,
    "insert_deallocs/legality.egg": 1,
}


@pytest.mark.parametrize("folder", [pytest.param("rules", marks=pytest.mark.slow), "examples"])
def test_the_shipped_rules_pass_their_tests_and_all_fire(folder):
    verdict = eggcrate.test([ROOT / folder])
    assert verdict.passed, eggcrate.render(d for each in verdict.failures.values() for d in each)
    assert verdict.rules > 20
    unfired = Counter("/".join(Path(each.file).parts[-2:]) for each in verdict.unfired)
    assert not unfired - Counter(FALLBACKS), eggcrate.render(verdict.unfired)


@pytest.mark.parametrize(
    "comments",
    [
        {"D": "expected-error {{inconsistent memory space}}"},
        {"B": "expected-error@+2 {{[space-conflict]}}"},
        {"E": "expected-error @above {{true/false}}"},
        {"A": "expected-error @unknown {{true/false}}"},
        {"D": "expected-error-re {{on {{t.{3}}}/false}}", "A": "expected-note {{%a is in}}"},
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_expectations_that_hold(comments, ending):
    assert (
        eggcrate.check(annotated(**comments).replace("\n", ending), verify_diagnostics=True) == []
    )


@pytest.mark.parametrize(
    ("comments", "failures"),
    [
        ({}, [(6, "unexpected error")]),
        ({"D": "expected-error {{other}}"}, [(6, "unexpected error"), (6, "was not produced")]),
        ({"D": "expected-warning {{space}}"}, [(6, "unexpected error"), (6, "was not produced")]),
        ({"B": "expected-error @below {{space}}"}, [(4, "was not produced"), (6, "unexpected")]),
        ({"D": "expected-error {{space}}", "A": "expected-note {{%b}}"}, [(2, "was not produced")]),
        (
            {"B": "expected-error @below {{true/}}", "C": "expected-error @below {{/false}}"},
            [(5, "was not produced")],
        ),
        ({"D": "expected-error space"}, [(6, "or the like")]),
        ({"D": "expected-error-re {{{{(}}}}"}, [(6, "no regular expression")]),
    ],
)
def test_expectations_that_fail(comments, failures):
    found = eggcrate.check(annotated(**comments), verify_diagnostics=True)
    assert [d.line for d in found] == [line for line, _ in failures]
    assert all(words in d.message for d, (_, words) in zip(found, failures, strict=True))


@pytest.mark.parametrize("words", [["check"], ["opt", "--infer-memory-spaces"]])
def test_the_flag_decides_the_exit_status(words):
    def status(text):
        return command(*words, "-", "--verify-diagnostics", stdin=text.encode()).returncode

    assert (status(annotated(D="expected-error {{space}}")), status(CONFLICT)) == (0, 1)


@pytest.fixture
def pack(tmp_path):
    def run(test, rule='(rule ((op-name o "a.b") (result o 0 r)) ((pinned r "2")) :name "pin")'):
        (tmp_path / "mine.egg").write_text(rule)
        (tmp_path / "mine.mlir").write_bytes(test.encode())
        return eggcrate.test([tmp_path])

    return run


SUM = """// flags: --saturate
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.addi %x, %zero : i32
  return %r : i32
}
"""


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ('%r = "a.b"() : () -> tensor<i1> // expected-fact: (space %r "1")', "'space' of %r has 2"),
        ('// expected-facts: (space %r "1")', "did you mean 'expected-fact'?"),
        ("// expected-warnign @below {{text}}", "did you mean 'expected-warning'?"),
        (
            '%r = "a.b"() : () -> i1 // expected-fact: (result o 0 %r) (operand o _ _)',
            "nothing matches",
        ),
        ('%r = "a.b"() : () -> i1 // expected-fact: (spaec %r _)', "did you mean 'space'"),
        ("// expected-fact:", "expected a pattern"),
        ("// flags: --saturat", "neither a pass nor"),
        ("// flags: --rules absent.egg", "there is no file"),
        ("// CHECK: x", "no pass runs"),
        (SUM + "// CHECK: arith.addi", "does not have this"),
        (SUM + "// CHECK-NOT: return", "the output has this"),
        (SUM + "// CHECK: @f\n// CHECK-NEXT: }", "the next line"),
        (SUM + "// CHECK: @f\n// CHECK-SAME: return", "the same line"),
        (SUM + "// CHECK-LABEL: @g", "no later line"),
        (SUM + "// CHECK-NXT: @f", "expected one of"),
        (SUM + "// CHECK-COUNT-0: @f", "expected one of"),
        (SUM + "// CHECK-COUNT-3: %x", "so often"),
        (SUM + "// CHECK-DAG: @f\n// CHECK-DAG: @f", "the other CHECK-DAG"),
        (SUM + "// CHECK: func [[F:@.]]\n// CHECK: [[F]]", "does not have this"),
        (SUM + "// CHECK: [[X]]", "no earlier check defines"),
        (SUM + "// CHECK: [[X:.]] [[X:.]]", "twice"),
        (SUM + "// CHECK-LABEL: [[X:.]]", "no variable"),
        (SUM + "// CHECK: {{(}}", "no regular expression"),
        (SUM + "// CHECK: @f{{[^;]*}}return", "does not have this"),
        (SUM + "// CHECK: {\n// CHECK-NOT: return\n// CHECK-NEXT: %x", "the output has this"),
        (SUM + "// CHECK: }\n// CHECK-NEXT: }", "the next line"),
    ],
)
def test_a_failing_test_says_why(pack, test, words):
    verdict = pack(test)
    ((failure,),) = verdict.failures.values()
    assert not verdict.passed
    assert words in failure.message


SHAPES = """// flags: --saturate
func.func private @"é"(%x: i32)

// A comment.
func.func private @g(%a: i1, %b: i1, %aa: i1) attributes {t = [[true, false]], u = [[unit]]}
"""


@pytest.mark.parametrize(
    "checks",
    [
        'CHECK: @"é"\nCHECK-NEXT: func.func    private @g',
        "CHECK-NOT: comment",
        "CHECK: t = [[true, false]]\nCHECK-SAME{LITERAL}: [[unit]]",
        "CHECK: {{[[:punct:]][[:alpha:]]{2}}}: i1",
        "CHECK: %x\nCHECK-NEXT: %a\nCHECK-SAME: %b",
        "CHECK-NOT: @g\nCHECK: @g(",
        "CHECK-LABEL: @g\nCHECK-NOT: %x",
        "CHECK-DAG: %b\nCHECK-DAG: %x\nCHECK: attributes",
        "CHECK-COUNT-3: : i1\nCHECK-NOT: i1",
        "CHECK: @g{{[^(]*}}(%[[A:[a-z]]]: [[T:[^,]+]], %b\nCHECK-SAME: %[[A]][[A]]: [[T]]",
        "CHECK: %[[A:[[:lower:]]]][[A]]",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_checks_that_hold(pack, checks, ending, capsys):
    text = SHAPES + "".join(f"// {line}\n" for line in checks.split("\n"))
    assert list(pack(text.replace("\n", ending)).failures.values()) == [()]
    assert capsys.readouterr() == ("", "")


def test_the_first_failure_under_each_label_is_located(pack):
    checks = ["-LABEL: é", ": i1", ": i2", "-LABEL: @g", "-NOT: %b"]
    (failures,) = pack(SHAPES + "".join(f"// CHECK{each}\n" for each in checks)).failures.values()
    assert [(each.line, each.notes[0].line) for each in failures] == [(7, 1), (10, 2)]


def test_rules_that_never_fired_are_named(pack, tmp_path):
    verdict = pack(SUM + "// CHECK: return %x")
    assert (verdict.passed, verdict.rules) == (True, 1)
    assert [(d.line, d.message) for d in verdict.unfired] == [(1, "the rule 'pin' never fired")]
    assert command("test", tmp_path).stdout.endswith(b"1 test passed; 0 of 1 rule fired\n")
    assert command("test", tmp_path, "--deny-warnings").returncode == 1


def test_a_rule_that_nothing_reads_still_counts(pack):
    rule = "(relation mine (Op)) (rule ((op-name o _)) ((mine o)))"
    assert pack("// flags:", rule).unfired == ()


def test_a_faulty_rule_file_fails_and_no_test_is_wrong_usage(pack, tmp_path):
    assert not pack("", "(rule)").passed
    assert not pack("").passed
    assert command("test", tmp_path).returncode == 2


TWO_FAULTS = """func.func @f() {
  %lost = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.dealloc %b : memref<4xf32>
  EXPECTED
  memref.dealloc %b : memref<4xf32>
  return
}
"""


@pytest.mark.parametrize(
    ("flag", "expected", "status"),
    [
        ("-verify-diagnostics=only-expected", ["freed twice"], 0),
        ("--verify-diagnostics=all", ["freed twice"], 1),
        ("-verify-diagnostics", ["freed twice"], 1),
        ("--verify-diagnostics=only-expected", ["never said"], 1),
        ("--verify-diagnostics=only-expected", ["freed twice", "double-free"], 1),
        ("--verify-diagnostics=only-expected", ["%{{[[:lower:]]+[[:space:]]}}"], 0),
        ("--verify-diagnostics=only-expected", ["%{{[^[:alpha:][]}}"], 1),
    ],
)
def test_flags_and_patterns_as_run_lines_have_them(flag, expected, status):
    comments = "\n".join(f"// expected-error-re @below {{{{{each}}}}}" for each in expected)
    text = TWO_FAULTS.replace("EXPECTED", comments).encode()
    done = command("check", flag, "-", "-allow-unregistered-dialect", "-format=json", stdin=text)
    assert done.returncode == status, done


def test_expectations_are_matched_so_that_all_are_met(rules):
    options = rules('(rule ((op-name o "x.y")) ((error o "c" "a b") (error o "c" "a c")))')
    text = '// expected-error @below {{a}}\n// expected-error @below {{a b}}\n"x.y"() : () -> ()'
    assert eggcrate.check(text, options, verify_diagnostics=True) == []

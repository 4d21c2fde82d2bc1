import re
import signal
import subprocess
import sys

import pytest
from support import ROOT

import eggcrate
from eggcrate.backend.engine.runtime import limits
from eggcrate.backend.engine.runtime.demand import compile_all
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.engine.runtime.watchdog import supervise
from eggcrate.frontend.formats.registry import built_in_dialects

PROGRAM = """func.func @f(%c: i1) {
  %a = "npu.load"() {label = "a\\"b\\") (panic \t é "} : () -> tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %r = arith.select %c, %a, %e : tensor<4xf32>
  return
}"""


@pytest.mark.parametrize(
    "save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").replace(" ", "\t")]
)
def test_a_rule_feeds_the_built_in_analyses(rules, save):
    options = rules(
        save(
            '; Pins.\n(ruleset mine)\n(rule ((op-name op "npu.load") (result op 0 result))\n((pinned result "5:ui8")) :ruleset mine)'
        )
    )
    assert {row["space"] for row in eggcrate.query(PROGRAM, "space", options)} == {"5"}
    assert (
        "{memory_space = 5 : i64}" in eggcrate.opt(PROGRAM, ["infer-memory-spaces"], options).text
    )


def test_an_analysis_of_ones_own_across_files(rules):
    options = rules(
        """(rule ((tensor v) (not (home v _)) (defined v o _) (name v text))
                 ((note (warning o "unused" (+ text " is unused")) o "defined here")))""",
        """;; (home value user): Its name is also that of a private built-in table.
           (relation home (Value Op))
           (rule ((operand o _ v)) ((home v o)))""",
    )
    (warning,) = eggcrate.check(PROGRAM, options)
    assert (warning.line, warning.code, warning.message, len(warning.notes)) == (
        4,
        "unused",
        "%r is unused",
        1,
    )
    assert next(iter(eggcrate.query(PROGRAM, "home", options))) == {
        "value": "@f/%c",
        "user": "@f/arith.select:4:3",
    }


def test_terms_functions_and_unions(rules):
    options = rules("""
        (datatype Group (group Value))
        (function least (Group) i64 :merge (min old new))
        (relation grouped (Value i64))
        (rule ((arith.select _ r _ t _)) ((union (group r) (group t))))
        (rule ((tensor v) (= v (value-id n))) ((set (least (group v)) n)))
        (rule ((= n (least (group v)))) ((grouped v n)))""")
    assert eggcrate.query(PROGRAM, "grouped", options).rows == (
        ("@f/%a", 1),
        ("@f/%e", 2),
        ("@f/%r", 1),
    )
    assert ("(group @f/%e)", 2) in eggcrate.query(PROGRAM, "least", options).rows


def test_the_programs_text_stays_text():
    rows = eggcrate.query(PROGRAM, "string-attribute").rows
    assert rows[-1][1:] == ("label", "a\\22b\\22) (panic \\09 é\\20")


def test_a_rule_can_read_the_tiles(rules):
    options = rules(
        '(rule ((tile v n) (>= n 16) (defined v o _)) ((error o "no-spills" "spilled")))'
    )
    assert [d.line for d in eggcrate.check(ROOT / "examples/tiles.mlir", options)] == [6]


# `¦` marks the place of the error.
FAULTS = [
    ('(rule ((¦tensr v)) ((pinned v "1")))', "did you mean 'tensor'"),
    ("(rule ((¦arith.selec o r c t f)) ())", "did you mean 'arith.select'"),
    (
        "(rule (¦(arith.select o r)) ())",
        "takes 5 arguments (op result condition true_value false_value)",
    ),
    ("(rule ((tensor v)) ((pinned v ¦1)))", "the sort i64, where String is needed"),
    ("(rule ((tensor v) (op-name ¦v _)) ())", "the sort Value, where Op is needed"),
    ('(rule ((tensor value)) ((pinned ¦valu "1")))', "did you mean 'value'"),
    ("(rule ((tensor v) (not (pinned v ¦s))) ())", "write _ for any value"),
    ('(rule ((tensor v) ¦(not (space v _))) ((pinned v "1")))', "its own absence"),
    ('¦(rule ((space v "1")) ((pinned v "2")))', "its own absence"),
    ("(rule ((flows _ a b)) (¦(union a b)))", "your own sorts"),
    ('(rule ((tensor v) ¦(< v "1")) ((pinned v "1")))', "cannot mix Value and String"),
    ('¦(rule ((tensor v) (set-contains v v)) ((pinned v "1")))', "cannot take arguments"),
    ('(rule ((tensor v)) ((pinned v ¦"workgroup")))', "a memory space is an MLIR attribute"),
    ("(sort S ¦(Set))", "(Set Sort)"),
    ("(sort ¦String)", "already declared"),
    ("(relation mine (¦Valu))", "did you mean 'Value'"),
    ("¦(function f (Op) i64)", ":merge"),
    ("¦(rule ((tensor v))", "never closed"),
    ('¦(include "other.egg")', "not allowed"),
    ('¦(input tensor "rows.tsv")', "not allowed"),
    ('¦(print-function tensor :file "out.txt")', "not allowed"),
    ('(rule ((= x (¦py-eval "1"))) ())', "unknown table"),
    ('(rule ¦(tensor v) ((pinned v "1")))', "two parentheses"),
    ('(rule ((¦npu.load o r)) ((pinned r "1")))', '(op-name o "npu.load")'),
    ("(rule ((tensor v) (< x ¦99999999999999999999)) ())", "64 bits"),
    ('¦(rule ((tensor v) (< x 3)) ((pinned v "1")))', "must also be in a table"),
    ('(rule ((tensor v)) () ¦:nme "x")', "did you mean ':name'"),
    ("¦(rewite (arith.addi a b) a)", "did you mean 'rewrite'"),
    ("(rewrite (¦arith.mulli a b) a)", "did you mean 'arith.muli'"),
    ("(rewrite ¦(arith.addi o r a b) a)", "takes just its operands (lhs rhs)"),
    ("(rewrite (arith.addi a b) ¦c)", "binds 'c'"),
    ("(rewrite (arith.addi a b) a :when ¦(> 1 0))", "a list of facts"),
    ('(rewrite (arith.addi a b :type ¦"i32x") a)', "no MLIR type"),
    ('(rewrite (arith.addf a b :flags f) a :when ((allows f ¦"nan")))', "did you mean 'nnan'"),
    ("(rewrite (arith.addi a b) (arith.extsi ¦(arith.trunci a)))", "state the type"),
    ("(rewrite (arith.addi a b) ¦a :cost 1)", "only an operation has a cost"),
    ("(rewrite (¦memref.store a b) a)", "has no result"),
    ('¦(rule ((= r (arith.addi a b))) ((pinned r "1")))', "runs after the analyses"),
    ("(relation m (Expr)) (rewrite (arith.addi a b) a :when (¦(not (m a))))", "keep growing"),
    ('(cost ¦"arith.mull" 1)', "did you mean 'arith.mul"),
    ("(pure ¦npu.add)", "a string has quotes"),
    ("(rewrite (arith.addi a ¦0) a)", "(int 0)"),
    ("(rewrite (npu.add :by a) (npu.add :by ¦(+ a a)))", "(number n)"),
    ("(function f (Op) i64 :merge old) (rule (¦(f o n)) ())", "(= value (f ...))"),
    ("¦(run 10)", "rules run by themselves"),
    ('(cost "npu.add" ¦-1)', "a number from 0 up"),
]


@pytest.mark.parametrize(("text", "words"), FAULTS)
def test_a_fault_is_reported_in_the_users_file(rules, text, words):
    options = rules("; First line.\n" + text.replace("¦", ""))
    with pytest.raises(eggcrate.InputError) as caught:
        eggcrate.check("", options)
    (fault,) = caught.value.diagnostics
    assert (fault.file, fault.line, fault.column) == (str(options.rules[0]), 2, text.index("¦") + 1)
    assert fault.code == "invalid-rule"
    assert words in fault.message


def test_a_rule_that_never_settles_is_stopped(rules, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 100)
    options = rules('(relation n (i64)) (n 0) (rule ((n i)) ((n (+ i 1))) :name "count")')
    with pytest.raises(eggcrate.InputError, match="'count' has not settled within 100 rows"):
        eggcrate.query("", "n", options)


def test_the_rule_that_runs_away_is_the_one_named(rules, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 100)
    options = rules("""(relation n (i64)) (n 0)
        (rule ((n 0)) ((n 1)) :name "once")
        (rule ((n i)) ((n (+ i 2))) :name "ever")""")
    with pytest.raises(eggcrate.InputError, match=r":3:9: error: the rule 'ever'"):
        eggcrate.query("", "n", options)


# One round of this would take years.
ENDLESS_ROUND = """(relation n (i64)) (n 0) (rule ((n i) (< i 300)) ((n (+ i 1))))
    (rule ((n a) (n b) (n c) (n d) (n e) (op-name o _) (< (+ (+ a b) (+ c (+ d e))) 0))
          ((error o "never" "")) :name "five-loops")"""


def engine_script(options, *lines):
    words = ["check", "-", "--rules", str(options.rules[0])]
    script = ["import sys, eggcrate._cli as c, eggcrate.backend.engine.runtime.limits as s", *lines]
    script.append(f"sys.exit(c.main({words!r}))")
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([sys.executable, "-c", "\n".join(script)], text=True, **pipes)


def test_the_time_limit_holds_inside_a_round(rules):
    with engine_script(rules(ENDLESS_ROUND), "s.MOST_SECONDS = 2") as process:
        try:
            output = process.communicate(timeout=60)[0]
        finally:
            process.kill()
    assert (process.returncode, "'five-loops' has not settled within 2 seconds" in output) == (
        1,
        True,
    )


def test_ctrl_c_is_heard_inside_a_round(rules):
    announce = """step = s.Stratum.step
def announced(self, *rounds):
    if any(rule.name == "five-loops" for rule in self._rules.values()):
        print("running", flush=True)
    return step(self, *rounds)
s.Stratum.step = announced
import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"""
    with engine_script(rules(ENDLESS_ROUND), announce) as process:
        try:
            assert process.stdout.readline() == "running\n"
            process.send_signal(signal.SIGINT)
            output = process.communicate(timeout=30)[0]
        finally:
            process.kill()
    assert (process.returncode, output) == (130, "")


def test_names_that_came_later_do_not_break_a_file(rules):
    options = rules("""(datatype Expr (int i64)) (relation pure (Value)) (relation cost (String i64))
        (function type (Value) Expr :merge old) (cost "a" 1)
        (rule ((tensor v) (cost _ n)) ((pure v) (set (type v) (int n))))""")
    assert eggcrate.query(PROGRAM, "type", options).rows[0] == ("@f/%a", "(int 1)")
    assert len(eggcrate.query(PROGRAM, "pure", options)) == 3
    assert "arith.select" not in eggcrate.opt(PROGRAM, ["saturate"], options).text


def test_rules_in_the_python_dsl(rules):
    from egglog import String, relation, rule, ruleset, var

    files = rules("(relation unused (Value))")
    t = eggcrate.tables(files)
    o, v, text = var("o", t.Op), var("v", t.Value), var("text", String)
    seen = relation("seen", t.Value, egg_fn="seen")
    is_unused = t.absent("operand")(var("_op", t.Op), var("_index", t.i64), v)
    finding = t.warning(o, "unused", text + ' is "unused" \\')
    mine = ruleset(
        rule(t.tensor(v), is_unused).then(t.unused(v), seen(v)),
        rule(seen(v), t["arith.select/result"](o, v), t.name(v, text)).then(
            t.note(finding, o, "here")
        ),
    )
    options = eggcrate.Options(rules=[*files.rules, mine])
    assert [d.message for d in eggcrate.check(PROGRAM, options)] == ['%r is "unused" \\']
    assert eggcrate.query(PROGRAM, "unused", options).rows == (("@f/%r",),)
    with pytest.raises(AttributeError, match="did you mean 'pinned'"):
        _ = t.pined
    with pytest.raises(eggcrate.InputError, match=r"<python>:.*its own absence"):
        eggcrate.check("", eggcrate.Options(rules=[rule(t.space(v, "1")).then(t.pinned(v, "2"))]))
    with pytest.raises(eggcrate.InputError, match=r"<python>:.*Unbound"):
        eggcrate.check("", eggcrate.Options(rules=[rule(t.op_name(o, "a")).then(t.tensor(v))]))
    with pytest.raises(TypeError, match="a rule is a path"):
        eggcrate.check("", eggcrate.Options(rules=[3]))


def test_a_rule_cannot_feed_the_tiles_that_it_reads(rules):
    options = rules("(rule ((tile v _) (operand o _ v)) ((tie o v v)))")
    with pytest.raises(eggcrate.InputError, match="also feeds it"):
        eggcrate.query(ROOT / "examples/tiles.mlir", "tile", options)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("(relation r (i64)) (rule ((tensor v)) ((r (+ v v))))", "cannot take the sort Value"),
        ("(relation r (String)) (rule ((tensor v)) ((r (to-string v))))", "the sort Value"),
        ("(function f (Op) Value :merge (+ old new))", "cannot take the sort Value"),
        ("(relation r (Value)) (rule ((span _ n _)) ((r (value-id n))))", "matched, but not made"),
        ("(sort S (Set Op)) (relation r (S)) (rule ((tensor v)) ((r (set-of v))))", "holds Op"),
        ("(sort S (Set Op)) (relation r (S)) (rule ((r s)) ((r (set-insert s 1))))", "not i64"),
    ],
)
def test_a_part_of_the_program_is_no_number(rules, text, complaint):
    with pytest.raises(eggcrate.InputError, match=complaint):
        eggcrate.check("", rules(text))


def test_sets_of_different_parts_stay_apart(rules):
    options = rules("""
        (sort Values (Set Value)) (sort Ops (Set Op))
        (relation both (Values Ops i64))
        (rule ((op-name o "arith.select") (result o 0 r))
              ((both (set-of r) (set-of o) (set-length (set-of r r)))))""")
    ((values, operations, length),) = eggcrate.query(PROGRAM, "both", options).rows
    assert ("%r" in values, "arith.select" in operations, length) == (True, True, 1)


@pytest.mark.slow
def test_egglog_accepts_every_built_in_rule():
    library = Library()
    rules = [*library.rules, *library.rewrites.rules, *(p.rule for p in library.rewrites.pricings)]
    supervise(lambda: compile_all(library, rules))
    assert {rule.node.source.name for rule in rules} == {
        path.relative_to(ROOT).as_posix()
        for path in ROOT.glob("rules/**/*.egg")
        if path.parent.name != "schema" and path.name != "module.egg"
    }


def test_no_analysis_names_an_operation():
    operation = re.compile(rf"\b(?:{'|'.join(built_in_dialects())})\.[a-z]|op-name \S+ \x22")
    analyses = [
        path
        for path in ROOT.glob("rules/**/*.egg")
        if path.parent.name not in ("schema", "dialects", "rewrites")
    ]
    assert analyses
    for path in analyses:
        assert not operation.search(re.sub(";.*", "", path.read_text())), path


def test_every_relation_of_the_schema_is_documented():
    tables = Library().schema.namespace.tables
    assert [
        name for name, table in tables.items() if not table.summary and not name.endswith("-id")
    ] == []

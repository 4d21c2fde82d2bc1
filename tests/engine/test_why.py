import json

import pytest
from support import ROOT, command

import eggcrate

SPACES = ROOT / "examples/spaces.mlir"


def chain(length, pinned):
    lines = ["func.func @f(%x: f32, %i: index) {", f"%v0 = {pinned}"]
    lines += (f"%v{n + 1} = tensor.insert %x into %v{n}[%i] : tensor<4xf32>" for n in range(length))
    return "\n".join([*lines, "return\n}"])


PIN = "bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32>"


def outline(steps):
    return [(step.relation, step.line) for step in steps]


def test_a_space_is_traced_from_its_pin_through_the_unions():
    text = SPACES.read_text().replace("memory_space = 1", "memory_space = 3")
    (steps,) = eggcrate.why(text, "space", ["@blend/%scratch"])
    assert outline(steps) == [
        ("pinned", 3),
        ("flows", 7),
        ("flows", 7),
        ("updates", 6),
        ("space", 5),
    ]
    assert (steps[-1].rule, steps[-1].premises) == ("inferred-space", (0, 1, 2, 3))
    for step in steps:
        lines = (ROOT / step.rule_file).read_text().splitlines()
        assert lines[step.rule_line - 1].startswith("(rule")
    (full,) = eggcrate.why(text, "space", ["%scratch"], full=True)
    assert {step.rule for step in full if step.relation == "="} == {"share-a-space"}


def test_the_nearest_pin_is_taken():
    text = """func.func @f(%m: memref<4xf32, 1>) {
      %a = memref.cast %m : memref<4xf32, 1> to memref<?xf32, 1>
      %b = memref.cast %a : memref<?xf32, 1> to memref<4xf32, 1>
      %t = bufferization.to_tensor %b : memref<4xf32, 1> to tensor<4xf32>
      return
    }"""
    (steps,) = eggcrate.why(text, "space", ["%t"])
    assert outline(steps) == [("pinned", 3), ("views", 4), ("space", 4)]


def test_the_default_is_named():
    (steps,) = eggcrate.why(chain(0, "tensor.empty() : tensor<4xf32>"), "space", ["%v0", 0])
    assert [(step.relation, step.rule) for step in steps] == [
        ("default-space", None),
        ("space", "default-space"),
    ]


@pytest.mark.parametrize(
    ("relation", "words"), [("space", ["%result"]), ("error", [8, "space-conflict"])]
)
def test_a_conflict_shows_both_chains(relation, words):
    chains = eggcrate.why(SPACES, relation, words)
    lines = sorted(sorted({step.line for step in steps}) for steps in chains)
    assert lines == [[3, 7, 8], [4, 8]]


def test_rival_queues():
    text = """func.func @f(%p: !gpu.queue, %q: !gpu.queue) {
      %a = gpu.wait async queue %p
      %b = gpu.wait async queue %q
      %t = gpu.wait async [%a, %b]
      return
    }"""
    chains = eggcrate.why(text, "queue", ["%t"])
    assert [steps[-1].arguments for steps in chains] == [("@f/%t", "@f/%p"), ("@f/%t", "@f/%q")]
    assert [("names-queue", 3) in outline(steps) for steps in chains] == [False, True]


def test_a_users_unions_functions_and_recursion(rules):
    options = rules("""(datatype Group (group Value))
        (relation marked (Group)) (relation hot (Value i64))
        (function depth (Value) i64 :merge (max old new))
        (rule ((updates _ a b)) ((union (group a) (group b))) :name "join")
        (rule ((pinned v _)) ((marked (group v)) (set (depth v) 0)) :name "mark")
        (rule ((= n (depth a)) (updates _ a b)) ((set (depth b) (+ n 1))) :name "deeper")
        (rule ((marked (group v)) (= n (depth v))) ((hot v n)) :name "heat")""")
    (steps,) = eggcrate.why(chain(2, PIN), "hot", ["%v2"], options)
    told = [(s.rule, s.relation, *s.arguments) for s in steps if "règles" in (s.rule_file or "")]
    assert told == [
        ("mark", "marked", "(group @f/%v0)"),
        ("mark", "depth", "@f/%v0", 0),
        ("deeper", "depth", "@f/%v1", 1),
        ("deeper", "depth", "@f/%v2", 2),
        ("join", "=", "(group @f/%v0)", "(group @f/%v1)"),
        ("join", "=", "(group @f/%v1)", "(group @f/%v2)"),
        ("heat", "hot", "@f/%v2", 2),
    ]
    assert all(premise < index for index, step in enumerate(steps) for premise in step.premises)


def test_a_merged_value_rests_on_all_its_parts(rules):
    options = rules("""(sort Values (Set Value)) (function all () Values :merge (set-union old new))
        (relation count (i64))
        (rule ((updates _ _ v)) ((set (all) (set-of v))))
        (rule ((= n (set-length (all)))) ((count n)))""")
    (steps,) = eggcrate.why(chain(2, PIN), "count", [2], options)
    assert [step.line for step in steps if step.relation == "updates"] == [3, 4]


def test_a_long_chain_is_shortened_in_text():
    text = chain(1500, PIN).encode()
    shown = command("why", "-", "space", "%v1500", stdin=text).stdout.decode()
    assert "1462 more steps" in shown
    assert len(shown.splitlines()) < 130
    (steps,) = json.loads(
        command("why", "-", "space", "%v1500", "--format=json", stdin=text).stdout
    )
    assert len(steps) == 1502


def test_what_cannot_be_derived():
    assert eggcrate.why(SPACES, "space", ["%tile", "1"]) == []
    assert command("why", SPACES, "space", "%tile", "1").returncode == 1
    with pytest.raises(LookupError, match="did you mean '%tile'"):
        eggcrate.why(SPACES, "space", ["%tlie"])
    with pytest.raises(LookupError, match="2 columns"):
        eggcrate.why(SPACES, "space", ["%tile", "3", "x"])

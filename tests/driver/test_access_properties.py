"""Each property about ranges, bounds, threads, contents and the stack refutes a wrong rule."""

from eggcrate._soundness.harness import Harness
from eggcrate._soundness.properties import PROPERTIES
from eggcrate._soundness.relevance import properties_affected
from eggcrate._soundness.searches import Search
from eggcrate._soundness.shrinking import blame
from eggcrate._soundness.trial import Tally, Trial
from eggcrate.oracle.writer import with_inputs

# An operation that is marked with a word gets the wrong fact of that name.
RULES = """
(rule ((attribute o "alarm" _)) ((error o "out-of-bounds" "no") (error o "thread-race" "no")
                                 (error o "uninitialized-read" "no")))
(rule ((attribute o "doubt" _)) ((warning o "stack-growth" "no")))
(rule ((attribute o "masked" _)) ((masked o)))
(rule ((attribute o "atomic" _) (writes o b)) ((atomic o b)))
(rule ((attribute o "fills" _) (operand o 0 b)) ((writes o b)))
(rule ((attribute o "releases" _)) ((releases-stack o)))
(rule ((attribute o "small" _) (result o 0 r)) ((stated-range r 0 2)) :name "small")
"""
M = "memref<4xindex>"
START = f"""func.func @f(%m: {M}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
"""
LOOP = "scf.for %i = %c0 to %c4 step %c1"
ALARM = f"%x = memref.load %m[%c0] {{alarm}} : {M}"
WRONG = {
    "ranges": {"from 0 to 2, but it is 3": f"{LOOP} {{\n%j = arith.addi %i, %c0 {{small}} : index\n}}"},
    "bounds": {
        "despite the error": ALARM,
        "is not reported": f"%x = memref.load %m[%c4] {{masked}} : {M}",
    },
    "threads": {
        "despite the error": ALARM,
        "is not reported": f"scf.forall (%i) in (4) {{\nmemref.store %i, %m[%c0] {{atomic}} : {M}\n}}",
    },
    "initialization": {
        "despite the error": ALARM,
        "is not reported": f"""%u = memref.alloca() : {M}
            %w = memref.load %u[%c0] {{fills}} : {M}
            %x = memref.load %u[%c0] : {M}
            vector.print %x : index""",
    },
    "stack": {
        "despite the warning": f"%u = memref.alloca() {{doubt}} : {M}",
        "is not reported": f"{LOOP} {{\n%u = memref.alloca() : {M}\n}} {{releases}}",
    },
}  # fmt: skip


def program(body):
    return with_inputs(f"{START}{body}\nreturn\n}}\n", [M], [0])


def test_each_property_can_fail(rules):
    harness = Harness(rules(RULES))
    assert WRONG.keys() <= properties_affected(harness.library).keys()
    cases = [(name, *case) for name, each in WRONG.items() for case in each.items()]
    programs = [program(body) for _, _, body in cases]

    def violations(session):
        trial = Trial(session, programs, harness.mode, Tally())
        return {(name, v.program): v for name in WRONG for v in PROPERTIES[name](trial)}

    found = harness.counted(violations)
    for index, (name, complaint, _) in enumerate(cases):
        assert complaint in found[name, index].message
    search = Search(harness, harness.generator, PROPERTIES)
    assert blame(search, programs[0], found["ranges", 0])[1].name == "small"

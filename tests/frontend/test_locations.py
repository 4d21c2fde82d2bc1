"""The debug locations that rules can read."""

import pytest

from eggcrate.frontend.facts.locations import location_rows, location_text_rows
from eggcrate.frontend.ir.core import Program
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source


def program_of(text: str) -> Program:
    program, found = read(Source("a.mlir", text))
    assert not [each for each in found if each.severity == "error"]
    return program


def places(text: str) -> list[tuple[object, ...]]:
    program = program_of(text)
    return [(program.operations[op].name, *place) for op, *place in location_rows(program)]


@pytest.mark.parametrize(
    ("location", "place"),
    [
        ('"m.py":3:7', ("m.py", 3, 7)),
        ('"m.py":3', ("m.py", 3, 0)),
        ('"m.py":3:7 to 4:2', ("m.py", 3, 7)),
        ('"m.py":3:7 to :9', ("m.py", 3, 7)),
        ('"relu"("m.py":3:7)', ("m.py", 3, 7)),
        ('callsite("in.py":1:2 at "out.py":3:4)', ("in.py", 1, 2)),
        ('fused<loc("meta":9:9)>[unknown, "name", #named]', ("late.py", 5, 6)),
        ('"loc(":1:2', ("loc(", 1, 2)),
        ("#named", ("late.py", 5, 6)),
        ("unknown", None),
        ('"name"', None),
        ("#undefined", None),
    ],
)
@pytest.mark.parametrize("operation", ["%c = arith.constant 1 : i32", '"a.b"() : () -> ()', "a.b"])
def test_the_first_file_location(
    operation: str, location: str, place: tuple[object] | None
) -> None:
    text = f'{operation} loc({location})\n#late = loc("late.py":5:6)\n#named = loc("n"(#late))\n'
    assert [each[1:] for each in places(text)] == [place] * bool(place)


def test_a_location_belongs_to_its_own_operation() -> None:
    text = """
      func.func private @g(%a: i32 loc("argument":1:1))
      func.func @f(%a: i32 loc("argument":2:1)) {
        %b = arith.addi %a, %a : i32 loc(#one)
        %c = arith.addi %b, %b : i32 loc(#two)
        "a.b"() ({ a.c loc("inner":3:1) }) {at = loc("attribute":4:1)} : () -> ()
        return
      } loc("function":5:1)
      #one = loc("one":6:1)
      #two = loc("two":7:1)
    """
    assert places(text) == [
        ("func.func", "function", 5, 1),
        ("arith.addi", "one", 6, 1),
        ("arith.addi", "two", 7, 1),
        ("a.c", "inner", 3, 1),
    ]


def test_the_text_has_its_aliases_resolved() -> None:
    program = program_of('a.b loc(#l1)\n#l0 = loc("#l0.py":1:2)\n#l1 = loc("relu"(#l0))')
    assert [text for _, text in location_text_rows(program)] == ['loc("relu"("#l0.py":1:2))']


def test_aliases_that_double_at_each_step_stay_short() -> None:
    steps = "".join(f"#l{n + 1} = loc(callsite(#l{n} at #l{n}))\n" for n in range(3000))
    text = f'a.b loc(#l3000)\n#l0 = loc("m.py":1:2)\n{steps}'
    assert places(text) == [("a.b", "m.py", 1, 2)]
    ((_, spelled),) = location_text_rows(program_of(text))
    assert len(spelled) < 1100

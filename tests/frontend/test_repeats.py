"""What is read by the short way must be what the long way gives."""

import pytest

from eggcrate import Options, opt
from eggcrate.frontend.facts.structure import Terms
from eggcrate.frontend.ir import affine
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.parser.repeats import Repeats
from eggcrate.frontend.source import Source

SCALE = "%x = arith.mulf %in, %k : f32"


def generic(name, destination="%b", body=SCALE):
    return f"""
  {name} = linalg.generic {{indexing_maps = [#m, #m], iterator_types = ["parallel"]}}
      ins(%a : tensor<4xf32>) outs({destination} : tensor<4xf32>) {{
  ^bb0(%in: f32, %out: f32):
    {body}
    linalg.yield %x : f32
  }} -> tensor<4xf32>"""


def function(name, body, parameters="%k: f32"):
    head = f"func.func @{name}(%a: tensor<4xf32>, %b: tensor<4xf32>, {parameters})"
    return f"{head} {{{body}\n  return\n}}\n"


def weight(name, resource):
    stated = f"memref<4xf32> = dense_resource<{resource}>"
    return f'memref.global "private" constant @{name} : {stated}\n'


MAP = "#m = affine_map<(d0) -> (d0)>\n"
FIRST = MAP + function("f", generic("%r"))
TEXTS = {
    "equal bodies": FIRST + function("g", generic("%r") + generic("%s", "%r")),
    "a capture of another type": FIRST + function("g", generic("%r"), "%k: f64"),
    "a capture that is missing": FIRST + function("g", generic("%r"), "%j: f32"),
    "a capture that comes later": FIRST
    + function("g", generic("%r") + "\n  %k = arith.constant 1.0 : f32", "%j: f32"),
    "a name that is taken": FIRST + function("g", generic("%r"), "%k: f32, %x: f32"),
    "a line that repeats its result": function("f", "\n  %y = arith.negf %k : f32" * 3),
    "weights": weight("w1", "blob1") + weight("w2", "blob2") + weight("private", "f32"),
    "other line breaks": (FIRST + function("g", generic("%r") + " ")).replace("\n", "\r\n"),
    "one symbol twice": weight("w1", "blob1") + weight("w2", "blob2") * 2,
}


def described(text):
    program, diagnostics = read(Source("t.mlir", text))
    operations = [
        (
            (op.name, op.start, op.name_start, op.end, op.entry, op.exit, op.block and op.block.id),
            [[value.id for value in values] for values in (op.operands, op.results)],
            [(name, each.text, each.strings) for name, each in op.attributes.items()],
        )
        for op in program.operations
    ]
    values = [(v.name, v.offset, v.type.text, v.owner.id, v.point) for v in program.values]
    return operations, values, [(b.offset, b.entry, b.exit) for b in program.blocks], diagnostics


@pytest.mark.parametrize("case", TEXTS)
def test_the_short_way_reads_the_same(case, monkeypatch):
    found = described(TEXTS[case])
    assert bool(found[-1]) == (case not in ("equal bodies", "weights", "other line breaks"))
    monkeypatch.setattr(Repeats, "read_lines", lambda self, block, point: point)
    monkeypatch.setattr(Repeats, "key_of", lambda self, region: None)
    assert found == described(TEXTS[case])


@pytest.mark.parametrize("text", ["() -> ()", "(d0, d1) -> (d1, 0, d1)", "(d0) -> (0)"])
def test_a_plain_map_is_what_the_grammar_makes_of_it(text):
    assert affine.parse_map(f"affine_map<{text}>") == affine.parse_map(f"affine_map< {text}>")


ACCUMULATES = generic("%s", body="%x = arith.addf %in, %out : f32")
GATHERS = generic("%t", body="%x = tensor.extract %b[%i] : tensor<4xf32>")
MIXED = MAP + function("f", generic("%r") + ACCUMULATES + GATHERS, "%k: f32, %i: index")


def test_only_a_body_of_scalars_loses_its_rows():
    terms = Terms(read(Source("t.mlir", MIXED))[0], shows_scalar_bodies=False)
    names = [name for _, name in terms.rows("op-name")]
    assert names[2:-1] == [*["linalg.generic"] * 3, "tensor.extract", "linalg.yield"]
    scales, accumulates = (op.regions[0].id for op in sorted(terms.closed, key=lambda op: op.id))
    used = set(terms.rows("used-argument"))
    assert (accumulates, 1) in used
    assert (scales, 1) not in used


def test_passes_decide_the_same_without_those_rows(tmp_path):
    (rules := tmp_path / "own.egg").write_text("(relation unused (Op))")
    passes = ["bufferize", "insert-deallocs"]
    spared = opt(MIXED, passes).text
    assert "memref.copy" in spared
    assert spared == opt(MIXED, passes, Options(rules=[rules])).text

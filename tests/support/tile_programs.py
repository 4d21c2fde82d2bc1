"""Generated programs in which tiles are scarce, for the tests of allocation and lowering."""

from random import Random

from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.recipes import Odds, random_recipe

SPLIT = "// -----\n"
GENERATOR = Generator()
_PRESSURE = {"tiles.hold": 5, "tiles.accumulators": 7, "tiles.call_out": 0.7}
# These would pass tiles to functions.
_LEFT_OUT = ("control.call", "control.recursion")
_ODDS = {
    name: Odds(_PRESSURE.get(name, kind.weight * 0.6), kind.blocks)
    for name, kind in GENERATOR.kinds.items()
    if name.startswith("tiles.") or (kind.theme == "control" and name not in _LEFT_OUT)
}


def recipe(seed):
    chance = Random(seed)
    return random_recipe(chance, _ODDS, chance.randint(2, 4))


def generated(seed):
    return GENERATOR.program(recipe(seed))


def chunks(text):
    program, found = read(Source("<test>", text), split_input_file=True)
    assert not [each for each in found if each.severity == "error"], found[0]
    return program.chunks

"""--assign-tile-ids: adds `tile_id` to tile operations, and their union to each function."""

from eggcrate.backend.facts import Facts
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.edits import Editor

_IN_USE = "arm_sme.tiles_in_use"


def run(facts: Facts, editor: Editor) -> list[Diagnostic]:
    assignment = facts.tiles
    for operation, value in assignment.accesses.items():
        if "tile_id" not in operation.attributes:
            editor.set_attribute(operation, "tile_id", f"{assignment.ids[value]} : i32")
    for routine, mask in assignment.masks.items():
        stated, wanted = routine.attributes.get(_IN_USE), f"{mask} : i32"
        if routine.parent and (stated is None or stated.text != wanted):
            editor.set_attribute(routine, _IN_USE, wanted)
    return assignment.diagnostics

"""--infer-memory-spaces: writes every inferred space where upstream's bufferization finds it."""

from collections.abc import Iterator

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.decompose.dispatch import spell_out, usual_forms
from eggcrate.backend.passes.decompose.producers import plain_copy
from eggcrate.backend.passes.memory_spaces.boundaries import Boundaries
from eggcrate.backend.passes.memory_spaces.constants import Constants
from eggcrate.backend.passes.memory_spaces.in_place import make_room
from eggcrate.backend.passes.memory_spaces.placement import Placement, type_of
from eggcrate.backend.passes.memory_spaces.spellings import ATTRIBUTE
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.ir.literals import DEFAULT_SPACE
from eggcrate.frontend.rewriter import Rewriter, text_of
from eggcrate.frontend.rewriter.edits import Editor
from eggcrate.frontend.source import Source

_ALLOCATION = "bufferization.alloc_tensor"
_EMPTY = "tensor.empty"


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    placement = Placement(facts)
    if errors := placement.space_errors():
        return facts.program.source, errors
    if respelled := placement.spellings.respelled_types():
        facts = facts.of(respelled)[0]
        placement = Placement(facts)
    tree = Rewriter(facts.program)
    Boundaries(placement, tree).write()
    _replace(placement, tree)
    written = _with_attributes(placement, tree)
    if facts.rows("in-default-space"):
        written = make_room(facts if written is facts.program.source else facts.of(written)[0])
    return written, [*_warnings(facts)]


def _with_attributes(placement: Placement, tree: Rewriter) -> Source:
    editor = Editor(tree.program)
    for operation in tree.program.operations:
        if operation.name in (_ALLOCATION, _EMPTY):
            wanted = placement.space(operation.results[0])
            stated = operation.attributes.get(ATTRIBUTE)
            if operation.name == _EMPTY:
                editor.rename(operation, _ALLOCATION)
            if not stated or (stated.text != wanted.text and wanted.as_space != DEFAULT_SPACE):
                editor.set_attribute(operation, ATTRIBUTE, wanted.text)
    if not tree.roots:  # This is much quicker than writing a tree.
        return editor.source()
    for operation, splices in editor.changes().items():
        tree.node(operation).splices += splices
    return text_of(tree)


def _replace(placement: Placement, tree: Rewriter) -> None:
    facts, constants = placement.facts, Constants(tree)
    forms = usual_forms(placement) | constants.forms()
    forms |= {operation: plain_copy for (operation,) in facts.rows("stops-insisting")}
    for (operation,) in facts.rows("left-to-upstream"):
        forms.pop(operation, None)
    spell_out(forms, tree, placement)
    constants.declare()


def _warnings(facts: Facts) -> Iterator[Diagnostic]:
    source = facts.program.source
    for (operation,) in facts.rows("stops-insisting"):
        message = (
            "upstream might refuse to write into this destination, so this is now a plain copy"
        )
        yield diagnose(source, operation.start, "warning", "not-in-place", message)
    rows = sorted(facts.rows("unfit-origin"), key=lambda row: row[1].id)
    for operation, value in dict(rows).items():
        if operation.format:
            text = type_of(value).text
            message = f"no memref is known to hold {text}, so its memory space is not written"
            yield diagnose(source, operation.start, "warning", "space-unwritten", message)

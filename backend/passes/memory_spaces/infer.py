"""--infer-memory-spaces: writes every inferred space where upstream's bufferization finds it."""

from collections.abc import Iterator

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.decompose.dispatch import decompose, usual_decompositions
from eggcrate.backend.passes.decompose.producers import plain_copy
from eggcrate.backend.passes.memory_spaces.boundaries import Boundaries
from eggcrate.backend.passes.memory_spaces.constants import Constants
from eggcrate.backend.passes.memory_spaces.in_place import force_in_place
from eggcrate.backend.passes.memory_spaces.placement import Placement
from eggcrate.backend.passes.memory_spaces.spellings import ATTRIBUTE
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.ir.literals import DEFAULT_SPACE
from eggcrate.frontend.rewriter import Rewriter, text_of, type_of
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
    rewriter = Rewriter(facts.program)
    Boundaries(placement, rewriter).write()
    _replace(placement, rewriter)
    written = _with_attributes(placement, rewriter)
    if facts.rows("in-default-space"):
        written = force_in_place(facts if written is facts.program.source else facts.of(written)[0])
    return written, [*_warnings(facts)]


def _with_attributes(placement: Placement, rewriter: Rewriter) -> Source:
    for operation in rewriter.program.operations:
        if operation.name in (_ALLOCATION, _EMPTY):
            wanted = placement.space(operation.results[0])
            stated = operation.attributes.get(ATTRIBUTE)
            if operation.name == _EMPTY:
                rewriter.rename(operation, _ALLOCATION)
            if not stated or (stated.text != wanted.text and wanted.as_space != DEFAULT_SPACE):
                rewriter.set_attribute(operation, ATTRIBUTE, wanted.text)
    return text_of(rewriter)


def _replace(placement: Placement, rewriter: Rewriter) -> None:
    facts, constants = placement.facts, Constants(rewriter)
    decompositions = usual_decompositions(placement) | constants.decompositions()
    decompositions |= {operation: plain_copy for (operation,) in facts.rows("becomes-plain-copy")}
    for (operation,) in facts.rows("left-to-upstream"):
        decompositions.pop(operation, None)
    decompose(decompositions, rewriter, placement)
    constants.globals.declare()


def _warnings(facts: Facts) -> Iterator[Diagnostic]:
    source = facts.program.source
    for (operation,) in facts.rows("becomes-plain-copy"):
        message = (
            "upstream might refuse to write into this destination, so this is now a plain copy"
        )
        yield diagnose(source, operation.start, "warning", "not-in-place", message)
    rows = sorted(facts.rows("unbufferizable-origin"), key=lambda row: row[1].id)
    for operation, value in dict(rows).items():
        if operation.format:
            text = type_of(value).text
            message = f"no memref is known to hold {text}, so its memory space is not written"
            yield diagnose(source, operation.start, "warning", "space-unwritten", message)

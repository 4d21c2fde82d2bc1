"""Puts an arena in the place of a kernel's workgroup attributions."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.signatures import ALIGN, ATTRIBUTION_ATTRIBUTES, argument_place
from eggcrate.frontend.rewriter import Name, Rewriter, is_closed, type_of
from eggcrate.frontend.source import Splice

# The arena and its alignment, or None for an attribution that just goes.
Successor = tuple[Name, int] | None


def replaced_attributions(
    rewriter: Rewriter, kernel: Operation, successors: Mapping[Value, Successor]
) -> Iterator[Splice]:
    """The first that is named must become an arena, so that the list stays well formed."""
    parser, arguments = rewriter.program.parser_at(kernel), kernel.regions[0].blocks[0].arguments
    # A launch has no place for the attributes of an attribution.
    states_alignment = is_closed(kernel)
    for value, successor in successors.items():
        if successor:
            arena, alignment = successor
            text = f"{arena.spelling} : {type_of(arena).text}"
            text += f" {_aligned(alignment)}" * (states_alignment and kernel.form == "custom")
            yield value.offset, argument_place(parser, value).end, text
    for before, value in pairwise(arguments):
        if value in successors and not successors[value]:
            ends = []
            for each in (before, value):
                argument_place(parser, each)
                parser.skip_location()
                ends.append(parser.previous_end)
            yield ends[0], ends[1], ""
    if kernel.form == "generic":
        _count_anew(rewriter, kernel, successors)


def _count_anew(
    rewriter: Rewriter, kernel: Operation, successors: Mapping[Value, Successor]
) -> None:
    count = kernel.attributes["workgroup_attributions"].signed
    dropped = sum(not successor for successor in successors.values())
    rewriter.set_attribute(kernel, "workgroup_attributions", f"{count - dropped} : i64")
    if not is_closed(kernel):
        return
    signature = kernel.attributes["function_type"].type
    first = len(signature.inputs) if signature else 0
    stated = kernel.attributes.get(ATTRIBUTION_ATTRIBUTES)
    old, new = dict(enumerate(stated.elements if stated else ())), []
    for number, value in enumerate(kernel.regions[0].blocks[0].arguments[first : first + count]):
        if value not in successors:
            new.append(old[number].text if number in old else "{}")
        elif successor := successors[value]:
            new.append(_aligned(successor[1]))
    rewriter.set_attribute(kernel, ATTRIBUTION_ATTRIBUTES, f"[{', '.join(new)}]")


def _aligned(alignment: int) -> str:
    return f"{{{ALIGN} = {alignment} : i64}}"

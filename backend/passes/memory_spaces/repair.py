"""--repair-memory-spaces: resolves every conflict with the copies that move the fewest bytes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from eggcrate.backend.facts import Facts
from eggcrate.backend.findings import findings
from eggcrate.backend.passes.decompose.builder import TensorBuilder
from eggcrate.backend.passes.memory_spaces.copies import Copy, CopyPlacement
from eggcrate.backend.passes.memory_spaces.copy_costs import SpaceClass
from eggcrate.backend.passes.memory_spaces.insertion_points import Edge, InsertionPoints, Place
from eggcrate.backend.passes.memory_spaces.spellings import ATTRIBUTE, Spellings
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.facts.uses import Use, told_apart, uses_in
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.rewriter import Node, Rewriter, text_of
from eggcrate.frontend.source import Source

# Costs are whole numbers, so that no rounding can spoil a cut.
_STEPS_PER_BYTE = 2**24


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    program, settings = facts.program, replace(facts.settings, repairs_spaces=True)
    facts = Facts(program, facts.library, settings, facts.fired)
    if not facts.rows("in-conflicting-class"):
        return program.source, []
    copyable = set(facts.rows("copyable"))
    users = sorted({operation for operation, _ in copyable}, key=lambda operation: operation.id)
    uses = [use for op in users for use in uses_in(op) if (op, use.value) in copyable]
    with told_apart(program, uses) as stand_ins:
        apart = Facts(program, facts.library, facts.settings, facts.fired)
        if beyond_repair := _conflicts(apart):
            return program.source, beyond_repair
        groups: dict[Value, SpaceClass] = dict(apart.rows("in-class"))
        pins = {groups[value]: space for value, space in apart.rows("pinned") if value in groups}
    members = Counter(groups.values())
    needs = {use: groups[stand_in] for use, stand_in in stand_ins.items()}
    needs = {use: group for use, group in needs.items() if members[group] > 1 or group in pins}

    from eggcrate.backend.passes.memory_spaces.multiway_cut import assign  # It imports networkx.

    places, sizes = InsertionPoints(facts), dict(facts.rows("copy-bytes"))
    placements = _placements(facts, needs, groups, places, sizes)
    spaces = assign([placement.tree for placement in placements], pins)
    copies = [copy for placement in placements for copy in placement.copies(spaces)]
    repaired = _inserted(facts, copies)
    remarks = [_remark(program.source, copy, places, sizes[copy.value]) for copy in copies]
    # A user's rule may pin a value for a reason that a copy does not take away, or brings about.
    return repaired, (facts.library.user.rules and _conflicts(facts.of(repaired)[0])) or remarks


def _conflicts(facts: Facts) -> list[Diagnostic]:
    found = findings(facts) if facts.rows("in-conflicting-class") else []
    conflicts = (each for each in found if each.code == "space-conflict")
    return [replace(each, message=f"{each.message}, which no copy repairs") for each in conflicts]


def _placements(
    facts: Facts,
    needs: Mapping[Use, SpaceClass],
    groups: Mapping[Value, SpaceClass],
    places: InsertionPoints,
    sizes: Mapping[Value, float],
) -> list[CopyPlacement]:
    free = {operation for (operation,) in facts.rows("relocatable-copy")}
    staying = {value for (value,) in facts.rows("unhoistable")}
    end, most = max(op.exit for op in facts.program.operations) + 1, len(needs) + 1

    def cost(value: Value, place: Place | None) -> int:
        """Among equals, fewer copies are better, and then later ones: work stays where it was."""
        moved = round(sizes[value] * places.frequency(place) * _STEPS_PER_BYTE) if place else 0
        return (moved * most + bool(place)) * end * most + end - value.point

    placements: dict[Value, CopyPlacement] = {}
    for use, group in needs.items():
        value = use.value
        if value not in placements:
            placements[value] = CopyPlacement(value, groups[value], places, partial(cost, value))
        placements[value].add(use, group, use.operation in free, value in staying)
    return list(placements.values())


def _inserted(facts: Facts, copies: Sequence[Copy]) -> Source:
    rewriter, spellings = Rewriter(facts.program), Spellings(facts)
    made: defaultdict[Place, list[Node]] = defaultdict(list)
    for copy in copies:
        space = spellings.of(copy.target, copy.before)
        if copy.place is None:
            rewriter.set_attribute(copy.before, ATTRIBUTE, space.text)
            continue
        at = made[copy.place] if isinstance(copy.place, Edge) else rewriter.before(copy.before)
        result = TensorBuilder(rewriter, at).copy(rewriter.name(copy.value), space)
        for use in copy.uses:
            for index in use.indices:
                rewriter.set_operand(use.operation, index, result)
    for edge, nodes in made.items():
        assert isinstance(edge, Edge)
        rewriter.split_edge(*edge).before = nodes
    return text_of(rewriter)


def _remark(source: Source, copy: Copy, places: InsertionPoints, size: float) -> Diagnostic:
    name = short_name(copy.value)
    way = f"from memory space {copy.source} to {copy.target}"
    if copy.place is None:
        message = f"this copy of {name} now goes {way}, at no further cost"
        return diagnose(source, copy.before.start, "remark", "space-copy", message)
    is_guess = bool(copy.value.type and "?" in copy.value.type.shape)
    times = places.frequency(copy.place)
    often = (
        "once" if times == 1 else f"{times:,.0f} times" if times >= 100 else f"{times:.3g} times"
    )
    message = (
        f"copied {name} {way}: {'about ' * is_guess}{size:,.0f} bytes, expected to run {often}"
    )
    users = dict.fromkeys(use.operation for use in copy.uses if use.operation is not copy.before)
    notes = ((user.start, f"{user.name} uses the copy") for user in users)
    return diagnose(source, copy.before.start, "remark", "space-copy", message, notes)

"""--lower-tiles: turns tile operations into `arm_sme.intr` operations, with the ids they have."""

from collections import Counter, defaultdict

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.assign_ids import assign
from eggcrate.backend.passes.sme.legality import refusals
from eggcrate.backend.passes.sme.lower import in_memory_tiles, masks
from eggcrate.backend.passes.sme.lower.legality import obstacles
from eggcrate.backend.passes.sme.lower.operations import (
    COPY,
    LOWERINGS,
    WHOLE_TRANSFERS,
    Work,
    optional,
    streaming_length,
)
from eggcrate.backend.passes.sme.lower.za import Za
from eggcrate.backend.passes.sme.prologue import Prologue, Tile
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Operation, Region, Value
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.rewriter import Builder, Node, Rewriter, is_closed, text_of
from eggcrate.frontend.source import Source


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    if errors := refusals(facts) or obstacles(facts):
        return facts.program.source, errors
    return text_of(_Lowering(facts).rewriter), []


def _function_body(operation: Operation) -> Region:
    """An unknown operation in a module, such as `llvm.func`, may well see no value outside it."""
    regions: list[Region] = []
    while operation.block and not (regions and is_closed(operation)):
        regions.append(operation.block.region)
        operation = operation.block.region.owner
    is_unknown = len(regions) > 1 and not regions[-2].owner.format
    return regions[-2] if is_unknown and not has_trait(operation, "function") else regions[-1]


class _Lowering:
    def __init__(self, facts: Facts) -> None:
        self.rewriter = Rewriter(facts.program)
        self._prologues: dict[Region, Prologue] = {}
        self._tiles = {
            value: Tile(facts.result(assign).ids[value], value.type.element.text, bits)
            for value, bits, _ in facts.rows("tile-value")
        }
        self._live: dict[Operation, list[Tile]] = defaultdict(list)
        for operation, value in facts.rows("must-keep"):
            self._live[operation].append(self._tiles[value])
        accesses = facts.result(assign).accesses
        for operation in facts.program.operations:
            if operation.name == "arm_sme.streaming_vl":
                streaming_length(self._in_place_of(operation), operation)
            elif operation in accesses:
                self._lower(operation, accesses[operation])
            elif operation in self._live:
                node = self.rewriter.node(operation)
                before, after = (self._za(operation, each) for each in (node.before, node.after))
                in_memory_tiles.keep_across(before, after, self._live[operation])
        self._drop_tile_values(facts.program.operations)
        self._drop_masks(facts.program.operations)

    def _za(self, near: Operation, nodes: list[Node]) -> Za:
        body = _function_body(near)
        if body not in self._prologues:
            holder = Node(replacement=[])
            self.rewriter.body(body.blocks[0]).nodes.insert(0, holder)
            self._prologues[body] = Prologue(Builder(self.rewriter, holder.before))
        return Za(Builder(self.rewriter, nodes), self._prologues[body])

    def _in_place_of(self, operation: Operation) -> Za:
        nodes = self.rewriter.node(operation).replacement = list[Node]()
        return self._za(operation, nodes)

    def _lower(self, operation: Operation, value: Value) -> None:
        za, tile = self._in_place_of(operation), self._tiles[value]
        live = self._live.get(operation, [])
        if operation.name == COPY:
            in_memory_tiles.copy(za, self._tiles[operation.operands[0]], tile, live)
        elif lower := LOWERINGS.get(operation.name):
            reads = any(operand in self._tiles for operand in operation.operands)
            with in_memory_tiles.in_za(za, tile, live, reads, value in operation.results) as held:
                lower(Work(za, operation, held))

    def _drop_tile_values(self, operations: list[Operation]) -> None:
        """What was handed from region to region, and from block to block, now stays in ZA."""
        names = set(map(self.rewriter.name, self._tiles))
        holders = {value.owner for value in self._tiles}
        for operation in operations:
            if operation in holders or any(each in self._tiles for each in operation.operands):
                node = self.rewriter.node(operation)
                if any(each in names for each in node.results) and not operation.regions:
                    node.replacement = node.replacement or []
                arguments = (body.arguments for region in node.regions for body in region)
                for each in (node.results, *node.fields, *node.passed, *arguments):
                    each[:] = [name for name in each if name not in names]

    def _drop_masks(self, operations: list[Operation]) -> None:
        """LLVM has no type for the mask of a whole tile, so one that is now unused must go."""
        transfers = (each for each in operations if each.name in WHOLE_TRANSFERS)
        pending = [mask for each in transfers if (mask := optional(each, "mask"))]
        if not pending:
            return
        uses = Counter(operand for operation in operations for operand in operation.operands)
        makers = {maker for mask in set(pending) for maker in masks.makers(mask)}
        while pending:
            value = pending.pop()
            uses[value] -= 1
            if not uses[value] and value.is_result and value.owner in makers:
                self.rewriter.node(value.owner).replacement = []
                pending += value.owner.operands

"""Puts the flags of ownership into SSA form.

A join that the rules flag gets an `i1` beside it. After one of the program's own frees, a flag has
a new value, which is passed on through the branches and regions that follow.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from eggcrate.backend.facts import Term
from eggcrate.backend.passes.deallocs.conditions import Addresses, Constants, Flag, both
from eggcrate.backend.passes.deallocs.insertion_points import InsertionPoints
from eggcrate.backend.passes.deallocs.plan import Operand, Plan
from eggcrate.backend.passes.memrefs import get_global
from eggcrate.frontend.ir.core import Block, Operation, Value
from eggcrate.frontend.rewriter import Builder, Name, Rewriter

# An owner, and the kind of storage that the flag speaks of.
Owner = tuple[Value, str]


class Flags:
    def __init__(self, rewriter: Rewriter, plan: Plan, points: InsertionPoints) -> None:
        self._rewriter, self._plan, self._points = rewriter, plan, points
        self._constants = Constants(rewriter)
        self._initial: dict[Owner, Flag] = {}
        self._later: dict[tuple[Owner, Operation | Block], Flag] = {}
        # What a transfer passes for an operand's flag, until that is known.
        self._placeholders: dict[tuple[Operand, str], Name] = {}
        # The same for an owner's flag as it is before an operation.
        self._pending: list[tuple[Name, Owner, Operation]] = []
        self._freeing: dict[tuple[Value, Block | None], list[Operation]] = defaultdict(list)
        for operation, owner in plan.freeing_operations:
            self._freeing[owner, operation.block].append(operation)
        self._branches: dict[Block, list[Term]] = {}
        self._declare()

    def _declare(self) -> None:
        """Joins and operands are both in the order of their indices, so the lists stay in step."""
        kinds = defaultdict(list)
        for owner, kind in self._plan.needs_flag:
            if owner in self._plan.mixed_results:
                continue
            kinds[owner].append(kind)
            flag = self._initial[owner, kind] = self._new(owner)
            assert owner.block
            if owner.is_result:
                self._points.results(owner.owner).append(flag)
            else:
                self._rewriter.body(owner.block).arguments.append(flag)
        for operand, (target, *_) in self._plan.targets.items():
            for kind in kinds.get(target, ()):
                placeholder = self._placeholders[operand, kind] = self._new(target)
                self._points.handed(operand[0]).append(placeholder)

    def _new(self, owner: Value) -> Name:
        stem = owner.name[1:].replace("#", "_")
        return self._rewriter.fresh(f"%owns_{stem}", "i1")

    def is_passed(self, operand: Operand, kind: str) -> bool:
        return (operand, kind) in self._placeholders

    def pass_on(self, operand: Operand, kind: str, flag: Flag) -> None:
        placeholder = self._placeholders.pop((operand, kind))
        placeholder.replacement = self._constants.name(flag, operand[0].arguments[0])

    def finish(self) -> None:
        """An operand for which nothing was passed on brings no ownership."""
        for operand, kind in list(self._placeholders):
            self.pass_on(operand, kind, False)
        while self._pending:
            placeholder, owner, operation = self._pending.pop()
            assert operation.block
            flag = self.at(owner, operation.block, operation.entry)
            placeholder.replacement = self._constants.name(flag, operation)

    def at(self, owner: Owner, block: Block, point: int) -> Flag:
        """Find the flag's reaching definition, and add block arguments where several meet."""
        value = owner[0]
        while True:
            earlier = [op for op in self._freeing.get((value, block), ()) if op.exit <= point]
            if earlier:
                return self._after(owner, earlier[-1])
            if block is value.block:
                return self._at_first(owner)
            if (known := self._known(owner, block.entry)) is not None:
                return known
            if before := self._plan.flag_as_after.get((value, block)):
                block, point = before, before.exit
                continue
            holder = block.region.owner
            if block is not block.region.blocks[0]:
                transfers = self._branches_into(block)
                if len(transfers) != 1:
                    return self._merged(owner, block, transfers)
                holder = transfers[0].arguments[0]
            elif holder in self._plan.loops and holder in self._freeing[value, holder.block]:
                self._thread(owner, holder)
                return self._later[owner, block]
            assert holder.block
            block, point = holder.block, holder.entry

    def _at_first(self, owner: Owner) -> Flag:
        if owner[0] in self._plan.mixed_results and owner not in self._initial:
            self._initial[owner] = self._is_new(owner[0])
        return self._initial.get(owner, True)

    def _is_new(self, result: Value) -> Flag:
        """Compare a call's result with each buffer that the callee may have handed back."""
        code, flag = Builder(self._rewriter, []), cast(Flag, True)
        others = [*map(self._rewriter.name, self._plan.aliases.get(result, ()))]
        named = self._plan.globals.get(result, ())
        mentions = {each.owner.attributes["name"].text: each for each in named}
        others += (get_global(code, mention) for mention in mentions.values())
        addresses = Addresses(code)
        for other in others:
            flag = both(code, flag, addresses.differ(self._rewriter.name(result), other))
        self._rewriter.after(result.owner)[:0] = code.nodes
        return flag

    def _known(self, owner: Owner, segment: int) -> Flag | None:
        if (owner[0], segment) not in self._plan.may_have_lost:
            return self._at_first(owner)
        return None if (owner[0], segment) in self._plan.still_owns else False

    def _after(self, owner: Owner, operation: Operation) -> Flag:
        if (owner, operation) in self._later:
            return self._later[owner, operation]
        freed = self._plan.freed_buffers.get((operation, owner[0]))
        if freed is None:
            if (known := self._known(owner, operation.exit)) is not None:
                return known
            self._thread(owner, operation)
            return self._later[owner, operation]
        assert operation.block
        flag = owner[0] not in freed and self.at(owner, operation.block, operation.entry)
        code = Builder(self._rewriter, self._rewriter.before(operation))
        for other in freed if flag else ():
            differs = Addresses(code).differ(*map(self._rewriter.name, (owner[0], other)))
            flag = both(code, flag, differs)
        self._later[owner, operation] = flag
        return flag

    def _placeholder(self, owner: Owner, before: Operation) -> Name:
        self._pending.append((self._new(owner[0]), owner, before))
        return self._pending[-1][0]

    def _branches_into(self, block: Block) -> list[Term]:
        if block not in self._branches:
            self._branches.update({each: [] for each in block.region.blocks})
            for branch in (each.operations[-1] for each in block.region.blocks):
                for index, successor in enumerate(branch.successors):
                    self._branches[successor].append(Term("branch-of", (branch, index)))
        return self._branches[block]

    def _merged(self, owner: Owner, block: Block, transfers: list[Term]) -> Flag:
        if (owner, block) not in self._later:
            flag = self._later[owner, block] = self._new(owner[0])
            self._rewriter.body(block).arguments.append(flag)
            for transfer in transfers:
                branch = transfer.arguments[0]
                self._points.handed(transfer).append(self._placeholder(owner, branch))
        return self._later[owner, block]

    def _thread(self, owner: Owner, operation: Operation) -> None:
        """Pass the flag through all regions of an operation, and out of it."""
        if (owner, operation) in self._later:
            return
        node = self._rewriter.node(operation)
        result = self._later[owner, operation] = self._new(owner[0])
        node.results.append(result)
        if operation in self._plan.loops:
            node.handed.append(self._placeholder(owner, operation))
            for entry in (region.blocks[0] for region in operation.regions):
                argument = self._later[owner, entry] = self._new(owner[0])
                self._rewriter.body(entry).arguments.append(argument)
        for index, region in enumerate(operation.regions):
            if not region.blocks:
                terminator = self._rewriter.terminator(operation, index)
                terminator.handed.append(self._placeholder(owner, operation))
        for end in self._exits(operation):
            self._rewriter.node(end).handed.append(self._placeholder(owner, end))

    def _exits(self, operation: Operation) -> Iterator[Operation]:
        ends = (block.operations[-1] for region in operation.regions for block in region.blocks)
        return (end for end in ends if not end.successors and end not in self._plan.aborts)

"""What the rules say about loops and calls, arranged for look-up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from eggcrate.backend.facts import Facts, Term
from eggcrate.frontend.ir.core import Block, Operation, Region, Value

Row = tuple[Any, ...]


@dataclass(eq=False)
class Loop:
    """A counted loop has induction variables. An open one goes round while a condition holds."""

    kind: Literal["counted", "open", "kernel"]
    header: Block
    # None for a loop of branches.
    operation: Operation | None = None
    variables: Sequence[Value] = ()


# On the way to an operation: a loop around it, or a call.
Step = Loop | Operation


class Site(NamedTuple):
    """An operation, as one chain of calls reaches it."""

    path: tuple[Step, ...]
    operation: Operation
    # Orders the sites of one trip as they run.
    position: tuple[int, ...]

    def shared_steps(self, other: "Site") -> int:
        pairs = enumerate(zip(self.path, other.path, strict=False))
        return next((n for n, (a, b) in pairs if a is not b), min(len(self.path), len(other.path)))


def block_of(operation: Operation) -> Block:
    assert operation.block
    return operation.block


class Structure:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._indices: dict[tuple[str, int], dict[Row, list[Row]]] = {}
        self._nests: dict[Block, tuple[Loop, ...]] = {}
        self._loops: dict[Block, Loop] = {}
        self._branches: dict[Region, dict[Block, list[tuple[Operation, int]]]] = {}

    def rows(self, table: str, *key: object) -> list[Row]:
        """Return the rest of each row that begins with the key."""
        if (table, len(key)) not in self._indices:
            index = self._indices[table, len(key)] = defaultdict(list)
            for row in self._facts.rows(table):
                index[row[: len(key)]].append(row[len(key) :])
        return self._indices[table, len(key)].get(key, [])

    def cell(self, table: str, *key: object) -> Any:
        """Return what follows the key in its first row, or None."""
        return next((row[0] for row in self.rows(table, *key)), None)

    @cached_property
    def parameters(self) -> set[Value]:
        return {value for _, _, value in self._facts.rows("parameter")}

    @cached_property
    def spans(self) -> dict[Block, Block]:
        """For a block, an earlier one that runs just if it does."""
        return {last: first for first, last in self._facts.rows("sese-span")}

    def order(self, step: Step | Block) -> int:
        """Only an edge that closes a cycle leads to a lower number."""
        if isinstance(step, Operation):
            return self.order(block_of(step)) + step.entry - block_of(step).entry
        block = step.header if isinstance(step, Loop) else step
        return int(self.cell("dominator-interval", block))

    def branches_to(self, block: Block) -> list[tuple[Operation, int]]:
        """Return each branch, with the number of this successor."""
        if block.region not in self._branches:
            found = self._branches[block.region] = defaultdict(list)
            for each in block.region.blocks:
                for number, successor in enumerate(each.successors):
                    found[successor].append((each.operations[-1], number))
        return self._branches[block.region][block]

    def nest(self, block: Block) -> tuple[Loop, ...]:
        """Return the loops around a block in its function, from the outermost."""
        if block not in self._nests:
            owner = block.region.owner
            is_outermost = not owner.block or self.rows("routine", owner)
            outer = () if is_outermost else self.nest(block_of(owner))
            own = self.loop_of(block.region)
            headers = [header for (header,) in self.rows("in-natural-loop", block)]
            natural = (self._loop(Loop("open", each)) for each in sorted(headers, key=self.order))
            self._nests[block] = (*outer, *([own] if own else []), *natural)
        return self._nests[block]

    def loop_of(self, region: Region) -> Loop | None:
        owner = region.owner
        if self.rows("kernel-body", owner, region):
            return self._loop(Loop("kernel", region.blocks[0], owner))
        entered = self.cell("enters", owner)
        if not (entered and entered.blocks and self.rows("continues", region)):
            return None
        header = entered.blocks[0]
        variables = [each for each in header.arguments if self.rows("induction-step", each)]
        return self._loop(Loop("counted" if variables else "open", header, owner, variables))

    def _loop(self, loop: Loop) -> Loop:
        return self._loops.setdefault(loop.header, loop)

    def site(self, context: Term, operation: Operation) -> Site:
        """Its path begins inside the kernel or the parallel loop of the context."""
        path: tuple[Step, ...] = self.nest(block_of(operation))
        while context.constructor == "in-call":
            context, call = context.arguments
            path = (*self.nest(block_of(call)), call, *path)
        body = self.cell("team", context.arguments[0])
        path = path[len(self.nest(body.blocks[0])) :]
        return Site(path, operation, tuple(map(self.order, (*path, operation))))

"""Executes a function symbolically. Each join of paths, and each loop iteration, is a term too."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from eggcrate.frontend.ir.core import Block, Operation, Region, Value
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.ir.verify import forwarded_operands
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.oracle.tile_checker.branches import Branches, Edge
from eggcrate.oracle.tile_checker.numbering import Role, Term

_CHOICES = ("scf.if", "scf.index_switch", "affine.if")
_COUNTED = ("scf.for", "affine.for")
_ONCE = ("scf.execute_region", "memref.alloca_scope")
_IGNORED = ("tile_id", *SEGMENT_ATTRIBUTES, "case_operand_segments")
_DEFAULTS = ("#arm_sme.layout<horizontal>", "#arm_sme.kind<add>")


class State(NamedTuple):
    """The values that are handed on at some point, and then what each place holds."""

    values: Sequence[Term]
    places: Sequence[Term]

    @property
    def terms(self) -> list[Term]:
        return [*self.values, *self.places]

    def like(self, terms: Sequence[Term]) -> "State":
        return State(terms[: len(self.values)], terms[len(self.values) :])


def label_of(operation: Operation) -> Hashable:
    stated = sorted((name, each.text) for name, each in operation.attributes.items())
    return operation.name, *(p for p in stated if p[0] not in _IGNORED and p[1] not in _DEFAULTS)


class SymbolicExecutor(ABC):
    def __init__(self, terms: list[Term], places: Sequence[Hashable]) -> None:
        self._terms = terms
        self._depth = 0
        self.of: dict[Value, Term] = {}
        # What each buffer, slot and granule of ZA now holds.
        self.state = {place: self.term(("at first", place)) for place in places}

    @abstractmethod
    def step(self, operation: Operation, operands: list[Term]) -> None:
        """Run an operation that does not direct control."""

    def term(self, label: Hashable, *operands: Term, role: Role = Role.PLAIN) -> Term:
        self._terms.append(Term(label, list(operands), role))
        return self._terms[-1]

    def choice(self, condition: Term, *arms: Term) -> Term:
        return self._join("join", self.term(("scf.if",), condition), arms)

    def function(self, body: Region) -> State:
        parameters = range(len(body.blocks[0].arguments))
        return self._region(body, [self.term(("parameter", index)) for index in parameters])

    def _join(self, label: Hashable, control: Term, arms: Sequence[Term]) -> Term:
        return self.term(label, control, *arms, role=Role.JOIN)

    def _joined(self, label: Hashable, control: Term, arms: Sequence[State]) -> State:
        columns = zip(*(arm.terms for arm in arms), strict=True)
        return arms[0].like([self._join(label, control, column) for column in columns])

    def _now(self, values: Sequence[Term]) -> State:
        return State(values, list(self.state.values()))

    def _go_to(self, state: State) -> Sequence[Term]:
        self.state = dict(zip(self.state, state.places, strict=True))
        return state.values

    def _bind(self, values: Sequence[Value], terms: Sequence[Term]) -> None:
        self.of.update(zip(values, terms, strict=True))

    @contextmanager
    def _loop(self, label: Hashable, *operands: Term) -> Iterator[Term]:
        """Loops of one depth and with equal operands make their rounds in step."""
        self._depth += 1
        control = self.term(label, *operands)
        control.depth = self._depth
        yield control
        self._depth -= 1

    def _after(self, control: Term, state: State) -> State:
        return state.like([self.term("exit", control, t, role=Role.EXIT) for t in state.terms])

    def _close(self, head: State, end: State) -> None:
        for join, term in zip(head.terms, end.terms, strict=True):
            join.returning.append(term)

    def _block(self, block: Block, arguments: Sequence[Term]) -> State:
        self._bind(block.arguments, arguments)
        for operation in block.operations:
            operands = [self.of[value] for value in operation.operands]
            if operation.successors or (
                has_trait(operation, "terminator") and not operation.regions
            ):
                return self._now(operands)
            if has_trait(operation, "isolated"):
                continue
            if operation.regions:
                ending = self._nested(operation, operands)
                self._bind(operation.results, self._go_to(ending))
            else:
                self.step(operation, operands)
        return self._now([])

    def _nested(self, operation: Operation, operands: list[Term]) -> State:
        name, start = operation.name, self._now([])
        if name in _ONCE:
            return self._region(operation.regions[0], [])
        if name in _CHOICES:
            control, arms = self.term(label_of(operation), *operands), []
            for region in operation.regions:
                self._go_to(start)
                arms.append(self._region(region, []))
            return self._joined("join", control, arms)
        if name in _COUNTED:
            return self._counted(operation, operands)
        if name == "scf.while":
            return self._while(operation, operands)
        return self._unknown(operation, operands)

    def _counted(self, loop: Operation, operands: list[Term]) -> State:
        split = len(operands) - len(loop.results)
        with self._loop(label_of(loop), *operands[:split]) as control:
            head = self._joined("round", control, [self._now(operands[split:])])
            arguments = [self.term("counter", control), *self._go_to(head)]
            self._close(head, self._region(loop.regions[0], arguments))
        return self._after(control, head)

    def _while(self, loop: Operation, operands: list[Term]) -> State:
        with self._loop(label_of(loop)) as control:
            head = self._joined("round", control, [self._now(operands)])
            (condition, *passed), places = self._region(loop.regions[0], self._go_to(head))
            control.returning.append(condition)
            self._close(head, self._region(loop.regions[1], passed))
        return self._after(control, State(passed, places))

    def _unknown(self, operation: Operation, operands: list[Term]) -> State:
        """Each region may run any number of times, and what it yields may matter in any way."""
        yielded: list[Term] = []
        for index, region in enumerate(each for each in operation.regions if each.blocks):
            with self._loop((label_of(operation), index), *operands) as control:
                head = self._joined("round", control, [self._now([])])
                self._go_to(head)
                count = len(region.blocks[0].arguments)
                end = self._region(region, [self.term(n, control) for n in range(count)])
                self._close(head, State([], end.places))
            yielded += self._go_to(self._after(control, State(end.values, head.places)))
        self.step(operation, [*operands, *yielded])
        return self._now([self.of[result] for result in operation.results])

    def _region(self, region: Region, arguments: Sequence[Term]) -> State:
        if len(region.blocks) > 1:
            return self._graph(region, arguments)
        return self._block(region.blocks[0], arguments) if region.blocks else self._now([])

    def _graph(self, region: Region, arguments: Sequence[Term]) -> State:
        branches, start = Branches(region), self._now(arguments)
        returning: list[tuple[State, Edge]] = []
        ends: dict[Block, State] = {}

        def along(edge: Edge) -> State:
            branch = edge.source.operations[-1]
            passed = [*forwarded_operands(branch)][edge.successor][1] if branch.format else ()
            return State([self.of[value] for value in passed], ends[edge.source].places)

        with self._loop(branches.shape) as control:
            for block in branches.order:
                edges = branches.incoming[block]
                arms = [along(edge) for edge in edges if edge.source in ends] or [start]
                head = arms[0]
                if len(edges) > 1:
                    head = self._joined(("block", branches.numbers[block]), control, arms)
                    returning += ((head, edge) for edge in edges if edge.source not in ends)
                ends[block] = self._block(block, self._go_to(head))
            for head, edge in returning:
                self._close(head, along(edge))
            control.returning += (self._decision(block) for block in branches.numbers)
            last = [block for block in branches.numbers if not block.successors]
            exits = [ends[b] for b in last if b.operations[-1].name != "ub.unreachable"]
            ending = self._joined("end", control, exits) if exits else self._never(region, control)
        return self._after(control, ending)

    def _decision(self, block: Block) -> Term:
        branch = block.operations[-1]
        deciding = branch.operands[: len(block.successors) > 1]
        return self.term(label_of(branch), *(self.of[value] for value in deciding))

    def _never(self, region: Region, control: Term) -> State:
        return self._now([self.term("never", control) for _ in region.owner.results])

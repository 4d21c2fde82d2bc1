"""Carries out spills: retypes what moves, and cuts what is idle into one buffer for each stay."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.plan_memory.spill.ways import Absence, Absences, Spills, Way
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import as_type, buffer_type
from eggcrate.frontend.ir.literals import DEFAULT_SPACE, Type
from eggcrate.frontend.rewriter import InsertPoint, Name, Rewriter, text_of, type_of
from eggcrate.frontend.source import Source


def effective(facts: Facts, spills: Spills) -> Spills:
    """A buffer that moves has nothing to park."""
    absences = facts.result(Absences)
    return {
        a: way for a, way in spills.items() if not (a.use and absences.move_of(a.buffer) in spills)
    }


def with_spills(facts: Facts, spills: Spills) -> Source:
    rewriter = Rewriter(facts.program)
    targets = {absence.buffer: way.space for absence, way in spills.items() if not absence.use}
    for value, leader in facts.result(Absences).leaders.items():
        if leader in targets:
            rewriter.set_type(value, _in_space(type_of(value), targets[leader]))
    gaps = defaultdict[Value, list[Absence]](list)
    for absence in sorted(
        spills, key=lambda each: (each.use.entry if each.use else 0, each.buffer.id)
    ):
        if absence.use:
            gaps[absence.buffer].append(absence)
    stagings = {b: ops for b, ops in facts.result(Absences).stagings.items() if b in targets}
    buffers = {view: b for view, b in facts.rows("parked-view") if b in gaps or b in stagings}
    written = set(facts.rows("staged-back"))
    uses = defaultdict[Value, list[tuple[Operation, int]]](list)
    for operation in facts.program.operations if gaps else ():
        for index, operand in enumerate(operation.operands):
            if operand in buffers:
                uses[buffers[operand]].append((operation, index))
    for buffer, its_gaps in gaps.items():
        _Stays(rewriter, buffer, buffers).cut(its_gaps, spills, uses[buffer])
    for buffer, operations in stagings.items():
        for operation in operations:
            _Stays(rewriter, buffer, buffers).stage(operation, (buffer, operation) in written)
    return text_of(rewriter)


def _in_space(of: Type, space: str) -> Type:
    return as_type(buffer_type(of)._replace(space=space * (space != DEFAULT_SPACE)))


class _Stays:
    """Stay 0 is the buffer itself, and stay n is the one that follows the nth gap."""

    def __init__(self, rewriter: Rewriter, buffer: Value, buffers: Mapping[Value, Value]) -> None:
        self._rewriter, self._buffer, self._buffers = rewriter, buffer, buffers
        self._names = {(buffer, 0): rewriter.name(buffer)}
        # For each later stay, the use before which it begins.
        self._firsts: list[Operation] = []
        self._starts: list[int] = []

    def cut(
        self, gaps: list[Absence], spills: Spills, uses: Sequence[tuple[Operation, int]]
    ) -> None:
        rewriter = self._rewriter
        for gap in gaps:
            self._leave_and_return(gap, spills[gap])
        views = {op: None for op, _ in uses if op.results and op.results[0] in self._buffers}
        needed: set[Operation] = set()
        for operation, index in uses:
            value = operation.operands[index]
            if operation not in views or operation.block is not self._buffer.block:
                stay = self._stay(operation)
                needed.update(v.owner for v in self._chain(value) if self._stay(v.owner) == stay)
                if (name := self._name(value, stay)) is not rewriter.name(value):
                    rewriter.set_operand(operation, index, name)
        for view in views:
            if view.block is self._buffer.block:
                source = self._source(view.results[0])
                if view not in needed:
                    rewriter.erase(view)
                elif (name := self._name(source, self._stay(view))) is not rewriter.name(source):
                    rewriter.set_operand(view, view.operands.index(source), name)

    def stage(self, operation: Operation, is_written: bool) -> None:
        """Give one operation a copy, in the old space, of a buffer that has moved."""
        rewriter, buffer, of = self._rewriter, self._buffer, type_of(self._buffer).text
        home = rewriter.name(buffer)
        before, after = rewriter.before(operation), rewriter.after(operation)
        names = {buffer: (copy := rewriter.fresh("staged", buffer.type))}
        self._repeat(buffer.owner, before, {}, copy)
        rewriter.insert(before, f"memref.copy {home}, {copy} : {type_of(home).text} to {of}")
        for index, operand in enumerate(operation.operands):
            if self._buffers.get(operand) is buffer:
                for view in reversed([v for v in self._chain(operand) if v not in names]):
                    names[view] = rewriter.fresh(view.name, view.type)
                    self._repeat(view.owner, before, names, names[view])
                rewriter.set_operand(operation, index, names[operand])
        if is_written:
            rewriter.insert(after, f"memref.copy {copy}, {home} : {of} to {type_of(home).text}")
        rewriter.insert(after, f"memref.dealloc {copy} : {of}")

    def _leave_and_return(self, gap: Absence, way: Way) -> None:
        assert gap.use and gap.next_use
        rewriter, buffer, of = self._rewriter, self._buffer, type_of(self._buffer)
        old = self._names[buffer, len(self._firsts)]
        leaving, returning = rewriter.after(gap.use), rewriter.before(gap.next_use)
        self._firsts.append(gap.next_use)
        self._starts.append(gap.next_use.entry)
        new = self._names[buffer, len(self._firsts)] = rewriter.fresh(buffer.name, of)
        self._repeat(buffer.owner, returning, {}, new)
        if way.kind == "parked":
            there = _in_space(of, way.space)
            copy = rewriter.fresh("parked", there)
            rewriter.insert(leaving, f"memref.alloc() : {there.text}", [copy])
            rewriter.insert(leaving, f"memref.copy {old}, {copy} : {of.text} to {there.text}")
            rewriter.insert(returning, f"memref.copy {copy}, {new} : {there.text} to {of.text}")
            rewriter.insert(returning, f"memref.dealloc {copy} : {there.text}")
        elif way.fill:
            self._repeat(way.fill, returning, {buffer: new}, None)
            if way.fill is gap.use:  # Nothing has read what it wrote.
                rewriter.erase(way.fill)
        rewriter.insert(leaving, f"memref.dealloc {old} : {of.text}")

    def _repeat(
        self, original: Operation, at: InsertPoint, names: dict[Value, Name], result: Name | None
    ) -> None:
        rewriter = self._rewriter
        node = rewriter.clone(root := rewriter.node(original))[0][root]
        operands = iter(original.operands)
        for field in node.fields:
            field[:] = [names.get(value := next(operands)) or rewriter.name(value) for _ in field]
        node.results = [result] if result else []
        at.append(node)

    def _stay(self, operation: Operation) -> int:
        """Code in the other blocks of the buffer's region runs after all of its own."""
        home = self._buffer.block
        assert home
        if home.entry <= operation.entry <= home.exit:
            return bisect_right(self._starts, operation.entry)
        return len(self._starts)

    def _source(self, view: Value) -> Value:
        return next(v for v in view.owner.operands if self._buffers.get(v) is self._buffer)

    def _chain(self, value: Value) -> Iterator[Value]:
        """Yield a view, and those that it is a view of."""
        while value is not self._buffer:
            yield value
            value = self._source(value)

    def _name(self, value: Value, stay: int) -> Name:
        """Return what stands for a value in a stay. A view from an earlier stay is made again."""
        for view in reversed([*self._chain(value)]):
            if (view, stay) in self._names:
                continue
            if self._stay(view.owner) == stay:
                self._names[view, stay] = self._rewriter.name(view)
                continue
            name = self._names[view, stay] = self._rewriter.fresh(view.name, view.type)
            source, at = self._source(view), self._rewriter.before(self._firsts[stay - 1])
            self._repeat(view.owner, at, {source: self._names[source, stay]}, name)
        return self._names[value, stay]

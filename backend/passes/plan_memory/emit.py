"""Writes the arenas, puts a view in the place of each allocation, and removes the old frees."""

from collections import defaultdict
from collections.abc import Sequence

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.plan_memory.arenas import Arena
from eggcrate.backend.passes.plan_memory.attributions import Successor, replaced_attributions
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import as_type, buffer_type
from eggcrate.frontend.rewriter import InsertPoint, Name, Rewriter, is_closed, text_of, type_of
from eggcrate.frontend.source import Source


def with_arenas(facts: Facts, arenas: Sequence[Arena]) -> Source:
    if not arenas:
        return facts.program.source
    writer = _Writer(facts, arenas)
    for arena in arenas:
        writer.write(arena)
    return writer.source()


class _Writer:
    def __init__(self, facts: Facts, arenas: Sequence[Arena]) -> None:
        self.rewriter = Rewriter(facts.program)
        self._in_workgroup = {value for (value,) in facts.rows("in-workgroup")}
        self._kernels = defaultdict[Operation, dict[Value, Successor]](dict)
        self._sizes = defaultdict[Value, dict[int, Value]](dict)
        members = {member.value for arena in arenas for member in arena.members}
        if any("?" in type_of(value).shape for value in members):
            for value, number, size in facts.rows("dynamic-size"):
                self._sizes[value][number] = size
        frees = {free: value for free, value in facts.rows("removed-free") if value in members}
        self._freed = set(frees.values())
        holders = {free: choice for choice, free in facts.rows("empties")}
        # An arena that stays keeps its free, and so the choice around that.
        staying = {choice for free, choice in holders.items() if free not in frees}
        for free in frees:
            holder = holders.get(free, free)
            self.rewriter.erase(free if holder in staying else holder)

    def write(self, arena: Arena) -> None:
        rewriter, site, owner = self.rewriter, arena.site, arena.scope.owner
        function = next(filter(is_closed, (owner, *owner.ancestors())))
        values = [member.value for member in arena.members]
        like = buffer_type(type_of(values[0]))
        of = as_type(like._replace(shape=(str(arena.placement.size),), element="i8", layout=None))
        name = rewriter.fresh("arena", of, function)
        start = rewriter.before(site.first)
        if attributions := [value for value in values if not value.is_result]:
            self._kernels[owner] |= dict.fromkeys(attributions)
            self._kernels[owner][attributions[0]] = name, arena.alignment
        else:
            aligned = f" {{alignment = {arena.alignment} : i64}}" * (arena.alignment > 1)
            rewriter.insert(start, f"memref.alloc(){aligned} : {of.text}", [name])
        for value, offset in arena.offsets():
            at = rewriter.replace(value.owner) if value.is_result else start
            self._view(at, value, name, offset, function)
        # A workgroup's memory ends with its kernel, and is freed only if it was before.
        needs_free = self._in_workgroup.isdisjoint(values) or not self._freed.isdisjoint(values)
        if needs_free and not attributions:
            exits = (b.operations[-1] for b in site.block.region.blocks if not b.successors)
            for at in [rewriter.after(site.last)] if site.last else map(rewriter.before, exits):
                rewriter.insert(at, f"memref.dealloc {name} : {of.text}")

    def source(self) -> Source:
        splices = [
            splice
            for kernel, successors in self._kernels.items()
            for splice in replaced_attributions(self.rewriter, kernel, successors)
        ]
        return text_of(self.rewriter, splices)

    def _view(
        self, at: InsertPoint, value: Value, arena: Name, offset: int, function: Operation
    ) -> None:
        rewriter = self.rewriter
        shift = rewriter.fresh("offset", "index", function)
        rewriter.insert(at, f"arith.constant {offset} : index", [shift])
        of, stated = type_of(value), self._sizes[value]
        sizes = ", ".join(str(rewriter.name(stated[n])) for n in range(of.shape.count("?")))
        text = f"memref.view {arena}[{shift}][{sizes}] : {type_of(arena).text} to {of.text}"
        rewriter.insert(at, text, [rewriter.name(value)])

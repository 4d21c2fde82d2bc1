"""The proof itself. It shares no code with the allocator, and none of the rules' knowledge.

Both programs run on terms, in which every granule of ZA, every slot and every buffer is a
variable. The terms of both are numbered together, so a reload, a move or a recomputation gets the
number of the value that it stands for.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from networkx.utils import UnionFind

from eggcrate.frontend.ir.core import Chunk, Operation, Value
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.oracle.tile_checker.control import SymbolicExecutor, label_of
from eggcrate.oracle.tile_checker.effects import WORLD, Effects, handed_on, tile_bits
from eggcrate.oracle.tile_checker.numbering import Term, number

_GRANULES = 16
_UNDEFINED = ("arm_sme.get_tile", "arm_sme.materialize_ssa_tile", "ub.poison")
_COPY = "arm_sme.copy_tile"


class Flaw(NamedTuple):
    """A place in the allocated program at which the proof fails."""

    operation: Operation
    message: str


def prove(before: Chunk, after: Chunk) -> list[Flaw]:
    """Return no flaw only if `after`, run on ZA by its ids, does just what `before` does."""
    old, new = _functions(before), _functions(after)
    if [each.symbol for each in old] != [each.symbol for each in new]:
        return [Flaw(after.operations[0], "the programs have different functions")]
    effects = Effects(before), Effects(after)
    return [flaw for pair in zip(old, new, strict=True) for flaw in _compare(pair, effects)]


def is_provable(chunk: Chunk) -> bool:
    """No id tells where a tile is that a parameter, a call or an unknown operation gives."""
    parameters = (v for each in _functions(chunk) for v in each.regions[0].blocks[0].arguments)
    makers = (each for each in chunk.operations if _tiles(each.results) and not each.regions)
    known = ("arm_sme.", "arith.select", *_UNDEFINED)
    return not _tiles([*parameters]) and all(each.name.startswith(known) for each in makers)


def _functions(chunk: Chunk) -> list[Operation]:
    closed = (op for op in chunk.operations if op.block is None or has_trait(op, "isolated"))
    return [op for op in closed if op.has_body]


def _compare(functions: Sequence[Operation], effects: Sequence[Effects]) -> Iterator[Flaw]:
    terms: list[Term] = []
    old = _Run(terms, functions[0], effects[0], follows_za=False)
    new = _Run(terms, functions[1], effects[1], follows_za=True)
    if not number(terms):
        yield Flaw(functions[1], "the numbering of its values does not settle")
        return
    flaws = [*new.flaws, *_lost_tiles(new)] or [*_strange_work(old, new)]
    yield from flaws or _other_outcomes(old, new, functions[1])


def _lost_tiles(run: "_Run") -> Iterator[Flaw]:
    for operation, value, held in run.reads:
        wanted = run.of[value].leader
        if wanted is not run.undefined.leader and any(each.leader is not wanted for each in held):
            yield Flaw(operation, f"the tile that this reads may not hold {value.name}")


def _strange_work(old: "_Run", new: "_Run") -> Iterator[Flaw]:
    """All that follows from a wrong operand is wrong too, so only the first is reported."""
    known = {term.leader for _, term in old.work}
    for operation, term in new.work:
        if term.leader not in known:
            yield Flaw(operation, "the original program does not do this with these operands")
            return


def _other_outcomes(old: "_Run", new: "_Run", function: Operation) -> Iterator[Flaw]:
    for what in dict.fromkeys([*old.outcomes, *new.outcomes]):
        one, other = old.outcomes.get(what), new.outcomes.get(what)
        if not (one and other and one.leader is other.leader):
            yield Flaw(function, f"{what} may differ in the end")


def _inside(function: Operation) -> Iterator[Operation]:
    pending = list(function.children())
    while pending:
        operation = pending.pop()
        if not has_trait(operation, "isolated"):
            yield operation
            pending += operation.children()


def _tiles(values: Sequence[Value]) -> list[Value]:
    return [value for value in values if tile_bits(value)]


def _is_on_tile(operation: Operation) -> bool:
    values = [*operation.operands, *operation.results]
    return operation.name.startswith("arm_sme.") and bool(_tiles(values))


def _granules(operation: Operation) -> Sequence[int]:
    """Return where its tile is. From 16 up, each id is a place of its own."""
    stated = operation.attributes.get("tile_id")
    count = tile_bits(_tiles([*operation.results, *operation.operands])[0]) // 8
    if stated is None or stated.integer < 0 or count <= stated.integer < _GRANULES:
        return ()
    return range(stated.integer, _GRANULES, count) or [stated.integer]


def _homes(operations: Sequence[Operation]) -> dict[Value, Operation]:
    """For each tile, an operation that names its id. A move names only that of its result."""
    joined: UnionFind[Value] = UnionFind()
    for operation in operations:
        for values in handed_on(operation):
            joined.union(*_tiles(values))
    namers = {
        joined[op.results[0]]: op
        for op in operations
        if _tiles(op.results[:1])
        if _is_on_tile(op) and _granules(op)
    }
    moved = (op.operands[0] for op in operations if op.name == _COPY)
    return {value: namers[joined[value]] for value in moved if joined[value] in namers}


class _Run(SymbolicExecutor):
    def __init__(
        self, terms: list[Term], function: Operation, effects: Effects, follows_za: bool
    ) -> None:
        operations = list(_inside(function))
        buffers = [place for op in operations for place in self._buffers(op, effects)]
        slots = [result for op in operations for result in op.results if result in effects.slots]
        on_tiles = [op for op in operations if follows_za and _is_on_tile(op)]
        self._za = sorted({granule for op in on_tiles for granule in _granules(op)})
        places: list[Hashable] = [WORLD, *buffers, *slots, *self._za]
        super().__init__(terms, list(dict.fromkeys(places)))
        self._effects, self._follows_za = effects, follows_za
        self.undefined = self.term("undefined")
        self.state.update(dict.fromkeys([*slots, *self._za], self.undefined))
        self.reads: list[tuple[Operation, Value, list[Term]]] = []
        self.work: list[tuple[Operation, Term]] = []
        self.flaws: list[Flaw] = []
        self._homes = _homes(operations)
        results, contents = self.function(function.regions[0])
        self.outcomes = {f"result {index}": term for index, term in enumerate(results)}
        final = dict(zip(self.state, contents, strict=True))
        self.outcomes |= {f"the memory of {place}": final[place] for place in (WORLD, *buffers)}

    @staticmethod
    def _buffers(operation: Operation, effects: Effects) -> Sequence[Hashable]:
        is_on_slot = not effects.slots.isdisjoint([*operation.operands, *operation.results])
        return () if is_on_slot else effects.touched(operation)[0]

    def step(self, operation: Operation, operands: list[Term]) -> None:
        is_followed = self._follows_za and _is_on_tile(operation)
        if is_followed:
            self._read_za(operation)
        self.of.update(zip(operation.results, self._results(operation, operands), strict=True))
        if is_followed and (made := _tiles(operation.results)):
            self.state.update(dict.fromkeys(_granules(operation), self.of[made[0]]))
        if self._effects.may_use_za(operation):
            lost = (granule for granule in self._za if granule < _GRANULES)
            self.state.update(dict.fromkeys(lost, self.undefined))

    def _read_za(self, operation: Operation) -> None:
        granules = _granules(operation)
        if not granules and operation.name not in _UNDEFINED:
            self.flaws.append(Flaw(operation, "this names no tile that exists"))
        for value in _tiles(operation.operands):
            home = self._homes.get(value) if operation.name == _COPY else operation
            held = [self.state[each] for each in _granules(home)] if home else [self.undefined]
            self.reads.append((operation, value, held))

    def _results(self, operation: Operation, operands: list[Term]) -> Sequence[Term]:
        name, slots = operation.name, self._effects.slots
        if name == _COPY:
            return operands
        if name in _UNDEFINED and _tiles(operation.results):
            return [self.undefined]
        if name == "arith.select" and _is_flag(operation.operands[0]):
            return [self.choice(*operands)]
        slot = next((v for v in (*operation.results, *operation.operands) if v in slots), None)
        if slot is None:
            return self._compute(operation, operands)
        if name == "arm_sme.tile_load":
            return [self.state[slot]]
        self.state[slot] = self.undefined if operation.results else operands[0]
        return [self.undefined] * len(operation.results)

    def _compute(self, operation: Operation, operands: list[Term]) -> Sequence[Term]:
        places, writes = self._effects.touched(operation)
        types = [value.type and value.type.text for value in operation.results]
        label = label_of(operation), *operation.operand_sizes, *types
        done = self.term(label, *operands, *(self.state[place] for place in places))
        if writes:
            self.state.update({place: self.term(("written", place), done) for place in places})
        if _tiles(operation.operands) or (places and _tiles(operation.results)):
            self.work.append((operation, done))
        return [self.term(("result", index), done) for index in range(len(types))]


def _is_flag(value: Value) -> bool:
    return value.type is not None and value.type.text == "i1"

"""Which memory each operation may read and write. What is not known may touch anything it sees."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations

from networkx.utils import UnionFind

from eggcrate.frontend.ir.core import Chunk, Operation, Value
from eggcrate.frontend.ir.signatures import parameter_attributes
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.ir.verify import forwarded_operands
from eggcrate.oracle.numbers import width_of

# Globals, output, and every buffer that has been handed to unknown code.
WORLD = "world"
SHORTEST_VECTOR = 128

_TILE = re.compile(r"vector<\[([0-9]+)\]x\[\1\]x(\w+)>")
_COMPUTING = ("arith", "math", "index", "complex", "ub", "tensor", "vector", "affine", "arm_sme")
_KNOWN = (*_COMPUTING, "memref", "scf", "cf", "func", "linalg")
_DESCRIBING = re.compile(
    r"arith\.select|memref\.(dim|rank|\w*cast|\w*view|\w+_shape|transpose|get_global"
    r"|extract_strided_metadata|assume_alignment)"
)
_READING = re.compile(r"\w+\.(\w*load\w*|transfer_read|gather|prefetch)")
_SHOWING = re.compile(r"vector\.print|arm_sme\.intr\..*|cf\.assert|func\.call.*")
_LENGTHS = ("arm_sme.streaming_vl", "arm_sme.intr.cnts")
_PER_VSCALE = {"byte": 16, "half": 8, "word": 4, "double": 2}


def tile_bits(value: Value) -> int:
    """Return the width of a tile's elements, or 0 for any other value."""
    found = _TILE.fullmatch(value.type.text) if value.type else None
    bits = width_of(found[2]) if found else 0
    return bits if found and bits * int(found[1]) == SHORTEST_VECTOR else 0


def _buffers(values: Sequence[Value]) -> list[Value]:
    return [value for value in values if value.type is None or value.type.kind == "memref"]


def _is_known(operation: Operation) -> bool:
    return operation.form != "opaque" and operation.name.partition(".")[0] in _KNOWN


def _lists(operation: Operation) -> list[Sequence[Value]]:
    blocks = [block for region in operation.regions for block in region.blocks]
    lists = [operation.operands, operation.results]
    lists += (region.blocks[0].arguments for region in operation.regions if region.blocks)
    return lists + [b.operations[-1].operands for b in blocks if b.operations and not b.successors]


def handed_on(operation: Operation) -> Iterator[Sequence[Value]]:
    """Yield groups of values of which control may hand one to another."""
    if operation.successors and operation.format:
        for block, passed in forwarded_operands(operation):
            yield from zip(passed, block.arguments, strict=True)
    elif operation.name == "arith.select":
        yield [*operation.operands[1:], *operation.results]
    elif operation.name == "scf.while":
        _, _, first, second, condition, last = _lists(operation)
        yield from zip(operation.operands, first, last, strict=True)
        yield from zip(condition[1:], second, operation.results, strict=True)
    elif operation.regions:
        # They stand at the end of each list.
        lists = _lists(operation)
        for index in range(1, max(map(len, lists)) + 1):
            yield [values[-index] for values in lists if len(values) >= index]


def _external_parameters(chunk: Chunk) -> Iterator[Value]:
    """A caller in another file may pass any buffer, unless the parameter forbids that."""
    for function, signature in chunk.signatures.items():
        visibility = function.attributes.get("sym_visibility")
        if not visibility or visibility.strings != ("private",):
            stated = parameter_attributes(chunk.parser, function)
            numbered = enumerate(signature.parameters)
            yield from _buffers([v for n, v in numbered if "llvm.noalias" not in stated.get(n, ())])


class Effects:
    def __init__(self, chunk: Chunk) -> None:
        self._callees = {user: target for user, _, target in chunk.references}
        self._users: dict[Value, list[Operation]] = defaultdict(list)
        self._classes: UnionFind[Value | str] = UnionFind()
        for operation in chunk.operations:
            for operand in operation.operands:
                self._users[operand].append(operation)
            for group in self._overlapping(operation):
                self._classes.union(*group)
        for parameter in _external_parameters(chunk):
            self._classes.union(WORLD, parameter)
        self._calls = [op for op in chunk.operations if op.name.startswith("func.call")]
        while self._merge_parameters():
            pass
        self.slots = {value for value in chunk.values if self._is_slot(value)}
        self._places = self._name_places(chunk)
        self._users_of_za = self._find_users_of_za(chunk)

    def touched(self, operation: Operation) -> tuple[list[Hashable], bool]:
        """Return the places on whose contents it depends, and whether it changes them."""
        name = operation.name
        if _DESCRIBING.fullmatch(name):
            return [], False
        buffers = _buffers([*operation.operands, *operation.results])
        places = [self._places[self._classes[buffer]] for buffer in buffers]
        is_shown = not _is_known(operation) or bool(_SHOWING.fullmatch(name))
        places += [WORLD] * is_shown
        return list(dict.fromkeys(places)), is_shown or not _READING.fullmatch(name)

    def may_use_za(self, operation: Operation) -> bool:
        """Tell whether it may overwrite tiles that it does not name."""
        is_blind = operation.name.startswith(("func.call", "arm_sme.intr."))
        return is_blind and operation in self._users_of_za

    def _callee(self, call: Operation) -> Operation | None:
        """Return the function that is called, if it is known and has a body."""
        callee = self._callees.get(call if call.name == "func.call" else call.operands[0].owner)
        return callee if callee and callee.has_body else None

    def _overlapping(self, operation: Operation) -> Iterator[Sequence[Value | str]]:
        """Yield groups of buffers that may be one."""
        if has_trait(operation, "isolated") or operation.block is None:
            return
        operands, results = _buffers(operation.operands), _buffers(operation.results)
        held = (each.type.element for each in operands if each.type)
        if not _is_known(operation) or any(each and each.kind == "memref" for each in held):
            yield [WORLD, *(each for values in _lists(operation) for each in _buffers(values))]
        elif operation.regions or operation.successors:
            yield from map(_buffers, handed_on(operation))
        elif results:
            is_old = operation.name.startswith(("memref.get_global", "func.call"))
            yield [*operands, *results, *[WORLD] * is_old]

    def _merge_parameters(self) -> bool:
        """The parameters of a private function overlap only if a call passes buffers that do."""
        classes, has_merged = self._classes, False
        for call in self._calls:
            if callee := self._callee(call):
                parameters = callee.regions[0].blocks[0].arguments
                pairs = zip(reversed(call.operands), reversed(parameters), strict=False)
                bound: list[tuple[Value | str, Value | str]] = [(WORLD, WORLD)]
                bound += (pair for pair in pairs if _buffers(pair))
                for (one, first), (other, second) in combinations(bound, 2):
                    if classes[one] == classes[other] and classes[first] != classes[second]:
                        classes.union(first, second)
                        has_merged = True
        return has_merged

    def _name_places(self, chunk: Chunk) -> dict[Hashable, Hashable]:
        """A place is called after its first buffer, whose name an allocator keeps."""
        places: dict[Hashable, Hashable] = {self._classes[WORLD]: WORLD}
        for value in sorted(_buffers(chunk.values), key=lambda value: value.offset):
            places.setdefault(self._classes[value], value.name)
        return places

    def _find_users_of_za(self, chunk: Chunk) -> set[Operation]:
        callers = defaultdict(list)
        for call in self._calls:
            callers[self._callee(call)].append(call)
        pending = callers[None] + [op for op in chunk.operations if _is_on_za(op)]
        found: set[Operation] = set()
        while pending:
            if (operation := pending.pop()) not in found:
                found.add(operation)
                pending += [*callers[operation], *filter(None, [operation.parent])]
        return found

    def _is_slot(self, value: Value) -> bool:
        """A slot is stack memory that only ever holds one whole tile, at any vector length."""
        of, users = value.type, self._users.get(value, ())
        if value.owner.name != "memref.alloca" or not (of and of.element and len(of.shape) == 2):
            return False
        lanes = SHORTEST_VECTOR // (width_of(of.element.text) or SHORTEST_VECTOR)
        dynamic = iter(value.owner.operands)
        sizes = [_size(next(dynamic)) if size == "?" else (int(size), 0) for size in of.shape]
        is_large = all(scaled >= lanes or fixed >= 16 * lanes for fixed, scaled in sizes)
        return is_large and all(map(_moves_a_whole_tile, users))


def _is_on_za(operation: Operation) -> bool:
    name = operation.name
    return name.startswith("arm_sme.") and not name.startswith(_LENGTHS)


def _moves_a_whole_tile(operation: Operation) -> bool:
    if operation.name not in ("arm_sme.tile_load", "arm_sme.tile_store") or not operation.format:
        return False
    layout, values = operation.attributes.get("layout"), operation.format.values
    is_plain = not values(operation, "mask") and not (layout and "vertical" in layout.text)
    return is_plain and all(_constant(each) == 0 for each in values(operation, "indices"))


def _constant(value: Value) -> int | None:
    stated = value.owner.attributes.get("value")
    is_number = value.owner.name in ("arith.constant", "index.constant") and stated
    return stated.integer if is_number and stated and stated.kind == "integer" else None


def _size(value: Value) -> tuple[int, int]:
    """Return a and b for which the value is a + b * vscale. Both are 0 if that is not known."""
    maker = value.owner
    if maker.name == "vector.vscale":
        return 0, 1
    if maker.name == "arm_sme.streaming_vl":
        return 0, max(
            n for word, n in _PER_VSCALE.items() if word in maker.attributes["type_size"].text
        )
    if maker.name in ("arith.muli", "index.mul"):
        (a, b), (c, d) = map(_size, maker.operands)
        return a * c, a * d + b * c
    return max(_constant(value) or 0, 0), 0

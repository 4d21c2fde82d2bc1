"""The interpreter on terms. It keeps what a caller can see, and where the proof falls short."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from eggcrate.frontend.ir.core import Chunk, Operation, Value
from eggcrate.frontend.ir.layouts import buffer_type, can_be_cast
from eggcrate.frontend.ir.literals import Type
from eggcrate.oracle.machine import Handler, Machine, Mode
from eggcrate.oracle.numbers import element_of, width_of
from eggcrate.oracle.scalars.definitions import NAMES
from eggcrate.oracle.symbolic.memory import SymbolicMemory
from eggcrate.oracle.symbolic.terms import OutOfBudget, Term, Terms, Undecided, signless
from eggcrate.oracle.values import POISON, Array, Buffer, Fault, Storage, unsupported

DIALECTS = {"affine", "arith", "bufferization", "cf", "func", "index", "linalg", "math", "memref"}
DIALECTS |= {"scf", "tensor", "ub", "vector"}
# The interpreter gives these one of several behaviours that they may have.
_LIMITS = {
    "memref.view": "views of bytes are taken not to overlap in part",
    "memref.extract_aligned_pointer_as_index": "addresses are made up",
    "vector.vscale": "vscale is 1",
}
# These are as written only if the program keeps a promise, which the interpreter does not check.
_PROMISES = {
    **dict.fromkeys(("scf.parallel", "scf.forall", "affine.parallel"), "iterations run in order"),
    "memref.assume_alignment": "buffers are aligned",
    "memref.distinct_objects": "distinct objects are so",
}
_LAYOUT_MATTERS = {"reinterpret_cast", "extract_strided_metadata", "collapse_shape", "reshape"}
_LAYOUT_MATTERS = {f"memref.{name}" for name in _LAYOUT_MATTERS}
_VIEWS = {f"memref.{n}" for n in ("subview", "expand_shape", "collapse_shape", "transpose")}
_ASYNCHRONOUS = {f"{dialect}.dma_start" for dialect in ("affine", "memref")}
_FREES = {"memref.dealloc", "memref.realloc", "bufferization.dealloc"}
_COPIES = {f"bufferization.{name}" for name in ("to_tensor", "to_memref", "to_buffer", "clone")}


class PoisonOperand(Fault):
    """A handler has stumbled on poison. That is certainly undefined only if it is a memref."""

    def __init__(self, op: Operation, operands: Sequence[Any]) -> None:
        super().__init__("undefined-behavior", f"{op.name} gets no poison")
        pairs = zip(op.operands, operands, strict=True)
        self.is_memref = any(v.type and v.type.kind == "memref" for v, x in pairs if x is POISON)


class Event(NamedTuple):
    """Something that a caller sees. The elements must be refined, and the rest be equal."""

    what: str
    label: Any = None
    type: str = ""
    elements: Sequence[Any] = ()


class SymbolicMachine(Machine):
    uses_arrays = finds_races = False
    memory: SymbolicMemory

    def __init__(
        self, chunk: Chunk, terms: Terms, steps: int, meanings: Mapping[str, Handler]
    ) -> None:
        super().__init__(chunk, Mode(is_loose=True, meanings=meanings))
        self.terms, self.steps_left = terms, steps
        self.memory = SymbolicMemory(self.report, terms, self._watch)
        self.events: list[Event] = []
        # The conditions under which the run is undefined.
        self.hazards: dict[Term, None] = {}
        terms.hazards, terms.guard = self.hazards, 1
        # Why this run does not stand for all. A promise counts only against the new program.
        self.limits: dict[str, None] = {}
        self.promises: dict[str, None] = {}
        # For what may be undefined but is not in the interpreter, the conditions that lead to it.
        self.doubts: defaultdict[str, dict[Any, None]] = defaultdict(dict)
        # The names of the storage that the caller sees, and which the run touches and writes.
        self.names: dict[Storage, str] = {}
        self.touched: set[str] = set()
        self.written: set[str] = set()
        # The storage of arguments whose layout is not the identity.
        self.strided: set[Storage] = set()
        self._frozen: set[Storage] = set()
        self._views: set[Buffer] = set()
        self._conditions: list[Term] = []
        self._seen: set[Operation] = set()

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OutOfBudget

    def bind(self, values: Sequence[Value], objects: Sequence[Any]) -> None:
        super().bind(values, objects)
        self.record.held.clear()
        for value, each in zip(values, objects, strict=True):
            if isinstance(each, Array) and value.is_result:
                self.spend(len(each.elements) // 8)

    def mixed(self, operation: Operation, dynamic: str, static: str) -> list[Any]:
        return list(map(int, super().mixed(operation, dynamic, static)))

    def shape(self, of: Type | None, dynamic: Sequence[Any] = ()) -> tuple[int, ...]:
        if of and any("[" in size for size in of.shape):
            self.limits[_LIMITS["vector.vscale"]] = None
        return super().shape(of, dynamic)

    def allocate(self, of: Type | None, shape: Sequence[int], storage: Storage) -> Buffer:
        self.memory.types[storage] = signless(element_of(of).text)
        return super().allocate(of, shape, storage)

    def doubt(self, what: str) -> None:
        self.doubts[what][self.terms.guard] = None

    def _watch(self, storage: Storage, is_write: bool) -> None:
        if name := self.names.get(storage):
            self.touched.add(name)
            self.written.update([name] * is_write)
            if storage.kind == "given":  # The caller may have freed it.
                self.doubt(f"touches {name}")
        if is_write and storage in self._frozen:
            self.doubt("writes to a buffer that a tensor or a clone may share")

    @contextmanager
    def guarded(self, condition: Term, value: int) -> Iterator[None]:
        """Run a branch. If it cannot be merged with the other, each becomes a case of its own."""
        terms, outer = self.terms, self.terms.guard
        terms.guard = terms.all(outer, terms.equals(condition, value))
        self._conditions.append(condition)
        try:
            yield
        except Fault:
            raise Undecided(condition) from None
        terms.guard = outer
        self._conditions.pop()

    def need_certainty(self) -> None:
        if self._conditions:
            raise Undecided(self._conditions[0])

    def show(self, what: str, of: Type | None, value: Any, label: Any = None) -> None:
        self.need_certainty()
        element = element_of(of).text
        if not width_of(element):
            raise unsupported(f"a value of the type {element}")
        if isinstance(value, Buffer):
            value = Array(self.memory.read(value, value.cells()), value.shape)
        if of and of.kind == "memref" and not isinstance(value, Array):
            raise unsupported("a memref that is poison")
        shape, elements = getattr(value, "shape", None), getattr(value, "elements", [value])
        self.spend_on_moves(len(elements))
        self.events.append(Event(what, (label, shape), signless(element), list(elements)))

    def _execute(self, handler: Handler | None, operation: Operation, operands: list[Any]) -> Any:
        name = operation.name
        if name in NAMES:
            return super()._execute(handler, operation, operands)
        if operation not in self._seen:
            self._seen.add(operation)
            self._check(operation)
        if name in _FREES and operands:
            self.need_certainty()
            if name != "bufferization.dealloc" and operands[0] in self._views:
                self.doubt("frees a view")
            if isinstance(operands[0], Buffer) and operands[0].storage.kind == "given":
                self.doubt("frees a buffer that it has not allocated")
        try:
            outcome = super()._execute(handler, operation, operands)
        except Fault as fault:
            if fault.__cause__ and fault.code == "undefined-behavior":
                raise PoisonOperand(operation, operands) from None
            raise
        if name in _VIEWS:
            self._views.add(outcome)
        elif name.endswith(".dim") and outcome is POISON:
            self.doubt("asks for the size of an axis that is not there")
        elif name in _COPIES:
            self._frozen.update(e.storage for e in (*operands, outcome) if isinstance(e, Buffer))
        source = operands[0].storage if operands and isinstance(operands[0], Buffer) else None
        if source in self.strided and _depends_on_layout(operation):
            self.limits["arguments have one layout"] = None
        return outcome

    def _check(self, op: Operation) -> None:
        if op.name.partition(".")[0] not in DIALECTS or op.name in _ASYNCHRONOUS:
            raise unsupported(op.name)
        if op.name in _LIMITS:
            self.limits[_LIMITS[op.name]] = None
        if op.name in _PROMISES:
            self.promises[_PROMISES[op.name]] = None
        if "fastmath" in op.attributes and "none" not in op.attributes["fastmath"].text:
            self.promises[f"{op.name} ignores its fastmath flags"] = None
        for of in (each.type for each in (*op.operands, *op.results)):
            if of and of.kind == "memref" and of.shape != ("*",) and not buffer_type(of).strides:
                self.limits["a layout without strides is ignored"] = None


def _depends_on_layout(op: Operation) -> bool:
    if op.name != "memref.cast":
        return op.name in _LAYOUT_MATTERS
    old, new = op.operands[0].type, op.results[0].type
    return not (old and new and old.shape != ("*",) and can_be_cast(*map(buffer_type, (old, new))))

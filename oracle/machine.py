"""Runs operations. What each one does is in `interpreter/`."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

from eggcrate.frontend.ir.core import Block, Chunk, Operation, Region, Value
from eggcrate.frontend.ir.literals import DYNAMIC, Type
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.oracle.memory import Copy, Memory, history
from eggcrate.oracle.races import Team, Thread
from eggcrate.oracle.values import (
    UNWRITTEN,
    Buffer,
    Fault,
    Queue,
    Storage,
    Tensor,
    Token,
    checked_shape,
    poison,
    poison_in,
    row_major,
    size_of,
    undefined,
    unsupported,
)

# It gets the machine, the operation and its operands, and returns one result or a list of them.
Handler = Callable[..., Any]
HANDLERS: dict[str, Handler] = {}
_DEEPEST_CALL = 200
_RECURSION_LIMIT = 20_000
_MOVES_PER_STEP = 16
# Those with upstream's trait AutomaticAllocationScope, apart from functions and kernels.
_STACK_SCOPES = {"memref.alloca_scope", "async.execute", "affine.for", "affine.parallel"}
_STACK_SCOPES |= {"scf.for", "scf.forall", "scf.parallel"}
# Only these give the stack back, as upstream lowers them.
_STACK_RESTORES = {"memref.alloca_scope", "async.execute"}
# The keys of `Machine.context` that each thread has for itself.
_PER_THREAD = ("thread", "workgroup", "shared bytes", "groups", "loop", "mask")
# Their results share the storage of a tensor.
_TENSOR_VIEWS = {f"tensor.{n}" for n in ("cast", "collapse_shape", "expand_shape", "extract_slice")}
_TENSOR_VIEWS |= {"tensor.reshape"}
_READS_NO_TENSOR: tuple[str, ...] = (
    "scf.",
    "cf.",
    "affine.for",
    "arith.select",
    "func.call",
    "tensor.dim",
)
_READS_NO_TENSOR += ("tensor.rank", "bufferization.dealloc_tensor")


def allow_deep_recursion() -> None:
    """Each region and each call takes several of Python's frames."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))


def runs(dialect: str, names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update({f"{dialect}.{name}": handler for name in names.split()})
        return handler

    return register


class Jump(NamedTuple):
    block: Block
    arguments: Sequence[Any]


@dataclass(frozen=True)
class Mode:
    most_steps: int = 10_000_000
    # If not, faults of memory and order are recorded, and the run goes on.
    traps: bool = True
    # If so, what fastmath flags leave open is poison. Otherwise it is computed as written.
    is_loose: bool = False
    vscale: int = 1
    # If not, `Record.held` stays empty. It can take gigabytes for a loop over a large tensor.
    keeps_values: bool = True
    # Work for which several queues fit on some path. It is left alone, and so has none.
    unqueued: Collection[Operation] = ()
    meanings: Mapping[str, Handler] = field(default_factory=dict)
    # From this many points on, a structured operation runs on numpy's arrays.
    least_array: int = 128
    # It is shown each value as that is defined, and the results of each function.
    watch: "Callable[[Frame, Sequence[Value], Sequence[Any]], None] | None" = None


# The calls that are under way, and last an operation, each with the number of its execution.
Within = tuple[tuple[Operation, int], ...]


class LifetimeFault(NamedTuple):
    """A fault in the lifetime of a buffer. A leak is within what made the buffer."""

    code: str
    within: Within
    # The function only hands back what it got.
    is_inherited: bool = False


@dataclass
class Record:
    """What a run did."""

    output: list[str] = field(default_factory=list)
    results: Sequence[Any] = ()
    # What the memref arguments hold in the end, by position.
    contents: Mapping[int, Any] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    # Unlike `faults`, these include what any function returns freed.
    lifetime_faults: list[LifetimeFault] = field(default_factory=list)
    # The fault that ended the run, if one did.
    ending: Fault | None = None
    executed: Counter[Operation] = field(default_factory=Counter)
    # Each tensor, buffer, token and queue that a value has held.
    held: defaultdict[Value, list[Any]] = field(default_factory=lambda: defaultdict(list))
    # The sizes of those tensors and buffers, added up.
    elements: int = 0
    # For a piece of work, a token for each time that it ran.
    work: defaultdict[Operation, list[Token]] = field(default_factory=lambda: defaultdict(list))
    # For an operation and a diagnostic's code, whether it went wrong, each time that was certain.
    verdicts: defaultdict[tuple[Operation, str], set[bool]] = field(
        default_factory=lambda: defaultdict(set)
    )

    @property
    def buffers(self) -> list[Any]:
        return list(self.contents.values())


@dataclass
class Frame:
    values: dict[Value, Any] = field(default_factory=dict)
    stack: list[Storage] = field(default_factory=list)
    # What each granule of ZA, and each tile in memory, holds.
    tiles: dict[int, object] = field(default_factory=dict)
    # The allocations that have taken stack memory, and not given it back.
    allocas: set[Operation] = field(default_factory=set)


class Place(NamedTuple):
    """All that a thread needs to go on from where it was."""

    frame: Frame
    operation: Operation
    calls: Within
    threads: tuple[Thread, ...]
    copies: list[Copy]
    context: dict[str, Any]


def _freed(objects: Sequence[Any]) -> set[Storage]:
    storages = (each.storage for each in objects if isinstance(each, Buffer | Tensor))
    return {storage for storage in storages if storage and storage.freer}


def _check_shapes(operation: Operation, results: Sequence[Any]) -> None:
    """Dynamic sizes may not add up to those that a result's type states."""
    try:
        for value, result in zip(operation.results, results, strict=False):
            if isinstance(result, Tensor) and value.type and value.type.kind == "tensor":
                checked_shape(result.shape, value.type)
    except Fault as fault:
        fault.operation = operation
        raise


class Machine:
    # Whether large structured operations may run on numpy's arrays.
    uses_arrays = True
    # Whether the iterations of a parallel loop are checked against each other.
    finds_races = True

    def __init__(self, chunk: Chunk, mode: Mode) -> None:
        self.chunk, self.mode = chunk, mode
        allow_deep_recursion()
        self.record = Record()
        self.memory = Memory(self.report)
        self.frame = Frame()
        self.default_device = "gpu:0"
        self.queues: list[Queue] = []
        self.globals: dict[Operation, Buffer] = {}
        # What enclosing operations tell those inside them, such as a thread's id.
        self.context: dict[str, Any] = {}
        self.targets = {(user, name): target for user, name, target in chunk.references}
        self.made_within: dict[Storage, Within] = {}
        self._current = self._last_exit = chunk.operations[0]
        self._calls: Within = ()
        self.steps = 0
        # Whether some tensor shares the life of a storage.
        self.has_mortal_tensors = False

    @cached_property
    def operation_names(self) -> set[str]:
        return {operation.name for operation in self.chunk.operations}

    def place(self) -> Place:
        own = {key: self.context[key] for key in _PER_THREAD if key in self.context}
        memory = self.memory
        return Place(self.frame, self._current, self._calls, memory.threads, memory.copies, own)

    def go_to(self, place: Place) -> None:
        self.frame, self._current, self._calls, self.memory.threads, self.memory.copies, own = place
        for key in _PER_THREAD:
            self.context.pop(key, None)
        self.context.update(own)

    def new_team(self) -> Team:
        return Team(lambda: self._current)

    def begin_thread(self, thread: Thread, has_own_values: bool) -> None:
        """Threads that run to their end one after the other can share their values."""
        values = dict(self.frame.values) if has_own_values else self.frame.values
        self.frame = Frame(values, tiles=self.frame.tiles)
        self.memory.threads, self.memory.copies = (*self.memory.threads, thread), []
        self.context["groups"] = 0

    def _within(self, operation: Operation) -> Within:
        return (*self._calls, (operation, self.record.executed[operation]))

    def report(self, fault: Fault) -> None:
        """Record a fault after which the run could go on."""
        fault.operation = fault.operation or self._current
        if fault.code in ("use-after-free", "double-free", "invalid-free"):
            self.record.lifetime_faults.append(
                LifetimeFault(fault.code, self._within(fault.operation))
            )
        if fault.is_warning:
            said = ((f.operation, f.code, f.is_warning) for f in self.record.faults)
            if (fault.operation, fault.code, True) in said:
                return
        elif self.mode.traps and fault.code not in ("device-access", "stack-growth"):
            raise fault
        self.record.faults.append(fault)

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.mode.most_steps:
            raise unsupported(f"more than {self.mode.most_steps:,} steps")

    def spend_on_moves(self, count: int) -> None:
        self.spend(count // _MOVES_PER_STEP)

    def prefers_arrays(self, count: int) -> bool:
        return self.uses_arrays and count >= self.mode.least_array and not self.mode.watch

    @contextmanager
    def side_by_side(self, lanes: int, handlers: Mapping[str, Handler]) -> Iterator[None]:
        """Let each run of an operation count for many. If that fails, none counts."""
        mode, current, loop = self.mode, self._current, self.context.get("loop")
        executed, self.record.executed = self.record.executed, Counter()
        self.mode = replace(mode, meanings={**mode.meanings, **handlers})
        try:
            yield
            executed.update({op: count * lanes for op, count in self.record.executed.items()})
        finally:
            self.mode, self._current, self.context["loop"] = mode, current, loop
            self.record.executed = executed

    def bind(self, values: Sequence[Value], objects: Sequence[Any]) -> None:
        if len(values) != len(objects):
            raise unsupported(f"this: it has {len(objects)} values for {len(values)} names")
        for value, held in zip(values, objects, strict=True):
            self.frame.values[value] = held
            if isinstance(held, Tensor | Buffer):
                self.record.elements += prod(held.shape)
            if self.mode.keeps_values and isinstance(held, Tensor | Buffer | Token | Queue):
                self.record.held[value].append(held)
        if self.mode.watch:
            self.mode.watch(self.frame, values, objects)

    def field(self, operation: Operation, name: str) -> list[Any]:
        if operation.format is None:
            raise unsupported(f"this form of {operation.name}")
        return [self.frame.values[value] for value in operation.format.values(operation, name)]

    def mixed(self, operation: Operation, dynamic: str, static: str) -> list[Any]:
        """Return a list of numbers, some of which are operands."""
        values = iter(self.field(operation, dynamic))
        numbers = operation.attributes[static].integers() if static in operation.attributes else []
        found = [next(values) if number == DYNAMIC else number for number in numbers]
        if poison_in(found):
            raise undefined(f"the {dynamic} hold poison", *found)
        return found

    def shape(self, of: Type | None, dynamic: Sequence[Any] = ()) -> tuple[int, ...]:
        if of is None or "*" in of.shape or of.shape.count("?") != len(dynamic):
            raise unsupported("a value of an unknown shape")
        sizes = iter(dynamic)
        return tuple(
            next(sizes) if s == "?" else int(s[1:-1]) * self.mode.vscale if s[0] == "[" else int(s)
            for s in of.shape
        )

    def filled(self, shape: Sequence[int], element: Any = None) -> list[Any]:
        """Without an element, the contents are poison."""
        self.spend_on_moves(size_of(shape))
        element = poison(UNWRITTEN) if element is None else element
        return [element] * size_of(shape)

    def allocate(self, of: Type | None, shape: Sequence[int], storage: Storage) -> Buffer:
        assert of
        storage.cells = storage.cells or self.filled(shape)
        if storage.kind == "stack":
            self.frame.stack.append(storage)
        elif storage.kind in ("heap", "device"):
            self.memory.allocations.append(storage)
            self.made_within[storage] = self._within(self._current)
        return Buffer(storage, 0, tuple(shape), tuple(row_major(shape)), of.memref_space)

    def grow_stack(self, alloca: Operation) -> None:
        verdicts = self.record.verdicts[alloca, "stack-growth"]
        if alloca in self.frame.allocas and True not in verdicts:
            message = "this takes more of the stack each time that it runs"
            self.report(Fault("stack-growth", message))
        verdicts.add(alloca in self.frame.allocas)
        self.frame.allocas.add(alloca)

    @contextmanager
    def stack_scope(self, operation: Operation) -> Iterator[None]:
        first, stack, allocas = len(self.frame.stack), self.frame.stack, self.frame.allocas
        if operation.name in _STACK_RESTORES:
            self.frame.allocas = set()
        yield
        self.frame.allocas = allocas
        for storage in stack[first:]:
            storage.freer = storage.freer or operation
        del stack[first:]

    def call(self, function: Operation, arguments: Sequence[Any]) -> list[Any]:
        if len(self._calls) == _DEEPEST_CALL:
            raise unsupported(f"calls that are nested more than {_DEEPEST_CALL} deep")
        caller, self.frame = self.frame, Frame()
        outer, self._calls = self._calls, self._within(self._current)
        freed_before = _freed(arguments)
        with self.stack_scope(function):
            results = self.run(function.regions[0], arguments)
        if freed := _freed(results):
            within = self._within(self._last_exit)
            self.record.lifetime_faults.append(
                LifetimeFault("returns-freed", within, freed <= freed_before)
            )
        if self.mode.watch and function in self.chunk.signatures:
            self.mode.watch(self.frame, self.chunk.signatures[function].outcomes, results)
        self.frame, self._calls = caller, outer
        return results

    def run(self, region: Region, arguments: Sequence[Any] = ()) -> list[Any]:
        """Return the operands of the terminator that leaves the region."""
        if not region.blocks:
            return []
        outer, outcome = self._current, self._block(region.blocks[0], arguments)
        while isinstance(outcome, Jump):
            outcome = self._block(*outcome)
        self._current = outer
        return outcome

    def _block(self, block: Block, arguments: Sequence[Any]) -> Jump | list[Any]:
        self.spend(1 + len(block.operations))
        self.bind(block.arguments, arguments)
        for operation in block.operations:
            self._current = operation
            self.record.executed[operation] += 1
            handler = self.mode.meanings.get(operation.name) or HANDLERS.get(operation.name)
            operands = [self.frame.values[value] for value in operation.operands]
            if handler is None and has_trait(operation, "terminator") and not operation.successors:
                self._last_exit = operation
                return operands
            outcome = self._execute(handler, operation, operands)
            if self.has_mortal_tensors:
                self._follow_tensors(operation, operands, outcome)
            if isinstance(outcome, Jump):
                return outcome
            results = outcome if isinstance(outcome, list) else [outcome] * len(operation.results)
            if results and isinstance(results[0], Tensor):
                _check_shapes(operation, results)
            self.bind(operation.results, results)
        return []

    def _follow_tensors(self, operation: Operation, operands: Sequence[Any], outcome: Any) -> None:
        tensors = [each for each in operands if isinstance(each, Tensor)]
        if operation.name in _TENSOR_VIEWS and tensors:
            outcome.storage = tensors[0].storage
        elif not operation.name.startswith(_READS_NO_TENSOR):
            for storage in _freed(tensors):
                message = "this tensor is used after the end of its buffer's life"
                self.report(Fault("use-after-free", message, *history(storage)))

    def _execute(self, handler: Handler | None, operation: Operation, operands: list[Any]) -> Any:
        try:
            if handler is None:
                raise unsupported(f"{operation.name}; give it a meaning with --semantics")
            if operation.name not in _STACK_SCOPES:
                return handler(self, operation, *operands)
            with self.stack_scope(operation):
                return handler(self, operation, *operands)
        except Fault as fault:
            fault.operation = fault.operation or operation
            raise
        except (TypeError, ValueError, AttributeError, LookupError, ArithmeticError) as error:
            # Types are not all verified on reading, and poison may stand where a number must.
            if poison_in(operands):
                ending = undefined("an operand is poison", *operands)
            else:
                ending = unsupported(f"this form of {operation.name} ({error})")
            ending.operation = operation
            raise ending from error

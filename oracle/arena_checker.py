"""Watches a run of a planned program, and finds the buffers that overlap while they are live.

It knows nothing of lives or of interference. A buffer is born when its `memref.view` runs, and the
plan is wrong if the buffer then reads a byte that it wrote and another view has overwritten. So an
elementwise kernel may write over an input that dies. Work that runs side by side and shares bytes
is a race, which the interpreter finds by itself.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from eggcrate.frontend.ir.core import Chunk, Operation, Value
from eggcrate.frontend.ir.names import short_name
from eggcrate.oracle.byte_views import ByteView, bytes_of
from eggcrate.oracle.machine import HANDLERS, Frame, Machine, Mode, Record
from eggcrate.oracle.values import Buffer, Storage

# What an allocation that states no alignment can count on, as with malloc.
_USUAL_ALIGNMENT = 16
_RACES = ("async-race", "thread-race")
_KERNELS = ("gpu.launch", "gpu.func")


class _Watched(ByteView):
    def __init__(
        self, storage: Storage, view: ByteView, name: str, report: Callable[[str], None]
    ) -> None:
        super().__init__(storage, view.start, view.count, view.element, view.element_bytes)
        self.name, self._report = name, report
        # What a buffer has never written may hold anything.
        self._is_written = bytearray(view.count)

    def write(self, cells: Sequence[int], elements: Sequence[Any]) -> None:
        super().write(cells, elements)
        for cell in cells:
            self._is_written[cell] = True

    def read(self, cells: Sequence[int]) -> list[Any]:
        is_intact = isinstance(cells, range) and cells.step == 1 and self.is_own(cells)
        for cell in () if is_intact else filter(self._is_written.__getitem__, cells):
            for byte in range(self.byte(cell), self.byte(cell + 1)):
                if (other := self.writers[byte]) is not self:
                    name = other.name if isinstance(other, _Watched) else "another access"
                    name = f"another {name}" if name == self.name else name
                    self._report(f"{name} overwrites byte {byte}, which {self.name} still needs")
                    return super().read(cells)
        return super().read(cells)


def _alignment_of(operation: Operation | None) -> int:
    stated = operation.attributes.get("alignment") if operation else None
    return stated.integer if stated else 0


def alignments_in(chunk: Chunk) -> dict[tuple[str | None, str], int]:
    """Return what the allocations of a program ask for, by their function and their name."""
    allocations = (op for op in chunk.operations if op.name == "memref.alloc")
    asked = [(_identity(op), _alignment_of(op)) for op in allocations]
    counts = Counter(key for key, _ in asked)
    return {key: alignment for key, alignment in asked if counts[key] == 1}


def _identity(operation: Operation) -> tuple[str | None, str]:
    symbols = (each.symbol for each in operation.ancestors() if each.symbol)
    return next(symbols, None), short_name(operation.results[0])


class ArenaChecker:
    """Run the planned program once in the `mode` that this gives, and then ask for the `flaws`."""

    def __init__(self, alignments: Mapping[tuple[str | None, str], int]) -> None:
        """A view that has the name of an allocation must be aligned as that was."""
        self._alignments = alignments
        self._flaws: dict[str, None] = {}
        self.views = 0

    def mode(self, mode: Mode) -> Mode:
        return replace(mode, meanings={**mode.meanings, "memref.view": self._view})

    def flaws(self, before: Record, after: Record) -> Iterator[str]:
        """Even a race in which both sides write one value is a flaw, if the input had none."""
        yield from self._flaws
        known = {fault.code for fault in before.faults}
        for fault in after.faults:
            if fault.code in _RACES and fault.code not in known:
                yield f"work that runs side by side shares bytes: {fault.message}"

    def _view(self, m: Machine, op: Operation, arena: Buffer, shift: Any, *sizes: Any) -> Buffer:
        buffer: Buffer = HANDLERS[op.name](m, op, arena, shift, *sizes)
        view, name = buffer.window, short_name(op.results[0])
        if not isinstance(view, ByteView):
            return buffer
        self.views += 1
        size = view.element_bytes
        end = shift + prod(buffer.shape) * size
        if shift < 0 or end > arena.shape[0]:
            self._report(f"{name} has the bytes {shift} to {end} of an arena of {arena.shape[0]}")
        natural = size // 2 if view.element.startswith("complex") else size & -size
        needed = max(natural, self._alignments.get(_identity(op), 0))
        given = _alignment_of(arena.storage.creator) or _USUAL_ALIGNMENT
        if end > shift and view.start % needed:
            self._report(f"{name} is at byte {view.start}, but must be aligned to {needed}")
        elif end > shift and given % needed:
            self._report(f"{name} must be aligned to {needed}, but its arena is to {given}")
        return replace(buffer, window=_Watched(arena.storage, view, name, self._report))

    def _report(self, flaw: str) -> None:
        self._flaws[flaw] = None


class PeakMeter:
    """Measures the most bytes that a run holds in each space, without arguments and globals."""

    def __init__(self) -> None:
        self.peaks: Counter[str] = Counter()
        self._seen: set[Storage] = set()
        self._held: dict[object, tuple[Buffer, int]] = {}

    def mode(self, mode: Mode) -> Mode:
        return replace(mode, watch=self._watch)

    def _watch(self, frame: Frame, values: Sequence[Value], objects: Sequence[Any]) -> None:
        new = [
            (value, each)
            for value, each in zip(values, objects, strict=True)
            if isinstance(each, Buffer) and each.storage not in self._seen
        ]
        for value, buffer in new:
            storage = buffer.storage
            self._seen.add(storage)
            if storage.kind in ("given", "global") or not (value.type and value.type.element):
                continue
            # The memory that a kernel states is there once for each workgroup, and ends with it.
            is_stated = bool(storage.creator and storage.creator.name in _KERNELS)
            size = len(storage.cells) * bytes_of(value.type.element)
            self._held[value if is_stated else storage] = buffer, size
        if new:
            self._held = {
                key: held
                for key, held in self._held.items()
                if not held[0].storage.freer
                and (not isinstance(key, Value) or key.owner is _kernel_around(values[0]))
            }
            totals: Counter[str] = Counter()
            for buffer, size in self._held.values():
                totals[buffer.space] += size
            self.peaks |= totals


def _kernel_around(value: Value) -> Operation | None:
    owners = (value.owner, *value.owner.ancestors())
    return next((each for each in owners if each.name in _KERNELS), None)

"""What `memref.view` lays over a buffer of bytes.

An element is kept whole in each byte that it covers, and each byte remembers through which view it
was last written. So a view that reads what it wrote converts nothing, and any other gets the bits.
"""

import re
from collections.abc import Sequence
from math import prod
from typing import Any

from eggcrate.frontend.ir.literals import Type
from eggcrate.oracle.numbers import from_bits, to_bits, width_of
from eggcrate.oracle.values import Buffer, Storage, Window, poison, poison_in, unsupported


def _power_of_two(least: int) -> int:
    return 1 << max(least - 1, 0).bit_length()


def bytes_of(element: Type) -> int:
    """Return how far apart the elements of a memref lie, as LLVM lays them out."""
    if element.kind == "memref":
        return 8 * (2 if "*" in element.shape else 3 + 2 * len(element.shape))
    if element.kind == "complex":
        return 2 * _power_of_two(_bits_of(element.text[len("complex<") : -1]) // 8)
    if element.element and all(map(str.isdigit, element.shape)):
        *rows, lanes = map(int, element.shape or ("1",))
        return prod(rows) * _power_of_two(-(-lanes * _bits_of(element.element.text) // 8))
    return _power_of_two(-(-_bits_of(element.text) // 8))


def _bits_of(scalar: str) -> int:
    stated = re.match(r"f(\d+)", scalar)
    if width := width_of(scalar) or (int(stated[1]) if stated else 0):
        return width
    raise unsupported(f"bytes that hold a {scalar}")


class ByteView(Window):
    def __init__(
        self, storage: Storage, start: int, count: int, element: str, element_bytes: int
    ) -> None:
        super().__init__(start, count, element_bytes)
        self.element, self._cells = element, storage.cells
        whole = storage.whole
        # For each byte of the storage, the view that has last written it.
        self.writers: list[ByteView] = (
            whole.writers if isinstance(whole, ByteView) else [self] * len(storage.cells)
        )

    def is_own(self, cells: range) -> bool:
        """Tell whether all bytes of some neighbouring cells were last written through this view."""
        span = self.writers[self.byte(cells.start) : self.byte(cells.stop)]
        return span.count(self) == len(span)

    def peek(self, cells: Sequence[int]) -> list[Any]:
        if isinstance(cells, range) and cells.step == 1 and self.is_own(cells):
            return self._cells[self.byte(cells.start) : self.byte(cells.stop) : self.element_bytes]
        return [self._element(self.byte(cell)) for cell in cells]

    def _element(self, first: int) -> Any:
        size = self.element_bytes
        writers = self.writers[first : first + size]
        writer = writers[0]
        is_alike = writer.element == self.element and (first - writer.start) % size == 0
        if is_alike and writers.count(writer) == size:
            return self._cells[first]
        held = self._cells[first : first + size]
        if found := poison_in(held):
            return found
        if not all(width_of(each.element) for each in (self, *writers)):
            return poison(f"its bytes were written as {writer.element}")
        bits = 0
        for n, (each, element) in enumerate(zip(writers, held, strict=True)):
            place = (first + n - each.start) % each.element_bytes
            bits |= (to_bits(element, each.element) >> 8 * place & 0xFF) << 8 * n
        return from_bits(bits, self.element)

    def write(self, cells: Sequence[int], elements: Sequence[Any]) -> None:
        size = self.element_bytes
        if isinstance(cells, range) and cells.step == 1 and len(cells) == len(elements):
            first, end = self.byte(cells.start), self.byte(cells.stop)
            for n in range(size):
                self._cells[first + n : end : size] = elements
            self.writers[first:end] = [self] * (end - first)
            return
        for cell, element in zip(cells, elements, strict=True):
            first = self.byte(cell)
            self._cells[first : first + size] = [element] * size
            self.writers[first : first + size] = [self] * size


def view_of(source: Buffer, shift: int, count: int, element: Type) -> ByteView:
    """The view ends with the storage at the latest, so an access beyond that is out of bounds."""
    storage, size = source.storage, bytes_of(element)
    if storage.whole is None:
        storage.whole = ByteView(storage, 0, len(storage.cells), "i8", 1)
    start = (source.window.start if source.window else 0) + source.offset + shift
    room = max(len(storage.cells) - start, 0) // size if start >= 0 else 0
    return ByteView(storage, start, min(count, room), element.text, size)

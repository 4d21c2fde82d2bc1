"""Constants as arrays of bits, and their attributes."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eggcrate.backend.passes.saturate.constants import element_of
from eggcrate.backend.passes.saturate.folding.blobs import Resources, blob_name
from eggcrate.backend.passes.saturate.numbers import (
    FLOATS,
    SEPARATORS,
    nested,
    read_bits,
    spell,
    width_of,
)
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.attributes import parse_attribute
from eggcrate.frontend.parser.lexer import Cursor

Array = NDArray[Any]

# Longer constants are written as a blob, if the file has such, or else in hexadecimal.
_LONGEST_BESIDE_BLOBS, _LONGEST_LIST = 16, 100
_ELIDED = "elided at "


class Element(NamedTuple):
    """The type of the elements, with its width."""

    name: str
    width: int

    @property
    def is_float(self) -> bool:
        return self.name[0] != "i"

    @property
    def storage(self) -> np.dtype[Any]:
        size = 8 if self.name == "index" else 1 << ((self.width - 1) // 8).bit_length()
        return np.dtype(f"<u{size}")

    def wrapped(self, integers: Array) -> "Numbers":
        bits = np.asarray(integers).astype(np.uint64) & np.uint64((1 << self.width) - 1)
        return Numbers(np.asarray(bits, self.storage), self)

    def exactly(self, reals: Array) -> "Numbers":
        """The type has each of the numbers, or else it overflows."""
        packed = np.asarray(reals).astype(FLOATS[self.name].packing)
        bits = packed.view(f"<u{packed.itemsize}")
        spare = bits.dtype.type(8 * packed.itemsize - self.width)
        return Numbers(np.asarray(bits >> spare, self.storage), self)


class Numbers(NamedTuple):
    """Elements are kept as bits, so whatever only moves them keeps each NaN as it is."""

    bits: Array
    element: Element

    @property
    def unsigned(self) -> Array:
        return self.bits.astype(np.uint64)

    @property
    def signed(self) -> Array:
        spare = 64 - self.element.width
        return np.asarray((self.unsigned << np.uint64(spare)).astype(np.int64) >> spare)

    @property
    def real(self) -> Array:
        if self.element.name not in FLOATS:
            raise ValueError("such floats are only moved")
        packing = np.dtype(FLOATS[self.element.name].packing)
        bits = self.bits.astype(f"<u{packing.itemsize}")
        shifted = bits << bits.dtype.type(8 * packing.itemsize - self.element.width)
        return np.asarray(shifted).view(packing).astype(np.float64)

    @property
    def compact(self) -> "Numbers":
        """Leave out what a broadcast repeats, so that it is not computed again."""
        parts = (slice(None if stride else 1) for stride in self.bits.strides)
        return Numbers(self.bits[(*parts, ...)], self.element)


def element_in(of: Type, index_width: int) -> Element:
    return Element(element_of(of), width_of(element_of(of), index_width))


def shape_of(of: Type) -> tuple[int, ...]:
    return tuple(map(int, of.shape))


def decode(
    attribute: Attribute, of: Type, element: Element, text: str, resources: Resources
) -> Numbers:
    """Raises `ValueError` if the data is missing, or does not fit the type."""
    shape, body = shape_of(of), attribute.text.partition(" : ")[0]
    if body.startswith("dense<"):
        body = body[len("dense<") : -1]
    if body.startswith(_ELIDED):  # The reader keeps only the place of a long constant.
        start = int(body.removeprefix(_ELIDED))
        body = text[start + 1 : Cursor(text).angles_end(start) - 1].strip()
    if name := blob_name(body):
        bits = _unpacked(resources.data(name), element).reshape(shape)
    elif body.startswith('"0x'):
        bits = _from_hex(bytes.fromhex(body[3:-1]), element, math.prod(shape))
    else:
        words = body.translate(SEPARATORS).split()
        known = {word: read_bits(word, element.name, element.width) for word in set(words)}
        bits = np.array([known[word] for word in words], element.storage)
    bits = np.broadcast_to(bits.reshape(()), shape) if bits.size == 1 else bits.reshape(shape)
    return Numbers(bits, element)


def _has_plain_bytes(element: Element) -> bool:
    return element.name == "index" or element.storage.itemsize == (element.width + 7) // 8


def _unpacked(data: bytes, element: Element) -> Array:
    if not _has_plain_bytes(element):
        raise ValueError("the bytes of such integers are not read")
    bits = np.frombuffer(data, element.storage)
    return bits if element.width == 8 * bits.itemsize else element.wrapped(bits).bits


def _from_hex(data: bytes, element: Element, count: int) -> Array:
    """LLVM 22 packs eight truth values into a byte. Later releases do not."""
    if element.width > 1 or len(data) == count:
        return _unpacked(data, element)
    bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    return bits[: 1 if data in (b"\x00", b"\xff") else count]


def encode(numbers: Numbers, of: Type, resources: Resources) -> Attribute:
    element, bits = numbers.element, numbers.bits
    distinct = numbers.compact.bits
    if (distinct == distinct.flat[0]).all():
        bits = distinct.reshape(-1)[:1].reshape(())
    if element.name == "index":  # An attribute has 64 bits, whatever the data layout says.
        bits = Numbers(bits, element).signed.astype(np.uint64)
    as_blob = of.kind == "tensor" and bits.size > _LONGEST_BESIDE_BLOBS and bool(resources.entries)
    if (
        element.width == 1
        or not _has_plain_bytes(element)
        or not (as_blob or bits.size > _LONGEST_LIST)
    ):
        text = nested([spell(each, element.name) for each in bits.ravel().tolist()], bits.shape)
        if of.kind == "scalar":
            return parse_attribute(text if element.name == "i1" else f"{text} : {of.text}")
        text = f"dense<{text}>"
    elif as_blob:
        text = f"dense_resource<{resources.add(bits.tobytes(), bits.itemsize)}>"
    else:
        text = f'dense<"0x{bits.tobytes().hex().upper()}">'
    return Attribute("other", f"{text} : {of.text}", of)

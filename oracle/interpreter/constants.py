"""Constants, and the elements of dense, sparse and dense_resource attributes."""

import re
from collections.abc import Iterable
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.lexer import Cursor
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import element_of, read_elements, read_number, width_of, wrap
from eggcrate.oracle.values import Array, Tensor, poison, size_of, unsupported

_BLOB = re.compile(r'([\w$.-]+|"[^"\n]*")\s*:\s*"0x([^"]*)"')
# A blob begins with its alignment.
_ALIGNMENT_DIGITS = 8


def elements_of(m: Machine, attribute: Attribute, of: Type) -> Iterable[Any]:
    """The reader keeps only the place of a long constant."""
    text = attribute.text.removesuffix(f" : {of.text}")
    found = re.match(r"(dense|dense_resource|sparse)<(.*)>(?: : .*)?$", text)
    if found is None:
        raise unsupported("constants other than dense, dense_resource and sparse")
    kind, body = found[1], found[2].partition("> : ")[0]
    if body.startswith("elided at "):
        text, start = m.chunk.parser.text, int(body.split()[-1])
        body = text[start + 1 : Cursor(text).angles_end(start) - 1].strip()
    shape, of = m.shape(of), element_of(of)
    if kind == "sparse":
        return _sparse(body, of, shape)
    if kind == "dense":
        return _dense(m, body, of, size_of(shape))
    digits, parts = _blob(m, body), 2 if of.kind == "complex" else 1
    if len(digits) != 2 * parts * ((width_of((of.element or of).text) + 7) // 8) * size_of(shape):
        raise unsupported(f"the resource {body} as {size_of(shape)} elements of {of.text}")
    return _dense(m, f'"0x{digits}"', of, size_of(shape))


def _dense(m: Machine, body: str, of: Type, count: int) -> Iterable[Any]:
    if body.startswith('"') and m.prefers_arrays(count):
        from eggcrate.oracle.arrays.lanes import decoded

        if (packed := decoded(bytes.fromhex(body[3:-1]), of.text, count)) is not None:
            return packed
    return _listed(body, of, count)


def _listed(body: str, of: Type, count: int) -> list[Any]:
    if not of.element:
        return read_elements(body, of.text, count)
    parts = read_elements(re.sub("[()]", " ", body), of.element.text, 2 * count)
    numbers = list(map(complex, parts[::2], parts[1::2]))
    return numbers * count if len(numbers) == 1 else numbers


def _sparse(body: str, of: Type, shape: tuple[int, ...]) -> list[Any]:
    result = Array([0j if of.element else read_number("0", of.text)] * size_of(shape), shape)
    found = re.fullmatch(r"(\[\s*\[.*?\]\s*\]|\[.*?\]|\d+)\s*,\s*(.*)", body, re.DOTALL)
    if found is None:
        return result.elements
    numbers = read_elements(found[1], "i64", len(shape))
    indices = [numbers[n : n + len(shape)] for n in range(0, len(numbers), len(shape))]
    return result.patched(zip(indices, _listed(found[2], of, len(indices)), strict=True))


def _blob(m: Machine, name: str) -> str:
    """Return the hexadecimal digits of a resource. The reader steps over them."""
    text, limit = m.chunk.parser.text, m.chunk.parser.limit
    if "blobs" not in m.context:
        start = text.find("{-#", m.chunk.operations[0].start, limit)
        entries = _BLOB.finditer(text, start, limit) if start >= 0 else ()
        m.context["blobs"] = {each[1].strip('"'): each.span(2) for each in entries}
    if (span := m.context["blobs"].get(name.strip('"'))) is None:
        raise unsupported(f"the resource {name}, whose data is not in this file")
    return text[span[0] + _ALIGNMENT_DIGITS : span[1]]


@runs("llvm", "mlir.constant")
@runs("arith", "constant")
@runs("index", "constant bool.constant")
def _constant(m: Machine, op: Operation) -> Any:
    of, stated = op.results[0].type, op.attributes["value"]
    if of is None or of.kind not in ("tensor", "vector"):
        return read_number(stated.text.partition(" : ")[0], element(op.results[0]))
    elements, own = elements_of(m, stated, of), element(op.results[0])
    if own != element_of(of).text:
        elements = [wrap(each, width_of(own)) for each in elements]
    return (Tensor if of.kind == "tensor" else Array)(elements, m.shape(of))


@runs("ub", "poison")
def _poison(m: Machine, op: Operation) -> Any:
    of, made = op.results[0].type, poison("that is its meaning")
    if of is None or of.kind not in ("tensor", "vector"):
        return made
    return (Tensor if of.kind == "tensor" else Array)(m.filled(m.shape(of), made), m.shape(of))

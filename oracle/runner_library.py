"""The functions of upstream's runner libraries, which test programs declare and call."""

import re
from collections.abc import Sequence
from math import prod
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.declarations import call_declaration
from eggcrate.oracle.machine import Machine
from eggcrate.oracle.numbers import unsigned
from eggcrate.oracle.values import Array, Buffer, row_major

_PUNCTUATION = {"printNewline": "\n", "printComma": ", ", "printOpen": "( ", "printClose": " )"}
_NUMBER = re.compile(r"print([IU]64|F32|F64)")
_MEMREF = re.compile(r"printMemref(?:F16|BF16|F32|F64|I16|I32|I64|Ind)")


def call_library(m: Machine, call: Operation, name: str, arguments: Sequence[Any]) -> list[Any]:
    if name == "rtclock":  # A clock that stands still keeps two runs comparable.
        return [0.0]
    if name in _PUNCTUATION:
        text = _PUNCTUATION[name]
    elif _NUMBER.fullmatch(name):
        (number,) = arguments
        text = _shown(unsigned(number, 64) if "U" in name and isinstance(number, int) else number)
    elif _MEMREF.fullmatch(name):
        text = _described(m, *arguments)
    else:
        return call_declaration(m, call, name, arguments)
    m.record.output.append(text)
    return []


def _shown(number: Any) -> str:
    return f"{number:g}" if isinstance(number, float) else str(number)


def _described(m: Machine, buffer: Buffer | Array) -> str:
    """A tensor stands for the buffer that it would get. No buffer has an address."""
    if isinstance(buffer, Buffer):
        elements = m.memory.read(buffer, buffer.cells())
        offset, strides = buffer.offset, list(buffer.strides)
    else:
        elements, offset, strides = buffer.elements, 0, row_major(buffer.shape)
    shape = buffer.shape
    layout = f"offset = {offset} sizes = {list(shape)} strides = {strides}"
    data = _nested(list(map(_shown, elements)), shape or (1,), len(shape))
    return f"Unranked Memref base@ = 0x0 rank = {len(shape)} {layout} data = \n{data}\n"


def _nested(words: Sequence[str], shape: Sequence[int], rank: int) -> str:
    if not shape[1:]:
        return f"[{(', ' + ' ' * rank).join(words)}]"
    size, indent = prod(shape[1:]), " " * (rank - len(shape) + 1)
    rows = (_nested(words[n * size : (n + 1) * size], shape[1:], rank) for n in range(shape[0]))
    return "[" + f", \n{indent}".join(rows) + "]"

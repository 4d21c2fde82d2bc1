"""Copies a buffer into new storage, under the same type."""

import re

from eggcrate.backend.freeing.frees import type_text
from eggcrate.backend.freeing.logic import Flag
from eggcrate.frontend.literals import Type
from eggcrate.frontend.tree import REGION, Body, Code, Name

_STRIDED = re.compile(r", strided<\[([^\]]*)\](?:, offset: ([^>]+))?>")


def owned_copy(code: Code, buffer: Name, is_owned: Flag, kind: str) -> Name:
    """Return the buffer if the flag holds, and else a copy."""
    if isinstance(is_owned, bool):
        return buffer if is_owned else _clone(code, buffer, kind)
    tree, of, arms = code.tree, type_text(buffer), [Body(), Body()]
    for arm, owns in zip(arms, (True, False), strict=True):
        inner = Code(tree, arm.nodes)
        inner.emit(f"scf.yield {owned_copy(inner, buffer, owns, kind)} : {of}")
    result = tree.fresh("%fresh", buffer.type)
    text = f"scf.if {is_owned} -> ({of}) {REGION} else {REGION}"
    code.nodes.append(tree.new(text, [result], arms))
    return result


def _clone(code: Code, buffer: Name, kind: str) -> Name:
    of = buffer.type
    assert of
    layout = _STRIDED.search(of.text)
    strides = [each.strip() for each in layout[1].split(",") if each] if layout else []
    offset = layout[2] or "0" if layout else "0"
    # Upstream lowers a clone to a new buffer in row-major order, which the type must allow.
    is_dense = not layout or (offset in "0?" and set(strides[:-1]) <= {"?"})
    is_dense &= strides[-1:] in ([], ["1"], ["?"])
    if kind == "heap" and is_dense:
        return code.value("%clone", of, f"bufferization.clone {buffer} : {of.text} to {of.text}")
    allocate = "memref.alloc" if kind == "heap" else "gpu.alloc host_shared "
    if layout:
        copy = _laid_out_alike(code, buffer, allocate, offset, strides)
    else:
        axes = (_index(code, axis) for axis, size in enumerate(of.shape) if size == "?")
        sizes = [
            code.value("%size", "index", f"memref.dim {buffer}, {n} : {of.text}") for n in axes
        ]
        copy = code.value("%clone", of, f"{allocate}({', '.join(map(str, sizes))}) : {of.text}")
    if kind == "heap":
        code.emit(f"memref.copy {buffer}, {copy} : {of.text} to {of.text}")
    else:
        code.emit(f"gpu.memcpy {copy}, {buffer} : {of.text}, {of.text}")
    return copy


def _index(code: Code, number: int) -> Name:
    return code.value(f"%c{number}", "index", f"arith.constant {number} : index")


def _with_shape(of: Type, shape: str) -> str:
    assert of.element
    return f"memref<{shape}{of.element.text}{f', {of.placement.text}' if of.placement else ''}>"


def _laid_out_alike(
    code: Code, buffer: Name, allocate: str, offset: str, strides: list[str]
) -> Name:
    """Allocate up to the buffer's last element, and view that with its offset and strides."""
    of, rank = buffer.type, len(strides)
    assert of
    numbers = [code.tree.fresh(hint, "index") for hint in ("%offset", *["%size"] * rank)]
    numbers += (code.tree.fresh("%stride", "index") for _ in strides)
    base = code.tree.fresh("%base", _with_shape(of, ""))
    types = ", ".join(map(type_text, (base, *numbers)))
    code.emit(f"memref.extract_strided_metadata {buffer} : {of.text} -> {types}", base, *numbers)
    end = code.value("%end", "index", f"arith.addi {numbers[0]}, {_index(code, 1)} : index")
    for size, stride in zip(numbers[1 : rank + 1], numbers[rank + 1 :], strict=True):
        extent = code.value("%extent", "index", f"arith.muli {size}, {stride} : index")
        end = code.value("%end", "index", f"arith.addi {end}, {extent} : index")
    flat = _with_shape(of, "?x")
    storage = code.value("%storage", flat, f"{allocate}({end}) : {flat}")
    stated = (offset, *of.shape, *strides)
    first, *rest = (
        f"{n}" if text == "?" else text for text, n in zip(stated, numbers, strict=True)
    )
    view = f"offset: [{first}], sizes: [{', '.join(rest[:rank])}]"
    view += f", strides: [{', '.join(rest[rank:])}]"
    text = f"memref.reinterpret_cast {storage} to {view} : {flat} to {of.text}"
    return code.value("%clone", of, text)

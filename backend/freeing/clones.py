"""Copies a buffer into new storage, under the same type."""

from eggcrate.backend.freeing.logic import Flag
from eggcrate.backend.memrefs import dynamic_sizes, reshaped, type_of, type_text
from eggcrate.frontend.layouts import Strides, buffer_type
from eggcrate.frontend.tree import REGION, Body, Code, Name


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
    of = type_of(buffer)
    memref = buffer_type(of)
    strides = memref.strides if memref.layout else None
    if kind == "heap" and (not strides or _may_be_dense(strides)):
        return code.value("%clone", of, f"bufferization.clone {buffer} : {of.text} to {of.text}")
    allocate = "memref.alloc" if kind == "heap" else "gpu.alloc host_shared "
    if strides:
        copy = _laid_out_alike(code, buffer, allocate, strides)
    else:
        copy = code.value("%clone", of, f"{allocate}({dynamic_sizes(code, buffer)}) : {of.text}")
    if kind == "heap":
        code.emit(f"memref.copy {buffer}, {copy} : {of.text} to {of.text}")
    else:
        code.emit(f"gpu.memcpy {copy}, {buffer} : {of.text}, {of.text}")
    return copy


def _may_be_dense(strides: Strides) -> bool:
    """Upstream lowers a clone to a new buffer in row-major order, which the type must allow."""
    outer, innermost = set(strides.steps[:-1]), set(strides.steps[-1:])
    return not strides.offset and outer <= {None} and innermost <= {None, 1}


def _laid_out_alike(code: Code, buffer: Name, allocate: str, strides: Strides) -> Name:
    """Allocate up to the buffer's last element, and view that with its offset and strides."""
    of, rank = type_of(buffer), len(strides.steps)
    hints = "%offset", *["%size"] * rank, *["%stride"] * rank
    numbers = [code.tree.fresh(hint, "index") for hint in hints]
    base = code.tree.fresh("%base", reshaped(buffer))
    types = ", ".join(map(type_text, (base, *numbers)))
    code.emit(f"memref.extract_strided_metadata {buffer} : {of.text} -> {types}", base, *numbers)
    one = code.value("%c1", "index", "arith.constant 1 : index")
    end = code.value("%end", "index", f"arith.addi {numbers[0]}, {one} : index")
    for size, stride in zip(numbers[1 : rank + 1], numbers[rank + 1 :], strict=True):
        extent = code.value("%extent", "index", f"arith.muli {size}, {stride} : index")
        end = code.value("%end", "index", f"arith.addi {end}, {extent} : index")
    flat = reshaped(buffer, "?")
    storage = code.value("%storage", flat, f"{allocate}({end}) : {flat.text}")
    stated = strides.offset, *buffer_type(of).sizes, *strides.steps
    offset, *rest = (
        f"{found if known is None else known}" for known, found in zip(stated, numbers, strict=True)
    )
    view = f"offset: [{offset}], sizes: [{', '.join(rest[:rank])}]"
    view += f", strides: [{', '.join(rest[rank:])}]"
    text = f"memref.reinterpret_cast {storage} to {view} : {flat.text} to {of.text}"
    return code.value("%clone", of, text)

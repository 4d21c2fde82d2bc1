"""Builds the conversions from a tensor to a memref, and back."""

from eggcrate.backend.passes.decompose.builder import TensorBuilder, hint_for, is_ranked
from eggcrate.frontend.ir.layouts import BufferType, as_type, space_text, with_layout
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.rewriter import Name, type_of


def buffer_type(of: Type, space: Attribute, layout: str | None = None) -> Type:
    """By default any layout will do, as in upstream's signatures. So a slice needs no copy."""
    assert of.element
    plain = BufferType(of.shape, of.element.text, None, space_text(space))
    return as_type(with_layout(plain, layout) if layout and is_ranked(of) else plain.general)


def to_buffer(code: TensorBuilder, tensor: Name, of: Type, is_read_only: bool) -> Name:
    text = f"bufferization.to_buffer {tensor}{' read_only' * is_read_only} : {type_of(tensor).text}"
    return code.value(hint_for(tensor, "buffer"), of, f"{text} to {of.text}")


def to_tensor(code: TensorBuilder, buffer: Name, tensor: Name, is_writable: bool) -> None:
    flags = "restrict writable" if is_writable else "restrict"
    types = f"{type_of(buffer).text} to {type_of(tensor).text}"
    code.emit(f"bufferization.to_tensor {buffer} {flags} : {types}", tensor)

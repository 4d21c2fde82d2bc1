"""Builds the memref operations that several passes need."""

from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.ir.literals import Type, shaped
from eggcrate.frontend.rewriter import Builder, Name, type_of


def type_text(value: Name | Value) -> str:
    return type_of(value).text


def reshaped(buffer: Name | Value, *shape: str) -> Type:
    """Return the type of a memref with the same elements and space, and no layout."""
    of = type_of(buffer)
    assert of.element
    return shaped("memref", shape, of.element, placement=of.placement)


def get_global(code: Builder, mention: Value) -> Name:
    """Name the global again that a `memref.get_global` has given."""
    text = f"memref.get_global {mention.owner.attributes['name'].text} : {type_text(mention)}"
    return code.value("%global", mention.type, text)


def dynamic_sizes(code: Builder, buffer: Name) -> str:
    """Return the operands with which to allocate a buffer of the same shape."""
    of, sizes = type_of(buffer), []
    for axis in (axis for axis, size in enumerate(of.shape) if size == "?"):
        index = code.value("%axis", "index", f"arith.constant {axis} : index")
        sizes.append(code.value("%size", "index", f"memref.dim {buffer}, {index} : {of.text}"))
    return ", ".join(map(str, sizes))


def on_unranked(code: Builder, operation: str, buffer: Value) -> None:
    """Emit an operation that takes just an unranked memref, as registration does."""
    of, name, unranked = type_of(buffer), code.rewriter.name(buffer), reshaped(buffer, "*").text
    if "*" not in of.shape:
        name = code.value("unranked", unranked, f"memref.cast {name} : {of.text} to {unranked}")
    code.emit(f"{operation} {name} : {unranked}")

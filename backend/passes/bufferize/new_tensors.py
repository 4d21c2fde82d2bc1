"""Writes the new buffers of operands as `bufferization.alloc_tensor`."""

from collections.abc import Mapping

from eggcrate.backend.passes.bufferize.builder import BufferBuilder, copy_name
from eggcrate.backend.passes.bufferize.decisions import (
    Decisions,
    Operand,
    ranked_source,
    stated_sizes,
)
from eggcrate.frontend.ir.literals import DEFAULT_SPACE, Attribute
from eggcrate.frontend.rewriter import Name, Rewriter, text_of, type_of
from eggcrate.frontend.source import Source


def with_copies(
    decisions: Decisions, copies: Mapping[Operand, bool], space: Attribute | None = None
) -> Source:
    """Each operand gets a tensor, with its contents or without, in the space or else in its own."""
    rewriter = Rewriter(decisions.program)
    for (operation, index), is_full in copies.items():
        code = BufferBuilder(rewriter, operation)
        new = _allocate(decisions, (operation, index), code, is_full, space)
        rewriter.set_operand(operation, index, new)
        rewriter.before(decisions.anchor(operation)).extend(code.nodes)
    return text_of(rewriter)


def _allocate(
    decisions: Decisions,
    operand: Operand,
    code: BufferBuilder,
    is_full: bool,
    space: Attribute | None,
) -> Name:
    value, rewriter = operand[0].operands[operand[1]], code.rewriter
    name, source = (
        copy_name(rewriter, operand, is_full, type_of(value)),
        ranked_source(operand[0], value),
    )
    of, read = type_of(source), rewriter.name(value)
    if source is not value:
        read = code.value("ranked", of, f"tensor.cast {read} : {type_of(value).text} to {of.text}")
    attributes = f" {{memory_space = {space.text}}}" if space else ""
    if is_full or not decisions.is_placed(value):
        text = f"bufferization.alloc_tensor() copy({read}){attributes}"
    else:
        stated = stated_sizes(source)
        sizes = map(rewriter.name, stated) if stated else code.dynamic_sizes(read, of.shape)
        own, default = decisions.space(value), decisions.facts.settings.default_space
        if not space and not (default and own.as_space == default.as_space == DEFAULT_SPACE):
            attributes = f" {{memory_space = {own.text}}}"
        text = f"bufferization.alloc_tensor({', '.join(map(str, sizes))}){attributes}"
    new = code.value("new", of, f"{text} : {of.text}", name if source is value else None)
    if source is not value:
        code.emit(f"tensor.cast {new} : {of.text} to {type_of(value).text}", name)
    return name

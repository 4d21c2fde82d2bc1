"""Rewrites the copies, fills and allocations that upstream lowers wrongly or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.gpu.streams import Scope, block_on, new_stream
from eggcrate.backend.passes.memrefs import dynamic_sizes, reshaped, type_text
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.layouts import buffer_type
from eggcrate.frontend.ir.literals import Type, scalar, shaped
from eggcrate.frontend.ir.sizes import stored_bytes
from eggcrate.frontend.rewriter import REGION, Builder, Name, Rewriter, text_of, type_of
from eggcrate.frontend.source import Source


def with_plain_copies(facts: Facts, is_wanted: Scope) -> Source:
    rewriter = Rewriter(facts.program)

    def operations(table: str) -> list[Operation]:
        return sorted(filter(is_wanted, (o for (o,) in facts.rows(table))), key=lambda o: o.id)

    for operation in operations("has-needless-token"):
        node = rewriter.node(operation)
        token = node.results.pop()
        new_stream(Builder(rewriter, node.before), node.fields[0])
        node.before[-1].results = [token]
        node.fields[0].clear()
    for operation in operations("copies-view"):
        _copy_view(rewriter, operation)
    for operation in operations("fills-by-copy"):
        with _blocking(rewriter, operation) as code:
            (target,), (value,) = rewriter.node(operation).fields[1:3]
            _fill(code, target, value, operation)
    return text_of(rewriter)


@contextmanager
def _blocking(rewriter: Rewriter, operation: Operation) -> Iterator[Builder]:
    """Replace work by code that the host runs to its end."""
    node = rewriter.node(operation)
    code = Builder(rewriter, rewriter.replace(operation))
    block_on(code, node.fields[0])
    yield code
    if node.results:
        code.emit("gpu.wait async", *node.results)


def _index(code: Builder, number: int) -> Name:
    return code.value(f"%c{number}", "index", f"arith.constant {number} : index")


def _sizes(code: Builder, buffer: Name) -> list[Name]:
    of = type_of(buffer)
    return [
        code.value("%size", "index", f"memref.dim {buffer}, {_index(code, axis)} : {of.text}")
        if size == "?"
        else _index(code, int(size))
        for axis, size in enumerate(of.shape)
    ]


@contextmanager
def _loops(
    code: Builder, sizes: Sequence[Name], last_step: Name
) -> Iterator[tuple[Builder, list[Name]]]:
    zero, indices = _index(code, 0), []
    steps = [*[_index(code, 1)] * (len(sizes) - 1), last_step] if len(sizes) > 1 else [last_step]
    with ExitStack() as stack:
        for size, step in zip(sizes, steps, strict=False):
            indices.append(code.fresh("%i", "index"))
            text = f"scf.for {indices[-1]} = {zero} to {size} step {step} {REGION}"
            code = stack.enter_context(code.holding(text, indices[-1]))
        yield code, indices


def _fill(code: Builder, target: Name, value: Name, at: Operation) -> None:
    of = shaped("memref", type_of(target).shape, type_of(value))
    filled = code.value("%filled", of, f"memref.alloc({dynamic_sizes(code, target)}) : {of.text}")
    with _loops(code, _sizes(code, filled), _index(code, 1)) as (inner, indices):
        inner.emit(f"memref.store {value}, {filled}[{', '.join(map(str, indices))}] : {of.text}")
    _copy(code, target, filled, at)
    code.emit(f"memref.dealloc {filled} : {of.text}")


def _copy_view(rewriter: Rewriter, operation: Operation) -> None:
    node = rewriter.node(operation)
    target, source = (field[0] for field in node.fields[1:3])
    if _is_contiguous(target) and _is_contiguous(source):
        code = Builder(rewriter, node.before)
        node.fields[1:3] = [[_without_layout(code, each, operation)] for each in (target, source)]
    else:
        with _blocking(rewriter, operation) as code:
            _copy(code, target, source, operation)


def _is_contiguous(buffer: Name) -> bool:
    of = buffer_type(type_of(buffer))
    if not of.layout:
        return True
    assert of.strides and of.plain.strides
    steps = zip(of.sizes, of.strides.steps, of.plain.strides.steps, strict=True)
    return all(size == 1 or (step is not None and step == plain) for size, step, plain in steps)


class _Bytes(NamedTuple):
    """A buffer's storage as bytes, and where its elements lie, counted in elements."""

    storage: Name
    width: Name
    offset: Name
    strides: Sequence[Name]

    def view(self, code: Builder, indices: Sequence[Name], of: Type, sizes: str) -> Name:
        """Unlike other views, a `memref.view` moves the pointer, which is all that a copy reads."""
        offset = self.offset
        for index, stride in zip(indices, self.strides, strict=False):
            step = code.value("%step", "index", f"arith.muli {index}, {stride} : index")
            offset = code.value("%offset", "index", f"arith.addi {offset}, {step} : index")
        shift = code.value("%shift", "index", f"arith.muli {offset}, {self.width} : index")
        types = f"{type_text(self.storage)} to {of.text}"
        return code.value("%run", of, f"memref.view {self.storage}[{shift}][{sizes}] : {types}")


def _as_bytes(code: Builder, buffer: Name, at: Operation) -> _Bytes:
    of = type_of(buffer)
    assert of.element
    rank, base, row = len(of.shape), code.fresh("%base", reshaped(buffer)), reshaped(buffer, "?")
    numbers = [code.fresh(each, "index") for each in ("%offset", *["%size"] * rank)]
    numbers += (code.fresh("%stride", "index") for _ in range(rank))
    types = ", ".join(map(type_text, (base, *numbers)))
    code.emit(f"memref.extract_strided_metadata {buffer} : {of.text} -> {types}", base, *numbers)
    width = _index(code, stored_bytes(of.element, at) or 0)
    layout = f"offset: [0], sizes: [{width}], strides: [1] : {type_text(base)} to {row.text}"
    flat = code.value("%flat", row, f"memref.reinterpret_cast {base} to {layout}")
    raw = shaped("memref", ("?",), scalar("i8"), placement=of.placement)
    if row.text != raw.text:  # Both lower to one descriptor, so the cast goes away.
        cast = f"builtin.unrealized_conversion_cast {flat} : {row.text} to {raw.text}"
        flat = code.value("%bytes", raw, cast)
    return _Bytes(flat, width, numbers[0], numbers[rank + 1 :])


def _without_layout(code: Builder, buffer: Name, at: Operation) -> Name:
    if not buffer_type(type_of(buffer)).layout:
        return buffer
    plain = reshaped(buffer, *type_of(buffer).shape)
    return _as_bytes(code, buffer, at).view(code, (), plain, dynamic_sizes(code, buffer))


def _copy(code: Builder, target: Name, source: Name, at: Operation) -> None:
    """Copy row by row if both rows turn out to be contiguous, and else element by element."""
    ends = [target, source]
    if all(map(_is_contiguous, ends)):
        _emit_copy(code, [_without_layout(code, each, at) for each in ends])
        return
    sizes, one, raw = (
        _sizes(code, target),
        _index(code, 1),
        [_as_bytes(code, e, at) for e in ends],
    )
    length = code.value("%length", "index", f"arith.maxsi {sizes[-1]}, {one} : index")
    for each in raw:
        is_dense = code.value("%dense", "i1", f"arith.cmpi eq, {each.strides[-1]}, {one} : index")
        length = code.value("%length", "index", f"arith.select {is_dense}, {length}, {one} : index")
    with _loops(code, sizes, length) as (inner, indices):
        pairs = zip(raw, ends, strict=True)
        _emit_copy(inner, [r.view(inner, indices, reshaped(e, "?"), str(length)) for r, e in pairs])


def _emit_copy(code: Builder, ends: Sequence[Name]) -> None:
    code.emit(f"gpu.memcpy {ends[0]}, {ends[1]} : {', '.join(map(type_text, ends))}")

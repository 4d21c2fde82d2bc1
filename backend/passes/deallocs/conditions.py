"""Flags, and the arithmetic on them. What is known at once costs no operation."""

from eggcrate.backend.passes.memrefs import type_text
from eggcrate.frontend.ir.core import Block, Operation
from eggcrate.frontend.rewriter import Builder, Name, Rewriter, is_closed

Flag = Name | bool


def both(code: Builder, first: Flag, second: Flag) -> Flag:
    if isinstance(first, bool):
        return first and second
    if isinstance(second, bool):
        return second and first
    return code.value("%owned", "i1", f"arith.andi {first}, {second} : i1")


def either(code: Builder, first: Flag, second: Flag) -> Flag:
    if isinstance(first, bool):
        return first or second
    if isinstance(second, bool):
        return second or first
    return code.value("%owned", "i1", f"arith.ori {first}, {second} : i1")


class Addresses:
    """Compares buffers at one place."""

    def __init__(self, code: Builder) -> None:
        self._code = code
        self._known: dict[Name, Name] = {}

    def same(self, first: Name, second: Name) -> Name:
        text = f"arith.cmpi eq, {self._of(first)}, {self._of(second)} : index"
        return self._code.value("%same", "i1", text)

    def differ(self, first: Name, second: Name) -> Name:
        text = f"arith.cmpi ne, {self._of(first)}, {self._of(second)} : index"
        return self._code.value("%differs", "i1", text)

    def _of(self, buffer: Name) -> Name:
        if buffer not in self._known:
            of = type_text(buffer)
            text = f"memref.extract_aligned_pointer_as_index {buffer} : {of} -> index"
            self._known[buffer] = self._code.value("%address", "index", text)
        return self._known[buffer]


class Constants:
    """`true` and `false`, each at most once at the start of a function."""

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._made: dict[tuple[Block, bool], Name] = {}

    def name(self, flag: Flag, near: Operation) -> Name:
        if not isinstance(flag, bool):
            return flag
        inner = near
        while inner.parent and not is_closed(inner.parent):
            inner = inner.parent
        assert inner.block
        entry = inner.block.region.blocks[0]
        if (entry, flag) not in self._made:
            word = str(flag).lower()
            name = self._made[entry, flag] = self._rewriter.fresh(f"%{word}", "i1")
            constant = self._rewriter.new(f"arith.constant {word}", [name])
            self._rewriter.body(entry).nodes[0].before.insert(0, constant)
        return self._made[entry, flag]

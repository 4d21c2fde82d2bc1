"""The program as it was read. Every piece knows its offsets in the source."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeVar

from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.source import Source, Span

if TYPE_CHECKING:
    from eggcrate.frontend.formats.format import Format
    from eggcrate.frontend.formats.operation_state import Parser
    from eggcrate.frontend.formats.registry import Catalog

# Follows the name of an operation whose format does not fit its text. So no rule or pass takes it
# for the operation that it knows.
UNKNOWN_SYNTAX = "?"
# An implicit operation is a terminator that the text leaves out.
Form = Literal["custom", "generic", "opaque", "implicit"]


@dataclass(slots=True, eq=False, repr=False)
class Value:
    # As a use spells it, such as "%r#0". Empty if the text gives none.
    name: str
    offset: int
    # None where only unknown syntax mentions the value.
    type: Type | None
    # The operation that has it as a result, as a region's argument or in its signature.
    owner: "Operation"
    # None for a place in a signature, which no operation can use.
    block: "Block | None"
    is_result: bool = False
    id: int = -1

    @property
    def point(self) -> int:
        """The point from which the value exists."""
        return self.block.entry if self.block and not self.is_result else self.owner.exit


@dataclass(slots=True, eq=False, repr=False)
class Block:
    region: "Region"
    offset: int
    arguments: list[Value] = field(default_factory=list)
    operations: list["Operation"] = field(default_factory=list)
    id: int = -1
    entry: int = 0
    exit: int = 0

    @property
    def successors(self) -> Sequence["Block"]:
        return self.operations[-1].successors if self.operations else ()


@dataclass(slots=True, eq=False, repr=False)
class Region:
    owner: "Operation"
    blocks: list[Block] = field(default_factory=list)
    id: int = -1
    # The offset of its `{`, if the text has one.
    opening: int | None = None


@dataclass(slots=True, eq=False, repr=False)
class Operation:
    """Points number the gaps between operations in source order, regions included."""

    name: str
    form: Form
    format: "Format | None"
    block: Block | None
    start: int
    name_start: int
    attributes: dict[str, Attribute]
    operands: list[Value]
    # How many operands each of the format's operand fields has.
    operand_sizes: Sequence[int] = ()
    results: Sequence[Value] = ()
    regions: Sequence[Region] = ()
    successors: Sequence[Block] = ()
    # The offset after its text, with its location.
    end: int = 0
    id: int = -1
    entry: int = 0
    exit: int = 0

    @property
    def parent(self) -> "Operation | None":
        return self.block.region.owner if self.block else None

    def ancestors(self) -> Iterator["Operation"]:
        ancestor = self.parent
        while ancestor:
            yield ancestor
            ancestor = ancestor.parent

    def children(self) -> Iterator["Operation"]:
        for region in self.regions:
            for block in region.blocks:
                yield from block.operations

    def nested(self) -> list["Operation"]:
        """Return the operation and all that it holds, the outer ones first."""
        found = [self]
        for each in found:  # It grows meanwhile.
            found += each.children()
        return found

    @property
    def has_body(self) -> bool:
        return bool(self.regions and self.regions[0].blocks)

    @property
    def symbol(self) -> str | None:
        name = self.attributes.get("sym_name")
        return name.strings[0] if name and name.kind == "string" else None


@dataclass(eq=False, repr=False)
class Signature:
    """A function's parameters and results, as values that calls and returns can meet in."""

    parameters: Sequence[Value]
    outcomes: Sequence[Value]


@dataclass(eq=False, repr=False)
class Chunk:
    """A file, or one part of a split file. Its first operation stands for the whole."""

    parser: "Parser"
    operations: list[Operation] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    signatures: dict[Operation, Signature] = field(default_factory=dict)
    # An operation, the name of its attribute, and the operation that this refers to.
    references: list[tuple[Operation, str, Operation]] = field(default_factory=list)
    # Operands that stand before their definition, or in another block than it.
    distant_uses: list[tuple[Operation, Value, int]] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Program:
    """The readable chunks of a file. An id is an index into one of these lists."""

    source: Source
    catalog: "Catalog"
    is_split: bool = False
    # Every part of the file, also those that could not be read.
    spans: Sequence[Span] = ()
    chunks: list[Chunk] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)

    def chunk_index(self, operation: Operation) -> int:
        return bisect_right(self.chunks, operation.id, key=lambda each: each.operations[0].id) - 1

    def chunk_of(self, operation: Operation) -> Chunk:
        return self.chunks[self.chunk_index(operation)]

    def parser_at(self, operation: Operation) -> "Parser":
        """Return a cursor on the operation's name."""
        parser = self.chunk_of(operation).parser
        parser.seek(operation.name_start)
        return parser

    def add(self, chunk: Chunk) -> None:
        self.chunks.append(chunk)
        regions = [region for operation in chunk.operations for region in operation.regions]
        blocks = [block for region in regions for block in region.blocks]
        _number(self.operations, chunk.operations)
        _number(self.values, chunk.values)
        _number(self.regions, regions)
        _number(self.blocks, blocks)


_Numbered = TypeVar("_Numbered", Operation, Value, Region, Block)


def _number(numbered: list[_Numbered], new: list[_Numbered]) -> None:
    for number, item in enumerate(new, len(numbered)):
        item.id = number
    numbered += new

"""Changes the name, the attributes or the operands of operations. The rest keeps its bytes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from eggcrate.frontend.diagnostics import InvalidIR, ReadError
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.operation_state import Anchors, Parser
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation, Program, Value
from eggcrate.frontend.parser.custom import read_custom
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES, read_generic
from eggcrate.frontend.rewriter.splicer import Splicer
from eggcrate.frontend.source import Source, Splice


@dataclass
class _Change:
    name: str | None = None
    attributes: dict[str, str] = field(default_factory=dict)
    last_operand: Value | None = None


class Editor:
    """Collects changes to a program, and gives the source that results."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._changes: defaultdict[Operation, _Change] = defaultdict(_Change)
        self._splicer = Splicer(program)

    def set_attribute(self, operation: Operation, name: str, text: str) -> None:
        self._changes[operation].attributes[name] = text

    def set_last_operand(self, operation: Operation, value: Value) -> None:
        """Fill the operation's last operand field, which must be optional and empty."""
        self._changes[operation].last_operand = value

    def rename(self, operation: Operation, name: str) -> None:
        """The new format must read the old text, and begin with the old operand fields."""
        self._changes[operation].name = name

    def replace(self, operation: Operation, texts: Sequence[str]) -> None:
        """Put whole operations in the place of one. They get its location. With none, it goes."""
        self._splicer.replace(operation, texts)

    def rename_operands(self, operation: Operation, names: Mapping[Value, str]) -> None:
        """Have an operation use other values. Those in its regions are left alone."""
        spellings = {s: n for v, n in names.items() for s in spellings_of(v.name)}
        bodies = [region.blocks[0].offset for region in operation.regions if region.blocks]
        parser = self._program.parser_at(operation)
        while parser.start < operation.end and parser.token:
            closing = parser.brace_ends.get(parser.start, 0)
            if any(parser.start <= offset < closing for offset in bodies):
                parser.seek(closing)
                continue
            if parser.token in spellings and not (operation.regions and parser.peek() == "="):
                self._splicer.splices.append((parser.start, parser.end, spellings[parser.token]))
            parser.advance()

    def respell_spaces(self, kinds: Collection[str], spellings: Mapping[str, str]) -> None:
        """Spell the spaces in all types of these kinds, such as "memref", as given."""
        for chunk in self._program.chunks:
            parser = chunk.parser
            parser.seek(chunk.operations[0].start)
            while parser.token:
                if parser.token in kinds and parser.text.startswith("<", parser.end):
                    self._splicer.splices += _space_splices(parser, spellings)
                parser.advance()

    def changes(self) -> dict[Operation, list[Splice]]:
        """Return the changes of names, attributes and last operands, for `Node.splices`."""
        return {op: list(self._splices(op, change)) for op, change in self._changes.items()}

    def source(self) -> Source:
        return self._splicer.source(splice for each in self.changes().values() for splice in each)

    def _splices(self, operation: Operation, change: _Change) -> Iterator[Splice]:
        format = operation.format
        if operation.form in ("opaque", "implicit"):
            raise InvalidIR(operation.start, f"cannot edit {operation.name}: it has no format")
        parser, anchors = self._program.parser_at(operation), Anchors()
        is_generic = operation.form == "generic"
        if change.name:
            yield parser.start, parser.end, f'"{change.name}"' if is_generic else change.name
        parser.advance()
        attributes = change.attributes
        if is_generic:
            read_generic(parser, format, anchors)
            if change.name or change.last_operand:
                new_format = parser.catalog.format_of(change.name or operation.name)
                assert new_format
                attributes = attributes | _segments(operation, new_format, change)
        else:
            assert format
            read_custom(parser, format, anchors)
        if value := change.last_operand:
            assert format
            yield from _operand_splices(operation, format, value, anchors)
        yield from attribute_splices(attributes, anchors)


def spellings_of(name: str) -> tuple[str, ...]:
    """The first of several results, and a lone one, can be named with or without `#0`."""
    return (name, name.removesuffix("#0")) if "#" in name else (name, f"{name}#0")


def _space_splices(parser: Parser, spellings: Mapping[str, str]) -> list[Splice]:
    """Respell the type that is next, and leave the parser on its keyword."""
    before, start = parser.previous_end, parser.start
    try:
        stated = parser.type().placement
    except ReadError:  # It stands in unknown syntax, and is no type after all.
        stated = None
    end = parser.previous_end - 1
    parser.seek(before)
    if not stated or stated.kind != "integer":
        return []
    wanted = spellings.get(stated.as_space, stated.text)
    comma = parser.text.rindex(",", start, end)
    return [(comma, end, f", {wanted.removesuffix(' : i64')}")] * (wanted != stated.text)


def _operand_splices(
    operation: Operation, format: Format, value: Value, anchors: Anchors
) -> Iterator[Splice]:
    is_generic = operation.form == "generic"
    offset, template = anchors.operands["" if is_generic else format.by_kind["operands"][-1].name]
    yield offset, offset, template.format(value.name)
    if is_generic:
        offset_of_type = anchors.operand_types_end
        if offset_of_type is None or value.type is None:
            raise InvalidIR(operation.start, "cannot add an operand: the type is an alias")
        yield offset_of_type, offset_of_type, template.format(value.type.text)


def _segments(operation: Operation, format: Format, change: _Change) -> dict[str, str]:
    """Return the segment sizes that the changed operation needs in generic form."""
    sizes = [*operation.operand_sizes]
    sizes += [0] * (len(format.by_kind["operands"]) - len(sizes))
    sizes[-1] += change.last_operand is not None
    name = next((n for n in SEGMENT_ATTRIBUTES if n in operation.attributes), SEGMENT_ATTRIBUTES[0])
    return {name: literals.integers(sizes, literals.I32).text}


def attribute_splices(attributes: dict[str, str], anchors: Anchors) -> Iterator[Splice]:
    spans = {name: span for d in anchors.dictionaries for name, span in d.entries.items()}
    new = []
    for name, text in attributes.items():
        if name in spans:
            yield *spans[name], f"{name} = {text}"
        else:
            new.append(f"{name} = {text}")
    if not new:
        return
    listed = ", ".join(new)
    last = anchors.dictionaries[-1]
    if last.entries:
        end = max(end for _, end in last.entries.values())
        yield end, end, f", {listed}"
    elif last.start < last.end:
        yield last.start + 1, last.start + 1, listed
    else:
        yield last.start, last.start, f"{' ' * bool(last.keyword)}{last.keyword} {{{listed}}}"

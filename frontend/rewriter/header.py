"""Finds what must change in the text of one operation, its regions apart."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.formats.operation_state import Anchors, Dictionary, Parts
from eggcrate.frontend.formats.printing import Printer, Unprintable
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.ir.signatures import signature_places
from eggcrate.frontend.parser.attributes import parse_attribute
from eggcrate.frontend.parser.custom import read_custom
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES, read_generic, segment_sizes
from eggcrate.frontend.rewriter.names import result_groups
from eggcrate.frontend.rewriter.nodes import (
    NAME_MARK,
    REGION,
    Body,
    Name,
    Node,
    operand_lists,
    type_of,
    types_of,
)
from eggcrate.frontend.rewriter.rewriter import Rewriter
from eggcrate.frontend.source import Splice

_TRAILING_COMMENT = re.compile(r"[ \t]*//[^\r\n]*")
LABEL = re.compile(r"\^[\w$.-]+")
_SEPARATOR = re.compile(r"\s*,\s*")


class CannotPrint(InvalidIR):
    """A part of an edited operation's format can only be read."""


def comment_end(text: str, offset: int) -> int:
    """Step over the comment that ends the line, if one follows."""
    found = _TRAILING_COMMENT.match(text, offset)
    return found.end() if found else offset


def is_reshaped(names: Sequence[Name], values: Sequence[Value]) -> bool:
    if len(names) != len(values):
        return True
    for index, name in enumerate(names):
        if (new := name.type) and (old := values[index].type) and new.text != old.text:
            return True
    return False


def names_arguments(operation: Operation) -> bool:
    """Tell whether the arguments of its first region are named outside that."""
    format = operation.format
    return operation.form == "custom" and bool(format and format.by_kind["arguments"])


class Headers:
    def __init__(self, rewriter: Rewriter) -> None:
        # Those of the values and blocks of copied functions. Others keep their own.
        self.spellings: dict[Name, str] = {}
        self.labels: dict[Body, str] = {}
        self._program, self._names = rewriter.program, rewriter.names
        self._text = self._program.source.text
        self._has_locations = "loc(" in self._text

    def spell(self, name: Name) -> str:
        """Spell a use."""
        name = name.final if name.replacement else name
        return self.spellings.get(name, name.spelling)

    def spelled(self, text: str) -> str:
        """Spell the names in new text."""
        words = text.split(NAME_MARK)
        for index in range(1, len(words), 2):
            words[index] = self.spell(self._names[int(words[index])])
        return "".join(words)

    def new_text(self, node: Node) -> str:
        """A terminator may be given as just its name, with its operands or its successor."""
        text = self._results(node) + node.text
        if node.successors:
            return f"{text} {self._jump(node.successors[0], node.passed[0])}"
        if " " not in node.text and node.operands and NAME_MARK not in node.text:
            return f"{text} {self._typed(node.operands)}"
        return text

    def _typed(self, names: Sequence[Name]) -> str:
        return f"{', '.join(map(self.spell, names))} : {literals.joined(types_of(names))}"

    def label(self, body: Body) -> str:
        """Return nothing for a new block that is yet to be named."""
        stated = body.origin and LABEL.match(self._text, body.origin.offset)
        return stated[0] if stated else self.labels.get(body, "")

    def _jump(self, body: Body, passed: Sequence[Name]) -> str:
        return self.label(body) + f"({self._typed(passed)})" * bool(passed)

    def _defined(self, name: Name) -> str:
        return self.spellings.get(name, name.spelling)

    def _results(self, node: Node) -> str:
        if not (named := node.results and [*filter(self._defined, node.results)]):
            return ""
        if len(named) == 1:
            return self._defined(named[0]).partition("#")[0] + " = "
        groups = result_groups(named)
        bases = [(self._defined(group[0]).partition("#")[0], len(group)) for group in groups]
        return ", ".join([base + f":{count}" * (count > 1) for base, count in bases]) + " = "

    def location(self, operation: Operation) -> str:
        """Return the `loc(...)` that ends an operation, with the gap before it."""
        if not self._has_locations or operation.form == "implicit":
            return ""
        parser = self._program.parser_at(operation)
        while parser.text.find("loc(", parser.start, operation.end) >= 0:
            before = parser.previous_end
            parser.skip_location()
            if parser.previous_end == operation.end:
                return parser.text[before : operation.end]
            parser.seek(parser.brace_ends.get(parser.start, parser.end))
        return ""

    def splices(self, node: Node) -> list[Splice]:
        """A `REGION` in new text stands for the first region that the old text leaves out."""
        operation = node.origin
        assert operation
        found = [*self.result_splices(node, operation), *self._argument_splices(node, operation)]
        reshaped = self._reshaped(node, operation)
        pairs = zip(node.operands, operation.operands, strict=False)
        is_renamed = node.text or any(self.spell(name) != value.name for name, value in pairs)
        if reshaped or is_renamed or node.attributes or node.function_type:
            found += self._rewritten(node, operation, reshaped)
        return without_overlaps(found)

    def result_splices(self, node: Node, operation: Operation) -> list[Splice]:
        new, old = node.results, operation.results
        if len(new) == len(old) and [*map(self._defined, new)] == [value.name for value in old]:
            return []
        return [(operation.start, operation.name_start, self._results(node))]

    def _argument_splices(self, node: Node, operation: Operation) -> Iterator[Splice]:
        """Rename the arguments that the operation's own text names."""
        for region, bodies in zip(operation.regions, node.regions, strict=False):
            if bodies and (block := bodies[0].origin) and region.opening is not None:
                for name, value in zip(bodies[0].arguments, block.arguments, strict=False):
                    if value.offset < region.opening and self._defined(name) != value.name:
                        yield value.offset, value.offset + len(value.name), self._defined(name)

    def label_splices(self, body: Body) -> Iterator[Splice]:
        """Rename and retype the arguments in a label. Only its last ones can be dropped."""
        block = body.origin
        if block is None or not self._text.startswith("^", block.offset):
            return
        new = [(self._defined(name), name.type) for name in body.arguments]
        if new == [(value.name, value.type) for value in block.arguments]:
            return
        parser, previous_end = self._program.parser_at(block.region.owner), None
        for name, value in zip_longest(body.arguments, block.arguments):
            if value.offset < block.offset:
                return
            parser.seek(value.offset)
            if name and self._defined(name) != value.name:
                yield parser.start, parser.end, self._defined(name)
            parser.advance()
            parser.expect(":")
            start = parser.start
            parser.type()
            if name and is_reshaped([name], [value]):
                yield start, parser.previous_end, type_of(name).text
            parser.skip_location()
            if not name:
                yield previous_end or value.offset, parser.previous_end, ""
            previous_end = parser.previous_end

    def _reshaped(self, node: Node, operation: Operation) -> set[str]:
        """Return the fields, and the numbers of the successors, whose text is written anew."""
        format, found = operation.format, set[str]()
        if format is None:
            pairs = ((node.fields[0], operation.operands), (node.results, operation.results))
            return {"signature"} if any(is_reshaped(*pair) for pair in pairs) else found
        fields, passed = operand_lists(operation)
        for each, names, values in zip(
            format.by_kind["operands"], node.fields, fields, strict=False
        ):
            if is_reshaped(names, values):
                found.add(each.name)
        for index, (body, block) in enumerate(
            zip(node.successors, operation.successors, strict=True)
        ):
            if body.origin is not block or is_reshaped(node.passed[index], passed[index]):
                found.add(str(index))
        if is_reshaped(node.results, operation.results):
            found.update(each.name for each in format.by_kind["results"])
        for each, bodies, region in zip(
            format.by_kind["regions"], node.regions, operation.regions, strict=False
        ):
            if bodies and not region.blocks and region.opening is None:
                found.add(each.name)
        entry = node.regions[0][0] if names_arguments(operation) and any(node.regions) else None
        if entry and entry.origin and is_reshaped(entry.arguments, entry.origin.arguments):
            found.add(format.by_kind["arguments"][-1].name)
        return found

    def _rewritten(self, node: Node, operation: Operation, reshaped: set[str]) -> Iterator[Splice]:
        parser, anchors = self._program.parser_at(operation), Anchors()
        if node.text:
            yield (
                parser.start,
                parser.end,
                f'"{node.text}"' if parser.token[0] == '"' else node.text,
            )
        parser.advance()
        attributes, start, parts = dict(node.attributes), parser.start, None
        if operation.form == "generic":
            parts = read_generic(parser, operation.format, anchors)
            if node.function_type:
                attributes["function_type"] = node.function_type.text
            if reshaped or node.text:
                attributes |= self._segments(node, operation)
            if reshaped:
                yield from self._generic(node, operation, start, anchors)
        elif operation.form == "custom":
            assert operation.format
            parts = read_custom(parser, operation.format, anchors)
            if node.function_type:
                yield from self._signature(operation, node.function_type)
            # A unit attribute may have a keyword, and a map may be spelled with its operands.
            fields = (name for directive, _, _ in anchors.directives for name in directive.fields())
            spelled = {n: parse_attribute(attributes[n]) for n in fields if attributes.get(n)}
            attributes = {name: text for name, text in attributes.items() if name not in spelled}
            yield from self._custom(node, operation, reshaped, spelled, parts, anchors)
        yield from _attribute_splices(self._text, attributes, anchors.dictionaries)
        yield from self._renamed(node, operation, parts)

    def _signature(self, function: Operation, wanted: Type) -> Iterator[Splice]:
        inputs, results = signature_places(self._program.parser_at(function), function)
        for old, new in zip(inputs + results, wanted.inputs + wanted.results, strict=True):
            if old.type.text != new.text:
                yield old.start, old.end, new.text

    def _renamed(self, node: Node, operation: Operation, parts: Parts | None) -> Iterator[Splice]:
        """An affine expression, or unknown syntax, may mention one operand several times."""
        fields, passed = operand_lists(operation)
        offsets = (offset for _, offset in parts.operands) if parts else iter(())
        by_offset, by_name = {}, {}
        for names, values in zip((*node.fields, *node.passed), (*fields, *passed), strict=True):
            for index, value in enumerate(values):
                spelling = self.spell(names[index]) if len(names) == len(values) else value.name
                by_offset[next(offsets, -1)] = spelling, value.name
                by_name.update(dict.fromkeys(_spellings_of(value.name), (spelling, value.name)))
        parser = self._program.parser_at(operation)
        openings = {region.opening for region in operation.regions}
        own = {v.offset for r in operation.regions for b in r.blocks[:1] for v in b.arguments}
        while parser.start < operation.end and parser.token:
            if parser.start in openings:
                parser.seek(parser.brace_ends[parser.start])
                continue
            new, old = by_offset.get(parser.start) or by_name.get(parser.token, ("", ""))
            if new != old and parser.start not in own:
                yield parser.start, parser.end, new
            parser.advance()

    def _generic(
        self, node: Node, operation: Operation, start: int, anchors: Anchors
    ) -> Iterator[Splice]:
        parser = self._program.parser_at(operation)
        parser.seek(start)
        parser.skip_parentheses()
        if (added := self._appended(node, operation)) and self._text[anchors.signature[0]] == "(":
            comma, end = ", " * bool(operation.operands), parser.previous_end - 1
            yield end, end, comma + ", ".join(map(self.spell, added))
            parser.seek(anchors.signature[0])
            parser.skip_parentheses()
            end = parser.previous_end - 1
            yield end, end, comma + literals.joined(types_of(added))
            return
        text = f"({', '.join(map(self.spell, node.operands))})"
        if node.successors:
            parser.enclosed("[", parser.label, "]")
            text += f"[{', '.join(map(self.label, node.successors))}]"
        yield start, parser.previous_end, text
        signature = literals.function(types_of(node.operands), types_of(node.results))
        yield *anchors.signature, signature.text

    def _appended(self, node: Node, operation: Operation) -> list[Name]:
        """Return the new operands at the end, if all else is as it was."""
        names, old = node.operands, operation.operands
        kept = names[: len(old)]
        if (
            node.successors
            or is_reshaped(kept, old)
            or is_reshaped(node.results, operation.results)
        ):
            return []
        return names[len(old) :] if [*map(self.spell, kept)] == [v.name for v in old] else []

    def _custom(
        self,
        node: Node,
        operation: Operation,
        reshaped: set[str],
        spelled: Mapping[str, Attribute],
        parts: Parts,
        anchors: Anchors,
    ) -> Iterator[Splice]:
        parser = self._program.parser_at(operation)
        for index, (_, offset) in enumerate(parts.successors):
            if str(index) in reshaped:
                parser.seek(offset)
                parser.advance()
                if parser.token == "(":
                    parser.skip_parentheses()
                jump = self._jump(node.successors[index], node.passed[index])
                yield offset, parser.previous_end, jump
        is_intact = reshaped.union(spelled).isdisjoint
        if not (stale := [each for each in anchors.directives if not is_intact(each[0].fields())]):
            return
        held = _held(node, operation)
        names = {field: [*map(self.spell, each)] for field, each in held.items()}
        names |= {field: [REGION] for field in reshaped - held.keys()}
        types = {field: types_of(each) for field, each in held.items()}
        attributes = {**operation.attributes, **spelled}
        for directive, start, end in stale:
            try:
                text = directive.text(Printer(dict(names), dict(types), dict(attributes)))
            except Unprintable:
                message = f"the format of {operation.name} cannot be written with other types"
                raise CannotPrint(operation.start, message) from None
            if text and start < end:  # The gap before it stays as it is.
                parser.seek(start)
                start, text = parser.start, text.lstrip(" ")
            yield start, end, text

    def _segments(self, node: Node, operation: Operation) -> dict[str, str]:
        """Return the attributes that count operands, for the generic form."""
        format = self._program.catalog.format_of(node.text) if node.text else operation.format
        if format is None:
            return {}
        sizes, passed, found = [*map(len, node.fields)], [*map(len, node.passed)], {}
        for spec in format.forwards:
            counts = spec.partition("/")[2]
            own, passed = (passed, []) if counts else (passed[:1], passed[1:])
            sizes.append(sum(own))
            found[counts] = own
        fields, stated = format.by_kind["operands"], segment_sizes(operation.attributes)
        sizes += [0] * (len(fields) - len(sizes))
        # Upstream's operation may lack the last fields, such as the queue.
        while len(sizes) > len(stated or sizes) and not sizes[-1]:
            sizes.pop()
        found |= dict.fromkeys(SEGMENT_ATTRIBUTES, sizes)
        found = {name: numbers for name, numbers in found.items() if name in operation.attributes}
        is_ambiguous = stated is None and sum(not field.is_single for field in fields) > 1
        if is_ambiguous and (node.text or (sizes[-1] and not operation.operand_sizes[-1])):
            found[SEGMENT_ATTRIBUTES[0]] = sizes
        return {name: literals.integers(each, literals.I32).text for name, each in found.items()}


def _held(node: Node, operation: Operation) -> dict[str, list[Name]]:
    """What is added or dropped belongs to the last field of its kind."""
    format = operation.format
    assert format
    held = {
        each.name: names
        for each, names in zip(format.by_kind["operands"], node.fields, strict=False)
    }
    arguments = node.regions[0][0].arguments if node.regions and node.regions[0] else []
    for fields, names in (
        (format.by_kind["results"], node.results),
        (format.by_kind["arguments"], arguments),
    ):
        for each in fields:
            size = len(names) if each is fields[-1] else len(format.values(operation, each.name))
            held[each.name], names = names[:size], names[size:]
    return held


def _spellings_of(name: str) -> tuple[str, ...]:
    """The first of several results, and a lone one, can be named with or without `#0`."""
    return (name, name.removesuffix("#0")) if "#" in name else (name, f"{name}#0")


def _attribute_splices(
    text: str, attributes: Mapping[str, str], dictionaries: Sequence[Dictionary]
) -> Iterator[Splice]:
    holders, new = {name: each for each in dictionaries for name in each.entries}, []
    for name, value in attributes.items():
        if name not in holders:
            new += [f"{name} = {value}"] * bool(value)
        elif value:
            yield *holders[name].entries[name], f"{name} = {value}"
        else:
            yield *_entry_with_separator(text, holders[name], name), ""
    if not new:
        return
    listed, last = ", ".join(new), dictionaries[-1]
    if last.entries:
        end = max(end for _, end in last.entries.values())
        yield end, end, f", {listed}"
    elif last.start < last.end:
        yield last.start + 1, last.start + 1, listed
    else:
        yield last.start, last.start, f"{' ' * bool(last.keyword)}{last.keyword} {{{listed}}}"


def _entry_with_separator(text: str, holder: Dictionary, name: str) -> tuple[int, int]:
    """An operation without properties may not even have an empty dictionary of them."""
    start, end = holder.entries[name]
    if following := _SEPARATOR.match(text, end):
        return start, following.end()
    if earlier := [last for _, last in holder.entries.values() if last < start]:
        return max(earlier), end
    start, end = holder.start, holder.end
    if text[start - 1] == "<" and text[end] == ">":
        start, end = start - 1, end + 1
    return start - (text[start - 1] == " "), end


def _order(splice: Splice) -> int:
    """At one offset, insertions come first, then the longest. Numbers sort faster than tuples."""
    start, end, _ = splice
    return (start << 40) + (end > start and (1 << 40) - end)


def without_overlaps(splices: list[Splice]) -> list[Splice]:
    """Drop the changes within text that is written anew."""
    kept: list[Splice] = []
    end = 0
    for splice in sorted(splices, key=_order):
        if splice[0] >= end:
            kept.append(splice)
            end = splice[1]
    return kept

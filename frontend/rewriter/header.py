"""Finds what must change in the text of one operation of a tree, its regions apart."""

from collections.abc import Iterator, Mapping, Sequence

from eggcrate.frontend.formats.operation_state import Anchors, Parts
from eggcrate.frontend.formats.printing import Printer
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation, Program, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.parser.custom import read_custom
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES, read_generic, segment_sizes
from eggcrate.frontend.rewriter.edits import attribute_splices, spellings_of
from eggcrate.frontend.rewriter.names import result_groups
from eggcrate.frontend.rewriter.nodes import REGION, Body, Name, Node, operand_lists
from eggcrate.frontend.source import Splice


def types_of(names: Sequence[Name]) -> list[Type]:
    return [name.type or literals.scalar("none") for name in names]


def is_reshaped(names: Sequence[Name], values: Sequence[Value]) -> bool:
    pairs = zip((name.type for name in names), (value.type for value in values), strict=False)
    return len(names) != len(values) or any(a and b and a.text != b.text for a, b in pairs)


def names_arguments(operation: Operation) -> bool:
    """Tell whether the arguments of its first region are named outside that."""
    format = operation.format
    return operation.form == "custom" and bool(format and format.by_kind["arguments"])


class Headers:
    def __init__(
        self, program: Program, spelled: Mapping[Name, str], labels: Mapping[Body, str]
    ) -> None:
        self._program, self._spelled, self._labels = program, spelled, labels

    def spell(self, name: Name) -> str:
        return self._spelled.get(name.final, name.final.spelling)

    def typed(self, names: Sequence[Name]) -> str:
        return f"{', '.join(map(self.spell, names))} : {literals.joined(types_of(names))}"

    def jump(self, body: Body, passed: Sequence[Name]) -> str:
        return self._labels[body] + f"({self.typed(passed)})" * bool(passed)

    def results(self, node: Node) -> str:
        groups = result_groups([name for name in node.results if name in self._spelled])
        bases = ((self._spelled[group[0]].partition("#")[0], len(group)) for group in groups)
        listed = ", ".join(base + f":{count}" * (count > 1) for base, count in bases)
        return listed and f"{listed} = "

    def splices(self, node: Node) -> list[Splice]:
        """A `REGION` in new text stands for the first region that the old text leaves out."""
        operation = node.origin
        assert operation
        found = [*node.splices, *self._definitions(node, operation)]
        reshaped = self._reshaped(node, operation)
        pairs = zip(node.operands, operation.operands, strict=False)
        if reshaped or node.attributes or any(self.spell(n) != v.name for n, v in pairs):
            found += self._rewritten(node, operation, reshaped)
        return _without_overlaps(found)

    def _definitions(self, node: Node, operation: Operation) -> Iterator[Splice]:
        if [self._spelled.get(n, n.spelling) for n in node.results] != [
            value.name for value in operation.results
        ]:
            yield operation.start, operation.name_start, self.results(node)
        for region, bodies in zip(operation.regions, node.regions, strict=False):
            if bodies and bodies[0].origin and region.opening is not None:
                for name, value in zip(
                    bodies[0].arguments, bodies[0].origin.arguments, strict=False
                ):
                    if value.offset < region.opening and self._spelled[name] != value.name:
                        yield value.offset, value.offset + len(value.name), self._spelled[name]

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
        parser.advance()
        attributes, start = node.attributes, parser.start
        if operation.form == "opaque":
            yield from self._renamed(node, operation, None)
            return
        if operation.form == "generic":
            parts = read_generic(parser, operation.format, anchors)
            if reshaped:
                attributes = attributes | _segments(node, operation)
                yield from self._generic(node, operation, start, anchors)
        else:
            assert operation.format
            parts = read_custom(parser, operation.format, anchors)
            yield from self._custom(node, operation, reshaped, parts, anchors)
        yield from attribute_splices(attributes, anchors)
        yield from self._renamed(node, operation, parts)

    def _renamed(self, node: Node, operation: Operation, parts: Parts | None) -> Iterator[Splice]:
        """An affine expression, or unknown syntax, may mention one operand several times."""
        fields, passed = operand_lists(operation)
        offsets = (offset for _, offset in parts.operands) if parts else iter(())
        by_offset, by_name = {}, {}
        for names, values in zip((*node.fields, *node.passed), (*fields, *passed), strict=True):
            for index, value in enumerate(values):
                spelling = self.spell(names[index]) if len(names) == len(values) else value.name
                by_offset[next(offsets, -1)] = spelling, value.name
                by_name.update(dict.fromkeys(spellings_of(value.name), (spelling, value.name)))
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
        text = f"({', '.join(map(self.spell, node.operands))})"
        if node.successors:
            parser.enclosed("[", parser.label, "]")
            text += f"[{', '.join(self._labels[body] for body in node.successors)}]"
        yield start, parser.previous_end, text
        signature = literals.function(types_of(node.operands), types_of(node.results))
        yield *anchors.signature, signature.text

    def _custom(
        self, node: Node, operation: Operation, reshaped: set[str], parts: Parts, anchors: Anchors
    ) -> Iterator[Splice]:
        parser = self._program.parser_at(operation)
        for index, (_, offset) in enumerate(parts.successors):
            if str(index) in reshaped:
                parser.seek(offset)
                parser.advance()
                if parser.token == "(":
                    parser.skip_parentheses()
                yield (
                    offset,
                    parser.previous_end,
                    self.jump(node.successors[index], node.passed[index]),
                )
        stale = [each for each in anchors.directives if not reshaped.isdisjoint(each[0].fields())]
        if stale:
            held = _held(node, operation)
            names = {field: [*map(self.spell, each)] for field, each in held.items()}
            names |= {field: [REGION] for field in reshaped - held.keys()}
            types = {field: types_of(each) for field, each in held.items()}
            for directive, start, end in stale:
                text = directive.text(Printer(dict(names), dict(types), dict(operation.attributes)))
                if text and start < end:  # The gap before it stays as it is.
                    parser.seek(start)
                    start, text = parser.start, text.lstrip(" ")
                yield start, end, text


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


def _segments(node: Node, operation: Operation) -> dict[str, str]:
    """Return those of the attributes that count operands which the generic text has."""
    if operation.format is None:
        return {}
    sizes, passed, found = [*map(len, node.fields)], [*map(len, node.passed)], {}
    for spec in operation.format.forwards:
        counts = spec.partition("/")[2]
        own, passed = (passed, []) if counts else (passed[:1], passed[1:])
        sizes.append(sum(own))
        found[counts] = own
    # Upstream's operation may lack the last fields, such as the queue.
    while len(sizes) > len(segment_sizes(operation.attributes) or sizes) and not sizes[-1]:
        sizes.pop()
    found |= dict.fromkeys(SEGMENT_ATTRIBUTES, sizes)
    return {
        name: literals.integers(numbers, literals.I32).text
        for name, numbers in found.items()
        if name in operation.attributes
    }


def _without_overlaps(splices: list[Splice]) -> list[Splice]:
    """Text that is written anew needs no renaming."""
    kept: list[Splice] = []
    for splice in sorted(splices, key=lambda each: (each[0], each[0] < each[1], -each[1])):
        if not kept or splice[0] >= kept[-1][1]:
            kept.append(splice)
    return kept

"""Parses the operations, blocks and regions of one chunk, and adds those that are implicit."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from eggcrate.frontend.diagnostics import InvalidIR, ReadError, Unexpected, counted
from eggcrate.frontend.formats.fields import split
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.operation_state import Mention, Parser, Parts
from eggcrate.frontend.formats.registry import is_further
from eggcrate.frontend.ir.core import UNKNOWN_SYNTAX, Block, Chunk, Operation, Region, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.llvm_types import as_function
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.ir.verify import miscounted
from eggcrate.frontend.limits import MOST_RESULTS
from eggcrate.frontend.parser.cache import ParseCache, Parsed
from eggcrate.frontend.parser.custom import read_custom
from eggcrate.frontend.parser.generic import read_generic
from eggcrate.frontend.parser.lexer import BARE_NAME, is_string, is_value, is_word
from eggcrate.frontend.parser.opaque import read_opaque
from eggcrate.frontend.parser.repeats import Repeats
from eggcrate.frontend.parser.scopes import Scopes

# Generators stand in for recursion: each yields what is nested in it, to be run to its end first.
Steps = Iterator["Steps"]
Arguments = list[tuple[Mention, Type | None]]

_DEFAULT_DIALECTS = ("func", "builtin", "pdl")


@dataclass(slots=True)
class _Labels:
    """The block names of one region."""

    region: Region
    blocks: dict[str, Block] = field(default_factory=dict)
    defined: set[Block] = field(default_factory=set)
    first_uses: dict[str, int] = field(default_factory=dict)
    # The opaque operations that mention blocks, which need not be their successors.
    guessing: list[Operation] = field(default_factory=list)

    def use(self, mention: Mention, is_guess: bool = False) -> Block:
        name, offset = mention
        if not is_guess:
            self.first_uses.setdefault(name, offset)
        return self.blocks.setdefault(name, Block(self.region, offset))

    def define(self, mention: Mention) -> Block:
        name, offset = mention
        block = self.use(mention)
        if block in self.defined:
            raise InvalidIR(
                offset, f"{name} is defined twice", (block.offset, "first defined here")
            )
        self.defined.add(block)
        block.offset = offset
        return block


class ChunkParser:
    def __init__(self, parser: Parser, first_point: int, misfits: dict[int, Unexpected]) -> None:
        """`misfits` is told why a format does not fit, by the offset of the operation's name."""
        self.chunk = Chunk(parser)
        self.faults: list[InvalidIR] = []
        self.misfits = misfits
        self._parser = parser
        self._scopes = Scopes(self.chunk, self.faults)
        self._cache = ParseCache(parser)
        self._repeats = Repeats(self.chunk, self._scopes, self._cache)
        # Points number the gaps between operations, in source order.
        self._point = first_point
        self._opaque_depth = 0

    def parse(self) -> None:
        stack = [self._file()]
        while stack:
            nested = next(stack[-1], None)
            if nested is None:
                stack.pop()
            else:
                stack.append(nested)

    def _file(self) -> Steps:
        parser = self._parser
        root = self._begin_implicit("builtin.module", None, parser.start)
        region = Region(root)
        root.regions = [region]
        labels = _Labels(region)
        block = self._begin_block(Block(region, parser.start))
        self._scopes.enter(is_isolated=True, may_shadow=False)
        while parser.token:
            if parser.token == "{-#":
                self._resources()
            elif parser.token[0] in "#!":
                self._alias()
            elif nested := self._operation(block, labels):
                yield nested
        self._end_block(block)
        self._end(root)
        self._close(labels)
        self._scopes.drop_guesses()

    def _alias(self) -> None:
        parser = self._parser
        start, name = parser.start, parser.advance()
        if name in parser.attribute_aliases or name in parser.type_aliases:
            raise InvalidIR(start, f"the alias {name} is defined twice")
        parser.expect("=")
        if name[0] == "#":
            parser.attribute_aliases[name] = parser.attribute()
        else:
            parser.accept("type")  # Required until LLVM 14.
            parser.type_aliases[name] = parser.type()

    def _resources(self) -> None:
        parser = self._parser
        start = parser.start
        parser.seek(parser.brace_ends.get(start, parser.limit))
        if not parser.text.endswith("#-}", start, parser.previous_end):
            raise ReadError(parser.previous_end - 1, "expected '#-}'", (start, "to close this"))

    def _operation(self, block: Block, labels: _Labels) -> Steps | None:
        """Read at least one operation. If it has regions, return the steps that finish it."""
        parser, point = self._parser, self._point
        self._point = self._repeats.read_lines(block, point)
        if self._point != point and parser.token[:1] in "}^#!{":  # Or the end of the input.
            return None
        start = parser.start
        names = self._result_names() if is_value(parser.token) else []
        named = sum([count for _, count in names])
        name_start = parser.start
        parsed = self._cache.read()
        if parsed is None:
            parsed = self._read(named)
            parser.skip_location()
            if name_start not in self.misfits:
                self._cache.remember(parsed)
        name, form, format, parts = parsed
        operation = Operation(
            name, form, format, block, start, name_start, parts.attributes, [], parts.operand_sizes
        )
        operation.end = parser.previous_end
        self._begin(operation)
        self._scopes.resolve(operation, parts.operands, parts.operand_types)
        if parts.successors:
            operation.successors = [labels.use(each, form == "opaque") for each in parts.successors]
            labels.guessing += [operation] * (form == "opaque")
        types = parts.result_types
        if types is not None and names and named != len(types):
            message = f"{name} has {counted(len(types), 'result')}, but {named} named"
            raise InvalidIR(start, message)
        if parts.regions and not has_trait(operation, "hidden-body"):
            return self._regions(operation, names, parts)
        self._finish(operation, names, types)
        return None

    def _result_names(self) -> list[tuple[Mention, int]]:
        parser = self._parser
        if parser.text.startswith(" = ", parser.end) and "#" not in parser.token:
            only = parser.token, parser.start
            parser.seek(parser.end + 2)
            return [(only, 1)]
        names = []
        while True:
            mention = parser.value()
            count = parser.integer() if parser.accept(":") else 1
            if count > MOST_RESULTS:
                raise ReadError(mention[1], f"an operation has at most {MOST_RESULTS:,} results")
            if "#" in mention[0] or count < 1:
                raise ReadError(mention[1], "expected a result such as %name or %name:2")
            names.append((mention, count))
            if not parser.accept(","):
                parser.expect("=")
                return names

    def _read(self, named: int) -> Parsed:
        parser = self._parser
        name, format_of = parser.token, parser.catalog.format_of
        if is_string(name):
            return self._read_generic(named)
        if "." not in name:
            known = (f"{dialect}.{name}" for dialect in _DEFAULT_DIALECTS)
            name = next(filter(format_of, known), name)
        if (format := format_of(name)) and format.syntaxes:
            before, start, written = parser.previous_end, parser.start, parser.advance()
            try:
                parts = read_custom(parser, format)
                if not self._may_misfit(name) or _fits(format, parts, named):
                    return Parsed(name, "custom", format, parts)
            except ReadError as error:
                if self._may_misfit(name) or (written != name and self._opaque_depth):
                    name = written
                elif isinstance(error, Unexpected):
                    name, self.misfits[start] = name + UNKNOWN_SYNTAX, error
                else:
                    raise
            parser.seek(before)
        # In the regions of an unknown operation, a name without a dialect may be one of its own.
        if not is_word(name) or not ("." in name or self._opaque_depth):
            found = f"'{name[:40]}'" if name else "the end of the input"
            raise ReadError(parser.start, f"expected an operation, found {found}")
        parser.advance()
        return Parsed(name, "opaque", None, read_opaque(parser, self._scopes.is_defined, named))

    def _may_misfit(self, name: str) -> bool:
        """Another release of such a dialect may well spell the operation otherwise."""
        return is_further(name) and name not in self._parser.catalog.replaced

    def _read_generic(self, named: int) -> Parsed:
        parser = self._parser
        start, name = parser.start, parser.advance()[1:-1]
        format, after_name = parser.catalog.format_of(name), parser.previous_end
        if format and self._may_misfit(name):
            with suppress(ReadError):
                if _fits(format, parts := read_generic(parser, format), named):
                    return Parsed(name, "generic", format, parts)
            parser.seek(after_name)
            format = None
        try:
            return Parsed(name, "generic", format, read_generic(parser, format))
        except Unexpected as error:
            parser.seek(after_name)
            parts = read_generic(parser, None)
            self.misfits[start] = error
            return Parsed(name + UNKNOWN_SYNTAX, "generic", None, parts)

    def _finish(
        self,
        operation: Operation,
        names: list[tuple[Mention, int]],
        types: Sequence[Type | None] | None,
    ) -> None:
        block = operation.block
        if types and len(types) == len(names) == 1:  # By far the most common case.
            (name, offset), _ = names[0]
            results = [Value(name, offset, types[0], operation, block, True)]
            self._scopes.define(name, results)
        elif names:
            results = []
            for (name, offset), count in names:
                spelled = [name] if count == 1 else [f"{name}#{n}" for n in range(count)]
                group = [Value(each, offset, None, operation, block, True) for each in spelled]
                self._scopes.define(name, group)
                results += group
            for result, stated in zip(results, types or (), strict=False):
                result.type = stated
        else:
            results = [Value("", operation.start, t, operation, block, True) for t in types or ()]
        self._end(operation, results)

    def _regions(
        self, operation: Operation, names: list[tuple[Mention, int]], parts: Parts
    ) -> Steps:
        parser = self._parser
        end = parser.previous_end
        is_opaque = operation.form == "opaque"
        operation.regions = [Region(operation) for _ in parts.regions]
        arguments = [argument for argument in parts.arguments if argument[0][0]]
        if is_opaque:  # The names that it introduces may serve any of its regions.
            self._opaque_depth += 1
            self._scopes.enter(is_isolated=False, may_shadow=True)
        # Points follow the text, which may order the regions otherwise than the format does.
        written = sorted([(mention[1], n) for n, mention in enumerate(parts.regions) if mention])
        for offset, index in written:
            parser.seek(offset + 1)
            region, own = operation.regions[index], arguments if index == 0 else []
            region.opening = offset
            if key := None if own else self._repeats.key_of(region):
                self._point = self._repeats.copy(key, region, self._point)
            if not region.blocks:
                doubts = len(self.faults), len(self.chunk.distant_uses)
                yield self._region(region, own)
                if key and doubts == (len(self.faults), len(self.chunk.distant_uses)):
                    self._repeats.remember(key, region)
        if not written:
            self._expand_short_body(operation)
        if is_opaque:
            self._opaque_depth -= 1
            self._scopes.leave()
        parser.seek(end)
        self._finish(operation, names, parts.result_types)

    def _region(self, region: Region, arguments: Arguments) -> Steps:
        parser = self._parser
        owner = region.owner
        labels = _Labels(region)
        block = None
        if owner.form == "opaque" and arguments:
            block = self._opaque_entry(labels, arguments)
        else:
            self._scopes.enter(has_trait(owner, "isolated"), may_shadow=owner.format is None)
            is_empty = parser.token == "}" and not (owner.form == "custom" and _needs_block(owner))
            if arguments or not (is_empty or parser.token.startswith("^")):
                block = self._begin_block(Block(region, parser.previous_end - 1))
                self._define_arguments(block, arguments)
        while parser.token != "}":
            if parser.token.startswith("^"):
                if block:
                    self._end_block(block)
                block, stated = self._label(labels)
                self._define_arguments(block, stated)
            elif block and (nested := self._operation(block, labels)):
                yield nested
        if block:
            self._terminate(block, parser.start)
            self._end_block(block)
        self._close(labels)

    def _opaque_entry(self, labels: _Labels, introduced: Arguments) -> Block:
        """Begin an opaque operation's first region, whose label may repeat the introduced names."""
        parser = self._parser
        if parser.token.startswith("^"):
            block, stated = self._label(labels)
        else:
            block, stated = Block(labels.region, parser.previous_end - 1), []
            self._begin_block(block)
        repeated = {name for (name, _), _ in stated}
        self._define_arguments(block, stated + [a for a in introduced if a[0][0] not in repeated])
        self._scopes.enter(is_isolated=False, may_shadow=True)
        return block

    def _label(self, labels: _Labels) -> tuple[Block, Arguments]:
        parser = self._parser

        def argument() -> tuple[Mention, Type | None]:
            mention = parser.value()
            parser.expect(":")
            stated = parser.type()
            parser.skip_location()
            return mention, stated

        block = self._begin_block(labels.define(parser.label()))
        arguments = parser.enclosed("(", argument, ")") if parser.token == "(" else []
        parser.expect(":")
        return block, arguments

    def _define_arguments(self, block: Block, arguments: Arguments) -> None:
        for (name, offset), stated in arguments:
            self._scopes.define(name, [self._add_argument(block, name, offset, stated)])

    def _close(self, labels: _Labels) -> None:
        self._scopes.leave()
        for name, offset in labels.first_uses.items():
            if labels.blocks[name] not in labels.defined:
                self.faults.append(InvalidIR(offset, f"use of the undefined block {name}"))
        for operation in labels.guessing:
            operation.successors = [each for each in operation.successors if each in labels.defined]

    def _begin(self, operation: Operation) -> None:
        operation.entry = self._point
        self.chunk.operations.append(operation)
        if operation.block:
            operation.block.operations.append(operation)

    def _end(self, operation: Operation, results: Sequence[Value] = ()) -> None:
        self._point = operation.exit = self._point + 1
        if results:
            operation.results = results
            self.chunk.values += results

    def _begin_block(self, block: Block) -> Block:
        self._point = block.entry = self._point + 1
        block.region.blocks.append(block)
        return block

    def _end_block(self, block: Block) -> None:
        block.exit = self._point

    def _add_argument(self, block: Block, name: str, offset: int, stated: Type | None) -> Value:
        value = Value(name, offset, stated, block.region.owner, block)
        block.arguments.append(value)
        self.chunk.values.append(value)
        return value

    def _begin_implicit(
        self,
        name: str,
        block: Block | None,
        offset: int,
        operands: Sequence[Value] = (),
        results: int = 0,
    ) -> Operation:
        format = self._parser.catalog.format_of(name)
        sizes = split(format.by_kind["operands"], len(operands), {}) if format else None
        if format and (sizes is None or split(format.by_kind["results"], results, {}) is None):
            format = None
        operation = Operation(
            name, "implicit", format, block, offset, offset, {}, list(operands), sizes or ()
        )
        self._begin(operation)
        return operation

    def _terminate(self, block: Block, offset: int) -> None:
        """Add the terminator that the last block of a region may leave out."""
        owner = block.region.owner
        if owner.form != "custom" or not owner.format or not owner.format.terminator:
            return
        last = block.operations[-1] if block.operations else None
        if last and (last.name == owner.format.terminator or has_trait(last, "terminator")):
            return
        if last and last.format is None and self._may_terminate(last):
            return
        operands: Sequence[Value] = ()
        if last and has_trait(owner, "yields-last"):
            if last.form == "opaque":  # Nothing says how many results it has.
                return
            operands = last.results
        terminator = self._begin_implicit(owner.format.terminator, block, offset, operands)
        if has_trait(terminator, "one-block"):
            terminator.regions = [Region(terminator)]
            self._end_block(self._begin_block(Block(terminator.regions[0], offset)))
        self._end(terminator)

    def _may_terminate(self, unknown: Operation) -> bool:
        if unknown.successors:
            return True
        if unknown.name.endswith(UNKNOWN_SYNTAX):
            format = self._parser.catalog.format_of(unknown.name.removesuffix(UNKNOWN_SYNTAX))
            return format is not None and "terminator" in format.traits
        return False

    def _expand_short_body(self, owner: Operation) -> None:
        """Build the region that `{ arith.addf }` stands for: one operation on the elements."""
        format, payload = owner.format, owner.attributes.get("payload")
        name = re.search(BARE_NAME, payload.text) if payload else None
        if not (format and format.short_body and format.terminator and name and owner.operands):
            return
        block = self._begin_block(Block(owner.regions[0], owner.start))
        elements: dict[str, list[Value]] = {}
        for part in format.by_kind["operands"]:
            types = (value.type for value in format.values(owner, part.name))
            elements[part.name] = [
                self._add_argument(block, "", owner.start, each and each.element) for each in types
            ]
        operands = [element for part in format.short_body for element in elements[part]]
        inner = self._begin_implicit(name[0], block, owner.start, operands, results=1)
        self._end(inner, [Value("", owner.start, block.arguments[-1].type, inner, block, True)])
        self._end(self._begin_implicit(format.terminator, block, owner.start, inner.results))
        self._end_block(block)


def _fits(format: Format, parts: Parts, named: int) -> bool:
    results = len(parts.result_types or ())
    if named not in (0, results):
        return False
    stated = parts.attributes.get("function_type")
    if "function" in format.traits and not (stated and as_function(stated.type)):
        return False
    return not miscounted(format, results, len(parts.regions), len(parts.successors))


def _needs_block(owner: Operation) -> bool:
    """Tell whether `{}` stands for an empty block, not for a region without blocks."""
    format = owner.format
    return bool(format and (format.terminator or format.traits & {"graph", "one-block"}))

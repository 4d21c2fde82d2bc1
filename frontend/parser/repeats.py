"""The short way through what repeats: plain operations of known shapes, and equal blocks.

It only takes what can have no fault, and leaves all else to `operations.py`. Each method is given
the point that reading has reached, and returns the next.
"""

import re
from collections.abc import Hashable
from typing import NamedTuple

from eggcrate.frontend.ir.core import Block, Chunk, Operation, Region, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.parser.cache import LINE, ParseCache
from eggcrate.frontend.parser.lexer import SUFFIX_NAME
from eggcrate.frontend.parser.scopes import Scopes

_OPERATION = re.compile(rf'(?:(%{SUFFIX_NAME}) = )?(?=[a-z"])((?>{LINE}))(?<!\{{)\s*+')
_LONGEST_BLOCK = 2000


class _Model(NamedTuple):
    """A region's only block, with the names that it defines and the values that it captures."""

    block: Block
    defined: set[str]
    captured: list[str]
    types: list[Type | None]
    # For each operation: the positions of its operands among the captured and the defined values.
    operands: list[list[int]]


class Repeats:
    def __init__(self, chunk: Chunk, scopes: Scopes, cache: ParseCache) -> None:
        self._chunk, self._parser, self._scopes, self._cache = chunk, chunk.parser, scopes, cache
        self._models: dict[Hashable, _Model] = {}

    def read_lines(self, block: Block, point: int) -> int:
        """Read on while each line is an operation without regions, and with at most one result."""
        parser, scopes, chunk = self._parser, self._scopes, self._chunk
        text, start, end, visible = parser.text, parser.start, 0, scopes.visible
        while found := _OPERATION.match(text, start, parser.limit):
            result, line = found.groups()
            entry, names = self._cache.look_up(line)
            if entry is None or entry.regions or entry.arguments or result in visible:
                break
            name, form, format, parts = entry.parsed
            types, following = parts.result_types, found.end()
            if types is None or len(types) != bool(result):
                break
            if following not in parser.starts and not text.startswith("}", following, parser.limit):
                break
            operands = scopes.plain([names[n] for n in entry.operands], parts.operand_types, block)
            if operands is None:
                break
            name_start, end = found.span(2)
            op = Operation(name, form, format, block, start, name_start, parts.attributes, operands)
            op.operand_sizes, op.end, op.entry, op.exit = parts.operand_sizes, end, point, point + 1
            block.operations.append(op)
            chunk.operations.append(op)
            if result:
                op.results = results = [Value(result, start, types[0], op, block, True)]
                scopes.define(result, results)
                chunk.values += results
            start, point = following, point + 1
        if end:
            parser.seek(end)
        return point

    def key_of(self, region: Region) -> Hashable:
        """Return what equal regions have in common, or None if this one is not worth a try."""
        parser, start = self._parser, region.opening
        if start is None or not region.owner.format or not parser.token.startswith("^"):
            return None
        if (end := parser.brace_ends[start]) - start > _LONGEST_BLOCK:
            return None
        return region.owner.format, region.owner.form, parser.text[start:end]

    def remember(self, key: Hashable, region: Region) -> None:
        """Keep a region that had no fault and no distant use, if it is one plain block."""
        block, *others = region.blocks
        operations = block.operations
        if others or any(op.regions or op.successors or not op.format for op in operations):
            return
        captured = [*{v: None for op in operations for v in op.operands if v.block is not block}]
        is_certain = all(v.block and v.type and v.owner.form != "opaque" for v in captured)
        if is_certain and all(op.form != "implicit" for op in operations):
            defined = block.arguments + [value for op in operations for value in op.results]
            positions = {value: n for n, value in enumerate(captured + defined)}
            self._models[key] = _Model(
                block,
                {value.name.partition("#")[0] for value in defined},
                [value.name for value in captured],
                [value.type for value in captured],
                [[positions[value] for value in op.operands] for op in operations],
            )

    def copy(self, key: Hashable, region: Region, point: int) -> int:
        """Fill a region like an earlier one with the same text. If that fails, the point stays."""
        model, owner = self._models.get(key), region.owner
        if model is None or not self._scopes.visible.keys().isdisjoint(model.defined):
            return point
        values = self._scopes.plain(model.captured, model.types, None)
        if values is None:
            return point
        old, captured = model.block, len(values)
        shift, delay = (region.opening or 0) - (old.region.opening or 0), point + 1 - old.entry
        block = Block(region, old.offset + shift, [], [], -1, point + 1, old.exit + delay)
        block.arguments = [
            Value(v.name, v.offset + shift, v.type, owner, block) for v in old.arguments
        ]
        values += block.arguments
        for each, positions in zip(old.operations, model.operands, strict=True):
            start, name_start = each.start + shift, each.name_start + shift
            operands = [values[n] for n in positions]
            op = Operation(
                each.name,
                each.form,
                each.format,
                block,
                start,
                name_start,
                each.attributes,
                operands,
            )
            op.operand_sizes, op.end = each.operand_sizes, each.end + shift
            op.entry, op.exit = each.entry + delay, each.exit + delay
            block.operations.append(op)
            if each.results:
                op.results = [
                    Value(v.name, v.offset + shift, v.type, op, block, True) for v in each.results
                ]
                values += op.results
        region.blocks.append(block)
        self._chunk.operations += block.operations
        self._chunk.values += values[captured:]
        return block.exit

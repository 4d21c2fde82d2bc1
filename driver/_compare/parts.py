"""The parts of a file. The dump of one function gets its callees and globals from other dumps."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from eggcrate._compare.functions import Part
from eggcrate.frontend.ir.core import Chunk, Operation, Program

# For each name, the position of each dump that defines it, and the definition.
_Definitions = dict[tuple[str, ...], list[tuple[int, Chunk, Operation]]]


def parts_of(program: Program) -> list[Part]:
    spans = program.spans
    starts = [span.start for span in spans]
    chunks = {bisect_right(starts, c.operations[0].start) - 1: c for c in program.chunks}
    parts = [
        Part(program.source, span, n + 1 if spans[1:] else None, chunks.get(n), chunks.get(n))
        for n, span in enumerate(spans)
    ]
    if spans and spans[0].moment:
        _link(parts)
    return parts


def _link(dumps: Sequence[Part]) -> None:
    definitions: _Definitions = defaultdict(list)
    for position, dump in enumerate(dumps):
        for op in dump.own.operations if dump.own else ():
            if op.symbol and dump.own:
                path = [scope.symbol for scope in (op, *op.ancestors()) if scope.symbol][::-1]
                for first in range(len(path)):
                    definitions[tuple(path[first:])].append((position, dump.own, op))
    for position, dump in enumerate(dumps):
        if dump.own:
            top = next(dump.own.operations[0].children(), dump.own.operations[0])
            dump.is_whole = top.name == "builtin.module"
            if not dump.is_whole:
                dump.chunk = _linked(dump.own, position, definitions)


def _linked(own: Chunk, position: int, definitions: _Definitions) -> Chunk:
    """Take the latest definition up to this dump, or else the first after it."""
    chunk = replace(own, operations=[*own.operations], signatures={**own.signatures}, references=[])
    # Signatures are read again for their attributes, and those of other dumps lie outside.
    parser = chunk.parser = copy(own.parser)
    parser.limit = len(parser.text)
    chosen: dict[tuple[str, ...], Operation] = {
        (op.symbol,): op for op in own.operations if op.symbol
    }
    linked = {(user, name): target for user, name, target in own.references}
    for user in chunk.operations:  # It grows meanwhile.
        for name, attribute in user.attributes.items():
            path = attribute.strings
            if attribute.kind != "symbol" or path not in definitions:
                continue
            if (user, name) not in linked and path not in chosen:
                known = definitions[path]
                _, other, found = known[
                    max(0, bisect_right(known, position, key=lambda d: d[0]) - 1)
                ]
                if not _fits(user, found):
                    continue
                chosen[path] = found
                chunk.operations += found.nested()
                parser.type_aliases = other.parser.type_aliases | parser.type_aliases
                parser.attribute_aliases = other.parser.attribute_aliases | parser.attribute_aliases
                if found in other.signatures:
                    chunk.signatures[found] = other.signatures[found]
            chunk.references.append((user, name, linked.get((user, name)) or chosen[path]))
    return chunk


def _fits(user: Operation, definition: Operation) -> bool:
    """A pass between the two dumps may have changed the type."""
    stated = definition.attributes.get("function_type") or definition.attributes.get("type")
    if user.name not in ("func.call", "memref.get_global") or not (stated and stated.type):
        return True
    of = stated.type
    wanted = (*of.inputs, *of.results) if of.kind == "function" else (of,)
    used = (*user.operands, *user.results)
    return [each.text for each in wanted] == [each.type and each.type.text for each in used]

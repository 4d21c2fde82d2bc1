"""Respells the operations that passes write, for an older release of LLVM."""

from collections.abc import Callable, Iterator

from eggcrate.frontend.ir.core import Operation, Program
from eggcrate.frontend.source import Source, Splice

# The offsets of the tokens of an operation that stand in no bracket. The last of each is kept.
_Tokens = dict[str, tuple[int, int]]


def _no_result_type(tokens: _Tokens) -> Iterator[Splice]:
    """`: memref<...> to tensor<...>` was `: memref<...>`."""
    if "to" in tokens:
        yield tokens["to"][0], tokens[""][0], ""


def _no_operand_type(tokens: _Tokens) -> Iterator[Splice]:
    """`: tensor<...> to memref<...>` was `: memref<...>`."""
    if "to" in tokens:
        yield tokens[":"][1], tokens["to"][1], ""


def _index_after_comma(tokens: _Tokens) -> Iterator[Splice]:
    """`%tile[%i]` was `%tile, %i`."""
    if "[" in tokens:
        yield from ((*tokens["["], ", "), (*tokens["]"], ""))


# The release that brought a name, and the name before it.
_NAMES = {
    "bufferization.to_buffer": (21, "bufferization.to_memref"),
    "arm_sme.insert_tile_slice": (20, "arm_sme.move_vector_to_tile_slice"),
    "arm_sme.extract_tile_slice": (20, "arm_sme.move_tile_slice_to_vector"),
}
# The release that brought a syntax, and what turns it into the one before.
_SYNTAX: dict[str, tuple[int, Callable[[_Tokens], Iterator[Splice]]]] = {
    "bufferization.to_tensor": (20, _no_result_type),
    "bufferization.to_buffer": (20, _no_operand_type),
    "bufferization.to_memref": (20, _no_operand_type),
    "arm_sme.insert_tile_slice": (20, _index_after_comma),
}


def respelled(program: Program, release: int) -> Source:
    splices: list[Splice] = []
    for operation in program.operations:
        since, older = _NAMES.get(operation.name, (0, ""))
        if release < since:
            parser = program.parser_at(operation)
            splices.append((parser.start, parser.end, parser.token.replace(operation.name, older)))
        if operation.form == "custom" and operation.name in _SYNTAX:
            since, change = _SYNTAX[operation.name]
            splices += change(_tokens(program, operation)) if release < since else ()
    return program.source.spliced(splices)


def _tokens(program: Program, operation: Operation) -> _Tokens:
    """Each token has the gap before it. "" stands for the end, before any location."""
    parser, tokens = program.parser_at(operation), {}
    while parser.token and parser.start < operation.end and parser.token != "loc":
        tokens[parser.token] = parser.previous_end, parser.end
        if parser.token == "<":
            parser.seek(parser.angles_end(parser.start))
        else:
            parser.seek(parser.brace_ends.get(parser.start, parser.end))
    return tokens | {"": (parser.previous_end, parser.previous_end)}

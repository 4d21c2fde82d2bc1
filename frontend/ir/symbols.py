"""Resolves references to symbols, and gives functions their signatures."""

from collections.abc import Iterator, Sequence

from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.ir.core import Chunk, Operation, Signature, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.llvm_types import as_function
from eggcrate.frontend.parser.attributes import spell_symbol

_Tables = dict[Operation, dict[str, Operation]]


def has_trait(operation: Operation | None, trait: str) -> bool:
    return bool(operation and operation.format and trait in operation.format.traits)


def link_symbols(chunk: Chunk, is_whole: bool) -> Iterator[InvalidIR]:
    tables: _Tables = {}
    references = []
    for operation in chunk.operations:
        for name, attribute in operation.attributes.items():
            if attribute.kind == "symbol":
                references.append((operation, name, attribute.strings))
            elif name == "sym_name":
                yield from _declare(operation, tables)
        if has_trait(operation, "function"):
            yield from _sign(operation, chunk)
    for operation, name, path in references:
        if target := _look_up(operation, path, tables):
            chunk.references.append((operation, name, target))
        elif is_whole and operation.format and operation.format.callee == name:
            if any(each.form == "opaque" for each in operation.ancestors()):
                continue  # There, `call` may be another dialect's.
            message = f"call of the undefined function {operation.attributes[name].text}"
            yield InvalidIR(operation.start, message)


def _declare(operation: Operation, tables: _Tables) -> Iterator[InvalidIR]:
    symbol, parent = operation.symbol, operation.parent
    if symbol is None or parent is None:
        return
    table = tables.setdefault(parent, {})
    earlier = table.setdefault(symbol, operation)
    if earlier.form == "opaque":  # It may have been a mere mention.
        table[symbol] = operation
    elif earlier is not operation and operation.format and has_trait(parent, "symbol-table"):
        message = f"{spell_symbol(symbol)} is defined twice"
        yield InvalidIR(operation.start, message, (earlier.start, "first defined here"))


def _look_up(user: Operation, path: Sequence[str], tables: _Tables) -> Operation | None:
    for scope in user.ancestors():
        found: Operation | None = scope
        for name in path:
            found = tables.get(found, {}).get(name) if found else None
        if found or has_trait(scope, "symbol-table"):
            return found
    return None


def _sign(function: Operation, chunk: Chunk) -> Iterator[InvalidIR]:
    attribute = function.attributes.get("function_type")
    if not (stated := as_function(attribute.type if attribute else None)):
        yield InvalidIR(function.start, f"{function.name} needs a function_type")
        return

    def places(types: Sequence[Type]) -> list[Value]:
        values = [Value("", function.start, each, function, None) for each in types]
        chunk.values += values
        return values

    inputs = stated.inputs
    blocks = function.regions[0].blocks if function.regions else []
    parameters = blocks[0].arguments[: len(inputs)] if blocks else places(inputs)
    if len(parameters) < len(inputs):
        yield InvalidIR(function.start, "the body has fewer arguments than the signature")
    chunk.signatures[function] = Signature(parameters, places(stated.results))

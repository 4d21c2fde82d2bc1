"""Turns globals that hold tensors into those of memrefs, before the tensors are analysed.

A load then shows the memref, and is copied like any such tensor if a store comes too soon.
"""

from collections import defaultdict

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.bufferize.builder import BufferBuilder
from eggcrate.backend.passes.decompose.globals import written_contents
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.parser.attributes import spell_symbol
from eggcrate.frontend.rewriter import Rewriter, text_of
from eggcrate.frontend.source import Source


def with_memref_globals(facts: Facts) -> Source:
    if not (variables := [row[0] for row in facts.rows("bufferized-global")]):
        return facts.program.source
    rewriter, users = Rewriter(facts.program), defaultdict(list)
    for user, variable in (*facts.rows("loads-global"), *facts.rows("stores-global")):
        users[variable].append(user)
    for variable in sorted(variables, key=lambda op: op.id):
        if _is_lowerable(facts, variable, users[variable]):
            _declare(rewriter, variable)
            for user in sorted(users[variable], key=lambda op: op.id):
                _access(BufferBuilder(rewriter, user), variable)
    return text_of(rewriter)


def _held(variable: Operation) -> Type | None:
    stated = variable.attributes.get("type")
    return stated.type if stated else None


def _memref(variable: Operation) -> str:
    held = _held(variable)
    assert held and held.element
    return f"memref<{''.join(f'{size}x' for size in held.shape)}{held.element.text}>"


def _is_lowerable(facts: Facts, variable: Operation, users: list[Operation]) -> bool:
    """A `memref.global` has static sizes and builtin elements, and is named without a path."""
    held, initial = _held(variable), variable.attributes.get("value")
    if not (held and held.kind == "tensor" and variable.symbol) or held.placement:
        return False
    if "!" in held.text or not all(map(str.isdigit, held.shape)):
        return False
    if initial and not _is_external(variable) and initial.type != held:
        return False
    if any(user.attributes["global"].strings[1:] for user in users):
        return False
    text, symbol = facts.program.source.text, spell_symbol(variable.symbol)
    opaque = (op for op in facts.program.operations if op.form == "opaque" and not op.regions)
    return not any(symbol in text[op.start : op.end].split() for op in opaque)


def _is_external(variable: Operation) -> bool:
    initial = variable.attributes.get("value")
    return initial is not None and initial.text.startswith("#ml_program.extern")


def _declare(rewriter: Rewriter, variable: Operation) -> None:
    attributes, code = variable.attributes, BufferBuilder(rewriter, variable)
    visibility = attributes["sym_visibility"].text if "sym_visibility" in attributes else '"public"'
    kind = "" if "is_mutable" in attributes else " constant"
    text = f"memref.global {visibility}{kind} {spell_symbol(variable.symbol or '')}"
    text += f" : {_memref(variable)}"
    if "value" not in attributes:
        text += " = uninitialized"
    elif not _is_external(variable):
        text += f" = {written_contents(rewriter.program, variable)}"
    code.emit(text)
    rewriter.replace(variable, code.nodes)


def _access(code: BufferBuilder, variable: Operation) -> None:
    user, rewriter, memref = code.operation, code.rewriter, _memref(variable)
    symbol, held = spell_symbol(variable.symbol or ""), _held(variable)
    assert held
    storage = code.value("global", memref, f"memref.get_global {symbol} : {memref}")
    if user.results:
        text = f"bufferization.to_tensor {storage} : {memref} to {held.text}"
        code.emit(text, rewriter.name(user.results[0]))
    else:
        text = f"bufferization.materialize_in_destination {rewriter.name(user.operands[0])}"
        code.emit(f"{text} in writable {storage} : ({held.text}, {memref}) -> ()")
    rewriter.replace(user, code.nodes)

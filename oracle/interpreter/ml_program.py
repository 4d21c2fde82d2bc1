"""ml_program's globals, which hold values."""

from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.interpreter.constants import elements_of
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.values import Tensor, Token, undefined, unsupported


def _global(m: Machine, op: Operation) -> tuple[Operation, dict[Operation, Any]]:
    """Return it, with what each global has been given."""
    if (target := m.targets.get((op, "global"))) is None:
        raise unsupported("a global of another file")
    return target, m.context.setdefault("ml_program globals", {})


def _initial(m: Machine, target: Operation) -> Any:
    stated = target.attributes.get("value")
    of = stated.type if stated and stated.type else target.attributes["type"].type
    if of is None or (stated and "ml_program.extern" in stated.text):
        raise unsupported("a global of another file")
    if of.kind != "tensor":
        if stated and stated.kind != "integer":
            raise unsupported(f"a global of the type {of.text}")
        return stated.signed if stated else m.filled([1])[0]
    shape = m.shape(of)
    return Tensor(elements_of(m, stated, of) if stated else m.filled(shape), shape)


@runs("ml_program", "global_load global_load_const global_load_graph")
def _load(m: Machine, op: Operation, *tokens: Token) -> list[Any]:
    target, held = _global(m, op)
    if target not in held:
        held[target] = _initial(m, target)
    value = held[target]
    # It says nothing of where the tensor that was stored lives.
    loaded = Tensor(value.contents, value.shape) if isinstance(value, Tensor) else value
    return [loaded, Token(0)][: len(op.results)]


@runs("ml_program", "global_store global_store_graph")
def _store(m: Machine, op: Operation, value: Any, *tokens: Token) -> Token:
    target, held = _global(m, op)
    if "is_mutable" not in target.attributes:
        raise undefined("a constant is written to")
    held[target] = value
    return Token(0)


@runs("ml_program", "token")
def _token(m: Machine, op: Operation) -> Token:
    return Token(0)

"""The few operations that run differently on terms. The interpreter's handlers run all others.

A handler that needs the value of a term raises `Undecided`, and each value becomes a case. Those
here avoid that where the cases would be many, or record what the interpreter would print.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle import interpreter as interpreter  # It fills the table of handlers.
from eggcrate.oracle.affine_maps import affine_map
from eggcrate.oracle.interpreter.elementwise import element, lift, operators_of
from eggcrate.oracle.machine import HANDLERS, Handler
from eggcrate.oracle.numbers import width_of, wrap
from eggcrate.oracle.scalars.definitions import INEXACT, NAMES, Operator
from eggcrate.oracle.symbolic.boundary import call_declaration
from eggcrate.oracle.symbolic.machine import Event, SymbolicMachine
from eggcrate.oracle.symbolic.terms import Term, Terms, Undecided
from eggcrate.oracle.values import POISON, Array, Buffer, Tensor, poison_in, row_major, unsupported

MEANINGS: dict[str, Handler] = {}


def _runs(names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        MEANINGS.update(dict.fromkeys(names.split(), handler))
        return handler

    return register


def _has_term(elements: Sequence[Any]) -> bool:
    return any(isinstance(each, Term) for each in elements)


@_runs(" ".join(sorted(NAMES - {"arith.select"})))
def _scalar(m: SymbolicMachine, op: Operation, *operands: Any) -> Any:
    """On constants, the interpreter gives poison where it only does not know the result."""
    operators = operators_of(op, True)
    is_from_float = op.name == "arith.bitcast" and "f" in operators[0].operands[0]
    if not (operators[0].fastmath & INEXACT or (is_from_float and _has_nan(operands[0]))):
        return HANDLERS[op.name](m, op, *operands)
    return [lift(lambda *row, o=each: m.terms.apply(o, row), operands) for each in operators]


def _has_nan(operand: Any) -> bool:
    return any(each != each for each in getattr(operand, "elements", [operand]))


@_runs("tensor.bitcast vector.bitcast")
def _bitcast(m: SymbolicMachine, op: Operation, source: Array) -> Any:
    if not (_has_term(source.elements) or _has_nan(source) or poison_in(source.elements)):
        return HANDLERS[op.name](m, op, source)
    old, new = element(op.operands[0]), element(op.results[0])
    if width_of(old) != width_of(new):
        raise unsupported("a bitcast between elements of two widths")
    return lift(lambda *row: m.terms.apply(Operator("arith.bitcast", (old,), new), row), [source])


@_runs("scf.if")
def _if(m: SymbolicMachine, op: Operation, condition: Any) -> Any:
    if not isinstance(condition, Term):
        return HANDLERS[op.name](m, op, condition)
    m.terms.hazard(m.terms.equals(condition, POISON))
    sides = []
    for region, value in zip(op.regions, (1, 0), strict=True):
        with m.guarded(condition, value):
            sides.append(m.run(region))
    merged = []
    for result, yes, no in zip(op.results, *sides, strict=True):
        if getattr(yes, "shape", None) != getattr(no, "shape", None):
            raise Undecided(condition)
        select = partial(m.terms.select, element(result), condition)
        merged.append(lift(select, [yes, no], sees_poison=True))
    return merged


@_runs("scf.index_switch cf.switch")
def _switch(m: SymbolicMachine, op: Operation, selector: Any, *rest: Any) -> Any:
    if isinstance(selector, Term):
        of, stated = element(op.operands[0]), op.attributes.get("cases")
        stated = stated or op.attributes.get("case_values")
        cases = [wrap(each, width_of(of)) for each in (stated.integers() if stated else [])]
        others = (wrap(n, width_of(of)) for n in range(len(cases) + 1))
        for case in [*cases, *[each for each in others if each not in cases][:1]]:
            matches = m.terms.compute("cmpi", of, selector, case, predicate="eq")
            if matches is POISON or matches:
                break
        selector = matches if matches is POISON else case
    return HANDLERS[op.name](m, op, selector, *rest)


def _matches(m: SymbolicMachine, shape: Sequence[int], index: Sequence[Any]) -> list[Any]:
    """Return, for each element, the condition that the index names it."""
    terms, position = m.terms, _Index(m.terms, 0)
    m.spend(prod(shape))
    for each, size, stride in zip(index, shape, row_major(shape), strict=True):
        is_inside = terms.compute("cmpi", "i64", each, size, predicate="ult")
        terms.hazard(terms.no(terms.refines("i1", is_inside, 1)))
        position += _Index(terms, each) * stride
    return [terms.refines("i64", position.value, n) for n in range(prod(shape))]


def _index_of(m: SymbolicMachine, op: Operation, operands: Sequence[Any]) -> Sequence[Any]:
    return _applied(m, op, operands) if op.name.startswith("affine") else operands


@_runs("tensor.extract memref.load affine.load")
def _read(m: SymbolicMachine, op: Operation, source: Any, *inputs: Any) -> Any:
    if not (_has_term(inputs) and isinstance(source, Array | Buffer)):
        result = HANDLERS[op.name](m, op, source, *inputs)
        if result is POISON:
            m.doubt("reads an element that may never have been written")
        return result
    matches, result = _matches(m, source.shape, _index_of(m, op, inputs)), POISON
    elements = (
        source.elements if isinstance(source, Array) else m.memory.read(source, source.cells())
    )
    for condition, each in zip(matches, elements, strict=True):
        result = m.terms.select(element(op.results[0]), condition, each, result)
    return result


@_runs("tensor.insert memref.store affine.store")
def _write(m: SymbolicMachine, op: Operation, new: Any, target: Any, *inputs: Any) -> Any:
    if not (_has_term(inputs) and isinstance(target, Tensor | Buffer)):
        return HANDLERS[op.name](m, op, new, target, *inputs)
    matches = _matches(m, target.shape, _index_of(m, op, inputs))
    select = partial(m.terms.select, element(op.operands[0]))
    if not isinstance(target, Buffer):
        return target.updated(map(select, matches, [new] * len(matches), target.elements))
    for condition, cell in zip(matches, target.cells(), strict=True):
        m.memory.write(target, [cell], [select(condition, new, *m.memory.read(target, [cell]))])
    return None


class _Index:
    """Lets an affine map add and multiply terms. For its other operations, they must be known."""

    def __init__(self, terms: Terms, value: Any) -> None:
        self._terms, self.value = terms, value

    def _with(self, name: str, other: Any) -> "_Index":
        operand = other.value if isinstance(other, _Index) else wrap(other, 64)
        return _Index(self._terms, self._terms.compute(name, "i64", self.value, operand))

    def __add__(self, other: Any) -> "_Index":
        return self._with("addi", other)

    def __sub__(self, other: Any) -> "_Index":
        return self._with("subi", other)

    def __mul__(self, other: Any) -> "_Index":
        return self._with("muli", other)

    def __neg__(self) -> "_Index":
        return self * -1

    def __rsub__(self, other: Any) -> "_Index":
        return (-self)._with("addi", other)

    __radd__, __rmul__ = __add__, __mul__


def _applied(m: SymbolicMachine, op: Operation, inputs: Sequence[Any]) -> list[Any]:
    """An input that the map does not use still makes it poison."""
    function = affine_map(op.attributes["map"].text)
    try:
        zero = sum((_Index(m.terms, each) * 0 for each in inputs), _Index(m.terms, 0))
        wrapped: list[Any] = [_Index(m.terms, each) for each in inputs]
        return [(zero + each).value for each in function(wrapped)]
    except TypeError:
        return function(inputs)


@_runs("affine.apply")
def _apply(m: SymbolicMachine, op: Operation, *inputs: Any) -> Any:
    if poison_in(inputs) or not _has_term(inputs):
        return HANDLERS[op.name](m, op, *inputs)
    return _applied(m, op, inputs)


@_runs("vector.print")
def _print(m: SymbolicMachine, op: Operation, *values: Any) -> None:
    m.need_certainty()
    for operand, value in zip(op.operands, values, strict=True):
        m.show("printed value", operand.type, value, element(operand))
    texts = (op.attributes.get(name) for name in ("stringLiteral", "punctuation"))
    m.events.append(Event("print", [e.text for e in texts if e and "<newline>" not in e.text]))


@_runs("func.call func.call_indirect")
def _call(m: SymbolicMachine, op: Operation, *operands: Any) -> Any:
    is_direct = op.name == "func.call"
    callee = m.targets.get((op, "callee")) if is_direct else operands[0]
    if not (isinstance(callee, Operation) and callee in m.chunk.signatures):
        raise unsupported("a function of another file")
    if not callee.has_body:
        return call_declaration(m, callee, operands if is_direct else operands[1:])
    return HANDLERS[op.name](m, op, *operands)

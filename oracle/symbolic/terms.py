"""Terms over the inputs of a function. Equal terms are one object, so most need no solver."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NoReturn

from eggcrate.oracle.numbers import is_float, width_of
from eggcrate.oracle.scalars.concrete import concrete
from eggcrate.oracle.scalars.definitions import Operator, define
from eggcrate.oracle.scalars.functions import Symbol, function_of
from eggcrate.oracle.values import POISON, Poison, poison_in, unsupported

COMMUTATIVE = {
    f"arith.{name}"
    for name in ("addi", "muli", "andi", "ori", "xori", "addf", "mulf", "maximumf", "minimumf")
}
# The type of the state of the memory that arguments may share begins with this.
MEMORY = "memory"


class Undecided(Exception):
    """The run needs the value of a term. It starts again for each value that this may have."""

    def __init__(self, term: "Term") -> None:
        self.term = term


class OutOfBudget(Exception):
    pass


class Term(Symbol):
    """Besides those of `scalars`, its operator may be one of these:

    - `variable`, named by its variant;
    - `load` and `store`, on the state of memory;
    - the conditions `refines`, `faults`, `all` and `not`, which are never poison.
    """

    __slots__ = ("may_be_open", "op", "operands", "serial", "terms")

    def __init__(self, terms: "Terms", op: Operator, operands: Sequence[Any]) -> None:
        self.terms, self.op, self.operands = terms, op, operands
        # It is greater than those of the operands.
        self.serial = len(terms.table)
        self.may_be_open: bool = is_float(op.result) and (
            op.name == "load" or "nsz" in op.fastmath or any(map(_may_be_open, operands))
        )

    def apply(self, op: Operator, operands: Sequence[Any]) -> Any:
        return self.terms.apply(op, operands)

    def _needed(self, *_: object) -> NoReturn:
        if is_float(self.op.result):
            raise unsupported("this on a float that is not known")
        raise Undecided(self)

    def __eq__(self, other: object) -> bool:
        return self._needed() if isinstance(other, int | float) else self is other

    __hash__ = object.__hash__
    __bool__ = __index__ = __int__ = __float__ = __neg__ = __abs__ = _needed
    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __radd__ = __sub__ = __rsub__ = _needed
    __mul__ = __rmul__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _needed
    __and__ = __lshift__ = __rshift__ = _needed


def _may_be_open(operand: Any) -> bool:
    return operand.may_be_open if isinstance(operand, Term) else type(operand) not in (int, float)


def identity(element: Any) -> Any:
    """Unlike numbers, these are equal just if the elements are the same."""
    return element if isinstance(element, Term) else f"{type(element).__name__} {element!r}"


def signless(of: str) -> str:
    return f"i{width_of(of)}" if width_of(of) and not is_float(of) else of


@lru_cache(maxsize=4096)
def _prepared(op: Operator) -> tuple[Operator, bool]:
    """Return one spelling of the operator, and whether it can have undefined behaviour."""
    may_fault = op.name != "arith.select" and bool(define(concrete, op).undefined)
    operands = tuple(map(signless, op.operands))
    return op._replace(operands=operands, result=signless(op.result), is_loose=True), may_fault


def _order(operand: Any) -> int:
    return operand.serial if isinstance(operand, Term) else -1


class Terms:
    """Makes terms. A condition is a term, 0 or 1."""

    def __init__(self, most: int) -> None:
        self.table: dict[tuple[Any, ...], Term] = {}
        self._most = most
        # The values that the current case gives to terms. They take the terms' places.
        self.known: dict[Term, Any] = {}
        # The run's conditions of undefined behaviour, and that under which its current code runs.
        self.hazards: dict[Term, None] = {}
        self.guard: Any = 1

    def node(self, op: Operator, operands: Sequence[Any]) -> Term:
        key = op, *map(identity, operands)
        if (term := self.table.get(key)) is None:
            if len(self.table) >= self._most:
                raise OutOfBudget
            term = self.table[key] = Term(self, op, operands)
        return term

    def variable(self, name: str, of: str, flags: Iterable[str] = ("poison",)) -> Any:
        term = self.node(Operator("variable", (), signless(of), frozenset(flags), name), ())
        return self.known.get(term, term)

    def apply(self, op: Operator, operands: Sequence[Any]) -> Any:
        op, may_fault = _prepared(op)
        for each, of in zip(operands, op.operands, strict=True):
            if not isinstance(each, Term | int | float | Poison):
                raise Undecided(operands[0])  # It selects a memref or the like.
            if isinstance(each, Term) and each.op.result != of:
                raise unsupported(f"a value of the type {each.op.result} as one of {of}")
        if not may_fault and op.name != "arith.select" and poison_in(operands):
            return POISON
        if op.name in COMMUTATIVE and _order(operands[0]) < _order(operands[1]):
            operands = operands[::-1]
        term = self.node(op, operands)
        if may_fault:
            self.hazard(self.node(Operator("faults", (op.result,), "i1"), [term]))
        return self.known.get(term, term)

    def compute(self, name: str, of: str, *operands: Any, predicate: str = "") -> Any:
        """Apply an operation of arith to operands of one type, which need not be terms."""
        result = "i1" if predicate else of
        op = Operator(f"arith.{name}", (of,) * len(operands), result, variant=predicate)
        return function_of(op)(*operands)

    def select(self, of: str, condition: Any, yes: Any, no: Any) -> Any:
        """The condition is not poison."""
        if not isinstance(condition, Term) or yes is no:
            return yes if yes is no or condition else no
        return self.apply(Operator("arith.select", ("i1", of, of), of), [condition, yes, no])

    def hazard(self, condition: Any) -> None:
        self.hazards[self.node(Operator("all", ("i1",) * 2, "i1"), [self.guard, condition])] = None

    def refines(self, of: str, new: Any, old: Any) -> Term:
        return self.node(Operator("refines", (signless(of),) * 2, "i1"), [new, old])

    def equals(self, term: Term, value: Any) -> Term:
        """The value may be poison."""
        pair = (value, term) if value is POISON else (term, value)
        return self.refines(term.op.result, *pair)

    def all(self, *conditions: Any) -> Any:
        terms = [each for each in conditions if isinstance(each, Term)]
        if not all(each for each in conditions if not isinstance(each, Term)):
            return 0
        if len(terms) < 2:
            return terms[0] if terms else 1
        return self.node(Operator("all", ("i1",) * len(terms), "i1"), terms)

    def no(self, condition: Any) -> Any:
        if not isinstance(condition, Term):
            return 1 - condition
        return self.node(Operator("not", ("i1",), "i1"), [condition])

    def any(self, *conditions: Any) -> Any:
        return self.no(self.all(*map(self.no, conditions)))


def subterms(roots: Iterable[Any], done: Any = ()) -> Iterator[Term]:
    """Yield each after its operands, but none that is `done`, nor what is only below those."""
    seen: set[Term] = set()
    pending = list(roots)
    while pending:
        each = pending.pop()
        if isinstance(each, Term) and each not in seen and each not in done:
            seen.add(each)
            pending += each.operands
    return iter(sorted(seen, key=_order))

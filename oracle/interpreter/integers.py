"""The integer operations of arith, index and math, and constants."""

import operator
import re
from collections.abc import Callable
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.lexer import Cursor
from eggcrate.oracle.interpreter.elementwise import element, flags_of, lift
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import (
    element_of,
    read_elements,
    read_number,
    signed,
    unsigned,
    width_of,
    wrap,
)
from eggcrate.oracle.values import POISON, Array, Tensor, size_of, undefined, unsupported


def _truncated(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


# For the names in arith and in index: whether the operands are signed, and the exact result.
_MEANINGS: dict[str, tuple[bool, Callable[[int, int], int]]] = {
    "addi add": (True, operator.add),
    "subi sub": (True, operator.sub),
    "muli mul": (True, operator.mul),
    "andi and": (True, operator.and_),
    "ori or": (True, operator.or_),
    "xori xor": (True, operator.xor),
    "maxsi maxs": (True, max),
    "minsi mins": (True, min),
    "maxui maxu": (False, max),
    "minui minu": (False, min),
    "shli shl": (True, operator.lshift),
    "shrsi shrs": (True, operator.rshift),
    "shrui shru": (False, operator.rshift),
    "divsi divs": (True, _truncated),
    "divui divu": (False, operator.floordiv),
    "floordivsi floordivs": (True, operator.floordiv),
    "ceildivsi ceildivs": (True, lambda a, b: -(-a // b)),
    "ceildivui ceildivu": (False, lambda a, b: -(-a // b)),
    "remsi rems": (True, lambda a, b: a - b * _truncated(a, b)),
    "remui remu": (False, operator.mod),
}
_BINARY = {name: meaning for names, meaning in _MEANINGS.items() for name in names.split()}
_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")


def integer_function(name: str, width: int, flags: str = "") -> Callable[[Any, Any], Any]:
    """Return a function of two scalars, either of which may be poison."""
    is_signed, exact = _BINARY[name]
    read = signed if is_signed else unsigned
    divides, shifts = "div" in name or "rem" in name, name.startswith("sh")

    def compute(left: Any, right: Any) -> Any:
        if divides and (right is POISON or not right):
            raise undefined("division by zero")
        if divides and is_signed and signed(right, width) == -1:
            is_least = left is POISON or signed(left, width) == -(1 << width - 1)
            if is_least:
                raise undefined("this signed division overflows")
        if left is POISON or right is POISON or (shifts and unsigned(right, width) >= width):
            return POISON
        a, b = read(left, width), (unsigned if shifts else read)(right, width)
        result = exact(a, b)
        if flags and breaks_a_flag(a, b, result):
            return POISON
        return wrap(result, width)

    def breaks_a_flag(a: int, b: int, result: int) -> bool:
        if "exact" in flags:
            return a != (result << b if shifts else result * b)
        as_unsigned = exact(unsigned(a, width), unsigned(b, width))
        return ("nsw" in flags and result != signed(result, width)) or (
            "nuw" in flags and as_unsigned != unsigned(as_unsigned, width)
        )

    return compute


@runs("arith", " ".join(name for name in _BINARY if name.endswith("i")))
@runs("index", " ".join(name for name in _BINARY if not name.endswith("i")))
def _binary(m: Machine, op: Operation, *operands: Any) -> Any:
    name, width = op.name.partition(".")[2], width_of(element(op.results[0]))
    return lift(integer_function(name, width, flags_of(op)), operands, sees_poison=True)


@runs("arith", "cmpi")
@runs("index", "cmp")
def _compare(m: Machine, op: Operation, *operands: Any) -> Any:
    stated = op.attributes.get("predicate")
    name = (
        _PREDICATES[stated.integer]
        if stated
        else re.findall(r"\w+", op.attributes["pred"].text)[-1]
    )
    read, width = (unsigned if name[0] == "u" else signed), width_of(element(op.operands[0]))
    holds = getattr(operator, name[-2:])
    return lift(lambda a, b: int(holds(read(a, width), read(b, width))), operands)


@runs("arith", "extsi extui trunci index_cast index_castui")
@runs("index", "casts castu")
def _cast(m: Machine, op: Operation, operand: Any) -> Any:
    old, new, flags = (
        width_of(element(op.operands[0])),
        width_of(element(op.results[0])),
        flags_of(op),
    )
    read = unsigned if op.name.endswith(("ui", "castu")) else signed

    def cast(number: int) -> Any:
        readers = (each for flag, each in (("nsw", signed), ("nuw", unsigned)) if flag in flags)
        loses_bits = any(each(number, old) != each(number, new) for each in readers)
        return POISON if loses_bits else wrap(read(number, old), new)

    return lift(cast, [operand])


@runs("arith", "addui_extended mulsi_extended mului_extended")
def _extended(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    width, high = (width_of(element(result)) for result in op.results)
    read = signed if "mulsi" in op.name else unsigned
    exact = operator.add if "add" in op.name else operator.mul
    return [
        lift(lambda a, b: wrap(exact(read(a, width), read(b, width)), width), operands),
        lift(lambda a, b: wrap(exact(read(a, width), read(b, width)) >> width, high), operands),
    ]


def _power(base: int, exponent: int, width: int) -> int:
    if exponent >= 0:
        return pow(base, exponent, 1 << width)
    if not base:
        raise undefined("division by zero")
    return pow(_truncated(1, base), exponent % 2 + 2, 1 << width)


@runs("math", "absi ctpop ctlz cttz ipowi")
def _bits(m: Machine, op: Operation, *operands: Any) -> Any:
    width = width_of(element(op.results[0]))
    functions: dict[str, Callable[..., int]] = {
        "math.absi": abs,
        "math.ctpop": lambda a: unsigned(a, width).bit_count(),
        "math.ctlz": lambda a: width - unsigned(a, width).bit_length(),
        "math.cttz": lambda a: (a & -a).bit_length() - 1 if a else width,
        "math.ipowi": lambda a, b: _power(signed(a, width), signed(b, width), width),
    }
    return lift(lambda *numbers: wrap(functions[op.name](*numbers), width), operands)


@runs("arith", "select")
def _select(m: Machine, op: Operation, condition: Any, *arms: Any) -> Any:
    def choose(flag: Any, if_true: Any, if_false: Any) -> Any:
        return POISON if flag is POISON else if_true if flag else if_false

    if isinstance(condition, Array):
        return lift(choose, [condition, *arms], sees_poison=True)
    if condition is POISON and isinstance(arms[0], Array):
        return lift(lambda _: POISON, arms[:1])
    return choose(condition, *arms)


def elements_of(m: Machine, attribute: Attribute, of: Type) -> list[Any]:
    """Read a dense constant. The reader keeps only the place of a long one."""
    found = re.match(r"dense<(.*)>(?: : .*)?$", attribute.text.removesuffix(f" : {of.text}"))
    if found is None:
        raise unsupported("constants other than dense<...>")
    body = found[1].partition("> : ")[0]
    if body.startswith("elided at "):
        text, start = m.chunk.parser.text, int(body.split()[-1])
        body = text[start + 1 : Cursor(text).angles_end(start) - 1].strip()
    return read_elements(body, element_of(of).text, size_of(m.shape(of)))


@runs("arith", "constant")
@runs("index", "constant bool.constant")
def _constant(m: Machine, op: Operation) -> Any:
    of, stated = op.results[0].type, op.attributes["value"]
    if of is None or of.kind not in ("tensor", "vector"):
        return read_number(stated.text.partition(" : ")[0], element(op.results[0]))
    elements, own = elements_of(m, stated, of), element(op.results[0])
    if own != element_of(of).text:
        elements = [wrap(each, width_of(own)) for each in elements]
    return (Tensor if of.kind == "tensor" else Array)(elements, m.shape(of))


@runs("index", "sizeof")
def _index_width(m: Machine, op: Operation) -> int:
    return width_of(element(op.results[0]))


@runs("ub", "poison")
def _poison(m: Machine, op: Operation) -> Any:
    of = op.results[0].type
    if of is None or of.kind not in ("tensor", "vector"):
        return POISON
    return (Tensor if of.kind == "tensor" else Array)(m.filled(m.shape(of)), m.shape(of))

"""The complex dialect. Sums and products round as upstream's lowering does, and the rest once."""

import cmath
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.interpreter.elementwise import lift
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import from_bits, read_number, round_to, to_bits, width_of
from eggcrate.oracle.values import poison, poison_in, unsupported

_Function = Callable[..., Any]
_FUNCTIONS: dict[str, _Function] = {
    "create": complex,
    "re": operator.attrgetter("real"),
    "im": operator.attrgetter("imag"),
    "conj": complex.conjugate,
    "div": operator.truediv,
    "angle": cmath.phase,
    "eq": operator.eq,
    "neq": operator.ne,
    "powi": operator.pow,
    "expm1": lambda z: cmath.exp(z) - 1,
    "log1p": lambda z: cmath.log(z + 1),
    "rsqrt": lambda z: 1 / cmath.sqrt(z),
    "sign": lambda z: z / abs(z) if z else z,
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs", "pow")},
    **{name: getattr(cmath, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "tanh")},
}


@cache
def complex_function(name: str, part: str) -> _Function:
    """The part is the type of the real and the imaginary part."""

    def multiply(a: complex, b: complex) -> complex:
        pairs = (a.real, b.real), (a.imag, b.imag), (a.imag, b.real), (a.real, b.imag)
        rr, ii, ir, ri = (round_to(x * y, part) for x, y in pairs)
        return complex(rr - ii, ir + ri)

    def compute(*operands: Any) -> Any:
        if found := poison_in(operands):
            return found
        result = (multiply if name == "mul" else _FUNCTIONS[name])(*operands)
        if isinstance(result, complex):
            return complex(round_to(result.real, part), round_to(result.imag, part))
        return int(result) if isinstance(result, bool) else round_to(result, part)

    if name not in _FUNCTIONS:
        raise unsupported(f"{name} on complex numbers")
    return compute


@runs("complex", "bitcast")
def _bitcast(m: Machine, op: Operation, operand: Any) -> Any:
    """The real part has the low bits."""
    old, new = op.operands[0].type, op.results[0].type
    assert old
    assert new
    if found := poison_in([operand]):
        return found
    parts = [operand.real, operand.imag] if old.element else [operand]
    if m.mode.is_loose and any(each != each for each in parts):
        return poison("the bits of a NaN are not fixed")
    source, target = (old.element or old).text, (new.element or new).text
    bits = sum(to_bits(each, source) << n * width_of(source) for n, each in enumerate(parts))
    low, high = (from_bits(each, target) for each in divmod(bits, 1 << width_of(target))[::-1])
    return complex(low, high) if new.element else low


@runs("complex", " ".join([*_FUNCTIONS, "constant"]))
def _compute(m: Machine, op: Operation, *operands: Any) -> Any:
    of = op.results[0].type
    assert of
    part = (of.element or of).text
    if op.name == "complex.constant":
        texts = (each.text.partition(" : ")[0] for each in op.attributes["value"].elements)
        return complex(*(read_number(text, part) for text in texts))
    return lift(complex_function(op.name.partition(".")[2], part), operands)

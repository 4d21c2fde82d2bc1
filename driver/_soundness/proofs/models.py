"""Makes programs of the solver's model, on which the rewrite can be seen to go wrong."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from eggcrate._soundness.proofs.encoding import Encoding
from eggcrate._soundness.proofs.instances import NUMBERS, VARIANTS, operands_of
from eggcrate._soundness.proofs.results import is_branch, position_of
from eggcrate._soundness.proofs.unfolding import Row
from eggcrate.frontend.formats.registry import BUILT_IN
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.flags import BITS, flag_attributes
from eggcrate.frontend.rewriter.printer import print_operation
from eggcrate.oracle.numbers import is_float
from eggcrate.oracle.signatures import result_count, scalar_spec
from eggcrate.oracle.specimens import constant_text, function_text
from eggcrate.oracle.values import POISON
from eggcrate.oracle.writer import Program, with_inputs


class Suspicion(NamedTuple):
    """It is no counterexample until the interpreter has shown the difference."""

    programs: list[Program]
    # If so, the right side of an equality gives way to the left.
    is_reverse: bool
    # If so, only a program in which that pays can show it.
    must_pay: bool
    # If so, the replacement has fastmath flags, and these may be what is wrong with it.
    has_fastmath: bool


class _Function:
    def __init__(self, encoding: Encoding, model: Any, constants: Sequence[str]) -> None:
        """The `constants` are the leaves that are to be no parameters."""
        self._encoding, self._model, self._constants = encoding, model, constants
        self._lines: list[str] = []
        self._parameters: list[str] = []
        self._arguments: list[Any] = []
        self._names: dict[str, str] = {}
        # If so, its leaves come from a division, after which extraction makes others.
        self.divides = False

    def _emit(self, text: str) -> str:
        self._lines.append(f"%v{len(self._lines)} = {text}")
        return f"%v{len(self._lines) - 1}"

    def _integer(self, term: Any) -> int:
        return int(self._model.eval(term, True).as_signed_long())

    def name(self, expression: str) -> str:
        if expression not in self._names:
            self._names[expression] = self._write(expression)
        return self._names[expression]

    def _write(self, expression: str) -> str:
        encoding, of = self._encoding, self._encoding.type(expression)
        number = encoding.algebra.read(self._model, encoding.number(expression), of)
        row = next(iter(encoding.rows.get(expression, ())), None)
        if row and is_branch(row):
            return self._branch(row, of)
        if row and row.table.operation and row.table.operation.name == "ub.poison":
            return self._emit(f"ub.poison : {of}")
        if row and row.table.operation and row.table.operation.name not in NUMBERS:
            return self._operation(row, row.table.operation.name)
        if row and row.table.operation and row.table.operation.name == "index.constant":
            return self._emit(f"index.constant {number}")
        if row and row.table.name == "becomes" and number is not POISON:
            return self.name(row.cells[1])
        if number is not POISON and (row or expression in self._constants):
            return self._emit(constant_text(number, literals.scalar(of)))
        self._parameters.append(of)
        self._arguments.append(number)
        name = f"%x{len(self._parameters) - 1}"
        if self.divides and not is_float(of):
            one = self._emit(constant_text(1, literals.scalar(of)))
            return self._emit(f"arith.divui {name}, {one} : {of}")
        return name

    def _branch(self, row: Row, of: str) -> str:
        condition, *arms = operands_of(row)
        name = self._emit(f"scf.if {self.name(condition)} -> ({of}) {{")
        for arm, end in zip(arms, ("} else {", "}"), strict=True):
            outer, first = dict(self._names), len(self._lines)
            yielded = self.name(arm)
            self._lines.append(f"scf.yield {yielded} : {of}")
            self._lines[first:] = (*(f"  {line}" for line in self._lines[first:]), end)
            self._names = {e: n for e, n in self._names.items() if e in outer or n[1] == "x"}
        return name

    def _operation(self, row: Row, name: str) -> str:
        encoding, operands = self._encoding, operands_of(row)
        attributes = flag_attributes(self._integer(encoding.value(row.cells[1])))
        if name in VARIANTS:
            key, words = VARIANTS[name]
            value = encoding.instance[row.cells[2]]
            is_number = isinstance(value, int)
            attributes[key] = (
                literals.integer(value) if is_number else literals.string(words[value])
            )
        own = [*map(encoding.type, (*operands, *row.cells[-1:] * result_count(name)))]
        spec = scalar_spec(name, encoding.signature(row) or own)
        named = [(self.name(each), literals.scalar(encoding.type(each))) for each in operands]
        spec = replace(spec, operands=named, attributes=attributes)
        result = self._emit(print_operation(spec, BUILT_IN))
        if not spec.results[1:]:
            return result
        self._lines[-1] = self._lines[-1].replace(" = ", f":{len(spec.results)} = ", 1)
        return f"{result}#{position_of(row)}"

    def program(self, written: Sequence[str], returned: Sequence[str]) -> Program:
        for expression in written:
            self.name(expression)
        results = [(self.name(each), self._encoding.type(each)) for each in returned]
        program = with_inputs(
            function_text(self._parameters, self._lines, results), self._parameters
        )
        program.inputs = (tuple(self._arguments), *program.inputs)
        return program


def suspicion(encoding: Encoding, model: Any, is_reverse: bool, must_pay: bool) -> Suspicion:
    old, new = encoding.case.replacement.sides(is_reverse)
    matched = [
        expression
        for expression, rows in encoding.rows.items()
        if encoding.operation(expression) and not rows[0].is_made
    ]
    leaves = [each for each in encoding.numbers if encoding.is_leaf(each)]
    further = [each for each in encoding.added(old, new) if each in leaves]
    # What is returned stays, so it can stand for an equal value after it at no cost.
    shapes = [([old, *matched], [old]), ([*matched, old], [old, *matched])]
    if not is_reverse:
        shapes = [([*(each for each in matched if each not in encoding.cone(old)), old], [old])]
    # A condition that the solver knows little of may hold of constants.
    functions = [(further, False), *[(leaves, False)] * bool(encoding.case.unknown)]
    functions += [(further, True)] * (encoding.may_trap(new) and not encoding.may_trap(old))
    programs = []
    for constants, divides in functions:
        for written, returned in shapes:
            function = _Function(encoding, model, constants)
            function.divides = divides
            programs.append(function.program(written, returned))
    flags = (model.eval(encoding.flags(each), True).as_long() for each in encoding.added(old, new))
    return Suspicion(programs, is_reverse, must_pay, any(each & BITS["fast"] for each in flags))

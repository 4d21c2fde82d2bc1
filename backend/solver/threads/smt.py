"""Asks z3 for values that make a condition true."""

from typing import Any

import z3

from eggcrate.backend.solver.threads.terms import DATA, LEAVES, Atom, Term, atoms_in, number

# In z3's units of work.
_RESOURCES = 300_000


class Smt:
    def __init__(self) -> None:
        self._context = z3.Context()

    def model(self, condition: Term) -> dict[Atom, Term] | None:
        solver = z3.SimpleSolver(ctx=self._context)
        solver.set("rlimit", _RESOURCES)
        made: dict[Atom, Any] = {}

        def value(term: Term) -> Any:
            constant = z3.IntVal(term.constant, self._context)
            return sum((made[atom] * scale for atom, scale in term.parts), constant)

        for atom in atoms_in(condition):
            made[atom] = self._applied(atom, [*map(value, atom.operands)], len(made))
            if atom.operator in LEAVES:
                solver.add(atom.low <= made[atom], made[atom] <= atom.high)
        solver.add(value(condition) == 1)
        if solver.check() != z3.sat:
            return None
        found = solver.model()
        variables = (atom for atom in made if atom.operator in LEAVES and not atom.operands)
        return {atom: number(found.eval(made[atom], True).as_long()) for atom in variables}

    def _applied(self, atom: Atom, operands: list[Any], count: int) -> Any:
        integer = z3.IntSort(self._context)
        if atom.operator == DATA and operands:
            return z3.Function(repr(atom.name), *[integer] * (len(operands) + 1))(*operands)
        if atom.operator in LEAVES:
            return z3.Const(f"x{count}", integer)
        a, b = operands[0], operands[-1]
        match atom.operator:
            case "mul":
                return z3.Product(operands)
            case "div":
                return z3.If(b > 0, a / b, 0)
            case "mod":
                return z3.If(b > 0, a % b, 0)
            case "min":
                return z3.If(a < b, a, b)
            case "if":
                return z3.If(a == 1, operands[1], b)
            case "and":
                return z3.If(z3.And([each == 1 for each in operands]), 1, 0)
        return z3.If(a >= 0 if atom.operator == "ge" else a == 0, 1, 0)

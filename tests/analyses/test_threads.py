"""`thread-race` on kernels that lack a barrier, and beside the interpreter on generated kernels."""

import random
import re
from itertools import product

from support import ROOT

import eggcrate
from eggcrate.backend.solver.threads.arithmetic import compared, computed
from eggcrate.backend.solver.threads.solver import Solver
from eggcrate.backend.solver.threads.terms import INDEX, TRUE, all_of, leaf, number, substitution

SPLIT = "// -----\n"
TILE = "memref<16xindex, #gpu.address_space<workgroup>>"


def races_in(pieces):
    """Ask about all pieces in one run, and tell for each whether it has a race."""
    named = (re.sub(r"@m(ain)?\b", f"@piece{n}", piece) for n, piece in enumerate(pieces))
    options = eggcrate.Options(split_input_file=True)
    rows = eggcrate.query(SPLIT.join(named), "thread-conflict", options).rows
    racing = {int(re.search(r"@piece(\d+)", row.later)[1]) for row in rows}
    return [n in racing for n in range(len(pieces))]


def test_each_barrier_of_the_right_kernels_is_needed():
    kernels = (ROOT / "rules/analyses/threads/barriers.kernels.mlir").read_text().split(SPLIT)
    cuts = [(each, found) for each in kernels for found in re.finditer(r"gpu\.barrier", each)]
    broken = [each[: found.start()] + each[found.end() :] for each, found in cuts]
    assert len(broken) > 25
    assert [piece for piece, races in zip(broken, races_in(broken), strict=True) if not races] == []


def statements(draw, names, trips, depth):
    """Yield accesses, barriers, guards and loops. The guards around a barrier are uniform."""
    for _ in range(draw.randint(2, 3)):
        kind, n, trip = draw.random(), next(names), draw.choice(trips)
        if kind < 0.3:
            yield "gpu.barrier"
        elif kind < 0.5 and depth < 2:
            yield f"scf.for %k{n} = %c0 to %c{draw.randint(0, 3)} step %c1 {{"
            yield from statements(draw, names, [*trips, f"%k{n}"], depth + 1)
            yield "}"
        else:
            operation = draw.choice(["addi", "addi", "xori", "shli", "shrui", "muli", "ori"])
            yield f"%a{n} = arith.{operation} %t, {draw.choice([trip, '%c0', '%c0', '%c4'])} : index"
            yield f"%i{n} = arith.remui %a{n}, %c16 : index"
            predicate = draw.choice(["ult", "eq", "sge", "sge"])
            yield f"%g{n} = arith.cmpi {predicate}, %t, {draw.choice([trip, '%c0', '%c2'])} : index"
            load, store = f"%v{n} = memref.load", "memref.store %t,"
            yield f"scf.if %g{n} {{\n{draw.choice([load, store])} %tile[%i{n}] : {TILE}\n}}"


def random_kernel(seed):
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 2, 3, 4, 16))
    draw, names = random.Random(seed), iter(range(1000))
    body = "\n".join([*statements(draw, names, ["%c1"], 0), *statements(draw, names, ["%c1"], 0)])
    return f"""func.func @main() {{
{constants}gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
    threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) workgroup(%tile : {TILE}) {{
{body}
gpu.terminator
}}
return
}}
"""


def disagreements(seeds):
    """Return the kernels for which just one of `check` and `run` finds a race, and how many race."""
    kernels = [*map(random_kernel, seeds)]
    ran = [any(d.code == "thread-race" for d in eggcrate.run(each).diagnostics) for each in kernels]
    verdicts = zip(kernels, races_in(kernels), ran, strict=True)
    return [(seen, kernel) for kernel, found, seen in verdicts if found != seen], sum(ran)


def test_check_and_run_agree_on_generated_kernels():
    different, racing = disagreements(range(24))
    assert different == []
    assert 4 < racing < 20


def test_the_solver_agrees_with_enumeration():
    draw = random.Random(0)
    variables = [leaf(INDEX, (name,), 0, 5) for name in "xyz"]

    def term(depth):
        if depth == 0:
            return draw.choice(variables) * draw.choice([1, 1, -1, 2, 6]) + draw.randint(-2, 4)
        primitive = draw.choice(["add", "sub", "min", "xor", "and", "div", "rem", "mod", "shr"])
        is_binary = primitive in ("add", "sub", "min")
        return computed(
            primitive, term(depth - 1), term(0) if is_binary else number(draw.randint(1, 4))
        )

    points = [
        {variable.atom: number(n) for variable, n in zip(variables, point, strict=True)}
        for point in product(range(6), repeat=3)
    ]
    for _ in range(25):
        condition = all_of(compared(p, term(2), term(1), 64) for p in ("eq", "ne", "ult"))
        model = Solver().model(condition)
        if model is None:
            assert not any(substitution(point)(condition) == TRUE for point in points)
        else:
            assert substitution(model)(condition) == TRUE


def test_why_leads_to_the_shared_memory():
    source = ROOT / "examples/threads.mlir"
    text = str(eggcrate.why(source, "error"))
    assert "attribution" in text and "thread 0 reads %tile[31]" in text

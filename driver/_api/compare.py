"""`compare`: checks a program after a pass against the program before it."""

from collections.abc import Callable
from itertools import chain
from typing import TYPE_CHECKING

from eggcrate._api import in_session_of
from eggcrate._api.comparison import Comparison
from eggcrate._config.defaults import USUAL_INPUTS, USUAL_SOLVER_WORK, USUAL_STEPS
from eggcrate._config.options import Options
from eggcrate._files import Input, source_of
from eggcrate.frontend.diagnostics import UnknownName, counted

if TYPE_CHECKING:
    from eggcrate._api.session import Session


def compare(
    before: Input,
    after: Input | None = None,
    options: Options | None = None,
    *,
    names: tuple[str | None, str | None] = (None, None),
    inputs: int = USUAL_INPUTS,
    steps: int = USUAL_STEPS,
    solver_work: int = USUAL_SOLVER_WORK,
    seed: int = 0,
    on_each: Callable[[Comparison], object] | None = None,
) -> list[Comparison]:
    """Check that each function of `after` refines the one of that name in `before`.

    Without `after`, `before` is a log of passes, or a folder of dumps. The budgets are for each
    function. `on_each` gets each comparison as soon as it is made.
    """
    from eggcrate._compare.comparisons import Comparer
    from eggcrate._compare.parts import parts_of
    from eggcrate._compare.search import Budget
    from eggcrate._config.semantics import load_meanings
    from eggcrate.oracle.machine import Mode

    if inputs < 1 or steps < 1 or solver_work < 0:
        raise ValueError("inputs and steps count from 1, and solver_work from 0")
    sources = [
        source_of(each, name)
        for each, name in zip((before, after), names, strict=True)
        if each is not None
    ]
    meanings = {each.name: each for each in load_meanings(options.semantics if options else ())}
    mode, budget = Mode(steps, meanings=meanings), Budget(inputs, steps, solver_work, seed)

    def work(session: "Session") -> list[Comparison]:
        read = [session.read(each, tolerates_errors=True) for each in sources]
        errors = [each for _, found in read for each in found]
        comparer = Comparer(session.options, mode, budget, errors)
        old, *new = (parts_of(program) for program, _ in read)
        if not new and not (old[1:] and old[0].span.moment):
            raise UnknownName(
                f"{sources[0].name} is no log with two dumps or more; name a second file, or "
                "write a log with mlir-opt --mlir-print-ir-before-all --mlir-print-ir-after-all"
            )
        if new and len(old) != len(new[0]):
            first, second = (each.name for each in sources)
            raise UnknownName(
                f"{first} has {counted(len(old), 'part')}, and {second} has {len(new[0])}"
            )
        groups = map(comparer.of_parts, old, new[0]) if new else [comparer.of_log(old)]
        made = []
        for each in chain.from_iterable(groups):
            made.append(each)
            if on_each:
                on_each(each)
        return made

    return in_session_of(options, work)

"""The part of the Python API that runs programs and tests soundness."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from eggcrate._api.commands import in_session_of
from eggcrate._api.results import Execution, Soundness
from eggcrate._config.options import Options
from eggcrate._config.severities import switched
from eggcrate._files import Input, source_of

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from eggcrate._api.session import Session

USUAL_PROGRAMS, USUAL_STEPS = 300, 10_000_000


def operation(name: str, *forms: str) -> Callable[[Callable[..., Any]], object]:
    """Mark a function as the concrete meaning of an operation.

    Each form, such as `(i32, i32) -> i32` or `{shift = 2} : (i32) -> i32`, is one in which
    generated programs use it.
    """
    from eggcrate.oracle.meanings import Meaning

    return lambda function: Meaning(name, function, forms)


def run(
    source: Input,
    arguments: Sequence[Any] = (),
    options: Options | None = None,
    *,
    name: str | None = None,
    entry: str | None = None,
    vscale: int = 1,
    steps: int = USUAL_STEPS,
) -> Execution:
    """Interpret a function, by default @main. It stops at the first fault."""
    from eggcrate._api.entry_point import as_diagnostic, run_chunk
    from eggcrate._config.semantics import load_meanings
    from eggcrate.oracle.machine import Mode
    from eggcrate.oracle.values import as_lists

    if isinstance(arguments, str):
        raise TypeError("the arguments are a list, such as [3, [1.5, 2.5]]")
    text = source_of(source, name)
    meanings = {each.name: each for each in load_meanings(options.semantics if options else ())}
    mode = Mode(most_steps=steps, vscale=vscale, meanings=meanings)

    def work(session: "Session") -> Execution:
        program, _ = session.read(text)
        records = [run_chunk(chunk, entry, arguments, mode) for chunk in program.chunks]
        faults = (as_diagnostic(program, fault) for each in records for fault in each.faults)
        return Execution(
            "".join(piece for each in records for piece in each.output),
            tuple(as_lists(result) for each in records for result in each.results),
            tuple(switched(text, dict.fromkeys(faults), session.options.codes, keeps_errors=True)),
        )

    return in_session_of(options, work)


def soundness(
    options: Options | None = None,
    *,
    programs: int | Iterable[str] = USUAL_PROGRAMS,
    seconds: float | None = None,
    seed: int = 0,
    progress: Callable[[int], object] = lambda count: None,
) -> Soundness:
    """Search for a program on which the rules are unsound: those of the options, or the built-in.

    `programs` is how many to try, or some that the strategy `programs()` has made.
    `progress` is told the size of each batch that is done.
    """
    from eggcrate._soundness.campaign import Budget, Campaign
    from eggcrate.oracle.writer import Program

    given = None if isinstance(programs, int) else list(programs)
    made = [each for each in given or () if isinstance(each, Program)]
    if len(made) != len(given or ()):
        raise TypeError("programs is a number, or a list of what eggcrate.programs() generates")
    budget = Budget(programs if isinstance(programs, int) else len(made), seconds, seed)
    return Campaign(options or Options(), budget, progress).run(None if given is None else made)


def programs(*themes: str, options: Options | None = None) -> "SearchStrategy[str]":
    """Return a hypothesis strategy for well-typed programs, of all themes or of these.

    Each is a string. Its `inputs` are lists of arguments for `run`.
    """
    from eggcrate._config.semantics import load_meanings
    from eggcrate.oracle.generation import THEMES, Generator

    if not set(themes) <= set(THEMES):
        raise ValueError(f"expected themes from {', '.join(THEMES)}; got {themes!r}")
    return Generator(load_meanings(options.semantics if options else ())).strategy(themes or THEMES)

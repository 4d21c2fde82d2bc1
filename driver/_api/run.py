"""`run`: interprets a program."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from eggcrate._api import in_session_of
from eggcrate._api.results import Execution
from eggcrate._config.defaults import USUAL_STEPS
from eggcrate._config.options import Options
from eggcrate._config.severities import switched
from eggcrate._files import Input, source_of

if TYPE_CHECKING:
    from eggcrate._api.session import Session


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
    part: int | None = None,
    show_memory: bool = False,
    fastmath_poison: bool = False,
) -> Execution:
    """Interpret a function, by default @main. It stops at the first fault."""
    from eggcrate._api.entry_point import (
        as_diagnostic,
        chunks_to_run,
        entry_of,
        memory_of,
        run_traced,
    )
    from eggcrate._config.semantics import load_meanings
    from eggcrate.frontend.context import in_context
    from eggcrate.frontend.logs import in_files
    from eggcrate.oracle.arguments import from_nested, parse_arguments
    from eggcrate.oracle.machine import Mode
    from eggcrate.oracle.values import as_lists

    if isinstance(arguments, str):
        raise TypeError("the arguments are a list, such as [3, [1.5, 2.5]]")
    # A string is spelled as for --arguments.
    parsed = (parse_arguments(e) if isinstance(e, str) else [from_nested(e)] for e in arguments)
    given = [argument for each in parsed for argument in each]
    text = source_of(source, name)
    meanings = {each.name: each for each in load_meanings(options.semantics if options else ())}
    mode = Mode(
        most_steps=steps,
        is_loose=fastmath_poison,
        vscale=vscale,
        meanings=meanings,
        keeps_values=False,
    )

    def work(session: "Session") -> Execution:
        program, errors = session.read(text, tolerates_errors=part is not None)
        records = [
            run_traced(chunk, entry_of(own, entry), given, show_memory, mode)
            for own, chunk in chunks_to_run(program, errors, part)
        ]
        faults = (as_diagnostic(program, fault) for each in records for fault in each.faults)
        kept = switched(text, dict.fromkeys(faults), session.options.codes, keeps_errors=True)
        return Execution(
            "".join(piece for each in records for piece in each.output),
            tuple(as_lists(result) for each in records for result in each.results),
            tuple(in_files(text, in_context(program, kept))),
            tuple(item for each in records if show_memory for item in memory_of(each).items()),
        )

    return in_session_of(options, work)

"""`opt`: runs passes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from eggcrate._api import in_session_of
from eggcrate._api.check import verified
from eggcrate._config.options import InputError, Options, Verification
from eggcrate._config.severities import switched
from eggcrate._files import Input, source_of
from eggcrate._render.diagnostics import render
from eggcrate._render.notebook import as_block
from eggcrate.backend.passes import REGISTRY
from eggcrate.frontend.diagnostics import Diagnostic, has_errors, suggestion
from eggcrate.frontend.source import Source

if TYPE_CHECKING:
    from eggcrate._api.session import Session

PASSES = tuple(REGISTRY)


@dataclass(frozen=True)
class Output:
    """What passes made of a program, and their diagnostics."""

    text: str
    diagnostics: tuple[Diagnostic, ...]

    def _repr_html_(self) -> str:
        return as_block(render(self.diagnostics) + self.text)


def opt(
    source: Input,
    passes: Sequence[str] = (),
    options: Options | None = None,
    *,
    name: str | None = None,
    verify_diagnostics: Verification = False,
) -> Output:
    """Run passes in order. Text that they leave alone stays as it is.

    With `verify_diagnostics`, the diagnostics are as for `check`, and a failed pass gives no text.
    """
    if isinstance(passes, str):
        raise ValueError(f"the passes are a list, such as [{passes!r}]")
    if unknown := [str(each) for each in passes if each not in PASSES]:
        hint = suggestion(unknown[0], PASSES) or f"; they are {', '.join(PASSES)}"
        raise ValueError(f"'{unknown[0]}' is none of the passes{hint}")
    text = source_of(source, name)

    def work(session: "Session") -> tuple[Source, list[Diagnostic], list[Diagnostic]]:
        result, found = session.transform(text, passes)
        return result, found, [] if verify_diagnostics else session.rule_warnings(text, found)

    try:
        result, found, of_rules = in_session_of(options, work)
        if has_errors(of_rules):
            raise InputError(of_rules)
    except InputError as error:
        if not verify_diagnostics or any(d.file != text.name for d in error.diagnostics):
            raise
        result, found, of_rules = Source(text.name, ""), list(error.diagnostics), []
    found = switched(text, found, options.codes if options else {}, keeps_errors=True)
    return Output(result.text, (*of_rules, *verified(text, found, verify_diagnostics)))

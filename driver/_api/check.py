"""`check`, and what the codes of its diagnostics mean."""

import os
from collections.abc import Iterable
from pathlib import Path

from eggcrate._api import in_session_of
from eggcrate._codes import Code, all_codes, unknown_code
from eggcrate._config.options import Options, Verification
from eggcrate._config.severities import switched
from eggcrate._files import Input, dumps_under, files_under, source_of
from eggcrate._render.diagnostics import render
from eggcrate._render.notebook import Shown
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.logs import in_files
from eggcrate.frontend.source import Source


def check(
    source: Input,
    options: Options | None = None,
    *,
    name: str | None = None,
    verify_diagnostics: Verification = False,
) -> list[Diagnostic]:
    """Return every diagnostic of a program, or of the `.mlir` files under a folder, in order.

    A folder of dumps from --mlir-print-ir-tree-dir is read as one log.
    `name` is the file name that they show. A faulty rule or dialect file raises `InputError`.
    With `verify_diagnostics`, return only how they differ from the `expected-error` comments.
    If it is "only-expected", a diagnostic that no comment expects makes no difference.
    """
    if isinstance(source, os.PathLike) and os.path.isdir(source) and not dumps_under(source):
        files = (Path(f) for f in files_under(source) if not (options and f in options.exclude))
        checked = (check(file, options, verify_diagnostics=verify_diagnostics) for file in files)
        return Shown(dict.fromkeys(each for listed in checked for each in listed), render)
    text = source_of(source, name)
    found, of_rules = in_session_of(options, lambda s: (s.check(text)[1], s.rule_warnings(text)))
    return Shown(as_reported(text, found, options, of_rules, verify_diagnostics), render)


def as_reported(
    source: Source,
    found: list[Diagnostic],
    options: Options | None,
    of_rules: Iterable[Diagnostic] = (),
    mode: Verification = False,
) -> list[Diagnostic]:
    """Apply the levels of the codes, and then the expectations or the baseline."""
    found = switched(source, found, options.codes if options else {})
    found = [*(() if mode else of_rules), *in_files(source, verified(source, found, mode))]
    if options and options.baseline and not mode:
        from eggcrate._config.baseline import Baseline

        return Baseline(options.baseline).new(found)
    return found


def write_baseline(path: str | os.PathLike[str], diagnostics: Iterable[Diagnostic]) -> None:
    """Accept these findings. The entries of their files are replaced, and others stay."""
    from eggcrate._config.baseline import Baseline

    Baseline(path, may_be_new=True).write(list(diagnostics), ())


def verified(source: Source, found: list[Diagnostic], mode: Verification) -> list[Diagnostic]:
    if not mode:
        return found
    from eggcrate._test_runner.expectations import verify

    return verify(source, found, {each.code for each in found if mode == "only-expected"})


def codes(options: Options | None = None) -> list[Code]:
    """Return every diagnostic code: the built-in ones, and then those of the rule files."""
    from eggcrate._render.tables import show_codes

    known = all_codes(options.rules if options else ())
    return Shown(known.values(), lambda shown: show_codes(shown, "text"))


def explain(code: str, options: Options | None = None) -> Code:
    """Return what a diagnostic code means, and how to mend it. Raises `LookupError`."""
    known = {each.name: each for each in codes(options)}
    name = code.strip("[]")  # As a diagnostic shows it.
    if name not in known:
        raise unknown_code(name, list(known))
    return known[name]

"""The Python API. The command line is a thin layer over it.

The reader and the engine are imported on first use, so that `--help` is quick.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from eggcrate._api.answers import Answer, Relation, Step
from eggcrate._api.results import ImportedDialect, Output, Verdict
from eggcrate._codes import Code, all_codes, unknown_code
from eggcrate._config.options import LLVM_VERSIONS, InputError, Options, Verification, read_errors
from eggcrate._config.severities import check_switches, switched
from eggcrate._files import Input, files_under, source_of
from eggcrate._render.derivations import show_derivations
from eggcrate._render.diagnostics import render
from eggcrate._render.notebook import Shown
from eggcrate._render.tables import show_codes, show_relations
from eggcrate.backend.passes import REGISTRY
from eggcrate.frontend.diagnostics import Diagnostic, suggestion
from eggcrate.frontend.source import Source

if TYPE_CHECKING:
    from eggcrate._api.session import Session
    from eggcrate.backend.engine.language.dsl import Tables

PASSES = tuple(REGISTRY)

_Result = TypeVar("_Result")


def in_session_of(options: Options | None, work: Callable[["Session"], _Result]) -> _Result:
    from eggcrate._api.session import in_session

    def checked(session: "Session") -> _Result:
        check_switches(session.options.codes, session.options.rules)
        return work(session)

    return in_session(options, checked)


def transformed(
    session: "Session", source: Source, passes: Sequence[str]
) -> tuple[Source, list[Diagnostic]]:
    """Passes write the newest syntax, which is then respelled."""
    from eggcrate.frontend.rewriter.compat import respelled

    result, found = session.transform(source, passes)
    release = session.options.llvm_version
    if release < LLVM_VERSIONS[-1] and result.text != source.text:
        result = respelled(session.read(result)[0], release)
    return result, found


def _verified(source: Source, found: list[Diagnostic], mode: Verification) -> list[Diagnostic]:
    if not mode:
        return found
    from eggcrate._test_runner.expectations import verify

    return verify(source, found, only_expected=mode == "only-expected")


def check(
    source: Input,
    options: Options | None = None,
    *,
    name: str | None = None,
    verify_diagnostics: Verification = False,
) -> list[Diagnostic]:
    """Return every diagnostic of a program, or of the `.mlir` files under a folder, in order.

    `name` is the file name that they show. A faulty rule or dialect file raises `InputError`.
    With `verify_diagnostics`, return only how they differ from the `expected-error` comments.
    If it is "only-expected", a diagnostic that no comment expects makes no difference.
    """
    if isinstance(source, os.PathLike) and os.path.isdir(source):
        files = map(Path, files_under(source))
        checked = (check(file, options, verify_diagnostics=verify_diagnostics) for file in files)
        return Shown((each for found in checked for each in found), render)
    text = source_of(source, name)
    found = in_session_of(options, lambda session: session.check(text)[1])
    found = switched(text, found, options.codes if options else {})
    return Shown(_verified(text, found, verify_diagnostics), render)


def query(
    source: Input, relation: str, options: Options | None = None, *, name: str | None = None
) -> Answer:
    """Return the rows of a relation, or the matches of a pattern such as `(space v "1")`.

    An unknown relation, or a faulty pattern, raises `LookupError`.
    """
    from eggcrate._api.query import answer

    text = source_of(source, name)
    return in_session_of(options, lambda session: answer(session, text, relation))


def why(
    source: Input,
    relation: str,
    arguments: Sequence[str | int] = (),
    options: Options | None = None,
    *,
    name: str | None = None,
    full: bool = False,
) -> list[tuple[Step, ...]]:
    """Return a derivation of each row that begins with the arguments. Its last step is the row.

    For a diagnostic code in place of the relation, the one argument is a line.
    """
    from eggcrate._api.query import derivations

    if isinstance(arguments, str):
        raise TypeError("the arguments are a list, such as ['@f/%r']")
    text, words = source_of(source, name), [str(argument) for argument in arguments]
    found = in_session_of(options, lambda s: derivations(s, text, relation, words, full))
    return Shown(found, lambda shown: show_derivations(shown, "text", full))


def relations(options: Options | None = None, *, dialect: str | None = None) -> list[Relation]:
    """Return the tables of the schema and of the rule files, or those of a dialect or operation."""
    from eggcrate._api.query import listed_relations

    found = in_session_of(options, lambda session: list(listed_relations(session, dialect)))
    return Shown(found, lambda shown: show_relations(shown, "text"))


def codes(options: Options | None = None) -> list[Code]:
    """Return every diagnostic code: the built-in ones, and then those of the rule files."""
    known = all_codes(options.rules if options else ())
    return Shown(known.values(), lambda shown: show_codes(shown, "text"))


def explain(code: str, options: Options | None = None) -> Code:
    """Return what a diagnostic code means, and how to mend it. Raises `LookupError`."""
    known = {each.name: each for each in codes(options)}
    name = code.strip("[]")  # As a diagnostic shows it.
    if name not in known:
        raise unknown_code(name, list(known))
    return known[name]


def tables(options: Options | None = None) -> "Tables":
    """Return the sorts and tables of the schema and of the rule files, for egglog's Python DSL."""
    from eggcrate.backend.engine.language.dsl import Tables

    return Tables(in_session_of(options, lambda session: session.library.user.namespace))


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
    try:
        result, found = in_session_of(options, lambda session: transformed(session, text, passes))
    except InputError as error:
        if not verify_diagnostics or any(d.file != text.name for d in error.diagnostics):
            raise
        result, found = Source(text.name, ""), list(error.diagnostics)
    found = switched(text, found, options.codes if options else {}, keeps_errors=True)
    return Output(result.text, tuple(_verified(text, found, verify_diagnostics)))


def test(
    paths: Iterable[str | os.PathLike[str]], options: Options | None = None, *, config: bool = True
) -> Verdict:
    """Run the annotated MLIR in these files and folders, or beside these rule files.

    With `config`, each test also loads what the nearest configuration names.
    """
    from eggcrate._test_runner.runner import run_tests

    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    return run_tests([os.fspath(path) for path in paths], options or Options(), config)


test.__test__ = False  # type: ignore[attr-defined]  # pytest must not collect it.


def import_dialect(
    source: Input, dialect: str | None = None, *, name: str | None = None
) -> ImportedDialect:
    """Convert the output of `llvm-tblgen --dump-json`. `dialect` picks one of several."""
    from eggcrate.frontend.formats.tablegen.dialect import import_dialect

    dump = source_of(source, name)
    with read_errors(dump):
        return ImportedDialect(*import_dialect(dump, dialect))

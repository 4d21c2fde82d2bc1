"""Loads what the options name, and does the commands' work on a source with it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from eggcrate._config.options import LLVM_VERSIONS, InputError, Options, read_errors, settings_of
from eggcrate._config.rule_files import rule_sources
from eggcrate._config.severities import switched
from eggcrate._files import distinct_sources
from eggcrate.backend.engine.language.sexpr import RuleError
from eggcrate.backend.engine.runtime.timing import phase
from eggcrate.backend.engine.runtime.watchdog import supervise
from eggcrate.backend.passes import COMPUTED_TABLES, REGISTRY
from eggcrate.frontend.caching import locked_cache
from eggcrate.frontend.context import in_context
from eggcrate.frontend.diagnostics import Diagnostic, has_errors, in_source_order
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir.core import Program
from eggcrate.frontend.logs import blamed
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source

if TYPE_CHECKING:
    from eggcrate.backend.engine.language.rule import Rule
    from eggcrate.backend.engine.runtime.stratify import Library
    from eggcrate.backend.facts import Facts

_Result = TypeVar("_Result")


def in_session(options: Options | None, work: Callable[["Session"], _Result]) -> _Result:
    options = options or Options()
    try:
        session = Session(options, rule_sources(options.rules))
        return supervise(lambda: work(session))
    except RuleError as error:
        raise InputError([error.diagnostic]) from None


class Session:
    def __init__(self, options: Options, rule_files: tuple[Source, ...]) -> None:
        self.options = options
        self.catalog = _load_catalog(distinct_sources(options.dialects))
        self.fired: set[Rule] = set()
        self.rule_files = rule_files

    @cached_property
    def library(self) -> "Library":
        return _load_library(self.rule_files, self.catalog)

    def read(
        self, source: Source, tolerates_errors: bool = False
    ) -> tuple[Program, list[Diagnostic]]:
        """Return the program with its errors and warnings. A faulty rule file comes first."""
        if self.rule_files:
            _ = self.library
        program, diagnostics = self._read(source)
        found = in_source_order(d for d in diagnostics if d.severity != "remark")
        if has_errors(found) and not (tolerates_errors and program.chunks):
            raise InputError(found)
        return program, found

    @phase("reading MLIR")
    def _read(self, source: Source) -> tuple[Program, list[Diagnostic]]:
        return read(source, self.options.split_input_file, self.catalog)

    def facts(
        self, program: Program, keeps_matches: bool = False, needs_scalar_bodies: bool = True
    ) -> "Facts":
        """A user's rule may read any row."""
        from eggcrate.backend.facts import Facts

        settings = replace(
            settings_of(self.options),
            computed_tables=COMPUTED_TABLES,
            shows_scalar_bodies=needs_scalar_bodies or bool(self.rule_files),
        )
        return Facts(program, self.library, settings, self.fired, keeps_matches)

    def rule_warnings(self, source: Source, found: Sequence[Diagnostic] = ()) -> list[Diagnostic]:
        """Warn of each rule that can never apply, unless a pass has said so at an operation."""
        if not self.rule_files:
            return []
        from eggcrate.backend.inapplicable import inapplicable

        told = " ".join(each.message for each in found if each.code == "not-rewritten")
        rules = inapplicable(self.library, source.text)
        untold = (each.warning for each in rules if f"cannot match {each.impure}:" not in told)
        return switched(Source("", ""), untold, self.options.codes)

    def check(self, source: Source) -> tuple["Facts", list[Diagnostic]]:
        from eggcrate.backend.findings import findings

        program, found = self._read(source)
        facts = self.facts(program)
        found = in_context(program, in_source_order(found + findings(facts)))
        is_log = any(span.moment for span in program.spans)
        return facts, blamed(program, found) if is_log else found

    def transform(self, source: Source, passes: Sequence[str]) -> tuple[Source, list[Diagnostic]]:
        """Passes write the newest syntax, which is then respelled for an older release."""
        if not passes:
            # With nothing to do, a bad part of a split file is reported and hides no other.
            return source, self.read(source, tolerates_errors=self.options.split_input_file)[1]
        original, first = source.text, None
        diagnostics: list[Diagnostic] = []
        for each in passes:
            with read_errors(source), phase(f"--{each}"):
                program, warnings = self.read(source)
                run, needs = REGISTRY[each].run, REGISTRY[each].reads_scalar_bodies
                source, found = run(self.facts(program, needs_scalar_bodies=needs))
            first = first or program
            found = in_source_order([w for w in warnings if w not in diagnostics] + found)
            diagnostics += in_context(first, found)
            if has_errors(diagnostics):
                raise InputError(diagnostics)
        if self.options.llvm_version < LLVM_VERSIONS[-1] and source.text != original:
            from eggcrate.frontend.rewriter.compat import respelled

            source = respelled(self.read(source)[0], self.options.llvm_version)
        return source, diagnostics


@locked_cache(maxsize=8)
def _load_catalog(files: tuple[Source, ...]) -> Catalog:
    from eggcrate.frontend.formats.dialect_file import read_dialect

    formats = []
    for file in files:
        with read_errors(file):
            formats.append(read_dialect(file))
    return Catalog(formats)


@locked_cache(maxsize=8)
@phase("loading rules")
def _load_library(files: tuple[Source, ...], catalog: Catalog) -> "Library":
    from eggcrate.backend.engine.runtime.demand import compile_all
    from eggcrate.backend.engine.runtime.stratify import Library

    library = Library(files, catalog)
    if files:
        compile_all(library, [*library.user.rules, *(p.rule for p in library.user.pricings)])
    return library

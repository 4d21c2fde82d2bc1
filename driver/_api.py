"""The Python API. The command line is a thin layer over it.

The reader and the engine are imported on first use, so that `--help` is quick.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from eggcrate._files import Input, mlir_files, source_of
from eggcrate.frontend.diagnostics import Diagnostic, ReadError, has_errors, in_source_order
from eggcrate.frontend.source import Source

if TYPE_CHECKING:
    from eggcrate.backend.engine.library import Library
    from eggcrate.backend.facts import Facts
    from eggcrate.frontend.catalog import Catalog
    from eggcrate.frontend.ir import Program
    from eggcrate.frontend.literals import Attribute

PASSES = ("infer-memory-spaces", "propagate-queues", "assign-tile-ids")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options that the commands share. Each is named after its flag."""

    rules: Sequence[str | os.PathLike[str]] = ()
    dialects: Sequence[str | os.PathLike[str]] = ()
    split_input_file: bool = False
    must_infer_memory_space: bool = False
    default_memory_space: str | int | None = None
    use_encoding_for_memory_space: bool = False

    def __post_init__(self) -> None:
        if any(isinstance(paths, str | os.PathLike) for paths in (self.rules, self.dialects)):
            raise TypeError("rules and dialects are each a list of paths, not one path")
        if self.must_infer_memory_space and self.default_memory_space is not None:
            raise ValueError("there is no default memory space when every space must be inferred")
        _default_space(self)

    def with_project(self, path: str | os.PathLike[str] = ".") -> "Options":
        """Add the rules and dialects of a configuration file, or of the nearest one to a folder."""
        from eggcrate._project import find_configuration, read_project

        file = find_configuration(Path(path)) if os.path.isdir(path) else Path(path)
        if file is None:
            return self
        source = source_of(file)
        with _read_errors(source):
            rules, dialects = read_project(source)
        return replace(self, rules=(*rules, *self.rules), dialects=(*dialects, *self.dialects))


@dataclass(frozen=True)
class Answer:
    """The rows of a relation, in the order of the source. Iterating gives one dict a row."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str | int | float | bool, ...], ...]

    def __iter__(self) -> Iterator[dict[str, str | int | float | bool]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class Output:
    """What passes made of a program, and their diagnostics."""

    text: str
    diagnostics: tuple[Diagnostic, ...]


@dataclass(frozen=True)
class ImportedDialect:
    """The texts of a dialect file and of its starter rules."""

    name: str
    formats: str
    rules: str
    # For each operation whose custom syntax stays opaque, the reason.
    uncovered: Mapping[str, str]


class InputError(Exception):
    """The MLIR, or a rule, dialect or configuration file, has errors that stop the work."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        from eggcrate._rendering import headline

        return "\n".join(map(headline, self.diagnostics))


def check(
    source: Input, options: Options | None = None, *, name: str | None = None
) -> list[Diagnostic]:
    """Return every diagnostic of a program, or of the `.mlir` files under a folder, in order.

    `name` is the file name that they show. A faulty rule or dialect file raises `InputError`.
    """
    options = options or Options()
    if isinstance(source, os.PathLike) and os.path.isdir(source):
        return [found for file in mlir_files(source) for found in check(Path(file), options)]

    from eggcrate.backend.findings import findings
    from eggcrate.frontend.dumps import first_appearances
    from eggcrate.frontend.reader import read

    with _rule_errors():
        catalog = _catalog(options)
        library = _library(options, catalog)
        program, found = read(source_of(source, name), options.split_input_file, catalog)
        found = in_source_order(found + findings(_facts(program, library, options)))
    is_log = any(span.moment for span in program.spans)
    return list(first_appearances(program, found)) if is_log else found


def query(
    source: Input, relation: str, options: Options | None = None, *, name: str | None = None
) -> Answer:
    """Return the rows of a relation. An unknown one raises `LookupError`."""
    from eggcrate.backend.queries import find_relation, named_rows

    options = options or Options()
    with _rule_errors():
        catalog = _catalog(options)
        library = _library(options, catalog)
        table = find_relation(library, relation)
        program, _ = _read(source_of(source, name), options, catalog)
        facts = _facts(program, library, options)
        return Answer(tuple(table.columns), tuple(named_rows(facts, table)))


def opt(
    source: Input,
    passes: Sequence[str] = (),
    options: Options | None = None,
    *,
    name: str | None = None,
) -> Output:
    """Run passes in order. Text that they leave alone stays as it is."""
    from eggcrate.frontend.edits import Editor

    if isinstance(passes, str) or not set(passes) <= set(PASSES):
        raise ValueError(f"expected a list of passes from {', '.join(PASSES)}; got {passes!r}")
    options = options or Options()
    current = source_of(source, name)
    diagnostics: list[Diagnostic] = []
    with _rule_errors():
        catalog = _catalog(options)
        if not passes:
            if options.rules:  # Their faults are reported, though nothing runs them.
                _library(options, catalog)
            # With nothing to do, a bad part of a split file is reported and hides no other.
            _, errors = _read(current, options, catalog, tolerates_errors=options.split_input_file)
            return Output(current.text, tuple(errors))
        library = _library(options, catalog)
        for each in passes:
            program, _ = _read(current, options, catalog)
            editor = Editor(program)
            module = import_module(f"eggcrate.backend.passes.{each.replace('-', '_')}")
            with _read_errors(current):
                found = module.run(_facts(program, library, options), editor)
                diagnostics += in_source_order(found)
                if has_errors(diagnostics):
                    raise InputError(diagnostics)
                current = editor.source()
    return Output(current.text, tuple(diagnostics))


def import_dialect(
    source: Input, dialect: str | None = None, *, name: str | None = None
) -> ImportedDialect:
    """Convert the output of `llvm-tblgen --dump-json`. `dialect` picks one of several."""
    from eggcrate.backend.importer.dialect import import_dialect

    dump = source_of(source, name)
    with _read_errors(dump):
        return ImportedDialect(*import_dialect(dump, dialect))


def _read(
    source: Source, options: Options, catalog: "Catalog", tolerates_errors: bool = False
) -> tuple["Program", list[Diagnostic]]:
    from eggcrate.frontend.reader import read

    program, diagnostics = read(source, options.split_input_file, catalog)
    errors = in_source_order(d for d in diagnostics if d.severity == "error")
    if errors and not (tolerates_errors and program.chunks):
        raise InputError(errors)
    return program, errors


@contextmanager
def _rule_errors() -> Iterator[None]:
    from eggcrate.backend.engine.sexpr import RuleError

    try:
        yield
    except RuleError as error:
        raise InputError([error.diagnostic]) from None


@contextmanager
def _read_errors(source: Source) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise InputError([error.diagnostic(source)]) from None


def _sources(paths: Iterable[str | os.PathLike[str]]) -> tuple[Source, ...]:
    """A file that both the project and the command line name is loaded once."""
    distinct = {os.path.realpath(path): path for path in paths}
    return tuple(source_of(Path(path), os.fspath(path)) for path in distinct.values())


def _catalog(options: Options) -> "Catalog":
    return _load_catalog(_sources(options.dialects))


@lru_cache(maxsize=8)
def _load_catalog(files: tuple[Source, ...]) -> "Catalog":
    from eggcrate.frontend.catalog import Catalog
    from eggcrate.frontend.dialect_file import read_dialect

    formats = []
    for file in files:
        with _read_errors(file):
            formats.append(read_dialect(file))
    return Catalog(formats)


def _library(options: Options, catalog: "Catalog") -> "Library":
    return _load_library(_sources(options.rules), catalog)


@lru_cache(maxsize=8)
def _load_library(files: tuple[Source, ...], catalog: "Catalog") -> "Library":
    from eggcrate.backend.engine.evaluation import compile_all
    from eggcrate.backend.engine.library import Library

    library = Library(files, catalog)
    if files:
        compile_all(library, library.user.rules)
    return library


def _default_space(options: Options) -> "Attribute | None":
    from eggcrate.frontend.literal_parser import parse_attribute
    from eggcrate.frontend.literals import DEFAULT_SPACE

    if options.must_infer_memory_space:
        return None
    given = options.default_memory_space
    try:
        return parse_attribute(DEFAULT_SPACE if given is None else str(given))
    except ReadError as error:
        example = "such as 1 or '#gpu.address_space<workgroup>'"
        raise ValueError(f"a memory space is an attribute, {example}: {error.message}") from None


def _facts(program: "Program", library: "Library", options: Options) -> "Facts":
    from eggcrate.backend.facts import Facts, Settings

    settings = Settings(_default_space(options), options.use_encoding_for_memory_space)
    return Facts(program, library, settings)

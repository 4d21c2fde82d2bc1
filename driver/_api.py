"""The Python API. The command line is a thin layer over it.

The reader and the engine are imported on first use, so that `--help` is quick.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from eggcrate.frontend.diagnostics import Diagnostic, ReadError, has_errors, in_source_order
from eggcrate.frontend.source import Source

if TYPE_CHECKING:
    from eggcrate.backend.engine.library import Library
    from eggcrate.backend.facts import Facts
    from eggcrate.frontend.ir import Program
    from eggcrate.frontend.literals import Attribute

PASSES = ("infer-memory-spaces", "propagate-queues", "assign-tile-ids")

# A path is read; a string, or bytes, is the MLIR itself.
Input = str | bytes | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options that the commands share. Each is named after its flag."""

    rules: Sequence[str | os.PathLike[str]] = ()
    split_input_file: bool = False
    must_infer_memory_space: bool = False
    default_memory_space: str | int | None = None
    use_encoding_for_memory_space: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.rules, str | os.PathLike):
            raise TypeError("rules is a list of paths, not one path")
        if self.must_infer_memory_space and self.default_memory_space is not None:
            raise ValueError("there is no default memory space when every space must be inferred")
        _default_space(self)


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
    """What passes made of a program, and their warnings."""

    text: str
    diagnostics: tuple[Diagnostic, ...]


class InputError(Exception):
    """The MLIR or a rule file has errors that stop the work."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        from eggcrate._rendering import headline

        return "\n".join(map(headline, self.diagnostics))


def check(
    source: Input, options: Options | None = None, *, name: str | None = None
) -> list[Diagnostic]:
    """Return every diagnostic of a program, in the order of the source.

    `name` is the file name that diagnostics show. A faulty rule file raises `InputError`.
    """
    from eggcrate.backend.findings import findings
    from eggcrate.frontend.reader import read

    options = options or Options()
    with _rule_errors():
        library = _library(options)
        program, diagnostics = read(_source(source, name), options.split_input_file)
        return in_source_order(diagnostics + findings(_facts(program, library, options)))


def query(
    source: Input, relation: str, options: Options | None = None, *, name: str | None = None
) -> Answer:
    """Return the rows of a relation. An unknown one raises `LookupError`."""
    from eggcrate.backend.queries import find_relation, named_rows

    options = options or Options()
    with _rule_errors():
        library = _library(options)
        table = find_relation(library, relation)
        facts = _facts(_read(_source(source, name), options), library, options)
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
    current = _source(source, name)
    diagnostics: list[Diagnostic] = []
    with _rule_errors():
        if options.rules:
            _library(options)
        if not passes:
            _read(current, options)
        for each in passes:
            program = _read(current, options)
            editor = Editor(program)
            module = import_module(f"eggcrate.backend.passes.{each.replace('-', '_')}")
            found = module.run(_facts(program, _library(options), options), editor)
            diagnostics += in_source_order(found)
            if has_errors(diagnostics):
                raise InputError(diagnostics)
            try:
                current = editor.source()
            except ReadError as error:
                raise InputError([error.diagnostic(current)]) from None
    return Output(current.text, tuple(diagnostics))


def _source(source: Input, name: str | None) -> Source:
    if isinstance(source, str):
        return Source(name or "<string>", source)
    if isinstance(source, bytes):
        return Source.decode(name or "<string>", source)
    return Source.decode(name or os.fspath(source), Path(source).read_bytes())


def _read(source: Source, options: Options) -> "Program":
    from eggcrate.frontend.reader import read

    program, diagnostics = read(source, options.split_input_file)
    if has_errors(diagnostics):
        raise InputError(in_source_order(d for d in diagnostics if d.severity == "error"))
    return program


@contextmanager
def _rule_errors() -> Iterator[None]:
    from eggcrate.backend.engine.sexpr import RuleError

    try:
        yield
    except RuleError as error:
        raise InputError([error.diagnostic]) from None


def _library(options: Options) -> "Library":
    paths = {os.path.realpath(path): path for path in options.rules}
    return _load_library(tuple(_source(Path(path), os.fspath(path)) for path in paths.values()))


@lru_cache(maxsize=8)
def _load_library(files: tuple[Source, ...]) -> "Library":
    from eggcrate.backend.engine.evaluation import compile_all
    from eggcrate.backend.engine.library import Library

    library = Library(files)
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

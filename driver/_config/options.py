"""The options that the commands share, and the error that stops a command."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from eggcrate._config.exclusions import Exclusions
from eggcrate._config.memory_limits import MemoryLimits, limits_of, parse_space
from eggcrate._config.severities import LEVELS, Level
from eggcrate._files import source_of
from eggcrate.frontend.diagnostics import Diagnostic, ReadError, UnknownName
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.source import Source

if TYPE_CHECKING:
    from eggcrate.backend.facts import Settings
    from eggcrate.frontend.ir.literals import Attribute

LLVM_VERSIONS = range(19, NEWEST_LLVM + 1)
GPU_ALLOCS = ("copy", "host-shared")
# Whether diagnostics are held against `expected-error` comments, and whether all of them are.
Verification = bool | Literal["only-expected"]
# `gpu.set_default_device` takes an i32.
_LAST_DEVICE = 2**31 - 1
_DEFAULT_SPACE = {"must_infer_memory_space", "default_memory_space"}


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options that the commands share. Each is named after its flag."""

    # Paths, and what egglog's Python DSL makes: rules, rewrites, rulesets and facts.
    rules: Sequence[object] = ()
    dialects: Sequence[str | os.PathLike[str]] = ()
    # Paths of Python files, and what `operation` makes. Only `run` and `soundness` load them.
    semantics: Sequence[object] = ()
    split_input_file: bool = False
    must_infer_memory_space: bool = False
    default_memory_space: str | int | None = None
    use_encoding_for_memory_space: bool = False
    # The bytes that each space holds, such as {1: 4096, "#gpu.address_space<workgroup>": "48KiB"}.
    memory_limits: MemoryLimits = field(default_factory=dict, hash=False)
    device_numbers: Mapping[str, int] = field(default_factory=dict, hash=False)
    gpu_allocs: Literal["copy", "host-shared"] = "copy"
    llvm_version: int = LLVM_VERSIONS[-1]
    # Whether --saturate says what it changes. The other passes always make their remarks.
    remarks: bool = False
    # What becomes of the diagnostics of a code.
    codes: Mapping[str, Level] = field(default_factory=dict, hash=False)
    # The file of findings that `check` leaves out.
    baseline: str | os.PathLike[str] | None = None
    # The files under a folder that `check` leaves out. Only a configuration gives any.
    exclude: Exclusions = field(default_factory=Exclusions)

    def __post_init__(self) -> None:
        if any(
            isinstance(paths, str | os.PathLike)
            for paths in (self.rules, self.dialects, self.semantics)
        ):
            raise TypeError("rules, dialects and semantics are each a list of paths, not one path")
        if self.must_infer_memory_space and self.default_memory_space is not None:
            raise ValueError("there is no default memory space when every space must be inferred")
        default_space(self)
        if not isinstance(self.memory_limits, Mapping):
            raise TypeError("memory_limits maps each space to its bytes")
        limits_of(self.memory_limits.items())
        if not isinstance(self.codes, Mapping) or any(v not in LEVELS for v in self.codes.values()):
            raise ValueError(f"codes maps each code to one of {', '.join(LEVELS)}")
        if self.llvm_version not in LLVM_VERSIONS:
            raise ValueError(f"llvm_version is from {LLVM_VERSIONS[0]} to {LLVM_VERSIONS[-1]}")
        if self.gpu_allocs not in GPU_ALLOCS:
            raise ValueError(f"gpu_allocs is 'copy' or 'host-shared', not {self.gpu_allocs!r}")
        for description, number in self.device_numbers.items():
            if type(number) is not int or not 0 <= number <= _LAST_DEVICE:
                raise ValueError(f"the number of '{description}' must be from 0 to {_LAST_DEVICE}")
            if re.fullmatch("gpu:[0-9]+", description) and description != f"gpu:{number}":
                raise ValueError(f"'{description}' has its number already")

    def with_project(self, path: str | os.PathLike[str] = ".") -> "Options":
        """Add what a configuration file says, or the nearest one to a folder."""
        from eggcrate._config.project import find_configuration, read_project

        file = find_configuration(Path(path)) if os.path.isdir(path) else Path(path)
        if file is None:
            return self
        source = source_of(file)
        with read_errors(source):
            project = read_project(source, self.rules)
            options = self._with_fields(project.fields)
        return replace(
            options,
            rules=(*project.rules, *self.rules),
            dialects=(*project.dialects, *self.dialects),
            codes={**project.codes, **self.codes},
            memory_limits=project.memory_limits | limits_of(self.memory_limits.items()),
        )

    def _with_fields(self, fields: Mapping[str, tuple[Any, int]]) -> "Options":
        """What is set already stays. Either way to give the default space overrides both."""
        from eggcrate._config.project import ConfigError

        options, usual = self, Options()
        stated = {name for name in vars(self) if getattr(self, name) != getattr(usual, name)}
        stated |= _DEFAULT_SPACE if stated & _DEFAULT_SPACE else set()
        for name, (value, offset) in fields.items():
            try:
                options = options if name in stated else replace(options, **{name: value})
            except ValueError as error:
                raise ConfigError(offset, str(error)) from None
        return options


def default_space(options: Options) -> "Attribute | None":
    from eggcrate.frontend.ir.literals import DEFAULT_SPACE

    if options.must_infer_memory_space:
        return None
    given = options.default_memory_space
    return parse_space(DEFAULT_SPACE if given is None else given)


def settings_of(options: Options) -> "Settings":
    from eggcrate.backend.facts import Settings

    return Settings(
        default_space(options),
        options.use_encoding_for_memory_space,
        options.device_numbers,
        options.gpu_allocs == "host-shared",
        options.llvm_version,
        remarks=options.remarks,
        memory_limits=limits_of(options.memory_limits.items()),
    )


class InputError(Exception):
    """The MLIR, or a rule, dialect or configuration file, has errors that stop the work."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        from eggcrate._render.diagnostics import headline

        return "\n".join(map(headline, self.diagnostics))


class PatternError(InputError, LookupError):
    """The pattern of a query has a mistake."""


class NamesRule(UnknownName):
    """`why` was given a rule in place of a relation."""


@contextmanager
def read_errors(source: Source) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise InputError([error.diagnostic(source)]) from None


def configured(options: Options, config: str | bool, file: str | None) -> Options:
    """Add a configuration: the one that is named, or if `config` is True, the file's.

    The file's own project comes before that of the current folder.
    """
    from eggcrate._config.project import find_configuration

    if isinstance(config, str):
        return options.with_project(config)
    if not config or file is None:
        return options
    return options.with_project(find_configuration(Path(file).parent) or ".")

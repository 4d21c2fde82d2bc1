"""Finds the format of an operation, among the built-in dialects and a user's."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, SupportsIndex

from eggcrate.frontend.caching import locked_cache
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.grammar import parsed

_FOLDER = Path(__file__).with_name("dialects")
# The keys of a format file that are no operations.
HEADER_KEYS = ("format-version", "dialect", "snippets")

# Their formats are known only in part. What does not fit is opaque, and a user's format prevails.
FURTHER_DIALECTS = frozenset(
    ("amdgpu", "llvm", "ml_program", "nvgpu", "nvvm", "omp", "rocdl", "tosa")
)

# Formats by operation. The members of a family share one.
Formats = Mapping[str, Format]


def entries_of(file: Mapping[str, Any]) -> Mapping[str, Any]:
    return {key: entry for key, entry in file.items() if key not in HEADER_KEYS}


def formats_from(dialect: str, file: Mapping[str, Any]) -> Formats:
    formats = {}
    for key, entry in entries_of(file).items():
        shared = Format(f"{dialect}.{key}", entry, file.get("snippets", {}))
        for name in entry.get("names", key).split():
            formats[f"{dialect}.{name}"] = shared
    return formats


@cache
def built_in_dialects() -> frozenset[str]:
    return frozenset(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def core_dialects() -> frozenset[str]:
    """Every operation of these has a format, in each spelling from LLVM 15 on."""
    return built_in_dialects() - FURTHER_DIALECTS


def is_further(name: str) -> bool:
    return name.partition(".")[0] in FURTHER_DIALECTS


@locked_cache()
def _built_in(dialect: str) -> Formats:
    name = f"{dialect}.toml"
    if (file := parsed().get(name)) is None:
        import tomllib

        file = tomllib.loads((_FOLDER / name).read_text(encoding="utf-8"))
        parsed().put(name, file)
    return formats_from(dialect, file)


def _adds_spelling(name: str, format: Format) -> bool:
    """Tell whether a user's format has the very tables of the built-in one."""
    old = _built_in(name.partition(".")[0]).get(name)
    return old is not None and format.name == name and old.by_kind == format.by_kind


class Catalog:
    """A built-in dialect is read when it is first met. A user's file can add to one."""

    def __init__(self, user_formats: Iterable[Formats] = ()) -> None:
        self._user = {name: format for each in user_formats for name, format in each.items()}
        self._dialects: dict[str, Formats] = {}
        # The operations and families of further dialects whose tables are a user's own.
        self.replaced = frozenset(
            stem
            for name, format in self._user.items()
            if is_further(name) and not _adds_spelling(name, format)
            for stem in (name, format.name)
        )

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """Formats compare by identity, so the cache of rules must not copy them."""
        return "BUILT_IN" if self is BUILT_IN else super().__reduce_ex__(protocol)

    def formats_of(self, dialect: str) -> Formats:
        if dialect not in self._dialects:
            own = {n: format for n, format in self._user.items() if n.startswith(f"{dialect}.")}
            formats = dict(_built_in(dialect)) if dialect in built_in_dialects() else {}
            for name, format in own.items():
                if name in self.replaced:
                    formats.pop(name, None)
                # The built-in rules rely on the built-in formats, so those only gain spellings.
                elif old := formats.get(name):
                    new = old.with_spellings(format)
                    formats |= {member: new for member in formats if formats[member] is old}
            self._dialects.setdefault(dialect, own | formats)
        return self._dialects[dialect]

    def format_of(self, name: str) -> Format | None:
        return self.formats_of(name.partition(".")[0]).get(name)


BUILT_IN = Catalog()


def is_core(name: str) -> bool:
    return not is_further(name) and BUILT_IN.format_of(name) is not None

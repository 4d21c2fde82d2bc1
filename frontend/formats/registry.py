"""Finds the format of an operation, among the built-in dialects and a user's."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from eggcrate.frontend.caching import locked_cache
from eggcrate.frontend.formats.format import Format

_FOLDER = Path(__file__).with_name("dialects")
# The keys of a format file that are no operations.
HEADER_KEYS = ("format-version", "dialect", "snippets")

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


@locked_cache()
def _built_in(dialect: str) -> Formats:
    text = (_FOLDER / f"{dialect}.toml").read_text(encoding="utf-8")
    return formats_from(dialect, tomllib.loads(text))


class Catalog:
    """A built-in dialect is read when it is first met. A user's file can add to one."""

    def __init__(self, user_formats: Iterable[Formats] = ()) -> None:
        self._user = {name: format for each in user_formats for name, format in each.items()}
        self._dialects: dict[str, Formats] = {}

    def formats_of(self, dialect: str) -> Formats:
        if dialect not in self._dialects:
            own = {n: format for n, format in self._user.items() if n.startswith(f"{dialect}.")}
            formats = dict(_built_in(dialect)) if dialect in built_in_dialects() else {}
            for name, format in own.items():
                # The built-in rules rely on the built-in formats, so those only gain spellings.
                if old := formats.get(name):
                    new = old.with_spellings(format)
                    formats |= {member: new for member in formats if formats[member] is old}
            self._dialects.setdefault(dialect, own | formats)
        return self._dialects[dialect]

    def format_of(self, name: str) -> Format | None:
        return self.formats_of(name.partition(".")[0]).get(name)


BUILT_IN = Catalog()

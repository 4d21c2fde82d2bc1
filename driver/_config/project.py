"""Reads a project's configuration from `eggcrate.toml` or `pyproject.toml`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from eggcrate._config.exclusions import Exclusions
from eggcrate._config.memory_limits import limits_of
from eggcrate._config.severities import LEVELS, Level, check_switches
from eggcrate.frontend.diagnostics import ReadError, UnknownName
from eggcrate.frontend.source import Source
from eggcrate.frontend.toml import offset_of_key, parse_toml

# The keys that stand for a flag with one value: its types, and what a message calls them.
_FLAGS: dict[str, tuple[tuple[type, ...], str]] = {
    "baseline": ((str,), 'a path, such as "baseline.json"'),
    "split-input-file": ((bool,), "true or false"),
    "must-infer-memory-space": ((bool,), "true or false"),
    "default-memory-space": ((int, str), "a number, or an attribute in a string"),
    "use-encoding-for-memory-space": ((bool,), "true or false"),
}
_KEYS = ("rules", "dialects", "codes", "exclude", *_FLAGS, "memory-limit")
_SHARED_FILE, _TABLE = "pyproject.toml", "tool.eggcrate"


class ConfigError(ReadError):
    code = "invalid-config"


class Project(NamedTuple):
    rules: list[str]
    dialects: list[str]
    codes: dict[str, Level]
    memory_limits: dict[str, int]
    # Further fields of `Options`, each with the offset of its key.
    fields: dict[str, tuple[Any, int]]


def find_configuration(start: Path) -> Path | None:
    """Return the nearest configuration in or above a folder."""
    start = Path(os.path.abspath(start))
    for folder in (start, *start.parents):
        own, shared = folder / "eggcrate.toml", folder / _SHARED_FILE
        if os.path.isfile(own):
            return own
        if os.access(shared, os.R_OK) and _TABLE.encode() in shared.read_bytes():
            return shared
    return None


def read_project(source: Source, more_rules: Sequence[object]) -> Project:
    """The codes may also be those of `more_rules`."""
    settings = parse_toml(source, ConfigError)
    table = _TABLE * (Path(source.name).name == _SHARED_FILE)
    for key in table.split(".") if table else ():
        settings = settings.get(key, {}) if isinstance(settings, dict) else settings
    if not isinstance(settings, dict):
        raise ConfigError(0, f"{_TABLE} must be a table")
    project = Project([], [], {}, {}, {})
    for key, names in settings.items():
        offset = offset_of_key(source, table, key)
        if key not in _KEYS:
            raise ConfigError(offset, f"unknown key '{key}'{_hint(key)}")
        if key in _FLAGS or key == "exclude":
            value = _field(key, names, os.path.dirname(source.name), offset)
            project.fields[key.replace("-", "_")] = value, offset
        if key not in ("rules", "dialects"):
            continue
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise ConfigError(offset, f'{key} must be a list of paths, such as ["mine.egg"]')
        for name in names:
            path = os.path.join(os.path.dirname(source.name), name)
            if not (os.path.isfile(path) or (key == "rules" and os.path.isdir(path))):
                is_many = os.path.isdir(path) or "*" in name
                raise ConfigError(offset, f"there is no file {path}" + "; name each one" * is_many)
            getattr(project, key).append(path)
    codes = settings.get("codes", {})
    project.codes.update(_codes(source, table, codes, [*project.rules, *more_rules]))
    project.memory_limits.update(_memory_limits(source, table, settings.get("memory-limit", {})))
    return project


def _memory_limits(source: Source, table: str, given: Any) -> dict[str, int]:
    offset = offset_of_key(source, table, "memory-limit")
    if not isinstance(given, dict):
        raise ConfigError(offset, 'memory-limit must be a table, such as {1 = "48KiB"}')
    limits: dict[str, int] = {}
    for space, amount in given.items():
        place = offset_of_key(source, f"{table}.memory-limit".lstrip("."), space) or offset
        if space in _KEYS:
            raise ConfigError(place, f"this is in the table of limits; move {space} above it")
        try:
            limits = limits_of([*limits.items(), (space, amount)])
        except ValueError as error:
            raise ConfigError(place, str(error)) from None
    return limits


def _field(key: str, value: Any, folder: str, offset: int) -> object:
    if key == "exclude":
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise ConfigError(offset, 'exclude must be a list of patterns, such as ["generated/"]')
        try:
            return Exclusions(folder, tuple(value))
        except ValueError as error:
            raise ConfigError(offset, str(error)) from None
    types, expected = _FLAGS[key]
    if type(value) not in types:
        raise ConfigError(offset, f"{key} must be {expected}")
    return os.path.join(folder, value) if key == "baseline" else value


def _hint(key: str) -> str:
    if key.replace("_", "-") in _KEYS:
        return f"; write {key.replace('_', '-')}"
    if key == "tool":
        return f"; only {_SHARED_FILE} has the keys under [{_TABLE}]"
    if key in ("disable", "enable", "deny"):
        return '; give each code a level, as in codes = {leak = "off"}'
    return f"; the keys are {', '.join(_KEYS)}"


def _codes(source: Source, table: str, codes: Any, rules: Sequence[object]) -> dict[str, Level]:
    if not isinstance(codes, dict):
        offset = offset_of_key(source, table, "codes")
        raise ConfigError(offset, 'codes must be a table, such as {leak = "off"}')
    for code, level in codes.items():
        offset = offset_of_key(source, f"{table}.codes".lstrip("."), code)
        offset = offset or offset_of_key(source, table, "codes")
        if code in _KEYS:
            raise ConfigError(offset, f"this is in the table of codes; move {code} above it")
        if level not in LEVELS:
            levels = ", ".join(f'"{each}"' for each in LEVELS)
            raise ConfigError(offset, f"{code} must be one of {levels}")
        try:
            check_switches([code], rules)
        except UnknownName as error:
            raise ConfigError(offset, str(error)) from None
    return codes

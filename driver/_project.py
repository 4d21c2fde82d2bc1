"""Finds the rules and dialects that a project names in `eggcrate.toml` or `pyproject.toml`."""

import os
from pathlib import Path
from typing import NamedTuple

from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.source import Source
from eggcrate.frontend.toml import offset_of_key, parse_toml

_KEYS = ("rules", "dialects")
_SHARED_FILE, _TABLE = "pyproject.toml", "tool.eggcrate"


class ConfigError(ReadError):
    code = "invalid-config"


class Project(NamedTuple):
    rules: list[str]
    dialects: list[str]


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


def read_project(source: Source) -> Project:
    settings = parse_toml(source, ConfigError)
    table = _TABLE * (Path(source.name).name == _SHARED_FILE)
    for key in table.split(".") if table else ():
        settings = settings.get(key, {}) if isinstance(settings, dict) else settings
    if not isinstance(settings, dict):
        raise ConfigError(0, f"{_TABLE} must be a table")
    project = Project([], [])
    for key, names in settings.items():
        offset = offset_of_key(source, table, key)
        if key not in _KEYS:
            raise ConfigError(offset, f"unknown key '{key}'; the keys are {' and '.join(_KEYS)}")
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise ConfigError(offset, f'{key} must be a list of paths, such as ["mine.egg"]')
        for name in names:
            path = os.path.join(os.path.dirname(source.name), name)
            if not os.path.isfile(path):
                raise ConfigError(offset, f"there is no file {path}")
            getattr(project, key).append(path)
    return project

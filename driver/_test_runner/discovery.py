"""Finds the tests of rule files, and the files that a test loads."""

import errno
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from eggcrate import rules as built_in
from eggcrate._config.options import Options
from eggcrate._config.rule_files import RULE_SUFFIXES, rule_files_in, rule_sources
from eggcrate._files import files_in, files_under, source_of
from eggcrate.backend.engine.language.built_in import built_in_name
from eggcrate.backend.engine.language.modules import MANIFEST

# What looks like an expectation, however it is spelt.
EXPECTATION = re.compile(r"//+\s*(expect\w*[-_][\w-]+)\s*(?:@|\{\{|:\s*\()")
_ANNOTATION = re.compile(
    r"//.*\bexpected-(?:error|warning|remark|note|fact)|//+\s*(?:CHECK|flags:)|"
    + EXPECTATION.pattern
)


def _stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def _beside(path: str, suffix: str) -> list[str]:
    return files_in(os.path.dirname(path), suffix)


def rule_files_of(path: str) -> list[str]:
    """A test loads the rule file of its own name, or else all of its folder."""
    files = rule_files_in(os.path.dirname(path))
    return [file for file in files if _stem(file) == _stem(path)] or files


def discover(paths: Sequence[str]) -> tuple[list[str], list[str]]:
    tests: list[str] = []
    rule_files: list[str] = []
    for path in paths:
        if os.path.isdir(path):
            rule_files += (file for suffix in RULE_SUFFIXES for file in files_under(path, suffix))
            tests += filter(_is_annotated, files_under(path, ".mlir"))
        elif not os.path.exists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        elif os.path.basename(path) == MANIFEST:
            rule_files += rule_files_in(os.path.dirname(path))
            tests += filter(_is_annotated, _beside(path, ".mlir"))
        elif path.endswith(RULE_SUFFIXES):
            rule_files.append(path)
            near = (
                t
                for t in _beside(path, ".mlir")
                if any(os.path.samefile(path, f) for f in rule_files_of(t))
            )
            tests += filter(_is_annotated, near)
        else:
            tests.append(path)
            rule_files += (file for file in rule_files_of(path) if _stem(file) == _stem(path))
    return list(dict.fromkeys(tests)), list(dict.fromkeys(rule_files))


def _is_annotated(path: str) -> bool:
    return bool(_ANNOTATION.search(source_of(Path(path)).text))


def name_if_built_in(file: str) -> str | None:
    """The built-in rules are always loaded. A checkout's copy of them is not loaded again."""
    parts = Path(os.path.abspath(file)).parts
    for own in (built_in.FOLDER.joinpath(*parts[-depth:]) for depth in (2, 3)):
        if own.is_file() and own.read_bytes() == Path(file).read_bytes():
            return built_in_name(own)
    return None


def with_files_beside(path: str, options: Options, uses_config: bool) -> Options:
    rules = [file for file in rule_files_of(path) if not name_if_built_in(file)]
    named = (f"{os.path.splitext(file.name)[0]}.toml" for file in rule_sources(rules))
    dialects = [f for f in named if os.path.isfile(f) and _stem(f) not in ("eggcrate", "pyproject")]
    options = replace(
        options,
        rules=(*options.rules, *rules),
        dialects=(*options.dialects, *dialects),
        split_input_file=True,
    )
    return options.with_project(os.path.dirname(path) or ".") if uses_config else options

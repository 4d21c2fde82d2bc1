"""Reads the rule files that the options name, and the modules that they import."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from eggcrate._files import files_in, source_of
from eggcrate.backend.engine.language.modules import MANIFEST, is_linkage, listed
from eggcrate.backend.engine.language.sexpr import Node, RuleError, read_nodes
from eggcrate.frontend.source import Source

RULE_SUFFIXES = (".egg", ".pdl")


def rule_sources(rules: Sequence[object]) -> tuple[Source, ...]:
    """Return the text of each rule file, and then that of the rules in egglog's Python DSL.

    A source stands for the file of its name, as an editor has it.
    """
    edited = [each for each in rules if isinstance(each, Source)]
    paths = [os.fspath(each) for each in rules if isinstance(each, str | os.PathLike)]
    sources = _with_modules(
        paths + [each.name for each in edited], {os.path.realpath(s.name): s for s in edited}
    )
    if objects := [each for each in rules if not isinstance(each, str | os.PathLike | Source)]:
        from eggcrate.backend.engine.language import dsl

        sources += (Source(dsl.NAME, dsl.program_text(objects)),)
    return sources


def rule_files_in(folder: str) -> list[str]:
    """A `.mlir` file there is a test. It holds rules only if it is named itself."""
    return [file for suffix in RULE_SUFFIXES for file in files_in(folder, suffix)]


def _with_modules(paths: list[str], edited: Mapping[str, Source]) -> tuple[Source, ...]:
    """A folder stands for its rule files, and so does a file of a module. Imports are followed."""
    found: dict[str, Source] = {}
    for path in paths:  # It grows meanwhile.
        if os.path.isdir(path):
            paths += rule_files_in(path) or [os.path.join(path, MANIFEST)]
        elif (real := os.path.realpath(path)) not in found:
            found[real] = edited.get(real) or source_of(Path(path), path)
            folder = os.path.dirname(path) or os.curdir
            if path.endswith(".egg") and _is_module(folder):
                paths.append(folder)
                folder = os.path.normpath(os.path.join(folder, os.pardir))
            names = (name.text for name in listed(_commands(found[real]), "import"))
            beside = (os.path.join(folder, name) for name in names if re.fullmatch(r"[\w-]+", name))
            paths += (each for each in beside if _is_module(each))
    return tuple(found.values())


def _is_module(folder: str) -> bool:
    manifest = Path(folder, MANIFEST)
    return manifest.is_file() and any(map(is_linkage, _commands(source_of(manifest))))


def _commands(source: Source) -> list[Node]:
    with suppress(RuleError):  # Whoever loads the file reports that.
        return read_nodes(source) if re.search(r"\(\s*(?:im|ex)port", source.text) else []
    return []

"""Notes which rules the tests have made match."""

import os
from collections.abc import Iterable, Iterator

from eggcrate._config.rule_files import rule_files_in
from eggcrate._test_runner.discovery import name_if_built_in
from eggcrate.backend.engine.language.built_in import source_of
from eggcrate.backend.engine.language.commands import Pack
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.inapplicable import inapplicable
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.source import Source


class Coverage:
    """Which rules of the watched files have matched. A rule is known by its file and its place."""

    def __init__(self, files: Iterable[str]) -> None:
        # The name of each rule.
        self.rules: dict[tuple[str, int], str] = {}
        self._texts: dict[str, str] = {}
        self._fired: set[tuple[str, int]] = set()
        self._watched = {self._identity(file): file for file in files}
        self._loaded: set[str] = set()
        self._files: dict[str, str] = {}
        self._warnings: dict[tuple[str, int], Diagnostic] = {}

    @staticmethod
    def _identity(file: str) -> str:
        return name_if_built_in(file) or os.path.realpath(file)

    def add(self, other: "Coverage") -> None:
        self.rules |= other.rules
        self._texts |= other._texts
        self._fired |= other._fired
        self._loaded |= other._loaded
        self._warnings |= other._warnings

    def has_loaded(self, file: str) -> bool:
        return self._identity(file) in self._loaded

    def _file(self, name: str) -> str:
        if name not in self._files:
            self._files[name] = self._identity(name) if os.path.isfile(name) else name
        return self._files[name]

    def _key(self, rule: Rule) -> tuple[str, int]:
        return self._file(rule.node.source.name), rule.node.offset

    def note_rules(self, library: Library, test: str) -> set[Rule]:
        """Return the watched rules that have not fired yet: a user's, and those beside the test."""
        self._warnings |= {self._key(each.rule): each.warning for each in inapplicable(library)}
        awaited = self._unfired_of(library.user)
        if any(file.startswith("rules/") for file in self._watched):
            near = {*map(self._identity, rule_files_in(os.path.dirname(test)))}
            built_in = self._unfired_of(library.built_in) | self._unfired_of(library.rewrites)
            awaited |= {rule for rule in built_in if self._key(rule)[0] in near}
        return awaited

    def _unfired_of(self, pack: Pack) -> set[Rule]:
        awaited = set()
        for rule in (*pack.rules, *(pricing.rule for pricing in pack.pricings)):
            file = self._file(source_of(rule).name)
            self._loaded.add(file)
            # A fact that always holds has nothing to match.
            if file in self._watched and (rule.facts or rule.absences):
                if (key := (file, rule.node.offset)) not in self.rules:
                    self.rules[key], self._texts[file] = rule.name, rule.node.source.text
                if key not in self._fired:
                    awaited.add(rule)
        return awaited

    def note_fired(self, rules: set[Rule]) -> None:
        self._fired.update(map(self._key, rules))

    def never_applying(self) -> list[Diagnostic]:
        """Only a test can show that an attribute which no format names does occur."""
        return [self._warnings[key] for key in sorted(self._warnings.keys() - self._fired)]

    def unfired(self) -> Iterator[Diagnostic]:
        for file, offset in sorted(self.rules.keys() - self._fired):
            source = Source(self._watched[file], self._texts[file])
            message = f"the rule '{self.rules[file, offset]}' never fired"
            yield diagnose(source, offset, "warning", "unfired-rule", message)

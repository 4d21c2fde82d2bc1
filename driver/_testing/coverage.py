"""Notes which rules the tests have made match."""

import os
from collections.abc import Iterator

from eggcrate._testing.discovery import name_if_built_in
from eggcrate.backend.engine.library import Library
from eggcrate.backend.engine.rule import Rule
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.source import Source


class Coverage:
    """Which rules of the watched files have matched. A rule is known by its file and its place."""

    def __init__(self) -> None:
        self.rules: dict[tuple[str, int], Rule] = {}
        self._fired: set[tuple[str, int]] = set()
        self._watched: dict[str, str] = {}
        self._loaded: set[str] = set()
        self._files: dict[str, str] = {}

    @staticmethod
    def _identity(file: str) -> str:
        return name_if_built_in(file) or os.path.realpath(file)

    def watch(self, file: str) -> None:
        self._watched[self._identity(file)] = file

    def has_loaded(self, file: str) -> bool:
        return self._identity(file) in self._loaded

    def _key(self, rule: Rule) -> tuple[str, int]:
        name = rule.node.source.name
        if name not in self._files:
            self._files[name] = self._identity(name) if os.path.isfile(name) else name
        return self._files[name], rule.node.offset

    def note_rules(self, library: Library) -> set[Rule]:
        """Return the watched rules that have not fired yet."""
        packs = (library.built_in, library.rewrites, library.user)
        rules = [r for pack in packs for r in (*pack.rules, *(p.rule for p in pack.pricings))]
        self._loaded |= {self._key(rule)[0] for rule in rules}
        # A fact that always holds has nothing to match.
        watched = [r for r in rules if self._key(r)[0] in self._watched and (r.facts or r.absences)]
        for rule in watched:
            self.rules.setdefault(self._key(rule), rule)
        return {rule for rule in watched if self._key(rule) not in self._fired}

    def note_fired(self, rules: set[Rule]) -> None:
        self._fired.update(map(self._key, rules))

    def unfired(self) -> Iterator[Diagnostic]:
        for key, rule in sorted(self.rules.items(), key=lambda item: item[0]):
            if key not in self._fired:
                source = Source(self._watched[key[0]], rule.node.source.text)
                message = f"the rule '{rule.name}' never fired"
                yield diagnose(source, rule.node.offset, "warning", "unfired-rule", message)

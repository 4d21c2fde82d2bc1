"""Skims the built-in rules for the tables they name. Only one that can match is ever translated.

Tests check these rules. A user's are checked at once, so that no fault stays hidden.
"""

import re
from collections.abc import Iterable
from typing import Any

from eggcrate.backend.engine.language.modules import Pack, add_rules, load_pack
from eggcrate.backend.engine.language.rule import Footprint, Rule
from eggcrate.backend.engine.language.sexpr import Node, read_nodes
from eggcrate.backend.engine.language.symbols import Namespace, Table
from eggcrate.frontend.source import Source

_PROSE = r'"(?:[^"\\]|\\.)*+"|;[^\r\n]*+'
_GAP = r"(?:\s++|;[^\r\n]*+)*+"


def _list(depth: int) -> str:
    return rf'\((?:[^()";]++|{_PROSE}{f"|{_list(depth - 1)}" if depth else ""})*+\)'


_COMMAND = re.compile(rf"{_GAP}({_list(8)})")
_RULE = re.compile(r"\(rule\s")
_PART = re.compile(rf"{_PROSE}|\(not\s+\(([^\s()]+)|\(([^\s()]+)")


class _Deferred(Rule):
    def __init__(self, source: Source, span: tuple[int, int], namespace: Namespace) -> None:
        self.source, self.span, self._namespace = source, span, namespace

    def __getattr__(self, name: str) -> Any:
        if name not in Rule.__dataclass_fields__:
            raise AttributeError(name)
        pack = Pack(self._namespace)
        add_rules(read_nodes(self.source, *self.span)[0], pack)
        vars(self).update(vars(pack.rules[0]))
        return vars(self)[name]


def load_lazily(sources: Iterable[Source], namespace: Namespace) -> Pack:
    eager: list[Node] = []
    skimmed: list[tuple[_Deferred, str, str]] = []
    places: dict[str, int] = {}
    for source in sources:
        places[source.name] = len(places)
        text, end = source.text, source.start
        while command := _COMMAND.match(text, end):
            start, end = command.span(1)
            facts = _RULE.match(text, start) and _COMMAND.match(text, start + len("(rule"))
            # What a union merges is known only from its sorts.
            if facts and "(union" not in command[1]:
                rule = _Deferred(source, (start, end), namespace)
                skimmed.append((rule, facts[1], text[facts.end() : end]))
            else:
                eager += read_nodes(source, command.start(), end)
        eager += read_nodes(source, end)
    pack = load_pack([eager], namespace)
    order = {rule: (places[rule.node.source.name], rule.node.offset) for rule in pack.rules}
    tables = (namespace.schema.tables if namespace.schema else {}) | namespace.tables
    for rule, facts_text, actions_text in skimmed:
        rule.footprint = _footprint(facts_text, actions_text, tables)
        order[rule] = places[rule.source.name], rule.span[0]
    pack.rules = sorted(order, key=order.__getitem__)
    return pack


def _footprint(facts: str, actions: str, tables: dict[str, Table]) -> Footprint:
    def known(names: Iterable[str]) -> list[Table | str]:
        return [tables.get(name, name) for name in names if name in tables or "." in name]

    found = _PART.findall(facts)
    reads, absent = known(name for _, name in found), known(name for name, _ in found)
    return Footprint(reads, absent, known(name for _, name in _PART.findall(actions)), ())

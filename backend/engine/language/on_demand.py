"""Translates only those rewrites of a module that a program's operations can lead to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from threading import Lock

from eggcrate.backend.engine.language.commands import Pack, add_rules
from eggcrate.backend.engine.language.modules import Module
from eggcrate.backend.engine.language.sexpr import Node

_PATTERNS = ("rewrite", "refine", "cost")


class OnDemand:
    """A command needs the operations and the private tables that it matches, and gives the rest."""

    def __init__(self, module: Module) -> None:
        ((self._namespace, self._commands),) = module.parts
        self._translated: dict[int, Pack] = {}
        self._lock = Lock()
        self._needs = [{*self._needed(command)} for command in self._commands]
        self._readers = defaultdict(list)
        for index, needs in enumerate(self._needs):
            for name in needs:
                self._readers[name].append(index)

    def _needed(self, command: Node) -> Iterator[str]:
        words = [item.text for item in command.items]
        if ":inline" in words or command.head not in ("rule", *_PATTERNS):
            return
        terms = [command.items[1]] if command.head in _PATTERNS else []
        facts = command.items[words.index(":when") + 1].items if ":when" in words else ()
        for fact in command.items[1].items if command.head == "rule" else facts:
            if fact.head != "not":  # As a fact, the name of an operation is a relation.
                terms += fact.items[1:] if "." in fact.head else [fact]
        yield from (n for n in _heads(terms) if "." in n or n in self._namespace.tables)

    def whole(self) -> Pack:
        return self._pack(range(len(self._commands)))

    def reachable(self, operations: Iterable[str]) -> Pack:
        missing = [len(needs) for needs in self._needs]
        chosen = [index for index, count in enumerate(missing) if not count]
        given: set[str] = set()

        def give(names: Iterable[str]) -> None:
            for name in {*names} - given:
                given.add(name)
                for index in self._readers.get(name, ()):
                    missing[index] -= 1
                    chosen.extend([index] * (not missing[index]))

        give(operations)
        for index in chosen:
            command = self._commands[index]
            give(_heads([command]) if command.head not in ("datatype", "cost") else ())
        return self._pack(sorted(chosen))

    def _pack(self, indices: Iterable[int]) -> Pack:
        pack = Pack(self._namespace, [self._namespace])
        with self._lock:
            for index in indices:
                if index not in self._translated:
                    own = Pack(self._namespace)
                    add_rules(self._commands[index], self._namespace, own)
                    self._translated[index] = own
                part = self._translated[index]
                pack.rules += part.rules
                pack.pricings += part.pricings
                pack.costs |= part.costs
        return pack


def _heads(nodes: Iterable[Node]) -> Iterator[str]:
    pending = [*nodes]
    while pending:
        if items := pending.pop().items:
            yield items[0].text
            pending += items

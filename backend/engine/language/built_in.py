"""Loads the built-in rules. They are skimmed, and only one that can match is ever translated.

Both steps are cached on disk. Tests check these rules. A user's are checked at once, so that no
fault stays hidden.
"""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from eggcrate import rules
from eggcrate.backend.engine.language.bindings import substituted
from eggcrate.backend.engine.language.commands import Pack, add_rules
from eggcrate.backend.engine.language.dependencies import Dependencies
from eggcrate.backend.engine.language.modules import Module, exported, link, load
from eggcrate.backend.engine.language.on_demand import OnDemand
from eggcrate.backend.engine.language.rule import Absence, Footprint, Mention, Rule, name_of
from eggcrate.backend.engine.language.sexpr import PROSE, Node, read_nodes
from eggcrate.backend.engine.language.symbols import (
    Namespace,
    Sort,
    Table,
    documentation,
    plain_name,
)
from eggcrate.frontend.caching import locked_cache
from eggcrate.frontend.disk_cache import FRONT_END, Entry, Memo
from eggcrate.frontend.source import Source

# Our files begin each rule and each relation on a line of its own, and indent the rest of a rule.
_COMMAND = re.compile(
    r"\n((?:;.*\n)*+)(?:(\(rule .*+(?:\n .*+)*+)|(\(relation (\S+) \(([^()]*)\)( :guard)?\))$)",
    re.MULTILINE,
)
_PART = re.compile(rf"{PROSE}|\(not\s+\(([^\s()]+)|\(([^\s()]+)")
# What a union merges is known only from its sorts, and an aggregate makes two rules.
_UNSKIMMABLE = re.compile(r"\(union|:argm|:inline")
# The folders whose files decide what the built-in rules become.
_SOURCES = (str(rules.FOLDER), os.path.dirname(__file__), FRONT_END)
# The parts of a rule that suffice to run it.
_RUNNABLE = ("facts", "actions", "reads", "writes", "absences")


class BuiltIn(NamedTuple):
    schema: Pack
    # Each comes after those that it imports.
    modules: list[Module]
    analyses: Pack
    dependencies: Dependencies


def built_in_name(path: Path) -> str:
    return f"rules/{path.relative_to(rules.FOLDER).as_posix()}"


def _sources(paths: Iterable[Path]) -> list[Source]:
    return [Source.decode(built_in_name(path), path.read_bytes()) for path in paths]


def _linked(name: str, paths: Iterable[Path], namespace: Namespace) -> Module:
    sources = _sources(paths)
    commands = [command for source in sources for command in read_nodes(source)]
    return link([Module(name, namespace, sources, commands)])[0]


@locked_cache()
def loaded() -> BuiltIn:
    entry = Entry("rules", *_SOURCES)
    found: BuiltIn | None = entry.load()
    if found is None:
        root = _linked("schema", rules.SCHEMA, Namespace.root())
        schema = load([root], root.namespace)
        modules, pack = _analyses(schema)
        found = BuiltIn(schema, modules, pack, Dependencies(pack.rules))
        if entry.is_writable():
            found.dependencies.find_all()
            entry.save(found)
    return found


@locked_cache()
def _translations() -> Memo:
    return Memo("translations", *_SOURCES)


@locked_cache()
def rewrites() -> OnDemand:
    namespace = Namespace("rewrites::", loaded().schema.namespace)
    return OnDemand(_linked("rewrites", rules.rewrites(), namespace))


def _analyses(schema: Pack) -> tuple[list[Module], Pack]:
    public = Namespace(schema=schema.namespace)
    modules, skimmed = list[Module](), list[_Deferred]()
    for name, paths in rules.modules().items():
        module = Module(name, public.sibling(f"{name.removesuffix('.egg')}::"), _sources(paths))
        modules.append(module)
        lets = list[Node]()
        skimmed += (rule for source in module.sources for rule in _skim(source, module, lets))
        lets += (command for command in module.commands if command.head == "let")
    linked = link(modules)
    pack = load(modules, exported(modules, public))
    order = {rule: (rule.node.source.name, rule.node.offset) for rule in pack.rules}
    order |= {rule: (rule.source.name, rule.span[0]) for rule in skimmed}
    pack.rules = sorted(order, key=order.__getitem__)
    return linked, pack


class _Deferred(Rule):
    def __init__(
        self,
        source: Source,
        span: tuple[int, int, int],
        namespace: Namespace,
        lets: list[Node],
        footprint: Footprint | None = None,
    ) -> None:
        """The span has the offsets of the rule, of its actions and of its end."""
        self.source, self.span, self._namespace, self._lets = source, span, namespace, lets
        if footprint:
            self.footprint = footprint

    def __reduce__(self) -> tuple[Any, ...]:
        return _Deferred, (self.source, self.span, self._namespace, self._lets, self.footprint)

    def __getattr__(self, name: str) -> Any:
        if name not in Rule.__dataclass_fields__:
            raise AttributeError(name)
        key = f"{self.source.name}:{self.span[0]}"
        if name in _RUNNABLE and (known := _translations().get(key)):
            self._recall(*known)
        else:
            self._translate()
            if name in _RUNNABLE and (known := self._as_data()):
                _translations().put(key, known)
        return vars(self)[name]

    def _translate(self) -> None:
        pack = Pack(self._namespace)
        commands = [*self._lets, *read_nodes(self.source, *self.span[::2])]
        add_rules(substituted(commands, self._namespace)[-1], self._namespace, pack)
        vars(self).update(vars(pack.rules[0]))

    def _as_data(self) -> tuple[Any, ...] | None:
        """Spell what a run needs by names, unless an inlined rule has brought in foreign ones."""
        namespace, absences = self._namespace, self.absences
        tables = (*self.reads, *self.writes, *(each.table for each in absences))
        if any(namespace.find(plain_name(table)) is not table for table in tables):
            return None
        if any(each.node.source is not self.source for each in absences):
            return None
        reads, writes = ([*map(plain_name, each)] for each in (self.reads, self.writes))
        absent = [(plain_name(a.table), a.cells, [*a.keys], a.node.offset) for a in absences]
        return self.facts, self.actions, reads, writes, absent

    def _recall(
        self, facts: list[str], actions: list[str], reads: Any, writes: Any, absent: Any
    ) -> None:
        find: Any = self._namespace.find
        absences = []
        for name, cells, keys, offset in absent:
            sorts = dict(zip(cells, find(name).inputs, strict=True))
            node = Node(self.source, offset)
            absences.append(Absence(find(name), cells, {key: sorts[key] for key in keys}, node))
        self.facts, self.actions, self.absences = facts, actions, absences
        self.reads, self.writes = [*map(find, reads)], [*map(find, writes)]

    def _known(self, names: Iterable[str]) -> Sequence[Mention]:
        found = (name if "." in name else name and self._namespace.declared(name) for name in names)
        return tuple(filter(None, found))

    @cached_property
    def footprint(self) -> Footprint:
        facts = _PART.findall(self.source.text, self.span[0] + 1, self.span[1])
        reads = self._known(name for _, name in facts)
        if any(isinstance(table, Table) and table.inlined for table in reads):
            return super().footprint
        return Footprint(reads, self._known(name for name, _ in facts if name))

    def outputs(self) -> set[str | Sort]:
        actions = _PART.findall(self.source.text, *self.span[1:])
        return {*map(name_of, self._known(name for _, name in actions))}


def source_of(rule: Rule) -> Source:
    """Return a rule's file, without translating it."""
    return rule.source if isinstance(rule, _Deferred) else rule.node.source


class _DeferredRelation(Table):
    def __init__(self, source: Source, command: re.Match[str], namespace: Namespace) -> None:
        self.name, self.kind, self.output = namespace.prefix + command[4], "relation", None
        self.is_guard = bool(command[6])
        self._source, self._span, self._namespace = source, command.span(), namespace
        self._sort_names = command[5]

    @cached_property
    def inputs(self) -> Sequence[Sort]:  # type: ignore[override]
        return [*filter(None, map(self._namespace.find_sort, self._sort_names.split()))]

    @cached_property
    def node(self) -> Node:  # type: ignore[override]
        return read_nodes(self._source, *self._span)[0]

    @cached_property
    def columns(self) -> Sequence[str]:  # type: ignore[override]
        return documentation(self.node, plain_name(self), self.inputs)[0]

    @cached_property
    def summary(self) -> str:  # type: ignore[override]
        return documentation(self.node, plain_name(self), self.inputs)[1]


def _skim(source: Source, module: Module, lets: list[Node]) -> Iterable[_Deferred]:
    """Yield the rules that can wait, declare the relations, and give the module all else."""
    text, end, namespace = source.text, source.start, module.namespace
    for command in _COMMAND.finditer(text):
        if command[2] and _UNSKIMMABLE.search(command[2]):
            continue
        if text.find("(", end, command.start()) >= 0:
            module.commands += read_nodes(source, end, command.start())
        end = command.end()
        if command[2]:
            start = command.start(2)
            actions = text.index("((", start + len("(rule ("), end)
            yield _Deferred(source, (start, actions, end), namespace, lets)
        else:
            namespace.tables[command[4]] = _DeferredRelation(source, command, namespace)
    module.commands += read_nodes(source, end)

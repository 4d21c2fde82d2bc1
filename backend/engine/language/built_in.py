"""Loads the built-in rules. They are skimmed, and only one that can match is ever translated.

Tests check these rules. A user's are checked at once, so that no fault stays hidden.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from eggcrate import rules
from eggcrate.backend.engine.language.bindings import substituted
from eggcrate.backend.engine.language.commands import Pack, add_rules
from eggcrate.backend.engine.language.modules import Module, exported, link, load
from eggcrate.backend.engine.language.on_demand import OnDemand
from eggcrate.backend.engine.language.rule import Footprint, Mention, Rule, name_of
from eggcrate.backend.engine.language.sexpr import Node, read_nodes
from eggcrate.backend.engine.language.symbols import Namespace, Sort, Table, documentation
from eggcrate.frontend.caching import locked_cache
from eggcrate.frontend.source import Source

_PROSE = r'"(?:[^"\\]|\\.)*+"|;[^\r\n]*+'
# Our files begin each rule and each relation on a line of its own, and indent the rest of a rule.
_COMMAND = re.compile(
    r"\n((?:;.*\n)*+)(?:(\(rule .*+(?:\n .*+)*+)|(\(relation (\S+) \(([^()]*)\)( :guard)?\))$)",
    re.MULTILINE,
)
_PART = re.compile(rf"{_PROSE}|\(not\s+\(([^\s()]+)|\(([^\s()]+)")
# What a union merges is known only from its sorts, and an aggregate makes two rules.
_UNSKIMMABLE = re.compile(r"\(union|:argm|:inline")


def built_in_name(path: Path) -> str:
    return f"rules/{path.relative_to(rules.FOLDER).as_posix()}"


def _sources(paths: Iterable[Path]) -> list[Source]:
    return [Source.decode(built_in_name(path), path.read_bytes()) for path in paths]


def _linked(name: str, paths: Iterable[Path], namespace: Namespace) -> Module:
    sources = _sources(paths)
    commands = [command for source in sources for command in read_nodes(source)]
    return link([Module(name, namespace, sources, commands)])[0]


@locked_cache()
def schema() -> Pack:
    module = _linked("schema", rules.SCHEMA, Namespace.root())
    return load([module], module.namespace)


@locked_cache()
def rewrites() -> OnDemand:
    namespace = Namespace("rewrites::", schema().namespace)
    return OnDemand(_linked("rewrites", rules.rewrites(), namespace))


@locked_cache()
def analyses() -> tuple[list[Module], Pack]:
    """Return the modules in the order of their imports, and all their rules."""
    public = Namespace(schema=schema().namespace)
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
        self, source: Source, span: tuple[int, int, int], namespace: Namespace, lets: list[Node]
    ) -> None:
        """The span has the offsets of the rule, of its actions and of its end."""
        self.source, self.span, self._namespace, self._lets = source, span, namespace, lets

    def __getattr__(self, name: str) -> Any:
        if name not in Rule.__dataclass_fields__:
            raise AttributeError(name)
        pack = Pack(self._namespace)
        commands = [*self._lets, *read_nodes(self.source, *self.span[::2])]
        add_rules(substituted(commands, self._namespace)[-1], self._namespace, pack)
        vars(self).update(vars(pack.rules[0]))
        return vars(self)[name]

    def _known(self, names: Iterable[str]) -> list[Mention]:
        found = (name if "." in name else name and self._namespace.declared(name) for name in names)
        return [each for each in found if each]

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
        self._source, self._command, self._namespace = source, command, namespace

    def __getattr__(self, name: str) -> Any:
        if name == "inputs":
            sorts = map(self._namespace.find_sort, self._command[5].split())
            self.inputs = [sort for sort in sorts if sort]
        elif name in ("node", "columns", "summary"):
            (self.node,) = read_nodes(self._source, *self._command.span())
            self.columns, self.summary = documentation(self.node, self._command[4], self.inputs)
        else:
            raise AttributeError(name)
        return vars(self)[name]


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

"""Loads the built-in rules. They are skimmed, and only one that can match is ever translated.

Tests check these rules. A user's are checked at once, so that no fault stays hidden.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from eggcrate import rules
from eggcrate.backend.engine.language.commands import Pack, add_rules
from eggcrate.backend.engine.language.modules import Module, exported, link, load
from eggcrate.backend.engine.language.rule import Footprint, Mention, Rule, name_of
from eggcrate.backend.engine.language.sexpr import read_nodes
from eggcrate.backend.engine.language.symbols import Namespace, Sort, Table
from eggcrate.frontend.caching import locked_cache
from eggcrate.frontend.source import Source

_PROSE = r'"(?:[^"\\]|\\.)*+"|;[^\r\n]*+'
_GAP = r"(?:\s++|;[^\r\n]*+)*+"


def _list(depth: int) -> str:
    return rf'\((?:[^()";]++|{_PROSE}{f"|{_list(depth - 1)}" if depth else ""})*+\)'


_COMMAND = re.compile(rf"{_GAP}({_list(8)})")
_RULE = re.compile(r"\(rule\s")
_PART = re.compile(rf"{_PROSE}|\(not\s+\(([^\s()]+)|\(([^\s()]+)")
# What a union merges is known only from its sorts, and an aggregate makes two rules.
_UNSKIMMABLE = re.compile(r"\(union|:argm|:inline")


def built_in_name(path: Path) -> str:
    return f"rules/{path.relative_to(rules.FOLDER).as_posix()}"


def _sources(paths: Iterable[Path]) -> list[Source]:
    return [Source.decode(built_in_name(path), path.read_bytes()) for path in paths]


def _load_whole(name: str, paths: Iterable[Path], namespace: Namespace) -> Pack:
    sources = _sources(paths)
    commands = [command for source in sources for command in read_nodes(source)]
    return load(link([Module(name, namespace, sources, commands)]), namespace)


@locked_cache()
def schema() -> Pack:
    return _load_whole("schema", rules.SCHEMA, Namespace.root())


@locked_cache()
def rewrites() -> Pack:
    return _load_whole("rewrites", rules.rewrites(), Namespace("rewrites::", schema().namespace))


@locked_cache()
def analyses() -> tuple[list[Module], Pack]:
    """Return the modules in the order of their imports, and all their rules."""
    public = Namespace(schema=schema().namespace)
    modules, skimmed = list[Module](), list[_Deferred]()
    for name, paths in rules.modules().items():
        module = Module(name, public.sibling(f"{name.removesuffix('.egg')}::"), _sources(paths))
        modules.append(module)
        skimmed += (rule for source in module.sources for rule in _skim(source, module))
    linked = link(modules)
    pack = load(modules, exported(modules, public))
    order = {rule: (rule.node.source.name, rule.node.offset) for rule in pack.rules}
    order |= {rule: (rule.source.name, rule.span[0]) for rule in skimmed}
    pack.rules = sorted(order, key=order.__getitem__)
    return linked, pack


class _Deferred(Rule):
    def __init__(self, source: Source, span: tuple[int, int, int], namespace: Namespace) -> None:
        """The span has the offsets of the rule, of its actions and of its end."""
        self.source, self.span, self._namespace = source, span, namespace

    def __getattr__(self, name: str) -> Any:
        if name not in Rule.__dataclass_fields__:
            raise AttributeError(name)
        pack = Pack(self._namespace)
        add_rules(read_nodes(self.source, *self.span[::2])[0], self._namespace, pack)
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


def _skim(source: Source, module: Module) -> Iterable[_Deferred]:
    """Yield the rules that can wait, and give the module all other commands."""
    text, end = source.text, source.start
    while command := _COMMAND.match(text, end):
        start, end = command.span(1)
        facts = _RULE.match(text, start) and _COMMAND.match(text, start + len("(rule"))
        if facts and not _UNSKIMMABLE.search(command[1]):
            yield _Deferred(source, (start, facts.end(), end), module.namespace)
        else:
            module.commands += read_nodes(source, command.start(), end)
    module.commands += read_nodes(source, end)

"""Links rule files into modules. A module is a folder whose `module.egg` imports and exports."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, TypeVar

from eggcrate.backend.engine.language import bindings, components
from eggcrate.backend.engine.language.commands import Pack, add_rules, declare
from eggcrate.backend.engine.language.sexpr import Node, RuleError, read_nodes
from eggcrate.backend.engine.language.symbols import (
    USER,
    Declared,
    Namespace,
    Sort,
    Table,
    plain_name,
)
from eggcrate.frontend.diagnostics import suggestion
from eggcrate.frontend.source import Source

if TYPE_CHECKING:
    from eggcrate.backend.engine.language.pdl.rules import PatternRules

MANIFEST = "module.egg"
PDL_SUFFIXES = (".pdl", ".mlir")
_DEEPEST_INSTANCE, _MOST_INSTANCES = 16, 1000
_Item = TypeVar("_Item", Sort, Table)


@dataclass(eq=False)
class Module:
    """Files that share their names, in any order. Those outside any module have the name ""."""

    name: str
    namespace: Namespace
    sources: list[Source] = field(default_factory=list)
    commands: list[Node] = field(default_factory=list)
    imports: list["Module"] = field(default_factory=list)
    exports: dict[str, Declared] = field(default_factory=dict)
    # Its rules and facts, and those of its instances of components, with the names that they see.
    parts: list[tuple[Namespace, list[Node]]] = field(default_factory=list)
    patterns: list["PatternRules"] = field(default_factory=list)


def is_linkage(command: Node) -> bool:
    """A row has literals, so a relation of the user's may still be called `import` or `export`."""
    names = command.items[1:]
    is_bare = (name.text[:1].isalpha() and name.text not in ("true", "false") for name in names)
    return command.head in ("import", "export", "instance") and bool(names) and all(is_bare)


def listed(commands: Iterable[Node], head: str) -> list[Node]:
    """Return the names that are imported, or those that are exported."""
    found = (each for each in commands if each.head == head and is_linkage(each))
    return [name for each in found for name in each.items[1:]]


def user_modules(sources: Sequence[Source], public: Namespace) -> list[Module]:
    modules = {"": Module("", public.sibling(USER))}
    commands = {source: _commands(source, modules[""]) for source in sources}
    folders = {source: os.path.dirname(os.path.realpath(source.name)) for source in sources}
    manifests = (s for s in sources if os.path.basename(s.name) == MANIFEST)
    named = {folders[each] for each in manifests if any(map(is_linkage, commands[each]))}
    for source in sources:
        folder = (
            folders[source] if folders[source] in named and source.name.endswith(".egg") else ""
        )
        if folder not in modules:  # A folder's name may be any text, so egglog gets a number.
            namespace = public.sibling(f"{USER}{len(modules)}::")
            modules[folder] = Module(os.path.basename(folder), namespace)
        modules[folder].sources.append(source)
        modules[folder].commands += commands[source]
    return [*modules.values()]


def _commands(source: Source, outside: Module) -> list[Node]:
    """PDL declares no names, so it belongs to no module."""
    if source.name.endswith(".pdll"):
        raise RuleError(source, 0, "this is PDLL; compile it with `mlir-pdll -x mlir -o FILE.pdl`")
    if not source.name.endswith(PDL_SUFFIXES):
        return read_nodes(source)
    from eggcrate.backend.engine.language.pdl.patterns import read_patterns
    from eggcrate.backend.engine.language.pdl.rules import PatternRules

    patterns = [PatternRules(each, outside.namespace) for each in read_patterns(source)]
    outside.patterns += patterns
    return [command for each in patterns for command in each.commands]


def link(modules: Sequence[Module], built_in: Sequence[Module] = ()) -> list[Module]:
    """Declare the names of each module. Return the modules, each after those that it imports."""
    for module in modules:
        others = [each for each in modules if each is not module]
        module.imports = [_find(n, others, built_in) for n in listed(module.commands, "import")]
    try:
        order = [*TopologicalSorter({each: each.imports for each in modules}).static_order()]
    except CycleError as error:
        first, second, *_ = cycle = error.args[1][::-1]
        name = listed(first.commands, "import")[first.imports.index(second)]
        raise name.error(f"imports form a cycle: {' -> '.join(m.name for m in cycle)}") from None
    order = [each for each in order if each not in built_in]
    for module in order:
        for name, other in zip(listed(module.commands, "import"), module.imports, strict=True):
            _import(module, other, name)
        _declare(module, module.namespace, bindings.substituted(module.commands, module.namespace))
        for name in listed(module.commands, "export"):
            _export(module, name)
    return order


def _declare(
    module: Module, namespace: Namespace, commands: Sequence[Node], depth: int = 0
) -> None:
    plain = [each for each in commands if not (is_linkage(each) or components.is_definition(each))]
    declare(plain, namespace)
    module.parts.append((namespace, plain))
    for command in filter(components.is_definition, commands):
        components.define(command, namespace)
    for command in (each for each in commands if each.head == "instance" and is_linkage(each)):
        if depth == _DEEPEST_INSTANCE or len(module.parts) > _MOST_INSTANCES:
            raise command.error("these instances never end, or are too many")
        _declare(module, *components.instantiate(command, namespace), depth + 1)


def _find(name: Node, *choices: Sequence[Module]) -> Module:
    for modules in choices:
        if found := [each for each in modules if each.name == name.text]:
            if found[1:]:
                raise name.error(f"two of the loaded modules are called '{name.text}'")
            return found[0]
    hint = suggestion(name.text, (each.name for modules in choices for each in modules))
    advice = f"; a module is a folder of that name with a {MANIFEST}"
    raise name.error(f"unknown module '{name.text}'{hint or advice}")


def _import(module: Module, other: Module, place: Node) -> None:
    for name, item in other.exports.items():
        if module.namespace.imported.setdefault(name, item) is not item:
            raise place.error(f"'{name}' is exported by '{other.name}' and by an earlier import")


def _export(module: Module, name: Node) -> None:
    """A datatype brings its constructors."""
    namespace = module.namespace
    kinds = namespace.tables, namespace.sorts, namespace.components
    item = next((each[name.text] for each in kinds if name.text in each), None)
    if not module.name:
        raise name.error(f"only a module can export; say so in the {MANIFEST} of its folder")
    if item is None:
        hint = suggestion(name.text, [*namespace.tables, *namespace.sorts])
        raise name.error(f"this module declares no '{name.text}'{hint}")
    module.exports[name.text] = item
    if isinstance(item, Sort):
        made = (each for each in namespace.tables.items() if each[1].kind == "constructor")
        module.exports |= {text: table for text, table in made if table.output is item}


def load(modules: Sequence[Module], view: Namespace) -> Pack:
    """Translate the rules of linked modules. Questions will find their tables through the view."""
    parts = [part for module in modules for part in module.parts]
    pack = Pack(view, [namespace for namespace, _ in parts])
    pack.patterns = [each for module in modules for each in module.patterns]
    for namespace, commands in parts:
        for command in commands:
            add_rules(command, namespace, pack)
    for rule in pack.rules:
        if foreign := [t for t in rule.writes if t.inlined and t.inlined[0] is not rule.node]:
            name = plain_name(foreign[0])
            raise rule.node.error(f"'{name}' is inlined, so no other rule can add to it")
    return pack


def exported(modules: Sequence[Module], public: Namespace) -> Namespace:
    """Return a view of what the modules export."""
    view = public.sibling("view::")
    for module in modules:
        for name, item in module.exports.items():
            if view.imported.setdefault(name, item) is not item:
                names = listed(module.commands, "export")
                place = next((each for each in names if each.text == name), names[0])
                first = next(each for each in modules if name in each.exports)
                raise place.error(f"'{name}' is exported by '{first.name}' and by '{module.name}'")
    return view


def declared(modules: Sequence[Module], public: Namespace) -> Namespace:
    """Return a view of all that the modules declare. A name that clashes is `module/name`."""
    view = public.sibling("view::")
    view.imported = {n: item for each in modules for n, item in each.namespace.imported.items()}
    view.sorts = _merged(modules, public, lambda namespace: namespace.sorts)
    view.tables = _merged(modules, public, lambda namespace: namespace.tables)
    return view


def _merged(
    modules: Sequence[Module], public: Namespace, part: Callable[[Namespace], Mapping[str, _Item]]
) -> dict[str, _Item]:
    namespaces = (public.schema or public, *(each.namespace for each in modules))
    counts = Counter(name for each in namespaces for name in part(each))
    return {
        f"{each.name}/{name}" if each.name and counts[name] > 1 else name: item
        for each in modules
        for name, item in part(each.namespace).items()
    }

"""Loads rule files. The built-in ones and a user's go through the same door."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from eggcrate.backend.engine.rule import Rule, Translator
from eggcrate.backend.engine.sexpr import Node, read_nodes
from eggcrate.backend.engine.tables import Namespace, Sort
from eggcrate.frontend.diagnostics import suggestion
from eggcrate.frontend.source import Source

_USAGE = {
    "sort": "(sort Name) or (sort Name (Set Sort))",
    "datatype": "(datatype Name (constructor Sort...)...)",
    "relation": "(relation name (Sort...))",
    "function": "(function name (Sort...) Sort :merge expression)",
    "constructor": "(constructor name (Sort...) Sort)",
    "ruleset": "(ruleset name)",
    "rule": "(rule (fact...) (action...))",
}


@dataclass
class Pack:
    """Files that are loaded together. They share their names, in any order."""

    namespace: Namespace
    rules: list[Rule] = field(default_factory=list)


def load_pack(sources: Iterable[Source], namespace: Namespace) -> Pack:
    commands = [node for source in sources for node in read_nodes(source)]
    for node in commands:
        node.as_list("a command")
        if node.head == "datatype" or (node.head == "sort" and len(node.items) == 2):
            namespace.declare_sort(_parts(node, 1, has_more=node.head == "datatype")[0][0])
    for node in commands:
        if node.head == "sort" and len(node.items) != 2:
            namespace.declare_sort(*_parts(node, 2)[0])
    for node in commands:
        _declare_tables(node, namespace)
    rules = (_rule(node, namespace) for node in commands)
    return Pack(namespace, [rule for rule in rules if rule])


def _parts(
    node: Node, count: int, options: Collection[str] = (), has_more: bool = False
) -> tuple[Sequence[Node], dict[str, Node]]:
    """Split a command into `count` arguments and its `:option value` pairs."""
    arguments, rest = node.items[1 : count + 1], node.items[count + 1 :]
    if has_more:
        rest = ()
    if len(arguments) < count or len(rest) % 2 or any(key.text not in options for key in rest[::2]):
        raise node.error(f"expected {_USAGE[node.head]}")
    return arguments, {key.text: value for key, value in zip(rest[::2], rest[1::2], strict=True)}


def _declare_tables(node: Node, namespace: Namespace) -> None:
    if node.head == "relation":
        name, inputs = _parts(node, 2)[0]
        namespace.declare_table("relation", node, name, inputs.as_list("sorts"))
    elif node.head == "function":
        (name, inputs, output), options = _parts(node, 3, [":merge"])
        if not options:
            raise node.error(f"expected {_USAGE['function']}")
        sort = namespace.sort(output)
        table = namespace.declare_table("function", node, name, inputs.as_list("sorts"), sort)
        table.merge = f":merge {Translator(namespace).merge(options[':merge'])}"
    elif node.head == "constructor":
        name, inputs, output = _parts(node, 3)[0]
        sort = _own_sort(output, namespace)
        namespace.declare_table("constructor", node, name, inputs.as_list("sorts"), sort)
    elif node.head == "datatype":
        sort = namespace.sort(node.items[1])
        for variant in node.items[2:]:
            if not variant.head:
                raise variant.error(f"expected {_USAGE['datatype']}")
            name, *sorts = variant.items
            namespace.declare_table("constructor", variant, name, sorts, sort)


def _own_sort(node: Node, namespace: Namespace) -> Sort:
    sort = namespace.sort(node)
    if node.text not in namespace.sorts:
        raise node.error("a constructor can only make terms of your own sorts")
    return sort


def _rule(node: Node, namespace: Namespace) -> Rule | None:
    if node.head == "rule":
        # The order of rules follows from what they read and write, so a ruleset is only a label.
        (body, head), options = _parts(node, 2, [":name", ":ruleset"])
        name = options[":name"].text.strip('"') if ":name" in options else ""
        facts, actions = body.as_list("facts"), head.as_list("actions")
        return Translator(namespace).rule(node, name, facts, actions)
    if node.head in _USAGE:
        return None
    if node.head == "set" or namespace.find(node.head):
        return Translator(namespace).rule(node, "", [], [node])
    hint = suggestion(node.head, [*_USAGE, *namespace.names_near(node.head)])
    allowed = f"; a rule file holds facts and {', '.join(_USAGE)}"
    raise node.error(f"'{node.head}' is not allowed here{hint or allowed}")

"""Components: rules that are written once, and instantiated on the tables of each user."""

from collections.abc import Sequence

from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import Component, Namespace, Sort, Table
from eggcrate.frontend.diagnostics import counted, suggestion


def is_definition(command: Node) -> bool:
    return command.head == "component" and len(command.items) > 2 and not command.items[2].text


def define(command: Node, namespace: Namespace) -> None:
    _, name, parameters, *commands = command.items
    names = [each.as_name("a parameter") for each in parameters.items]
    namespace.components[namespace.claim(name)] = Component(names, commands, namespace)


def instantiate(command: Node, namespace: Namespace) -> tuple[Namespace, Sequence[Node]]:
    """The commands see the arguments, and else the names of the module that defines them."""
    _, name, *arguments = command.items
    visible = namespace.imported | namespace.components
    known = {text: each for text, each in visible.items() if isinstance(each, Component)}
    if name.text not in known:
        raise name.error(f"unknown component '{name.text}'{suggestion(name.text, known)}")
    parameters, commands, home = known[name.text]
    if len(arguments) != len(parameters):
        wanted = f"{counted(len(parameters), 'argument')} ({' '.join(parameters)})"
        raise command.error(f"'{name.text}' takes {wanted}, not {len(arguments)}")
    own = namespace.sibling(f"{namespace.unique_name('instance')}::")
    own.imported = home.imported | home.sorts | home.tables | home.components
    own.imported |= zip(parameters, (_argument(each, namespace) for each in arguments), strict=True)
    return own, commands


def _argument(node: Node, namespace: Namespace) -> Sort | Table:
    if found := namespace.find(node.as_name("a table or a sort")) or namespace.find_sort(node.text):
        return found
    hint = suggestion(node.text, namespace.names_near(node.text))
    raise node.error(f"unknown table or sort '{node.text}'{hint}")

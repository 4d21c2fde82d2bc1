"""`(let name term)` outside a rule: the term takes the place of the name."""

from collections.abc import Mapping, Sequence

from eggcrate.backend.engine.language.primitives import literal_sort
from eggcrate.backend.engine.language.sexpr import Node, walk
from eggcrate.backend.engine.language.symbols import Namespace

USAGE = "(let name term)"
# Their atoms name sorts, tables and modules.
_WITHOUT_TERMS = ("sort", "datatype", "relation", "ruleset", "import", "export", "instance")


def _is_binding(command: Node) -> bool:
    return command.head == "let"


def _replaced(node: Node, terms: Mapping[str, Node], depth: int = 0) -> Node:
    if node.text:
        return terms.get(node.text, node)
    if depth and node.head == "let" and node.items[1:] and node.items[1].text in terms:
        raise node.items[1].error(f"'{node.items[1].text}' is already the name of a term")
    kept = 2 if node.head in ("let", "function", "constructor") and not depth else 1
    items = tuple(
        item
        if (index < kept and item.text) or (index and node.items[index - 1].text == ":ruleset")
        else _replaced(item, terms, depth + 1)
        for index, item in enumerate(node.items)
    )
    is_same = all(new is old for new, old in zip(items, node.items, strict=True))
    return node if is_same else node._replace(items=items)


def _check_closed(term: Node, namespace: Namespace) -> None:
    """The value of an option may be a word of an enumeration."""
    for node in walk(term):
        pairs = zip(node.items, node.items[1:], strict=False)
        atoms = (item for before, item in pairs if not before.text.startswith(":"))
        for atom in (term,) if term.text else atoms:
            if atom.text and atom.text[0] != ":" and not literal_sort(atom.text, namespace):
                raise atom.error(f"no earlier 'let' defines '{atom.text}', and it has no variables")


def substituted(commands: Sequence[Node], namespace: Namespace) -> list[Node]:
    """A name holds from its `let` on, and in all other files of the module."""
    terms: dict[str, Node] = {}
    places: dict[str, Node] = {}
    for command in filter(_is_binding, commands):
        if len(command.items) != 3:
            raise command.error(f"expected {USAGE}")
        name = command.items[1]
        name._replace(text=name.text.removeprefix("$")).as_name("a name")
        if name.text in terms or name.text in ("_", "true", "false", "old", "new"):
            raise name.error(f"'{name.text}' is already declared")
        terms[name.text], places[name.text] = _replaced(command.items[2], terms), command
        _check_closed(terms[name.text], namespace)

    def visible(command: Node) -> dict[str, Node]:
        return {
            name: terms[name]
            for name, place in places.items()
            if place.source is not command.source or place.offset < command.offset
        }

    return [
        _replaced(each, visible(each)) if terms and each.head not in _WITHOUT_TERMS else each
        for each in commands
    ]

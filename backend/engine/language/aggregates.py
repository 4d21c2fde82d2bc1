"""Translates a rule with `:argmin` or `:argmax` into two: one finds the extremes, one acts."""

from collections.abc import Callable, Mapping, Sequence

from eggcrate.backend.engine.language.compile import Translator
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import ENTITIES, Sort, Table

OPTIONS = (":argmin", ":argmax", ":per")


def extreme_rules(
    matched: Callable[[], Translator], actions: Sequence[Node], options: Mapping[str, Node]
) -> list[Rule]:
    """Each item of the key has a function, from the group and the earlier items to its extreme."""
    given = [name for name in OPTIONS[:2] if name in options]
    if len(given) != 1:
        place = options[given[-1] if given else ":per"]
        raise place.error("expected either :argmin (key...) or :argmax (key...)")
    key = options[given[0]].as_list("the key")
    group = options[":per"].as_list("the variables") if ":per" in options else ()
    if not key:
        raise options[given[0]].error("the key needs a variable")
    finder, actor = matched(), matched()
    finder.rule.is_aggregate = True
    merge = f":merge ({given[0].removeprefix(':arg')} old new)"
    tables: list[Table] = []
    for translator in (finder, actor):
        columns = [_bound(translator, each) for each in group]
        for index, item in enumerate(key):
            text, sort = _ordered(translator, item)
            if translator is finder:
                name, sorts = finder.namespace.unique_name("extreme"), [s for _, s in columns]
                tables.append(Table(name, "function", sorts, sort, (), merge=merge, is_guard=True))
                finder.set(tables[index], [cell for cell, _ in columns], text)
            else:
                actor.look_up(tables[index], [cell for cell, _ in columns], text)
            columns.append((text, sort))
    return [finder.perform([]), actor.perform(actions)]


def _bound(translator: Translator, node: Node) -> tuple[str, Sort]:
    text, sort = translator.variables.get(node.as_name("a variable"), ("", None))
    if sort is None:
        raise node.error(f"none of the rule's facts binds '{node.text}'")
    return text, sort


def _ordered(translator: Translator, node: Node) -> tuple[str, Sort]:
    """The parts of a program are ordered by their ids, which follow the source."""
    text, sort = _bound(translator, node)
    if sort.name not in ("i64", "f64", *ENTITIES):
        raise node.error("a key is made of numbers, operations, values, blocks and regions")
    return text, sort

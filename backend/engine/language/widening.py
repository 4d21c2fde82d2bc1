"""Rules that count the changes of each value of a function, and widen one that has too many."""

from collections.abc import Sequence

from eggcrate.backend.engine.language.compile import Translator
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import Namespace, Sort, Table

# A value that joins refine a few times, as outside loops, stays exact.
DELAY = 8


class History:
    """The values that each key of a function has had, numbered from 0."""

    def __init__(self, namespace: Namespace, function: Table) -> None:
        assert function.node and function.output and namespace.schema
        self._namespace, self._function, self._node = namespace, function, function.node
        self._keys = [f"?key{n}" for n in range(len(function.inputs))]
        number, keys = namespace.schema.sorts["i64"], function.inputs

        def table(hint: str, *sorts: Sort, merge: str) -> Table:
            name, merge = namespace.unique_name(hint), f":merge {merge}"
            return Table(name, "function", sorts[:-1], sorts[-1], (), merge=merge, is_guard=True)

        self._changes = table("changes", *keys, number, merge="(max old new)")
        self._values = table("history", *keys, number, function.output, merge="old")

    def start(self, only_at: Table | None = None) -> Rule:
        translator = Translator(self._namespace, self._node, "widening")
        if only_at:
            translator.look_up(only_at, self._keys)
        translator.look_up(self._function, self._keys, "?new")
        return self._record(translator, "0", "?new")

    def count(self, limit: int) -> Rule:
        return self._record(self._changed(f"(< ?n {limit})"), "(+ ?n 1)", "?new")

    def widen(self, expression: Node) -> Rule:
        translator = self._changed(f"(>= ?n {DELAY})")
        sort = self._function.output
        translator.variables = {name: (f"?{name}", sort) for name in ("old", "new")}
        translator.is_matching = False
        wider = translator.bind(translator.term(expression, sort)[0])
        if translator.rule.writes:
            raise expression.error("a widening may use only 'old', 'new' and primitives")
        translator.set(self._function, self._keys, wider)
        return self._record(translator, "(+ ?n 1)", wider)

    def alarm(self, limit: int) -> Rule:
        """Return a rule that copies each row with so many changes into a relation of its own."""
        translator = Translator(self._namespace, self._node, "widening")
        translator.look_up(self._values, [*self._keys, str(limit)], "?new")
        translator.is_matching = False
        rows = Table(
            self._namespace.unique_name("alarm"), "relation", self._function.sorts, None, ()
        )
        translator.row(rows, [*self._keys, "?new"])
        return translator.rule

    def _changed(self, condition: str) -> Translator:
        translator = Translator(self._namespace, self._node, "widening")
        translator.look_up(self._function, self._keys, "?new")
        translator.look_up(self._changes, self._keys, "?n")
        translator.look_up(self._values, [*self._keys, "?n"], "?old")
        translator.rule.facts += ["(!= ?old ?new)", condition]
        return translator

    def _record(self, translator: Translator, number: str, value: str) -> Rule:
        translator.is_matching = False
        number = translator.bind(number)
        translator.set(self._values, [*self._keys, number], value)
        translator.set(self._changes, self._keys, number)
        return translator.rule


def widening_rules(
    namespace: Namespace, function: Table, expression: Node, only_at: Node | None
) -> Sequence[Rule]:
    points = only_at and namespace.find(only_at.as_name("a relation"))
    if only_at and not (points and points.kind == "relation" and points.inputs == function.inputs):
        raise only_at.error("expected a relation whose columns are the function's arguments")
    history = History(namespace, function)
    return history.start(points or None), history.count(DELAY), history.widen(expression)

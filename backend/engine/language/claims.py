"""`(ensure FACT CONDITION...)`: what the rows of a table say about every run.

Only `soundness` reads claims. Their conditions never reach egglog, whose numbers overflow.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from eggcrate.backend.engine.language.compile import Translator
from eggcrate.backend.engine.language.primitives import PRIMITIVES, literal_sort
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node, RuleError
from eggcrate.backend.engine.language.symbols import Namespace, Table, plain_name
from eggcrate.frontend.diagnostics import counted, suggestion

USAGE = "(ensure fact condition...)"
_NUMBER, _TRUTH, _VALUE, _ALIKE = "number", "condition", "Value", "alike"
# The kinds of the arguments, and last that of the result. "..." repeats the kind before it.
_SIGNATURES = {
    "= !=": (_ALIKE, _ALIKE, _TRUTH),
    "< <= > >=": (_NUMBER, _NUMBER, _TRUTH),
    "and or": (_TRUTH, "...", _TRUTH),
    "=> xor": (_TRUTH, _TRUTH, _TRUTH),
    "not": (_TRUTH, _TRUTH),
    "+ * min max & | ^": (_NUMBER, _NUMBER, "...", _NUMBER),
    "- / % << >>": (_NUMBER, _NUMBER, _NUMBER),
    "abs neg not-i64 log2 to-f64 to-i64": (_NUMBER, _NUMBER),
    "is-nan is-finite is-negative": (_NUMBER, _TRUTH),
    "value-of unsigned-of width-of rank-of offset-of": (_VALUE, _NUMBER),
    "size-of stride-of": (_VALUE, _NUMBER, _NUMBER),
    "space-of": (_VALUE, "String"),
    "storage-of": (_VALUE, "storage"),
    "overlaps": (_VALUE, _VALUE, _TRUTH),
}
OPERATORS = {name: kinds for names, kinds in _SIGNATURES.items() for name in names.split()}
_KINDS = {"i64": _NUMBER, "f64": _NUMBER, "bool": _TRUTH}


class Variable(NamedTuple):
    name: str


class Call(NamedTuple):
    name: str
    arguments: tuple["Expression", ...]
    node: Node


Expression = Call | Variable | bool | int | float | str
_LITERALS: dict[str, Callable[[str], Expression]] = {
    "i64": int,
    "f64": float,
    "bool": "true".__eq__,
}


class Claim(NamedTuple):
    node: Node
    table: Table
    # The claimed row, as in an `Atom`.
    cells: tuple[str, ...]
    conditions: tuple[Expression, ...]
    # It fills one relation, with the `cells` and then the `variables` of each match.
    rule: Rule
    variables: tuple[str, ...]

    @property
    def is_plain(self) -> bool:
        """Tell whether it is about every row that fits its cells."""
        return len(self.rule.facts) == 1 and not self.rule.absences


def is_claim(command: Node, namespace: Namespace) -> bool:
    """A table may be called `ensure` too, but no row of it begins with a fact."""
    if command.head != "ensure" or not namespace.find("ensure"):
        return command.head == "ensure"
    head = command.items[1].head if command.items[1:] else ""
    table = namespace.find(head) if head else None
    return head == "=" or bool(table and table.kind == "relation")


def read_claim(node: Node, namespace: Namespace) -> Claim:
    items: Sequence[Node] = node.items[1:]
    guards: Sequence[Node] = ()
    if len(items) > 2 and items[-2].text == ":when":
        items, guards = items[:-2], items[-1].as_list("a list of facts")
    if len(items) < 2:
        raise node.error(f"expected {USAGE}")
    fact, *conditions = items
    table = _claimed(fact, namespace)
    translator = Translator(namespace, node)
    # An inlined relation would be replaced by its rule's facts, and leave no row to blame.
    if fact.head == "=":
        translator.equation(fact, None)
    else:
        translator.call(fact, table)
    cells = next(atom.cells for atom in translator.rule.premises if atom.table is table)
    translator.match(guards)
    bound = {name: (text, sort) for name, (text, sort) in translator.variables.items() if sort}
    kinds = {name: _KINDS.get(s.name, plain_name(s)) for name, (_, s) in bound.items()}
    reader = _Reader(namespace, kinds)
    read = tuple(reader.of_kind(each, _TRUTH) for each in conditions)
    sorts = [*table.sorts, *(sort for _, sort in bound.values())]
    columns = [str(number) for number in range(len(sorts))]
    translator.is_matching = False
    matches = Table(namespace.unique_name("claimed"), "relation", sorts, None, columns)
    translator.row(matches, [*cells, *(text for text, _ in bound.values())])
    return Claim(node, table, cells, read, translator.rule, tuple(bound))


def _claimed(fact: Node, namespace: Namespace) -> Table:
    usage = "a claim begins with a row, such as (small v) or (= n (least v))"
    if fact.head == "=":
        tables = (namespace.find(side.head) for side in fact.items[1:] if side.head)
        if found := next((each for each in tables if each and each.kind == "function"), None):
            return found
        fact = next((side for side in fact.items[1:] if side.head), fact)
    if not namespace.find(fact.head) and fact.head in ("", "=", "not", *PRIMITIVES):
        raise fact.error(usage)
    table = Translator(namespace, fact).table(fact)
    if table.kind == "function":
        raise fact.error(f"'{fact.head}' is a function: write (= value ({fact.head} ...))")
    return table


def _misfit(node: Node, kind: str, wanted: str) -> RuleError:
    hint = f"; its number is (value-of {node.text})" * ((kind, wanted) == (_VALUE, _NUMBER))
    if kind == "Expr":
        hint = "; claim a relation of values, which a rewrite can read just as well"
    return node.error(f"expected a {wanted}, and '{node.text or node.head}' is a {kind}{hint}")


class _Reader:
    def __init__(self, namespace: Namespace, kinds: dict[str, str]) -> None:
        self._namespace, self._kinds = namespace, kinds

    def of_kind(self, node: Node, wanted: str) -> Expression:
        expression, kind = self._read(node)
        if kind != wanted:
            raise _misfit(node, kind, wanted)
        return expression

    def _read(self, node: Node) -> tuple[Expression, str]:
        return self._atom(node) if node.text else self._call(node)

    def _atom(self, node: Node) -> tuple[Expression, str]:
        if sort := literal_sort(node.text, self._namespace):
            if sort.name == "i64" and len(node.text) > 1000:
                raise node.error("this number is too long")
            return _LITERALS.get(sort.name, str)(node.contents), _KINDS.get(sort.name, sort.name)
        if node.text.startswith(":"):
            raise node.error("the one option of 'ensure' is :when (fact...), which comes last")
        if node.text not in self._kinds:
            hint = suggestion(node.text, self._kinds)
            raise node.error(f"the claim's fact does not bind '{node.text}'{hint}")
        return Variable(node.text), self._kinds[node.text]

    def _call(self, node: Node) -> tuple[Expression, str]:
        name, items = node.head.removeprefix("bool-"), node.items[1:]
        if name not in OPERATORS:
            hint = suggestion(name, OPERATORS) or f"; there are {' '.join(OPERATORS)}"
            if name and self._namespace.find(name):
                hint = "; match a table in :when (fact...), after the conditions"
            raise node.error(f"a condition cannot use '{node.head}'{hint}")
        *wanted, result = OPERATORS[name]
        if wanted[-1] == "...":
            wanted[-1:] = wanted[:1] * (len(items) - len(wanted) + 1)
        if len(items) != len(wanted):
            raise node.error(f"'{name}' takes {counted(len(wanted), 'argument')}, not {len(items)}")
        arguments, kinds = zip(*map(self._read, items), strict=True)
        if wanted[0] == _ALIKE:
            wanted = [_NUMBER if {*kinds} == {_VALUE, _NUMBER} else kinds[0]] * 2
        for item, kind, needed in zip(items, kinds, wanted, strict=True):
            if kind != needed:
                raise _misfit(item, kind, needed)
        if wanted[0] == _NUMBER and name in ("=", "!=") and str(items[0]) == str(items[1]):
            # NaN equals NaN, as in rules. But a number is compared with itself only to find one.
            is_nan = Call("is-nan", arguments[:1], node)
            return (Call("not", (is_nan,), node) if name == "=" else is_nan), result
        return Call(name, arguments, node), result

"""The commands of a rule file: declarations, rules, rewrites and costs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from eggcrate.backend.engine.language import aggregates, bindings
from eggcrate.backend.engine.language.claims import USAGE, Claim, is_claim, read_claim
from eggcrate.backend.engine.language.compile import Translator
from eggcrate.backend.engine.language.operation_terms import check_name
from eggcrate.backend.engine.language.patterns import PatternTranslator
from eggcrate.backend.engine.language.rewrites import (
    Pricing,
    name_in,
    phase_in,
    pricing,
    pricing_of_replacement,
    rewrite_rules,
)
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node, quoted, walk
from eggcrate.backend.engine.language.subsumption import PROHIBITIVE_COST
from eggcrate.backend.engine.language.symbols import TERM_SORTS, Namespace, Sort, Table, is_users
from eggcrate.backend.engine.language.widening import widening_rules
from eggcrate.frontend.diagnostics import suggestion
from eggcrate.frontend.formats.registry import core_dialects

if TYPE_CHECKING:
    from eggcrate.backend.engine.language.pdl.rules import PatternRules

_DECLARATIONS = {
    "sort": "(sort Name) or (sort Name (Set Sort))",
    "datatype": "(datatype Name (constructor Sort...)...)",
    "relation": "(relation name (Sort...))",
    "function": "(function name (Sort...) Sort :merge expression)",
    "constructor": "(constructor name (Sort...) Sort)",
    "ruleset": "(ruleset name)",
}
_REWRITES = {
    "rewrite": "(rewrite term replacement)",
    "birewrite": "(birewrite term term)",
    "refine": "(refine term replacement)",
}
RULE_COMMANDS = ("rule", *_REWRITES, "cost")
_USAGE = {
    **_DECLARATIONS,
    "rule": "(rule (fact...) (action...))",
    **_REWRITES,
    "cost": '(cost "name" number) or (cost term number)',
    "let": bindings.USAGE,
    "ensure": USAGE,
    "import": "(import module...)",
    "export": "(export name...)",
    "component": "(component name (parameter...) command...)",
    "instance": "(instance component table...)",
}
_FUNCTION_OPTIONS = (":merge", ":widen", ":widen-at")
_CONSTRUCTOR_OPTIONS = (":cost", ":unextractable")
_WITHOUT_VALUE = (":explore", ":last", ":guard", ":inline", ":subsume", ":unextractable")
_JUST_A_NUMBER = "after a name, expected just a number from 0 up"
_OUTSIDE = ("include", "input", "output", "print-function", "print-stats")


@dataclass
class Pack:
    """The rules of some modules."""

    # The names by which queries and Python know their tables, and each module's own.
    namespace: Namespace
    namespaces: Sequence[Namespace] = ()
    rules: list[Rule] = field(default_factory=list)
    # The costs of operations by their names, and by patterns.
    costs: dict[str, int] = field(default_factory=dict)
    pricings: list[Pricing] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    # What the constructors that state a cost have.
    term_costs: dict[Table, int] = field(default_factory=dict)
    patterns: Sequence["PatternRules"] = ()


def declare(commands: Sequence[Node], namespace: Namespace) -> None:
    for node in commands:
        node.as_list("a command")
        if node.head == "datatype" or (node.head == "sort" and len(node.items) == 2):
            namespace.declare_sort(_parts(node, 1, has_more=node.head == "datatype")[0][0])
    for node in commands:
        if node.head == "sort" and len(node.items) != 2:
            namespace.declare_sort(*_parts(node, 2)[0])
    for node in commands:
        _declare_tables(node, namespace)


def _parts(
    node: Node, count: int, options: Collection[str] = (), has_more: bool = False
) -> tuple[Sequence[Node], dict[str, Node]]:
    """Split a command into `count` arguments and its `:option value` pairs."""
    arguments, rest = node.items[1 : count + 1], iter(() if has_more else node.items[count + 1 :])
    if len(arguments) < count or any(item.text.startswith(":") for item in arguments):
        raise node.error(f"expected {_USAGE[node.head]}")
    given = {}
    for key in rest:
        if key.text.startswith(":") and options and key.text not in options:
            hint = suggestion(key.text, options) or f"; it has {', '.join(options)}"
            raise key.error(f"'{node.head}' has no option {key.text}{hint}")
        value = key if key.text in _WITHOUT_VALUE else next(rest, None)
        if value is None or key.text not in options:
            raise node.error(f"expected {_USAGE[node.head]}")
        given[key.text] = value
    return arguments, given


def _declare_tables(node: Node, namespace: Namespace) -> None:
    if node.head == "relation":
        (name, inputs), options = _parts(node, 2, [":guard"])
        table = namespace.declare_table("relation", node, name, inputs.as_list("sorts"))
        table.is_guard = bool(options)
    elif node.head == "function":
        (name, inputs, output), options = _parts(node, 3, _FUNCTION_OPTIONS)
        if ":merge" not in options:
            raise node.error(f"expected {_USAGE['function']}")
        sort = namespace.sort(output)
        table = namespace.declare_table("function", node, name, inputs.as_list("sorts"), sort)
        merge = Translator(namespace, node).merge_expression(options[":merge"], sort)
        table.merge = f":merge {merge}"
    elif node.head == "constructor" and not _declares_operation(node):
        name, inputs, output = _parts(node, 3, _CONSTRUCTOR_OPTIONS)[0]
        sort = _own_sort(output, namespace)
        namespace.declare_table("constructor", node, name, inputs.as_list("sorts"), sort)
    elif node.head == "datatype":
        sort = namespace.sort(node.items[1])
        for variant in node.items[2:]:
            if not variant.head:
                raise variant.error(f"expected {_USAGE['datatype']}")
            name, *sorts = _variant(variant, node)[0]
            namespace.declare_table("constructor", variant, name, sorts, sort)


def _variant(variant: Node, datatype: Node) -> tuple[Sequence[Node], dict[str, Node]]:
    """Return the name and the sorts of a datatype's constructor, and its options."""
    is_option = [each.text.startswith(":") for each in variant.items]
    whole = variant._replace(items=(datatype.items[0], *variant.items))
    return _parts(whole, [*is_option, True].index(True), _CONSTRUCTOR_OPTIONS)


def _declares_operation(node: Node) -> bool:
    """`(constructor my.add (Expr Expr) Expr)` is how egglog would declare an operation."""
    name, inputs, output = _parts(node, 3, _CONSTRUCTOR_OPTIONS)[0]
    return "." in name.text and all(each.text == "Expr" for each in (*inputs.items, output))


def _stated_cost(options: Mapping[str, Node]) -> int | None:
    if ":unextractable" in options:
        return PROHIBITIVE_COST
    return _cost(options[":cost"], "expected a number from 0 up") if options else None


def _cost(node: Node, complaint: str) -> int:
    if not (node.text.isascii() and node.text.isdigit() and len(node.text) < 19):
        raise node.error(complaint)
    return int(node.text)


def _add_constructors(node: Node, namespace: Namespace, pack: Pack) -> None:
    if node.head == "datatype":
        declared = [_variant(each, node) for each in node.items[2:]]
    else:
        declared = [_parts(node, 3, _CONSTRUCTOR_OPTIONS)]
    for (name, *_), options in declared:
        cost = _stated_cost(options)
        if node.head == "datatype" or not _declares_operation(node):
            pack.term_costs |= {} if cost is None else {namespace.tables[name.text]: cost}
            continue
        check_name(name, namespace.catalog)
        pack.costs |= {} if cost is None else {name.text: cost}
        if name.text.partition(".")[0] not in core_dialects():
            fact = name._replace(text="pure"), name._replace(text=quoted(name.text))
            add_rules(node._replace(items=fact), namespace, pack)


def _add_bound_term(node: Node, namespace: Namespace, pack: Pack) -> None:
    """As in egglog, the term exists from now on. An expression does only if a program has it."""
    term = node.items[2]
    tables = [namespace.find(each.head) for each in walk(term) if each.head]
    is_own = [each and each.kind == "constructor" and "::" in each.name for each in tables]
    if tables and is_own[0] and not any(s.name in TERM_SORTS for t in tables if t for s in t.sorts):
        pack.rules.append(PatternTranslator(namespace, node).perform([term]))


def _own_sort(node: Node, namespace: Namespace) -> Sort:
    sort = namespace.sort(node)
    if "::" not in sort.name and node.text not in namespace.sorts and sort.name not in TERM_SORTS:
        raise node.error("a constructor can only make terms of your own sorts")
    return sort


def add_rules(node: Node, namespace: Namespace, pack: Pack) -> None:
    if node.head == "rule":
        pack.rules += _plain_rules(node, namespace)
    elif node.head == "function":
        pack.rules += _widening(node, namespace, _parts(node, 3, _FUNCTION_OPTIONS)[1])
    elif node.head in ("constructor", "datatype"):
        _add_constructors(node, namespace, pack)
    elif node.head in _DECLARATIONS:
        return
    elif node.head == "let":
        _add_bound_term(node, namespace, pack)
    elif is_claim(node, namespace):
        pack.claims.append(read_claim(node, namespace))
    elif node.head in ("set", "union", "subsume") or namespace.find(node.head):
        pack.rules.append(PatternTranslator(namespace, node).perform([node]))
        if (
            node.head in ("pure", "may-trap")
            and namespace.schema
            and node.head not in namespace.tables
        ):
            check_name(node.items[1], namespace.catalog)
    elif node.head in _REWRITES:
        _add_rewrite(node, namespace, pack)
    elif node.head == "cost":
        _add_cost(node, namespace, pack)
    elif node.head in _USAGE:
        raise node.error(f"expected {_USAGE[node.head]}")
    elif node.head in ("run", "run-schedule", "check", "extract"):
        raise node.error(f"'{node.head}' is not allowed: rules run by themselves, and `query` asks")
    elif node.head in _OUTSIDE:
        raise node.error(f"'{node.head}' is not allowed: a rule file cannot reach outside")
    else:
        hint = suggestion(node.head, [*_USAGE, *namespace.names_near(node.head)])
        allowed = f"; a rule file holds facts and {', '.join(_USAGE)}"
        raise node.error(f"'{node.head}' is not allowed here{hint or allowed}")


def _plain_rules(node: Node, namespace: Namespace) -> list[Rule]:
    # The order of rules follows from what they read and write, so a ruleset is only a label.
    known = (":name", ":ruleset", ":explore", ":last", ":inline", *aggregates.OPTIONS)
    (body, head), options = _parts(node, 2, known)

    def matched() -> Translator:
        translator = PatternTranslator(namespace, node, name_in(options))
        translator.rule.phase = phase_in(options)
        translator.match(_list_of(body, "facts"))
        return translator

    if options.keys() & aggregates.OPTIONS:
        return aggregates.extreme_rules(matched, _list_of(head, "actions"), options)
    rule = matched().perform(_list_of(head, "actions"))
    if ":inline" in options:
        _inline(rule, namespace)
    return [rule]


def _inline(rule: Rule, namespace: Namespace) -> None:
    """Rules that are translated from now on match this one's facts, and so list no pairs."""
    (_, _, head, *_), made = rule.node.items, rule.conclusions
    is_plain = len(made) == len(head.items) == 1 and made[0].table.kind == "relation"
    names = (
        {item.text for item in head.items[0].items[1:] if item.text[:1].isalpha()}
        if is_plain
        else ()
    )
    if not is_plain or len(names) != len(made[0].cells) or made[0].table in rule.reads:
        raise head.error("an inlined rule makes one row of distinct variables, without recursion")
    if "::" not in made[0].table.name and is_users(namespace.prefix):
        raise head.error("a rule can be inlined only for a relation of your own")
    made[0].table.inlined = rule.node, namespace


def _widening(node: Node, namespace: Namespace, options: Mapping[str, Node]) -> Sequence[Rule]:
    if ":widen" in options:
        function = namespace.tables[node.items[1].text]
        return widening_rules(namespace, function, options[":widen"], options.get(":widen-at"))
    if ":widen-at" in options:
        raise options[":widen-at"].error("this says where to widen, so :widen must say how")
    return ()


def _list_of(node: Node, what: str) -> Sequence[Node]:
    if node.head:
        raise node.error(
            f"the {what} form a list, so even one needs two parentheses: (({node.head} ...))"
        )
    return node.as_list(what)


def _add_rewrite(node: Node, namespace: Namespace, pack: Pack) -> None:
    (left, right), options = _parts(
        node, 2, [":when", ":cost", ":name", ":explore", ":last", ":ruleset", ":subsume"]
    )
    if node.head == "birewrite" and ":subsume" in options:
        raise options[":subsume"].error("both sides would be subsumed; use it on a rewrite")
    pack.rules += rewrite_rules(namespace, node, left, right, options)
    if node.head == "birewrite":
        pack.rules += rewrite_rules(namespace, node, right, left, options)
    if ":cost" in options:
        pack.pricings.append(pricing_of_replacement(namespace, node, left, right, options))


def _add_cost(node: Node, namespace: Namespace, pack: Pack) -> None:
    (priced, cost), options = _parts(node, 2, [":when", ":name"])
    if not priced.text.startswith('"'):
        pack.pricings.append(pricing(namespace, node, priced, cost, options))
    elif options:
        raise cost.error(_JUST_A_NUMBER)
    else:
        pack.costs[priced.contents] = _cost(cost, _JUST_A_NUMBER)
        check_name(priced, namespace.catalog)

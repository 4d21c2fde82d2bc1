"""Translates `rewrite`, `refine` and `cost` into rules."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Literal, NamedTuple

from eggcrate.backend.engine.language.patterns import PatternTranslator
from eggcrate.backend.engine.language.rule import Atom, Rule
from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.subsumption import subsume
from eggcrate.backend.engine.language.symbols import Namespace, Table
from eggcrate.frontend.facts.terms import ASSUMED_SIZE

Options = Mapping[str, Node]
_SIZED_TYPES = ("tensor-type", "buffer-type")


class Pricing(NamedTuple):
    """A rule that puts some rows of an operation's constructor into `prices`, each with a cost."""

    rule: Rule
    operation: Table
    prices: Table


def _begin(
    namespace: Namespace, node: Node, options: Options, any_flags: bool
) -> PatternTranslator:
    translator = PatternTranslator(namespace, node, name_in(options))
    translator.computes_early = True
    translator.unstated_flags = [] if any_flags else None
    return translator


def name_in(options: Options) -> str:
    return options[":name"].contents if ":name" in options else ""


def phase_in(options: Options) -> Literal["plain", "explore", "last"]:
    return "last" if ":last" in options else "explore" if ":explore" in options else "plain"


def _conditions(options: Options) -> Sequence[Node]:
    if ":when" not in options:
        return ()
    facts = options[":when"].as_list("a list of facts")
    if facts and facts[0].text:
        raise options[":when"].error("expected a list of facts, as in :when ((> n 0))")
    return facts


def rewrite_rules(
    namespace: Namespace, node: Node, left: Node, right: Node, options: Options
) -> Iterator[Rule]:
    """Flags can make an operation poison. So where a match has some, the sides are not equal."""
    if not left.items:
        raise left.error("the left side must be a term in parentheses")
    for any_flags in (True, False):
        translator = _begin(namespace, node, options, any_flags)
        rule = translator.rule
        old, sort = translator.term(left, None)
        translator.match(_conditions(options))
        flags, is_one_way = translator.unstated_flags, node.head == "refine"
        if flags and not is_one_way:
            rule.facts.append(f"(!= 0 {reduce('(| {} {})'.format, flags)})")
            rule.needs_flags = is_one_way = True
        translator.is_matching = False
        if sort is translator.schema.sorts["Expr"]:
            _replace(translator, old, right, is_one_way)
        elif node.head == "refine":
            raise left.error("only an expression can be refined")
        else:
            translator.union(left, sort, old, translator.term(right, sort)[0])
        if ":subsume" in options:
            subsume(rule, old, left)
        rule.phase = phase_in(options)
        if not rule.given_name:
            rule.given_name = f"{left.head}->{right.head or right.text}"
        yield rule
        if not flags or node.head == "refine":
            return


def _replace(translator: PatternTranslator, old: str, right: Node, is_one_way: bool) -> None:
    schema = translator.schema
    of_type, is_list = translator.type_of(old), translator.sort_name(right) == "Exprs"
    if translator.is_expression(right):
        new = translator.expression(right, usual_type=of_type, is_root=True)
    elif is_list:
        new = translator.results(right, of_type)
    else:
        new = translator.term(right, schema.sorts["Expr"])[0]
    if right.text and not is_list:  # A variable of another type is no match.
        translator.look_up(schema.tables["type"], [new], of_type)
    elif is_one_way:
        translator.set(schema.tables["type"], [new], of_type)
    if is_one_way:
        translator.row(schema.tables["becomes"], [old, new])
    else:
        translator.union(right, schema.sorts["Expr"], old, new)


def pricing(namespace: Namespace, node: Node, term: Node, cost: Node, options: Options) -> Pricing:
    """`(cost term number)`"""
    translator = _begin(namespace, node, options, any_flags=True)
    output = translator.term(term, None)[0]
    root = _operation(translator.rule.premises, output, term)
    translator.match(_conditions(options))
    return _price(translator, root, cost)


def pricing_of_replacement(
    namespace: Namespace, node: Node, left: Node, right: Node, options: Options
) -> Pricing:
    """`:cost` prices the operation that a rewrite makes, wherever that rewrite matches."""
    translator = _begin(namespace, node, options, any_flags=True)
    old = translator.term(left, None)[0]
    translator.match(_conditions(options))
    translator.is_matching = False
    new = ""
    if translator.is_expression(right):
        new = translator.expression(right, usual_type=translator.type_of(old), is_root=True)
    root = _operation(translator.rule.conclusions, new, right)
    return _price(translator, root, options[":cost"])


def _operation(atoms: Sequence[Atom], output: str, node: Node) -> Atom:
    for atom in atoms:
        if atom.table.operation and atom.cells[-1] == output:
            return atom
    raise node.error("only an operation has a cost, such as (arith.muli a b)")


def _price(translator: PatternTranslator, root: Atom, cost: Node) -> Pricing:
    translator.is_matching = False
    _assume_sizes(translator)
    number = translator.schema.sorts["i64"]
    name = translator.namespace.unique_name("prices")
    prices = Table(name, "relation", [*root.table.inputs, number], None, ())
    translator.row(prices, [*root.cells[:-1], translator.term(cost, number)[0]])
    rule = translator.rule
    assert root.table.operation
    rule.given_name = rule.given_name or f"cost of {root.table.operation.name}"
    return Pricing(rule, root.table, prices)


def _assume_sizes(translator: PatternTranslator) -> None:
    """In a cost, a variable that holds a dynamic size of a type is large, and not -1."""
    premises = translator.rule.premises
    links = {atom.cells[2]: atom.cells[:2] for atom in premises if atom.table.name == "cons"}
    lists = [atom.cells[0] for atom in premises if atom.table.name in _SIZED_TYPES]
    sizes = set()
    for rest in lists:
        while rest in links:
            size, rest = links.pop(rest)
            sizes.add(size)
    for name, (text, sort) in translator.variables.items():
        if text in sizes:
            assumed = f"(- {text} (* (min {text} 0) {ASSUMED_SIZE + 1}))"
            translator.variables[name] = assumed, sort

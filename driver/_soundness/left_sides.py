"""Tells which rules are rewrites, and reads their left sides as patterns for specimens."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from eggcrate.backend.engine.language.operation_terms import read_operation
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node, RuleError, walk
from eggcrate.backend.passes.saturate.constants import CONSTANTS
from eggcrate.backend.passes.saturate.saturation import HELPER_FILES
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.flags import BITS
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.parser.attributes import parse_attribute, parse_type
from eggcrate.oracle.specimens import Pattern


class Replacement(NamedTuple):
    """Two variables of a rule. If they are equal, each may stand for the other."""

    old: str
    new: str
    is_equality: bool

    def sides(self, is_reverse: bool) -> tuple[str, str]:
        """Return what gives way, and what takes its place."""
        return (self.new, self.old) if is_reverse else (self.old, self.new)


def replacements(rule: Rule) -> list[Replacement]:
    found = [Replacement(m.left, m.right, True) for m in rule.merges if m.sort.name == "Expr"]
    rows = (atom.cells for atom in rule.conclusions if atom.table.name == "becomes")
    return found + [Replacement(old, new, False) for old, new in rows]


def is_rewrite(rule: Rule) -> bool:
    """Tell whether a rule rewrites an operation, rather than works out a helper term."""
    if rule.node.head in ("rewrite", "birewrite", "refine"):  # Its `:cost` is a rule too.
        sides = rule.node.items[1 : 2 + (rule.node.head == "birewrite")]
        return any(map(_is_operation, sides))
    ends = {end for each in replacements(rule) for end in each[: 1 + each.is_equality]}
    picked = (atom.cells for atom in rule.premises if atom.table.name == "result-of")
    ends |= {whole for _, whole, result in picked if result in ends}
    matched = (atom for atom in rule.premises if atom.cells[-1:] and atom.cells[-1] in ends)
    return any(a.table.operation or a.table.name in (*CONSTANTS, "at") for a in matched)


def is_other_rewrite(rule: Rule, other: Rule) -> bool:
    return is_rewrite(other) and other.node is not rule.node


def is_step(rule: Rule, is_users: bool) -> bool:
    """Tell whether a plain rule has a part in rewrites whose operations other rules match.

    Each of the built-in ones has a name.
    """
    if rule.node.head != "rule" or is_rewrite(rule):
        return False
    if is_users:
        return any(not each.is_equality for each in replacements(rule))
    relations = (table for table in rule.writes if table.kind == "relation")
    relates = any(sum(sort.name == "Expr" for sort in each.sorts) > 1 for each in relations)
    return relates and bool(rule.given_name) and not rule.node.source.name.endswith(HELPER_FILES)


def is_about_elements(rule: Rule) -> bool:
    """Such a rewrite changes a program only in fusion, together with others."""
    return any(table.name == "at" for table in rule.reads)


def _attribute(node: Node) -> Attribute | str:
    if node.head in ("number", "typed-number"):
        return _attribute(node.items[1])
    if node.head == "list" and all(each.text.isdigit() for each in node.items[1:]):
        return literals.integers(int(each.text) for each in node.items[1:])
    is_literal = node.text[:1] in set('"-0123456789')
    return parse_attribute(node.contents) if is_literal else node.text or "_"


def _pattern(node: Node, equations: Mapping[str, Node], catalog: Catalog) -> Pattern:
    if node.text in equations:
        rest = {name: each for name, each in equations.items() if name != node.text}
        return _pattern(equations[node.text], rest, catalog)
    if node.head == "=":
        return _pattern(next(each for each in node.items[1:] if each.items), equations, catalog)
    if node.head == "negative-zero":
        return Pattern("float", literal=-0.0)
    if node.head in ("exprs", "region", "at"):
        return Pattern(
            node.head, operands=[_pattern(e, equations, catalog) for e in node.items[1:]]
        )
    if node.head == "result":
        index = int(node.items[1].text) if node.items[1].text.isdecimal() else None
        return Pattern("result", "", index, [_pattern(node.items[2], equations, catalog)])
    if "." not in node.head and node.head not in ("int", "float"):
        is_list = node.head in ("expr-cons", "no-exprs")
        return Pattern(variable=node.text or "_" + "..." * is_list)
    written = read_operation(node, catalog)
    of = (
        parse_type(written.type.contents) if written.type and written.type.text[:1] == '"' else None
    )
    if "." not in node.head:
        text = written.operands[0].text or "_"
        if text[0] in "-0123456789":
            return Pattern(node.head, literal=(int if node.head == "int" else float)(text), type=of)
        return Pattern(node.head, text, type=of)
    flags: int | str | None = written.flags.text or None if written.flags else None
    if written.flags and written.flags.text[:1] == '"':
        flags = sum(BITS[word] for word in set(written.flags.contents.replace(",", " ").split()))
    return Pattern(
        node.head,
        operands=[_pattern(each, equations, catalog) for each in written.operands],
        attributes={name: _attribute(value) for name, value in written.attributes.items()},
        type=of,
        flags=flags,
        regions=[_pattern(each, equations, catalog) for each in written.regions],
    )


def _is_operation(node: Node) -> bool:
    if node.head in ("=", "result"):
        return any(map(_is_operation, node.items[1:]))
    return "." in node.head or node.head in ("int", "float", "at")


def _equations(facts: Sequence[Node]) -> dict[str, Node]:
    pairs = (each.items[1:] for fact in facts for each in walk(fact) if each.head == "=")
    sides = (each for pair in pairs for each in (pair, pair[::-1]))
    return {
        name.text: term
        for name, term in sides
        if name.text and (_is_operation(term) or term.head in ("exprs", "region"))
    }


def _renamed(pattern: Pattern) -> Pattern:
    variable = pattern.variable + "'" * (pattern.variable not in ("", "_"))
    return pattern._replace(variable=variable, operands=[*map(_renamed, pattern.operands)])


def patterns_of(node: Node, catalog: Catalog) -> Iterator[Pattern]:
    if node.head == "rule":
        equations = _equations(node.items[1].items)
        replaced = (a for a in node.items[2].items if a.head in ("union", "becomes"))
        sides = [end for action in replaced for end in action.items[1:] if end.text in equations]
    else:
        words = [each.text for each in node.items]
        conditions = node.items[words.index(":when") + 1].items if ":when" in words else ()
        sides = list(node.items[1 : 2 + (node.head == "birewrite")])
        equations = _equations([*sides, *conditions])
    for side in sides:
        try:
            pattern = _pattern(side, equations, catalog)
        except (ReadError, RuleError):  # A variable may be a list without saying so by its name.
            continue
        yield pattern
        if (
            node.head == "rule"
            and "." in pattern.name
            and pattern.operands
            and not pattern.operands[0].name
        ):
            # Such a rule may hand over to others that match chains, as that of matmul does.
            yield pattern._replace(operands=[_renamed(pattern), *pattern.operands[1:]])

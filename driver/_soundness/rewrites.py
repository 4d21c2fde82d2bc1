"""Tests each rewrite alone, on instances of its own left side, whether it pays or not."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from eggcrate._api.session import Session
from eggcrate._config.options import InputError
from eggcrate._soundness.passes import Pass
from eggcrate._soundness.trial import Tally, Trial, Violation
from eggcrate.backend.engine.language.operation_terms import read_operation
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.passes.saturate import driver
from eggcrate.frontend.diagnostics import Diagnostic, ReadError
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.flags import BITS
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.parser.attributes import parse_attribute, parse_type
from eggcrate.frontend.source import Source
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.specimens import Pattern, Specimens
from eggcrate.oracle.writer import Program

_COMMANDS = ("rewrite", "birewrite", "refine")
_SPECIMENS = 40


def _left_side(node: Node) -> Node:
    left = node.items[1]
    return next(each for each in left.items[1:] if each.items) if left.head == "=" else left


def is_rewrite(rule: Rule) -> bool:
    """Tell whether a rule rewrites an operation, rather than works out a helper term."""
    return rule.node.head in _COMMANDS and "." in _left_side(rule.node).head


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
    if "." not in node.head and node.head not in ("int", "float"):
        return Pattern(variable=node.text or "_")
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
    )


def _patterns(node: Node, catalog: Catalog) -> Iterator[Pattern]:
    words = [each.text for each in node.items]
    conditions = node.items[words.index(":when") + 1].items if ":when" in words else ()
    equations = {
        c.items[1].text: c.items[2] for c in conditions if c.head == "=" and "." in c.items[2].head
    }
    equations.pop("", None)
    for side in node.items[1 : 2 + (node.head == "birewrite")]:
        try:
            yield _pattern(side, equations, catalog)
        except ReadError:
            continue


def specimens_of(rule: Rule, specimens: Specimens, catalog: Catalog, seed: int) -> list[Program]:
    """The shortest come first."""
    chance = Random(f"{seed} {rule.node}")
    found = (
        p for each in _patterns(rule.node, catalog) for p in specimens.of(each, chance, _SPECIMENS)
    )
    return sorted(found, key=lambda program: program.count("\n"))


def try_rewrite(
    session: Session, rule: Rule, programs: Sequence[Program], mode: Mode, tally: Tally
) -> Violation | None:
    session.library = session.library.without(
        lambda each: is_rewrite(each) and each.node is not rule.node
    )

    def force(source: Source) -> tuple[Source, list[Diagnostic]]:
        output, errors = driver.force(session.facts(session.read(source)[0]))
        if errors:
            raise InputError(errors)
        return output, []

    forced = Pass(Trial(session, programs, mode, tally), "saturate", force, is_idempotent=False)
    return next(forced.violations(range(len(programs))), None)

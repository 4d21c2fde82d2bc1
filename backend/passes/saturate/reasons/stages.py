"""Cuts a rule into ever larger parts, so that the first which fails can be named."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import count
from typing import NamedTuple

from eggcrate.backend.engine.language.patterns import PatternTranslator
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node, RuleError
from eggcrate.backend.engine.language.symbols import Namespace, Table
from eggcrate.backend.engine.runtime.egraph import EGraph
from eggcrate.backend.engine.runtime.stratum import Stratum
from eggcrate.backend.queries import answer_table

_ROOT = "matched-term"
_TERMS = ("result", "int", "float")
_SIDES = {"rewrite": [1], "refine": [1], "birewrite": [1, 2], "cost": [1]}


class Part(NamedTuple):
    """Something that a rule asks for: a condition, or a part of a pattern."""

    node: Node
    is_condition: bool
    # The variable that stands in its place in the stage before.
    hole: str = ""
    # For the value of an option: the option, such as ":type", and its operation.
    option: str = ""
    operation: str = ""


class Stage(NamedTuple):
    """A rule that asks for everything up to a part. It lists its variables in the answer."""

    part: Part
    rule: Rule
    answer: Table


class Probe(NamedTuple):
    rule: Rule
    # The variable of the matched expression, and the operation that it is, if there are such.
    root: str
    operation: str
    stages: Sequence[Stage]
    # If so, the rule replaces a term around that operation.
    is_inner: bool


def probes(rule: Rule, namespace: Namespace) -> Iterator[Probe]:
    """A `birewrite` has one for each direction."""
    node = rule.node
    options = dict(zip((item.text for item in node.items), node.items[1:], strict=False))
    conditions = options[":when"].items if ":when" in options else ()
    lefts: list[Node | None] = [node.items[n] for n in _SIDES.get(node.head, ())]
    for left in lefts or [None]:
        facts, is_inner = _facts(left) if left else (node.items[1].items, False)
        if stages := [*_stages(rule, namespace, [*facts, *conditions])]:
            first = stages[0]
            term = (
                first.part.node.items[-1] if first.part.node.head == "result" else first.part.node
            )
            is_term = "." in term.head or first.part.node.head in _TERMS
            is_rooted = is_term and first.part.hole in first.answer.columns
            yield Probe(rule, first.part.hole * is_rooted, term.head * is_rooted, stages, is_inner)


def _facts(left: Node) -> tuple[Sequence[Node], bool]:
    """A term such as `(at (my.op x) i)` is about the operation in it, so that comes first."""
    equals, root = (left._replace(text=text, items=()) for text in ("=", _ROOT))
    inner = next((each for each in left.items[1:] if "." in each.head), None)
    if inner is None or "." in left.head or left.head in ("=", *_TERMS):
        return [left._replace(items=(equals, root, left))], False
    rest = left._replace(items=tuple(root if each is inner else each for each in left.items))
    return [left._replace(items=(equals, root, inner)), rest], True


def _stages(rule: Rule, namespace: Namespace, facts: Sequence[Node]) -> Iterator[Stage]:
    part = _Pruner(0, facts, rule.node.head == "rule").following
    with closing(EGraph()) as trial:
        for shown in count(1):
            if part is None:
                return
            pruner = _Pruner(shown, facts, rule.node.head == "rule")
            translator = PatternTranslator(namespace, rule.node, rule.name)
            translator.unstated_flags = None if rule.node.head == "rule" else []
            with suppress(RuleError):  # A later fact may be what binds a variable.
                translator.match(pruner.facts)
                answer = answer_table(translator, lambda name: True)
                Stratum(trial).add(translator.rule, translator.rule.absences)
                yield Stage(part, translator.rule, answer)
            part = pruner.following


class _Pruner:
    """Keeps so many parts, from the top down. Each further one gives way to a new variable."""

    def __init__(self, shown: int, facts: Sequence[Node], is_plain_rule: bool) -> None:
        self.facts: list[Node] = []
        self.following: Part | None = None
        self._left, self._holes, self._seen = shown, count(), set[str]()
        for index, fact in enumerate(facts):
            self._is_condition = index > 0 and not is_plain_rule
            sides = sorted(fact.items[1:], key=lambda side: not side.text)
            head = sides[1].head if fact.head == "=" and sides[1:] and sides[0].text else ""
            is_pattern = "." in head or head in _TERMS or (head and not (index or is_plain_rule))
            if self.following:
                break
            if not self._left and is_pattern:
                self.following = Part(sides[1], self._is_condition, sides[0].text)
            elif not self._left:
                self.following = Part(fact, is_condition=True)
            elif is_pattern:
                self.facts.append(self._visit(fact))
            else:
                self._left -= 1
                self.facts.append(fact)

    def _visit(self, node: Node, option: str = "", operation: str = "") -> Node:
        if node.text.startswith("_") and node.text.rstrip(".") == "_":
            return node
        if node.head in ("=", "region"):
            inner = (
                item if node.head == "=" and item.text else self._visit(item, option, operation)
                for item in node.items[1:]
            )
            self._seen.update(item.text for item in node.items[1:] if node.head == "=")
            return node._replace(items=(node.items[0], *inner))
        if node.text and not option and node.text not in self._seen:
            self._seen.add(node.text)
            return node
        if not self._left:
            is_list = node.head == "exprs" or node.text.endswith("...")
            hole = f"hole-{next(self._holes)}{'...' * is_list}"
            self.following = self.following or Part(
                node, self._is_condition, hole, option, operation
            )
            return node._replace(text=hole, items=())
        self._left -= 1
        if option or not ("." in node.head or node.head in ("exprs", "result")):
            return node
        items = [*node.items[: 2 if node.head == "result" else 1]]
        for item in node.items[len(items) :]:
            key = items[-1].text if items[-1].text.startswith(":") else ""
            is_kept = item.text.startswith(":") or key == ":operandSegmentSizes"
            items.append(item if is_kept else self._visit(item, key, node.head))
        return node._replace(items=(*items,))

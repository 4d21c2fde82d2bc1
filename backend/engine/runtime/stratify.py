"""All the rules of a run, and the order in which they depend on each other."""

from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse

from eggcrate.backend.engine.language import built_in, modules
from eggcrate.backend.engine.language.commands import Pack
from eggcrate.backend.engine.language.dependencies import Dependencies
from eggcrate.backend.engine.language.rule import Mention, Rule, name_of
from eggcrate.backend.engine.language.symbols import (
    BASE_SORTS,
    ENTITIES,
    TERM_SORTS,
    Namespace,
    Table,
    is_users,
    plain_name,
)
from eggcrate.frontend.formats.registry import BUILT_IN, Catalog
from eggcrate.frontend.source import Source


def holds_terms(table: Table) -> bool:
    return any(each.name in TERM_SORTS for sort in table.sorts for each in (sort, *sort.parts))


def _rewriting_tables(rules: Sequence[Rule]) -> set[Table]:
    """Return the tables that hold the terms of --saturate, or follow from those that do."""
    found = {table for rule in rules for table in _mentions(rule) if holds_terms(table)}
    while more := [r for r in rules if found & _mentions(r) and not found.issuperset(r.writes)]:
        for rule in more:
            for table in rule.writes:
                if not is_users(table.name) and not holds_terms(table):
                    reason = "a rule about expressions runs after the analyses"
                    raise rule.node.error(f"{reason}, so it cannot add to '{table.name}'")
            found.update(rule.writes)
    for rule in (rule for rule in rules if found & _mentions(rule)):
        check_conditions(rule, found)
    for absence in (absence for rule in rules for absence in rule.absences):
        if absence.table in found or holds_terms(absence.table):
            raise absence.node.error("'not' cannot ask about expressions, as they keep growing")
    return found


def check_conditions(rule: Rule, rewriting: Collection[Table]) -> None:
    """--saturate has an e-graph of its own, into which only plain rows can be carried."""
    for table in (*rule.reads, *(absence.table for absence in rule.absences)):
        for sort in table.sorts if table not in rewriting and not holds_terms(table) else ():
            if sort.name not in (*BASE_SORTS, *ENTITIES):
                raise rule.node.error(
                    f"'{plain_name(table)}' holds {plain_name(sort)}, which a rewrite cannot read;"
                    " derive a relation of values, numbers and strings from it"
                )


def _mentions(rule: Rule) -> set[Table]:
    return {*rule.reads, *rule.writes}


def _not_about(operations: Collection[str], rules: Sequence[Rule]) -> list[Rule]:
    def is_about(rule: Rule) -> bool:
        tables = (*rule.footprint.reads, *rule.footprint.absent)
        return any(name_of(table).partition("/")[0] in operations for table in tables)

    return [*filterfalse(is_about, rules)] if operations else [*rules]


class Library:
    """A stratum is a set of rules that need each other. It runs after all else that it reads."""

    def __init__(self, user_files: Sequence[Source] = (), catalog: Catalog = BUILT_IN) -> None:
        self.schema, self.modules, self.built_in, _ = built_in.loaded()
        self._dropped: Sequence[Callable[[Rule], bool]] = ()
        public = Namespace(schema=self.schema.namespace, catalog=catalog)
        own = self.user_modules = modules.link(
            modules.user_modules(user_files, public), self.modules
        )
        self.user = modules.load(own, modules.declared(own, public))
        packs = (self.user, self.built_in, self.schema)
        self.namespaces = [each for pack in packs for each in pack.namespaces]
        pricings = [each.rule for each in self.user.pricings]
        self.user_rules = {*self.user.rules, *pricings}
        self._rewriting_tables = _rewriting_tables([*self.user.rules, *pricings])
        is_rewriting = {r: bool(self._rewriting_tables & _mentions(r)) for r in self.user.rules}
        self.user_rewrites = [rule for rule in self.user.rules if is_rewriting[rule]]
        self.rules = _not_about(catalog.replaced, self.built_in.rules)
        self.rules += (rule for rule in self.user.rules if not is_rewriting[rule])
        for claim in self.user.claims:
            if table := next(filter(self.is_rewriting, claim.rule.reads), None):
                reason = "follows from expressions, so it has no rows that a run could be held to"
                raise claim.node.error(f"'{plain_name(table)}' {reason}")
        self._order()
        self.check_stratified([rule for rule in self.user.rules if not is_rewriting[rule]])

    def _order(self) -> None:
        found = Dependencies(self.rules, built_in.loaded().dependencies)
        self.writers, self.stratum = found.writers, found.stratum
        self.own_tables, self.prerequisites = found.own_tables, found.prerequisites

    def without(self, is_dropped: Callable[[Rule], bool]) -> "Library":
        def kept(rules: Iterable[Rule]) -> list[Rule]:
            return [rule for rule in rules if not is_dropped(rule)]

        other = copy(self)
        other._dropped = [*self._dropped, is_dropped]
        vars(other).pop("rewrites", None)
        other.user_rewrites, other.rules = kept(self.user_rewrites), kept(self.rules)
        if len(other.rules) < len(self.rules):
            other._order()
        return other

    def asking(self, questions: Iterable[Rule]) -> "Library":
        """Return a library whose --saturate ends in these rules. They write only new tables."""
        other = copy(self)
        last = [replace(each, phase="last") for each in questions]
        other.user_rewrites, other.user_rules = self.user_rewrites + last, self.user_rules | {*last}
        return other

    def namespace_of(self, rule: Rule) -> Namespace:
        """Return the names that a rule sees."""
        is_own = rule in self.user_rules
        among = self.user_modules if is_own else self.modules
        parts = (part for module in among for part in module.parts)
        near = [names for names, nodes in parts if any(node is rule.node for node in nodes)]
        near += (each.namespace for each in among if rule.node.source in each.sources)
        return near[0] if near else (self.user if is_own else self.rewrites).namespace

    @cached_property
    def rewrites(self) -> Pack:
        """The built-in rules of --saturate. Nothing else pays for loading them."""
        return self._kept(built_in.rewrites().whole())

    def _kept(self, pack: Pack) -> Pack:
        return replace(pack, rules=[r for r in pack.rules if not any(d(r) for d in self._dropped)])

    def for_operations(self, names: Iterable[str]) -> "Library":
        """Return a library with just the built-in rewrites that these operations can lead to."""
        made = (t.operation.name for r in self.user_rewrites for t in r.writes if t.operation)
        other = copy(self)
        other.rewrites = self._kept(built_in.rewrites().reachable({*names, *made}))
        return other

    def is_rewriting(self, table: Table) -> bool:
        """Tell whether a table has rows only while --saturate runs."""
        is_own = table.name.startswith("rewrites::") or table in self._rewriting_tables
        return is_own or holds_terms(table)

    def table(self, mention: Mention) -> Table:
        found = self.schema.namespace.find(mention) if isinstance(mention, str) else mention
        assert found, mention
        return found

    def is_recursive(self, rule: Rule) -> bool:
        return bool(self.own_tables(self.stratum(rule)))

    def check_stratified(self, suspects: Sequence[Rule]) -> None:
        """Refuse a `not` or an aggregate on a cycle with one of these rules."""
        for culprit in {self.stratum(rule)[0]: rule for rule in reversed(suspects)}.values():
            stratum = self.stratum(culprit)
            for rule in reversed(stratum):
                if rule.is_aggregate and len(stratum) > 1:
                    raise culprit.node.error("this makes an :argmin or :argmax depend on itself")
                for absence in rule.absences:
                    if any(self.stratum(each) is stratum for each in self.writers(absence.table)):
                        node = absence.node if rule in self.user_rules else culprit.node
                        name = plain_name(absence.table)
                        raise node.error(f"this rule makes '{name}' depend on its own absence")

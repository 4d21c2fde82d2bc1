"""Which rules write each table, and the strata that follow from that."""

from collections.abc import Sequence
from functools import cached_property
from threading import Lock

from eggcrate.backend.components import strong_components
from eggcrate.backend.engine.language.rule import Mention, Rule, name_of
from eggcrate.backend.engine.language.symbols import Sort, is_users

_LOCK = Lock()


class Dependencies:
    """A stratum is a set of rules that need each other. It is found when it is first asked for."""

    def __init__(self, rules: Sequence[Rule], known: "Dependencies | None" = None) -> None:
        """If the rules begin with those of `known`, what still holds of that is taken over."""
        self.rules = [*rules]
        self._writers: dict[str | Sort, tuple[Rule, ...]] = {}
        self._all_writers: dict[Mention, Sequence[Rule]] = {}
        self._strata: dict[Rule, Sequence[Rule]] = {}
        self._own: dict[Rule, Sequence[Mention]] = {}
        if known and self.rules[: len(known.rules)] != known.rules:
            known = None
        added: dict[str | Sort, list[Rule]] = {}
        for rule in self.rules[len(known.rules) if known else 0 :]:
            for item in rule.outputs():
                added.setdefault(item, []).append(rule)
        if known:
            self._writers |= known._writers
            if all(is_users(item if isinstance(item, str) else item.name) for item in added):
                with _LOCK:
                    self._strata |= known._strata
                self._all_writers |= known._all_writers
                self._own |= known._own
        for item, writers in added.items():
            self._writers[item] = (*self._writers.get(item, ()), *writers)

    def find_all(self) -> None:
        for rule in self.rules:
            self.own_tables(self.stratum(rule))
        del self._placed, self._numbers

    def writers(self, table: Mention) -> Sequence[Rule]:
        """Return the rules that add rows to a table, or merge the terms in its rows."""
        if table not in self._all_writers:
            sorts = () if isinstance(table, str) else table.sorts
            merged = (each for sort in sorts for each in (sort, *sort.parts))
            mergers = tuple(rule for sort in merged for rule in self._writers.get(sort, ()))
            self._all_writers[table] = self._writers.get(name_of(table), ()) + mergers
        return self._all_writers[table]

    def own_tables(self, stratum: Sequence[Rule]) -> Sequence[Mention]:
        """Return the tables that a stratum both reads and writes."""
        if stratum[0] not in self._own:
            read = dict.fromkeys(table for rule in stratum for table in rule.footprint.reads)
            members = set(stratum)
            own = (table for table in read if not members.isdisjoint(self.writers(table)))
            self._own[stratum[0]] = tuple(own)
        return self._own[stratum[0]]

    def stratum(self, rule: Rule) -> Sequence[Rule]:
        if rule not in self._strata:
            with _LOCK:
                if rule not in self._strata:
                    self._find_strata(rule)
        return self._strata[rule]

    def prerequisites(self, stratum: Sequence[Rule]) -> list[Rule]:
        """Return all other rules that it may need, each after those that it needs in turn."""
        found: set[Rule | Mention] = set(stratum)
        pending = list(found)
        while pending:
            new = set(self._needs(pending.pop())) - found
            found |= new
            pending += new
        with _LOCK:
            return [r for r, own in self._strata.items() if r in found and own is not stratum]

    def _needs(self, item: Rule | Mention) -> Sequence[Rule | Mention]:
        if isinstance(item, Rule):
            return (*item.footprint.reads, *item.footprint.absent)
        return self.writers(item)

    @cached_property
    def _placed(self) -> set[Rule | Mention]:
        return {*self._strata}

    @cached_property
    def _numbers(self) -> dict[Rule, int]:
        return {rule: index for index, rule in enumerate(self.rules)}

    def _find_strata(self, root: Rule) -> None:
        start: Rule | Mention = root
        for component in strong_components(start, self._needs, self._placed):
            members = [each for each in component if isinstance(each, Rule)]
            members.sort(key=self._numbers.__getitem__)
            self._strata.update(dict.fromkeys(members, tuple(members)))

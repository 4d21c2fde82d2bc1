"""All the rules of a run, and the order in which they depend on each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from eggcrate import rules as built_in
from eggcrate.backend.engine.packs import Pack, load_pack
from eggcrate.backend.engine.rule import Rule
from eggcrate.backend.engine.tables import Namespace, Sort, Table, plain_name
from eggcrate.frontend.catalog import BUILT_IN, Catalog
from eggcrate.frontend.source import Source


@cache
def _built_in_packs() -> tuple[Pack, Pack]:
    schema_file, *others = (
        Source.decode(f"rules/{path.relative_to(built_in.FOLDER).as_posix()}", path.read_bytes())
        for path in (built_in.SCHEMA, *built_in.analyses_and_dialects())
    )
    schema = load_pack([schema_file], Namespace.root())
    return schema, load_pack(others, Namespace("eggcrate::", schema.namespace))


class Library:
    """A stratum is a set of rules that need each other. It runs after all else that it reads."""

    def __init__(self, user_files: Sequence[Source] = (), catalog: Catalog = BUILT_IN) -> None:
        self.schema, self.built_in = _built_in_packs()
        self.user = load_pack(user_files, Namespace("user::", self.schema.namespace, catalog))
        self.rules = [*self.built_in.rules, *self.user.rules]
        self._writers: defaultdict[Table | Sort, list[Rule]] = defaultdict(list)
        for rule in self.rules:
            written: list[Table | Sort] = [*rule.writes, *rule.unions]
            for item in written:
                self._writers[item].append(rule)
        self._strata: dict[Rule, Sequence[Rule]] = {}
        self._find_strata()
        self._check_absences()

    def writers(self, table: Table) -> Iterator[Rule]:
        """Yield the rules that add rows to a table, or merge the terms in its rows."""
        yield from self._writers.get(table, ())
        for sort in table.sorts:
            for merged in (sort, *sort.parts):
                yield from self._writers.get(merged, ())

    def stratum(self, rule: Rule) -> Sequence[Rule]:
        return self._strata[rule]

    def _needs(self, rule: Rule) -> Iterator[Rule]:
        for table in (*rule.reads, *(absence.table for absence in rule.absences)):
            yield from self.writers(table)

    def _find_strata(self) -> None:
        """Gabow's strongly connected components. Importing networkx would slow every start."""
        order = {rule: index for index, rule in enumerate(self.rules)}
        open_rules: list[Rule] = []
        depth: dict[Rule, int] = {}
        boundaries: list[int] = []
        walk: list[tuple[Rule | None, Iterator[Rule]]] = [(None, iter(self.rules))]
        while walk:
            rule, rest = walk[-1]
            needed = next(rest, None)
            if needed is None:
                walk.pop()
                if rule and boundaries[-1] == depth[rule]:
                    members = sorted(open_rules[boundaries.pop() :], key=order.__getitem__)
                    del open_rules[depth[rule] :]
                    self._strata.update(dict.fromkeys(members, members))
            elif needed not in depth:
                depth[needed] = len(open_rules)
                boundaries.append(len(open_rules))
                open_rules.append(needed)
                walk.append((needed, self._needs(needed)))
            elif needed not in self._strata:
                while boundaries[-1] > depth[needed]:
                    boundaries.pop()

    def _check_absences(self) -> None:
        for rule in reversed(self.rules):
            stratum = self._strata[rule]
            for absence in rule.absences:
                if any(self._strata[other] is stratum for other in self.writers(absence.table)):
                    culprit = next((r for r in stratum if r in self.user.rules), rule)
                    node = absence.node if rule in self.user.rules else culprit.node
                    name = plain_name(absence.table)
                    raise node.error(f"this rule makes '{name}' depend on its own absence")

"""Says why a user's rewrite does nothing to an operation, where that is easy to overlook."""

from collections import defaultdict
from collections.abc import Iterator

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.facts import Facts
from eggcrate.frontend.diagnostics import Diagnostic, diagnose


def inert_rewrites(facts: Facts) -> Iterator[Diagnostic]:
    wanted: dict[str, Rule] = {}
    regions = defaultdict(set)
    for rule in facts.library.user_rewrites:
        for signature in (table.operation for table in rule.reads if table.operation):
            wanted[signature.name] = rule
            regions[signature.name].add(signature.regions)
    if not wanted:
        return
    pure = {row[0] for table in ("pure", "implicit-in") for row in facts.rows(table)}
    for operation in facts.program.operations:
        if (name := operation.name) not in wanted:
            continue
        if name not in pure:
            cause = f'nothing says (pure "{name}")'
        elif operation.form == "opaque":
            cause = "no format describes its syntax"
        elif operation.regions and regions[name] == {0}:
            cause = "it has a region; match that as (region _ _), or (= body (region _ _))"
        else:
            continue
        message = f"the rule '{wanted.pop(name).name}' cannot match {name}: {cause}"
        yield diagnose(facts.program.source, operation.start, "warning", "not-rewritten", message)

"""Checks the user's claims against runs, and finds the rule that first went wrong."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from eggcrate._soundness.observation import Failure, Obligation, Observer, obligation
from eggcrate._soundness.trial import Trial, Violation
from eggcrate.backend.engine.language.claims import Call, Claim
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import quoted
from eggcrate.backend.engine.language.symbols import Table, is_users, plain_name
from eggcrate.backend.engine.provenance.proofs import Proofs
from eggcrate.backend.facts import Facts, Term
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.names import short_name
from eggcrate.oracle.judgement import is_defined
from eggcrate.oracle.numbers import element_of
from eggcrate.oracle.values import Array, Buffer

# A loop that runs longer shows nothing new.
_MOST_STEPS = 2_000
# A table, and a row of it without a function's value.
_Key = tuple[Table, tuple[Any, ...]]


def _obligations(trial: Trial, facts: Facts) -> Mapping[int, Sequence[Obligation]]:
    """Return them by the index of their program."""
    chunks = enumerate(trial.file.chunks)
    home = {part: n for n, chunk in chunks for part in (*chunk.values, *chunk.operations)}
    found: defaultdict[int, list[Obligation]] = defaultdict(list)
    for number, claim in enumerate(facts.library.user.claims):
        facts.evaluation.ask(claim.rule)
        for match in facts.rows_of(claim.rule.writes[0]):
            row, bound = match[: len(claim.cells)], match[len(claim.cells) :]
            bindings = dict(zip(claim.variables, bound, strict=True))
            homes = {home[each] for each in match if isinstance(each, Value | Operation)} or {0}
            if len(homes) == 1:
                found[min(homes)] += (
                    obligation(number, row, c, bindings) for c in claim.conditions
                )
    return found


def _failures(trial: Trial, facts: Facts) -> Iterator[tuple[int, tuple[Any, ...], list[Failure]]]:
    """Yield a program's index, arguments and failures. A run that is undefined has none."""
    for index, obligations in sorted(_obligations(trial, facts).items()):
        observer = Observer(obligations)
        mode = replace(trial.mode, is_loose=True, most_steps=_MOST_STEPS, watch=observer)
        for given in {repr(each): each for each in trial.programs[index].inputs}.values():
            observer.begin()
            if is_defined(trial.run(index, given, mode)):
                trial.tally.claims.update(observer.exercised)
                trial.tally.comparisons["claims"] += len(obligations)
                if observer.failures:
                    yield index, given, list(observer.failures.values())


def broken_claims(trial: Trial) -> Iterator[Violation]:
    facts, last = trial.file.facts, None
    for index, arguments, failures in _failures(trial, facts):
        if index != last:
            yield _violation(facts.library.user.claims, index, arguments, failures[0])
        last = index


def _violation(
    claims: Sequence[Claim], index: int, arguments: tuple[Any, ...], failure: Failure
) -> Violation:
    due = failure.obligation
    condition = due.condition.node if isinstance(due.condition, Call) else _spell(due.condition)
    seen = " and ".join(_describe(*pair) for pair in failure.held.items())
    message = f"{spell_row(claims[due.claim].table, due.row)} is derived, but {condition} is false"
    return Violation(index, "claims", message + f": {seen}" * bool(seen), arguments)


def spell_row(table: Table, row: Sequence[Any]) -> str:
    call = _spell(Term(plain_name(table), tuple(row[: len(table.inputs)])))
    return f"(= {_spell(row[-1])} {call})" if table.kind == "function" else call


def _spell(cell: Any) -> str:
    if isinstance(cell, Term):
        return f"({' '.join([cell.constructor or '...', *map(_spell, cell.arguments)])})"
    if isinstance(cell, Value | Operation):
        return short_name(cell) if isinstance(cell, Value) else cell.name
    return quoted(cell) if isinstance(cell, str) else getattr(cell, "text", str(cell).lower())


def _describe(value: Value, held: Any) -> str:
    name = short_name(value)
    if isinstance(held, Buffer):
        maker = held.storage.creator
        origin = maker.results[0].name if maker and maker.results else "memory from outside"
        layout = f"offset {held.offset}, sizes {list(held.shape)}, strides {list(held.strides)}"
        return f"{name} views {origin} (space {held.space}, {layout})"
    if isinstance(held, Array):
        return f"{name} has the sizes {list(held.shape)}"
    held = "true, which is -1" if held == 1 and element_of(value.type).text == "i1" else held
    return f"{name} {'is' if value.type and value.type.kind == 'scalar' else 'holds'} {held}"


class Maker(NamedTuple):
    """A match of a rule that made a row, from these rows of the user's tables."""

    rule: Rule
    row: tuple[Any, ...]
    premises: Sequence[_Key]


def makers_of(facts: Facts) -> Mapping[_Key, Sequence[Maker]]:
    """The facts must keep their matches."""

    def key(fact: tuple[Any, ...]) -> _Key:
        return fact[0], facts.decoded(fact)[: len(fact[0].inputs)]

    claimed = {claim.table for claim in facts.library.user.claims}
    makers = defaultdict(list)
    graph, supplied = facts.evaluation.graph, facts.evaluation.supplied
    for match in Proofs(graph, supplied, facts.library.is_recursive, explains_guards=True).matches:
        premises, conclusions = (
            [fact for fact in each if is_users(fact[0].name) or fact[0] in claimed]
            for each in (match.premises, match.conclusions)
        )
        for fact in conclusions:
            assert match.witness
            maker = Maker(match.witness.rule, facts.decoded(fact), [*map(key, premises)])
            makers[key(fact)].append(maker)
    return makers


def first_wrong(trial: Trial) -> tuple[Violation, Rule | None] | None:
    """Return a false row of the one program that rests on no other, and the rule that made it.

    Around a loop, false rows rest on each other. Then it is the one that the run refuted first.
    """
    facts = trial.session.facts(trial.file.program, keeps_matches=True)
    claims = facts.library.user.claims
    false: dict[_Key, tuple[tuple[Any, ...], Failure]] = {}
    for _, arguments, failures in _failures(trial, facts):
        for each in failures:
            table = claims[each.obligation.claim].table
            false.setdefault((table, each.obligation.row[: len(table.inputs)]), (arguments, each))
    if not false:
        return None
    makers = makers_of(facts)

    def beneath(key: _Key) -> set[_Key]:
        found, pending = {key}, [key]
        while pending:
            new = {p for maker in makers.get(pending.pop(), ()) for p in maker.premises} - found
            found |= new
            pending += new
        return found & false.keys()

    causes = {key: beneath(key) for key in false}
    key = next(key for key in false if all(key in causes[each] for each in causes[key]))
    arguments, failure = false[key]

    def innocence(maker: Maker) -> tuple[bool, bool, bool]:
        """A function's value may have been replaced since, and a widening only loosens it."""
        is_widening = maker.rule.node.head == "function"
        return is_widening, maker.row != failure.obligation.row, bool(false.keys() & maker.premises)

    maker = min(makers.get(key, ()), key=innocence, default=None)
    return _violation(claims, 0, arguments, failure), maker and maker.rule

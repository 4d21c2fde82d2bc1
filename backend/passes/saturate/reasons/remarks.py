"""Makes the remarks of --saturate from the changes that its steps report."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.runtime.timing import phase
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.reasons.choices import LatestChoices, stating_rules
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.diagnostics import Diagnostic, Note, counted, diagnose, note_at
from eggcrate.frontend.source import Source

# In one function, so many changes of a kind get a remark each. One more remark sums up the rest.
_TOLD_SINGLY = 3
_LISTED, _MOST_RULES = 4, 6
_WIDEST_TERM = 120
_VERBS = {"rewritten": "rewrote"}
_NOUNS = {"deleted": "unused operation", "merged": "repeated operation", "moved": "operation"}


class _Told(NamedTuple):
    remark: Diagnostic
    names: Sequence[str]
    before: float
    after: float


class Remarks:
    """It watches the steps of all sweeps."""

    def __init__(self) -> None:
        self._choices = LatestChoices()
        self._alike: defaultdict[Hashable, list[_Told]] = defaultdict(list)

    @phase("remarks")
    def __call__(self, sweep: Sweep, scope: Scope, changes: Sequence[Change]) -> None:
        source = sweep.facts.program.source
        function = source.original(scope.operation.start)[1]
        for change in changes:
            is_chosen = change.chosen or change.reused or change.kind == "fused"
            choices = self._choices.of(sweep) if is_chosen else None
            rules = choices.rules(change) if choices else stating_rules(sweep.facts, change)
            rules.sort(key=lambda rule: rule not in sweep.facts.library.user_rules)
            is_lone = change.kind == "fused" and not (rules or change.operations[1:])
            code = "rewritten" if is_lone or (rules and change.kind == "merged") else change.kind
            new = choices.spell(change) if choices and change.kind != "fused" else ""
            told = _tell(source, scope, change._replace(kind=code), new, rules)
            named = change.rule, *told.names[:1], *(id(rule.node) for rule in rules)
            self._alike[function, code, () if code in _NOUNS else named].append(told)

    def __iter__(self) -> Iterator[Diagnostic]:
        """An operation that was replaced goes without saying."""
        remarks = (told.remark for alike in self._alike.values() for told in alike)
        replaced = {(each.line, each.column) for each in remarks if each.code not in _NOUNS}
        for alike in self._alike.values():
            if alike[0].remark.code == "deleted":
                alike = [t for t in alike if (t.remark.line, t.remark.column) not in replaced]
            alike.sort(key=lambda told: (told.remark.line, told.remark.column))
            singly = _TOLD_SINGLY + (len(alike) == _TOLD_SINGLY + 1)
            yield from (told.remark for told in alike[:singly])
            if alike[singly:]:
                yield _sum_up(alike[singly:])


def _tell(source: Source, scope: Scope, change: Change, new: str, rules: Sequence[Rule]) -> _Told:
    names = [operation.name for operation in change.operations]
    first, kind = next(iter(change.operations), scope.operation), change.kind
    old = first.name + f" and {counted(len(names) - 1, 'more operation')}" * bool(names[1:])
    if len(new) > _WIDEST_TERM:
        new = _listed(enode.name for _, enode in change.chosen if enode.table)
    if kind == "deleted":
        is_kept = first in scope.kept_operands
        message = f"deleted needless operands of {old}" if is_kept else f"deleted the unused {old}"
    elif kind == "merged":
        message = f"merged {old} with {new or 'an equal one'}"
    elif kind == "fused":
        message = f"fused {first.name} with {_listed(names[1:]) or 'a part of its producers'}"
    elif kind == "moved":
        message = f"moved {old}" + " to where it runs less often" * (change.after < change.before)
    else:
        message = f"{_VERBS.get(kind, kind)} {old}" + f" into {new}" * bool(new)
    message += _costs(change.before, change.after)
    remark = diagnose(source, first.start, "remark", kind, message)
    notes = tuple(map(_note, rules[:_MOST_RULES]))
    if more := len(rules) - len(notes):
        notes = (*notes[:-1], replace(notes[-1], message=f"{notes[-1].message}, and {more} more"))
    return _Told(replace(remark, notes=notes), names, change.before, change.after)


def _note(rule: Rule) -> Note:
    """Without the rule's text, a note takes one line."""
    note = note_at(rule.node.source, rule.node.offset, f"by the rule '{rule.name}'")
    return replace(note, source_line="")


def _sum_up(alike: Sequence[_Told]) -> Diagnostic:
    first, last = alike[0].remark, alike[-1].remark
    if noun := _NOUNS.get(first.code):
        names = [name for told in alike for name in told.names]
        what = f"{counted(len(names), f'more {noun}')} ({_listed(names)})"
    else:
        what = f"{alike[0].names[0]} in the same way in {len(alike)} more places"
    costs = _costs(sum(told.before for told in alike), sum(told.after for told in alike))
    message = f"{_VERBS.get(first.code, first.code)} {what}, from here to line {last.line}{costs}"
    return replace(first, message=message)


def _listed(names: Iterable[str]) -> str:
    counts = Counter(names)
    words = [f"{n} {name}" if n > 1 else name for name, n in counts.most_common(_LISTED)]
    return ", ".join(words + ["..."] * (len(counts) > _LISTED))


def _costs(before: float, after: float) -> str:
    return f"; cost {spell_cost(before)} -> {spell_cost(after)}" if before or after else ""


def spell_cost(cost: float) -> str:
    return f"{cost:.2f}".rstrip("0").rstrip(".") if cost >= 1 else f"{cost:.2g}"

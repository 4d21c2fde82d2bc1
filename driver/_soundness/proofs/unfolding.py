"""Replaces the helper tables of a rewrite with the rules that define them, case by case.

What cannot be unfolded is left out. That only lets the rewrite match more, so a proof still holds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from eggcrate._soundness.left_sides import Replacement, replacements
from eggcrate.backend.engine.language.claims import Claim
from eggcrate.backend.engine.language.rule import Atom, Rule
from eggcrate.backend.engine.language.sexpr import Node, read_nodes
from eggcrate.backend.engine.language.symbols import Table, is_users, plain_name
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.passes.saturate.constants import CONSTANTS
from eggcrate.frontend.source import Source

# A variable such as "?x", a string in its quotes, a number, or a primitive with its arguments.
Term = Any
_NUMBERS = (*CONSTANTS, "wrapped", "rounded")
_BASIC = {*_NUMBERS, "type", "bit-width", "becomes", "constant"}
_BASIC |= {"integer-type", "named-type", "typed-number", "spelled"}
# What holds the results and the regions of an operation together.
COMPOUND = {"result-of", "tuple-of", "region-of", "expr-cons", "no-exprs", "type-cons", "no-types"}
_BASIC |= COMPOUND
_SHAPES = ("tensor-type", "vector-type", "memref-type", "unranked-type", "dense-constant")
# After these, a function has one of the values that its rules gave it.
_CHOOSING = {f":merge {each}" for each in ("old", "new")}
_CHOOSING |= {f":merge ({f} {pair})" for f in ("min", "max") for pair in ("old new", "new old")}
_MOST_CASES = 256


class Unprovable(Exception):
    """It says what the rewrite has that the prover does not know."""


class Row(NamedTuple):
    table: Table
    cells: tuple[Term, ...]
    is_made: bool = False


def is_expression(row: Row) -> bool:
    return bool(row.table.operation) or row.table.name in _NUMBERS


def is_variable(term: Term) -> bool:
    return isinstance(term, str) and term.startswith("?")


def variables_of(term: Term) -> Iterator[str]:
    if isinstance(term, tuple):
        yield from (name for part in term for name in variables_of(part))
    elif is_variable(term):
        yield term


@dataclass
class Case:
    """One way in which a rewrite can match."""

    replacement: Replacement
    # Operations, constants, types and attributes.
    rows: list[Row] = field(default_factory=list)
    facts: list[Term] = field(default_factory=list)
    # Rows that only their claims explain, and that nothing does.
    claimed: list[tuple[Claim, Row]] = field(default_factory=list)
    unknown: list[Row] = field(default_factory=list)
    # All rows of other tables that it has met, the outer ones first.
    helpers: list[Row] = field(default_factory=list)
    _equal: dict[str, Term] = field(default_factory=dict)

    def copy(self) -> "Case":
        return Case(**{name: copy(each) for name, each in vars(self).items()})

    def resolved(self, term: Term) -> Term:
        while is_variable(term) and term in self._equal:
            term = self._equal[term]
        return tuple(map(self.resolved, term)) if isinstance(term, tuple) else term

    def unify(self, ours: Sequence[Term], theirs: Sequence[Term]) -> bool:
        for a, b in zip(ours, theirs, strict=True):
            a, b = self.resolved(a), self.resolved(b)
            if a != b and (is_variable(a) or is_variable(b)):
                self._equal.update([(b, a) if is_variable(b) else (a, b)])
            elif a != b:
                return False
        return True

    def twin(self, row: Row) -> Row | None:
        """Return an earlier row with the same key, which has the same value."""
        size = len(row.table.inputs)
        earlier = (e for e in (*self.rows, *self.helpers) if e.table is row.table)
        key = self.resolved(row.cells[:size])
        found = (each for each in earlier if self.resolved(each.cells[:size]) == key)
        return next((each for each in found if not each.is_made), None)

    def finished(self) -> "Case":
        def final(row: Row) -> Row:
            return row._replace(cells=self.resolved(row.cells))

        old, new, is_equality = self.replacement
        return Case(
            Replacement(self.resolved(old), self.resolved(new), is_equality),
            [*dict.fromkeys(map(final, self.rows))],
            [*map(self.resolved, self.facts)],
            [(claim, final(row)) for claim, row in self.claimed],
            [*map(final, self.unknown)],
            self.helpers,
        )


@cache
def _read(text: str) -> Node:
    return read_nodes(Source("", text))[0]


def _term(node: Node, suffix: str) -> Term:
    if node.items:
        return (node.head, *(_term(item, suffix) for item in node.items[1:]))
    if node.text[0] in '?"':
        return node.text + suffix * (node.text[0] == "?")
    if node.text in ("true", "false"):
        return node.text == "true"
    return float(node.text) if "." in node.text else int(node.text)


class _Renamed:
    """A rule with variables of its own. Each cell is a variable or a literal."""

    def __init__(self, rule: Rule, suffix: str) -> None:
        self.suffix, self.facts = suffix, list[Term]()
        self.premises = [self._row(atom, False) for atom in rule.premises]
        self.conclusions = [self._row(atom, True) for atom in rule.conclusions]
        self.replacements = [
            Replacement(old + suffix, new + suffix, is_equality)
            for old, new, is_equality in replacements(rule)
        ]
        tables = {table.name for table in (*rule.reads, *rule.writes)}
        for node in map(_read, (*rule.facts, *(a for a in rule.actions if a.startswith("(let ")))):
            if tables.isdisjoint(each.head for each in (node, *node.items[2:])):
                head, *arguments = _term(node, suffix)
                self.facts.append(("=" if head == "let" else head, *arguments))

    def _row(self, atom: Atom, is_made: bool) -> Row:
        cells = [_term(_read(cell), self.suffix) for cell in atom.cells]
        for index, cell in enumerate(cells):
            if isinstance(cell, tuple):
                cells[index] = f"?({len(self.facts)}){self.suffix}"
                self.facts.append(("=", cells[index], cell))
        return Row(atom.table, tuple(cells), is_made)


# A row that is yet to be explained, and the tables through which it was reached.
_Goal = tuple[Row, tuple[Table, ...]]


class Unfolder:
    def __init__(self, library: Library) -> None:
        self._tables = library.schema.namespace.tables
        self._claims = [*library.schema.claims, *library.user.claims]
        self._writers: defaultdict[Table, list[Rule]] = defaultdict(list)
        self._readers: defaultdict[Table, list[Rule]] = defaultdict(list)
        for rule in (*library.rewrites.rules, *library.user.rules):
            for table in rule.writes:
                self._writers[table].append(rule)
            for table in rule.reads:
                self._readers[table].append(rule)
        self._numbers = count()

    def cases(self, rule: Rule) -> Iterator[Case]:
        self._numbers = count()
        own = _Renamed(rule, "")
        for replacement in own.replacements:
            case = Case(replacement)
            for number, each in enumerate(self._enter(case, own, own.conclusions, (), [])):
                if number == _MOST_CASES:
                    raise Unprovable(f"its conditions have more than {_MOST_CASES} cases")
                yield self._trimmed(each)

    def _trimmed(self, case: Case) -> Case:
        """Of a pattern such as `(arith.cmpi _ _)`, beside another for it, only the type matters."""
        cells = (row.cells for row in (*case.rows, *case.unknown))
        uses = Counter(variables_of((*cells, *case.facts, case.replacement)))
        for index, (table, (*key, output), _) in enumerate(case.rows):
            patterns = sum(is_expression(each) and each.cells[-1] == output for each in case.rows)
            if table.operation and patterns > 1 and all(uses[cell] == 1 for cell in key[1:]):
                case.rows[index] = Row(self._tables["type"], (output, key[0]))
        return case

    def _renamed(self, rule: Rule) -> _Renamed:
        return _Renamed(rule, f"#{next(self._numbers)}")

    def _enter(
        self,
        case: Case,
        rule: _Renamed,
        conclusions: Sequence[Row],
        above: tuple[Table, ...],
        rest: Sequence[_Goal],
    ) -> Iterator[Case]:
        for fact in rule.facts:
            if fact[0] != "=" or any(isinstance(side, tuple) for side in fact):
                case.facts.append(fact)
            elif not case.unify(fact[1:2], fact[2:]):
                return
        terms = (r for r in conclusions if r.table.kind == "constructor" or r.table.name == "type")
        yield from self._solve(case, [*((row, above) for row in (*rule.premises, *terms)), *rest])

    def _solve(self, case: Case, goals: Sequence[_Goal]) -> Iterator[Case]:
        for index, (row, above) in enumerate(goals):
            table, rest = row.table, goals[index + 1 :]
            claims = [each for each in self._claims if each.table is table and each.is_plain]
            if table.name in _SHAPES:
                raise Unprovable("it is about shaped types")
            if not row.is_made and (twin := case.twin(row)):
                if not case.unify(twin.cells, row.cells):
                    return
            elif table.name in ("term-of", "element"):  # Types are scalars here.
                if not case.unify(row.cells[:1], row.cells[1:]):
                    return
            elif table.operation or table.name in _BASIC:
                case.rows.append(row)
            elif row.is_made:
                yield from self._worked_out(case, row, above, rest)
                return
            elif self._is_defined(table) and table not in above and not claims:
                case.helpers.append(row)
                yield from self._derived(case, row, above, rest)
                return
            else:
                case.helpers.append(row)
                case.claimed += ((claim, row) for claim in claims)
                case.unknown.append(row)
        yield case.finished()

    def _is_defined(self, table: Table) -> bool:
        """Tell whether each row is the conclusion of a rule that is at hand."""
        is_own = is_users(table.name) or table.name.startswith("rewrites::")
        return is_own and (table.kind == "relation" or table.merge in _CHOOSING)

    def _derived(
        self, case: Case, row: Row, above: tuple[Table, ...], rest: Sequence[_Goal]
    ) -> Iterator[Case]:
        rules = [*map(self._renamed, self._writers[row.table])]
        if inherits := [rule for rule in rules if _is_inheritance(rule, row.table)]:
            # `becomes` is transitive, so one step stands for any number of them.
            link = inherits[0].premises[0].cells[1]
            case.rows.append(Row(self._tables["becomes"], (row.cells[0], link)))
            row = row._replace(cells=(link, *row.cells[1:]))
        for rule in (each for each in rules if each not in inherits):
            others = [each._replace(is_made=False) for each in rule.conclusions]
            for head in (each for each in rule.conclusions if each.table is row.table):
                if (branch := case.copy()).unify(row.cells, head.cells):
                    yield from self._enter(branch, rule, others, (*above, row.table), rest)

    def _worked_out(
        self, case: Case, row: Row, above: tuple[Table, ...], rest: Sequence[_Goal]
    ) -> Iterator[Case]:
        """A helper term reaches the program only as what further rules turn it into."""
        if row.table in above or plain_name(row.table.sorts[-1]) != "Expr":
            raise Unprovable(f"it makes the term '{plain_name(row.table)}'")
        readers = [*map(self._renamed, self._readers[row.table])]
        # What a rule hands on to a relation is lost from sight, and would be left unproved.
        handed = (each for rule in readers for each in rule.conclusions if not rule.replacements)
        if not readers or any(each.table.kind == "relation" for each in handed):
            raise Unprovable(f"it makes the term '{plain_name(row.table)}'")
        for rule in readers:
            premises = rule.premises
            for premise in (each for each in premises if each.table is row.table):
                for ends in (each[:2] for each in rule.replacements if premise.cells[-1] in each):
                    rule.premises = [each for each in premises if each is not premise]
                    branch = case.copy()
                    if branch.unify((*row.cells, ends[0]), (*premise.cells, ends[1])):
                        yield from self._enter(
                            branch, rule, rule.conclusions, (*above, row.table), rest
                        )


def _is_inheritance(rule: _Renamed, table: Table) -> bool:
    """Tell whether a rule just gives an expression the row of one that may stand for it."""
    if len(rule.premises) != 2 or len(rule.conclusions) != 1 or rule.facts:
        return False
    (link, known), (head,) = rule.premises, rule.conclusions
    is_linked = link.table.name == "becomes" and link.cells == (head.cells[0], known.cells[0])
    return is_linked and known.table is table and known.cells[1:] == head.cells[1:]

"""Finds short derivations among the matches that an evaluation has kept."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import count
from math import inf
from typing import Any, NamedTuple

from eggcrate.backend.engine.language.rule import Atom, Rule
from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.engine.runtime.egraph import EGraph, Witness

# A table, and then egglog's value for each of its sorts.
Fact = tuple[Any, ...]

_LAST_RESORT = 1e12


class Match(NamedTuple):
    # None where a function merged the values that the premises set.
    witness: Witness | None
    row: Sequence[Any]
    premises: Sequence[Fact]
    conclusions: Sequence[Fact]


class Equality(NamedTuple):
    """A union of two terms, each a row of its constructor. `match` is the index of its match."""

    left: Fact
    right: Fact
    match: int


Claim = Fact | Equality


class Inference(NamedTuple):
    claim: Claim
    # None for a fact that the program supplies.
    match: Match | None
    premises: Sequence[Claim]


class Proofs:
    def __init__(
        self,
        graph: EGraph,
        supplied: Collection[Table],
        is_recursive: Callable[[Rule], bool],
        explains_guards: bool,
    ) -> None:
        """The `supplied` tables had rows before any rule ran."""
        self._explains_guards, self._is_recursive = explains_guards, is_recursive
        self._told_atoms: dict[Rule, tuple[list[Atom], list[Atom]]] = {}
        witnesses = [each for each in graph.witnesses if self._matters(each.rule)]
        self._merged = {m.sort for witness in witnesses for m in witness.rule.merges}
        # The matches whose premises are being derived. No path may lead through their unions.
        self._open: set[int] = set()
        self.matches: list[Match] = []
        for witness in witnesses:
            self.matches += self._read(witness, graph.raw_rows(witness.table.name))
        self._makers: defaultdict[Fact, list[Match]] = defaultdict(list)
        for match in self.matches:
            for fact in match.conclusions:
                self._makers[fact].append(match)
        self._settings: defaultdict[Fact, list[Fact]] = defaultdict(list)
        for fact in self._makers:
            if fact[0].kind == "function":
                self._settings[fact[:-1]].append(fact)
        self._chosen: dict[Fact, Match | None] = {}
        self._terms: dict[tuple[Fact, int], Fact | None] = {}
        self._choose(supplied)
        self._unions: defaultdict[Fact, list[tuple[Fact, Equality]]] = defaultdict(list)
        for index, match in enumerate(self.matches):
            for merge in match.witness.rule.merges if match.witness else ():
                left, right = self._term(match, merge.left), self._term(match, merge.right)
                if left and right:
                    self._unions[left].append((right, Equality(left, right, index)))
                    self._unions[right].append((left, Equality(left, right, index)))

    def _matters(self, rule: Rule) -> bool:
        return True

    def _is_told(self, table: Table) -> bool:
        return self._explains_guards or not table.is_guard

    def _told(self, rule: Rule) -> tuple[list[Atom], list[Atom]]:
        """Return the premises and the conclusions that a match keeps."""
        if rule not in self._told_atoms:
            self._told_atoms[rule] = (
                [atom for atom in rule.premises if self._is_told(atom.table)],
                [atom for atom in rule.conclusions if self._is_told(atom.table)],
            )
        return self._told_atoms[rule]

    def _read(self, witness: Witness, rows: Sequence[Sequence[Any]]) -> Iterator[Match]:
        column = {cell: n for n, cell in enumerate(witness.cells)}
        premises, conclusions = (
            [(atom.table, [column[cell] for cell in atom.cells]) for atom in atoms]
            for atoms in self._told(witness.rule)
        )
        for row in rows:
            cell = row.__getitem__
            yield Match(
                witness,
                row,
                [(table, *map(cell, columns)) for table, columns in premises],
                [(table, *map(cell, columns)) for table, columns in conclusions],
            )

    def _choose(self, supplied: Collection[Table]) -> None:
        """Give each fact the match with the smallest tree, by Knuth's form of Dijkstra's search."""
        matches, sizes = [*self.matches], [1.0] * len(self.matches)
        self._sizes = sizes
        queue: list[tuple[float, int, Match]] = []
        for fact in dict.fromkeys(fact for match in self.matches for fact in match.premises):
            if fact not in self._makers and (parts := self._settings.get(fact[:-1])):
                # If some of the values follow from the merged one, one of the others must do.
                matches += (Match(None, (), p, [fact]) for p in (parts, *([p] for p in parts)))
                sizes += [0, *[_LAST_RESORT] * len(parts)]
            elif fact not in self._makers or fact[0] in supplied:
                matches.append(Match(None, (), (), [fact]))
                sizes.append(_LAST_RESORT * (fact in self._makers))
        users: defaultdict[Fact, list[int]] = defaultdict(list)
        missing = [len(match.premises) for match in matches]
        for index, match in enumerate(matches):
            for fact in match.premises:
                users[fact].append(index)
            if not match.premises:
                queue.append((sizes[index], index, match))
        heapify(queue)
        while queue:
            size, _, match = heappop(queue)
            for fact in match.conclusions:
                if fact not in self._chosen:
                    self._chosen[fact] = match if match.witness or match.premises else None
                    for index in users.pop(fact, ()):
                        sizes[index] += size
                        missing[index] -= 1
                        if not missing[index]:
                            heappush(queue, (sizes[index], index, matches[index]))

    def _match_for(self, fact: Fact) -> Match | None:
        if fact not in self._chosen and (parts := self._settings.get(fact[:-1])):
            return Match(None, (), parts, [fact])
        return self._chosen.get(fact)

    def _places(self, match: Match, cell: str) -> Iterator[tuple[Fact, int]]:
        """Yield the rows and columns in which a cell stands, those that name a term first."""
        assert match.witness
        read, written = self._told(match.witness.rule)
        premises = list(zip(read, match.premises, strict=True))
        made = zip(written, match.conclusions, strict=True)
        for atom, fact in (*made, *premises):
            if atom.table.kind == "constructor" and atom.cells[-1] == cell:
                yield fact, len(fact) - 1
        for atom, fact in premises:
            cells = atom.cells[:-1] if atom.table.kind == "constructor" else atom.cells
            yield from ((fact, n) for n, other in enumerate(cells, 1) if other == cell)

    def _term(self, match: Match, cell: str) -> Fact | None:
        place = next(self._places(match, cell), None)
        return self.term_in(*place) if place else None

    def _cell_of(self, match: Match, fact: Fact, column: int) -> str:
        assert match.witness
        atoms = self._told(match.witness.rule)[1]
        return atoms[match.conclusions.index(fact)].cells[column - 1]

    def term_in(self, fact: Fact, column: int) -> Fact | None:
        """A row holds an e-class. Return the term of it for which the row was derived."""
        trail: dict[tuple[Fact, int], None] = {}
        place: tuple[Fact, int] | None = fact, column
        found = None
        while place and place not in trail:
            fact, column = place
            if place in self._terms or (fact[0].kind == "constructor" and column == len(fact) - 1):
                found = self._terms.get(place, fact)
                break
            trail[place] = None
            match = self._match_for(fact)
            if match is None or match.witness is None:
                place = (match.premises[0], column) if match else None
            else:
                place = next(self._places(match, self._cell_of(match, fact, column)), None)
        self._terms.update(dict.fromkeys(trail, found))
        return found

    def is_merged(self, fact: Fact, column: int) -> bool:
        return fact[0].sorts[column - 1] in self._merged

    def _length(self, equality: Equality) -> float:
        return 1

    def _path(self, start: Fact, is_goal: Callable[[Fact], bool]) -> tuple[Fact, list[Equality]]:
        """Return the nearest goal, and the unions that lead from it to the start."""
        reached: dict[Fact, tuple[Fact, Equality] | None] = {start: None}
        lengths, order = {start: 0.0}, count(1)
        queue = [(0.0, 0, start)]
        while queue and not is_goal(queue[0][2]):
            length, _, term = heappop(queue)
            for other, equality in self._unions.get(term, ()) if length == lengths[term] else ():
                further = length + self._length(equality)
                if further < lengths.get(other, inf) and equality.match not in self._open:
                    reached[other], lengths[other] = (term, equality), further
                    heappush(queue, (further, next(order), other))
        term = goal = queue[0][2] if queue else start
        path = []
        while step := reached[term]:
            term = step[0]
            path.append(step[1])
        return goal, path

    def _terms_made(self, fact: Fact, column: int) -> dict[Fact | None, Match]:
        """Many terms of a class may have the same fact. Return a match for each."""
        return {
            self._term(match, self._cell_of(match, fact, column)): match
            for match in (self._makers.get(fact, ()) if fact[0].kind == "relation" else ())
            if match.witness and not self._is_recursive(match.witness.rule)
        }

    def _prefer_nearest(self, fact: Fact, column: int, wanted: Fact) -> None:
        """Derive a fact for the term that is nearest in unions."""
        makers = self._terms_made(fact, column)
        nearest, _ = self._path(wanted, makers.__contains__)
        if nearest in makers:
            self._chosen[fact], self._terms[fact, column] = makers[nearest], nearest

    def _rows_read(self, match: Match) -> list[Claim]:
        # That a term exists says little. What matters is with which others it was merged.
        return [
            fact
            for fact in match.premises
            if self._explains_guards
            or fact[0].kind != "constructor"
            or fact[0].output not in self._merged
        ]

    def _joins(self, match: Match) -> Iterator[tuple[Fact, int, Fact]]:
        """Yield each row and column that a match joined on an e-class, with the term it meant."""
        witness = match.witness
        for cell, sort in zip(witness.cells, witness.table.inputs, strict=True) if witness else ():
            places = list(self._places(match, cell)) if sort in self._merged else []
            if len(places) > 1 and (wanted := self.term_in(*places[0])):
                yield from ((fact, column, wanted) for fact, column in places[1:])

    def _premises(self, match: Match, told: Collection[Claim]) -> list[Claim]:
        """Return the rows that a match read, and the unions by which it could join them."""
        premises = self._rows_read(match)
        for fact, column, wanted in self._joins(match):
            if fact not in told and fact[0].kind == "relation":
                self._prefer_nearest(fact, column, wanted)
            if term := self.term_in(fact, column):
                premises += self._path(wanted, term.__eq__)[1]
        return premises

    def match_of(self, claim: Claim) -> Match | None:
        return self.matches[claim.match] if isinstance(claim, Equality) else self._match_for(claim)

    def derive(self, *goals: Claim) -> list[Inference]:
        """Return the steps to some claims, each after its premises."""
        steps: dict[Claim, Inference] = {}
        begun: set[Claim] = set()
        stack: list[tuple[Inference, Iterator[Claim]]] = []

        def begin(claim: Claim) -> None:
            match = self.match_of(claim)
            begun.add(claim)
            if isinstance(claim, Equality):
                self._open.add(claim.match)
            step = Inference(claim, match, self._premises(match, begun) if match else ())
            stack.append((step, iter(step.premises)))

        remaining = iter(goals)
        while True:
            rest = stack[-1][1] if stack else remaining
            if premise := next((claim for claim in rest if claim not in begun), None):
                begin(premise)
            elif not stack:
                return list(steps.values())
            else:
                step = stack.pop()[0]
                if isinstance(step.claim, Equality):
                    self._open.discard(step.claim.match)
                steps[step.claim] = step._replace(premises=[p for p in step.premises if p in steps])

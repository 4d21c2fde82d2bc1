"""Answers `query` and `why` about the e-graph in which --saturate begins each function."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.engine.provenance.equalities import Equalities
from eggcrate.backend.engine.provenance.proofs import Claim, Match
from eggcrate.backend.engine.provenance.spelling import Spelling
from eggcrate.backend.engine.provenance.why import Reason
from eggcrate.backend.engine.runtime.egraph import EGraph
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.driver import LIMITS
from eggcrate.backend.passes.saturate.saturation import Variation
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.backend.queries import Question, find_relation, pattern_nodes, read_question
from eggcrate.backend.selection import Selection, offset_of
from eggcrate.frontend.diagnostics import UnknownName
from eggcrate.frontend.ir.core import Operation, Value

_LONGEST_CHAIN = 6
_ANY = "_"


def _graphs(facts: Facts, questions: Sequence[Question], keeps_matches: bool) -> Iterator[EGraph]:
    """Each function gets an e-graph of its own, so that a constant is known by its name there."""
    facts.library = facts.library.asking(each.rule for each in questions)
    named = {part for each in questions for part in each.constants.values()}
    sweep = Sweep(facts, LIMITS, keeps_matches=keeps_matches)
    for scope in sweep.scopes.values():
        has_rows = scope.terms or scope.removable or scope.replaceable
        if has_rows and all(part in scope.places.of for part in named):
            own = sweep.batches([scope], lambda _: Variation())
            yield own.saturation(scope).graph
            own.close()
    sweep.close()


def matches(facts: Facts, question: Question) -> list[tuple[Any, ...]]:
    """The first expression of a row is given as each value that equals it."""
    sorts = question.answer.sorts
    first = next((n for n, sort in enumerate(sorts) if sort.name == "Expr"), None)
    found: dict[tuple[Any, ...], None] = {}
    for graph in _graphs(facts, [question], keeps_matches=False):
        spelling, rows = Spelling(facts, graph), []
        for raw in graph.raw_rows(question.answer.name):
            cells = [*map(spelling.cell, sorts, raw)]
            if first is None or not (values := spelling.values(raw[first])):
                rows.append((*cells,))
            else:
                rows += ((*cells[:first], value, *cells[first + 1 :]) for value in values)
        found |= dict.fromkeys(sorted(rows, key=_position))
    return [*found]


def _position(row: Sequence[Any]) -> list[tuple[int, Any]]:
    """Parts of the program come first, in its order."""
    return [
        (0, offset_of(cell))
        if isinstance(cell, Value | Operation)
        else (1, cell)
        if isinstance(cell, int | float)
        else (2, str(cell))
        for cell in row
    ]


def all_rows(facts: Facts, name: str) -> Question:
    """Return the question for a whole table. A term comes with what it equals."""
    table = find_relation(facts.library, name)
    columns = [*table.columns, *["equals"] * (len(table.columns) < len(table.sorts))]
    words = [f"c{n}" for n in range(len(columns))]
    question = read_question(
        facts, Selection(facts.program), pattern_nodes(_fact(name, table, words))
    )
    question.answer.columns = columns
    return question


def _fact(name: str, table: Table | None, words: Sequence[str]) -> str:
    if table is None or table.output is None:
        return f"({name} {' '.join(words)})"
    return f"({name} {' '.join(words[:-1])}) (= {words[-1]} ({name} {' '.join(words[:-1])}))"


def derivations(facts: Facts, name: str, words: Sequence[str], in_full: bool) -> list[list[Reason]]:
    """Derive the rows of a table, or for "=" an equality. A word is a value, a term or `_`.

    An equality that holds one way only is derived as a chain of `becomes`.
    """
    table = None if name == "=" else find_relation(facts.library, name)
    if table is None and (len(words) not in (1, 2) or words[0] == _ANY):
        raise UnknownName("'=' takes a value or a term, and another or _, as in: = %a %b")
    width = len(table.sorts) if table else 2
    words = [*words, *[_ANY] * (width - len(words))]
    for word in words:
        if len(pattern_nodes(word)) != 1:
            raise UnknownName(f"'{word}' is not one value or term; a term needs parentheses")
    selection = Selection(facts.program)
    named = [f"any{n}" if word == _ANY else word for n, word in enumerate(words)]
    texts = [(name, _fact(name, table, named[::-1] if name == "=" and _ANY in words else named))]
    if name in ("=", "becomes") and _ANY not in words:
        for length in range(name == "becomes", _LONGEST_CHAIN):
            links = pairwise([words[0], *(f"via{n}" for n in range(length)), words[1]])
            texts.append(("becomes", " ".join(f"(becomes {a} {b})" for a, b in links)))
    questions = [
        read_question(facts, selection, pattern_nodes(t), is_of_terms=True) for _, t in texts
    ]
    found: list[list[Reason]] = []
    for graph in _graphs(facts, questions, keeps_matches=True):
        answered = (n for n, each in enumerate(questions) if graph.size(each.answer))
        if (index := next(answered, None)) is not None:
            teller = _Teller(Equalities(facts, graph, in_full), questions[index], words, named)
            found += teller.derivations(texts[index][0])
    return found


class _Teller:
    def __init__(
        self, proofs: Equalities, question: Question, words: Sequence[str], named: Sequence[str]
    ) -> None:
        self._proofs, self._question, self._words, self._named = proofs, question, words, named

    def derivations(self, relation: str) -> list[list[Reason]]:
        proofs, found = self._proofs, dict[tuple[Any, ...], list[Claim]]()
        for match in proofs.matches:
            if match.witness and self._question.answer in match.witness.rule.writes:
                cells = [
                    self._cell(match, *pair) for pair in zip(self._words, self._named, strict=True)
                ]
                claims = proofs.premises_of(match)
                if relation != "=" or self._words[1] != _ANY:
                    found.setdefault((*cells,), claims)
                    continue
                start = proofs.term_at(match, self._question.variables[self._named[1]])
                for term in proofs.spelling.terms(start[0].output, start[-1]) if start else ():
                    is_plain = term[0].operation and not term[0].operation.has_lists
                    if term != start and (is_plain or proofs.spelling.is_leaf(term)):
                        other = proofs.spelling.value_of(term) or proofs.spell(term)
                        found.setdefault((cells[0], other), claims + proofs.between(start, term))
        rows = [row for row in found if relation != "becomes" or row[0] != row[1]] or [*found]
        return [proofs.tell(found[row], relation, row) for row in sorted(rows, key=_position)]

    def _cell(self, match: Match, word: str, named: str) -> Any:
        if word == _ANY:
            return self._proofs.cell_in(match, self._question.variables[named])
        return self._question.constants.get(word) or str(pattern_nodes(word)[0]).strip('"')

"""Spells the terms of --saturate's e-graph as a rule file writes them, and values by name."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from eggcrate.backend.engine.language.sexpr import quoted
from eggcrate.backend.engine.language.symbols import BASE_SORTS, ENTITIES, Sort, Table, plain_name
from eggcrate.backend.engine.provenance.proofs import Fact
from eggcrate.backend.engine.runtime.egraph import NUMBERED, EGraph
from eggcrate.backend.extraction.trees import extract
from eggcrate.backend.facts import Facts
from eggcrate.backend.selection import Selection
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.facts.terms import Ground, type_of_term
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.ir.flags import BITS
from eggcrate.frontend.ir.names import short_name

DEEPEST = 4
_DEEPEST_TYPE = 80
_ELIDED = "..."
# The constructors of the schema that have a shorter spelling.
_CONSTANTS = {
    "integer-constant": "int",
    "wrapped": "int",
    "float-constant": "float",
    "rounded": "float",
}
_HEADS = {"result-of": "result", "region-of": "region"}
_LISTS = {"cons": "list", "nest": "array", "expr-cons": "exprs", "type-cons": "tuple-type"}
_EMPTY_LISTS = {"nil": "(list)", "no-exprs": "(exprs)", "no-types": "(tuple-type)"}


def is_number_of_term(table: Table) -> bool:
    return table.name.startswith(f"{NUMBERED}::")


class Spelling:
    def __init__(self, facts: Facts, graph: EGraph) -> None:
        self._facts, self._graph = facts, graph
        self._terms: dict[Sort, dict[Hashable, list[Fact]]] = {}
        self._shortest: dict[Hashable, Fact] = {}
        self._sorts = facts.library.schema.namespace.sorts

    def terms(self, sort: Sort, eclass: Hashable) -> Sequence[Fact]:
        """Return the terms of a class: constants first, then operations, and helpers last."""
        if sort not in self._terms:
            found = self._terms[sort] = defaultdict(list)
            tables = (t for t in self._graph.tables if t.kind == "constructor" and t.output is sort)
            for table in sorted(tables, key=_rank):
                for row in () if is_number_of_term(table) else self._graph.raw_rows(table.name):
                    found[row[-1]].append((table, *row))
        return self._terms[sort].get(eclass, ())

    def values(self, eclass: Hashable) -> list[Value]:
        found = map(self.value_of, self.terms(self._sorts["Expr"], eclass))
        return sorted(filter(None, found), key=lambda value: value.offset)

    def value_of(self, term: Fact) -> Value | None:
        """Return the value, if the term is its `term-of`."""
        found = self.part(self._sorts["Value"], term[1]) if term[0].name == "term-of" else None
        return found if isinstance(found, Value) else None

    def is_leaf(self, term: Fact) -> bool:
        """Tell whether a term is a value of the program or a constant."""
        return bool(self.value_of(term)) or not _rank(term[0])

    def term_of(self, value: Value) -> Fact | None:
        return self._value_terms.get(value)

    @cached_property
    def _value_terms(self) -> dict[Value | None, Fact]:
        table = self._facts.library.schema.namespace.tables["term-of"]
        terms = ((table, *row) for row in self._graph.raw_rows(table.name))
        return {self.value_of(term): term for term in terms}

    def part(self, sort: Sort, cell: Any) -> Any:
        """Return a number, a string or a part of the program. None is for any other term."""
        if sort.name in BASE_SORTS:
            return self._graph.base_value(sort.name, cell)
        if sort.name in ENTITIES:
            parts, number = self._facts.entities(sort.name), self._graph.number(cell)
            if 0 <= number < len(parts):
                return parts[number]
        return None

    def cell(self, sort: Sort, cell: Any) -> Any:
        """Return a cell of a row: as `part` does, or a value that equals it, or else its text."""
        if (part := self.part(sort, cell)) is not None:
            return part
        if sort.name == "Expr" and (values := self.values(cell)):
            return values[0]
        return (sort.name == "TypeTerm" and self._type(cell)) or self.text(sort, cell)

    def text(self, sort: Sort, cell: Any, depth: int = 0) -> str:
        """Spell a cell. An e-class is known by a constant, a value, or else its shortest term."""
        if (part := self.part(sort, cell)) is not None:
            return self._literal(part)
        if sort.parts:
            kind, items = self._graph.contents(sort, cell)
            return _call(f"{kind.lower()}-of", [self.text(*item, depth + 1) for item in items])
        if sort.name == "TypeTerm" and (spelled := self._type(cell)):
            return quoted(spelled)
        if (sort, cell) not in self._shortest:
            root: Hashable = sort, cell
            self._shortest |= extract(root, self._options)
        term = self._shortest.get((sort, cell))
        is_too_deep = depth > (DEEPEST if sort.name == "Expr" else 3 * DEEPEST)
        if term is None or (is_too_deep and not self.is_leaf(term)):
            return _ELIDED
        return self.term(term, depth=depth)

    def _options(self, eclass: Any) -> Iterator[tuple[float, Fact, Collection[Hashable]]]:
        terms = self.terms(*eclass)
        if eclass in self._shortest:
            yield 1, self._shortest[eclass], ()
        elif terms and not _rank(terms[0][0]):
            yield 1, terms[0], ()
        elif eclass[0].name == "Expr" and (values := self.values(eclass[1])):
            yield 1, self._value_terms[values[0]], ()
        else:
            for term in (each for each in terms if each[0].name != "term-of"):
                cells = zip(term[0].inputs, term[1:], strict=False)
                children = {(of, cell) for of, cell in cells if of is term[0].output}
                yield 10 ** _rank(term[0]), term, children

    def term(self, fact: Fact, inner: Callable[[int], str] | None = None, depth: int = 0) -> str:
        """Spell a row of a constructor. `inner` may spell the cell of a column, from 1 on."""
        table: Table = fact[0]

        def spell(column: int) -> str:
            chosen = inner(column) if inner else ""
            return chosen or self.text(table.sorts[column - 1], fact[column], depth + 1)

        if value := self.value_of(fact):
            return short_name(value)
        if is_number_of_term(table) or table.name == "term-of":
            others = (t for t in self.terms(table.sorts[-1], fact[-1]) if t[0].name != "term-of")
            return next((self.term(each, depth=depth + 1) for each in others), _ELIDED)
        if table.operation:
            return self._operation(fact, spell)
        if table.name in _CONSTANTS:
            return _call(_CONSTANTS[table.name], [spell(2)])
        if table.name in _LISTS:
            return self._list(fact, spell, inner, depth)
        if table.name == "typed-number" and spell(2) == '"i64"':
            return spell(1)
        if table.name in ("spelled", "tuple-of"):
            return spell(1)
        words = [spell(column) for column in range(1, len(table.inputs) + 1)]
        return _EMPTY_LISTS.get(table.name) or _call(
            _HEADS.get(table.name) or plain_name(table), words
        )

    def _list(
        self,
        fact: Fact,
        spell: Callable[[int], str],
        inner: Callable[[int], str] | None,
        depth: int,
    ) -> str:
        head, words, table = _LISTS[fact[0].name], [spell(1)], fact[0]
        rest, seen = inner(2) if inner else "", set()
        while not rest:
            following = self.terms(table.output, fact[2])
            if following and following[0][0] is table and fact[2] not in seen:
                seen.add(fact[2])
                fact = following[0]
                words.append(self.text(table.inputs[0], fact[1], depth + 1))
            else:
                rest = self.text(table.output, fact[2], depth + 1)
        if rest in _EMPTY_LISTS.values():
            return _call(head, words)
        if rest.startswith(f"({head} "):
            return f"({head} {' '.join(words)}{rest[len(head) + 1 :]}"
        return "".join(f"({table.name} {word} " for word in words) + rest + ")" * len(words)

    def _operation(self, fact: Fact, spell: Callable[[int], str]) -> str:
        table: Table = fact[0]
        assert table.operation
        name, attributes = table.operation.name, table.operation.attributes
        operands = range(3 + len(attributes), len(table.inputs) + 1)
        words, format = [*map(spell, operands)], self._facts.program.catalog.format_of(name)
        for column, attribute in enumerate(attributes, 3):
            choices, number = format.choices(attribute) if format else [], spell(column)
            is_word = number.isdecimal() and int(number) < len(choices)
            words += [f":{attribute}", choices[int(number)] if is_word else number]
        if flags := self.part(table.inputs[1], fact[2]):
            words += [":flags", quoted(flag_words(flags))]
        types = [self._types.get(fact[n]) for n in operands if table.inputs[n - 1].name == "Expr"]
        if fact[1] not in types and not table.operation.has_lists:
            words += [":type", spell(1)]
        return _call(name, words)

    @cached_property
    def _types(self) -> dict[Hashable, Hashable]:
        return {row[0]: row[1] for row in self._graph.raw_rows("type")}

    def _type(self, cell: Any) -> str:
        with suppress(ReadError, ValueError, LookupError, TypeError):
            term = self._ground(self._sorts["TypeTerm"], cell, 0)
            return "" if term[0] in (*_LISTS, *_EMPTY_LISTS) else type_of_term(term).text
        return ""

    def _ground(self, sort: Sort, cell: Any, depth: int) -> Any:
        if sort.name in BASE_SORTS:
            return self.part(sort, cell)
        table, *cells = self.terms(sort, cell)[0]
        if depth > _DEEPEST_TYPE or _rank(table) > 1:
            raise ValueError("no rule has worked this out")
        parts = (self._ground(s, c, depth + 1) for s, c in zip(table.inputs, cells, strict=False))
        term: Ground = (table.name, *parts)
        return term

    def _literal(self, part: Any) -> str:
        if isinstance(part, Value):
            return short_name(part)
        if isinstance(part, bool | str):
            return quoted(part) if isinstance(part, str) else str(part).lower()
        return str(self._selection.named(part))

    @cached_property
    def _selection(self) -> Selection:
        return Selection(self._facts.program)


def flag_words(flags: int) -> str:
    words = [word for word, bits in BITS.items() if flags & bits == bits]
    return "fast" if flags == BITS["fast"] else " ".join(w for w in words if w != "fast")


def _call(head: str, words: Sequence[str]) -> str:
    return f"({' '.join([head, *words])})"


def _rank(table: Table) -> int:
    """The schema declares what is plain as a datatype, and what is worked out as a constructor."""
    if table.name in ("integer-constant", "float-constant", "permuting"):
        return 0
    is_variant = table.node and table.node.head != "constructor"
    return 1 if table.operation or is_variant else 3 if "::" in table.name else 2

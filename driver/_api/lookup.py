"""Looks up rows, derivations and tables in the engine, for `query`, `why` and `relations`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from eggcrate._api.results import Answer, Attempt, Cell, Part, Relation, Step, typed_row
from eggcrate._api.session import Session
from eggcrate._codes import all_codes
from eggcrate._config.options import InputError, NamesRule, PatternError
from eggcrate.backend.engine.language.modules import Module
from eggcrate.backend.engine.language.sexpr import RuleError
from eggcrate.backend.engine.language.symbols import Table, plain_name
from eggcrate.backend.engine.provenance.why import Reason, explain
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.facts import Facts
from eggcrate.backend.queries import (
    PATTERN,
    find_relation,
    find_rules,
    pattern_nodes,
    read_question,
)
from eggcrate.backend.selection import Selection, offset_of, position
from eggcrate.frontend.diagnostics import UnknownName, counted, has_errors, suggestion
from eggcrate.frontend.facts.operations import operation_tables
from eggcrate.frontend.ir.core import Block, Operation, Region, Value
from eggcrate.frontend.source import Source

_HEADING = re.compile(r"^\r?\n;;; ([^\r\n]*?)(?:\.\s|\.?\r?$)", re.MULTILINE)


def answer(session: Session, source: Source, question: str) -> Answer:
    is_pattern = question.lstrip().startswith("(")
    if not is_pattern and _is_code(session, question):
        raise UnknownName(f"'{question}' is a diagnostic code: `check` lists it, `why` derives it")
    table = None if is_pattern else find_relation(session.library, question)
    facts = session.facts(session.read(source)[0])
    selection = Selection(facts.program)
    with _pattern_errors():
        table, rows = _rows(facts, selection, question, table)
    columns = tuple(table.columns)
    cells = (tuple(_cell(facts, selection, cell) for cell in row) for row in rows)
    return Answer(columns, tuple(typed_row(columns, row) for row in cells), _sorts(table))


def _rows(
    facts: Facts, selection: Selection, text: str, table: Table | None
) -> tuple[Table, list[tuple[Any, ...]]]:
    if table and not facts.library.is_rewriting(table):
        return table, sorted(facts.rows_of(table), key=position)
    question = None if table else read_question(facts, selection, pattern_nodes(text))
    if question and not question.is_about_terms(facts.library):
        facts.evaluation.ask(question.rule)
        return question.answer, sorted(facts.rows_of(question.answer), key=position)
    from eggcrate.backend.passes.saturate.reasons import questions

    question = question or questions.all_rows(facts, text)
    return question.answer, questions.matches(facts, question)


@contextmanager
def _pattern_errors() -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        if error.diagnostic.file != PATTERN:
            raise
        raise PatternError([error.diagnostic]) from None


def _is_code(session: Session, name: str) -> bool:
    """A relation of the same name comes first."""
    return not session.library.user.namespace.find(name) and name in all_codes(
        session.options.rules
    )


def _sorts(table: Table) -> tuple[str, ...]:
    return tuple(map(plain_name, table.sorts[: len(table.columns)]))


def _cell(facts: Facts, selection: Selection, cell: Any) -> Cell:
    if not isinstance(cell, Value | Operation | Region | Block):
        return selection.named(cell)
    return _part(facts, selection, cell)


def _part(facts: Facts, selection: Selection, cell: Value | Operation | Region | Block) -> Part:
    part = Part(selection.named(cell))
    part.sort = "Op" if isinstance(cell, Operation) else type(cell).__name__
    part.line, part.column = facts.program.source.place(offset_of(cell))
    part.type = cell.type.text if isinstance(cell, Value) and cell.type else None
    return part


def derivations(
    session: Session, source: Source, relation: str, words: Sequence[str], in_full: bool
) -> list[tuple[Step, ...]]:
    if relation == "=":
        return _term_derivations(session, source, relation, words, in_full)
    if _is_code(session, relation):
        if len(words) > 1 or not re.fullmatch("[0-9]+|_", words[0] if words else "_"):
            raise UnknownName(f"'{relation}' is a diagnostic code, which takes just a line")
        tables = [find_relation(session.library, name) for name in ("error", "warning", "remark")]
        words = [words[0] if words else "_", relation]
    else:
        tables = [_relation_to_derive(session.library, relation)]
    if len(words) > len(columns := tables[0].columns):
        listed = f"{counted(len(columns), 'column')} ({' '.join(columns)})"
        raise UnknownName(f"'{relation}' has {listed}, not {len(words)}")
    if session.library.is_rewriting(tables[0]):
        return _term_derivations(session, source, relation, words, in_full)
    facts = session.facts(session.read(source)[0], keeps_matches=True)
    selection = Selection(facts.program)
    found = [reasons for table in tables for reasons in explain(facts, table, words, in_full)]
    for word, sort in zip(words if not found else (), tables[0].sorts, strict=False):
        if sort.name == "Value" and word != "_" and not selection.parts(word):
            hint = suggestion(word, selection.known_names(word))
            raise UnknownName(f"the program has no value {word}{hint}")
    return [tuple(_step(facts, selection, reason) for reason in reasons) for reasons in found]


def _relation_to_derive(library: Library, name: str) -> Table:
    try:
        return find_relation(library, name)
    except UnknownName as error:
        try:
            find_rules(library, name)
        except UnknownName as other:
            is_nearer = "did you mean" in str(other) and "did you mean" not in str(error)
            either = UnknownName(str(other).replace("rule", "relation or rule", 1))
            raise (either if is_nearer else error) from None
    raise NamesRule(f"'{name}' is a rule, and `why_not` tells what became of it")


def _term_derivations(
    session: Session, source: Source, relation: str, words: Sequence[str], in_full: bool
) -> list[tuple[Step, ...]]:
    from eggcrate.backend.passes.saturate.reasons import questions

    facts = session.facts(session.read(source)[0])
    selection = Selection(facts.program)
    with _pattern_errors():
        found = questions.derivations(facts, relation, words, in_full)
    return [tuple(_step(facts, selection, reason) for reason in reasons) for reasons in found]


def attempts(session: Session, source: Source, name: str, word: str | None) -> list[Attempt]:
    from eggcrate.backend.passes.saturate.reasons.misses import outcomes

    facts = session.facts(session.read(source)[0])
    rules, selection = find_rules(facts.library, name), Selection(facts.program)
    values = None if word in (None, "_") else _values(facts, selection, str(word))
    misses, told = outcomes(facts, rules, values)
    if has_errors(told):
        raise InputError(told)
    found = []
    for (rule, value, offset), miss in sorted(misses.items(), key=lambda p: p[0].offset or 0):
        line, column = (None, None) if offset is None else source.place(offset)
        attempt = Attempt(
            rule.name,
            rule.node.source.name,
            rule.node.source.place(rule.node.offset)[0],
            miss.outcome,
            miss.message,
            str(value) or None if isinstance(value, str) else _part(facts, selection, value),
            miss.part or None,
            miss.costs[0] if miss.costs else None,
            miss.costs[1] if miss.costs else None,
            source.name,
            line,
            column,
            source.line(line) if line else "",
        )
        found.append((miss.rank, attempt))
    return [attempt for _, attempt in sorted(found, key=lambda pair: pair[0], reverse=True)]


def _values(facts: Facts, selection: Selection, word: str) -> list[Value]:
    """A line or an operation stands for its results."""
    program = facts.program
    parts = selection.parts(word)
    if word.isdecimal():
        parts = [o for o in program.operations if str(program.source.place(o.start)[0]) == word]
    values = [
        v for each in parts for v in ([each] if isinstance(each, Value) else each.results[:1])
    ]
    if not values:
        hint = suggestion(word, selection.known_names(word))
        raise UnknownName(f"the program has no value {'on line ' * word.isdecimal()}{word}{hint}")
    return values


def _step(facts: Facts, selection: Selection, reason: Reason) -> Step:
    source, rule, offset = facts.program.source, reason.rule, reason.offset
    line, column = (None, None) if offset is None else source.place(offset)
    return Step(
        reason.relation,
        tuple(_cell(facts, selection, cell) for cell in reason.cells),
        tuple(reason.premises),
        rule.name if rule else None,
        rule.node.source.name if rule else None,
        rule.node.source.place(rule.node.offset)[0] if rule else None,
        source.name,
        line,
        column,
        source.line(line) if line else "",
    )


def listed_relations(session: Session, dialect: str | None) -> Iterator[Relation]:
    library = session.library
    namespace = library.user.namespace
    if dialect is None:
        tables = library.schema.namespace.tables | namespace.tables
    elif "." not in dialect and (table := namespace.find(dialect)):
        tables = {dialect: table}
    elif dialect.endswith("/"):
        tables = _exports(library, dialect)
    else:
        names = sorted(set(operation_tables(session.catalog, dialect.partition(".")[0])))
        wanted = [
            name for name in names if dialect in (name.partition("/")[0], name.partition(".")[0])
        ]
        if not wanted:
            hint = suggestion(dialect, [*names, *_modules(library)])
            raise UnknownName(f"no format describes '{dialect}'{hint}")
        tables = {name: table for name in wanted if (table := namespace.find(name))}
    for name, table in tables.items():
        yield Relation(name, tuple(table.columns), _sorts(table), table.summary, _topic(table))


def _modules(library: Library) -> dict[str, Module]:
    """A user's module hides a built-in one of its name."""
    modules = (*library.modules, *library.user_modules)
    return {f"{each.name}/": each for each in modules if each.name and ".egg" not in each.name}


def _exports(library: Library, name: str) -> dict[str, Table]:
    """They come file by file, in the order of their declarations."""
    modules = _modules(library)
    if name not in modules:
        hint = suggestion(name, modules) or f"; they are {', '.join(modules)}"
        raise UnknownName(f"unknown module '{name}'{hint}")
    tables = {n: t for n, t in modules[name].exports.items() if isinstance(t, Table)}
    places = {n: (t.node.source.name, t.node.offset) for n, t in tables.items() if t.node}
    return {name: tables[name] for name in sorted(places, key=places.__getitem__)}


def _topic(table: Table) -> str:
    if table.node is None:
        return table.name.partition(".")[0]
    source = table.node.source
    headings = _HEADING.findall(source.text, 0, table.node.offset)
    return headings[-1] if headings and "::" not in table.name else source.name

"""Gathers what the page shows: the source, its diagnostics, the facts and their derivations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from eggcrate._codes import Code
from eggcrate._render.html.colorings import colourings
from eggcrate._render.html.faults import Fault, faults_of
from eggcrate._render.html.listing import listing
from eggcrate._render.html.parts import Parts
from eggcrate._render.html.tracks import tracks
from eggcrate._render.text import printable
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.symbols import Table, plain_name
from eggcrate.backend.engine.provenance.why import NOTES, Reason, explain_together
from eggcrate.backend.facts import Facts
from eggcrate.backend.selection import Selection, offset_of, position
from eggcrate.frontend.diagnostics import Diagnostic, counted
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.source import Source

# Relations that can list pairs of everything are left to `query`.
_INFERRED = """space queue op-queue device op-device tie tile-way tile-pressure storage escapes
    owned freed-by may-dangle may-free returns-fresh resides races out-of-place arena-offset
    buffer-life byte-size arena-size peak live-at-peak"""
_MEANINGS = "pinned flows views aliases updates allocates frees reads writes retains awaits signals"
_FEW_ROWS, _ROWS_PER_OPERATION, _STEPS_PER_ROW = 10_000, 4, 40
# The names of what cannot be read a second time, and the most of it that the page keeps.
_STREAMS = ("<stdin>", "<string>", "<stream>", "/dev/stdin", "/dev/fd/", "/proc/self/fd/")
_LONGEST_KEPT_INPUT = 2**21

# A row as egglog has it, and as the program's parts.
_Row = tuple[tuple[Any, ...], tuple[Any, ...]]


class _Finding(NamedTuple):
    # The severity that the rule gave, whatever a switch has made of it.
    table: str
    # The rows that explain it: its notes, if it has any.
    goals: list[tuple[Any, ...]]


class Contents:
    def __init__(
        self, facts: Facts, witnessed: Facts | None, diagnostics: Sequence[Diagnostic]
    ) -> None:
        """`witnessed` keeps its matches. That is costly, so it is only asked for what has rows."""
        self._facts, self._witnessed = facts, witnessed or facts
        self._diagnostics, self._parts = diagnostics, Parts(facts.program)
        self._selection = Selection(facts.program)
        self._schema = facts.library.schema.namespace.tables
        self._left_out: list[str] = []
        self._own = [t for t in facts.library.user.namespace.tables.values() if self._is_listed(t)]
        inferred = [self._schema[name] for name in _INFERRED.split()]
        self._groups = {
            "Inferred": inferred,
            "From your rules": self._own,
            "What operations do": [self._schema[name] for name in _MEANINGS.split()],
        }
        self._rows = {t: self._rows_of(t) for group in self._groups.values() for t in group}

    def _is_listed(self, table: Table) -> bool:
        is_about_parts = any(sort.name in ("Value", "Op") for sort in table.inputs)
        is_fact = table.kind != "constructor" and not self._facts.library.is_rewriting(table)
        return is_about_parts and is_fact

    def _rows_of(self, table: Table) -> list[_Row]:
        most = _FEW_ROWS + _ROWS_PER_OPERATION * len(self._facts.program.operations)
        evaluation = self._facts.evaluation
        size = evaluation.graph.size(table) if evaluation.complete(table) else 0
        self._left_out += [plain_name(table)] * (size > most)
        if not 0 < size <= most:
            return []
        return sorted(self._witnessed.raw_rows(table), key=lambda row: position(row[1]))

    def as_json(self, codes: Iterable[Code]) -> dict[str, object]:
        program, diagnostics = self._facts.program, [*_without_repeated_remarks(self._diagnostics)]
        faults = faults_of(self._facts, diagnostics)
        pictures = tracks(self._facts, self._parts, faults)
        findings = self._findings()
        goals = [raw for rows in self._rows.values() for raw, _ in rows]
        goals = [*(goal for each in findings.values() for goal in each.goals), *goals]
        has_matches = self._witnessed is not self._facts
        most_steps = _FEW_ROWS + _STEPS_PER_ROW * len(goals) if has_matches else 0
        reasons, indices = explain_together(self._witnessed, goals, most_steps)
        steps = dict(zip(goals, indices, strict=True))
        rules = {r: n for n, r in enumerate(dict.fromkeys(r.rule for r in reasons if r.rule))}
        decoded = {table: [row for _, row in rows] for table, rows in self._rows.items()}
        reported = {each.code for each in diagnostics}
        return {
            "file": printable(program.source.name),
            "stream": _stream(program.source),
            "lines": listing(program, self._parts),
            "parts": list(self._parts.described()),
            "relations": [
                {
                    "name": plain_name(table),
                    "group": group,
                    "summary": table.summary,
                    "columns": table.columns,
                    "steps": [steps[raw] for raw, _ in self._rows[table]],
                }
                for group, tables in self._groups.items()
                for table in tables
            ],
            "leftOut": self._left_out,
            "steps": [self._step(reason, rules) for reason in reasons],
            "rules": list(map(_described, rules)),
            "diagnostics": [
                _placed(d, findings.get((d.line, d.column, d.code), _Finding("", [])), steps)
                | {"missing": self._missing(fault)}
                for d, fault in zip(diagnostics, faults, strict=True)
            ],
            "codes": [[c.name, c.summary, c.details] for c in codes if c.name in reported],
            "colourings": list(colourings(decoded, self._own, self._parts, self._selection)),
            "symbols": [self._parts.number(op) for op in program.operations if op.symbol],
            "tracks": pictures,
        }

    def _findings(self) -> dict[tuple[int, int, str], _Finding]:
        """Return the findings of the rules by their line, column and code."""
        notes = defaultdict(list)
        rows = (row for name in NOTES for row in self._rows_of(self._schema[name]))
        for raw, _ in sorted(rows, key=lambda row: offset_of(row[1][1])):
            notes[raw[1]].append(raw)
        found: dict[tuple[int, int, str], _Finding] = {}
        for severity in ("error", "warning", "remark"):
            for raw, (operation, code, _) in self._rows_of(self._schema[severity]):
                line, column = self._facts.program.source.place(operation.start)
                finding = found.setdefault((line, column, code), _Finding(severity, []))
                finding.goals.extend(notes[raw[-1]] or [raw])
        return found

    def _missing(self, fault: Fault) -> list[int]:
        return list(map(self._parts.number, fault.missing_tokens))

    def _cell(self, cell: Any) -> int | str:
        """A number stands for a part."""
        if isinstance(cell, Value | Operation):
            return self._parts.number(cell)
        return printable(str(self._selection.named(cell)))

    def _step(self, reason: Reason, rules: dict[Rule, int]) -> list[object]:
        cells = reason.cells[1:] if reason.relation in NOTES else reason.cells
        offset = reason._replace(cells=cells).offset
        line = 0 if offset is None else self._facts.program.source.place(offset)[0]
        rule = rules[reason.rule] if reason.rule else None
        return [reason.relation, list(map(self._cell, cells)), reason.premises, rule, line]


def _stream(source: Source) -> dict[str, str | None] | None:
    """`why` needs a file, so the page offers its input to be saved as one."""
    if not source.name.startswith(_STREAMS):
        return None
    return {"text": source.text if len(source.text) <= _LONGEST_KEPT_INPUT else None}


def _described(rule: Rule) -> list[str]:
    source = rule.node.source
    place = f"{source.name}:{source.place(rule.node.offset)[0]}"
    head, *items = map(str, rule.node.items or [rule.node])
    text = f"({head} " + "\n  ".join(items).replace("\n  :name\n  ", "\n  :name ") + ")"
    return [printable(rule.name), printable(place), text]


def _without_repeated_remarks(diagnostics: Sequence[Diagnostic]) -> Iterator[Diagnostic]:
    """A program in an unknown dialect would have a remark under every line."""
    counts = Counter(each.message for each in diagnostics if each.code == "opaque-op")
    for each in diagnostics:
        if (each.code, each.severity) != ("opaque-op", "remark"):
            yield each
        elif count := counts.pop(each.message, 0):
            more = f", here and in {counted(count - 1, 'more place')}" * (count > 1)
            yield replace(each, message=each.message + more)


def _placed(
    diagnostic: Diagnostic, finding: _Finding, steps: Mapping[tuple[Any, ...], int]
) -> dict[str, object]:
    return {
        "table": finding.table,
        "steps": [steps[goal] for goal in finding.goals],
        "line": diagnostic.line,
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": printable(diagnostic.message),
        "notes": [[note.line, printable(note.message)] for note in diagnostic.notes],
    }

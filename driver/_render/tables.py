"""Shows rows, relations, codes, times and coverage."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import groupby
from typing import TYPE_CHECKING

from eggcrate._api.results import Answer, Cell, Part, Relation, Soundness
from eggcrate._codes import Code
from eggcrate._render.text import aligned, json_list, printed

if TYPE_CHECKING:
    from eggcrate.backend.engine.runtime.timing import Timing

# A spreadsheet would run such a cell.
_FORMULA = re.compile(r"[=@\t\r]|[-+](?![0-9.]+$)")
_COSTLIEST_RULES = 10


def _with_lines(answer: Answer) -> Answer:
    """Add the line of each value. The name of anything else holds its line."""
    indices = [n for n, sort in enumerate(answer.sorts) if sort == "Value"]
    is_plain = len(indices) == 1 and "line" not in answer.columns
    columns = ["line" if is_plain else f"{answer.columns[n]}-line" for n in indices]
    rows = [(*row, *(getattr(row[n], "line", "") for n in indices)) for row in answer.rows]
    return replace(answer, columns=(*answer.columns, *columns), rows=tuple(rows))


def _as_text(cell: Cell) -> Cell:
    is_risky = isinstance(cell, str) and not isinstance(cell, Part) and _FORMULA.match(cell)
    return f"'{cell}" if is_risky else cell


def show_answer(answer: Answer, format: str, has_lines: bool) -> str:
    if has_lines or format == "text":
        answer = _with_lines(answer)
    if format == "json":
        return json_list(answer)
    if format == "csv":
        text = io.StringIO()
        rows = (map(_as_text, row) for row in answer.rows)
        csv.writer(text, lineterminator="\n").writerows([answer.columns, *rows])
        return text.getvalue()
    if not answer.columns:
        return "yes\n" if answer.rows else "no\n"
    return aligned([answer.columns, *answer.rows])


def show_relations(relations: Sequence[Relation], format: str) -> str:
    if format == "json":
        return json_list(map(asdict, relations))
    lines = []
    for topic, group in groupby(relations, key=lambda relation: relation.topic):
        rows = [
            (f"({' '.join([r.name, *r.columns])})", " ".join(r.sorts), r.summary) for r in group
        ]
        if format == "markdown":
            cells = ([f"`{call}`", sorts, _escaped(summary)] for call, sorts, summary in rows)
            lines += _section(topic, ["relation", "sorts", "a row says"], cells)
        else:
            lines.append(topic)
            for call, sorts, summary in rows:
                lines += [f"  {call}  {sorts}".rstrip(), *[f"      {summary}"] * bool(summary)]
        lines.append("")
    return printed(lines[:-1])


def show_codes(codes: Sequence[Code], format: str) -> str:
    if format == "json":
        return json_list(map(asdict, codes))
    width = max(len(code.name) for code in codes)
    lines = []
    for topic, group in groupby(codes, key=lambda code: code.topic):
        if format == "markdown":
            columns = ["code", "severity", "reported at", "by", "meaning"]
            lines += _section(topic, columns, map(_code_row, group))
        else:
            lines += [topic, *(f"  {code.name:{width}}  {code.summary}" for code in group)]
        lines.append("")
    return printed(lines[:-1])


def _code_row(code: Code) -> list[str]:
    by = ", ".join(f"`{each}`" for each in code.by)
    cells = [f"`{code.name}`", code.severity + ", fixed" * code.fixed, code.at, by, code.summary]
    return list(map(_escaped, cells))


def _section(topic: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    header, *body = (f"| {' | '.join(row)} |" for row in (columns, *rows))
    return [f"## {topic}", "", header, "|---" * len(columns) + "|", *body]


def _escaped(markdown: str) -> str:
    return re.sub("[<|]", r"\\\g<0>", markdown)


def show_timing(timing: "Timing", format: str = "text") -> str:
    lists = {"rule": timing.costliest(_COSTLIEST_RULES), "rewrite": timing.rewrites}
    if format == "json":
        fields = {f"{name}s": [each._asdict() for each in held] for name, held in lists.items()}
        return json.dumps({"phases": timing.phases, **fields}) + "\n"
    total = sum(timing.phases.values())

    def spent(seconds: float) -> list[str]:
        return [f"{seconds:7.3f}", f"{seconds / total if total else 0:5.0%}"]

    phases = [*timing.phases.items(), ("total", total)]
    tables = [[["seconds", "share", "phase"], *([*spent(time), name] for name, time in phases)]]
    for name, costs in lists.items():
        rows = [
            [*spent(each.seconds), f"{each.matches:9,}", f"{each.name} ({each.file}:{each.line})"]
            for each in costs
        ]
        tables += [[["seconds", "share", "  matches", name], *rows]] * bool(rows)
    return "\n".join(map(aligned, tables))


def show_soundness(report: Soundness, format: str, has_coverage: bool) -> str:
    if format == "json":
        return json.dumps(asdict(report), indent=2, default=str) + "\n"
    if report.counterexample or not has_coverage:
        return str(report)
    rules = ((f"{rule.file}:{rule.line} {rule.name}", rule.fired) for rule in report.rules)
    tables: list[list[Sequence[Cell]]] = [
        [("property", "comparisons"), *report.comparisons.items()],
        [("operation", "runs"), *report.operations.items()],
        [("rule", "batches"), *rules],
    ]
    claims = [(f"{each.file}:{each.line} {each.relation}", each.runs) for each in report.claims]
    verdicts = [(each.rule.name, each.verdict) for each in report.rewrites]
    tables += [[("claim", "runs"), *claims]] * bool(claims)
    tables += [[("rewrite", "verdict"), *verdicts]] * bool(verdicts)
    return "\n".join([*map(aligned, tables), str(report)])

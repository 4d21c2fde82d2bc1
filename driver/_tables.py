"""Shows the commands' results, other than diagnostics, as text, JSON and CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import groupby
from typing import TYPE_CHECKING

from eggcrate._answers import Answer, Cell, Part, Relation, Step
from eggcrate._codes import Code
from eggcrate._output import json_list
from eggcrate._rendering import printable
from eggcrate._reports import Soundness
from eggcrate.frontend.diagnostics import counted

if TYPE_CHECKING:
    from eggcrate._api import Verdict
    from eggcrate.backend.engine.timing import Timing

# A spreadsheet would run such a cell.
_FORMULA = re.compile(r"[=@\t\r]|[-+](?![0-9.]+$)")
_WIDEST_SOURCE = 100
_LONGEST_DERIVATION = 40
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


def _aligned(rows: Sequence[Sequence[Cell]]) -> str:
    texts = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in texts)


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
    return _aligned([answer.columns, *answer.rows])


def show_relations(relations: Sequence[Relation], format: str) -> str:
    if format == "json":
        return json_list(map(asdict, relations))
    lines = []
    for topic, group in groupby(relations, key=lambda relation: relation.topic):
        is_markdown = format == "markdown"
        lines += (
            [f"## {topic}", "", "| relation | sorts | a row says |", "|---|---|---|"]
            if is_markdown
            else [topic]
        )
        for relation in group:
            call, sorts = (
                f"({' '.join([relation.name, *relation.columns])})",
                " ".join(relation.sorts),
            )
            if is_markdown:
                lines.append(
                    f"| `{call}` | {sorts} | {re.sub('([<|])', _escaped, relation.summary)} |"
                )
            else:
                lines.append(f"  {call}  {sorts}".rstrip())
                lines += [f"      {relation.summary}"] * bool(relation.summary)
        lines.append("")
    return "".join(f"{printable(line)}\n" for line in lines[:-1])


def show_codes(codes: Sequence[Code], format: str) -> str:
    if format == "json":
        return json_list(map(asdict, codes))
    width = max(len(code.name) for code in codes)
    lines = []
    for topic, group in groupby(codes, key=lambda code: code.topic):
        if format == "markdown":
            header = "| code | severity | reported at | by | meaning |"
            lines += [
                f"## {topic}",
                "",
                header,
                "|---|---|---|---|---|",
                *map(_code_row, group),
                "",
            ]
        else:
            lines += [topic, *(f"  {code.name:{width}}  {code.summary}" for code in group), ""]
    return "".join(f"{printable(line)}\n" for line in lines[:-1])


def _code_row(code: Code) -> str:
    by = ", ".join(f"`{each}`" for each in code.by)
    cells = [f"`{code.name}`", code.severity + ", fixed" * code.fixed, code.at, by, code.summary]
    return f"| {' | '.join(re.sub('([<|])', _escaped, cell) for cell in cells)} |"


def _escaped(match: re.Match[str]) -> str:
    return f"\\{match[0]}"


def show_verdict(verdict: "Verdict") -> str:
    failed = sum(map(bool, verdict.failures.values()))
    passed = f"{counted(len(verdict.failures) - failed, 'test')} passed"
    fired = f"; {verdict.rules - len(verdict.unfired)} of {counted(verdict.rules, 'rule')} fired"
    return passed + f", {failed} failed" * bool(failed) + fired * bool(verdict.rules) + "\n"


def show_timing(timing: "Timing") -> str:
    total = sum(timing.phases.values())

    def spent(seconds: float) -> list[str]:
        return [f"{seconds:7.3f}", f"{seconds / total if total else 0:5.0%}"]

    phases = [*timing.phases.items(), ("total", total)]
    rules = [
        [*spent(rule.seconds), f"{rule.matches:9,}", f"{rule.name} ({rule.file}:{rule.line})"]
        for rule in timing.costliest(_COSTLIEST_RULES)
    ]
    tables = [[["seconds", "share", "phase"], *([*spent(time), name] for name, time in phases)]]
    tables += [[["seconds", "share", "  matches", "rule"], *rules]] * bool(rules)
    return "\n".join(map(_aligned, tables))


def show_soundness(report: Soundness, format: str, has_coverage: bool) -> str:
    if format == "json":
        return json.dumps(asdict(report), indent=2) + "\n"
    if report.counterexample or not has_coverage:
        return str(report)
    rules = ((f"{rule.file}:{rule.line} {rule.name}", rule.fired) for rule in report.rules)
    tables: list[list[Sequence[Cell]]] = [
        [("property", "comparisons"), *report.comparisons.items()],
        [("operation", "runs"), *report.operations.items()],
        [("rule", "batches"), *rules],
    ]
    return "\n".join([*map(_aligned, tables), str(report)])


def show_derivations(derivations: Sequence[Sequence[Step]], format: str, in_full: bool) -> str:
    if format == "json":
        return json_list([_step_as_json(step) for step in steps] for steps in derivations)
    texts = (
        "".join(f"{printable(line)}\n" for line in _lines(each, in_full)) for each in derivations
    )
    return "\n".join(texts)


def _step_as_json(step: Step) -> dict[str, object]:
    return {key: value for key, value in vars(step).items() if key != "source_line"}


def _lines(steps: Sequence[Step], in_full: bool) -> Iterator[str]:
    width, half = len(str(len(steps))), _LONGEST_DERIVATION // 2
    indent = " " * (width + 2)
    hidden = range(0) if in_full or len(steps) <= 2 * half + 1 else range(half, len(steps) - half)
    shown_line = None
    for index, step in enumerate(steps):
        if index in hidden:
            if index == hidden.start:
                yield f"{indent}... {len(hidden)} more steps, which --full shows"
            continue
        yield f"{index + 1:>{width}}. {_claim(step)}"
        origin = f"by {step.rule} ({step.rule_file}:{step.rule_line})" if step.rule else ""
        if step.premises:
            yield f"{indent}{origin or 'merged'} from {_numbers(step.premises)}"
        elif origin:
            yield f"{indent}{origin}"
        if step.line and step.line != shown_line:
            text = step.source_line.strip().replace("\t", " ")
            text = text if len(text) <= _WIDEST_SOURCE else f"{text[: _WIDEST_SOURCE - 3]}..."
            yield f"{indent}{step.file}:{step.line}: {text}"
        shown_line = step.line or shown_line


def _claim(step: Step) -> str:
    def spelled(cell: Cell) -> str:
        is_phrase = isinstance(cell, str) and re.match(r"[^(].* |$", cell)
        return f'"{cell}"' if is_phrase and not isinstance(cell, Part) else str(cell)

    words = list(map(spelled, step.arguments))
    return " = ".join(words) if step.relation == "=" else " ".join([step.relation, *words])


def _numbers(indices: Sequence[int]) -> str:
    runs = (
        [i + 1 for _, i in run] for _, run in groupby(enumerate(indices), lambda p: p[1] - p[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if run[2:] else ", ".join(map(str, run)) for run in runs)

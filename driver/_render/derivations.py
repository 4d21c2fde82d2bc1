"""Shows the derivations of `why`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from eggcrate._api.results import Attempt, Cell, Part, Step
from eggcrate._render.text import json_list, printed

_WIDEST_SOURCE = 100
_LONGEST_DERIVATION = 40
_MOST_ATTEMPTS = 10
_INFIXES = ("=", "becomes")


def show_derivations(derivations: Sequence[Sequence[Step]], format: str, in_full: bool) -> str:
    if format == "json":
        return json_list([_step_as_json(step) for step in steps] for steps in derivations)
    return "\n".join(printed(_lines(each, in_full)) for each in derivations)


def show_attempts(attempts: Sequence[Attempt], format: str, in_full: bool) -> str:
    if format == "json":
        return json_list(map(_step_as_json, attempts))
    rules = dict.fromkeys((each.rule, each.rule_file, each.rule_line) for each in attempts)
    groups = ([a for a in attempts if (a.rule, a.rule_file, a.rule_line) == r] for r in rules)
    return "\n".join(printed(_attempt_lines(group, in_full)) for group in groups)


def _attempt_lines(attempts: Sequence[Attempt], in_full: bool) -> Iterator[str]:
    first, shown = attempts[0], attempts if in_full else attempts[:_MOST_ATTEMPTS]
    verdict = "applied" if first.outcome == "applied" else "did not apply"
    yield f"The rule '{first.rule}' ({first.rule_file}:{first.rule_line}) {verdict}."
    for each in shown:
        yield (
            f"{each.value}: " * bool(each.value)
            + f"{each.outcome.replace('-', ' ')}: {each.message}"
        )
        if each.line:
            yield f"   {each.file}:{each.line}: {_excerpt(each.source_line)}"
    if left_out := Counter(each.outcome for each in attempts[len(shown) :]):
        counts = ", ".join(f"{n} {outcome.replace('-', ' ')}" for outcome, n in left_out.items())
        yield f"... {left_out.total()} more ({counts}), which --full shows"


def _excerpt(line: str) -> str:
    text = line.strip().replace("\t", " ")
    return text if len(text) <= _WIDEST_SOURCE else f"{text[: _WIDEST_SOURCE - 3]}..."


def _step_as_json(step: Step | Attempt) -> dict[str, object]:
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
            is_of_terms = any(steps[n].relation in _INFIXES for n in step.premises)
            verb = "follows" if is_of_terms else "merged"
            yield f"{indent}{origin or verb} from {_numbers(step.premises)}"
        elif origin:
            yield f"{indent}{origin}"
        if step.line and step.line != shown_line:
            yield f"{indent}{step.file}:{step.line}: {_excerpt(step.source_line)}"
        shown_line = step.line or shown_line


def _claim(step: Step) -> str:
    def spelled(cell: Cell) -> str:
        is_phrase = isinstance(cell, str) and re.match(r"[^(].* |$", cell)
        return f'"{cell}"' if is_phrase and not isinstance(cell, Part) else str(cell)

    words = list(map(spelled, step.arguments))
    if step.relation in _INFIXES and len(words) == 2:
        return f" {step.relation} ".join(words)
    return " ".join([step.relation, *words])


def _numbers(indices: Sequence[int]) -> str:
    runs = (
        [i + 1 for _, i in run] for _, run in groupby(enumerate(indices), lambda p: p[1] - p[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if run[2:] else ", ".join(map(str, run)) for run in runs)

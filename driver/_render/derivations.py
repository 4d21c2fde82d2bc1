"""Shows the derivations of `why`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from eggcrate._api.results import Cell, Part, Step
from eggcrate._render.text import json_list, printed

_WIDEST_SOURCE = 100
_LONGEST_DERIVATION = 40


def show_derivations(derivations: Sequence[Sequence[Step]], format: str, in_full: bool) -> str:
    if format == "json":
        return json_list([_step_as_json(step) for step in steps] for steps in derivations)
    return "\n".join(printed(_lines(each, in_full)) for each in derivations)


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

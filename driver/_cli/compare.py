"""The command `compare`."""

import json
import sys
from argparse import Namespace

from eggcrate._api.compare import compare
from eggcrate._api.comparison import Comparison
from eggcrate._cli.arguments import options_for
from eggcrate._cli.terminal import CLEAN, ERRORS, UsageError, input_of, show, write
from eggcrate._render.text import printed


def compare_files(arguments: Namespace) -> int:
    files = arguments.files
    if files[2:]:
        raise UsageError("name two files, or one log")
    if files == ["-", "-"]:
        raise UsageError("only one of the two files can be standard input")
    before, first = input_of(files[0])
    after, second = input_of(files[1]) if files[1:] else (None, None)
    is_text = arguments.format == "text"

    def report(each: Comparison) -> None:
        if is_text:
            write(printed([str(each)]), sys.stdout)
        show(each.diagnostics, sys.stderr, arguments)

    made = compare(
        before,
        after,
        options_for(arguments, files[0]),
        names=(first, second),
        inputs=arguments.inputs,
        steps=arguments.steps,
        solver_work=0 if arguments.no_solver else arguments.solver_work,
        seed=arguments.seed,
        on_each=report,
    )
    if not is_text:
        write(json.dumps(list(map(_as_json, made)), indent=2) + "\n", sys.stdout)
    if not made:
        write("eggcrate: there is no function to compare\n", sys.stderr)
    is_unsure = not made or any(each.verdict == "unknown" for each in made)
    has_failed = any(each.diagnostics for each in made) or (arguments.deny_unknown and is_unsure)
    return ERRORS if has_failed else CLEAN


def _as_json(each: Comparison) -> dict[str, object]:
    return {
        "function": each.function,
        "verdict": each.verdict,
        "reason": each.reason,
        "pass": each.pass_name,
        "part": each.part,
        "inputs": each.inputs,
        "arguments": each.arguments,
        "commands": each.commands,
    }

"""Runs `check` and each pass on each shape of workload, and again on ten times the operations.

Exits with 1 if time or memory grows by more than 12 times.
"""

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from comparison import CHECK, DEFAULT_WORKLOAD, Cost, measure, workload

from eggcrate import PASSES

SHAPES = ("wide", "deep", "async")
COMMANDS = ("check", *PASSES)
FACTOR, TARGET = 10, 12
# A run that takes this many times as long as the small one is stopped.
_HOPELESS = 40


def add_options(parser: ArgumentParser, seconds: int, gibibytes: int) -> None:
    parser.add_argument("--processor-time", action="store_true", help="for a busy machine")
    parser.add_argument("--rounds", type=int, default=3, help="after a miss, the best of so many")
    parser.add_argument("--most-seconds", type=float, default=seconds, help="of one run")
    parser.add_argument("--most-gib", type=float, default=gibibytes, help="of its address space")


def grows_linearly(
    label: str, job: str, files: list[Path], options: Namespace, status: int = 0
) -> bool:
    """A job is `check`, or passes joined by `+`. It must exit with the status."""
    opt = [sys.executable, "-m", "eggcrate", "opt", "--no-config"]
    words = CHECK if job == "check" else [*opt, *(f"--{name}" for name in job.split("+"))]

    def run(file: Path, limit: float) -> Cost | None:
        return measure([*words, str(file)], limit, options.most_gib, status)

    def seconds(cost: Cost) -> float:
        return cost.processor_seconds if options.processor_time else cost.seconds

    rounds: list[tuple[Cost, Cost]] = []
    is_met = False
    while not is_met and len(rounds) < max(options.rounds, 1):
        before = run(files[0], options.most_seconds)
        after = before and run(files[1], min(options.most_seconds, _HOPELESS * before.seconds))
        if not (before and after):
            print(f"{label}failed, or was stopped: MISSED", flush=True)
            return False
        rounds.append((before, after))
        small = min((first for first, _ in rounds), key=seconds)
        large = min((second for _, second in rounds), key=seconds)
        time, memory = seconds(large) / seconds(small), large.mebibytes / small.mebibytes
        is_met = max(time, memory) <= TARGET
    times = f"{seconds(small):6.1f} s{seconds(large):6.1f} s{time:6.1f}x"
    sizes = f"{small.mebibytes:6.0f} MiB{large.mebibytes:6.0f} MiB{memory:6.1f}x"
    print(f"{label}{times}{sizes}  {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def main(folder: str) -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("generator", nargs="?", type=Path, default=DEFAULT_WORKLOAD)
    parser.add_argument("--operations", type=int, default=10_000, help="of the smaller file")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    add_options(parser, seconds=1800, gibibytes=16)
    options, verdicts = parser.parse_args(), []
    sizes = options.operations, FACTOR * options.operations
    print(f"time and memory at {sizes[0]} and {sizes[1]} operations, target at most {TARGET}x")
    for shape in options.shapes:
        files = [workload(folder, shape, size, options.generator) for size in sizes]
        for job in options.commands:
            verdicts.append(grows_linearly(f"{shape:<7}{job:<24}", job, files, options))
    return int(not all(verdicts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

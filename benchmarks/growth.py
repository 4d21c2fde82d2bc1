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
_FACTOR, _TARGET = 10, 12
# A run that takes this many times as long as the small one is stopped.
_HOPELESS = 40
# A miss may be the fault of a busy machine, so the best of so many rounds counts.
_MOST_ROUNDS = 3


def _arguments() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("generator", nargs="?", type=Path, default=DEFAULT_WORKLOAD)
    parser.add_argument("--operations", type=int, default=10_000, help="of the smaller file")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    parser.add_argument("--processor-time", action="store_true", help="for a busy machine")
    return parser.parse_args()


def _command(name: str, path: Path) -> list[str]:
    if name == "check":
        return [*CHECK, str(path)]
    return [sys.executable, "-m", "eggcrate", "opt", "--no-config", str(path), f"--{name}"]


def _grows_linearly(label: str, name: str, files: list[Path], by_processor: bool) -> bool:
    def seconds(cost: Cost) -> float:
        return cost.processor_seconds if by_processor else cost.seconds

    rounds: list[tuple[Cost, Cost]] = []
    is_met = False
    while not is_met and len(rounds) < _MOST_ROUNDS:
        before = measure(_command(name, files[0]))
        after = before and measure(_command(name, files[1]), _HOPELESS * before.seconds)
        if not (before and after):
            print(f"{label}failed, or was stopped: MISSED", flush=True)
            return False
        rounds.append((before, after))
        small = min((first for first, _ in rounds), key=seconds)
        large = min((second for _, second in rounds), key=seconds)
        time, memory = seconds(large) / seconds(small), large.mebibytes / small.mebibytes
        is_met = max(time, memory) <= _TARGET
    times = f"{seconds(small):6.1f} s{seconds(large):6.1f} s{time:6.1f}x"
    sizes = f"{small.mebibytes:6.0f} MiB{large.mebibytes:6.0f} MiB{memory:6.1f}x"
    print(f"{label}{times}{sizes}  {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def main(folder: str) -> int:
    arguments, verdicts = _arguments(), []
    sizes = arguments.operations, _FACTOR * arguments.operations
    print(f"time and memory at {sizes[0]} and {sizes[1]} operations, target at most {_TARGET}x")
    for shape in arguments.shapes:
        files = [workload(folder, shape, size, arguments.generator) for size in sizes]
        for name in arguments.commands:
            label = f"{shape:<7}{name:<24}"
            verdicts.append(_grows_linearly(label, name, files, arguments.processor_time))
    return int(not all(verdicts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

"""Runs two commands in turn, and prints the ratio of their times."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

CHECK = [sys.executable, "-m", "eggcrate", "check", "--no-config"]
_DEFAULT_WORKLOAD = Path(__file__).resolve().parents[2] / "shared" / "tools" / "workload.py"
_ROUNDS = 3


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def workload(folder: str, shape: str, operations: int) -> Path:
    """Write a module with the generator that the command line names, or else the shared one."""
    generator = Path(sys.argv[1]) if sys.argv[1:] else _DEFAULT_WORKLOAD
    if not generator.is_file():
        sys.exit(f"{generator}: no such file; name the generator of the workloads")
    path = Path(folder, f"{shape}{operations}.mlir")
    path.write_bytes(subprocess.check_output([sys.executable, generator, shape, str(operations)]))
    return path


def _measure(command: list[str]) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def compare(commands: dict[str, list[str]], target: float) -> bool:
    """Tell whether the first takes at most `target` times as long as the second.

    They take turns, so that a busy machine slows both.
    """
    rounds = [[_measure(command) for command in commands.values()] for _ in range(_ROUNDS)]
    seconds: list[float] = []
    for label, costs in zip(commands, zip(*rounds, strict=True), strict=True):
        seconds.append(median(cost.seconds for cost in costs))
        print(f"{label:<36}{seconds[-1]:7.2f} s{max(c.mebibytes for c in costs):7.0f} MiB")
    ratio = seconds[0] / seconds[1]
    print(f"ratio {ratio:.3f}, target at most {target}: {'met' if ratio <= target else 'MISSED'}\n")
    return ratio <= target

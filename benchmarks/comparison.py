"""Runs two commands in turn, and prints the ratio of their times."""

import os
import resource
import subprocess
import sys
import time
from math import inf
from pathlib import Path
from statistics import median
from threading import Timer
from typing import NamedTuple

CHECK = [sys.executable, "-m", "eggcrate", "check", "--no-config"]
DEFAULT_WORKLOAD = Path(__file__).resolve().parents[2] / "shared" / "tools" / "workload.py"
_MOST_SECONDS = 1800


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    processor_seconds: float


def workload(folder: str, shape: str, operations: int, generator: Path | None = None) -> Path:
    """Write a module with the generator that the command line names, or else the shared one."""
    generator = generator or (Path(sys.argv[1]) if sys.argv[1:] else DEFAULT_WORKLOAD)
    if not generator.is_file():
        sys.exit(f"{generator}: no such file; name the generator of the workloads")
    path = Path(folder, f"{shape}{operations}.mlir")
    path.write_bytes(subprocess.check_output([sys.executable, generator, shape, str(operations)]))
    return path


def measure(
    command: list[str], most_seconds: float = _MOST_SECONDS, most_gib: float = inf, status: int = 0
) -> Cost | None:
    """Return None if the command exits with another status, as when a limit stops it."""

    def limit_memory() -> None:
        given, hard = resource.getrlimit(resource.RLIMIT_AS)
        if most_gib * 2**30 < (inf if given == resource.RLIM_INFINITY else given):
            resource.setrlimit(resource.RLIMIT_AS, (int(most_gib * 2**30), hard))

    started, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet, preexec_fn=limit_memory)
    alarm = Timer(most_seconds, process.kill)
    alarm.start()
    try:
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ending)
    finally:
        alarm.cancel()
    seconds, busy = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return None if process.returncode != status else Cost(seconds, usage.ru_maxrss / 1024, busy)


def _measure(command: list[str]) -> Cost:
    return measure(command) or sys.exit(f"{' '.join(command)} failed")


def compare(
    commands: dict[str, list[str]], target: float, most_mebibytes: float = inf, rounds: int = 3
) -> bool:
    """Tell whether the first takes at most `target` times as long as the second.

    They take turns, so that a busy machine slows both.
    """
    found = [[_measure(command) for command in commands.values()] for _ in range(rounds)]
    seconds: list[float] = []
    for label, costs in zip(commands, zip(*found, strict=True), strict=True):
        seconds.append(median(cost.seconds for cost in costs))
        print(f"{label:<36}{seconds[-1]:7.2f} s{max(c.mebibytes for c in costs):7.0f} MiB")
    ratio = seconds[0] / seconds[1]
    is_met = ratio <= target and all(first.mebibytes <= most_mebibytes for first, _ in found)
    limit = f" in {most_mebibytes:g} MiB" * (most_mebibytes < inf)
    print(f"ratio {ratio:.3f}, target at most {target}{limit}: {'met' if is_met else 'MISSED'}\n")
    return is_met

"""Times `eggcrate check` beside upstream's bufferization, and at two sizes.

Usage: check_speed.py [WORKLOAD], where `python WORKLOAD SHAPE OPS` prints a module.
Exits with 1 if a ratio misses its target.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

DEFAULT_WORKLOAD = Path(__file__).resolve().parents[2] / "shared" / "tools" / "workload.py"
CHECK = [sys.executable, "-m", "eggcrate", "check"]
UPSTREAM = [
    "mlir-opt-22",
    "--one-shot-bufferize=must-infer-memory-space allow-return-allocs-from-loops",
]
ROUNDS = 3


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def measure(command: list[str]) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def compare(commands: dict[str, list[str]], target: float) -> bool:
    """Run two commands in turn, so that a busy machine slows both, and print their medians."""
    rounds = [[measure(command) for command in commands.values()] for _ in range(ROUNDS)]
    seconds: list[float] = []
    for label, costs in zip(commands, zip(*rounds, strict=True), strict=True):
        seconds.append(median(cost.seconds for cost in costs))
        print(f"{label:<28}{seconds[-1]:7.2f} s{max(c.mebibytes for c in costs):7.0f} MiB")
    ratio = seconds[0] / seconds[1]
    print(f"ratio {ratio:.2f}, target at most {target}: {'met' if ratio <= target else 'MISSED'}\n")
    return ratio <= target


def main(workload: Path) -> int:
    if not workload.is_file():
        sys.exit(f"{workload}: no such file; name the generator of the workloads")
    with tempfile.TemporaryDirectory() as folder:

        def module(shape: str, operations: int) -> str:
            path = Path(folder, f"{shape}{operations}.mlir")
            command = [sys.executable, str(workload), shape, str(operations)]
            path.write_bytes(subprocess.check_output(command))
            return str(path)

        wide = module("wide", 100_000)
        beside_upstream = {
            "check, wide 100000": [*CHECK, wide],
            "mlir-opt-22, wide 100000": [*UPSTREAM, wide],
        }
        growth = {f"check, deep {n}": [*CHECK, module("deep", n)] for n in (50_000, 5_000)}
        return int(not all([compare(beside_upstream, 1), compare(growth, 15)]))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else DEFAULT_WORKLOAD))

"""Times `eggcrate opt --bufferize` beside One-Shot Bufferize, and at two sizes.

Usage: bufferize_speed.py [WORKLOAD], where `python WORKLOAD SHAPE OPS` prints a module.
Exits with 1 if a ratio misses its target.
"""

import sys
import tempfile

from comparison import compare, workload

OURS = [sys.executable, "-m", "eggcrate", "opt", "--no-config", "--bufferize"]
UPSTREAM = ["mlir-opt-22", "--one-shot-bufferize=bufferize-function-boundaries"]
# The most time that each input may take, as a share of upstream's.
_TARGETS = {("deep", 500): 1 / 5, ("deep", 1000): 1 / 30, ("wide", 100_000): 0.5}


def main(folder: str) -> int:
    verdicts = []
    for (shape, size), target in _TARGETS.items():
        path = str(workload(folder, shape, size))
        pair = {
            f"opt --bufferize, {shape} {size}": [*OURS, path],
            f"mlir-opt-22, {shape} {size}": [*UPSTREAM, path],
        }
        verdicts.append(compare(pair, round(target, 4)))
    growth = {
        f"opt --bufferize, deep {size}": [*OURS, str(workload(folder, "deep", size))]
        for size in (50_000, 5_000)
    }
    return int(not all([*verdicts, compare(growth, 15)]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

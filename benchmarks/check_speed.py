"""Times `eggcrate check` beside upstream's bufferization, and at two sizes.

Usage: check_speed.py [WORKLOAD], where `python WORKLOAD SHAPE OPS` prints a module.
Exits with 1 if a ratio misses its target.
"""

import sys
import tempfile

from comparison import CHECK, compare, workload

UPSTREAM = [
    "mlir-opt-22",
    "--one-shot-bufferize=must-infer-memory-space allow-return-allocs-from-loops",
]


def main(folder: str) -> int:
    wide = str(workload(folder, "wide", 100_000))
    beside_upstream = {
        "check, wide 100000": [*CHECK, wide],
        "mlir-opt-22, wide 100000": [*UPSTREAM, wide],
    }
    growth = {
        f"check, deep {size}": [*CHECK, str(workload(folder, "deep", size))]
        for size in (50_000, 5_000)
    }
    return int(not all([compare(beside_upstream, 1), compare(growth, 15)]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

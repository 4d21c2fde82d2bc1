"""Times `eggcrate check` beside `mlir-opt`, which only reads, verifies and prints the same file.

No upstream tool makes these checks, so the ratio is their price in a build.
Usage: check_speed.py [WORKLOAD], where `python WORKLOAD SHAPE OPS` prints a module.
Exits with 1 if a ratio misses its target.
"""

import sys
import tempfile

from comparison import CHECK, DEFAULT_WORKLOAD, compare, workload

NETWORKS = DEFAULT_WORKLOAD.parents[1] / "models"
_TARGET = 8


def main(folder: str) -> int:
    generated = workload(folder, "deep", 40), workload(folder, "wide", 100_000)
    verdicts = []
    for path in (*sorted(NETWORKS.glob("*.mlir")), *generated):
        # Only the largest process shows its memory, so one job tells the whole.
        pair = {
            f"check, {path.stem}": [*CHECK, "--jobs", "1", str(path)],
            f"mlir-opt-22, {path.stem}": ["mlir-opt-22", str(path)],
        }
        verdicts.append(compare(pair, _TARGET, most_mebibytes=1536))
    return int(not all(verdicts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

"""Times `eggcrate check` beside upstream's bufferization, and its start-up beside egglog's.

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
# These have about 50 lines.
_SMALL = {"deep": 40, "async": 48}


def main(folder: str) -> int:
    wide = str(workload(folder, "wide", 100_000))
    verdicts = []
    # Only the largest process shows its memory, so one job tells the whole.
    for flags in ([], ["--jobs", "1"]):
        beside_upstream = {
            f"{' '.join(['check', *flags])}, wide 100000": [*CHECK, *flags, wide],
            "mlir-opt-22, wide 100000": [*UPSTREAM, wide],
        }
        verdicts.append(compare(beside_upstream, 0.5, most_mebibytes=1536))
    for shape, operations in _SMALL.items():
        small = workload(folder, shape, operations)
        beside_import = {
            f"check, {shape}, {len(small.read_text().splitlines())} lines": [*CHECK, str(small)],
            "import egglog": [sys.executable, "-c", "import egglog"],
        }
        verdicts.append(compare(beside_import, 2, rounds=15))
    return int(not all(verdicts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

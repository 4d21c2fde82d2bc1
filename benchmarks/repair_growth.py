"""Times --repair-memory-spaces at two sizes, on one function whose allocations have random spaces.

Usage: repair_growth.py [WORKLOAD], where `python WORKLOAD SHAPE OPS` prints a module.
Exits with 1 if a ratio misses its target.
"""

import os
import re
import sys
import tempfile
from random import Random

from comparison import compare, workload

REPAIR = [sys.executable, "-m", "eggcrate", "opt", "--no-config", "--repair-memory-spaces"]
QUIET = ["--disable", "space-copy", "-o", os.devnull]


def conflicting(folder: str, operations: int, spaces: int) -> str:
    path, chance = workload(folder, "deep", operations), Random(0)
    pin = re.compile(r"(?<=memory_space = )\d+")
    path.write_text(pin.sub(lambda _: str(chance.randint(1, spaces)), path.read_text()))
    return str(path)


def is_linear(folder: str, spaces: int) -> bool:
    commands = {
        f"{spaces} spaces, deep {size}": [*REPAIR, conflicting(folder, size, spaces), *QUIET]
        for size in (30_000, 3_000)
    }
    return compare(commands, 12, rounds=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(int(not all([is_linear(scratch, 2), is_linear(scratch, 4)])))

"""Counts the ZA traffic and the operand loads of eggcrate's and upstream's allocation under QEMU.

Usage: tile_traffic.py [JUDGE], where JUDGE is the script that runs the kernels.
Exits with 1 if a kernel is wrong, or a figure misses its target.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

_DEFAULT_JUDGE = Path(__file__).resolve().parents[2] / "shared" / "tools" / "sme" / "judge.py"
_ALLOCATOR = [sys.executable, "-m", "eggcrate", "opt", "-", "--allocate-tiles", "--lower-tiles"]
# Under this rule no operand is read twice, which shows how many loads the kernels need.
_NO_REPEATS = "(tile-cost (operand-load) 1000000)"
_KERNEL = re.compile(
    r"^\w+ +\S+ +(?P<theirs>\S+) +(?P<ours>\S+) +(?P<ratio>\S+) +(?P<right>yes|NO)\n"
    r" +upstream: .*\n +candidate: (?:.*'vector_memory': (?P<loads>\d+))?",
    re.MULTILINE,
)
_Rows = list[dict[str, str]]


def judged(judge: Path, kernels: list[str], *options: str) -> _Rows:
    allocator = shlex.join([*_ALLOCATOR, *options])
    command = [sys.executable, str(judge), *kernels, "--verbose", "--allocator", allocator]
    report = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return [found.groupdict("0") for found in _KERNEL.finditer(report)]


def summarise(title: str, rows: _Rows, target: float = 0) -> bool:
    both = [row for row in rows if row["ratio"] != "-"]
    ratios = [float(row["ratio"]) for row in both]
    right = sum(row["right"] == "yes" for row in rows)
    ours, theirs, loads = (sum(int(row[k]) for row in both) for k in ("ours", "theirs", "loads"))
    mean = geometric_mean(ratios)
    print(f"{title}: right on {right} of {len(rows)}, of which upstream compiles {len(both)}")
    print(f"  overhead {mean:.1f} times lower, least ratio {min(ratios):.2f}")
    print(f"  overhead in all {ours:,}, upstream's {theirs:,}; vector loads in all {loads:,}")
    return right == len(rows) and mean >= target


def main(folder: str) -> int:
    judge, rules = Path(sys.argv[1]) if sys.argv[1:] else _DEFAULT_JUDGE, Path(folder, "costs.egg")
    if not judge.is_file():
        sys.exit(f"{judge}: no such file; name the judge")
    rules.write_text(_NO_REPEATS)
    met = []
    seeds = ["--random", *map(str, range(1, 101))]
    for title, kernels, target in ("suite", ["--suite"], 20), ("random", seeds, 5):
        met.append(summarise(title, judged(judge, kernels), target))
        frugal = judged(judge, kernels, "--rules", str(rules))
        met.append(summarise(f"{title}, with no operand read twice", frugal))
    return int(not all(met))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

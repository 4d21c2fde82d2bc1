"""Counts the ZA traffic and the operand loads of eggcrate's and upstream's allocation under QEMU.

Usage: tile_traffic.py [JUDGE], where JUDGE is the script that runs the kernels.
Exits with 1 if a kernel is wrong, or a figure misses its target.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

_DEFAULT_JUDGE = Path(__file__).resolve().parents[2] / "shared" / "tools" / "sme" / "judge.py"
_ALLOCATOR = f"{shlex.quote(sys.executable)} -m eggcrate opt - --allocate-tiles --lower-tiles"
_KERNEL = re.compile(
    r"^\w+ +\S+ +(?P<theirs>\S+) +(?P<ours>\S+) +(?P<ratio>\S+) +(?P<right>yes|NO)\n"
    r" +upstream: (?:.*'vector_memory': (?P<their_loads>\d+))?.*\n"
    r" +candidate: (?:.*'vector_memory': (?P<our_loads>\d+))?",
    re.MULTILINE,
)


def summarise(title: str, report: str, target: float) -> bool:
    kernels = [found.groupdict() for found in _KERNEL.finditer(report)]
    both = [each for each in kernels if each["ratio"] != "-"]
    ratios = [float(each["ratio"]) for each in both]
    right = sum(each["right"] == "yes" for each in kernels)
    compiled = sum(each["theirs"].isdigit() for each in kernels)
    mean = geometric_mean(ratios)
    print(f"{title}: right on {right} of {len(kernels)}, upstream on {compiled}")
    print(f"  overhead {mean:.1f} times lower (target {target}); least ratio {min(ratios):.2f}")
    for name, columns in ("overhead", ("ours", "theirs")), ("loads", ("our_loads", "their_loads")):
        ours, theirs = (sum(int(each[column]) for each in both) for column in columns)
        print(f"  {name} in all: {ours:,}, upstream {theirs:,}")
    return right == len(kernels) and mean >= target


def main() -> int:
    judge = Path(sys.argv[1]) if sys.argv[1:] else _DEFAULT_JUDGE
    if not judge.is_file():
        sys.exit(f"{judge}: no such file; name the judge")
    met = []
    seeds = ["--random", *map(str, range(1, 101))]
    for title, kernels, target in ("suite", ["--suite"], 20), ("random", seeds, 5):
        command = [sys.executable, str(judge), *kernels, "--verbose", "--allocator", _ALLOCATOR]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        met.append(summarise(title, done.stdout, target))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())

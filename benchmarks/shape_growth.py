"""Runs `check`, and the passes that concern it, on each shape that compilers make, at N and 10 N.

`python GENERATOR SHAPE N` prints a program. Exits with 1 if time or memory grows by more than 12
times.
"""

import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from comparison import DEFAULT_WORKLOAD, workload
from growth import FACTOR, TARGET, add_options, grows_linearly

_BUFFERS = ("check", "insert-deallocs")
_TENSORS = ("check", "infer-memory-spaces", "bufferize", "bufferize+insert-deallocs")
JOBS = {
    **dict.fromkeys(("live", "live_loops", "live_cf", "diamonds", "tasks"), _BUFFERS),
    **dict.fromkeys(("shared_empty", "unrolled", "views", "chain"), _TENSORS),
    **dict.fromkeys(("wide_calls", "params"), _TENSORS),
    **dict.fromkeys(("findings", "log"), ("check",)),
    "kernels": (*_BUFFERS, "insert-gpu-allocs"),
    **dict.fromkeys(("induction", "dot"), ("check", "saturate")),
}
# One unit of this shape is a whole module, so it gets a smaller N.
_DIVISORS = {"log": 10}
# This shape has errors on purpose.
_STATUSES = {"findings": 1}


def main(folder: str) -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "generator", nargs="?", type=Path, default=DEFAULT_WORKLOAD.with_name("shapes.py")
    )
    parser.add_argument("--size", type=int, default=500, metavar="N", help="of the smaller file")
    parser.add_argument("--shapes", nargs="+", choices=JOBS, default=JOBS)
    every_job = sorted({job for jobs in JOBS.values() for job in jobs})
    parser.add_argument("--commands", nargs="+", choices=every_job, default=every_job)
    add_options(parser, seconds=120, gibibytes=6)
    options, verdicts = parser.parse_args(), []
    print(f"time and memory at N and {FACTOR} N, target at most {TARGET}x")
    for shape in options.shapes:
        size = max(1, options.size // _DIVISORS.get(shape, 1))
        files = [workload(folder, shape, n, options.generator) for n in (size, FACTOR * size)]
        for job in (job for job in JOBS[shape] if job in options.commands):
            label = f"{shape:<13}{size:>5} {job:<26}"
            verdicts.append(grows_linearly(label, job, files, options, _STATUSES.get(shape, 0)))
    return int(not (verdicts and all(verdicts)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

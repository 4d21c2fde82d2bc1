"""Measures how `eggcrate check` grows on asynchronous code.

Usage: order_growth.py [WORKLOAD], where `python WORKLOAD async OPS` prints a module.
Exits with 1 if ten times the operations take over 15 times the processor time or the memory.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from comparison import CHECK, measure, workload

SIZES, TARGET = (50_000, 5_000), 15
_ROUNDS = 3
_BUFFER = "memref<64xf32>"


def _two_streams(steps: int) -> Iterator[str]:
    """One stream uploads, and the other fills and downloads."""
    yield "%up0 = gpu.wait async\n%down0 = gpu.wait async"
    for n in range(steps):
        yield f"%d{n}, %a{n} = gpu.alloc async [%up{n}] () : {_BUFFER}"
        yield f"%up{n + 1} = gpu.memcpy async [%a{n}] %d{n}, %in : {_BUFFER}, {_BUFFER}"
        yield f"%b{n} = gpu.memcpy async [%down{n}, %up{n + 1}] %out, %d{n} : {_BUFFER}, {_BUFFER}"
        yield f"%down{n + 1} = gpu.dealloc async [%b{n}] %d{n} : {_BUFFER}"
    yield f"gpu.wait [%down{steps}]"


def _all_at_once(steps: int) -> Iterator[str]:
    """Nothing is ordered until one wait, and every buffer lives to the end."""
    for n in range(steps):
        yield f"%d{n}, %a{n} = gpu.alloc async () : {_BUFFER}"
        yield f"%b{n} = gpu.memcpy async [%a{n}] %d{n}, %in : {_BUFFER}, {_BUFFER}"
    yield f"gpu.wait [{', '.join(f'%b{n}' for n in range(steps))}]"
    for n in range(steps):
        yield f"gpu.memcpy %out, %d{n} : {_BUFFER}, {_BUFFER}\ngpu.dealloc %d{n} : {_BUFFER}"


def _written(folder: str, shape: Callable[[int], Iterator[str]], operations: int) -> Path:
    path = Path(folder, f"{shape.__name__.strip('_')}{operations}.mlir")
    body = "\n".join(shape(operations // 4))
    path.write_text(f"func.func @f(%in: {_BUFFER}, %out: {_BUFFER}) {{\n{body}\nreturn\n}}\n")
    return path


def _grows_linearly(files: list[Path]) -> bool:
    """The two take turns, and the best round counts, since a busy machine only ever slows."""
    rounds = [[measure([*CHECK, str(path)]) for path in files] for _ in range(_ROUNDS)]
    best = []
    for path, costs in zip(files, zip(*rounds, strict=True), strict=True):
        if None in costs:
            sys.exit(f"check failed on {path.name}")
        best.append(min(costs, key=lambda cost: cost.processor_seconds))
        print(f"{path.stem:<20}{best[-1].processor_seconds:7.2f} s{best[-1].mebibytes:7.0f} MiB")
    large, small = best
    time = large.processor_seconds / small.processor_seconds
    memory = large.mebibytes / small.mebibytes
    is_met = bool(max(time, memory) <= TARGET)
    print(f"{'ratio':<20}{time:7.1f} x{memory:7.1f} x    {'met' if is_met else 'MISSED'}\n")
    return is_met


def main(folder: str) -> int:
    groups = [[workload(folder, "async", size) for size in SIZES]]
    groups += ([_written(folder, s, size) for size in SIZES] for s in (_two_streams, _all_at_once))
    verdicts = [_grows_linearly(files) for files in groups]
    return int(not all(verdicts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

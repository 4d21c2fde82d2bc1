"""Holds `--saturate` on chains of matmuls against the dynamic-programming optimum.

Usage: matmul_chains.py [CORPUS], a split file with functions such as @_80mm.
Exits with 1 if a chain of up to 80 misses the optimum, or a longer one does not improve.
"""

import re
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

_DEFAULT = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "dialegg.core.mlir"
_PRODUCT = re.compile(r"linalg.matmul ins\([^:]*: tensor<(\d+)x(\d+)x\w+>, tensor<\d+x(\d+)x")
_SATURATE = [sys.executable, "-m", "eggcrate", "opt", "-", "--no-config", "--saturate"]
_LONGEST_SOLVED = 80


def multiplications(text: str) -> int:
    return sum(int(m) * int(k) * int(n) for m, k, n in _PRODUCT.findall(text))


def optimum(text: str) -> int:
    """The text multiplies from left to right."""
    products = _PRODUCT.findall(text)
    sizes = [int(size) for size in (*products[0][:2], *(n for _, _, n in products))]

    @cache
    def best(first: int, last: int) -> int:
        splits = range(first + 1, last)
        costs = (
            best(first, k) + best(k, last) + sizes[first] * sizes[k] * sizes[last] for k in splits
        )
        return min(costs, default=0)

    return best(0, len(sizes) - 1)


def main(corpus: Path) -> int:
    chunks = (c for c in corpus.read_text().split("// -----") if "bench/nmm/" in c)
    misses = 0
    print(f"{'matmuls':>8}{'before':>14}{'after':>14}{'optimum':>14}{'seconds':>9}")
    for text in sorted(chunks, key=len):
        started = time.perf_counter()
        output = subprocess.check_output(_SATURATE, input=text, text=True)
        seconds, length = time.perf_counter() - started, len(_PRODUCT.findall(text))
        before, after, best = multiplications(text), multiplications(output), optimum(text)
        print(f"{length:8}{before:14,}{after:14,}{best:14,}{seconds:9.1f}")
        misses += after != best if length <= _LONGEST_SOLVED else after >= before
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else _DEFAULT))

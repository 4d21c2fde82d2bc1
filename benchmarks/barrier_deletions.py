"""Deletes each gpu.barrier in turn, and counts the deletions that `thread-race` finds.

usage: python benchmarks/barrier_deletions.py FILE...

A deletion is found if `check` then reports a race at a line that had none. Each row also tells
whether `eggcrate run` then finds a race, where it can run the piece.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import eggcrate

BARRIER = re.compile(r"(?m)^[ \t]*gpu\.barrier\b.*$")
SPLIT = "// -----\n"


def deletions(piece: str) -> Iterator[tuple[int, str]]:
    """Yield each barrier's line, and the piece with that line left empty."""
    for found in BARRIER.finditer(piece):
        line = piece.count("\n", 0, found.start()) + 1
        yield line, piece[: found.start()] + piece[found.end() :]


def racing_lines(piece: str) -> set[int]:
    return {each.line for each in eggcrate.check(piece) if each.code == "thread-race"}


def run_verdict(piece: str) -> str:
    """Large kernels would take the interpreter hours, and it does not know other dialects."""
    if "@main(" not in piece or re.search(r"\bxegpu\.", piece):
        return "cannot run"
    codes = {each.code for each in eggcrate.run(piece).diagnostics}
    return "race" if "thread-race" in codes else ", ".join(sorted(codes)) or "clean"


def main(paths: list[str]) -> None:
    found = total = 0
    for path in map(Path, paths):
        first = 0
        for piece in path.read_text(encoding="utf-8").split(SPLIT):
            before = racing_lines(piece) if BARRIER.search(piece) else set()
            for line, changed in deletions(piece):
                is_found = bool(racing_lines(changed) - before)
                found, total = found + is_found, total + 1
                verdict = "found" if is_found else "not found"
                print(f"{path.name}:{first + line}: {verdict}; run: {run_verdict(changed)}")
            first += piece.count("\n") + 1
    print(f"{found} of {total} deletions are found")


if __name__ == "__main__":
    main(sys.argv[1:])

"""Bufferizes the core corpus beside One-Shot Bufferize, and counts allocations and copies.

Usage: bufferize_corpus.py [WORKLOAD], where the folder `corpus` lies beside that script's folder.
Exits with 1 if a target is missed.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from comparison import workload

import eggcrate

SEPARATOR = "// -----\n"
UPSTREAM = "--one-shot-bufferize=bufferize-function-boundaries"
_SHARED = Path(sys.argv[1]).parents[1] if sys.argv[1:] else Path(__file__).parents[2] / "shared"
_BATCH = 32

# It gives the output for a split file, or None if it fails.
Tool = Callable[[str], str | None]


def mlir_opt(text: str, *flags: str) -> str | None:
    command = ["mlir-opt-22", "--allow-unregistered-dialect", "--split-input-file", *flags]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    return None if done.returncode else done.stdout


def bufferize(text: str) -> str | None:
    """Only an error with a place counts as a refusal. Any other exception ends the run."""
    try:
        return eggcrate.opt(text, ["bufferize"], eggcrate.Options(split_input_file=True)).text
    except eggcrate.InputError as error:
        if SEPARATOR not in text:
            print(f"refused: {error.diagnostics[0].message}")
        return None


def each(tool: Tool, chunks: Sequence[str]) -> list[str | None]:
    """Run on many chunks at once, and halve a batch that fails."""
    output = tool(SEPARATOR.join(chunks)) if 0 < len(chunks) <= _BATCH else None
    if output is not None:
        return [*output.split(SEPARATOR)]
    if len(chunks) <= 1:
        return [None] * len(chunks)
    return each(tool, chunks[: len(chunks) // 2]) + each(tool, chunks[len(chunks) // 2 :])


def counted(texts: Sequence[str | None]) -> Counter[str]:
    return Counter(re.findall(r"memref\.(alloc|copy)\b", "".join(filter(None, texts))))


def makes_no_more(label: str, ours: Sequence[str | None], theirs: Sequence[str | None]) -> bool:
    own, peer = counted(ours), counted(theirs)
    for name, what in (("alloc", "allocations"), ("copy", "copies")):
        print(f"{label}: {own[name]} {what}, upstream {peer[name]}")
    return own.total() <= peer.total()


def corpus() -> bool:
    files = sorted(_SHARED.glob("corpus/*.core.mlir"))
    chunks = [c for file in files for c in file.read_text().split(SEPARATOR) if "tensor<" in c]
    if not chunks:
        sys.exit(f"{_SHARED / 'corpus'}: no core corpus")
    theirs, ours = each(lambda text: mlir_opt(text, UPSTREAM), chunks), each(bufferize, chunks)
    verified = each(mlir_opt, [text or "" for text in ours])
    invalid = sum(text is None for text in verified)
    both = [(v, t) for o, v, t in zip(ours, verified, theirs, strict=True) if o and v and t]
    handled = sum(text is not None for text in theirs)
    print(f"{len(chunks)} chunks with tensors; upstream bufferizes {handled}")
    print(f"of those, eggcrate {len(both)} ({len(both) / handled:.1%}, target 95%)")
    print(f"of all, eggcrate {sum(text is not None for text in ours)}; invalid outputs: {invalid}")
    is_frugal = makes_no_more("both", [pair[0] for pair in both], [pair[1] for pair in both])
    return is_frugal and not invalid and len(both) >= 0.95 * handled


def wide(folder: str) -> bool:
    text = workload(folder, "wide", 10_000).read_text()
    ours, theirs = mlir_opt(bufferize(text) or "refused"), mlir_opt(text, UPSTREAM)
    return makes_no_more("wide 10000", [ours], [theirs]) and ours is not None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not all([corpus(), wide(scratch)]))

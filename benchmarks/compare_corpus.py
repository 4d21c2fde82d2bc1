"""Runs `compare` over the core corpus, for each of our passes and for two of upstream's.

It prints each refutation, and exits with 1 if one is about a pass of ours.
"""

import argparse
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import eggcrate

SEPARATOR = "// -----\n"
UPSTREAM = ("canonicalize", "one-shot-bufferize=bufferize-function-boundaries")
# Without one of these words in a chunk, the pass has nothing to do.
_WORDS = {
    "repair-memory-spaces|infer-memory-spaces|tensor-copy-insertion|.*bufferize.*": "tensor<",
    "insert-deallocs": "alloc|clone|call",
    "insert-gpu-allocs|.*-queues": r"gpu\.",
    ".*-tile.*": r"arm_sme\.",
}
_BATCH = 64


def transformed(job: str, chunks: Sequence[str]) -> Iterator[str | None]:
    """Run on many chunks at once, and halve a batch that fails. A refused chunk gives None."""
    text, output = SEPARATOR.join(chunks), None
    if job not in eggcrate.PASSES:
        flags = ["--allow-unregistered-dialect", "--split-input-file", f"--{job}"]
        done = subprocess.run(["mlir-opt-22", *flags], input=text, capture_output=True, text=True)
        output = done.stdout if done.returncode in (0, 1) else None
    else:
        passes = ["assign-tile-ids"] * (job == "lower-tiles") + [job]
        with suppress(eggcrate.InputError):
            output = eggcrate.opt(text, passes, eggcrate.Options(split_input_file=True)).text
    if output is not None and output.count(SEPARATOR) == len(chunks) - 1:
        yield from (each if each.strip() else None for each in output.split(SEPARATOR))
    elif not chunks[1:]:
        yield None
    else:
        yield from transformed(job, chunks[: len(chunks) // 2])
        yield from transformed(job, chunks[len(chunks) // 2 :])


def changes(job: str, corpus: dict[str, str]) -> Iterator[tuple[str, str, str, bool]]:
    """--saturate must also refuse no chunk, and write none that mlir-opt refuses."""
    words = next((words for jobs, words in _WORDS.items() if re.fullmatch(jobs, job)), "")
    names = [name for name, text in corpus.items() if re.search(words, text)]
    for first in range(0, len(names), _BATCH):
        batch = names[first : first + _BATCH]
        outputs = dict(zip(batch, transformed(job, [corpus[n] for n in batch]), strict=True))
        changed = {n: after for n, after in outputs.items() if after and after != corpus[n]}
        is_valid = [True] * len(changed)
        if job == "saturate" and changed:
            is_valid = [*map(bool, transformed("verify-each", [*changed.values()]))]
        for (name, after), is_accepted in zip(changed.items(), is_valid, strict=True):
            yield name, corpus[name], after, is_accepted
        for name in (n for n in batch if job == "saturate" and outputs[n] is None):
            yield name, corpus[name], corpus[name], False


def keep(folder: Path | None, name: str, before: str, after: str) -> None:
    if folder:
        (folder / f"{name}.before.mlir").write_text(before)
        (folder / f"{name}.after.mlir").write_text(after)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "jobs", nargs="*", default=[*eggcrate.PASSES, *UPSTREAM], help="any pass of mlir-opt too"
    )
    parser.add_argument("--corpus", type=Path, default=Path(__file__).parents[2] / "shared/corpus")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth chunk")
    parser.add_argument("--solver-work", type=int, default=200_000, help="0 turns the solver off")
    parser.add_argument("--keep", type=Path, help="write the refuted pairs into this folder")
    arguments = parser.parse_args()
    corpus = {
        f"{file.name.partition('.')[0]}-{number}": text
        for file in sorted(arguments.corpus.glob("*.core.mlir"))
        for number, text in enumerate(file.read_text().split(SEPARATOR), 1)
        if number % arguments.every == 0
    }
    budget = {"inputs": 20, "steps": 400_000, "solver_work": arguments.solver_work}
    is_ours_refuted = False
    for job in arguments.jobs:
        verdicts: Counter[str] = Counter()
        started = time.process_time()
        for name, before, after, is_valid in changes(job, corpus):
            if not is_valid:
                verdicts["invalid"] += 1
                print(
                    f"{job} {name} {'is refused' if before is after else 'is invalid'}", flush=True
                )
                keep(arguments.keep, f"{job}-{name}", before, after)
                continue
            try:
                found = eggcrate.compare(before, after, **budget)
            except eggcrate.InputError as error:
                print(f"{job} {name} cannot be read: {error.diagnostics[0].message}")
                continue
            verdicts.update(each.verdict for each in found)
            for each in (each for each in found if each.verdict == "refuted"):
                print(
                    f"{job} {name} @{each.function} '{each.arguments}': {each.reason}", flush=True
                )
                keep(arguments.keep, f"{job}-{name}", before, after)
        counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
        print(
            f"--{job}: {counts or 'no change'} ({time.process_time() - started:.0f} s)", flush=True
        )
        is_ours_refuted |= job in eggcrate.PASSES and bool({"refuted", "invalid"} & {*verdicts})
    return int(is_ours_refuted)


if __name__ == "__main__":
    sys.exit(main())

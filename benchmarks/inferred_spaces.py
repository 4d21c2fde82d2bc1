"""Counts the programs that upstream bufferizes, before and after --infer-memory-spaces.

Usage: inferred_spaces.py [--generated COUNT] [--keep FOLDER] [FILE...]
Each file is split at `// -----`. The default is the shared core corpus. Generated programs are
repaired first. Exits with 1 if upstream refuses a program for a reason that is not excused.
"""

import argparse
import re
import subprocess
import sys
from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from pathlib import Path
from random import Random

import eggcrate
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.generation import Generator

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
SEPARATOR = "// -----\n"
UPSTREAM = [
    "mlir-opt-22",
    "--allow-unregistered-dialect",
    "--split-input-file",
    "--one-shot-bufferize=must-infer-memory-space allow-return-allocs-from-loops",
]
_UNFIT = re.compile(r"tensor<([\d?*x]*!|.*#sparse_tensor)")
OPTIONS = eggcrate.Options(split_input_file=True)


def _starts(texts: list[str]) -> list[int]:
    """The line before each text, once they are joined."""
    return list(accumulate((text.count("\n") + 1 for text in texts), initial=0))


def refusals(texts: list[str]) -> list[str]:
    """Return upstream's first error in each program, or nothing."""
    whole, half = SEPARATOR.join(texts), len(texts) // 2
    try:
        done = subprocess.run(
            UPSTREAM, input=whole, capture_output=True, text=True, timeout=60, check=False
        )
    except subprocess.TimeoutExpired:
        done = None
    if done is None or done.returncode not in (0, 1):
        return refusals(texts[:half]) + refusals(texts[half:]) if half else ["it crashes or hangs"]
    starts = _starts(texts)
    found = [""] * len(texts)
    for part, message in re.findall(r"<stdin>:(\d+)\b.*?error: (.{,70})", done.stderr)[::-1]:
        found[bisect_right(starts, int(part)) - 1] = message
    return found


def excuse(text: str) -> str:
    """Name what upstream refuses whatever is written."""
    for operation in read(Source("", text))[0].operations:
        values = (*operation.operands, *operation.results)
        if not operation.format and any(v.type and v.type.kind == "tensor" for v in values):
            return "an unknown operation has a tensor"
        if any(v.type and _UNFIT.match(v.type.text) for v in values):
            return "a tensor is sparse, or has elements of another dialect"
        if operation.name == "bufferization.to_tensor" and "restrict" not in operation.attributes:
            return "to_tensor without restrict"
    return ""


def transformed(texts: list[str], passes: list[str]) -> list[str]:
    """Return each program after the passes, or nothing if they refuse it."""
    try:
        return eggcrate.opt(SEPARATOR.join(texts), passes, OPTIONS).text.split(SEPARATOR)
    except eggcrate.InputError as error:
        if any(each.code == "invalid-rule" for each in error.diagnostics):
            raise
        starts = _starts(texts)
        errors = (each for each in error.diagnostics if each.severity == "error")
        refused = {bisect_right(starts, each.line) - 1 for each in errors}
        return transformed([text * (n not in refused) for n, text in enumerate(texts)], passes)


def measure(title: str, texts: list[str], passes: list[str], folder: Path | None) -> bool:
    texts = [text for text in texts if "tensor<" in text]
    if not texts:
        return True
    outputs = transformed(texts, passes)
    counts, is_met = Counter({"upstream accepts the input": refusals(texts).count("")}), True
    rows = zip(texts, outputs, transformed(outputs, passes), refusals(outputs), strict=True)
    for number, (text, output, second, refusal) in enumerate(rows):
        fault = refusal if output else "eggcrate refuses it"
        fault = fault or "a second run changes it" * (second != output)
        reason = fault and (output and excuse(output))
        counts[f"refused: {reason or fault}" if fault else "upstream accepts the output"] += 1
        if fault and not reason:
            is_met = False
            if folder:
                Path(folder, f"{title}{number}.mlir").write_text(f"// {fault}\n{text}")
    print(f"{title}: {len(texts)} programs with tensors")
    print(*(f"{count:7} {what}" for what, count in counts.most_common()), sep="\n")
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(CORPUS.glob("*.core.mlir")))
    parser.add_argument("--generated", type=int, default=1000, metavar="COUNT")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save what is refused")
    arguments = parser.parse_args()
    chunks = [each for path in arguments.files for each in path.read_text().split(SEPARATOR)]
    generator = Generator()
    recipes = (generator.recipe(Random(seed), ["tensors"]) for seed in range(arguments.generated))
    programs = [str(generator.program(recipe)) for recipe in recipes]
    infer = "infer-memory-spaces"
    results = [
        measure("corpus", chunks, [infer], arguments.keep),
        measure("generated", programs, ["repair-memory-spaces", infer], arguments.keep),
    ]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())

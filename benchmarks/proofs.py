"""Judges every built-in rewrite, and lists those that are not proved.

Exits with 1 if one is refuted or untried, or if docs/proofs.md gives other counts.
"""

import sys
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from eggcrate import Options
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.left_sides import is_about_elements
from eggcrate._soundness.rewrites import Judgement, judge, rewrites_of
from eggcrate._workers import collect_rarely, cores, in_order
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.oracle.signatures import is_elementwise

PAGE = Path(__file__).parents[1] / "docs/proofs.md"
KINDS = "Integers and floats", "Tensors, vectors, memrefs, loops", "Elements, for fusion"


@cache
def loaded() -> tuple[Harness, dict[str, list[Rule]]]:
    """The rewrites of a file share the work on its tests."""
    harness, files = Harness(Options()), defaultdict(list)
    for rule in rewrites_of(harness):
        files[Path(rule.node.source.name).stem].append(rule)
    return harness, files


def judged(file: str) -> tuple[list[Judgement], float]:
    harness, files = loaded()
    started = time.process_time()
    found = [judge(harness, rule, seed=0, surveys=True) for rule in files[file]]
    return found, time.process_time() - started


def kind_of(rule: Rule, judgement: Judgement) -> str:
    names = [table.operation.name for table in rule.reads if table.operation]
    is_scalar = judgement.types or (names and all(map(is_elementwise, names)))
    return KINDS[2 if is_about_elements(rule) else 0 if is_scalar else 1]


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="only these of rules/rewrites/, such as floats")
    parser.add_argument("--jobs", type=int, default=cores())
    arguments = parser.parse_args()
    collect_rarely()  # As in a worker. When terms are freed can sway z3's search.
    files, counts, seconds = loaded()[1], Counter[tuple[str, str]](), 0.0
    if unknown := set(arguments.files) - files.keys():
        parser.error(f"no file of rewrites is called {min(unknown)}")
    chosen = arguments.files or [*files]
    for file, (found, spent) in zip(chosen, in_order(judged, chosen, arguments.jobs), strict=True):
        print(f"{file}.egg: {len(found)} rewrites in {spent:.0f} s", flush=True)
        seconds += spent
        for rule, judgement in zip(files[file], found, strict=True):
            status, types, reason, program, violation = judgement
            keys = "all", status, f"{status} {reason}"
            counts.update((kind_of(rule, judgement), key) for key in keys)
            if status != "proved":
                proved = f" (proved for {' '.join(types)})" * bool(types)
                why = f"{violation.message}\n{program}" if violation else reason
                print(f"  {status}: {rule.name}{proved}: {why}", flush=True)
    columns = "all", "proved", "proved over the reals", "tested"
    rows = [f"| {k} | {' | '.join(str(counts[k, each]) for each in columns)} |" for k in KINDS]
    print(*rows, f"{seconds:.0f} s of CPU time", sep="\n")
    if is_stale := not (arguments.files or set(rows) <= set(PAGE.read_text().splitlines())):
        print(f"{PAGE.name} gives other counts than these")
    return int(is_stale or any(status in ("refuted", "untried") for _, status in counts))


if __name__ == "__main__":
    sys.exit(main())

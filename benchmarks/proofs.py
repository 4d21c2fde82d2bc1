"""Judges every built-in rewrite, and lists those that are not proved.

Exits with 1 if one is refuted or untried, or if docs/proofs.md gives other counts.
"""

import sys
from argparse import ArgumentParser
from collections import Counter
from functools import cache
from pathlib import Path

from eggcrate import Options
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.rewrites import Judgement, is_rewrite, judge
from eggcrate._workers import collect_rarely, cores, in_order
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.oracle.signatures import is_elementwise

PAGE = Path(__file__).parents[1] / "docs/proofs.md"


@cache
def loaded() -> tuple[Harness, list[Rule]]:
    harness = Harness(Options())
    return harness, [*filter(is_rewrite, harness.rules)]


def judged(index: int) -> Judgement:
    harness, rewrites = loaded()
    return judge(harness, rewrites[index], seed=0)


def is_scalar(rule: Rule) -> bool:
    return all(is_elementwise(table.operation.name) for table in rule.reads if table.operation)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=cores())
    collect_rarely()  # As in a worker. When terms are freed can sway z3's search.
    rewrites, counts = loaded()[1], Counter[tuple[bool, str]]()
    judgements = in_order(judged, range(len(rewrites)), parser.parse_args().jobs)
    for rule, (status, types, reason, program, violation) in zip(rewrites, judgements, strict=True):
        counts.update((is_scalar(rule), key) for key in ("all", status, f"{status} {reason}"))
        if status != "proved":
            proved = f" (proved for {' '.join(types)})" * bool(types)
            why = f"{violation.message}\n{program}" if violation else reason
            print(f"{status}: {rule.name}{proved}: {why}", flush=True)
    keys = ("all", "proved", "proved over the reals", "tested")
    rows = [
        f"| {kind} | {' | '.join(str(counts[of_scalars, key]) for key in keys)} |"
        for kind, of_scalars in (
            ("Integers and floats", True),
            ("Tensors, vectors, memrefs", False),
        )
    ]
    print(*rows, sep="\n")
    if is_stale := not set(rows) <= set(PAGE.read_text().splitlines()):
        print(f"{PAGE.name} gives other counts than these")
    return int(is_stale or any(status in ("refuted", "untried") for _, status in counts))


if __name__ == "__main__":
    sys.exit(main())

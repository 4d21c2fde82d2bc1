"""Checks a rewrite of shaped values on symbolic elements, at the shapes of its specimens."""

import time
from collections.abc import Iterator

from eggcrate._api.entry_point import entry_of
from eggcrate._soundness.generated_file import GeneratedFile
from eggcrate.oracle.symbolic.refinement import Proof, prove
from eggcrate.oracle.writer import ENTRY

_BUDGET, _MOST_SPECIMENS = 4_000_000, 8


def proofs(
    before: GeneratedFile, after: GeneratedFile, deadline: float
) -> Iterator[tuple[int, Proof]]:
    """Yield the index of each of some specimens that have changed, with what the solver says."""
    pairs = enumerate(zip(before.texts, after.texts, strict=True))
    changed = [index for index, (old, new) in pairs if old != new]
    for index in changed[:: -(-len(changed) // _MOST_SPECIMENS) or 1]:
        if time.monotonic() < deadline:
            old, new = before.chunks[index], after.chunks[index]
            yield index, prove(old, entry_of(old, ENTRY), new, entry_of(new, ENTRY), _BUDGET)

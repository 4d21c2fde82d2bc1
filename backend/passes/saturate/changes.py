"""What a step of --saturate says about its edits. Remarks are made from that."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from eggcrate.frontend.ir.core import Operation, Value

if TYPE_CHECKING:
    from eggcrate.backend.extraction import EClass
    from eggcrate.backend.passes.saturate.eclasses import ENode


class Change(NamedTuple):
    """One edit that stands or falls as a whole."""

    kind: Literal["rewritten", "fused", "folded", "merged", "moved", "deleted"]
    # The old operations that go or move with it. The first is the one whose result is replaced.
    operations: Sequence[Operation]
    # The cost of what goes and of what comes, in the units of `cost`, times the frequency.
    before: float = 0
    after: float = 0
    # The new e-nodes, `becomes` rows too, each with its class. The replacement comes first.
    chosen: Sequence[tuple["EClass", "ENode"]] = ()
    # The values of the program that the e-nodes use, or the one that is itself the replacement.
    reused: Sequence[Value] = ()
    # For an edit that comes from no e-graph, the name of the rule.
    rule: str = ""

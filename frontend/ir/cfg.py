"""Dominance and loops among the blocks of a region."""

from collections import Counter
from functools import cached_property

from eggcrate.frontend.ir.core import Block, Region


class BlockGraph:
    def __init__(self, region: Region) -> None:
        import networkx  # Slow to import, and most files have no branches.

        self._graph: networkx.DiGraph[Block] = networkx.DiGraph()
        self._graph.add_nodes_from(region.blocks)
        self._graph.add_edges_from((b, s) for b in region.blocks for s in b.successors)
        self._entry = region.blocks[0]
        found = networkx.immediate_dominators(self._graph, self._entry)
        # Holds every block that can be reached, but for the entry.
        self.dominators: dict[Block, Block] = {b: d for b, d in found.items() if b is not d}

    @cached_property
    def _intervals(self) -> dict[Block, list[int]]:
        """When a walk of the dominator tree enters and leaves each block."""
        import networkx

        tree: networkx.DiGraph[Block] = networkx.DiGraph()
        tree.add_node(self._entry)
        tree.add_edges_from((dominator, block) for block, dominator in self.dominators.items())
        intervals: dict[Block, list[int]] = {}
        for time, (_, block, _) in enumerate(networkx.dfs_labeled_edges(tree, self._entry)):
            intervals.setdefault(block, []).append(time)
        return intervals

    def dominates(self, first: Block, second: Block) -> bool:
        """Every block dominates one that cannot be reached."""
        outer, inner = self._intervals.get(first), self._intervals.get(second)
        return inner is None or (outer is not None and outer[0] <= inner[0] <= outer[1])

    def cycle_depths(self) -> Counter[Block]:
        """Count the loops around each block. A loop's inner loops are those without its head."""
        import networkx

        depths: Counter[Block] = Counter()
        pending = [self._graph]
        while pending:
            graph = pending.pop()
            for loop in networkx.strongly_connected_components(graph):
                first = min(loop, key=lambda block: block.entry)
                if len(loop) > 1 or graph.has_edge(first, first):
                    depths.update(loop)
                    entered = (b for b in loop if any(p not in loop for p in self._graph.pred[b]))
                    head = min(entered, key=lambda block: block.entry, default=first)
                    pending.append(graph.subgraph(loop - {head}).copy())
        return depths

"""Dominance, loops and single-entry single-exit spans among the blocks of a region."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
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
    def intervals(self) -> dict[Block, list[int]]:
        """The region's points, numbered anew in preorder of the dominator tree.

        Each block has the number of its first point, and the last of any block that it dominates.
        Children come in reverse postorder, so only an edge that closes a cycle leads back.
        """
        import networkx

        tree: networkx.DiGraph[Block] = networkx.DiGraph()
        order = [*networkx.dfs_postorder_nodes(self._graph, self._entry)][::-1]
        tree.add_nodes_from([*order, *self._graph])
        tree.add_edges_from((self.dominators[block], block) for block in order[1:])
        intervals: dict[Block, list[int]] = {}
        number = self._entry.entry
        for _, block, step in networkx.dfs_labeled_edges(tree):
            if step == "forward":
                intervals[block] = [number]
                number += block.exit - block.entry + 1
            elif step == "reverse":
                intervals[block].append(number - 1)
        return intervals

    def dominates(self, first: Block, second: Block) -> bool:
        """Every block dominates one that cannot be reached."""
        start, last = self.intervals[first]
        is_reached = second is self._entry or second in self.dominators
        return not is_reached or start <= self.intervals[second][0] <= last

    @cached_property
    def _search_tree(self) -> dict[Block, Block | None]:
        """The parent of each block in a depth-first search, in preorder. The roots have none."""
        import networkx

        edges = networkx.dfs_labeled_edges(self._graph)
        return {b: None if a is b else a for a, b, step in edges if step == "forward"}

    @cached_property
    def spans(self) -> dict[Block, Block]:
        """For each block that has one, the next block that lies on exactly the same cycles.

        `None` stands for the outside, which closes every path to a cycle. Each edge that is not in
        the search tree makes one cycle and gets a random label, so an xor identifies a set of them.
        """
        import networkx

        parents, labels = self._search_tree, random.Random(0)
        loops = networkx.condensation(self._graph)
        exits = [
            min(loops.nodes[n]["members"], key=lambda block: block.entry)
            for n, successors in loops.out_degree
            if not successors
        ]
        edges: list[tuple[Block | None, Block | None]] = [(block, None) for block in exits]
        edges += [(a, b) for a, b in self._graph.edges if parents[b] is not a]
        into, through = defaultdict[Block | None, int](int), defaultdict[Block | None, int](int)
        for source, target in edges:
            label = labels.getrandbits(128)
            through[source] ^= label
            into[target] ^= label
        for block, parent in reversed(parents.items()):
            through[parent] ^= through[block] ^ into[block]
        spans, last = {}, dict[int, Block]()
        for block in parents:
            if through[block] in last:
                spans[last[through[block]]] = block
            last[through[block]] = block
        return spans

    def enclosing_spans(self) -> Iterator[tuple[Block, Block]]:
        """Yield each block that lies between the ends of a span, and the end of the innermost."""
        firsts = {last: first for first, last in self.spans.items()}
        around: dict[Block, Block | None] = {}
        for block, parent in self._search_tree.items():
            if block in firsts:
                around[block] = around[firsts[block]]
            else:
                around[block] = parent and self.spans.get(parent, around[parent])
            if last := around[block]:
                yield block, last

    def cycle_depths(self) -> Counter[Block]:
        """Count the loops around each block."""
        return Counter(block for _, loop in self._loops() for block in loop)

    def _loops(self) -> Iterator[tuple[Block, set[Block]]]:
        """Yield each loop with its head, and later its inner loops: those without that head."""
        import networkx

        pending = [self._graph]
        while pending:
            graph = pending.pop()
            for loop in networkx.strongly_connected_components(graph):
                first = min(loop, key=lambda block: block.entry)
                if len(loop) > 1 or graph.has_edge(first, first):
                    entered = (b for b in loop if any(p not in loop for p in self._graph.pred[b]))
                    head = min(entered, key=lambda block: block.entry, default=first)
                    yield head, loop
                    pending.append(graph.subgraph(loop - {head}).copy())

    def weak_topological_order(self) -> tuple[list[Block], list[list[Block]]]:
        """Return the blocks and the loops. Each loop is contiguous, and begins with its head.

        Only an edge to such a head leads back. Otherwise the order is that of the source.
        """
        import networkx

        loops = dict(self._loops())
        heads = {frozenset(loop): head for head, loop in loops.items()}
        order: list[Block] = []
        pending = [set(self._graph)]
        is_whole = True
        while pending:
            blocks = pending.pop()
            if not is_whole:
                order.append(head := heads.get(frozenset(blocks)) or next(iter(blocks)))
                blocks = blocks - {head}
            is_whole = False
            if blocks:
                parts = networkx.condensation(self._graph.subgraph(blocks).copy())
                members = {n: parts.nodes[n]["members"] for n in parts}
                starts = {n: min(block.entry for block in members[n]) for n in parts}
                sorted_parts = networkx.lexicographical_topological_sort(parts, starts.__getitem__)
                pending += reversed([members[n] for n in sorted_parts])
        return order, [[*loop] for loop in loops.values()]

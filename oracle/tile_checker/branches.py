"""The shape of a region's branches, in a form that splitting an edge does not change."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

import networkx as nx

from eggcrate.frontend.ir.core import Block, Region


class Edge(NamedTuple):
    source: Block
    successor: int


class Branches:
    def __init__(self, region: Region) -> None:
        graph: nx.DiGraph[Block] = nx.DiGraph()
        graph.add_nodes_from(region.blocks)
        graph.add_edges_from((block, each) for block in region.blocks for each in block.successors)
        entry = region.blocks[0]
        # Each block comes after those that lead to it, but for the ends of loops.
        self.order: list[Block] = list(nx.dfs_postorder_nodes(graph, entry))[::-1]
        self.incoming: dict[Block, list[Edge]] = defaultdict(list)
        for block in self.order:
            for index, successor in enumerate(block.successors):
                self.incoming[successor].append(Edge(block, index))
        self._entry = entry
        kept: nx.DiGraph[Block] = nx.DiGraph()
        kept.add_node(entry)
        kept.add_edges_from(
            (block, self._target(each))
            for block in self.order
            if not self._lies_on_an_edge(block)
            for each in block.successors
        )
        self.numbers = {block: n for n, block in enumerate(nx.dfs_preorder_nodes(kept, entry))}
        for edges in self.incoming.values():
            edges.sort(key=self._rank)

    @property
    def shape(self) -> Hashable:
        return tuple(
            tuple(self.numbers[self._target(each)] for each in block.successors)
            for block in self.numbers
        )

    def _lies_on_an_edge(self, block: Block) -> bool:
        return block is not self._entry and len(self.incoming[block]) == len(block.successors) == 1

    def _target(self, block: Block) -> Block:
        while self._lies_on_an_edge(block):
            block = block.successors[0]
        return block

    def _rank(self, edge: Edge) -> tuple[int, int]:
        while self._lies_on_an_edge(edge.source):
            edge = self.incoming[edge.source][0]
        return self.numbers.get(edge.source, -1), edge.successor

"""Strongly connected components, by Gabow's algorithm. Importing networkx would slow each start."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import filterfalse
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def strong_components(
    root: _Node, successors: Callable[[_Node], Iterable[_Node]], placed: set[_Node]
) -> Iterator[list[_Node]]:
    """Yield those that the root reaches, each after its successors, and add them to `placed`.

    What is in `placed` already is not visited.
    """
    if root in placed:
        return
    unplaced, depth, boundaries = [root], {root: 0}, [0]
    walk = [(root, iter(successors(root)))]
    while walk:
        node, rest = walk[-1]
        for successor in filterfalse(placed.__contains__, rest):
            if successor not in depth:
                depth[successor] = len(unplaced)
                boundaries.append(len(unplaced))
                unplaced.append(successor)
                walk.append((successor, iter(successors(successor))))
                break
            while boundaries[-1] > depth[successor]:
                boundaries.pop()
        else:
            walk.pop()
            if boundaries[-1] == depth[node]:
                component = unplaced[boundaries.pop() :]
                del unplaced[depth[node] :]
                placed.update(component)
                yield component

"""What a picture beside the source is made of. Lanes run down, along the lines of a routine."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Literal, NamedTuple

Shape = Literal["dot", "square", "ring", "cross", "leave", "start"]


class Lane(NamedTuple):
    """A heading over some lanes."""

    lane: int
    width: int
    label: str


class Bar(NamedTuple):
    lane: float
    width: float
    first: int
    last: int
    style: Literal["solid", "faint", "hatched", "faulty", "line"]
    # The name of a colouring, and a key of it.
    colour: tuple[str, str] | None
    part: int | None
    title: str
    label: str = ""


class Mark(NamedTuple):
    # The middle of lane n is n.
    lane: float
    line: int
    shape: Shape
    colour: tuple[str, str] | None
    part: int
    title: str


class Link(NamedTuple):
    from_lane: float
    from_line: int
    to_lane: float
    to_line: int
    style: Literal["solid", "dashed", "faulty"]
    part: int | None
    title: str


class Halo(NamedTuple):
    """A red ring around the place of a finding."""

    lane: float
    line: int
    # Its index among the page's diagnostics.
    diagnostic: int


@dataclass
class Picture:
    """The part of a track that belongs to one routine."""

    first: int
    last: int
    lanes: int = 0
    # It follows the name of the track.
    caption: str = ""
    headings: list[Lane] = field(default_factory=list)
    bars: list[Bar] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    halos: list[Halo] = field(default_factory=list)
    # The tile that colours each value in the source.
    tiles: list[tuple[int, str]] = field(default_factory=list)


def packed(spans: Iterable[tuple[int, int]]) -> list[int]:
    """Give each span of lines the first lane that is free throughout."""
    ordered = sorted(enumerate(spans), key=lambda each: each[1])
    lanes = [0] * len(ordered)
    busy: list[tuple[int, int]] = []
    free: list[int] = []
    for index, (first, last) in ordered:
        while busy and busy[0][0] < first:
            heappush(free, heappop(busy)[1])
        lanes[index] = heappop(free) if free else len(busy)
        heappush(busy, (last, lanes[index]))
    return lanes

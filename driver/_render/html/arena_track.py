"""Draws each arena as bytes over time: a rectangle for each buffer, at its offset."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from eggcrate._render.html.drawing import Bar, Lane, Link, Picture
from eggcrate._render.html.parts import Parts
from eggcrate.backend.facts import Facts
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.names import short_name

# The width of a picture, which its bytes share.
LANES = 48
# A limit that is further off than this would squeeze the buffers, so it is only named.
_FARTHEST_LIMIT = 3

_Range = tuple[int, int]


class _Buffer(NamedTuple):
    value: Value
    offset: int
    size: int
    # The first and the last line of each stretch of its life.
    lines: list[_Range]


class _Timeline:
    """Gives the lines of positions. Blocks may run in another order than they are written."""

    def __init__(self, facts: Facts, parts: Parts) -> None:
        steps = []
        for operation, before, after in facts.rows("position"):
            first = parts.line(operation)
            last = parts.last_line(operation) if operation.regions else first
            steps += [(before, first, operation.entry), (after - 1, last, operation.exit - 1)]
        steps.sort()
        self._positions, self._lines = [at for at, _, _ in steps], [line for _, line, _ in steps]
        shifts = enumerate(pairwise(at - point for at, _, point in steps), 1)
        self._jumps = [n for n, (one, other) in shifts if one != other]

    def lines(self, start: int, end: int) -> Iterator[_Range]:
        low, high = bisect_left(self._positions, start), bisect_left(self._positions, end)
        jumps = self._jumps[bisect_right(self._jumps, low) : bisect_left(self._jumps, high)]
        for first, after in pairwise([low, *jumps, high]) if low < high else ():
            yield self._lines[first], self._lines[after - 1]


def _without(life: _Range, holes: Sequence[_Range]) -> Iterator[_Range]:
    start, end = life
    for first, last in sorted(holes):
        yield start, min(first, end)
        start = max(start, last + 1)
    yield start, end


def arena_pictures(facts: Facts, parts: Parts) -> dict[str, list[Picture]]:
    """Return the pictures of each space. A function's has the arenas of its tasks and kernels."""
    offsets = sorted(facts.rows("arena-offset"), key=lambda row: row[0].offset)
    if len(offsets) < 2:
        return {}
    timeline, holes = _Timeline(facts, parts), defaultdict(list)
    for value, *hole in facts.rows("excludes-allocations"):
        holes[value].append(tuple(hole))
    lives = {value: (start, end) for value, start, end in facts.rows("buffer-life")}
    sizes, written, scopes = (
        dict(facts.rows(name)) for name in ("buffer-bytes", "in-arena", "arena-scope")
    )
    arenas = defaultdict[tuple[str, Operation], dict[object, list[_Buffer]]](dict)
    for value, space, offset in (row for row in offsets if sizes.get(row[0]) and row[0] in lives):
        stretches = _without(lives[value], holes[value])
        lines = [each for stretch in stretches for each in timeline.lines(*stretch)]
        owners = (value.owner, *value.owner.ancestors())
        function = next((each for each in owners if each.symbol), owners[-1])
        members = arenas[space, function].setdefault(written.get(value) or scopes[value], [])
        members += [_Buffer(value, offset, sizes[value], lines)] * bool(lines)
    limits = dict(sorted(facts.rows("memory-limit"), reverse=True))
    pictures = defaultdict(list)
    for (space, function), groups in arenas.items():
        if sum(map(len, groups.values())) > 1:
            drawn = [(sizes.get(key, 0), members) for key, members in groups.items() if members]
            pictures[space].append(_picture(parts, function, space, drawn, limits.get(space)))
    return dict(sorted(pictures.items()))


def _picture(
    parts: Parts,
    function: Operation,
    space: str,
    arenas: Sequence[tuple[int, list[_Buffer]]],
    limit: int | None,
) -> Picture:
    """An arena comes with its written size, if any. It lies beyond those that it meets in time."""
    picture = Picture(parts.line(function), parts.last_line(function), LANES)
    bars: list[Bar] = []
    grounds: list[Bar] = []
    for written, buffers in arenas:
        lines = [line for each in buffers for stretch in each.lines for line in stretch]
        first, last = min(lines), max(lines)
        size = max(written, *(each.offset + each.size for each in buffers))
        met = (g.lane + g.width for g in grounds if g.first <= last and first <= g.last)
        base, title = max(met, default=0), f"an arena of {_bytes(size)}"
        grounds.append(Bar(base, size, first, last, "faint", None, None, title))
        for value, offset, length, stretches in buffers:
            name, look = short_name(value), (("space", space), parts.number(value))
            title = f"{name}: {_bytes(length)} at {offset:,}"
            bars += (Bar(base + offset, length, *s, "solid", *look, title, name) for s in stretches)
    total = int(max(each.lane + each.width for each in grounds))
    is_near = limit is not None and limit <= _FARTHEST_LIMIT * total
    scale = LANES / max(total, limit if limit and is_near else 0)
    line, peak = _peak(bars)
    title = f"the peak: {_bytes(peak)} are live"
    picture.links.append(Link(-0.5, line, LANES - 0.5, line, "dashed", None, title))
    if limit is not None and is_near:
        title = f"the limit: {_bytes(limit)}"
        bars.append(Bar(limit, 0, picture.first, picture.last, "line", None, None, title))
    picture.bars = [
        each._replace(lane=round(each.lane * scale, 3), width=round(each.width * scale, 3))
        for each in (*grounds, *bars)
    ]
    label = _bytes(total) if limit is None else f"{total:,} of {_bytes(limit)}"
    picture.caption = "as planned" if all(written for written, _ in arenas) else "in written order"
    picture.headings.append(Lane(0, LANES, label))
    return picture


def _peak(bars: Sequence[Bar]) -> tuple[int, int]:
    """Return the first line with the most live bytes, and those."""
    changes = Counter[int]()
    for bar in bars:
        changes[bar.first] += int(bar.width)
        changes[bar.last + 1] -= int(bar.width)
    lines = sorted(changes)
    held = accumulate(changes[line] for line in lines)
    return max(zip(lines, held, strict=True), key=lambda each: each[1])


def _bytes(number: int) -> str:
    return f"{number:,} byte{'s' * (number != 1)}"

"""The pictures that run beside the source."""

from collections.abc import Sequence

from eggcrate._render.html.arena_track import arena_pictures
from eggcrate._render.html.buffer_track import buffer_pictures
from eggcrate._render.html.faults import Fault
from eggcrate._render.html.parts import Parts
from eggcrate._render.html.queue_track import queue_pictures
from eggcrate._render.html.tile_track import tile_pictures
from eggcrate._render.text import printable
from eggcrate.backend.facts import Facts

# The name, the pixels of a lane, what draws it, and how to read it.
_TRACKS = (
    (
        "Queues",
        58,
        queue_pictures,
        "A lane for each queue. ● is asynchronous work and ■ synchronous; ▼ makes the queue and"
        " ✕ destroys it. A line is a token, which ○ hands on. A red line is a race, where a"
        " token is missing. A red ring is a finding.",
    ),
    (
        "Buffers",
        17,
        buffer_pictures,
        "A bar for each buffer, in the colour of its space. ○ uses it, ● writes it, ◆ hands it on"
        " and ✕ frees it. A dashed bar may be any of the buffers that lead into it. A red bar is"
        " a leak, or a use after the free. A red ring is a finding.",
    ),
    (
        "ZA",
        11,
        tile_pictures,
        "What ZA holds when each line runs after `--allocate-tiles`, or by the written ids if each"
        " operation has one. A tile is as wide as its share. A bar to the right is out of ZA: red"
        " if it is spilled, dashed if it is computed again. The pass runs a line with ◆ later,"
        " where its dashed link ends.",
    ),
)
# Each space has a track of arenas.
_ARENA_LANE = 5
_ARENA_LEGEND = (
    "Bytes run to the right, and time runs down. Each buffer lies at its offset, from its first use"
    " to its last. The dashed line is the peak, and a red line is the limit. An arena “in written"
    " order” is not yet what `--plan-memory` makes: that also reorders work, reuses buffers and"
    " spills, so it may need less. To see its result, run"
    " `eggcrate opt FILE --plan-memory | eggcrate report - -o OUT.html`."
)


def tracks(facts: Facts, parts: Parts, faults: Sequence[Fault]) -> list[dict[str, object]]:
    drawn = [
        (name.lower(), name, lane_width, legend, list(draw(facts, parts, faults)))
        for name, lane_width, draw, legend in _TRACKS
    ]
    drawn += (
        ("arena", f"Arena {printable(space)}", _ARENA_LANE, _ARENA_LEGEND, pictures)
        for space, pictures in arena_pictures(facts, parts).items()
    )
    return [
        {
            "id": kind,
            "name": name,
            "legend": legend,
            "laneWidth": lane_width,
            "pictures": list(map(vars, sorted(pictures, key=lambda picture: picture.first))),
        }
        for kind, name, lane_width, legend, pictures in drawn
        if pictures
    ]

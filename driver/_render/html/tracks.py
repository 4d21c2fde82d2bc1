"""The pictures that run beside the source."""

from eggcrate._render.html.buffer_track import buffer_pictures
from eggcrate._render.html.parts import Parts
from eggcrate._render.html.queue_track import queue_pictures
from eggcrate._render.html.tile_track import tile_pictures
from eggcrate.backend.facts import Facts

# The name, the pixels of a lane, what draws it, and how to read it.
_TRACKS = (
    (
        "Queues",
        58,
        queue_pictures,
        "A lane for each queue. ● is asynchronous work and ■ synchronous; ▼ makes the queue and"
        " ✕ destroys it. A line is a token, which ○ hands on. A red line is a race.",
    ),
    (
        "Buffers",
        17,
        buffer_pictures,
        "A bar for each buffer, in the colour of its space. ○ uses it, ● writes it, ◆ hands it on"
        " and ✕ frees it. A dashed bar may be any of the buffers that lead into it. Red is a leak,"
        " or a use after the free.",
    ),
    (
        "ZA",
        11,
        tile_pictures,
        "What ZA holds if --allocate-tiles keeps the order of the operations. Each tile is as wide"
        " as its share. A red bar to the right is a value that is spilled or computed again.",
    ),
)


def tracks(facts: Facts, parts: Parts) -> list[dict[str, object]]:
    return [
        {
            "id": name.lower(),
            "name": name,
            "legend": legend,
            "laneWidth": lane_width,
            "lanes": max(picture.lanes for picture in pictures),
            "pictures": list(map(vars, pictures)),
        }
        for name, lane_width, draw, legend in _TRACKS
        if (pictures := sorted(draw(facts, parts), key=lambda picture: picture.first))
    ]

"""The ways to colour the source. Each gives some values and operations a key."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from eggcrate._render.html.parts import Parts
from eggcrate._render.text import printable
from eggcrate.backend.engine.language.symbols import Table, plain_name
from eggcrate.backend.selection import Selection
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.names import short_name

_BUILT_IN = {"space": ["space"], "queue": ["queue", "op-queue"], "device": ["device", "op-device"]}


def colourings(
    rows: Mapping[Table, Sequence[Sequence[Any]]],
    own: Sequence[Table],
    parts: Parts,
    selection: Selection,
) -> Iterator[dict[str, object]]:
    """A user's own relation is one too, if it says one thing of a value."""
    built_in = ((name, [t for t in rows if t.name in names]) for name, names in _BUILT_IN.items())
    for name, tables in (*built_in, *((plain_name(t), [t]) for t in own if len(t.columns) <= 2)):
        keys = [
            (parts.number(part), _key(rest[0], selection) if rest else name)
            for table in tables
            for part, *rest in rows[table]
            if isinstance(part, Value | Operation)
        ]
        if keys and len(dict(keys)) == len(keys):
            yield {"name": name, "parts": keys}


def _key(cell: Any, selection: Selection) -> str:
    """Queues of one name share a colour, or each function would need its own."""
    return short_name(cell) if isinstance(cell, Value) else printable(str(selection.named(cell)))

"""How results look in Jupyter."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from eggcrate._render.text import printable

_MOST_ROWS = 200
_Item = TypeVar("_Item")


def _escaped(text: str) -> str:
    import html

    # A notebook would set what stands between two dollar signs as a formula.
    return "\n".join(html.escape(printable(line)) for line in text.split("\n")).replace(
        "$", "<span>$</span>"
    )


def as_block(text: str) -> str:
    return f"<pre>{_escaped(text)}</pre>"


def as_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    def row(tag: str, cells: Iterable[object]) -> str:
        texts = (f'<{tag} style="text-align:left">{_escaped(str(cell))}</{tag}>' for cell in cells)
        return f"<tr>{''.join(texts)}</tr>"

    if not columns:
        return as_block("yes" if rows else "no")
    body = "".join(row("td", cells) for cells in rows[:_MOST_ROWS])
    rest = f"<p>{_MOST_ROWS} of {len(rows):,} rows</p>" if len(rows) > _MOST_ROWS else ""
    return f"<table><thead>{row('th', columns)}</thead><tbody>{body}</tbody></table>{rest}"


class Shown(list[_Item]):
    """A list that a notebook shows as the command prints it."""

    def __init__(self, items: Iterable[_Item] = (), show: Callable[[Any], str] = repr) -> None:
        super().__init__(items)
        self._show = show

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def _repr_html_(self) -> str:
        rest = f"... and {len(self) - _MOST_ROWS:,} more" if len(self) > _MOST_ROWS else ""
        return as_block(self._show(self[:_MOST_ROWS]) + rest if self else "[]")

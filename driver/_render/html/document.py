"""Puts the contents, the style and the scripts into one HTML file."""

import base64
import hashlib
import html
import json
from collections.abc import Mapping
from pathlib import Path
from string import Template

from eggcrate._render.text import printable

_SCRIPTS = ("shared", "listing", "tracks", "overview", "inspector", "navigation", "controls")


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def as_html(title: str, contents: Mapping[str, object]) -> str:
    """Users' text is in the title and in the JSON only, and the page may run no other script."""
    script = "".join(_read(f"{name}.js") for name in _SCRIPTS)
    return Template(_read("page.html")).substitute(
        title=html.escape(printable(title)),
        style=_read("page.css"),
        contents=json.dumps(contents, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )

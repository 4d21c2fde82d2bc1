"""The built-in rule files."""

from pathlib import Path

FOLDER = Path(__file__).parent
# Users cannot declare the names of the first file. Later names must not break their files.
_PARTS = "schema control tiling lifetimes ordering placing bufferizing rewriting"
SCHEMA = tuple(FOLDER / f"{name}.egg" for name in _PARTS.split())
_REWRITES = FOLDER / "rewrites"


def analyses_and_dialects() -> list[Path]:
    return sorted(path for path in FOLDER.glob("*/*.egg") if path.parent != _REWRITES)


def rewrites() -> list[Path]:
    return sorted(_REWRITES.glob("*.egg"))

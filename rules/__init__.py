"""The built-in rule files. README.md lists their modules."""

from pathlib import Path

FOLDER = Path(__file__).parent
_PARTS = "core control_flow subsets sme ownership async memory_spaces bufferization rewrites"
SCHEMA = tuple(FOLDER / "schema" / f"{name}.egg" for name in _PARTS.split())
_REWRITES = FOLDER / "rewrites"


def analyses_and_dialects() -> list[Path]:
    found = (path for path in FOLDER.rglob("*.egg") if path.parent != _REWRITES)
    return sorted(path for path in found if path not in SCHEMA)


def rewrites() -> list[Path]:
    return sorted(_REWRITES.glob("*.egg"))

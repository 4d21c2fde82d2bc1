"""The built-in rule files."""

from pathlib import Path

FOLDER = Path(__file__).parent
SCHEMA = FOLDER / "schema.egg"


def analyses_and_dialects() -> list[Path]:
    return sorted(FOLDER.glob("*/*.egg"))

"""The built-in rule files. README.md lists their modules."""

from pathlib import Path

FOLDER = Path(__file__).parent
# In the order in which `eggcrate relations` lists them.
_PARTS = """
core control_flow subsets ownership async memory_spaces bufferization sme rewrites restructuring
shapes motion constants fusion affine ranges threads initialization planning budgets
"""
SCHEMA = tuple(FOLDER / "schema" / f"{name}.egg" for name in _PARTS.split())


def modules() -> dict[str, list[Path]]:
    """Return the files of each module. A dialect's file stands alone, as a user's would."""
    folders = (manifest.parent for manifest in sorted(FOLDER.rglob("module.egg")))
    dialects = {path.name: [path] for path in sorted(FOLDER.glob("dialects/*.egg"))}
    return {folder.name: sorted(folder.glob("*.egg")) for folder in folders} | dialects


def rewrites() -> list[Path]:
    return sorted(FOLDER.glob("rewrites/*.egg"))

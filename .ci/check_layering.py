"""Fails if a folder imports what the architecture forbids it. See docs/architecture.md."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

MAY_IMPORT = {
    "frontend": {"frontend"},
    "rules": {"rules"},
    "backend": {"frontend", "rules", "backend"},
    "oracle": {"frontend", "oracle"},
    "driver": {"frontend", "rules", "backend", "oracle", "driver"},
}
# The only files or folders that may import each library.
OWNERS = {
    "egglog": ("backend/engine/runtime/egraph.py", "backend/engine/language/dsl.py"),
    "lark": ("frontend/",),
}


def imports(path: Path) -> Iterator[tuple[int, str]]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield from ((node.lineno, f"{module}.{alias.name}") for alias in node.names)


def is_allowed(file: str, module: str) -> bool:
    package, _, rest = module.partition(".")
    if package == "eggcrate":
        layer = rest.partition(".")[0]
        return (layer if layer in MAY_IMPORT else "driver") in MAY_IMPORT[file.partition("/")[0]]
    # A relative import would hide its layer.
    return bool(package) and file.startswith(OWNERS.get(package, ("",)))


def main(root: Path) -> int:
    files = sorted(path for folder in MAY_IMPORT for path in (root / folder).rglob("*.py"))
    faults = [
        f"{file}:{line}: may not import {module}"
        for path in files
        for file in [path.relative_to(root).as_posix()]
        for line, module in imports(path)
        if not is_allowed(file, module)
    ]
    print(*faults, f"layering: {len(files)} files, {len(faults)} faults", sep="\n")
    return int(bool(faults) or not files)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1]))

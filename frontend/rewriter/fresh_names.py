"""Makes up names for new values."""

from collections import Counter
from collections.abc import Iterable


class FreshNames:
    def __init__(self, taken: Iterable[str]) -> None:
        self._taken, self._counts = set(taken), Counter[str]()

    def like(self, hint: str) -> str:
        stem = hint.lstrip("%").replace("#", "_")
        name = stem = f"%{stem}" if stem and not stem[0].isdigit() else f"%v{stem}"
        while name in self._taken:
            name = f"{stem}_{self._counts[stem]}"
            self._counts[stem] += 1
        self._taken.add(name)
        return name

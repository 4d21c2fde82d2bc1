"""A cache for what threads must share, such as formats and tables, which compare by identity."""

from collections.abc import Callable
from functools import lru_cache, partial
from threading import RLock
from typing import Generic, TypeVar

_Result = TypeVar("_Result")

# One lock for all, as loaders call each other.
_LOCK = RLock()


class LockedCache(Generic[_Result]):
    """`lru_cache` alone gives threads that ask at the same time a result each."""

    def __init__(self, load: Callable[..., _Result], maxsize: int | None) -> None:
        self._cached = lru_cache(maxsize)(load)
        self.cache_clear = self._cached.cache_clear

    def __call__(self, *arguments: object) -> _Result:
        with _LOCK:
            return self._cached(*arguments)


def locked_cache(
    maxsize: int | None = None,
) -> Callable[[Callable[..., _Result]], LockedCache[_Result]]:
    return partial(LockedCache, maxsize=maxsize)

"""Keeps between runs what depends only on the installed files. docs/cache.md describes it.

A cache that is missing, read-only, damaged or stale changes nothing but the time.
"""

import atexit
import io
import marshal
import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any
from zlib import crc32

FRONT_END = os.path.dirname(__file__)
_STAMPED = (".egg", ".lark", ".py", ".toml")
_SUFFIX = ".eggcrate-cache"
_KEPT_SECONDS = 30 * 24 * 3600
_MOST_MEMOS = 20_000


def folder() -> str | None:
    """platformdirs would give the same, but its import costs a tenth of what the cache saves."""
    if os.environ.get("EGGCRATE_NO_CACHE"):
        return None
    if stated := os.environ.get("EGGCRATE_CACHE_DIR"):
        return os.path.abspath(stated)
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    stated = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME", "")
    parent = stated if os.path.isabs(stated) else os.path.expanduser(usual)
    return os.path.join(parent, "eggcrate") if os.path.isabs(parent) else None


def _stamps(path: str) -> Iterator[str]:
    with os.scandir(path) as entries:
        for entry in entries:
            if entry.name.endswith(_STAMPED):
                status = entry.stat()
                yield f"{entry.path} {status.st_size} {status.st_mtime_ns}"
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _stamps(entry.path)


@cache
def _stamp(path: str) -> bytes:
    return os.fsencode("\n".join(sorted(_stamps(path))))


def _is_private(status: os.stat_result) -> bool:
    """Unpickling runs code, so nobody else may have written the file."""
    return sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)


def _checksum(data: bytes | memoryview) -> bytes:
    return crc32(data).to_bytes(4)


class _Pickler(pickle.Pickler):
    def reducer_override(self, item: Any) -> Any:
        """A named tuple is made twice as fast without its own `__new__`."""
        if isinstance(item, tuple) and hasattr(item, "_fields"):
            return tuple.__new__, (type(item), tuple(item))
        return NotImplemented


class Entry:
    """A value that holds while Python and the files in some folders stay as they are."""

    def __init__(self, name: str, *sources: str) -> None:
        self._path, self._key = "", b""
        if place := folder():
            # Each installation has its own file, which a newer value replaces.
            installation = _checksum(os.fsencode(FRONT_END + sys.version)).hex()
            with suppress(OSError):
                self._key = b"\0".join([sys.version.encode(), *map(_stamp, sources), b""])
                self._path = os.path.join(place, f"{name}-{installation}{_SUFFIX}")

    def load(self) -> Any:
        """Return None if there is no such value."""
        with suppress(OSError), open(self._path, "rb") as file:
            if _is_private(os.fstat(file.fileno())) and file.read(len(self._key)) == self._key:
                checksum, data = file.read(4), file.read()
                if checksum == _checksum(data):
                    with suppress(Exception):  # It was written while the files changed.
                        return pickle.loads(data)
        return None

    def is_writable(self) -> bool:
        place = os.path.dirname(self._path)
        with suppress(OSError):
            os.makedirs(place, 0o700, exist_ok=True)
        return os.access(place, os.W_OK | os.X_OK)

    def save(self, value: object) -> None:
        """Another process sees the old value or the new one, and never a part."""
        if not self.is_writable():
            return
        stream, draft = io.BytesIO(), f"{self._path}.{os.urandom(8).hex()}{_SUFFIX}"
        with suppress(OSError, RecursionError):
            _Pickler(stream, pickle.HIGHEST_PROTOCOL).dump(value)
            with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(self._key + _checksum(stream.getbuffer()) + stream.getbuffer())
            os.replace(draft, self._path)
            _prune(os.path.dirname(self._path))
        with suppress(OSError):
            os.unlink(draft)


def _prune(place: str) -> None:
    """Remove old files, or those of installations that are gone would stay for ever."""
    with os.scandir(place) as entries:
        for entry in entries:
            if entry.name.endswith(_SUFFIX) and entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.unlink(entry.path)


class Memo:
    """Plain data by key. It is decoded when asked for, and what is new is saved at exit."""

    def __init__(self, name: str, *sources: str) -> None:
        self._entry = Entry(name, *sources)
        known = self._entry.load() or {}
        self._values: dict[str, bytes] = known if len(known) < _MOST_MEMOS else {}
        self._has_grown = False

    def get(self, key: str) -> Any:
        data = self._values.get(key)
        return marshal.loads(data) if data else None

    def put(self, key: str, value: Any) -> None:
        if key not in self._values:
            with suppress(ValueError):  # It is nested too deeply.
                self._values[key] = marshal.dumps(value)
            if not self._has_grown:
                self._has_grown = True
                atexit.register(self.save)

    def save(self) -> None:
        self._entry.save(dict(self._values))

"""Writes files and JSON."""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress


def write_atomically(path: str, text: str) -> None:
    """Replace a file in one step, so that a failure leaves the old contents."""
    data = text.encode("utf-8", "surrogateescape")
    if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe stays what it is.
        with open(path, "wb") as stream:
            stream.write(data)
        return
    target = os.path.realpath(path)
    scratch = os.path.join(os.path.dirname(target), f".eggcrate-{os.urandom(6).hex()}")
    try:
        with open(scratch, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, scratch)
        os.replace(scratch, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            os.unlink(scratch)


def json_list(items: Iterable[object]) -> str:
    """One item a line, which suits both programs and `grep`."""
    lines = ",\n".join(f"  {json.dumps(item)}" for item in items)
    return f"[\n{lines}\n]\n" if lines else "[]\n"

"""The process that answers the server's requests. No e-graph outlives the thread of its request."""

import gc
import os
import pickle
import sys
import threading
import traceback
from contextlib import suppress
from typing import Any

from eggcrate._api.session import in_session
from eggcrate._config.options import InputError
from eggcrate._config.rule_files import RULE_SUFFIXES
from eggcrate._lsp.files import OpenFile, SetupFile
from eggcrate._lsp.messages import Setup
from eggcrate._lsp.programs import ProgramFile
from eggcrate._lsp.rule_files import RuleFile
from eggcrate._workers import describe_crash
from eggcrate.backend.engine.runtime.startup import defer_dsl
from eggcrate.frontend.diagnostics import UnknownName, diagnose
from eggcrate.frontend.source import Source

_KINDS: dict[str, type[OpenFile]] = {
    **dict.fromkeys(RULE_SUFFIXES, RuleFile),
    ".toml": SetupFile,
    ".json": SetupFile,
}
# Fewer than in a command, since this process lives on and drops a program at each edit.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000
_GRACE_SECONDS = 0.5


def _answer(
    files: dict[str, OpenFile], method: str, setup: Setup, name: str, text: str, *arguments: Any
) -> Any:
    """A faulty rule, dialect or configuration file is a diagnostic, and leaves all else silent."""
    if method == "close":
        files.pop(name, None)
        return None
    if name not in files:
        files[name] = _KINDS.get(os.path.splitext(name)[1], ProgramFile)(setup)
    files[name].source = Source(name, text)
    try:
        return getattr(files[name], method)(*arguments)
    except InputError as error:
        faults = list(error.diagnostics)
    except (OSError, UnknownName) as error:
        faults = [diagnose(Source(name, text), 0, "error", "invalid-config", str(error))]
    return faults if method == "diagnostics" else None


def _is_spent() -> bool:
    """A rule that has passed a limit goes on to the end of its round, which may never come."""
    for thread in threading.enumerate()[1:]:
        thread.join(_GRACE_SECONDS)
    return threading.active_count() > 1


def _main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    defer_dsl()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    in_session(None, lambda session: session.library)  # The editor is still starting.
    files: dict[str, OpenFile] = {}
    while True:
        request = pickle.load(sys.stdin.buffer)
        try:
            answer, crash = _answer(files, *request), None
        except Exception as error:
            traceback.print_exc()
            answer, crash = None, describe_crash(error)
        pickle.dump((answer, crash, _is_spent()), replies)
        replies.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        _main()
    os._exit(0)

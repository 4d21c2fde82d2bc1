"""The server's side of the worker process."""

import asyncio
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

# Starting again costs less than waiting longer for an answer that nobody wants.
_PATIENCE_SECONDS, _GLANCE_SECONDS = 2, 0.1
# -P keeps the files of the edited project from being imported.
_COMMAND = ("-P", "-m", "eggcrate._lsp.worker")


class Stale(Exception):
    """What was asked about has changed."""


class Failure(Exception):
    """The worker has crashed, or its process has ended."""


class Worker:
    """Answers one request at a time, in order. After its process ends, the next starts another."""

    def __init__(self) -> None:
        self._queue, self._pipes = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._is_closed = False
        self._process = self._start()

    def _start(self) -> "subprocess.Popen[bytes]":
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        pipe = subprocess.PIPE
        command = [sys.executable, *_COMMAND]
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment)

    async def ask(self, request: tuple[Any, ...], is_stale: Callable[[], bool]) -> Any:
        answer = await asyncio.wrap_future(self._queue.submit(self._ask, request, is_stale))
        if is_stale():
            raise Stale
        return answer

    def _ask(self, request: tuple[Any, ...], is_stale: Callable[[], bool]) -> Any:
        if self._is_closed or is_stale():
            raise Stale
        if self._process.poll() is not None:
            self._stop()
            self._process = self._start()
        reply, started = self._pipes.submit(self._exchange, request), time.monotonic()
        while not wait([reply], _GLANCE_SECONDS).done:
            if self._is_closed or (time.monotonic() - started > _PATIENCE_SECONDS and is_stale()):
                self._process.kill()
                wait([reply])
                self._stop()
                raise Stale
        try:
            answer, crash, is_spent = reply.result()
        except (OSError, EOFError, pickle.UnpicklingError):
            self._stop()
            raise Failure("the process that checks was ended, perhaps for its memory") from None
        if is_spent:
            self._stop()
        if crash:
            raise Failure(crash)
        return answer

    def _exchange(self, request: tuple[Any, ...]) -> Any:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        pickle.dump(request, requests)
        requests.flush()
        return pickle.load(replies)

    def _stop(self) -> None:
        with suppress(OSError), self._process:  # Leaving it closes the pipes, and waits.
            self._process.kill()

    def close(self) -> None:
        self._is_closed = True
        self._queue.shutdown(cancel_futures=True)
        self._stop()
        self._pipes.shutdown()

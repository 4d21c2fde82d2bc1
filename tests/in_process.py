"""Runs the command line without the cost of a new process."""

import gc
import io
from contextlib import chdir, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

from support import ROOT

from eggcrate._cli import main


def command(*words, stdin=b"", cwd=ROOT):
    given, out, err = (io.TextIOWrapper(io.BytesIO(data)) for data in (stdin, b"", b""))
    thresholds = gc.get_threshold()
    with chdir(cwd), patch("sys.stdin", given), redirect_stdout(out), redirect_stderr(err):
        try:
            status = main(list(map(str, words)))
        except SystemExit as stop:
            status = stop.code
        finally:
            gc.set_threshold(*thresholds)
    err.flush()
    assert b"internal error" not in err.buffer.getvalue()
    return CompletedProcess(words, status, out.buffer.getvalue(), err.buffer.getvalue())

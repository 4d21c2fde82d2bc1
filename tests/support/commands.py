"""Runs `eggcrate` commands. Most run in this process, since starting one costs more than its work."""

import io
import os
import re
import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from unittest import mock

from eggcrate._cli import execute

ROOT = Path(__file__).resolve().parents[2]
_WORD = r"""(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\]*")+"""
# A command that needs no shell, and what a pipe or `&&` joins to it.
_SIMPLE = re.compile(rf"eggcrate((?: {_WORD})*)(?: (\||&&) ((?:(?!\|\||;).)*))?")


def command(*words, stdin=b"", cwd=ROOT, merges=False):
    """If it `merges`, standard error goes to standard output."""
    output, errors = io.TextIOWrapper(io.BytesIO()), io.TextIOWrapper(io.BytesIO())
    streams = {"stdout": output, "stderr": output if merges else errors}
    with chdir(cwd), mock.patch.multiple(sys, stdin=io.TextIOWrapper(io.BytesIO(stdin)), **streams):
        try:
            status = execute([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
    done = subprocess.CompletedProcess(
        words, status, *(s.detach().getvalue() for s in (output, errors))
    )
    assert b"internal error" not in (done.stdout if merges else done.stderr)
    return done


def process(*words, stdin=b"", cwd=ROOT, merges=False):
    """Run any program, the installed `eggcrate` too, in a process of its own."""
    streams = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT if merges else subprocess.PIPE,
    }
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    done = subprocess.run(words, input=stdin, cwd=cwd, env=environment, check=False, **streams)
    done.stderr = done.stderr or b""
    return done


def shell(line, **options):
    """Run a line of bash, with `pipefail`. An `eggcrate` at its start stays in this process."""
    if not (match := _SIMPLE.fullmatch(line)):
        return process("bash", "-o", "pipefail", "-c", line, **options)
    is_piped = match[2] == "|"
    first = command(*shlex.split(match[1]), **options | ({"merges": False} if is_piped else {}))
    if not match[2] or (first.returncode and not is_piped):
        return first
    rest = shell(match[3], **options | {"stdin": first.stdout * is_piped})
    if not is_piped:
        rest.stdout = first.stdout + rest.stdout
    if options.get("merges"):
        rest.stdout = first.stderr + rest.stdout
    else:
        rest.stderr = first.stderr + rest.stderr
    rest.returncode = rest.returncode or first.returncode
    return rest

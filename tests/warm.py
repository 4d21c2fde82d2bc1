"""An `eggcrate` command that forks from a process which has loaded everything already.

The tests run hundreds of commands, and would otherwise spend half their time starting them. Those
of the process itself, and the demo, use the installed command.
"""

import gc
import marshal
import os
import select
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

IS_POSSIBLE = sys.platform == "linux"
_CLIENT = """#!/bin/sh
exec "{python}" -ISc '
import _socket, marshal, os, sys
link = _socket.socket(_socket.AF_UNIX)
link.connect(sys.argv[1])
streams = b"".join(number.to_bytes(4, sys.byteorder) for number in range(3))
link.sendmsg([b"!"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
link.sendall(marshal.dumps((sys.argv[2:], os.getcwd(), dict(os.environ))))
link.shutdown(_socket.SHUT_WR)
os._exit((link.recv(1) or b"F")[0])' "{address}" "$@"
"""


@contextmanager
def serving(folder):
    """Put the command into a folder that only this user can enter."""
    address, command = Path(folder, "socket"), Path(folder, "eggcrate")
    command.write_text(_CLIENT.format(python=sys.executable, address=address))
    command.chmod(0o700)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(address))
        listener.listen()
        words = [sys.executable, __file__, str(listener.fileno())]
        server = subprocess.Popen(words, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
    with server:  # It ends when its input does.
        yield


def _load_everything():
    """But make no e-graph: a fork would lose the engine's threads."""
    import eggcrate
    from eggcrate._api.session import Session
    from eggcrate.backend.passes import REGISTRY
    from eggcrate.frontend.formats.registry import built_in_dialects
    from eggcrate.frontend.source import Source

    passes = (f"backend.passes.{each.module}" for each in REGISTRY.values())
    for name in ("_cli", "_api.query", "_test_runner.runner", "backend.findings", *passes):
        import_module(f"eggcrate.{name}")
    session = Session(eggcrate.Options(), ())
    session.read(Source("", ""))
    for dialect in built_in_dialects():
        session.catalog.formats_of(dialect)
    assert all(rule.node for rule in (*session.library.rules, *session.library.rewrites.rules))
    import_module("networkx")
    assert "egglog.bindings" not in sys.modules
    gc.freeze()


def _run(link):
    from eggcrate._cli import main

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, stream in enumerate(socket.recv_fds(link, 1, 3)[1]):
        os.dup2(stream, number)
        os.close(stream)
    words, folder, environment = marshal.loads(link.makefile("rb").read())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.stdin, sys.stdout = open(0, closefd=False), open(1, "w", closefd=False)  # noqa: SIM115
    sys.argv = ["eggcrate", *words]
    try:
        status = main()
    except SystemExit as stop:
        status = stop.code or 0
    sys.stdout.flush()
    sys.stderr.flush()
    link.sendall(bytes([status]))


def _serve(listener):
    _load_everything()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as link:
            if not os.fork():
                try:
                    _run(link)
                finally:
                    os._exit(0)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))

"""`lsp`: the language server."""

import os
from contextlib import closing
from dataclasses import replace

from eggcrate._config.options import Options


def lsp(options: Options | None = None, *, config: bool | str | os.PathLike[str] = True) -> bool:
    """Serve an editor on standard input and output. Return whether it has asked for the end.

    Each file also gets the options of its own project, unless `config` is False or names a file.
    """
    from eggcrate._lsp.process import Worker

    with closing(Worker()) as worker:  # It loads the rules while this process imports pygls.
        from eggcrate._config.rule_files import rule_sources
        from eggcrate._lsp.messages import Setup
        from eggcrate._lsp.server import serve

        options = options or Options()
        paths = [os.path.abspath(r) for r in options.rules if isinstance(r, str | os.PathLike)]
        written = rule_sources([r for r in options.rules if not isinstance(r, str | os.PathLike)])
        options = replace(options, rules=(*paths, *written), semantics=())
        found = config if isinstance(config, bool) else os.path.abspath(config)
        return serve(Setup(options, found), worker)

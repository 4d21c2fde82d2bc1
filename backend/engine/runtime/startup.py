"""A short cut for a process that is ours alone. A library must not take it in its host."""

import sys
from importlib.util import find_spec, module_from_spec
from typing import Any


def defer_dsl() -> None:
    """Put off importing egglog's Python DSL, half of a command's start-up, until it is used."""
    spec = find_spec("egglog")
    if "egglog" in sys.modules or not (spec and (loader := spec.loader)):
        return
    package = sys.modules["egglog"] = module_from_spec(spec)

    def load(name: str) -> Any:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, name)

    vars(package)["__getattr__"] = load

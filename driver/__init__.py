"""eggcrate tells where each value of an MLIR program lives, and why.

The names in `__all__` are the public API. Every submodule is private.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eggcrate._api.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """Import the API on first use, since a command needs little of it."""
        is_api = name == "__all__" or (name.isidentifier() and not name.startswith("_"))
        if is_api and not find_spec(f"{__name__}.{name}"):
            public = import_module(f"{__name__}._api.public")
            globals().update({each: getattr(public, each) for each in ("__all__", *public.__all__)})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return __getattr__("__all__")

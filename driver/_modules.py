"""Prints what xDSL or MLIR's Python bindings hold in memory. Neither is imported for other input.

Both print generic syntax, which every dialect has and every release spells alike.
"""

import sys
from importlib import import_module
from io import StringIO
from typing import Any, Protocol


class _OfXdsl(Protocol):
    def walk(self) -> Any: ...


class _OfBindings(Protocol):
    @property
    def operation(self) -> Any: ...


Module = _OfXdsl | _OfBindings


def printed_module(given: object) -> str | None:
    """Return the text with its locations and all its constants, or None for any other object."""
    if (ir := sys.modules.get("xdsl.ir")) and isinstance(given, ir.Operation):
        stream = StringIO()
        printer = import_module("xdsl.printer").Printer(
            stream, print_generic_format=True, print_debuginfo=True
        )
        printer.print_op(given)
        printer.print_metadata([import_module("xdsl.dialects.builtin").Builtin])
        return stream.getvalue() + "\n"
    # JAX, IREE and torch-mlir each ship the bindings in a package of their own.
    if get_asm := getattr(getattr(given, "operation", None), "get_asm", None):
        return str(get_asm(enable_debug_info=True, print_generic_op_form=True))
    return None

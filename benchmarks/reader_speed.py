"""Times the reader beside xDSL's on generic MLIR, and beside a plain read on a huge constant.

Usage: reader_speed.py [WORKLOAD], where `python WORKLOAD SHAPE OPS` prints a module.
Exits with 1 if a ratio misses its target.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from comparison import compare, workload

# Both run with Python's own settings, and fail if they cannot read the file.
OURS = """
import sys
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
program, diagnostics = read(Source.read("", open(sys.argv[1], "rb")))
assert program.operations and not diagnostics
"""
XDSL = """
import sys
from xdsl.context import Context
from xdsl.dialects.builtin import Builtin
from xdsl.parser import Parser
context = Context(allow_unregistered=True)
context.load_dialect(Builtin)
Parser(context, open(sys.argv[1]).read()).parse_module()
"""
PLAIN = "import sys; open(sys.argv[1]).read()"


def main(folder: str) -> int:
    generic, constant = Path(folder, "generic.mlir"), Path(folder, "constant.mlir")
    custom = workload(folder, "wide", 50_000)
    subprocess.run(["mlir-opt-22", "--mlir-print-op-generic", custom, "-o", generic], check=True)
    with constant.open("w") as file:  # In pieces, since a child's peak memory starts at ours.
        file.write('%c = arith.constant dense<"0x')
        file.writelines("AB" * 50_000 for _ in range(1000))
        file.write('"> : tensor<12500000xf32>\n')

    def python(script: str, path: Path) -> list[str]:
        return [sys.executable, "-c", script, str(path)]

    beside_xdsl = {
        "eggcrate, generic wide 50000": python(OURS, generic),
        "xDSL, generic wide 50000": python(XDSL, generic),
    }
    beside_reading = {
        "eggcrate, a 100 MB constant": python(OURS, constant),
        "read(), a 100 MB constant": python(PLAIN, constant),
    }
    return int(not all([compare(beside_xdsl, 1 / 8), compare(beside_reading, 4)]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

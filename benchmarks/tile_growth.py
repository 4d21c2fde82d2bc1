"""Times --allocate-tiles on one function of 500 and of 5,000 tile operations, in several shapes.

Exits with 1 if the larger takes more than 15 times as long.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from comparison import compare

_HEAD = """!t = vector<[4]x[4]xf32>
!v = vector<[4]xf32>
!m = memref<?x?xf32>
func.func @f(%in: !m {llvm.noalias}, %out: !m, %v: !v, %n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index"""


def _load(name: str) -> str:
    """It reads what the function also writes, so it can be neither delayed nor repeated."""
    return f"%{name} = arm_sme.tile_load %out[%c0, %c0] : !m, !t"


def _grow(name: str, base: str) -> str:
    return f"%{name} = arm_sme.outerproduct %v, %v acc(%{base}) : !v, !v"


def _store(name: str) -> str:
    return f"arm_sme.tile_store %{name}, %out[%c0, %c0] : !m, !t"


def window(operations: int) -> Iterator[str]:
    """Straight code, in which eight tiles are live at any time."""
    count = operations // 3
    for n in range(count + 8):
        yield from [_load(f"a{n}")] * (n < count)
        yield from (_grow(f"b{n}", f"a{n - 8}"), _store(f"b{n}")) * (n >= 8)


def all_live(operations: int) -> Iterator[str]:
    """Every tile is made before any is used."""
    yield from (_load(f"a{n}") for n in range(operations // 3))
    for n in range(operations // 3):
        yield from (_grow(f"b{n}", f"a{n}"), _store(f"b{n}"))


def loops(operations: int) -> Iterator[str]:
    """One loop of six accumulators after another."""
    types = ", ".join(["!t"] * 6)
    for n in range(operations // 18):
        yield from (_load(f"a{n}_{k}") for k in range(6))
        carried = ", ".join(f"%x{k} = %a{n}_{k}" for k in range(6))
        yield f"%r{n}:6 = scf.for %i = %c0 to %n step %c1 iter_args({carried}) -> ({types}) {{"
        yield from (_grow(f"y{k}", f"x{k}") for k in range(6))
        yield f"scf.yield {', '.join(f'%y{k}' for k in range(6))} : {types}\n}}"
        yield from (_store(f"r{n}#{k}") for k in range(6))


def branches(operations: int) -> Iterator[str]:
    """Six tiles live through a chain of blocks, each of which may update two of them."""
    names = [f"a{k}" for k in range(6)]
    yield from map(_load, names)
    for n in range(operations // 4):
        one, other = n % 6, (n + 1 + n // 6 % 5) % 6
        yield f"cf.cond_br %c, ^work{n}, ^join{n}(%{names[one]}, %{names[other]} : !t, !t)"
        yield from (f"^work{n}:", _grow(f"p{n}", names[one]), _grow(f"q{n}", names[other]))
        yield from (_store(f"p{n}"), _store(f"q{n}"), f"cf.br ^join{n}(%p{n}, %q{n} : !t, !t)")
        names[one], names[other] = f"x{n}", f"y{n}"
        yield f"^join{n}(%x{n}: !t, %y{n}: !t):"
    yield from map(_store, names)


def _command(folder: str, shape: Callable[[int], Iterator[str]], operations: int) -> list[str]:
    path = Path(folder, f"{shape.__name__}{operations}.mlir")
    path.write_text("\n".join([_HEAD, *shape(operations), "return\n}\n"]))
    options = ["--no-config", "--allocate-tiles", "--disable", "tile-spill,tile-choice"]
    return [sys.executable, "-m", "eggcrate", "opt", str(path), *options]


def main(folder: str) -> int:
    pairs = (
        {f"{shape.__name__}, {size}": _command(folder, shape, size) for size in (5000, 500)}
        for shape in (window, all_live, loops, branches)
    )
    met = [compare(pair, 15) for pair in pairs]
    return int(not all(met))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

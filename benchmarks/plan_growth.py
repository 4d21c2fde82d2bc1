"""Times --plan-memory on one function of 2,000 and of 20,000 buffers, in several shapes.

Exits with 1 if the larger takes more than 12 times as long. Arguments select shapes by name.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from comparison import compare

_HEAD = """func.func @f(%out: memref<f32>, %x: f32, %n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index"""


def _type(n: int) -> str:
    return f"memref<{16 * Random(n).randint(1, 64)}xf32>"


def _begin(n: int) -> str:
    return f"%m{n} = memref.alloc() : {_type(n)}\nmemref.store %x, %m{n}[%c0] : {_type(n)}"


def _end(n: int) -> str:
    return f"""%v{n} = memref.load %m{n}[%c0] : {_type(n)}
memref.store %v{n}, %out[] : memref<f32>
memref.dealloc %m{n} : {_type(n)}"""


def _random_lives(buffers: int, longest: int) -> Iterator[str]:
    random = Random(0)
    begins = [(n, False, n) for n in range(buffers)]
    ends = [(n + random.randrange(longest), True, n) for n in range(buffers)]
    for _, is_end, n in sorted(begins + ends):
        yield _end(n) if is_end else _begin(n)


def short(buffers: int) -> Iterator[str]:
    """Straight code, in which about five buffers are live at a time."""
    return _random_lives(buffers, 10)


def crowded(buffers: int) -> Iterator[str]:
    """Straight code, in which a quarter of the buffers are live at a time."""
    return _random_lives(buffers, buffers // 2)


def loops(buffers: int) -> Iterator[str]:
    """One loop after another. Each reads a buffer from outside, and has three of its own."""
    for n in range(0, buffers, 4):
        yield from (_begin(n), "scf.for %i = %c0 to %n step %c1 {")
        yield from (_begin(n + 1), _begin(n + 2), _end(n + 1), _begin(n + 3))
        yield f"%w{n} = memref.load %m{n}[%c0] : {_type(n)}"
        yield f"memref.store %w{n}, %m{n + 3}[%c0] : {_type(n + 3)}"
        yield from (_end(n + 2), _end(n + 3), "}", _end(n))


def branches(buffers: int) -> Iterator[str]:
    """A chain of diamonds with a buffer in each arm, and one that lives until the next join."""
    for n in range(0, buffers, 3):
        yield from (_begin(n), f"cf.cond_br %c, ^arm{n + 1}, ^arm{n + 2}")
        for arm in (n + 1, n + 2):
            yield from (f"^arm{arm}:", _begin(arm), _end(arm), f"cf.br ^join{n}")
        yield f"^join{n}:"
        yield from [_end(n - 3)] if n else []
    yield _end(n)


def _command(folder: str, shape: Callable[[int], Iterator[str]], buffers: int) -> list[str]:
    path = Path(folder, f"{shape.__name__}{buffers}.mlir")
    path.write_text("\n".join([_HEAD, *shape(buffers), "return\n}\n"]))
    return [sys.executable, "-m", "eggcrate", "opt", str(path), "--no-config", "--plan-memory"]


def main(folder: str) -> int:
    shapes = {shape.__name__: shape for shape in (short, crowded, loops, branches)}
    if unknown := set(sys.argv[1:]) - set(shapes):
        sys.exit(f"no shape {min(unknown)}; there are {', '.join(shapes)}")
    pairs = (
        {f"{name}, {size}": _command(folder, shapes[name], size) for size in (20_000, 2000)}
        for name in sys.argv[1:] or shapes
    )
    met = [compare(pair, 12) for pair in pairs]
    return int(not all(met))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

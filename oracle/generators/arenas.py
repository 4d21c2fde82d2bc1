"""Static buffers of many sizes, types and spaces, with every way to need two of them at once.

Each is filled with a number of its own, and is printed whole, so that a lost byte shows.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from eggcrate.oracle.numbers import convert, is_float, spell
from eggcrate.oracle.writer import SMALL, SOURCES, Writer, kind


class _Row(NamedTuple):
    length: int
    element: str
    space: str = ""

    def shaped(self, shape: object, layout: str = "") -> str:
        return f"memref<{', '.join(filter(None, (f'{shape}x{self.element}', layout, self.space)))}>"

    @property
    def type(self) -> str:
        return self.shaped(self.length)

    @property
    def sort(self) -> str:
        return f"{self.type} on an arena"


_ROWS = [_Row(4, "i32"), _Row(8, "i32", "1"), _Row(3, "i8"), _Row(4, "f64", "1"), _Row(4, "i64")]
_ROWS += [_Row(6, "f32"), _Row(5, "i8", "1"), _Row(6, "i16", "2"), _Row(4, "i32", "1")]
_BY_SORT = {row.sort: row for row in _ROWS}
_WORKGROUP = "#gpu.address_space<workgroup>"
_Buffer = tuple[str, _Row]
# Each holds two or three buffers. A program with the comment is planned under them.
LIMITS = {"1": 96, "2": 32, _WORKGROUP: 64}
UNDER_LIMITS = "// plan it with" + "".join(f" --memory-limit '{s}={n}'" for s, n in LIMITS.items())


def _index(w: Writer, number: int) -> str:
    return w.passing(f"arith.constant {number} : index")


def _number(w: Writer, row: _Row) -> str:
    number = convert(int(w.name("")) % 120 + 1, row.element)
    return w.passing(f"arith.constant {spell(number, row.element)} : {row.element}")


def _empty(w: Writer, row: _Row) -> str:
    alignment = w.choose((0, 0, 0, 0, 0, 16, 64))
    stated = f" {{alignment = {alignment} : i64}}" * bool(alignment)
    return w.passing(f"memref.alloc(){stated} : {row.type}")


def _filled(w: Writer, row: _Row) -> str:
    """No other statement sees the buffer until it is published."""
    buffer = _empty(w, row)
    w.line(f"linalg.fill ins({_number(w, row)} : {row.element}) outs({buffer} : {row.type})")
    return buffer


def _publish(w: Writer, buffer: str, row: _Row) -> str:
    w.function.scope[buffer] = row.sort
    return buffer


def _new(row: _Row, w: Writer) -> str:
    return _publish(w, _filled(w, row), row)


def _any(w: Writer) -> _Buffer:
    found = [(name, _BY_SORT[sort]) for name, sort in w.visible().items() if sort in _BY_SORT]
    row = w.choose(_ROWS)
    return w.choose(found) if found else (_new(row, w), row)


def _print(w: Writer, buffer: str, row: _Row) -> None:
    vector = f"vector<{row.length}x{row.element}>"
    loaded = w.passing(f"vector.load {buffer}[{_index(w, 0)}] : {row.type}, {vector}")
    w.line(f"vector.print {loaded} : {vector}")


def _free(w: Writer, buffer: str, row: _Row) -> None:
    w.line(f"memref.dealloc {buffer} : {row.type}")
    w.function.scope.pop(buffer, None)


def _finish(w: Writer, buffer: str, row: _Row) -> None:
    _print(w, buffer, row)
    _free(w, buffer, row)


def _add(row: _Row, a: str, b: str) -> str:
    return f"arith.add{'f' if is_float(row.element) else 'i'} {a}, {b} : {row.element}"


def _derived(w: Writer, source: str, row: _Row) -> str:
    """Only some of these kernels may write over their input."""
    target, step = _empty(w, row), _number(w, row)
    subscript = w.choose(("i", "i", f"{row.length - 1} - i", "copy", "loop"))
    if subscript == "copy":
        w.line(f"memref.copy {source}, {target} : {row.type} to {row.type}")
    elif subscript == "loop":
        at = w.name()
        with w.region(f"affine.for {at} = 0 to {row.length}"):
            old = w.passing(f"affine.load {source}[({at} + 1) mod {row.length}] : {row.type}")
            w.line(f"affine.store {w.passing(_add(row, old, step))}, {target}[{at}] : {row.type}")
        w.line("}")
    else:
        maps = f"[affine_map<(i) -> ({subscript})>, affine_map<(i) -> (i)>]"
        traits = f'{{indexing_maps = {maps}, iterator_types = ["parallel"]}}'
        old, operands = w.name(), f"ins({source} : {row.type}) outs({target} : {row.type})"
        with w.region(f"linalg.generic {traits} {operands}"):
            w.line(f"^bb0({old}: {row.element}, {w.name()}: {row.element}):")
            w.line(f"linalg.yield {w.passing(_add(row, old, step))} : {row.element}")
        w.line("}")
    return target


@contextmanager
def _apart(w: Writer) -> Iterator[None]:
    """Hide the buffers in scope from work that runs beside their other users."""
    outer = w.function.scope
    w.function.scope = {name: sort for name, sort in outer.items() if "memref" not in sort}
    yield
    w.function.scope = outer


@kind("arenas", weight=3)
def _allocate(w: Writer) -> None:
    for _ in range(w.choose((1, 2, 3))):
        _new(w.choose(_ROWS), w)


@kind("arenas", blocks=1, weight=0.8)
def _crowd(w: Writer) -> None:
    """More buffers wait in one space than it holds."""
    w.preamble[UNDER_LIMITS] = None
    rows = [w.choose([row for row in _ROWS if row.space]) for _ in range(2)] * 2
    waiting = [(_filled(w, row), row) for row in rows]
    for each in waiting[: w.choose(range(3))]:
        _publish(w, *each)
    w.block(0)
    for each in waiting:
        _finish(w, *each)


@kind("arenas", weight=4)
def _show(w: Writer) -> None:
    for _ in range(w.choose((1, 2, 3))):
        _print(w, *_any(w))


@kind("arenas", weight=1.5)
def _store(w: Writer) -> None:
    buffer, row = _any(w)
    w.line(f"affine.store {_number(w, row)}, {buffer}[{w.choose(range(row.length))}] : {row.type}")


@kind("arenas", weight=3)
def _stages(w: Writer) -> None:
    """Each stage reads the one before, which then dies."""
    source, row = _any(w)
    last = _derived(w, source, row)
    for _ in range(w.choose((0, 1, 2))):
        last, dead = _derived(w, last, row), last
        _free(w, dead, row)
    _print(w, _publish(w, last, row), row)


@kind("arenas", blocks=1, weight=3)
def _scratch(w: Writer) -> None:
    """A buffer waits while others come and go."""
    row = w.choose(_ROWS)
    buffer = _filled(w, row)
    if w.choose((False, False, True)):
        _publish(w, buffer, row)
    w.block(0)
    _finish(w, buffer, row)


@kind("arenas", blocks=1, weight=1.5)
def _through_a_view(w: Writer) -> None:
    """The last use of a buffer does not name it."""
    row = w.choose(_ROWS)
    buffer = _filled(w, row)
    part, loose = row.shaped(2, "strided<[1], offset: 1>"), row.shaped("?")
    square, steps = row.shaped(f"1x{row.length}"), "offset: [1], sizes: [2], strides: [1]"
    text, of, at = w.choose(
        (
            (f"subview {buffer}[1] [2] [1] : {row.type} to", part, "1"),
            (f"cast {buffer} : {row.type} to", loose, "2"),
            (f"reinterpret_cast {buffer} to {steps} : {row.type} to", part, "0"),
            (
                f"expand_shape {buffer} [[0, 1]] output_shape [1, {row.length}] : {row.type} into",
                square,
                "0, 1",
            ),
        )
    )
    view = w.passing(f"memref.{text} {of}")
    w.block(0)
    _finish(w, _filled(w, row), row)
    w.line(f"vector.print {w.passing(f'affine.load {view}[{at}] : {of}')} : {row.element}")
    _free(w, buffer, row)


@kind("arenas", blocks=1, weight=1.5)
def _rounds(w: Writer) -> None:
    """Each round makes a buffer from the last round's, or two buffers change places."""
    row, swaps = w.choose(_ROWS), w.choose((False, True))
    inits = [_filled(w, row) for _ in range(1 + swaps)]
    bounds = f"{_index(w, 0)} to {w.choose((_index(w, 3), w.value(SMALL)))} step {_index(w, 1)}"
    names, results = ([w.name() for _ in inits] for _ in range(2))
    carried = ", ".join(f"{name} = {init}" for name, init in zip(names, inits, strict=True))
    types = ", ".join([row.type] * len(inits))
    header = f"scf.for {w.name()} = {bounds} iter_args({carried}) -> ({types})"
    with w.region(f"{', '.join(results)} = {header}"):
        new = _derived(w, names[0], row)
        w.block(0)
        _print(w, names[0], row)
        if swaps:
            w.line(f"memref.copy {new}, {names[1]} : {row.type} to {row.type}")
        _free(w, new if swaps else names[0], row)
        w.line(f"scf.yield {', '.join(names[::-1]) if swaps else new} : {types}")
    w.line("}")
    _print(w, results[0], row)
    for each in inits if swaps else results:
        _free(w, each, row)


@kind("arenas", blocks=2, weight=1.5)
def _task(w: Writer) -> None:
    """The task is the last to name its input, and the host goes on meanwhile."""
    row, token = w.choose(_ROWS), w.name()
    given, is_freed_inside = _filled(w, row), w.choose((False, True))
    with w.region(f"{token} = async.execute"), _apart(w):
        scratch = _derived(w, given, row)
        w.block(0)
        _finish(w, scratch, row)
        if is_freed_inside:
            _free(w, given, row)
        w.line("async.yield")
    w.line("}")
    _finish(w, _filled(w, row), row)
    w.block(1)
    w.line(f"async.await {token} : !async.token")
    if not is_freed_inside:
        _free(w, given, row)


@kind("arenas", blocks=1, weight=1.5)
def _transfer(w: Writer) -> None:
    """Nothing names the source of a copy between its start and its wait."""
    far, near, tags = _Row(4, "i32"), _Row(4, "i32", "1"), _Row(1, "i32")
    is_dma, (old, new) = w.choose((True, True, False)), w.choose(((far, near), (near, far)))
    source, target, zero, count = _filled(w, old), _empty(w, new), _index(w, 0), _index(w, 4)
    if is_dma:
        tag = _empty(w, tags)
        ends = f"{source}[{zero}], {target}[{zero}], {count}, {tag}[{zero}]"
        w.line(f"memref.dma_start {ends} : {old.type}, {new.type}, {tags.type}")
        wait = f"memref.dma_wait {tag}[{zero}], {count} : {tags.type}"
    else:
        start = w.passing("gpu.wait async")
        copy = f"gpu.memcpy async [{start}] {target}, {source} : {new.type}, {old.type}"
        wait = f"gpu.wait [{w.passing(copy)}]"
    _finish(w, _filled(w, old), old)
    w.block(0)
    w.line(wait)
    _free(w, source, old)
    if is_dma:
        _free(w, tag, tags)
    _print(w, _publish(w, target, new), new)


@kind("arenas", blocks=1, weight=1.5)
def _in_parallel(w: Writer) -> None:
    """Each iteration has scratch memory, and may read two buffers from outside."""
    row, at = w.choose(_ROWS), w.name()
    source, target = _filled(w, row), _empty(w, row)
    bounds = f"({_index(w, 0)}) to ({_index(w, row.length)}) step ({_index(w, 1)})"
    opening = w.choose(
        (
            f"scf.parallel ({at}) = {bounds}",
            f"scf.forall ({at}) in ({row.length})",
            f"affine.parallel ({at}) = (0) to ({row.length})",
        )
    )
    with w.region(opening), _apart(w):
        scratch = _derived(w, source, row)
        w.block(0)
        element = w.passing(f"memref.load {scratch}[{at}] : {row.type}")
        _free(w, scratch, row)
        w.line(f"memref.store {element}, {target}[{at}] : {row.type}")
    w.line("}")
    _free(w, source, row)
    _print(w, _publish(w, target, row), row)


def _exchange(w: Writer, thread: str, value: str, tile: str, row: _Row, is_own: bool) -> str:
    """Each thread gets its neighbour's number. No barrier need follow the load."""
    narrow = w.passing(f"arith.index_cast {value} : index to {row.element}")
    w.line(f"memref.store {narrow}, {tile}[{thread}] : {row.type}")
    w.line("gpu.barrier")
    other = w.passing(f"affine.apply affine_map<(t) -> ((t + 1) mod 4)>({thread})")
    loaded = w.passing(f"memref.load {tile}[{other}] : {row.type}")
    if w.choose((False, True)):
        w.line("gpu.barrier")
    if is_own:
        _free(w, tile, row)
    wide = w.passing(f"arith.index_cast {loaded} : {row.element} to index")
    return w.passing(f"arith.addi {wide}, {thread} : index")


@kind("arenas", weight=1.5)
def _kernel(w: Writer) -> None:
    """Its stages each have a tile of workgroup memory, which it allocates or states."""
    result, is_stated = _Row(4, "i32", "1"), w.choose((False, False, True))
    has_rounds, target = w.choose((False, False, True)), _filled(w, result)
    one, four, thread = _index(w, 1), _index(w, 4), w.name()
    rows = [_Row(4, w.choose(("i32", "i64", "i16")), _WORKGROUP) for _ in range(3)]
    tiles = [w.name() for _ in rows]
    axes = (
        f"({first}, {w.name()}, {w.name()}) in"
        f" ({w.name()} = {size}, {w.name()} = {one}, {w.name()} = {one})"
        for first, size in ((w.name(), one), (thread, four))
    )
    stated = ", ".join(f"{tile} : {row.type}" for tile, row in zip(tiles, rows, strict=True))
    memory = f" workgroup({stated})" * is_stated
    with w.region("gpu.launch blocks{} threads{}".format(*axes) + memory):
        rounds = f"affine.for {w.name()} = 0 to 2"
        with w.region(rounds) if has_rounds else w.scope():
            value = thread
            for tile, row in zip(tiles, rows, strict=True):
                if not is_stated:
                    w.line(f"{tile} = memref.alloc() : {row.type}")
                value = _exchange(w, thread, value, tile, row, not is_stated)
            narrow = w.passing(f"arith.index_cast {value} : index to i32")
            w.line(f"memref.store {narrow}, {target}[{thread}] : {result.type}")
        if has_rounds:
            w.line("}")
        w.line("gpu.terminator")
    w.line("}")
    _print(w, _publish(w, target, result), result)


SOURCES.update({row.sort: partial(_new, row) for row in _ROWS})

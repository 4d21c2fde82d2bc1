"""SME tiles of mixed widths."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from eggcrate.oracle.writer import SMALL, SOURCES, Function, Writer, kind, types_of

_SIDES = {"i32": 4, "i64": 2, "i16": 8, "f32": 4, "i128": 1, "i8": 16, "f64": 2}
# The widths of tiles that are live together. Most have a product, so that a loop has work to do.
_MIXES = ("f32", "f32 f64", "f64", "f32 i64 f64", "f32 f64 i16", "f32 i32 i64 i128", "f64 f32 i8")


def _tile(element: str) -> str:
    return f"vector<[{_SIDES[element]}]x[{_SIDES[element]}]x{element}>"


def _line(element: str) -> str:
    return f"vector<[{_SIDES[element]}]x{element}>"


def _matrix(element: str) -> str:
    return f"memref<{_SIDES[element]}x{_SIDES[element]}x{element}>"


def _element(w: Writer) -> str:
    """Mostly that of a tile in scope, as a tile counts only while it is still to be used."""
    there = [e for sort in w.visible().values() for e in _SIDES if _tile(e) == sort][:5]
    return w.choose([*there * 4, "i32", "i64", "f32", "i16"])


def _zero(element: str, w: Writer) -> str:
    return w.emit(f"arm_sme.zero : {_tile(element)}", _tile(element))


def _origin(w: Writer) -> str:
    return "[{0}, {0}]".format(w.constant("index", 0))


@kind("tiles", weight=5)
def _new(w: Writer) -> None:
    element = w.choose(("i32", "i64", "f32", "i32", "i64", "i16", "i128", "i8"))
    if w.choose((False, True, True)):
        place = f"{w.value(_matrix(element))}{_origin(w)}"
        w.emit(f"arm_sme.tile_load {place} : {_matrix(element)}, {_tile(element)}", _tile(element))
    else:
        _zero(element, w)


@kind("tiles", weight=5)
def _store(w: Writer) -> None:
    element = _element(w)
    _show(w, w.value(_tile(element)), element)


def _show(w: Writer, tile: str, element: str) -> None:
    place = f"{w.parameter(_matrix(element))}{_origin(w)}"
    w.emit(f"arm_sme.tile_store {w.use(tile)}, {place} : {_matrix(element)}, {_tile(element)}")


@kind("tiles", weight=1.5)
def _accumulate(w: Writer) -> None:
    tile, line = _tile("f32"), _line("f32")
    start = f" acc({w.value(tile)})" if w.choose((True, True, False)) else ""
    w.emit(f"arm_sme.outerproduct {', '.join(w.values([line] * 2))}{start} : {line}, {line}", tile)


@kind("tiles", weight=1.5)
def _move_a_slice(w: Writer) -> None:
    element = _element(w)
    tile, line, at = _tile(element), _line(element), w.constant("index", 0)
    layout = w.choose(("", " layout<vertical>"))
    if w.choose((False, True)):
        w.emit(
            f"arm_sme.insert_tile_slice {w.value(line)}, {w.value(tile)}[{at}]{layout}"
            f" : {line} into {tile}",
            tile,
        )
    else:
        w.emit(
            f"arm_sme.extract_tile_slice {w.value(tile)}[{at}]{layout} : {line} from {tile}", line
        )


@kind("tiles", weight=0.5)
def _copy(w: Writer) -> None:
    tile = _tile(_element(w))
    w.emit(f"arm_sme.copy_tile {w.value(tile)} : {tile}", tile)


@kind("tiles", weight=0.7)
def _overwrite(w: Writer) -> None:
    """Memory that a tile was loaded from no longer holds that tile."""
    element = _element(w)
    tile, place = w.value(_tile(element)), f"{w.value(_matrix(element))}{_origin(w)}"
    w.emit(f"arm_sme.tile_store {tile}, {place} : {_matrix(element)}, {_tile(element)}")


class _LiveTiles:
    """Tiles that are live together. It has more choices than a statement has picks."""

    def __init__(self, w: Writer) -> None:
        self._w = w
        mix, count = w.choose(_MIXES).split(), w.choose((2, 5, 3, 6, 4, 9))
        self.chance = Random(w.choose(range(256)))
        self.elements = self.chance.choices(mix, k=count)
        self.sorts = [_tile(element) for element in self.elements]

    def made(self) -> list[str]:
        there = {name: sort for name, sort in self._w.visible().items() if sort in self.sorts}
        return [self._one(element, there) for element in self.elements]

    def _one(self, element: str, there: dict[str, str]) -> str:
        w, roll, tile = self._w, self.chance.random(), _tile(element)
        old = [name for name, sort in there.items() if sort == tile]
        if old and roll < 0.3:
            return w.use(self.chance.choice(old))
        if roll < 0.5:
            return _zero(element, w)
        text = f"arm_sme.tile_load {self._matrix(element)}{_origin(w)}"
        return w.emit(f"{text} : {_matrix(element)}, {tile}", tile)

    def _matrix(self, element: str) -> str:
        there = [name for name, sort in self._w.visible().items() if sort == _matrix(element)]
        is_new = not there or self.chance.random() < 0.4
        if not is_new:
            return self.chance.choice(there)
        return self._w.parameter(_matrix(element), is_unaliased=len(there) % 3 < 2)

    def _row(self, element: str) -> str:
        w = self._w
        place = f"[{w.constant('index', self.chance.randrange(2))}, {w.constant('index', 0)}]"
        text = f"vector.load {self._matrix(element)}{place} : {_matrix(element)}, {_line(element)}"
        return w.emit(text, _line(element))

    def grown(self, tiles: Sequence[str], share: float) -> list[str]:
        pairs = zip(tiles, self.elements, strict=True)
        return [self._grow(*pair) if self.chance.random() < share else pair[0] for pair in pairs]

    def _grow(self, tile: str, element: str) -> str:
        w, of, line = self._w, _tile(element), _line(element)
        if element.startswith("f"):
            operands = f"{self._row(element)}, {self._row(element)} acc({tile})"
            return w.emit(f"arm_sme.outerproduct {operands} : {line}, {line}", of)
        if element == "i64":
            operands, line = f"{self._row('i16')}, {self._row('i16')} acc({tile})", _line("i16")
            return w.emit(f"arm_sme.smopa_4way {operands} : {line}, {line} into {of}", of)
        if element == "i128":
            return tile
        operands = f"{self._row(element)}, {tile}[{w.constant('index', 0)}]"
        return w.emit(f"arm_sme.insert_tile_slice {operands} : {line} into {of}", of)

    def swapped(self, tiles: Sequence[str]) -> list[str]:
        """Now and then two or three of one type change places, or one takes another's."""
        tiles, element = list(tiles), self.chance.choice(self.elements)
        peers = [index for index, each in enumerate(self.elements) if each == element]
        ring = self.chance.sample(peers, min(len(peers), self.chance.choice((1, 1, 1, 2, 2, 3))))
        moved = [tiles[index] for index in (*ring[1:], ring[0])]
        for index, tile in list(zip(ring, moved, strict=True))[self.chance.random() < 0.2 :]:
            tiles[index] = tile
        return tiles

    def typed(self, tiles: Sequence[str]) -> str:
        return f"{', '.join(tiles)} : {types_of(self.sorts)}"

    def shown(self, tiles: Sequence[str]) -> None:
        pairs = list(zip(tiles, self.elements, strict=True))
        for tile, element in self.chance.sample(pairs, len(pairs)):
            _show(self._w, tile, element)


@kind("tiles", blocks=1, weight=0.7)
def _hold(w: Writer) -> None:
    """Tiles wait while other work is done. An accumulator may live on beside its update."""
    live = _LiveTiles(w)
    tiles = live.grown(live.made(), 0.5)
    w.block(0)
    live.shown(live.grown(tiles, 0.5))
    if live.chance.random() < 0.3:
        _show(w, tiles[0], live.elements[0])


def _rarely(w: Writer, live: _LiveTiles, counter: str, tiles: Sequence[str]) -> list[str]:
    rest = w.passing(f"arith.remui {counter}, {w.constant('index', 3)} : index")
    is_due = w.passing(f"arith.cmpi eq, {rest}, {w.constant('index', 0)} : index")
    if w.function.may_branch:
        rare, join = w.name("^b"), w.name("^b")
        w.line(f"cf.cond_br {is_due}, {rare}, {join}({live.typed(tiles)})")
        with w.scope():
            w.line(f"{rare}:")
            w.block(1)
            w.line(f"cf.br {join}({live.typed(live.swapped(live.grown(tiles, 0.3)))})")
        return _label(w, join, live.sorts)
    with w.results(live.sorts) as results:
        with w.region(f"{results}scf.if {is_due} -> ({types_of(live.sorts)})"):
            w.block(1)
            w.line(f"scf.yield {live.typed(live.swapped(live.grown(tiles, 0.3)))}")
        with w.region("} else"):
            w.line(f"scf.yield {live.typed(tiles)}")
        w.line("}")
    return _names_in(results)


def _names_in(results: str) -> list[str]:
    return results.removesuffix(" = ").split(", ")


def _label(w: Writer, label: str, sorts: Sequence[str]) -> list[str]:
    names = w.define(sorts)
    w.line(
        f"{label}({', '.join(f'{n}: {types_of([s])}' for n, s in zip(names, sorts, strict=True))}):"
    )
    return names


_Round = Callable[[str, Sequence[str]], Sequence[str]]


def _counted_loop(w: Writer, live: _LiveTiles, bound: str, write_round: _Round) -> list[str]:
    tiles, zero, one = live.made(), w.constant("index", 0), w.constant("index", 1)
    counter, *carried = (w.name() for _ in range(len(tiles) + 1))
    pairs = ", ".join(f"{name} = {tile}" for name, tile in zip(carried, tiles, strict=True))
    header = f"scf.for {counter} = {zero} to {bound} step {one} iter_args({pairs})"
    with w.results(live.sorts) as results:
        with w.region(f"{results}{header} -> ({types_of(live.sorts)})"):
            w.function.scope.update(zip(carried, live.sorts, strict=True))
            w.line(f"scf.yield {live.typed(write_round(counter, carried))}")
        w.line("}")
    return _names_in(results)


def _while_loop(w: Writer, live: _LiveTiles, bound: str, write_round: _Round) -> list[str]:
    first, sorts = [w.constant("index", 0), *live.made()], ["index", *live.sorts]
    carried, types = [w.name() for _ in first], types_of(sorts)
    pairs = ", ".join(f"{name} = {value}" for name, value in zip(carried, first, strict=True))
    with w.results(sorts) as results:
        with w.region(f"{results}scf.while ({pairs}) : ({types}) -> ({types})"):
            goes_on = w.passing(f"arith.cmpi slt, {carried[0]}, {bound} : index")
            w.line(f"scf.condition({goes_on}) {', '.join(carried)} : {types}")
        with w.region("} do"):
            counter, *tiles = _label(w, "^bb0", sorts)
            grown = write_round(w.use(counter), tiles)
            counter = w.passing(f"arith.addi {counter}, {w.constant('index', 1)} : index")
            w.line(f"scf.yield {', '.join([counter, *grown])} : {types}")
        w.line("}")
    return _names_in(results)[1:]


def _loop_of_blocks(w: Writer, live: _LiveTiles, bound: str, write_round: _Round) -> list[str]:
    head, body, done = (w.name("^b") for _ in range(3))

    def jump(counter: str, tiles: Sequence[str]) -> None:
        w.line(f"cf.br {head}({', '.join([counter, *tiles])} : index, {types_of(live.sorts)})")

    jump(w.constant("index", 0), live.made())
    counter, *carried = _label(w, head, ["index", *live.sorts])
    goes_on = w.passing(f"arith.cmpi slt, {w.use(counter)}, {bound} : index")
    w.line(f"cf.cond_br {goes_on}, {body}, {done}")
    with w.scope():
        w.line(f"{body}:")
        tiles = write_round(counter, carried)
        jump(w.passing(f"arith.addi {counter}, {w.constant('index', 1)} : index"), tiles)
    w.line(f"{done}:")
    return carried


@kind("tiles", blocks=2, weight=1)
def _accumulators(w: Writer) -> None:
    live, has_rare_branch = _LiveTiles(w), w.choose((False, False, True))

    def write_round(counter: str, tiles: Sequence[str]) -> Sequence[str]:
        tiles = live.grown(tiles, 0.85)
        w.block(0)
        return live.swapped(_rarely(w, live, counter, tiles) if has_rare_branch else tiles)

    unstructured = _loop_of_blocks if w.function.may_branch else _while_loop
    write = w.choose((_counted_loop, _counted_loop, unstructured, _while_loop))
    bound = w.value(SMALL) if w.choose((False, True)) else w.constant("index", 4)
    live.shown(write(w, live, bound, write_round))


@kind("tiles", weight=0.3)
def _call_out(w: Writer) -> None:
    """A function that takes no tile, and fills ZA with its own."""
    caller, w.function = w.function, Function(w.name("g"))
    callee = w.function
    _show(w, _zero("i8", w), "i8")
    w.line("return")
    w.finished.append(callee)
    w.function = caller
    matrix = _matrix("i8")
    w.line(f"func.call @{callee.name}({w.parameter(matrix)}) : ({matrix}) -> ()")


def _first_row(element: str, w: Writer) -> str:
    place = f"{w.value(_matrix(element))}{_origin(w)}"
    return w.emit(f"vector.load {place} : {_matrix(element)}, {_line(element)}", _line(element))


SOURCES.update({_line(element): partial(_first_row, element) for element in _SIDES})
SOURCES.update({_tile(element): partial(_zero, element) for element in _SIDES})

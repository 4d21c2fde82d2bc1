"""SME tiles of mixed widths."""

from functools import partial

from eggcrate.oracle.writer import SOURCES, Writer, kind

_SIDES = {"i32": 4, "i64": 2, "i16": 8, "f32": 4, "i128": 1, "i8": 16}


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
    tile, place = w.value(_tile(element)), f"{w.parameter(_matrix(element))}{_origin(w)}"
    w.emit(f"arm_sme.tile_store {tile}, {place} : {_matrix(element)}, {_tile(element)}")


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


SOURCES.update({_tile(element): partial(_zero, element) for element in _SIDES})

"""Tensors: their origins in several memory spaces, views, updates and products."""

from itertools import pairwise

from eggcrate.oracle.writer import SMALL, Writer, kind

ROW, HALF, OPEN = "tensor<4xi32>", "tensor<2xi32>", "tensor<?xi32>"
SQUARE = "tensor<2x2xi32>"
_IDENTITY = "affine_map<(d0) -> (d0)>"


def _space(w: Writer) -> str:
    return w.choose(("1", "2", "1", "1", "1", "3"))


def _filled(w: Writer, origin: str, sort: str, scalar: str) -> str:
    raw = w.passing(f"{origin} : {sort}")
    return w.emit(f"linalg.fill ins({scalar} : i32) outs({raw} : {sort}) -> {sort}", sort)


@kind("tensors", weight=3)
def _pinned(w: Writer) -> None:
    origin, sort = (
        f"bufferization.alloc_tensor() {{memory_space = {_space(w)}}}",
        w.choose((ROW, ROW, HALF)),
    )
    if w.choose((False, True, True, True)):
        _filled(w, origin, sort, w.value("i32"))
    else:
        w.emit(f"{origin} : {sort}", sort)


@kind("tensors", weight=2)
def _empty(w: Writer) -> None:
    origin = w.choose(("tensor.empty()", "tensor.empty()", "bufferization.alloc_tensor()"))
    if w.choose((False, True, True, True)):
        _filled(w, origin, ROW, w.value("i32"))
    else:
        w.emit(f"{origin} : {ROW}", ROW)


@kind("tensors")
def _copy(w: Writer) -> None:
    stated = f" {{memory_space = {_space(w)}}}" if w.choose((False, True)) else ""
    w.emit(f"bufferization.alloc_tensor() copy({w.value(ROW)}){stated} : {ROW}", ROW)


@kind("tensors", weight=0.7)
def _literal(w: Writer) -> None:
    way = w.choose(range(3))
    if way == 0:
        w.emit(f"arith.constant dense<{w.choose(([1, 2, 3, 4], 0, 1))}> : {ROW}", ROW)
    elif way == 1:
        w.emit(f"tensor.splat {w.value('i32')} : {ROW}", ROW)
    else:
        w.emit(f"tensor.from_elements {', '.join(w.values(['i32'] * 2))} : {HALF}", HALF)


@kind("tensors", weight=0.5)
def _computed(w: Writer) -> None:
    opening, types = "tensor.generate", ROW
    if w.choose((False, True)):
        opening, types = f"tensor.pad {w.value(HALF)} low[1] high[1]", f"{HALF} to {ROW}"
    with w.results([ROW]) as result:
        with w.region(result + opening):
            w.line(f"^bb0({w.name()}: index):")
            w.line(f"tensor.yield {w.value('i32')} : i32")
        w.line(f"}} : {types}")


@kind("tensors", weight=0.4)
def _concat(w: Writer) -> None:
    w.emit(
        f"tensor.concat dim(0) {', '.join(w.values([HALF] * 2))} : ({HALF}, {HALF}) -> {ROW}", ROW
    )


@kind("tensors")
def _elementwise(w: Writer) -> None:
    w.emit(
        f"arith.{w.choose(('addi', 'muli', 'subi'))} {', '.join(w.values([ROW] * 2))} : {ROW}", ROW
    )


@kind("tensors", weight=2)
def _insert(w: Writer) -> None:
    row = w.value(ROW)
    w.emit(f"tensor.insert {w.value('i32')} into {row}[{w.value(SMALL)}] : {ROW}", ROW)


@kind("tensors")
def _extract(w: Writer) -> None:
    w.emit(f"tensor.extract {w.value(ROW)}[{w.value(SMALL)}] : {ROW}", "i32")


def _window(w: Writer) -> str:
    return w.choose(("[0] [2] [1]", "[2] [2] [1]", "[1] [2] [2]"))


@kind("tensors", weight=1.5)
def _slice(w: Writer) -> None:
    way = w.choose((0, 0, 0, 1, 2))
    source, window, sort = (
        (ROW, _window(w), HALF),
        (ROW, "[0] [4] [1]", ROW),
        (HALF, "[1] [1] [1]", "tensor<1xi32>"),
    )[way]
    w.emit(f"tensor.extract_slice {w.value(source)}{window} : {source} to {sort}", sort)


@kind("tensors", weight=1.5)
def _insert_slice(w: Writer) -> None:
    half, row = w.values([HALF, ROW])
    w.emit(f"tensor.insert_slice {half} into {row}{_window(w)} : {HALF} into {ROW}", ROW)


@kind("tensors", weight=1.5)
def _view(w: Writer) -> None:
    """There and, mostly, back again."""
    if w.choose((False, True)):
        there = w.passing(f"tensor.cast {w.value(ROW)} : {ROW} to {OPEN}")
        back = f"tensor.cast {there} : {OPEN} to {ROW}"
    else:
        w.emit(
            f"tensor.expand_shape {w.value(ROW)} [[0, 1]] output_shape [2, 2]"
            f" : {ROW} into {SQUARE}",
            SQUARE,
        )
        back = f"tensor.collapse_shape {w.value(SQUARE)} [[0, 1]] : {SQUARE} into {ROW}"
    w.emit(back, ROW)


@kind("tensors", weight=0.7)
def _transpose(w: Writer) -> None:
    source, init = w.values([SQUARE] * 2)
    order = w.choose(([1, 0], [1, 0], [0, 1]))
    w.emit(
        f"linalg.transpose ins({source} : {SQUARE}) outs({init} : {SQUARE}) permutation = {order}",
        SQUARE,
    )


@kind("tensors", weight=1.5)
def _into_a_destination(w: Writer) -> None:
    destination, source = w.values([ROW, ROW])
    outs = f"outs({destination} : {ROW})"
    texts = (
        f"linalg.copy ins({source} : {ROW}) {outs} -> {ROW}",
        f"linalg.add ins({source}, {destination} : {ROW}, {ROW}) {outs} -> {ROW}",
        f"linalg.map {{ math.absi }} ins({source} : {ROW}) {outs}",
        f"bufferization.materialize_in_destination {source} in {destination}"
        f" : ({ROW}, {ROW}) -> {ROW}",
    )
    w.emit(w.choose(texts), ROW)


@kind("tensors", weight=0.7)
def _generic(w: Writer) -> None:
    destination, source = w.values([ROW, ROW])
    traits = f'{{indexing_maps = [{_IDENTITY}, {_IDENTITY}], iterator_types = ["parallel"]}}'
    with w.results([ROW]) as result:
        with w.region(
            f"{result}linalg.generic {traits} ins({source} : {ROW}) outs({destination} : {ROW})"
        ):
            w.line("^bb0({}: i32, {}: i32):".format(*w.define(["i32"] * 2)))
            total = w.emit(f"arith.addi {', '.join(w.values(['i32'] * 2))} : i32", "i32")
            w.line(f"linalg.yield {total} : i32")
        w.line(f"}} -> {ROW}")


@kind("tensors", weight=0.4)
def _transfer(w: Writer) -> None:
    lanes, at = "vector<2xi32>", w.value(SMALL)
    read = w.emit(
        f"vector.transfer_read {w.value(ROW)}[{at}], {w.value('i32')} : {ROW}, {lanes}", lanes
    )
    w.emit(f"vector.transfer_write {w.use(read)}, {w.value(ROW)}[{at}] : {lanes}, {ROW}", ROW)


@kind("tensors", weight=0.4)
def _forall(w: Writer) -> None:
    init, index, shared = w.value(ROW), w.name(), w.name()
    with w.results([ROW]) as result:
        with w.region(
            f"{result}scf.forall ({index}) in (2) shared_outs({shared} = {init}) -> {ROW}"
        ):
            half = w.value(HALF)
            with w.region("scf.forall.in_parallel"):
                w.line(
                    f"tensor.parallel_insert_slice {half} into {shared}[{index}] [2] [2]"
                    f" : {HALF} into {ROW}"
                )
            w.line("}")
        w.line("}")


@kind("tensors", weight=0.5)
def _products(w: Writer) -> None:
    def shape(rows: int, columns: int) -> str:
        return f"tensor<{rows}x{columns}xi32>"

    sizes = [w.choose((2, 1, 3)) for _ in range(w.choose((4, 5)))]
    total, zero = w.value(shape(*sizes[:2])), w.constant("i32", 0)
    for inner, columns in pairwise(sizes[1:]):
        sort, right = shape(sizes[0], columns), w.value(shape(inner, columns))
        start = (
            w.value(sort)
            if w.choose((False, False, True))
            else _filled(w, "tensor.empty()", sort, zero)
        )
        inputs = f"{w.use(total)}, {right} : {shape(sizes[0], inner)}, {shape(inner, columns)}"
        total = w.emit(f"linalg.matmul ins({inputs}) outs({w.use(start)} : {sort}) -> {sort}", sort)


@kind("tensors", weight=0.5)
def _across_the_boundary(w: Writer) -> None:
    buffer = f"memref<4xi32, {_space(w)}>"
    if w.choose((False, True)):
        w.passing(f"bufferization.to_buffer {w.value(ROW)} read_only : {ROW} to {buffer}")
    else:
        w.emit(f"bufferization.to_tensor {w.parameter(buffer)} restrict : {buffer} to {ROW}", ROW)

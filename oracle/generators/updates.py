"""Updates of a few tensors through many views, all in one space, so that writes often conflict."""

from eggcrate.oracle.generators.tensors import HALF, OPEN, ROW, SQUARE
from eggcrate.oracle.writer import SMALL, Writer, kind

_SIZES = {HALF: "2", ROW: "4"}


def _window(w: Writer) -> str:
    if w.choose((False, False, True)):
        one = w.constant("index", 1)
        return f"[{w.passing(f'arith.andi {w.value(SMALL)}, {one} : index')}] [2] [1]"
    return w.choose(("[0] [2] [1]", "[0] [2] [1]", "[1] [2] [1]", "[1] [2] [2]"))


def _any_sort(w: Writer) -> str:
    return w.choose((ROW, ROW, HALF))


@kind("updates")
def _origin(w: Writer) -> None:
    texts = (
        "tensor.empty()",
        "arith.constant dense<[5, 6, 7, 8]>",
        f"tensor.splat {w.value('i32')}",
    )
    w.emit(f"{w.choose(texts)} : {ROW}", ROW)


@kind("updates", weight=2)
def _fill(w: Writer) -> None:
    sort, scalar = _any_sort(w), w.constant("i32", w.choose(range(100, 200)))
    w.emit(f"linalg.fill ins({scalar} : i32) outs({w.value(sort)} : {sort}) -> {sort}", sort)


@kind("updates", weight=3)
def _increment(w: Writer) -> None:
    sort, at = _any_sort(w), w.constant("index", w.choose((0, 1)))
    old = w.passing(f"tensor.extract {w.value(sort)}[{at}] : {sort}")
    new = w.passing(f"arith.addi {old}, {w.constant('i32', w.choose(range(1, 50)))} : i32")
    w.emit(f"tensor.insert {new} into {w.value(sort)}[{at}] : {sort}", sort)


@kind("updates", weight=3)
def _show(w: Writer) -> None:
    sort, at = _any_sort(w), w.constant("index", w.choose((0, 1)))
    w.line(f"vector.print {w.passing(f'tensor.extract {w.value(sort)}[{at}] : {sort}')} : i32")


@kind("updates", weight=1.5)
def _part(w: Writer) -> None:
    w.emit(f"tensor.extract_slice {w.value(ROW)}{_window(w)} : {ROW} to {HALF}", HALF)


@kind("updates", weight=1.5)
def _put(w: Writer) -> None:
    half, row = w.values([HALF, ROW])
    w.emit(f"tensor.insert_slice {half} into {row}{_window(w)} : {HALF} into {ROW}", ROW)


@kind("updates", blocks=1, weight=2)
def _tile(w: Writer) -> None:
    """Take a slice, do anything, and put some slice in its place."""
    row, window = w.value(ROW), _window(w)
    w.emit(f"tensor.extract_slice {row}{window} : {ROW} to {HALF}", HALF)
    half = w.value(HALF)
    w.emit(f"linalg.add ins({half}, {half} : {HALF}, {HALF}) outs({half} : {HALF}) -> {HALF}", HALF)
    w.block(0)
    w.emit(f"tensor.insert_slice {w.value(HALF)} into {row}{window} : {HALF} into {ROW}", ROW)


@kind("updates", weight=0.5)
def _whole(w: Writer) -> None:
    first, second = w.values([ROW, ROW])
    texts = (
        f"tensor.extract_slice {first}[0] [4] [1] : {ROW} to {ROW}",
        f"tensor.insert_slice {first} into {second}[0] [4] [1] : {ROW} into {ROW}",
        f"bufferization.materialize_in_destination {first} in {second} : ({ROW}, {ROW}) -> {ROW}",
        f"arith.subi {first}, {second} : {ROW}",
    )
    w.emit(w.choose(texts), ROW)


@kind("updates", weight=2)
def _mix(w: Writer) -> None:
    """Each operand goes forwards or backwards, and a destination may be read or not."""
    sort, outputs = _any_sort(w), w.choose((1, 1, 2))
    orders = ("d0", "d0", f"{int(_SIZES[sort]) - 1} - d0")
    maps = [w.choose(orders), "d0", w.choose(orders)][: outputs + 1]
    listed = ", ".join(f"affine_map<(d0) -> ({each})>" for each in maps)
    operands = f"ins({w.typed([sort])}) outs({w.typed([sort] * outputs)})"
    traits = f'{{indexing_maps = [{listed}], iterator_types = ["parallel"]}}'
    with w.results([sort] * outputs) as results:
        with w.region(f"{results}linalg.generic {traits} {operands}"):
            elements = [w.name() for _ in maps]
            w.line(f"^bb0({', '.join(f'{each}: i32' for each in elements)}):")
            sums = [
                w.passing(f"arith.addi {elements[0]}, {w.choose(elements)} : i32") for _ in maps
            ]
            w.line(f"linalg.yield {', '.join(sums[:outputs])} : {', '.join(['i32'] * outputs)}")
        w.line(f"}} -> ({', '.join([sort] * outputs)})")


@kind("updates")
def _through_a_square(w: Writer) -> None:
    first, second = (
        w.passing(f"tensor.expand_shape {row} [[0, 1]] output_shape [2, 2] : {ROW} into {SQUARE}")
        for row in w.values([ROW, ROW])
    )
    ins, outs = f"ins({first} : {SQUARE})", f"outs({second} : {SQUARE})"
    way = w.choose(range(3))
    if way == 0:
        w.emit(f"tensor.extract_slice {first}[0, 1] [2, 1] [1, 1] : {SQUARE} to {HALF}", HALF)
        return
    texts = (
        f"linalg.transpose {ins} {outs} permutation = [1, 0]",
        f"linalg.matmul ins({first}, {first} : {SQUARE}, {SQUARE}) {outs} -> {SQUARE}",
    )
    w.emit(f"tensor.collapse_shape {w.passing(texts[way - 1])} [[0, 1]] : {SQUARE} into {ROW}", ROW)


@kind("updates", weight=0.7)
def _open(w: Writer) -> None:
    sort, zero = _any_sort(w), w.constant("index", 0)
    cast = w.passing(f"tensor.cast {w.value(sort)} : {sort} to {OPEN}")
    new = w.passing(f"tensor.insert {w.value('i32')} into {cast}[{zero}] : {OPEN}")
    w.emit(f"tensor.cast {w.choose((new, cast))} : {OPEN} to {sort}", sort)


@kind("updates", weight=0.5)
def _lanes(w: Writer) -> None:
    sort, zero, lanes = _any_sort(w), w.constant("index", 0), "vector<2xi32>"
    read = w.passing(
        f"vector.transfer_read {w.value(ROW)}[{zero}], {w.value('i32')} : {ROW}, {lanes}"
    )
    w.emit(f"vector.transfer_write {read}, {w.value(sort)}[{zero}] : {lanes}, {sort}", sort)


@kind("updates", blocks=1)
def _threads(w: Writer) -> None:
    """A thread sees only its own window of the shared output, so that nothing races."""
    init, index, shared = w.value(ROW), w.name(), w.name()
    window, opening = f"[{index}] [2] [2]", f"scf.forall ({index}) in ({w.choose((2, 1))})"
    with w.results([ROW]) as result:
        with w.region(f"{result}{opening} shared_outs({shared} = {init}) -> {ROW}"):
            w.emit(f"tensor.extract_slice {shared}{window} : {ROW} to {HALF}", HALF)
            w.block(0)
            half = w.value(HALF)
            with w.region("scf.forall.in_parallel"):
                w.line(
                    f"tensor.parallel_insert_slice {half} into {shared}{window} : {HALF} into {ROW}"
                )
            w.line("}")
        w.line("}")

"""Memrefs on the host: allocations, views and accesses."""

from eggcrate.oracle.writer import SMALL, Writer, kind

ROW = "memref<4xi32>"
_ANY = "memref<2xi32, strided<[?], offset: ?>>"


@kind("buffers", weight=2)
def _allocate(w: Writer) -> None:
    buffer = w.emit(f"memref.{w.choose(('alloc', 'alloc', 'alloca'))}() : {ROW}", ROW)
    w.emit(f"linalg.fill ins({w.value('i32')} : i32) outs({buffer} : {ROW})")


@kind("buffers", weight=0.3)
def _free(w: Writer) -> None:
    w.emit(f"memref.dealloc {w.value(ROW)} : {ROW}")


@kind("buffers", weight=0.4)
def _global(w: Writer) -> None:
    w.preamble[f'memref.global "private" @table : {ROW} = dense<[5, 6, 7, 8]>'] = None
    w.emit(f"memref.get_global @table : {ROW}", ROW)


@kind("buffers", weight=3)
def _load(w: Writer) -> None:
    w.emit(f"memref.load {w.value(ROW)}[{w.value(SMALL)}] : {ROW}", "i32")


@kind("buffers", weight=3)
def _store(w: Writer) -> None:
    buffer = w.value(ROW)
    w.emit(f"memref.store {w.value('i32')}, {buffer}[{w.value(SMALL)}] : {ROW}")


@kind("buffers")
def _copy(w: Writer) -> None:
    copy = w.passing(f"memref.alloca() : {ROW}")
    w.emit(f"memref.copy {w.value(ROW)}, {copy} : {ROW} to {ROW}")
    w.function.scope[copy] = ROW


@kind("buffers", weight=2)
def _window(w: Writer) -> None:
    offset, step = w.choose(((0, 1), (2, 1), (1, 2)))
    exact, at = f"memref<2xi32, strided<[{step}], offset: {offset}>>", w.choose((0, 1))
    view = w.passing(f"memref.subview {w.value(ROW)}[{offset}] [2] [{step}] : {ROW} to {exact}")
    if w.choose((False, True)):
        cell = f"memref<1xi32, strided<[{step}], offset: {offset + at * step}>>"
        inner = w.passing(f"memref.subview {view}[{at}] [1] [1] : {exact} to {cell}")
        w.emit(f"affine.load {inner}[0] : {cell}", "i32")
    else:
        loose = w.passing(f"memref.cast {view} : {exact} to {_ANY}")
        w.emit(f"affine.store {w.value('i32')}, {loose}[{at}] : {_ANY}")


@kind("buffers", weight=1.5)
def _there_and_back(w: Writer) -> None:
    square = "memref<2x2xi32>"
    there, back, between = w.choose(
        (
            ("memref.cast {} : {} to {}", "memref.cast {} : {} to {}", "memref<?xi32>"),
            ("memref.memory_space_cast {} : {} to {}",) * 2 + ("memref<4xi32, 1>",),
            (
                "memref.expand_shape {} [[0, 1]] output_shape [2, 2] : {} into {}",
                "memref.collapse_shape {} [[0, 1]] : {} into {}",
                square,
            ),
        )
    )
    view = w.passing(there.format(w.value(ROW), ROW, between))
    if between == square:
        turned = "memref<2x2xi32, strided<[1, 2]>>"
        flipped = w.passing(f"memref.transpose {view} (i, j) -> (j, i) : {square} to {turned}")
        w.emit(f"affine.load {flipped}[0, 1] : {turned}", "i32")
    w.emit(back.format(view, between, ROW), ROW)


@kind("buffers", weight=0.5)
def _parallel_sum(w: Writer) -> None:
    buffer, start, index = w.value(ROW), w.value("i32"), w.name()
    zero, one, four = (w.constant("index", n) for n in (0, 1, 4))
    with w.results(["i32"]) as result:
        with w.region(
            f"{result}scf.parallel ({index}) = ({zero}) to ({four})"
            f" step ({one}) init ({start}) -> i32"
        ):
            with w.region(
                f"scf.reduce({w.emit(f'memref.load {buffer}[{index}] : {ROW}', 'i32')} : i32)"
            ):
                left, right = w.name(), w.name()
                w.line(f"^bb0({left}: i32, {right}: i32):")
                w.line(
                    f"scf.reduce.return {w.emit(f'arith.addi {left}, {right} : i32', 'i32')} : i32"
                )
            w.line("}")
        w.line("}")

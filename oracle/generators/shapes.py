"""Memrefs and tensors whose sizes, spaces and storage their types do not tell."""

from collections.abc import Callable

from eggcrate.oracle.writer import SMALL, Kind, Writer

OPEN, FAR, EIGHT, FOUR = (f"memref<{each}>" for each in ("?xi32", "?xi32, 1", "8xi32", "4xi32"))
STRIDED, GRID = "memref<?xi32, strided<[?], offset: ?>>", "memref<?x?xi32>"
MEMREFS = (OPEN, OPEN, STRIDED, FAR, EIGHT, FOUR, GRID)
TENSOR = "tensor<?xi32>"
SHAPES: dict[str, Kind] = {}


def _shape(theme: str, weight: float = 1) -> Callable[[Callable[[Writer], object]], object]:
    return lambda write: SHAPES.setdefault(
        f"{theme}.{write.__name__.strip('_')}", Kind(write, theme, weight=weight)
    )


def _size(w: Writer) -> str:
    return (
        w.constant("index", w.choose((4, 8, 2, 1, 3, 0))) if w.choose((1, 1, 0)) else w.value(SMALL)
    )


def _dim(w: Writer, value: str, sort: str, axis: int = 0) -> str:
    return w.emit(f"{sort[:6]}.dim {value}, {w.constant('index', axis)} : {sort}", "index")


def _half(w: Writer, value: str, sort: str) -> tuple[str, str]:
    """Return the offset and the size of one half."""
    size = w.emit(f"arith.divui {_dim(w, value, sort)}, {w.constant('index', 2)} : index", "index")
    return size if w.choose((False, True)) else w.constant("index", 0), size


def allocate(w: Writer, sort: str) -> str:
    if sort == STRIDED:
        return w.emit(f"memref.cast {allocate(w, OPEN)} : {OPEN} to {sort}", sort)
    sizes = ", ".join(_size(w) for _ in range(sort.count("?")))
    return w.emit(f"memref.{w.choose(('alloc', 'alloc', 'alloca'))}({sizes}) : {sort}", sort)


@_shape("memrefs", 3)
def _allocate(w: Writer) -> None:
    allocate(w, w.choose(MEMREFS))


@_shape("memrefs")
def _global(w: Writer) -> None:
    name, sort = w.choose((("@four", FOUR), ("@eight", EIGHT), ("@other", FOUR)))
    w.preamble[f'memref.global "private" {name} : {sort} = dense<0>'] = None
    w.emit(f"memref.get_global {name} : {sort}", sort)


@_shape("memrefs", 2)
def _cast(w: Writer) -> None:
    old, new = w.choose(((FOUR, OPEN), (EIGHT, OPEN), (OPEN, STRIDED), (EIGHT, STRIDED)))
    w.emit(f"memref.cast {w.value(old)} : {old} to {new}", new)


@_shape("memrefs", 1.5)
def _other_space(w: Writer) -> None:
    old, new = w.choose(((OPEN, FAR), (FAR, OPEN), (FAR, "memref<?xi32, 2>")))
    w.emit(f"memref.memory_space_cast {w.value(old)} : {old} to {new}", new)


@_shape("memrefs", 2)
def _window(w: Writer) -> None:
    source, windows = w.value(EIGHT), ((0, 4, 1), (4, 4, 1), (2, 4, 1), (0, 8, 1), (1, 3, 2))
    for _ in range(w.choose((1, 2))):
        offset, size, step = w.choose(windows)
        exact = f"memref<{size}xi32, strided<[{step}], offset: {offset}>>"
        text = f"memref.subview {source}[{offset}] [{size}] [{step}] : {EIGHT} to {exact}"
        w.emit(f"memref.cast {w.emit(text, exact)} : {exact} to {STRIDED}", STRIDED)


@_shape("memrefs")
def _halve(w: Writer) -> None:
    sort = w.choose((OPEN, STRIDED))
    source, one = w.value(sort), w.constant("index", 1)
    offset, size = _half(w, source, sort)
    w.emit(f"memref.subview {source}[{offset}] [{size}] [{one}] : {sort} to {STRIDED}", STRIDED)


@_shape("memrefs", 1.5)
def _reshape(w: Writer) -> None:
    turned = "memref<?x?xi32, strided<[1, ?]>>"
    text, old, new = w.choose(
        (
            ("collapse_shape {} [[0, 1]] : {} into {}", GRID, OPEN),
            ("expand_shape {} [[0, 1]] output_shape [2, 4] : {} into {}", EIGHT, "memref<2x4xi32>"),
            ("transpose {} (i, j) -> (j, i) : {} to {}", GRID, turned),
            (
                "reinterpret_cast {} to offset: [0], sizes: [4], strides: [1] : {} to {}",
                EIGHT,
                FOUR,
            ),
        )
    )
    w.emit(f"memref.{text.format(w.value(old), old, new)}", new)


@_shape("memrefs")
def _copy(w: Writer) -> None:
    if w.choose((False, True)):
        w.emit(f"bufferization.clone {w.value(OPEN)} : {OPEN} to {OPEN}", OPEN)
    else:
        w.emit(f"memref.realloc {allocate(w, OPEN)}({_size(w)}) : {OPEN} to {OPEN}", OPEN)


@_shape("memrefs", 1.5)
def _measure(w: Writer) -> None:
    sort = w.choose(MEMREFS)
    _dim(w, w.value(sort), sort, w.choose((0, 1)) * (sort == GRID))


@_shape("memrefs", 2)
def _access(w: Writer) -> None:
    sort = w.choose((FOUR, EIGHT))
    buffer, way = w.value(sort), w.choose(range(3))
    if way == 0:
        w.emit(f"memref.load {buffer}[{w.value(SMALL)}] : {sort}", "i32")
    elif way == 1:
        w.emit(f"memref.store {w.value('i32')}, {buffer}[{w.value(SMALL)}] : {sort}")
    else:
        w.emit(f"linalg.fill ins({w.value('i32')} : i32) outs({buffer} : {sort})")


@_shape("tensors", 4)
def _open_tensor(w: Writer) -> None:
    empty = w.emit(f"tensor.empty({_size(w)}) : {TENSOR}", TENSOR)
    w.emit(f"linalg.fill ins({w.value('i32')} : i32) outs({empty} : {TENSOR}) -> {TENSOR}", TENSOR)


@_shape("tensors", 3)
def _resize_tensor(w: Writer) -> None:
    source = w.value(TENSOR)
    if w.choose((False, True)):
        offset, size = _half(w, source, TENSOR)
        w.emit(
            f"tensor.extract_slice {source}[{offset}] [{size}] [1] : {TENSOR} to {TENSOR}", TENSOR
        )
    else:
        operands = f"{source}, {w.value(TENSOR)} : ({TENSOR}, {TENSOR})"
        w.emit(f"tensor.concat dim(0) {operands} -> {TENSOR}", TENSOR)


@_shape("tensors")
def _measure_tensor(w: Writer) -> None:
    _dim(w, w.value(TENSOR), TENSOR)

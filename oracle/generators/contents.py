"""Buffers and tensors that are written in part or not at all, then copied and read."""

from eggcrate.oracle.writer import SMALL, SOURCES, Writer, kind

_ROW, _TENSOR = "memref<4xi32>", "tensor<4xi32>"
BUFFER, TENSOR = f"{_ROW} on the heap", f"{_TENSOR} on the heap"


def _half(w: Writer, buffer: str) -> tuple[str, str]:
    offset = w.choose((0, 2))
    of = f"memref<2xi32, strided<[1], offset: {offset}>>"
    return w.passing(f"memref.subview {buffer}[{offset}] [2] [1] : {_ROW} to {of}"), of


def _number(w: Writer) -> str:
    return w.passing("arith.constant 7 : i32")


def _cell(w: Writer) -> str:
    number = w.choose((0, 3, 1, None))
    return w.value(SMALL) if number is None else w.passing(f"arith.constant {number} : index")


def _use(w: Writer, value: str) -> None:
    """To store a value is to copy it."""
    use = w.choose(("print", "compute", "store", "print", ""))
    if use == "compute":
        value = w.passing(f"arith.addi {value}, {_number(w)} : i32")
    if use == "store":
        w.line(f"memref.store {value}, {w.value(BUFFER)}[{_cell(w)}] : {_ROW}")
    elif use:
        w.line(f"vector.print {value} : i32")


@kind("contents", weight=1.5)
def _allocate(w: Writer) -> str:
    return w.emit(f"memref.alloc() : {_ROW}", BUFFER)


@kind("contents")
def _empty(w: Writer) -> str:
    return w.emit(
        w.choose(("tensor.empty", "bufferization.alloc_tensor")) + f"() : {_TENSOR}", TENSOR
    )


@kind("contents", weight=4)
def _write(w: Writer) -> None:
    form, buffer, number = w.choose(("all", "cell", "half", "loop")), w.value(BUFFER), _number(w)
    if form == "cell":
        w.line(f"memref.store {number}, {buffer}[{_cell(w)}] : {_ROW}")
    elif form == "loop":
        counter = w.name()
        with w.region(f"affine.for {counter} = 0 to {w.choose((4, 2, 0))}"):
            w.line(f"affine.store {number}, {buffer}[{counter}] : {_ROW}")
        w.line("}")
    else:
        view, of = _half(w, buffer) if form == "half" else (buffer, _ROW)
        w.line(f"linalg.fill ins({number} : i32) outs({view} : {of})")


@kind("contents")
def _copy(w: Writer) -> None:
    source, target = w.value(BUFFER), w.passing(f"memref.alloc() : {_ROW}")
    if w.choose((False, True)):
        w.line(f"linalg.copy ins({source} : {_ROW}) outs({target} : {_ROW})")
    else:
        w.line(f"memref.copy {source}, {target} : {_ROW} to {_ROW}")
    w.function.scope[target] = BUFFER


@kind("contents", weight=4)
def _read(w: Writer) -> None:
    buffer = w.value(BUFFER)
    if w.choose((False, False, True)):
        view, of = _half(w, buffer)
        _use(w, w.passing(f"affine.load {view}[{w.choose((0, 1))}] : {of}"))
    else:
        _use(w, w.passing(f"memref.load {buffer}[{_cell(w)}] : {_ROW}"))


@kind("contents", weight=2)
def _update(w: Writer) -> None:
    form, tensor = w.choose(("fill", "insert", "add")), w.value(TENSOR)
    if form == "insert":
        w.emit(f"tensor.insert {_number(w)} into {tensor}[{_cell(w)}] : {_TENSOR}", TENSOR)
        return
    inputs = f"{_number(w)} : i32" if form == "fill" else w.typed([TENSOR] * 2)
    w.emit(f"linalg.{form} ins({inputs}) outs({tensor} : {_TENSOR}) -> {_TENSOR}", TENSOR)


@kind("contents", weight=2)
def _extract(w: Writer) -> None:
    _use(w, w.passing(f"tensor.extract {w.value(TENSOR)}[{_cell(w)}] : {_TENSOR}"))


@kind("contents", weight=1.5)
def _scratch_in_a_loop(w: Writer) -> None:
    trips, is_scoped = w.choose((2, 1, 3, 0)), w.choose((False, False, True))
    with w.region(f"affine.for {w.name()} = 0 to {trips}"):
        with w.region("memref.alloca_scope") if is_scoped else w.scope():
            cell = w.passing("memref.alloca() : memref<i32>")
            if w.choose((True, True, False)):
                w.line(f"memref.store {_number(w)}, {cell}[] : memref<i32>")
            w.line(f"vector.print {w.passing(f'memref.load {cell}[] : memref<i32>')} : i32")
        if is_scoped:
            w.line("}")
    w.line("}")


SOURCES[BUFFER], SOURCES[TENSOR] = _allocate, _empty

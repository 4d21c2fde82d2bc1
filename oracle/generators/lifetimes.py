"""Buffers that meet in joins, with and without frees. What they hold is printed, so it counts."""

from eggcrate.oracle.generators.buffers import ROW
from eggcrate.oracle.writer import ENTRY, SMALL, SOURCES, Writer, kind, types_of

HELD = f"{ROW} on the heap or elsewhere"
_PART_TYPE = "memref<2xi32, strided<[?], offset: ?>>"
_PART = f"{_PART_TYPE} on the heap or elsewhere"


def _filled(w: Writer, allocation: str) -> str:
    buffer = w.emit(f"{allocation}() : {ROW}", HELD)
    number = w.passing(f"arith.constant {buffer[2:]} : i32")
    w.emit(f"linalg.fill ins({number} : i32) outs({buffer} : {ROW})")
    return buffer


def _print(w: Writer, buffer: str, of: str = ROW) -> None:
    w.emit(f"vector.print {w.passing(f'affine.load {buffer}[1] : {of}')} : i32")


@kind("lifetimes", weight=5)
def _allocate(w: Writer) -> str:
    return _filled(w, "memref.alloc")


@kind("lifetimes", weight=0.6)
def _on_stack(w: Writer) -> None:
    _filled(
        w, "memref.alloca" if w.function.name == ENTRY or not w.choose(range(4)) else "memref.alloc"
    )


@kind("lifetimes", weight=0.6)
def _global(w: Writer) -> None:
    w.preamble[f'memref.global "private" @kept : {ROW} = dense<[1, 2, 3, 4]>'] = None
    w.emit(f"memref.get_global @kept : {ROW}", HELD)


@kind("lifetimes", weight=0.5)
def _given(w: Writer) -> None:
    w.parameter(HELD)


@kind("lifetimes", weight=3)
def _show(w: Writer) -> None:
    _print(w, w.value(HELD))


@kind("lifetimes", weight=1)
def _add_to(w: Writer) -> None:
    source, target = w.values([HELD, HELD])
    parts = (w.passing(f"affine.load {each}[1] : {ROW}") for each in (source, target))
    total = w.passing(f"arith.addi {', '.join(parts)} : i32")
    w.emit(f"affine.store {total}, {target}[1] : {ROW}")


@kind("lifetimes")
def _view(w: Writer) -> None:
    view = w.passing(f"memref.cast {w.value(HELD)} : {ROW} to memref<?xi32>")
    w.emit(f"memref.cast {view} : memref<?xi32> to {ROW}", HELD)


@kind("lifetimes", weight=0.6)
def _part(w: Writer) -> str:
    buffer, offset = w.value(HELD), w.choose((0, 1, 2))
    at, step = (w.passing(f"arith.constant {number} : index") for number in (offset, 1))
    return w.emit(f"memref.subview {buffer}[{at}] [2] [{step}] : {ROW} to {_PART_TYPE}", _PART)


@kind("lifetimes", weight=0.6)
def _show_part(w: Writer) -> None:
    _print(w, w.value(_PART), _PART_TYPE)


@kind("lifetimes", blocks=1, weight=0.4)
def _scoped(w: Writer) -> None:
    with w.results([HELD]) as result:
        with w.region(f"{result}memref.alloca_scope -> ({ROW})"):
            w.block(0)
            w.line(f"memref.alloca_scope.return {w.typed([HELD])}")
        w.line("}")


@kind("lifetimes", blocks=1, weight=0.6)
def _in_threads(w: Writer) -> None:
    """One thread, so that the order of what is printed is certain."""
    if w.choose((True, False)):
        opening = f"scf.forall ({w.name()}) in (1)"
    else:
        zero, one = (w.passing(f"arith.constant {number} : index") for number in (0, 1))
        opening = f"scf.parallel ({w.name()}) = ({zero}) to ({one}) step ({one})"
    with w.region(opening):
        w.block(0)
    w.line("}")


@kind("lifetimes", blocks=1, weight=2)
def _replace_in_loop(w: Writer) -> None:
    """Each round may hand on a new buffer in place of the first, which moves up."""
    bounds = [w.passing(f"arith.constant {number} : index") for number in (0, 1)]
    trips, inits, names = w.value(SMALL), w.values([HELD, HELD]), [w.name() for _ in range(3)]
    carried = ", ".join(f"{name} = {init}" for name, init in zip(names[1:], inits, strict=True))
    header = f"scf.for {names[0]} = {bounds[0]} to {trips} step {bounds[1]} iter_args({carried})"
    with w.results([HELD, HELD]) as results:
        with w.region(f"{results}{header} -> ({types_of([HELD, HELD])})"):
            w.function.scope.update(dict.fromkeys(names[1:], HELD))
            _allocate(w)
            w.block(0)
            _print(w, names[1])
            w.line(f"scf.yield {w.choose(names[:0:-1])}, {w.value(HELD)} : {ROW}, {ROW}")
        w.line("}")


@kind("lifetimes", blocks=1, weight=0.5)
def _return_early(w: Writer) -> None:
    function = w.function
    if function.name == ENTRY or function.depth > 1:
        return
    function.results = function.results or [HELD]
    early, late = w.name("^b"), w.name("^b")
    w.line(f"cf.cond_br {w.value('i1')}, {early}, {late}")
    with w.scope():
        w.line(f"{early}:")
        w.block(0)
        w.line(f"return {w.typed(function.results)}")
    w.line(f"{late}:")


SOURCES[HELD] = _allocate
SOURCES[_PART] = _part


# Frees, right and wrong. The theme "frees" has all the kinds above too.


def _release(w: Writer, buffer: str, deallocator: str = "memref.dealloc") -> None:
    w.emit(f"{deallocator} {buffer} : {ROW}")
    if w.choose((True, True, True, False)):
        w.function.scope.pop(buffer, None)


@kind("frees", weight=3)
def _free(w: Writer) -> None:
    _release(w, w.value(HELD))


@kind("frees", weight=1.5)
def _free_if(w: Writer) -> None:
    condition, buffer = w.value("i1"), w.value(HELD)
    with w.region(f"scf.if {condition}"):
        _release(w, buffer)
    w.line("}")
    if ending := w.choose((None, _print, _release)):
        with w.region(f"scf.if {condition} {{}} else"):
            ending(w, buffer)
        w.line("}")
    w.function.scope.pop(buffer, None)


@kind("frees", weight=0.7)
def _read_as_a_tensor(w: Writer) -> None:
    """A free may come between."""
    buffer, of = w.value(HELD), "tensor<4xi32>"
    tensor = w.passing(f"bufferization.to_tensor {buffer} : {ROW} to {of}")
    w.choose((lambda w: None, _free, _free_if))(w)
    one = w.passing("arith.constant 1 : index")
    w.emit(f"vector.print {w.passing(f'tensor.extract {tensor}[{one}] : {of}')} : i32")


@kind("frees", weight=0.7)
def _grow(w: Writer) -> None:
    buffer = w.value(HELD)
    w.emit(f"memref.realloc {buffer} : {ROW} to {ROW}", HELD)
    w.function.scope.pop(buffer, None)


@kind("frees", weight=0.7)
def _shared(w: Writer) -> None:
    buffer = _filled(w, "gpu.alloc host_shared ")
    if w.choose((False, False, True)):
        _release(w, w.choose((buffer, w.value(HELD))), "gpu.dealloc")


@kind("frees", weight=0.2)
def _stash(w: Writer) -> None:
    slot = w.passing(f"memref.alloca() : memref<{ROW}>")
    w.emit(f"memref.store {w.value(HELD)}, {slot}[] : memref<{ROW}>")
    w.emit(f"memref.load {slot}[] : memref<{ROW}>", HELD)

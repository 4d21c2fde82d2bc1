"""Work on GPUs: several queues and devices, tokens, and buffers."""

from eggcrate.oracle.writer import SOURCES, Writer, kind

QUEUE, TOKEN = "!gpu.queue", "!gpu.async.token"
_ROW = "memref<4xi32>"
BUFFER = f"{_ROW} on a device"
_KERNEL = f"""gpu.module @kernels {{
  gpu.func @double(%data: {_ROW}) kernel {{
    %lane = gpu.thread_id x
    %old = memref.load %data[%lane] : {_ROW}
    %new = arith.addi %old, %old : i32
    memref.store %new, %data[%lane] : {_ROW}
    gpu.return
  }}
}}"""


def _manner(w: Writer, is_async: bool | None = None) -> tuple[str, str, list[str]]:
    """Return what stands before and after the operands of some work, and its token's sort."""
    is_async = w.choose((False, True, True)) if is_async is None else is_async
    tokens = w.values([TOKEN] * w.choose((0, 1, 1, 0, 2)))
    before = " async" * is_async + f" [{', '.join(tokens)}]" * bool(tokens)
    after = f" queue {w.value(QUEUE)}" if w.choose((False, True, False)) else ""
    return before, after, [TOKEN] * is_async


@kind("queues", weight=2)
def _create(w: Writer) -> str:
    return w.emit(
        "gpu.create_queue" + w.choose(("", ' "gpu:1"', ' "gpu:0"', ' "gpu:1"', ' "gpu:2"')), QUEUE
    )


@kind("queues", weight=0.7)
def _destroy(w: Writer) -> None:
    w.emit(f"gpu.destroy_queue {w.value(QUEUE)}")


@kind("queues", weight=0.4)
def _set_device(w: Writer) -> None:
    w.emit(f"gpu.set_default_device {w.constant('i32', w.choose((1, 0, 2)))}")


@kind("queues", weight=3)
def _allocate(w: Writer) -> None:
    before, after, token = _manner(w)
    w.emit(f"gpu.alloc{before} (){after} : {_ROW}", BUFFER, *token)


@kind("queues", weight=2)
def _wait(w: Writer) -> None:
    before, after, token = _manner(w)
    w.emit(f"gpu.wait{before}{after}", *token)


@kind("queues", weight=3)
def _fill(w: Writer) -> None:
    before, after, token = _manner(w)
    w.emit(f"gpu.memset{before} {w.value(BUFFER)}, {w.value('i32')}{after} : {_ROW}, i32", *token)


@kind("queues", weight=2)
def _copy(w: Writer) -> None:
    before, after, token = _manner(w)
    ends = w.values(w.choose(([_ROW, BUFFER], [BUFFER, _ROW], [BUFFER, BUFFER])))
    w.emit(f"gpu.memcpy{before} {', '.join(ends)}{after} : {_ROW}, {_ROW}", *token)


@kind("queues", weight=0.4)
def _free(w: Writer) -> None:
    before, after, token = _manner(w)
    w.emit(f"gpu.dealloc{before} {w.value(BUFFER)}{after} : {_ROW}", *token)


@kind("queues", weight=0.7)
def _view(w: Writer) -> None:
    w.emit(f"memref.subview {w.value(BUFFER)}[0] [4] [1] : {_ROW} to {_ROW}", BUFFER)


@kind("queues")
def _launch_a_function(w: Writer) -> None:
    w.preamble[_KERNEL] = None
    (before, after, token), one, four = _manner(w), w.constant("index", 1), w.constant("index", 4)
    sizes = f"blocks in ({one}, {one}, {one}) threads in ({four}, {one}, {one})"
    w.emit(
        f"gpu.launch_func{before} @kernels::@double {sizes}{after}"
        f" args({w.value(BUFFER)} : {_ROW})",
        *token,
    )


@kind("queues", weight=0.6)
def _launch(w: Writer) -> None:
    (before, _, token), one = _manner(w), w.constant("index", 1)
    buffer, scalar = w.value(BUFFER), w.value("i32")
    ids = [[w.name() for _ in range(3)] for _ in range(2)]
    sizes = (
        f"({', '.join(each)}) in ({', '.join(f'{w.name()} = {one}' for _ in each)})" for each in ids
    )
    with w.results(token) as result:
        with w.region("{}gpu.launch{} blocks{} threads{}".format(result, before, *sizes)):
            w.line(f"memref.store {scalar}, {buffer}[{ids[1][0]}] : {_ROW}")
            w.line("gpu.terminator")
        w.line("}")


def _queue_clause(w: Writer) -> str:
    return f" queue {w.value(QUEUE)}" if w.choose((True, False, True)) else ""


SOURCES[QUEUE] = _create
SOURCES[TOKEN] = lambda w: w.emit(f"gpu.wait async{_queue_clause(w)}", TOKEN)
SOURCES[BUFFER] = lambda w: w.emit(f"gpu.alloc (){_queue_clause(w)} : {_ROW}", BUFFER)

"""Work that runs beside the host, and kernels, on memory of every kind."""

from eggcrate.oracle.generators.queues import TOKEN
from eggcrate.oracle.writer import SMALL, SOURCES, Writer, kind

TASK = "!async.token"
_ROW, _HALF_TYPE = "memref<4xi32>", "memref<2xi32, strided<[?], offset: ?>>"
ANYWHERE, _HALF, ON_HOST = f"{_ROW} on any side", f"{_HALF_TYPE} on any side", f"{_ROW} on the host"
_KERNELS = f"""gpu.module @movers {{
  gpu.func @add(%from: {_ROW}, %to: {_ROW}) kernel {{
    %lane = gpu.thread_id x
    %a = memref.load %from[%lane] : {_ROW}
    %b = memref.load %to[%lane] : {_ROW}
    %sum = arith.addi %a, %b : i32
    memref.store %sum, %to[%lane] : {_ROW}
    gpu.return
  }}
  gpu.func @move(%from: {_ROW}, %to: {_ROW}) kernel {{
    %lane = gpu.thread_id x
    %view = memref.cast %to : {_ROW} to memref<?xi32>
    %a = memref.load %from[%lane] : {_ROW}
    memref.store %a, %view[%lane] : memref<?xi32>
    gpu.return
  }}
  gpu.func @peek(%from: {_ROW}, %unused: {_ROW}) kernel {{
    %lane = gpu.thread_id x
    %a = memref.load %from[%lane] : {_ROW}
    gpu.return
  }}
}}"""


def _manner(w: Writer, is_async: bool) -> tuple[str, list[str]]:
    tokens = w.values([TOKEN] * w.choose((1, 1, 1, 0, 2))) if is_async else []
    if is_async and w.choose((True, True, True, False)):
        return " async" + f" [{', '.join(tokens)}]" * bool(tokens), [TOKEN]
    return f" [{', '.join(tokens)}]" * bool(tokens), []


def _piece(w: Writer, whole: str) -> tuple[str, str, int]:
    """Pick a buffer or half of one, with its type and size."""
    if w.choose((True, True, False)):
        return w.value(whole), _ROW, 4
    return w.value(_HALF) if whole == ANYWHERE else w.use(_half_of(w, whole)), _HALF_TYPE, 2


def _half_of(w: Writer, whole: str) -> str:
    buffer, (offset, stride) = w.value(whole), w.choose(((0, 1), (2, 1), (1, 1), (0, 2), (1, 2)))
    at, by = (w.constant("index", number) for number in (offset, stride))
    text = f"memref.subview {buffer}[{at}] [2] [{by}] : {_ROW} to {_HALF_TYPE}"
    return w.emit(text, _HALF) if whole == ANYWHERE else w.passing(text)


def _touch(w: Writer, whole: str) -> None:
    buffer, of, size = _piece(w, whole)
    index = (
        w.value(SMALL) if size == 4 and w.choose((0, 1)) else w.constant("index", w.choose((0, 1)))
    )
    if w.choose((True, False)):
        w.emit(f"memref.load {buffer}[{index}] : {of}", "i32")
    else:
        w.emit(f"memref.store {w.value('i32')}, {buffer}[{index}] : {of}")


def _launch_function(w: Writer, whole: str, is_async: bool) -> None:
    w.preamble[_KERNELS] = None
    (before, token), one, four = (
        _manner(w, is_async),
        w.constant("index", 1),
        w.constant("index", 4),
    )
    buffers = ", ".join(f"{each} : {_ROW}" for each in w.values([whole, whole]))
    w.emit(
        f"gpu.launch_func{before} @movers::@{w.choose(('move', 'add', 'peek'))}"
        f" blocks in ({one}, {one}, {one}) threads in ({four}, {one}, {one}) args({buffers})",
        *token,
    )


def _launch_region(w: Writer, whole: str, is_async: bool) -> None:
    (before, token), one = _manner(w, is_async), w.constant("index", 1)
    (source, source_type, _), (target, target_type, _) = _piece(w, whole), _piece(w, whole)
    scalar, lanes = w.value("i32"), w.constant("index", w.choose((2, 1)))
    ids = [w.name() for _ in range(6)]
    sizes = [f"{w.name()} = {size}" for size in (one, one, one, lanes, one, one)]
    grid = "blocks({}, {}, {}) in ({}, {}, {})".format(*ids[:3], *sizes[:3])
    block = "threads({}, {}, {}) in ({}, {}, {})".format(*ids[3:], *sizes[3:])
    with w.results(token) as result:
        with w.region(f"{result}gpu.launch{before} {grid} {block}"):
            if w.choose((True, False)):
                loaded = w.passing(f"memref.load {source}[{ids[3]}] : {source_type}")
                scalar = w.passing(f"arith.addi {loaded}, {scalar} : i32")
            w.line(f"memref.store {scalar}, {target}[{ids[3]}] : {target_type}")
            w.line("gpu.terminator")
        w.line("}")


def _fill(w: Writer, whole: str, is_async: bool) -> None:
    (before, token), (buffer, of, _) = _manner(w, is_async), _piece(w, whole)
    w.emit(f"gpu.memset{before} {buffer}, {w.value('i32')} : {of}, i32", *token)


def _copy(w: Writer, whole: str, is_async: bool) -> None:
    before, token = _manner(w, is_async)
    w.emit(f"gpu.memcpy{before} {', '.join(w.values([whole, whole]))} : {_ROW}, {_ROW}", *token)


@kind("order", weight=2)
def _allocate(w: Writer) -> str:
    forms = ("gpu.alloc host_shared ()", "memref.alloc()", "gpu.alloc ()", "memref.alloca()")
    return w.emit(f"{w.choose((forms[0], *forms))} : {_ROW}", ANYWHERE)


@kind("order", weight=0.5)
def _allocate_later(w: Writer) -> None:
    before, token = _manner(w, True)
    w.emit(f"gpu.alloc{before} () : {_ROW}", ANYWHERE, *token)


@kind("order", weight=0.3)
def _global(w: Writer) -> None:
    w.preamble[f'memref.global "private" @board : {_ROW} = dense<1>'] = None
    w.emit(f"memref.get_global @board : {_ROW}", ANYWHERE)


@kind("order", weight=0.5)
def _register(w: Writer) -> None:
    unranked = w.passing(f"memref.cast {w.value(ANYWHERE)} : {_ROW} to memref<*xi32>")
    action = w.choose(("register", "register", "unregister"))
    w.emit(f"gpu.host_{action} {unranked} : memref<*xi32>")


@kind("order", weight=0.3)
def _free(w: Writer) -> None:
    before, token = _manner(w, True)
    w.emit(f"gpu.dealloc{before} {w.value(ANYWHERE)} : {_ROW}", *token)


@kind("order", weight=2)
def _wait(w: Writer) -> None:
    tokens = ", ".join(w.values([TOKEN] * w.choose((1, 2))))
    is_async = w.choose((False, True))
    w.emit(f"gpu.wait{' async' * is_async} [{tokens}]", *[TOKEN] * is_async)


@kind("order", weight=6)
def _submit(w: Writer) -> None:
    w.choose((_fill, _fill, _copy, _launch_function, _launch_region))(w, ANYWHERE, True)


@kind("order", weight=3)
def _access(w: Writer) -> None:
    _touch(w, ANYWHERE)


@kind("order", blocks=1, weight=1.5)
def _execute(w: Writer) -> None:
    tokens = w.values([TASK] * w.choose((0, 1)))
    with w.results([TASK]) as result:
        with w.region(f"{result}async.execute" + f" [{', '.join(tokens)}]" * bool(tokens)):
            w.block(0)
            _touch(w, ANYWHERE)
            w.line("async.yield")
        w.line("}")


@kind("order", weight=1.2)
def _await(w: Writer) -> None:
    tasks = w.values([TASK] * w.choose((1, 1, 2)))
    if len(tasks) == 1:
        w.emit(f"async.await {tasks[0]} : {TASK}")
        return
    group = w.passing(f"async.create_group {w.constant('index', 2)} : !async.group")
    for task in tasks:
        w.passing(f"async.add_to_group {task}, {group} : {TASK}")
    w.emit(f"async.await_all {group}")


def _idle_task(w: Writer) -> str:
    return w.emit("async.execute { async.yield }", TASK)


# Kernels on host memory, with few races: the input of --insert-gpu-allocs.


@kind("kernels", weight=2)
def _allocate_on_host(w: Writer) -> str:
    is_stack = w.function.name == "f" and w.function.depth == 1 and w.choose((False, False, True))
    buffer = w.emit(f"memref.alloc{'a' * is_stack}() : {_ROW}", ON_HOST)
    if w.choose((True, True, False)):
        w.emit(f"linalg.fill ins({w.value('i32')} : i32) outs({buffer} : {_ROW})")
    return buffer


@kind("kernels", weight=6)
def _run(w: Writer) -> None:
    w.choose((_launch_function, _launch_region) * 2 + (_fill, _copy))(w, ON_HOST, False)


@kind("kernels", weight=1)
def _run_two(w: Writer) -> None:
    with w.scope():
        before = set(w.function.scope)
        for _ in range(2):
            w.choose((_launch_function, _launch_region, _copy))(w, ON_HOST, True)
        tokens = [n for n, sort in w.function.scope.items() if sort == TOKEN and n not in before]
        if tokens:
            w.emit(f"gpu.wait [{', '.join(tokens)}]")


@kind("kernels", weight=4)
def _use_on_host(w: Writer) -> None:
    _touch(w, ON_HOST)


@kind("kernels", weight=2)
def _show(w: Writer) -> None:
    buffer, zero = w.value(ON_HOST), w.constant("index", 0)
    w.emit(f"vector.load {buffer}[{zero}] : {_ROW}, vector<4xi32>", "vector<4xi32>")


@kind("kernels", weight=0.3)
def _free_on_host(w: Writer) -> None:
    buffer = w.value(ON_HOST)
    w.emit(f"memref.dealloc {buffer} : {_ROW}")
    w.function.scope.pop(buffer, None)


SOURCES[ANYWHERE] = _allocate
SOURCES[ON_HOST] = _allocate_on_host
SOURCES[_HALF] = lambda w: _half_of(w, ANYWHERE)
SOURCES[TASK] = _idle_task

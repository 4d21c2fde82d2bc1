"""Kernels and parallel loops, whose threads touch cells of their own and of their neighbours."""

from collections.abc import Iterator, Sequence

from eggcrate.oracle.recipes import LARGEST_PICK
from eggcrate.oracle.writer import Writer, kind

_CELLS = "memref<16xi32>"
_TILE = "memref<16xi32, #gpu.address_space<workgroup>>"
_OWN = "memref<16xi32, #gpu.address_space<private>>"
_STEPS = 5
# Of the thread, its block and the round of a loop. The first is the thread's own cell.
_SUBSCRIPTS = ["t + b * 4", "t", "t + b * 4", "t + 1", "0", "3 - t", "t * 2", "t floordiv 2"]
_SUBSCRIPTS += ["(t + 1) mod 4", "t + r * 4", "t + 4 - r * 4", "t + r", "t + 8", "b"]
_GUARDS = (None, None, None, ("eq", 0), ("ult", 2), ("uge", 2))


def _steps(
    w: Writer, thread: str, block: str, buffers: Sequence[tuple[str, str]], has_barriers: bool
) -> Iterator[str]:
    """Yield the lines of a body. Each thread stores numbers that no other does."""
    zero, one, two, turn = (w.name() for _ in range(4))
    yield from (f"{name} = arith.constant {n} : index" for n, name in enumerate((zero, one, two)))
    has_rounds = w.choose((False, False, True))
    if has_rounds:
        yield f"scf.for {turn} = {zero} to {two} step {one} {{"
    ids = f"({thread}, {block}, {turn if has_rounds else zero})"
    for number in range(_STEPS):
        what, where = (w.choose(range(LARGEST_PICK + 1)) for _ in range(2))
        action = ("", "store", "load", "barrier", "store", "load", "barrier", "atomic")[what % 8]
        if action == "barrier" and has_barriers:
            yield "gpu.barrier"
        if action in ("", "barrier"):
            continue
        (buffer, of), guard = buffers[what // 8 % len(buffers)], _GUARDS[where // 16 % len(_GUARDS)]
        at, wide, value, limit, holds = (w.name() for _ in range(5))
        subscript = _SUBSCRIPTS[where % len(_SUBSCRIPTS)]
        yield f"{at} = affine.apply affine_map<(t, b, r) -> ({subscript})>{ids}"
        if action != "load":
            unique = f"t + b * 4 + r * 8 + {100 * (number + 1)}"
            yield f"{wide} = affine.apply affine_map<(t, b, r) -> ({unique})>{ids}"
            yield f"{value} = arith.index_cast {wide} : index to i32"
        if guard:
            yield f"{limit} = arith.constant {guard[1]} : index"
            yield f"{holds} = arith.cmpi {guard[0]}, {thread}, {limit} : index"
            yield f"scf.if {holds} {{"
        yield {
            "store": f"memref.store {value}, {buffer}[{at}] : {of}",
            "load": f"{value} = memref.load {buffer}[{at}] : {of}",
            "atomic": f"{w.name()} = memref.atomic_rmw addi {value}, {buffer}[{at}]"
            f" : (i32, {of}) -> i32",
        }[action]
        yield from ["}"] * bool(guard)
    yield from ["}"] * has_rounds


def _indented(lines: Iterator[str]) -> Iterator[str]:
    depth = 1
    for line in lines:
        depth -= line == "}"
        yield "  " * depth + line
        depth += line.endswith("{")


def _body(w: Writer, opening: str, lines: Iterator[str], terminator: str = "") -> None:
    for line in (f"{opening} {{", *_indented(lines), *[f"  {terminator}"] * bool(terminator), "}"):
        w.line(line)


def _cleared(w: Writer, allocation: str) -> str:
    buffer = w.passing(f"{allocation} : {_CELLS}")
    w.line(f"linalg.fill ins({w.constant('i32', 0)} : i32) outs({buffer} : {_CELLS})")
    return buffer


def _show(w: Writer, buffer: str, deallocator: str) -> None:
    w.line(f"vector.print {w.passing(f'affine.load {buffer}[1] : {_CELLS}')} : i32")
    w.line(f"{deallocator} {buffer} : {_CELLS}")


@kind("threads", weight=2)
def _launch(w: Writer) -> None:
    blocks, is_outlined = w.choose(((1, False), (2, False), (1, True), (2, True)))
    one, grid, four = (w.constant("index", n) for n in (1, blocks, 4))
    data = _cleared(w, "gpu.alloc host_shared ()")
    thread, block, tile, own, given = (w.name() for _ in range(5))
    buffers = [(tile, _TILE), (given if is_outlined else data, _CELLS), (tile, _TILE), (own, _OWN)]
    lines = _steps(w, thread, block, buffers, has_barriers=True)
    memory = f"workgroup({tile} : {_TILE}) private({own} : {_OWN})"
    if is_outlined:
        module = w.name("@m")
        text = [f"gpu.module {module} {{", f"gpu.func @k({given}: {_CELLS}) {memory} kernel {{"]
        text += (f"  {thread} = gpu.thread_id x", f"  {block} = gpu.block_id x")
        w.preamble["\n".join([*text, *_indented(lines), "  gpu.return", "}", "}"])] = None
        sizes = f"blocks in ({grid}, {one}, {one}) threads in ({four}, {one}, {one})"
        w.line(f"gpu.launch_func {module}::@k {sizes} args({data} : {_CELLS})")
    else:
        axes = (
            f"({first}, {w.name()}, {w.name()}) in"
            f" ({w.name()} = {size}, {w.name()} = {one}, {w.name()} = {one})"
            for first, size in ((block, grid), (thread, four))
        )
        _body(w, "gpu.launch blocks{} threads{} ".format(*axes) + memory, lines, "gpu.terminator")
    _show(w, data, "gpu.dealloc")


@kind("threads")
def _parallel_loop(w: Writer) -> None:
    zero, one, two, four = (w.constant("index", n) for n in (0, 1, 2, 4))
    data, thread, block, own = _cleared(w, "memref.alloc()"), w.name(), w.name(), w.name()
    ids = f"({thread}, {block})"
    opening = w.choose(
        (
            f"scf.parallel {ids} = ({zero}, {zero}) to ({four}, {two}) step ({one}, {one})",
            f"scf.forall {ids} in (4, 2)",
            f"affine.parallel {ids} = (0, 0) to (4, 2)",
            f"scf.forall {ids} in (4, 1)",
        )
    )
    steps = _steps(w, thread, block, [(data, _CELLS)] * 3 + [(own, _CELLS)], has_barriers=False)
    _body(w, opening, iter([f"{own} = memref.alloca() : {_CELLS}", *steps]))
    _show(w, data, "memref.dealloc")

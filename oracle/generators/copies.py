"""Asynchronous copies, with accesses before and after their waits."""

from eggcrate.oracle.recipes import LARGEST_PICK
from eggcrate.oracle.writer import Writer, kind

_FAR, _NEAR, _TAGS = "memref<8xi32>", "memref<8xi32, 3>", "memref<2xi32>"
_STEPS = 8


def _begin(w: Writer) -> tuple[str, str, str]:
    """Return a number, and a far and a near buffer that hold it."""
    number = w.passing("arith.constant 7 : i32")
    far, near = (w.passing(f"memref.alloc() : {of}") for of in (_FAR, _NEAR))
    for buffer, of in ((far, _FAR), (near, _NEAR)):
        w.line(f"linalg.fill ins({number} : i32) outs({buffer} : {of})")
    return number, far, near


def _touch(w: Writer, action: str, number: str, cell: str, of: str) -> None:
    if action == "store":
        w.line(f"memref.store {number}, {cell} : {of}")
    elif action == "load":
        w.line(f"vector.print {w.passing(f'memref.load {cell} : {of}')} : i32")


def _end(w: Writer, far: str, near: str) -> None:
    w.line(f"memref.dealloc {near} : {_NEAR}")
    w.line(f"memref.dealloc {far} : {_FAR}")


@kind("copies", weight=2)
def _dma(w: Writer) -> None:
    """Each half of the buffers has a tag, and at most one copy under way."""
    dialect, (number, far, near) = w.choose(("memref", "affine")), _begin(w)
    tags = w.passing(f"memref.alloc() : {_TAGS}")
    zero, one, four = (w.passing(f"arith.constant {n} : index") for n in (0, 1, 4))
    pending: set[int] = set()

    def wait(half: int) -> None:
        w.line(f"{dialect}.dma_wait {tags}[{(zero, one)[half]}], {four} : {_TAGS}")
        pending.remove(half)

    for _ in range(_STEPS):
        pick = w.choose(range(LARGEST_PICK + 1))
        action, half = ("", "copy", "load", "copy", "store", "copy")[pick % 6], pick // 6 % 2
        at, ends = (zero, four)[half], [(far, _FAR), (near, _NEAR)][:: -1 if pick > 170 else 1]
        (source, old), (target, new) = ends
        if action != "copy":
            _touch(w, action, number, f"{target}[{at}]", new)
        elif half in pending:
            wait(half)
        else:
            tag = f"{tags}[{(zero, one)[half]}]"
            rest = f"{four}, {tag}" if dialect == "memref" else f"{tag}, {four}"
            cells = f"{source}[{at}], {target}[{at}]"
            w.line(f"{dialect}.dma_start {cells}, {rest} : {old}, {new}, {_TAGS}")
            pending.add(half)
    for half in sorted(pending):
        wait(half)
    _end(w, far, near)
    w.line(f"memref.dealloc {tags} : {_TAGS}")


@kind("copies")
def _groups(w: Writer) -> None:
    """Each copy is a group of its own."""
    number, far, near = _begin(w)
    halves = [w.passing(f"arith.constant {n} : index") for n in (0, 4)]
    group = ""
    for _ in range(_STEPS):
        pick = w.choose(range(LARGEST_PICK + 1))
        action, at = ("", "copy", "load", "wait", "store", "copy")[pick % 6], halves[pick // 6 % 2]
        if action == "copy":
            ends = f"{far}[{at}], {near}[{at}], 4 : {_FAR} to {_NEAR}"
            token = w.passing(f"nvgpu.device_async_copy {ends}")
            group = w.passing(f"nvgpu.device_async_create_group {token}")
        elif action == "wait" and group:
            w.line(f"nvgpu.device_async_wait {group}" + " {numGroups = 1 : i32}" * (pick > 127))
        else:
            _touch(w, action, number, f"{near}[{at}]", _NEAR)
    if group:
        w.line(f"nvgpu.device_async_wait {group}")
    _end(w, far, near)

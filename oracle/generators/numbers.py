"""Integer and float arithmetic, with edge values and flags."""

from collections.abc import Sequence

from eggcrate.oracle.numbers import width_of
from eggcrate.oracle.writer import Writer, kind

_INTEGERS = ("i32", "i8", "i64", "i1", "index")
_FLOATS = ("f32", "f64", "f16")
_SAFE = "addi muli subi addi muli subi andi ori xori shli shrui shrsi minsi maxsi minui maxui"
_DIVISIONS = "divsi divui remsi remui floordivsi ceildivsi ceildivui"
OVERFLOW_FLAGS = (*[""] * 5, " overflow<nsw>", " overflow<nuw>")
FAST_FLAGS = (
    "",
    "",
    *(f" fastmath<{f}>" for f in ("fast", "fast", "nsz", "reassoc", "nnan,arcp", "contract")),
)


def _sort(w: Writer, among: Sequence[str]) -> str:
    """Mostly that of a recent value, so that expressions grow."""
    recent = [sort for sort in w.visible().values() if sort in among and sort != "i1"][:1]
    return w.choose([*recent * 2 * len(among), *among])


def _operands(w: Writer, sort: str) -> str:
    left = w.value(sort)
    return f"{left}, {w.constant(sort) if w.choose((False, True, False)) else w.value(sort)}"


@kind("integers", weight=10)
def _binary(w: Writer) -> None:
    sort, name = _sort(w, _INTEGERS), w.choose(_SAFE.split())
    flags = w.choose(OVERFLOW_FLAGS) if name in ("addi", "subi", "muli", "shli") else ""
    w.emit(f"arith.{name} {_operands(w, sort)}{flags} : {sort}", sort)


@kind("integers", weight=2)
def _divide(w: Writer) -> None:
    sort, name = _sort(w, _INTEGERS[:3]), w.choose(_DIVISIONS.split())
    left, right = w.value(sort), w.constant(sort, w.choose((8, 1, 2, 3, -1, -4, 7)))
    flags = w.choose(("", "", "", " exact")) if name in ("divsi", "divui") else ""
    w.emit(f"arith.{name} {left}, {right}{flags} : {sort}", sort)


@kind("integers")
def _divide_under_a_guard(w: Writer) -> None:
    sort, name = _sort(w, _INTEGERS[:3]), w.choose(_DIVISIONS.split())
    left, right = w.values([sort, sort])
    is_safe = w.use(w.emit(f"arith.cmpi sgt, {right}, {w.constant(sort, 0)} : {sort}", "i1"))
    with w.results([sort]) as result:
        with w.region(f"{result}scf.if {is_safe} -> {sort}"):
            w.line(f"scf.yield {w.emit(f'arith.{name} {left}, {right} : {sort}', sort)} : {sort}")
        with w.region("} else"):
            w.line(f"scf.yield {left} : {sort}")
        w.line("}")


@kind("integers", weight=2)
def _compare(w: Writer) -> None:
    sort = _sort(w, _INTEGERS)
    predicate = w.choose(("slt", "eq", "ne", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"))
    w.emit(f"arith.cmpi {predicate}, {_operands(w, sort)} : {sort}", "i1")


@kind("integers", weight=2)
def _cast(w: Writer) -> None:
    old = _sort(w, _INTEGERS)
    new = w.choose([sort for sort in _INTEGERS if sort != old])
    names = ("extsi", "extui") if width_of(new) > width_of(old) else ("trunci",)
    name = w.choose(("index_cast", "index_castui") if "index" in (old, new) else names)
    w.emit(f"arith.{name} {w.value(old)} : {old} to {new}", new)


@kind("integers", weight=0.5)
def _index_dialect(w: Writer) -> None:
    name, left = w.choose(("add", "sub", "mul", "and", "maxu")), w.value("index")
    right = w.use(w.emit(f"index.constant {w.choose((0, 1, 4))}", "index"))
    w.emit(f"index.{name} {left}, {w.choose((right, left))}", "index")


@kind("integers", weight=0.5)
def _bits(w: Writer) -> None:
    sort = _sort(w, _INTEGERS[:3])
    w.emit(f"math.{w.choose(('absi', 'ctpop', 'ctlz', 'cttz'))} {w.value(sort)} : {sort}", sort)


@kind("integers", weight=0.7)
def _lanes(w: Writer) -> None:
    lanes = "vector<4xi32>"
    spread = w.use(w.emit(f"vector.broadcast {w.value('i32')} : i32 to {lanes}", lanes))
    other = w.use(
        w.emit(f"arith.constant dense<{w.choose((0, 2, -1, [1, -2, 3, 4]))}> : {lanes}", lanes)
    )
    mixed = w.use(w.emit(f"arith.{w.choose(_SAFE.split()[:9])} {spread}, {other} : {lanes}", lanes))
    w.emit(
        f"vector.reduction <{w.choose(('add', 'xor', 'maxsi'))}>, {mixed} : {lanes} into i32", "i32"
    )


@kind("floats", weight=10)
def _arithmetic(w: Writer) -> None:
    sort = _sort(w, _FLOATS)
    name = w.choose(("addf", "mulf", "subf") * 3 + ("divf", "divf", "maximumf", "minimumf"))
    w.emit(f"arith.{name} {_operands(w, sort)}{w.choose(FAST_FLAGS)} : {sort}", sort)


@kind("floats", weight=2)
def _function(w: Writer) -> None:
    sort, name = (
        _sort(w, _FLOATS[:2]),
        w.choose(("arith.negf", "arith.negf", "math.absf", "math.sqrt", "math.floor")),
    )
    w.emit(f"{name} {w.value(sort)}{w.choose(FAST_FLAGS)} : {sort}", sort)


@kind("floats", weight=0.5)
def _power(w: Writer) -> None:
    sort = _sort(w, _FLOATS[:2])
    base, exponent = w.value(sort), w.constant(sort, w.choose((2.0, 1.0, 3.0)))
    w.emit(f"math.powf {base}, {exponent} fastmath<fast> : {sort}", sort)


@kind("floats", weight=0.5)
def _fused(w: Writer) -> None:
    w.emit(f"math.fma {', '.join(w.values(['f64'] * 3))} : f64", "f64")


@kind("floats")
def _order(w: Writer) -> None:
    sort, predicate = _sort(w, _FLOATS), w.choose(("olt", "oeq", "une", "uge", "ord", "uno", "one"))
    w.emit(f"arith.cmpf {predicate}, {_operands(w, sort)} : {sort}", "i1")


@kind("floats", weight=2)
def _convert(w: Writer) -> None:
    name, old, new = w.choose(
        (
            ("extf", "f32", "f64"),
            ("truncf", "f64", "f32"),
            ("truncf", "f32", "f16"),
            ("extf", "f16", "f32"),
            ("sitofp", "i32", "f32"),
            ("uitofp", "i64", "f32"),
            ("fptosi", "f32", "i32"),
            ("bitcast", "f32", "i32"),
            ("bitcast", "i32", "f32"),
        )
    )
    w.emit(
        f"arith.{name} {w.constant(old) if w.choose((0, 0, 1)) else w.value(old)} : {old} to {new}",
        new,
    )

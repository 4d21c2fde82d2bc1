"""Index arithmetic under loops and guards, and accesses near the ends of their buffers."""

from eggcrate.oracle.writer import SMALL, Writer, kind

_ROW, _TENSOR = "memref<8xi32>", "tensor<8xi32>"
_NUMBERS = (1, 2, 3, 4, 7, 8, 0, 9, -1, -3)
_BINARY = ["addi", "subi", "muli", "minsi", "maxsi", "minui", "maxui", "andi", "ori", "xori"]
_BY_POSITIVE = ["divui", "remui", "divsi", "remsi", "shrui", "shrsi", "shli", "ceildivsi"]
_BY_POSITIVE += ["floordivsi", "ceildivui"]
_MAPS = ["apply (a + b)", "apply (a * 2 + 1)", "apply (7 - a)", "apply (a floordiv 2 - b)"]
_MAPS += ["apply ((a - 3) mod 4)", "apply ((a - 2) ceildiv 3)", "min (4, 8 - a)", "max (a - 2, 0)"]
_PREDICATES = ("ult", "slt", "sle", "sge", "ne", "eq", "ugt", "sgt", "ule", "uge")


def _number(w: Writer) -> str:
    return w.passing(f"arith.constant {w.choose(_NUMBERS)} : index")


def _index(w: Writer) -> str:
    """Mostly a recent one. Few come from parameters that can be anything."""
    found = [name for name, sort in w.visible().items() if sort in ("index", SMALL)]
    pick = w.choose((0, 0, 0, 1, 0, 2, 1, 3))
    if pick < len(found):
        return w.use(found[pick])
    return w.parameter(w.choose((SMALL, SMALL, "index"))) if pick % 2 else _number(w)


def _comparison(w: Writer, index: str) -> str:
    sides = [index, _number(w)][:: w.choose((1, 1, -1))]
    return w.passing(f"arith.cmpi {w.choose(_PREDICATES)}, {', '.join(sides)} : index")


@kind("indices", weight=4)
def _compute(w: Writer) -> str:
    form, index = w.choose(("binary", "binary", "divide", "map", "select", "cast")), _index(w)
    if form == "binary":
        other = w.choose((_number, _number, _index))(w)
        return w.emit(f"arith.{w.choose(_BINARY)} {index}, {other} : index", "index")
    if form == "divide":
        other = w.passing(f"arith.constant {w.choose((2, 1, 3))} : index")
        return w.emit(f"arith.{w.choose(_BY_POSITIVE)} {index}, {other} : index", "index")
    if form == "map":
        name, _, results = w.choose(_MAPS).partition(" ")
        operands = f"({index}, {_index(w)})"
        return w.emit(f"affine.{name} affine_map<(a, b) -> {results}>{operands}", "index")
    if form == "select":
        condition = _comparison(w, index)
        return w.emit(f"arith.select {condition}, {index}, {_number(w)} : index", "index")
    narrow = w.choose(("i32", "i4", "i2"))
    cut = w.passing(f"arith.index_cast {index} : index to {narrow}")
    back = w.choose(("index_cast", "index_castui"))
    return w.emit(f"arith.{back} {cut} : {narrow} to index", "index")


@kind("indices", weight=2)
def _access(w: Writer, index: str | None = None) -> None:
    form = w.choose(("load", "store", "vector", "slice", "extract", "transfer", "promise"))
    at, view = index or _index(w), "memref<2xi32, strided<[2], offset: ?>>"
    if form == "extract":
        w.emit(f"tensor.extract {w.value(_TENSOR)}[{at}] : {_TENSOR}", "i32")
        return
    row = w.value(_ROW)
    if form == "load":
        w.emit(f"memref.load {row}[{at}] : {_ROW}", "i32")
    elif form == "store":
        w.line(f"memref.store {w.passing('arith.constant 5 : i32')}, {row}[{at}] : {_ROW}")
    elif form == "vector":
        w.passing(f"vector.load {row}[{at}] : {_ROW}, vector<2xi32>")
    elif form == "slice":
        w.passing(f"memref.subview {row}[{at}] [2] [2] : {_ROW} to {view}")
    else:
        padding, promise = w.passing("arith.constant 0 : i32"), str(form == "promise").lower()
        w.passing(
            f"vector.transfer_read {row}[{at}], {padding} {{in_bounds = [{promise}]}}"
            f" : {_ROW}, vector<4xi32>"
        )


@kind("indices", blocks=1, weight=4)
def _count(w: Writer) -> None:
    first, end = w.choose(((0, 4), (0, 8), (1, 7), (0, 9), (2, 3), (-1, 3), (4, 4)))
    step, counter = w.choose((1, 2, 3)), w.name()
    opening = f"affine.for {counter} = {first} to {end} step {step}"
    if form := w.choose(("", "constant", "constant", "computed")):
        lower, upper, by = (w.passing(f"arith.constant {n} : index") for n in (first, end, step))
        if form == "computed":
            upper = w.passing(f"arith.minsi {upper}, {_index(w)} : index")
        opening = f"scf.for {counter} = {lower} to {upper} step {by}"
    with w.region(opening):
        w.function.scope[counter] = "index"
        w.block(0)
        w.choose((_access, _access, _guard_access))(w)
    w.line("}")


@kind("indices", weight=2)
def _guard_access(w: Writer) -> None:
    index = _index(w)
    condition = _comparison(w, index)
    if join := w.choose(("", "", "andi", "ori")):
        condition = w.passing(f"arith.{join} {condition}, {_comparison(w, index)} : i1")
    with w.region(f"scf.if {condition}" + " {} else" * w.choose((0, 0, 1))):
        _access(w, w.use(_compute(w)) if w.choose((False, True)) else index)
    w.line("}")

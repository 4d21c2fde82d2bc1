"""Each scalar operation by its name, for programs that are aimed at it."""

from collections.abc import Callable

from eggcrate.oracle.numbers import width_of
from eggcrate.oracle.writer import Writer

INTEGERS = ("i8", "i32", "i64", "index", "i16", "i4", "i1")
FLOATS = ("f32", "f64", "f16")
_ORDERS = "slt eq ne sle sgt sge ult ule ugt uge"
_FLOAT_ORDERS = "olt oeq ogt oge ole one ord ueq ugt uge ult ule une uno"
_OVERFLOW = ("", "", "", "", " overflow<nsw>", " overflow<nuw>")
_FAST = (*[""] * 6, " fastmath<nnan>", " fastmath<ninf>")

# It gets the operation's name, and the program's types of integers and of floats.
Write = Callable[[Writer, str, str, str], object]
SCALARS: dict[str, Write] = {}


def _writes(**names: str) -> Callable[[Write], Write]:
    def register(write: Write) -> Write:
        SCALARS.update({f"{d}.{n}": write for d, each in names.items() for n in each.split()})
        return write

    return register


def _operands(w: Writer, sort: str, count: int) -> str:
    return ", ".join(
        w.value(sort) if w.choose((1, 0, 1)) else w.constant(sort) for _ in range(count)
    )


def _fixed(integer: str) -> str:
    """Some operations take no index."""
    return "i64" if integer == "index" else integer


@_writes(
    arith="addi subi muli andi ori xori maxsi minsi maxui minui divsi divui floordivsi ceildivsi"
    " ceildivui remsi remui shli shrsi shrui",
    index="add sub mul and or xor maxs mins maxu minu divs divu floordivs ceildivs ceildivu rems"
    " remu shl shrs shru",
)
def _binary(w: Writer, name: str, integer: str, real: str) -> None:
    is_arith = name.startswith("arith")
    sort = integer if is_arith else "index"
    left, right = _operands(w, sort, 2).split(", ")
    # Most amounts would make a shift poison, and a divisor of 0 would end the run.
    if ".sh" in name and w.choose((True, True, False)):
        width = width_of(sort)
        right = w.constant(sort, w.choose((1, 2, 0, 3, 4, width - 1, width - 2)) % width)
    elif ("div" in name or "rem" in name) and sort != "i1" and w.choose((True, False)):
        right = w.constant(sort, w.choose((2, 3, 4, 7, -2, -1, 1)))
    flags = w.choose(_OVERFLOW) if name[6:] in ("addi", "subi", "muli", "shli") else ""
    w.emit(f"{name} {left}, {right}{flags}" + f" : {sort}" * is_arith, sort)


@_writes(math="absi ctpop ctlz cttz ipowi")
def _bits(w: Writer, name: str, integer: str, real: str) -> None:
    sort = _fixed(integer)
    exponent = f", {w.constant(sort, w.choose(range(4)) * (sort != 'i1'))}" if "pow" in name else ""
    w.emit(f"{name} {w.value(sort)}{exponent} : {sort}", sort)


@_writes(arith="addui_extended mulsi_extended mului_extended")
def _extended(w: Writer, name: str, integer: str, real: str) -> None:
    sort, is_sum = _fixed(integer), "add" in name
    text = f"{name} {_operands(w, sort, 2)} : {sort}" + ", i1" * is_sum
    w.emit(text, sort, "i1" if is_sum else sort)


@_writes(arith="cmpi cmpf", index="cmp")
def _compare(w: Writer, name: str, integer: str, real: str) -> None:
    sort = {"arith.cmpi": integer, "arith.cmpf": real}.get(name, "index")
    predicate = w.choose((_FLOAT_ORDERS if sort == real else _ORDERS).split())
    operands = _operands(w, sort, 2)
    is_index = name == "index.cmp"
    text = f"{predicate}({operands})" if is_index else f"{predicate}, {operands} : {sort}"
    condition = w.emit(f"{name} {text}", "i1")
    if w.choose((False, True)):  # A minimum, a maximum or a clamp.
        arms = w.choose((operands, ", ".join(operands.split(", ")[::-1]), None))
        w.emit(f"arith.select {condition}, {arms or _operands(w, sort, 2)} : {sort}", sort)


@_writes(
    arith="extsi extui trunci extf truncf index_cast index_castui sitofp uitofp fptosi fptoui"
    " bitcast",
    index="casts castu",
)
def _convert(w: Writer, name: str, integer: str, real: str) -> None:
    """One side has the program's own type, and a chain may lead back to it."""
    kind, integer = name.partition(".")[2], _fixed(integer)
    own, others = (real, FLOATS) if kind in ("extf", "truncf") else (integer, INTEGERS)
    other = w.choose([each for each in others if each not in (own, "index")])
    narrow, wide = sorted((own, other), key=width_of)
    same_width = f"i{width_of(real)}"
    old, new = {
        "ext": (narrow, wide),
        "tru": (wide, narrow),
        "sit": (integer, real),
        "uit": (integer, real),
        "fpt": (real, integer),
        "bit": w.choose(((real, same_width), (same_width, real))),
    }.get(kind[:3]) or w.choose(((own, "index"), ("index", own), ("index", other)))
    w.emit(f"{name} {_operands(w, old, 1)} : {old} to {new}", new)


def _float(count: int, result: str = "") -> Write:
    def write(w: Writer, name: str, integer: str, real: str) -> None:
        flags = "" if result else w.choose(_FAST)
        w.emit(f"{name} {_operands(w, real, count)}{flags} : {real}", result or real)

    return write


_writes(
    arith="negf",
    math="absf ceil floor round roundeven trunc sqrt rsqrt cbrt exp exp2 expm1 log log2 log10 log1p"
    " sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc",
)(_float(1))
_writes(
    arith="addf subf mulf divf remf maximumf minimumf maxnumf minnumf", math="powf atan2 copysign"
)(_float(2))
_writes(math="fma")(_float(3))
_writes(math="isnan isinf isfinite isnormal")(_float(1, "i1"))


@_writes(index="constant")
def _index_constant(w: Writer, name: str, integer: str, real: str) -> None:
    w.emit(f"{name} {w.choose(w.numbers('index'))}", "index")


@_writes(affine="apply min max")
def _affine(w: Writer, name: str, integer: str, real: str) -> None:
    term = w.choose(("s0 + 1", "s0 * 2", "s0 * -3 + 4", "s0 mod 4", "s0 floordiv 2", "s0", "7"))
    bound = "" if name == "affine.apply" else f", {w.choose((4, 0, -2))}"
    w.emit(f"{name} affine_map<()[s0] -> ({term}{bound})>()[{w.constant('index')}]", "index")

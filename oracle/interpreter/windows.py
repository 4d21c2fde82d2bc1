"""linalg's convolutions and poolings, whose names spell the axes of their operands."""

from typing import Any

from eggcrate.frontend.formats.registry import BUILT_IN
from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.interpreter.linalg import arithmetic, caster, map_over, multiply_add, run_loops
from eggcrate.oracle.machine import Machine, runs

_SPATIAL = "dhw"
_NAMES = [
    name.removeprefix("linalg.")
    for name in BUILT_IN.formats_of("linalg")
    if "conv_" in name or "pooling_" in name
]


def _axes(name: str) -> tuple[str, str, str]:
    """Return a letter for each axis of the input, the window and the output."""
    words = name.removeprefix("linalg.").removesuffix("_q").split("_")
    if words[0] == "pooling":
        return words[1], "".join(axis for axis in words[1] if axis in _SPATIAL), words[1]
    if words[0] == "depthwise":
        return words[3], words[4], words[3] + "m" * ("m" in words[4])
    source, window = words[2:] or [_SPATIAL[-int(words[1][0]) :]] * 2
    return source, window, source.replace("c", "f")


def _factors(op: Operation, name: str, count: int) -> list[int]:
    stated = op.attributes[name].integers() if name in op.attributes else [1]
    return stated * (count // len(stated))


@runs("linalg", " ".join(_NAMES))
def _slide(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    source, window, output = _axes(op.name)
    spatial = [axis for axis in source if axis in _SPATIAL]
    factors = (_factors(op, name, len(spatial)) for name in ("strides", "dilations"))
    sums = {a: f"{a} * {s} + k{a} * {d}" for a, s, d in zip(spatial, *factors, strict=True)}
    subscripts = [
        [sums.get(axis, axis) for axis in source],
        [f"k{axis}" if axis in sums else axis for axis in window],
        *([] for _ in operands[3:]),  # The zero points.
        [*output],
    ]
    loops = list(dict.fromkeys([*output, *subscripts[1]]))
    maps = [map_over(loops, ", ".join(each)) for each in subscripts]
    if "pooling" not in op.name:
        return run_loops(m, op, maps, operands, multiply_add(op), [True] * len(operands))
    kind, cast = op.name.split("_", 2)[2].replace("sum", "add"), caster(op, 0)
    combine, is_read = arithmetic(kind, element(op.operands[-1])), [True, False, True]
    return run_loops(m, op, maps, operands, lambda e: [combine(e[2], cast(e[0]))], is_read)

"""The types and flags that an elementwise operation can have, as its format tells."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from eggcrate.frontend.formats.registry import BUILT_IN
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.flags import BITS, flag_attributes
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.rewriter.printer import OperationSpec, print_operation, violation

# The types of the operands, and then those of the results.
Signature = tuple[str, ...]
# What the formats need to see, and what does not matter to the types.
_ATTRIBUTES = {
    "arith.cmpi": {"predicate": literals.integer(0)},
    "arith.cmpf": {"predicate": literals.integer(0)},
    "arith.constant": {"value": literals.UNIT},
    "index.cmp": {"pred": literals.UNIT},
}


def is_elementwise(name: str) -> bool:
    format = BUILT_IN.format_of(name) if name.startswith(("arith.", "index.", "math.")) else None
    return bool(format and format.by_kind["results"])


def result_count(name: str) -> int:
    format = BUILT_IN.format_of(name)
    return len(format.by_kind["results"]) if format else 1


def scalar_spec(name: str, signature: Sequence[str]) -> OperationSpec:
    types, count = [*map(literals.scalar, signature)], result_count(name)
    return OperationSpec(name, [("%x", each) for each in types[:-count]], types[-count:])


@cache
def is_valid(name: str, signature: Signature, flags: int = 0) -> bool:
    attributes = _ATTRIBUTES.get(name, {}) | flag_attributes(flags)
    spec = replace(scalar_spec(name, signature), attributes=attributes)
    return violation(spec, BUILT_IN, NEWEST_LLVM) is None


@cache
def signatures(name: str, types: tuple[str, ...]) -> list[Signature]:
    """Return the valid ones that are made of these scalar types."""
    format = BUILT_IN.format_of(name)
    assert format
    fields = [each.name for each in (*format.by_kind["operands"], *format.by_kind["results"])]
    models = [m if (m := format.type_texts.get(name)) in fields else name for name in fields]
    free = list(dict.fromkeys(models))
    choices = [[text] if (text := format.type_texts.get(n)) in types else types for n in free]
    found = (tuple(each[free.index(model)] for model in models) for each in product(*choices))
    return [each for each in found if is_valid(name, each)]


@cache
def possible_flags(name: str) -> int:
    """A flag that the syntax has no place for would be an attribute that means nothing."""

    def is_possible(bit: int) -> bool:
        spec = scalar_spec(name, signature)
        spec = replace(spec, attributes=_ATTRIBUTES.get(name, {}) | flag_attributes(bit))
        text = print_operation(spec, BUILT_IN) if is_valid(name, signature, bit) else "{"
        return "{" not in text

    if name.startswith("index.") or name == "arith.constant":
        return 0
    signature = signatures(name, ("i1", "i8", "i32", "index", "f16", "f32"))[0]
    return sum(bit for bit in BITS.values() if bit.bit_count() == 1 and is_possible(bit))

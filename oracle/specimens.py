"""Writes small functions that hold the left side of a rewrite, with edge values."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir.flags import BITS, flag_attributes, split_flags
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.rewriter.printer import OperationSpec, print_operation
from eggcrate.frontend.source import Source
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.numbers import convert, edge_values, element_of, is_float, spell, width_of
from eggcrate.oracle.writer import ENTRY, Program, with_inputs

_RUNS, _MOST_INPUTS, _MOST_MISFITS = 12, 2000, 400


class Pattern(NamedTuple):
    """An operation; "int" or "float" with a `literal` or a `variable`; or just a `variable`."""

    name: str = ""
    variable: str = ""
    literal: Any = None
    operands: Sequence["Pattern"] = ()
    # Each is an attribute, or the name of a variable.
    attributes: Mapping[str, Attribute | str] = {}
    type: Type | None = None
    flags: int | str | None = None


class _Misfit(Exception):
    """The choices so far do not go together."""


class Specimens:
    def __init__(self, generator: Generator, catalog: Catalog) -> None:
        """The valid types of each operation are learnt from generated programs."""
        self._catalog = catalog
        self._samples: defaultdict[str, list[OperationSpec]] = defaultdict(list)
        self._flags: defaultdict[str, set[int]] = defaultdict(set)
        flat = (name for name, kind in generator.kinds.items() if not kind.blocks)
        texts = dict.fromkeys(text for name in flat for text in generator.samples(name))
        program, _ = read(Source("", "// -----\n".join(texts)), True, catalog)
        seen = set()
        for op in program.operations:
            if len(op.results) == 1 and not op.regions and op.results[0].type:
                flags, attributes = split_flags(op.attributes)
                operands = [("%x", value.type) for value in op.operands if value.type]
                spec = OperationSpec(
                    op.name, operands, [op.results[0].type], attributes, op.operand_sizes
                )
                key = print_operation(spec, catalog, prefers_generic=True)
                if key not in seen:
                    seen.add(key)
                    self._samples[op.name].append(spec)
                self._flags[op.name] |= {
                    0,
                    flags,
                    flags and BITS["fast"] * bool(flags & BITS["fast"]),
                }
        scalars = {
            sample.results[0].text: sample.results[0] for sample in self._samples["arith.constant"]
        }
        self._samples["arith.select"] += [
            OperationSpec("arith.select", [("", scalars["i1"]), ("", each), ("", each)], [each])
            for each in scalars.values()
        ]

    def of(self, pattern: Pattern, chance: Random, count: int) -> Iterator[Program]:
        seen: set[str] = set()
        misfits = repeats = 0
        while len(seen) < count and misfits < _MOST_MISFITS and repeats < count:
            try:
                program = _Instance(self._samples, self._flags, self._catalog, chance).program(
                    pattern
                )
            except _Misfit:
                misfits += 1
                continue
            repeats += program in seen
            if program not in seen:
                seen.add(program)
                yield program


class _Instance:
    def __init__(
        self,
        samples: Mapping[str, list[OperationSpec]],
        flags: Mapping[str, set[int]],
        catalog: Catalog,
        chance: Random,
    ) -> None:
        self._samples, self._flags, self._catalog, self._chance = samples, flags, catalog, chance
        self._lines: list[str] = []
        self._parameters: list[str] = []
        self._bound: dict[str, Any] = {}
        self._has_all_flags = chance.random() < 0.3
        self._makes_constants = chance.choice((0, 0, 0.4, 1))

    def program(self, pattern: Pattern) -> Program:
        name, of = self._value(pattern, None)
        parameters = ", ".join(f"%x{n}: {each}" for n, each in enumerate(self._parameters))
        body = "".join(f"  {line}\n" for line in [*self._lines, f"return {name} : {of.text}"])
        text = f"func.func @{ENTRY}({parameters}) -> {of.text} {{\n{body}}}\n"
        # Specimens are much alike, so each also gets inputs of its own.
        runs = [*range(_RUNS), *self._chance.sample(range(_RUNS, _MOST_INPUTS), 2 * _RUNS)]
        return with_inputs(text, self._parameters, runs)

    def _bind(self, variable: str, new: Any) -> Any:
        return new if variable == "_" else self._bound.setdefault(variable, new)

    def _emit(self, text: str, of: Type) -> tuple[str, Type]:
        self._lines.append(f"%v{len(self._lines)} = {text}")
        return f"%v{len(self._lines) - 1}", of

    def _value(self, pattern: Pattern, wanted: Type | None) -> tuple[str, Type]:
        if wanted and pattern.type and wanted.text != pattern.type.text:
            raise _Misfit
        wanted = wanted or pattern.type
        if "." in pattern.name:
            return self._operation(pattern, wanted)
        if wanted is None:
            raise _Misfit
        if pattern.name:
            return self._constant(pattern, wanted)
        made: tuple[str, Type] | None = self._bound.get(pattern.variable)
        if (
            made is None
            and wanted.kind == "scalar"
            and self._chance.random() < self._makes_constants
        ):
            made = self._constant(Pattern("float" if is_float(wanted.text) else "int", "_"), wanted)
        elif made is None:
            self._parameters.append(wanted.text)
            made = f"%x{len(self._parameters) - 1}", wanted
        if self._bind(pattern.variable, made)[1].text != wanted.text:
            raise _Misfit
        return made

    def _constant(self, pattern: Pattern, of: Type) -> tuple[str, Type]:
        element = element_of(of).text
        if (
            not width_of(element)
            or is_float(element) != (pattern.name == "float")
            or "?" in of.shape
        ):
            raise _Misfit
        number = pattern.literal
        if number is None:
            number = self._bind(pattern.variable, self._chance.choice(edge_values(element)))
        literal = spell(convert(number, element), element)
        if of.kind == "scalar":
            return self._emit(f"arith.constant {literal}" + f" : {element}" * (element != "i1"), of)
        return self._emit(f"arith.constant dense<{literal}> : {of.text}", of)

    def _operation(self, pattern: Pattern, wanted: Type | None) -> tuple[str, Type]:
        samples = [
            sample
            for sample in self._samples.get(pattern.name, ())
            if len(sample.operands) == len(pattern.operands)
            and sample.attributes.keys() == pattern.attributes.keys()
            and (wanted is None or sample.results[0].text == wanted.text)
        ]
        if not samples:
            raise _Misfit
        sample = self._chance.choice(samples)
        attributes = dict(sample.attributes)
        for name, stated in pattern.attributes.items():
            # The types of a sample may depend on its attributes, unless these are plain numbers.
            given = self._bind(stated, attributes[name]) if isinstance(stated, str) else stated
            if given.kind == "integer" and attributes[name].type:
                given = replace(
                    attributes[name],
                    integer=given.integer,
                    text=f"{given.integer} : {attributes[name].text.partition(' : ')[2]}",
                )
            elif given.kind == "array" and given.integers() != attributes[name].integers():
                raise _Misfit
            attributes[name] = given
        known = sorted(self._flags[pattern.name] | {0})
        flags = known[-1] if self._has_all_flags else self._chance.choice(known)
        if pattern.flags is not None:
            flags = (
                self._bind(pattern.flags, flags)
                if isinstance(pattern.flags, str)
                else pattern.flags
            )
        pairs = zip(pattern.operands, sample.operands, strict=True)
        operands = [self._value(operand, of) for operand, (_, of) in pairs]
        spec = replace(sample, operands=operands, attributes=attributes | flag_attributes(flags))
        return self._emit(print_operation(spec, self._catalog), sample.results[0])

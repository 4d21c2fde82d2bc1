"""Writes small functions that hold the left side of a rewrite, with edge values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from eggcrate.frontend.facts.terms import data_term
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Block
from eggcrate.frontend.ir.flags import BITS, flag_attributes
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.rewriter.printer import OperationSpec, print_operation, violation
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.numbers import convert, edge_values, element_of, is_float, spell, width_of
from eggcrate.oracle.region_samples import RegionSample, consumer
from eggcrate.oracle.samples import Examples, Samples
from eggcrate.oracle.signatures import is_elementwise, possible_flags, scalar_spec, signatures
from eggcrate.oracle.views import VIEWS, sources
from eggcrate.oracle.writer import ENTRY, Program, with_inputs

_RUNS, _MOST_INPUTS, _MOST_MISFITS = 12, 2000, 400
_SCALARS = ("i1", "i8", "i16", "i32", "i64", "index", "f16", "bf16", "f32", "f64")
_SHAPED = (
    literals.shaped("vector", ("4",), literals.I1),
    literals.shaped("tensor", ("4",), literals.I1),
)


class Pattern(NamedTuple):
    """An operation; "int" or "float" with a `literal` or a `variable`; or just a `variable`.

    "result", "exprs", "region" and "at" have the operands that they have in a rule.
    """

    name: str = ""
    variable: str = ""
    literal: Any = None
    operands: Sequence["Pattern"] = ()
    # Each is an attribute, or the name of a variable.
    attributes: Mapping[str, Attribute | str] = {}
    type: Type | None = None
    flags: int | str | None = None
    regions: Sequence["Pattern"] = ()

    def parts(self) -> Iterator["Pattern"]:
        yield self
        for operand in (*self.operands, *self.regions):
            yield from operand.parts()

    @property
    def is_list(self) -> bool:
        return self.name == "exprs" or self.variable.endswith("...")

    def items(self, count: int) -> list["Pattern"] | None:
        """Return a list as so many items. A variable stands for those that are spare."""
        if not self.name:
            is_any = self.variable.startswith("_")
            return [Pattern("", "_" if is_any else f"{self.variable}#{n}") for n in range(count)]
        items = [*self.operands] if self.name == "exprs" else [self]
        first = next((n for n, each in enumerate(items) if each.is_list), None)
        if first is not None and count >= len(items) - 1:
            items[first : first + 1] = items[first].items(count - len(items) + 1) or ()
        return items if len(items) == count and not any(e.is_list for e in items) else None

    def flat_operands(self, sample: OperationSpec) -> list["Pattern"] | None:
        """Return a pattern for each operand of the sample."""
        if not any(each.is_list for each in self.operands):
            return [*self.operands] if len(self.operands) == len(sample.operands) else None
        sizes = sample.operand_sizes or [len(sample.operands)]
        if len(sizes) != len(self.operands):
            return None
        groups = [
            each.items(size) if each.is_list else [each] if size == 1 else None
            for each, size in zip(self.operands, sizes, strict=True)
        ]
        return None if None in groups else [item for each in groups for item in each or ()]


class Body(NamedTuple):
    lines: list[str]
    # The name and the type of each.
    results: Sequence[tuple[str, Type]]
    # The types of %x0, %x1 and so on.
    parameters: list[str]


class _Misfit(Exception):
    """The choices so far do not go together."""


def constant_text(number: Any, of: Type) -> str:
    element = element_of(of).text
    literal = spell(convert(number, element), element)
    if of.kind == "scalar":
        return f"arith.constant {literal}" + f" : {element}" * (element != "i1")
    return f"arith.constant dense<{literal}> : {of.text}"


def function_text(
    parameters: Sequence[str], lines: Sequence[str], results: Sequence[tuple[str, str]]
) -> str:
    """Each result is a name and a type."""
    listed = ", ".join(f"%x{n}: {each}" for n, each in enumerate(parameters))
    names, types = map(", ".join, zip(*results, strict=True))
    body = "".join(f"  {line}\n" for line in (*lines, f"return {names} : {types}"))
    returns = f"({types})" if results[1:] else types
    return f"func.func @{ENTRY}({listed}) -> {returns} {{\n{body}}}\n"


def _shaped_like(model: Type, sample: OperationSpec) -> OperationSpec:
    def shaped(element: Type) -> Type:
        return literals.shaped(model.kind, model.shape, element)

    operands = [("", shaped(of)) for _, of in sample.operands]
    return replace(sample, operands=operands, results=[*map(shaped, sample.results)])


def _distinct(types: Iterable[Type]) -> list[Type]:
    return list({each.text: each for each in types}.values())


class Specimens:
    def __init__(
        self, generator: Generator, catalog: Catalog, examples: Examples = lambda name: ()
    ) -> None:
        self._learnt, self.catalog = Samples(generator, catalog, examples), catalog
        # For the id of a pattern: the pattern, which keeps the id its own, and its samples.
        self._fitting: dict[int, tuple[Pattern, list[OperationSpec]]] = {}

    def _elementwise(self, pattern: Pattern, inner: Sequence[Type]) -> list[OperationSpec]:
        stated = (element_of(each.type).text for each in pattern.parts() if each.type)
        scalars = tuple(dict.fromkeys((*_SCALARS, *stated)))
        found = [scalar_spec(pattern.name, each) for each in signatures(pattern.name, scalars)]
        if pattern.name.startswith("index.") or not pattern.operands:
            return found
        models = (*_SHAPED, *inner, *filter(None, (each.type for each in pattern.parts())))
        shapes = {(of.kind, of.shape): of for of in models if of.kind in ("vector", "tensor")}
        shaped = [_shaped_like(model, each) for model in shapes.values() for each in found]
        if pattern.name == "arith.select":
            shaped += [replace(s, operands=[("", literals.I1), *s.operands[1:]]) for s in shaped]
        return found + shaped

    def _candidates(self, pattern: Pattern, inner: Sequence[Type]) -> list[OperationSpec]:
        if is_elementwise(pattern.name):
            return self._elementwise(pattern, inner)
        name, given = pattern.name, pattern.attributes
        if name in VIEWS and not any(each.is_list for each in pattern.operands):
            usual = sources(name)
            is_open = not inner or name == "tensor.insert_slice"
            fitting = (of for of in inner if of.kind in {each.kind for each in usual})
            found = (s for of in (usual if is_open else fitting) for s in VIEWS[name](name, of))
            return [each for each in found if not violation(each, self.catalog, NEWEST_LLVM)]
        stated = {key: each for key, each in given.items() if isinstance(each, Attribute)}
        return [replace(s, attributes={**stated, **s.attributes}) for s in self._learnt.of(name)]

    def _types(self, pattern: Pattern) -> list[Type] | None:
        """Return those that an operand can have, unless it can have any."""
        if pattern.name == "result":
            samples = self.samples(pattern.operands[0])
            return _distinct(of for each in samples for of in each.results)
        if "." in pattern.name:
            return _distinct(s.results[0] for s in self.samples(pattern) if not s.results[1:])
        return None

    def samples(self, pattern: Pattern) -> list[OperationSpec]:
        """Return instances of the pattern's outermost operation that its operands can fit."""
        if pattern.name in ("result", "at"):
            return self.samples(pattern.operands[0])
        if id(pattern) not in self._fitting:
            inner = (p for e in pattern.operands for p in (e.operands if e.is_list else [e]))
            made = {id(each): types for each in inner if (types := self._types(each)) is not None}
            texts = {key: {of.text for of in types} for key, types in made.items()}
            found = [
                each
                for each in self._candidates(pattern, next(iter(made.values()), ()))
                if (operands := pattern.flat_operands(each)) is not None
                and (
                    is_elementwise(each.name) or each.attributes.keys() == pattern.attributes.keys()
                )
                and len(each.blocks if isinstance(each, RegionSample) else ())
                == len(pattern.regions)
                and all(
                    of.text in texts.get(id(operand), [of.text])
                    for operand, (_, of) in zip(operands, each.operands, strict=True)
                )
                and (pattern.type is None or each.results[0].text == pattern.type.text)
            ]
            self._fitting[id(pattern)] = pattern, found
        return self._fitting[id(pattern)][1]

    def body(
        self, pattern: Pattern, chance: Random, bound: Mapping[str, Any] = {}, stem: str = "%w"
    ) -> Body | None:
        """`bound` gives variables a name with a type, or a number."""
        for _ in range(_MOST_MISFITS if self.samples(pattern) else 0):
            instance = _Instance(self, chance, dict(bound), stem)
            try:
                results = instance.results(pattern)
                return Body(instance.lines, results, instance.parameters)
            except _Misfit:
                continue
        return None

    def of(self, pattern: Pattern, chance: Random, count: int) -> Iterator[Program]:
        seen: set[str] = set()
        for _ in range(2 * count):
            body = self.body(pattern, chance, stem="%v") if len(seen) < count else None
            if body is None:
                return
            text = function_text(
                body.parameters, body.lines, [(n, t.text) for n, t in body.results]
            )
            if text not in seen:
                seen.add(text)
                # Specimens are much alike, so each also gets inputs of its own.
                runs = [*range(_RUNS), *chance.sample(range(_RUNS, _MOST_INPUTS), 2 * _RUNS)]
                yield with_inputs(text, body.parameters, runs)


class _Instance:
    def __init__(
        self, specimens: Specimens, chance: Random, bound: dict[str, Any], stem: str
    ) -> None:
        self._specimens, self._chance, self._bound, self._stem = specimens, chance, bound, stem
        self.lines: list[str] = []
        self.parameters: list[str] = []
        self._has_all_flags = chance.random() < 0.3
        self._makes_constants = chance.choice((0, 0, 0.4, 1))
        # Many rewrites match only where a chain ends in the type that it began with.
        self._comes_back = chance.random() < 0.5
        self._root: Type | None = None
        self._count = 0
        # The arguments of the regions that are being written, and what is out of scope by now.
        self._arguments: list[tuple[str, Type]] = []
        self._gone: set[str] = set()

    def _bind(self, variable: str, new: Any) -> Any:
        return new if variable == "_" else self._bound.setdefault(variable, new)

    def _emit(self, text: str, of: Type) -> tuple[str, Type]:
        return self._emit_all(text, [of])[0]

    def _name(self) -> str:
        self._count += 1
        return f"{self._stem}{self._count - 1}"

    def _emit_all(self, text: str, types: Sequence[Type]) -> list[tuple[str, Type]]:
        names = [self._name() for _ in types]
        self.lines.append(f"{', '.join(names)} = {text}")
        return [*zip(names, types, strict=True)]

    def results(self, pattern: Pattern) -> list[tuple[str, Type]]:
        if pattern.name != "at":
            is_whole = "." in pattern.name
            return self._operation(pattern, None) if is_whole else [self.value(pattern, None)]
        name, of = self.value(pattern.operands[0], None)
        if of.kind != "tensor" or not _can_be_constant(of):
            raise _Misfit
        result = self._name()
        self.lines += consumer(name, of.text, len(of.shape), element_of(of).text, result)
        return [(result, of)]

    def _result(self, pattern: Pattern, wanted: Type | None) -> tuple[str, Type]:
        whole, index = pattern.operands[0], pattern.literal
        results = self._operation(whole, wanted, index) if "." in whole.name else []
        fitting = [
            (name, of)
            for n, (name, of) in enumerate(results)
            if index in (None, n) and (wanted is None or of.text == wanted.text)
        ]
        if not fitting:
            raise _Misfit
        return self._chance.choice(fitting)

    def _region(self, pattern: Pattern, block: Block, stem: str) -> list[str]:
        """Return the lines of a body that has the types of this block."""
        given, yields = pattern.operands if pattern.name == "region" else [Pattern("", "_")] * 2
        end, outer, first = block.operations[-1], self.lines, self._count
        names, yielded = given.items(len(block.arguments)), yields.items(len(end.operands))
        types = [value.type for value in end.operands if value.type]
        if names is None or yielded is None or len(types) < len(yielded):
            raise _Misfit
        arguments = [(stem + v.name[1:], v.type) for v in block.arguments if v.type]
        for name, argument in zip(names, arguments, strict=True):
            if name.variable not in ("", "_"):  # Two regions may bind one variable.
                self._bound[name.variable] = argument
        self.lines, self._arguments = [], [*self._arguments, *arguments]
        values = [self.value(*pair)[0] for pair in zip(yielded, types, strict=True)]
        lines = [*self.lines, f"{end.name} {', '.join(values)} : {literals.joined(types)}"]
        self.lines, self._arguments = outer, [a for a in self._arguments if a not in arguments]
        self._gone.update(name for name, _ in arguments)
        self._gone.update(f"{self._stem}{n}" for n in range(first, self._count))
        return lines

    def _of_arguments(self, of: Type) -> tuple[str, Type] | None:
        """In a region, a variable is mostly something that depends on its arguments."""
        fitting = [each for each in self._arguments if each[1].text == of.text]
        if not fitting or self._chance.random() < 0.25:
            return None
        if of.kind != "scalar" or self._chance.random() < 0.3:
            return self._chance.choice(fitting)
        (a, _), (b, _) = self._chance.choice(fitting), self._leaf(of, "")
        name = self._chance.choice(("arith.sub", "arith.mul")) + "if"[is_float(of.text)]
        return self._emit(f"{name} {a}, {b} : {of.text}", of)

    def value(self, pattern: Pattern, wanted: Type | None, literal: str = "") -> tuple[str, Type]:
        """A variable is the `literal`, if its user needs just that value."""
        if wanted and pattern.type and wanted.text != pattern.type.text:
            raise _Misfit
        wanted = wanted or pattern.type
        if pattern.name == "result":
            return self._result(pattern, wanted)
        if "." in pattern.name:
            first, *others = self._operation(pattern, wanted)
            if others:
                raise _Misfit
            return first
        if wanted is None or pattern.is_list:
            raise _Misfit
        if pattern.name:
            return self._constant(pattern, wanted)
        made = self._bound.get(pattern.variable) or self._leaf(wanted, literal)
        if not isinstance(made, tuple) or self._bind(pattern.variable, made)[1].text != wanted.text:
            raise _Misfit
        if made[0] in self._gone:
            raise _Misfit
        return made

    def _leaf(self, of: Type, literal: str) -> tuple[str, Type]:
        if literal:
            return self._emit(f"arith.constant {literal} : {of.text}", of)
        if self._arguments and (made := self._of_arguments(of)):
            return made
        share = self._makes_constants / (1 if of.kind == "scalar" else 3)
        if _can_be_constant(of) and self._chance.random() < share:
            # A tensor that is constant is often an accumulator.
            zero = 0 if of.kind == "tensor" and self._chance.random() < 0.7 else None
            name = "float" if is_float(element_of(of).text) else "int"
            return self._constant(Pattern(name, "_", zero), of)
        self.parameters.append(of.text)
        return f"%x{len(self.parameters) - 1}", of

    def _constant(self, pattern: Pattern, of: Type) -> tuple[str, Type]:
        element, number = element_of(of).text, pattern.literal
        if not _can_be_constant(of) or is_float(element) != (pattern.name == "float"):
            raise _Misfit
        if number is None:
            number = self._bind(pattern.variable, self._chance.choice(edge_values(element)))
        if not isinstance(number, int | float):
            raise _Misfit
        return self._emit(constant_text(number, of), of)

    def _fits(self, pattern: Pattern, sample: OperationSpec) -> bool:
        operands = pattern.flat_operands(sample) or ()
        for operand, (_, of) in zip(operands, sample.operands, strict=True):
            known = None if operand.name else self._bound.get(operand.variable)
            if isinstance(known, tuple) and known[1].text != of.text:
                return False
        for name, own in sample.attributes.items():
            stated = pattern.attributes[name]
            given = self._bound.get(stated) if isinstance(stated, str) else stated
            # The types of a sample may depend on its attributes, unless these are plain numbers.
            is_fixed = own.text.startswith(("[", "array<", "affine_map<"))
            if is_fixed and isinstance(given, Attribute) and data_term(given) != data_term(own):
                return False
        return True

    def _sample(self, pattern: Pattern, wanted: Type | None, index: int | None) -> OperationSpec:
        samples = [
            each
            for each in self._specimens.samples(pattern)
            if (wanted is None or wanted.text in (of.text for of in each.results[index:]))
            and self._fits(pattern, each)
        ]
        liked = []
        if wanted is None and is_elementwise(pattern.name) and self._chance.random() < 0.7:
            liked = [each for each in samples if each.results[0].kind == "scalar"]
        elif self._comes_back and pattern.operands and not pattern.operands[0].name:
            users = (each for each in samples if each.operands)
            liked = [s for s in users if s.operands[0][1].text == (self._root or s.results[0]).text]
        if not samples:
            raise _Misfit
        return self._chance.choice(liked or samples)

    def _attribute(self, sample: OperationSpec, name: str, stated: Attribute | str) -> Attribute:
        own = sample.attributes.get(name)
        format = self._specimens.catalog.format_of(sample.name)
        if own is None and format and (words := format.choices(name)):
            own = literals.integer(self._chance.randrange(len(words)))
        elif own is None and name == "value" and not is_float((of := sample.results[0]).text):
            own = literals.integer(self._chance.choice(edge_values(of.text)), of)
        given = self._bind(stated, own) if isinstance(stated, str) else stated
        if not isinstance(given, Attribute):
            raise _Misfit
        if given.kind == "integer" and own and own.type:
            return literals.integer(given.integer, own.type)
        return given

    def _flags(self, pattern: Pattern) -> int:
        if isinstance(pattern.flags, int):
            return pattern.flags
        flags = possible_flags(pattern.name) if is_elementwise(pattern.name) else 0
        if not self._has_all_flags:
            flags &= self._chance.choice((0, self._chance.getrandbits(len(BITS))))
        return self._bind(pattern.flags, flags) if pattern.flags else flags

    def _operation(
        self, pattern: Pattern, wanted: Type | None, index: int | None = None
    ) -> list[tuple[str, Type]]:
        """`wanted` is the type of the result that has this index."""
        sample, catalog = self._sample(pattern, wanted, index), self._specimens.catalog
        self._root = self._root or sample.results[0]
        attributes = {n: self._attribute(sample, n, a) for n, a in pattern.attributes.items()}
        attributes |= flag_attributes(self._flags(pattern))
        pairs = zip(pattern.flat_operands(sample) or (), sample.operands, strict=True)
        operands = [self.value(each, of, text.removeprefix("%x")) for each, (text, of) in pairs]
        if isinstance(sample, RegionSample):
            stem, regions = f"{self._name()}_", zip(pattern.regions, sample.blocks, strict=True)
            bodies = [self._region(*each, stem) for each in regions]
            text = sample.text([name for name, _ in operands], stem, bodies)
            return self._emit_all(text, sample.results)
        spec = replace(sample, operands=operands, attributes=attributes)
        if violation(spec, catalog, NEWEST_LLVM):
            raise _Misfit
        try:
            return self._emit_all(print_operation(spec, catalog), sample.results)
        except ValueError:
            raise _Misfit from None


def _can_be_constant(of: Type) -> bool:
    is_static = all(map(str.isdigit, of.shape)) and not of.placement
    return of.kind != "memref" and is_static and bool(width_of(element_of(of).text))

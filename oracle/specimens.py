"""Writes small functions that hold the left side of a rewrite, with edge values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from eggcrate.frontend.facts.terms import data_term
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.flags import BITS, flag_attributes, split_flags
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.rewriter.printer import OperationSpec, print_operation, violation
from eggcrate.frontend.source import Source
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.numbers import convert, edge_values, element_of, is_float, spell, width_of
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
    """An operation; "int" or "float" with a `literal` or a `variable`; or just a `variable`."""

    name: str = ""
    variable: str = ""
    literal: Any = None
    operands: Sequence["Pattern"] = ()
    # Each is an attribute, or the name of a variable.
    attributes: Mapping[str, Attribute | str] = {}
    type: Type | None = None
    flags: int | str | None = None

    def parts(self) -> Iterator["Pattern"]:
        yield self
        for operand in self.operands:
            yield from operand.parts()


class Body(NamedTuple):
    lines: list[str]
    result: str
    type: Type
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
    return replace(sample, operands=operands, results=[shaped(sample.results[0])])


def _distinct(types: Iterable[Type]) -> list[Type]:
    return list({each.text: each for each in types}.values())


class Specimens:
    def __init__(self, generator: Generator, catalog: Catalog) -> None:
        self._generator, self.catalog = generator, catalog
        # For the id of a pattern: the pattern, which keeps the id its own, and its samples.
        self._fitting: dict[int, tuple[Pattern, list[OperationSpec]]] = {}

    @cached_property
    def _learnt(self) -> Mapping[str, list[OperationSpec]]:
        """The valid types of any other operation are learnt from generated programs."""
        flat = (name for name, kind in self._generator.kinds.items() if not kind.blocks)
        texts = dict.fromkeys(text for name in flat for text in self._generator.samples(name))
        program, _ = read(Source("", "// -----\n".join(texts)), True, self.catalog)
        found: defaultdict[str, dict[str, OperationSpec]] = defaultdict(dict)
        for op in program.operations:
            if len(op.results) == 1 and not op.regions and op.results[0].type:
                operands = [("", value.type) for value in op.operands if value.type]
                attributes = split_flags(op.attributes)[1]
                results = [op.results[0].type]
                spec = OperationSpec(op.name, operands, results, attributes, op.operand_sizes)
                key = [of.text for _, of in operands], results[0].text, [*attributes.values()]
                found[op.name][str(key)] = spec
        return {name: list(specs.values()) for name, specs in found.items()}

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
        if name in VIEWS:
            usual = sources(name)
            is_open = not inner or name == "tensor.insert_slice"
            fitting = (of for of in inner if of.kind in {each.kind for each in usual})
            found = (s for of in (usual if is_open else fitting) for s in VIEWS[name](name, of))
            return [each for each in found if not violation(each, self.catalog, NEWEST_LLVM)]
        stated = {key: each for key, each in given.items() if isinstance(each, Attribute)}
        return [
            replace(s, attributes={**stated, **s.attributes}) for s in self._learnt.get(name, ())
        ]

    def samples(self, pattern: Pattern) -> list[OperationSpec]:
        """Return instances of the pattern's outermost operation that its operands can fit."""
        if id(pattern) not in self._fitting:
            made = {
                n: _distinct(sample.results[0] for sample in self.samples(operand))
                for n, operand in enumerate(pattern.operands)
                if "." in operand.name
            }
            texts = {n: {of.text for of in types} for n, types in made.items()}
            found = [
                each
                for each in self._candidates(pattern, next(iter(made.values()), ()))
                if len(each.operands) == len(pattern.operands)
                and (
                    is_elementwise(each.name) or each.attributes.keys() == pattern.attributes.keys()
                )
                and all(each.operands[n][1].text in known for n, known in texts.items())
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
                return Body(instance.lines, *instance.value(pattern, None), instance.parameters)
            except _Misfit:
                continue
        return None

    def of(self, pattern: Pattern, chance: Random, count: int) -> Iterator[Program]:
        seen: set[str] = set()
        for _ in range(2 * count):
            body = self.body(pattern, chance, stem="%v") if len(seen) < count else None
            if body is None:
                return
            text = function_text(body.parameters, body.lines, [(body.result, body.type.text)])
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

    def _bind(self, variable: str, new: Any) -> Any:
        return new if variable == "_" else self._bound.setdefault(variable, new)

    def _emit(self, text: str, of: Type) -> tuple[str, Type]:
        name = f"{self._stem}{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name, of

    def value(self, pattern: Pattern, wanted: Type | None, literal: str = "") -> tuple[str, Type]:
        """A variable is the `literal`, if its user needs just that value."""
        if wanted and pattern.type and wanted.text != pattern.type.text:
            raise _Misfit
        wanted = wanted or pattern.type
        if "." in pattern.name:
            return self._operation(pattern, wanted)
        if wanted is None:
            raise _Misfit
        if pattern.name:
            return self._constant(pattern, wanted)
        made = self._bound.get(pattern.variable) or self._leaf(wanted, literal)
        if not isinstance(made, tuple) or self._bind(pattern.variable, made)[1].text != wanted.text:
            raise _Misfit
        return made

    def _leaf(self, of: Type, literal: str) -> tuple[str, Type]:
        if literal:
            return self._emit(f"arith.constant {literal} : {of.text}", of)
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
        for operand, (_, of) in zip(pattern.operands, sample.operands, strict=True):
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

    def _sample(self, pattern: Pattern, wanted: Type | None) -> OperationSpec:
        samples = [
            each
            for each in self._specimens.samples(pattern)
            if (wanted is None or each.results[0].text == wanted.text) and self._fits(pattern, each)
        ]
        liked = []
        if wanted is None and is_elementwise(pattern.name) and self._chance.random() < 0.7:
            liked = [each for each in samples if each.results[0].kind == "scalar"]
        elif self._comes_back and pattern.operands and not pattern.operands[0].name:
            liked = [
                s for s in samples if s.operands[0][1].text == (self._root or s.results[0]).text
            ]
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

    def _operation(self, pattern: Pattern, wanted: Type | None) -> tuple[str, Type]:
        sample, catalog = self._sample(pattern, wanted), self._specimens.catalog
        self._root = self._root or sample.results[0]
        attributes = {n: self._attribute(sample, n, a) for n, a in pattern.attributes.items()}
        attributes |= flag_attributes(self._flags(pattern))
        pairs = zip(pattern.operands, sample.operands, strict=True)
        operands = [self.value(each, of, text.removeprefix("%x")) for each, (text, of) in pairs]
        spec = replace(sample, operands=operands, attributes=attributes)
        if violation(spec, catalog, NEWEST_LLVM):
            raise _Misfit
        try:
            return self._emit(print_operation(spec, catalog), sample.results[0])
        except ValueError:
            raise _Misfit from None


def _can_be_constant(of: Type) -> bool:
    is_static = all(map(str.isdigit, of.shape)) and not of.placement
    return of.kind != "memref" and is_static and bool(width_of(element_of(of).text))

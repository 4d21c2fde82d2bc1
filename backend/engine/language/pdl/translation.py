"""Writes a pattern, in one of its shapes, as `refine` commands that point into the PDL file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from eggcrate.backend.engine.language.pdl.patterns import (
    Pattern,
    attributes_of,
    held,
    is_range,
    kind,
    name_of,
    stated,
)
from eggcrate.backend.engine.language.pdl.shapes import (
    CONSTANT,
    Sample,
    Shapes,
    plain_shapes,
    result_groups,
)
from eggcrate.backend.engine.language.sexpr import Node, RuleError, quoted, walk
from eggcrate.backend.passes.saturate.constants import CONSTANTS, FLOAT, INTEGER, constant_term
from eggcrate.frontend.diagnostics import counted
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.flags import BITS, flag_attributes, split_flags
from eggcrate.frontend.ir.literals import as_source
from eggcrate.frontend.parser.attributes import parse_attribute
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES

_INDEX_WIDTH = 64
_FLAG_LISTS = flag_attributes(BITS["fast"] | BITS["nsw"]).keys()


class _Translation:
    """It makes the command for one `pdl.replace`. A variable is called after its value."""

    def __init__(self, pattern: Pattern, shapes: Shapes, catalog: Catalog) -> None:
        self._pattern, self._shapes, self._catalog = pattern, shapes, catalog
        self._conditions: list[Node] = []
        # What each operation of the pattern stands for. A `pdl.operation` has its results.
        self._items: dict[Operation, list[Node]] = {}
        self._types: dict[Operation, list[Node]] = {}
        self._samples: dict[Operation, Sample] = {}
        self._segments: dict[Operation, Sequence[int]] = {}
        for handle, shape in shapes.items():
            for name, sample in shape.samples:
                attribute = attributes_of(handle).get(name, handle)
                if self._samples.setdefault(attribute, sample) != sample:
                    raise pattern.error(attribute, "this attribute cannot have both its types")

    def _atom(self, at: Operation, text: object) -> Node:
        return Node(self._pattern.source, at.start, str(text))

    def _list(self, at: Operation, *items: Node | str) -> Node:
        parts = (each if isinstance(each, Node) else self._atom(at, each) for each in items)
        return Node(self._pattern.source, at.start, items=tuple(parts))

    def _variable(self, handle: Operation, part: object = None) -> Node:
        name = handle.results[0].name or f"%{handle.start}"
        return self._atom(handle, name if part is None else f"{name}/{part}")

    def _equate(self, at: Operation, first: Node, second: Node) -> None:
        """One that is no variable gets one, which tells a string that it is a type."""
        first, second = sorted((first, second), key=lambda each: each.text[:1] == '"')
        if first.text[:1] == '"' and first.text != second.text:
            raise self._pattern.error(at, f"{first.contents} and {second.contents} differ")
        if first.items:
            variable = self._variable(at, f"type{len(self._conditions)}")
            self._conditions.append(self._list(at, "=", variable, first))
            first = variable
        if first.text != second.text:
            self._conditions.append(self._list(at, "=", first, second))

    def _sized(self, handle: Operation, items: list[Node], size: int | None) -> list[Node]:
        if size not in (None, len(items)):
            raise self._pattern.error(handle, f"this has {counted(len(items), 'item')}, not {size}")
        return items

    def _get(self, handle: Operation, size: int | None = None) -> list[Node]:
        """Return its values or its types. The match gives a size, and binds the variables."""
        if kind(handle) in ("result", "results"):
            return self._sized(handle, self._picked(handle, size is not None), size)
        if kind(handle) == "range":
            return [item for each in held(handle, "arguments") for item in self._get(each)]
        if handle not in self._items:
            self._items[handle] = self._leaves(handle, size)
        return self._sized(handle, self._items[handle], size)

    def _leaves(self, handle: Operation, size: int | None) -> list[Node]:
        if fixed := stated(handle, "constantType") or stated(handle, "constantTypes"):
            types = fixed.elements if kind(handle) == "types" else [fixed]
            return [self._atom(handle, quoted(each.text)) for each in types]
        if size is None:
            raise self._pattern.error(handle, "no matched operation binds this")
        variables = [self._variable(handle, n if is_range(handle) else None) for n in range(size)]
        for of in held(handle, "valueType") if kind(handle).startswith("operand") else ():
            for variable, wanted in zip(variables, self._get(of, size), strict=True):
                own = self._list(handle, "type", variable)
                if wanted.text[:1] == '"':
                    self._equate(handle, own, wanted)
                else:
                    self._conditions.append(self._list(handle, "=", wanted, own))
        return variables

    def _picked(self, handle: Operation, is_matching: bool) -> list[Node]:
        (parent,), index = held(handle, "parent"), stated(handle, "index")
        term = self._matched(parent) if parent in self._shapes else self._made(parent)
        count, first = len(self._types[parent]) or 1, index.integer if index else 0
        if not 0 <= first < count:
            raise self._pattern.error(handle, f"{name_of(parent)} has {counted(count, 'result')}")
        if count == 1:
            return [term]
        last = count if is_range(handle) else first + 1
        terms = [term, *[self._variable(parent) if is_matching else term] * (last - first - 1)]
        return [self._list(handle, "result", str(n), each) for n, each in enumerate(terms, first)]

    def _matched(self, handle: Operation) -> Node:
        """Return its term under a name, and from then on just the name."""
        if handle in self._types:
            return self._variable(handle)
        shape, types = self._shapes[handle], held(handle, "typeValues")
        groups = result_groups(handle, shape.results)
        if groups is None or not shape.results:
            count = counted(shape.results, "result")
            raise self._pattern.error(handle, f"{name_of(handle)} has {count}, so no rule fits")
        self._types[handle] = [
            of for each, size in zip(types, groups, strict=True) for of in self._get(each, size)
        ] or [self._variable(handle, f"type/{n}") for n in range(shape.results)]
        parts = zip(held(handle, "operandValues"), shape.groups, strict=True)
        operands = [self._get(each, size) for each, size in parts]
        regions = [self._variable(handle, f"region{n}") for n in range(shape.regions)]
        further = [
            part
            for name in shape.further_attributes
            for part in (self._option(handle, name), self._atom(handle, "_"))
        ]
        term = self._term(handle, operands, shape.fields, [*regions, *further])
        return self._list(handle, "=", self._variable(handle), self._typed(handle, term))

    def _made(self, handle: Operation, is_typed: bool = True) -> Node:
        if handle not in self._items:
            types = held(handle, "typeValues")
            self._types[handle] = [of for each in types for of in self._get(each)]
            operands = [self._get(each) for each in held(handle, "operandValues")]
            self._items[handle] = [self._term(handle, operands, (), ())]
        (term,) = self._items[handle]
        return self._typed(handle, term) if is_typed else term

    def _typed(self, handle: Operation, term: Node) -> Node:
        types = self._types[handle]
        of = self._list(handle, "tuple-type", *types) if types[1:] else types and types[0]
        is_open = of and term.head not in CONSTANTS
        return self._list(handle, *term.items, ":type", of) if of and is_open else term

    def _option(self, handle: Operation, name: str) -> Node:
        if name in ("type", "flags"):
            raise self._pattern.error(handle, f"a rule cannot match an attribute called '{name}'")
        return self._atom(handle, f":{name}")

    def _term(
        self,
        handle: Operation,
        groups: Sequence[Sequence[Node]],
        fields: Sequence[int],
        rest: Sequence[Node],
    ) -> Node:
        name, attributes = name_of(handle), attributes_of(handle)
        is_constant = name == CONSTANT and attributes.keys() <= {"value"} and not rest
        if is_constant and (number := self._number(handle, attributes.get("value", handle))):
            return number
        format = self._catalog.format_of(name)
        for key in (each for each in SEGMENT_ATTRIBUTES if format and each in attributes):
            given = stated(sizes := attributes.pop(key), "value")
            fields = given.integers() if given else self._segments.setdefault(sizes, fields)
        options = self._options(handle, attributes)
        return self._list(handle, name, *self._operands(handle, groups, fields), *rest, *options)

    def _operands(
        self, handle: Operation, groups: Sequence[Sequence[Node]], sizes: Sequence[int]
    ) -> list[Node]:
        """Where their number does not tell which field each is in, they are listed by field."""
        operands = [each for group in groups for each in group]
        if not (format := self._catalog.format_of(name_of(handle))):
            return operands
        fields, usual = format.by_kind["operands"], format.usual_sizes(len(operands))
        if not sizes and len(groups) == len(fields):
            sizes = [*map(len, groups)]
        is_valid = len(sizes) == len(fields) and sum(sizes) == len(operands)
        if not (is_valid and all(f.allows(n) for f, n in zip(fields, sizes, strict=True))):
            if usual is None:
                count = counted(len(operands), "operand")
                raise self._pattern.error(handle, f"{name_of(handle)} cannot have {count}")
            return operands
        rest = iter(operands)
        listed = (
            next(rest) if field.is_single else self._list(handle, "exprs", *islice(rest, size))
            for field, size in zip(fields, sizes, strict=True)
        )
        return operands if list(sizes) == usual else [*listed]

    def _options(self, handle: Operation, attributes: dict[str, Operation]) -> Iterator[Node]:
        values = {n: v for n, each in attributes.items() if (v := stated(each, "value"))}
        flags, plain = split_flags(values)
        if len(plain) < len(values):
            words = " ".join(word for word, bit in BITS.items() if flags & bit == bit)
            yield from (self._atom(handle, each) for each in (":flags", quoted(words)))
        for name, attribute in attributes.items():
            if name in _FLAG_LISTS and name not in values:
                yield from (self._atom(handle, ":flags"), self._variable(attribute))
            elif name in plain or name not in values:
                yield from (self._option(handle, name), self._attribute(attribute))
        if handle in self._samples:
            yield from (self._option(handle, "value"), self._attribute(handle))

    def _sample(self, attribute: Operation) -> Sample | None:
        """A constant whose value the pattern does not mention stands for that value."""
        if kind(attribute) == "attribute" and (value := stated(attribute, "value")):
            return Sample(value.type.text if value.type else "", value.text)
        return self._samples.get(attribute)

    def _attribute(self, attribute: Operation) -> Node:
        if not (sample := self._sample(attribute)):
            return self._variable(attribute)
        if sample.text:
            return self._atom(attribute, quoted(as_source(sample.text)))
        number = self._variable(attribute, "number")
        return self._list(attribute, "typed-number", number, quoted(sample.type))

    def _number(self, handle: Operation, attribute: Operation) -> Node | None:
        """Return the term of an `arith.constant`, if it is a number."""
        if not (sample := self._sample(attribute)):
            return None
        own = self._atom(attribute, quoted(sample.type))
        if held(handle, "typeValues"):
            self._equate(handle, self._types[handle][0], own)
        else:
            self._types[handle] = [own]
        if not sample.text:
            return self._list(handle, "int", self._variable(attribute, "number"))
        value = parse_attribute(as_source(sample.text))
        if not (term := constant_term(value, value.type, _INDEX_WIDTH)):
            return None
        cells = [self._ground(handle, each) for each in term[1]]
        if term[0] in (INTEGER, FLOAT):
            return self._list(handle, "int" if term[0] == INTEGER else "float", *cells)
        return self._list(handle, term[0], *self._types[handle], *cells)

    def _ground(self, at: Operation, cell: object) -> Node:
        if isinstance(cell, tuple):
            return self._list(at, cell[0], *(self._ground(at, each) for each in cell[1:]))
        return self._atom(at, as_source(repr(cell)))

    def _type_attributes(self) -> None:
        """A type that only attributes bind is just theirs."""
        for attribute, sample in self._samples.items():
            for of in held(attribute, "valueType") if kind(attribute) == "attribute" else ():
                own = self._atom(of, quoted(sample.type))
                if of not in self._items and not stated(of, "constantType"):
                    self._items[of] = [own]
                self._equate(attribute, self._get(of)[0], own)

    def _replacement(self, replace: Operation, root: Operation) -> Node:
        wanted, parts = self._types[root], held(replace, "replValues")
        whole = next(iter(held(replace, "replOperation")), None)
        if len(parts) == len(wanted) == 1 and kind(parts[0]) in ("result", "results"):
            self._get(parts[0])
            whole = held(parts[0], "parent")[0]
            whole = None if self._types[whole][1:] else whole
        if whole and whole not in self._shapes:
            term = self._made(whole, is_typed=False)
            types = self._sized(whole, self._types[whole] or wanted, len(wanted))
            for own, given in zip(wanted, types, strict=True):
                self._equate(whole, own, given)
            return term
        if whole:
            return self._variable(whole)
        values = [item for each in parts for item in self._get(each)]
        if len(values) != len(wanted):
            counts = counted(len(wanted), "result"), counted(len(values), "value")
            raise self._pattern.error(replace, "{} cannot be replaced by {}".format(*counts))
        return self._list(replace, "exprs", *values) if values[1:] else values[0]

    def command(self, replace: Operation) -> Node:
        pattern, (root,) = self._pattern, held(replace, "opValue")
        left = self._matched(root)
        others = [self._matched(each) for each in pattern.tops if each not in self._types]
        self._type_attributes()
        right = self._replacement(replace, root)
        facts = [*others, *self._conditions]
        uses = Counter(each.text for part in (left, right, *facts) for each in walk(part))
        left, *facts = _unnamed(left, uses), *(_unnamed(each, uses, True) for each in facts)
        made = right.head if right.items else "value"
        name = pattern.operation.symbol or f"{name_of(root)}->{made}"
        at = replace if pattern.replacements[1:] else pattern.operation
        when = (":when", self._list(at, *facts)) if facts else ()
        return self._list(at, "refine", left, right, *when, ":name", quoted(name))


def _unnamed(node: Node, uses: Counter[str], is_fact: bool = False) -> Node:
    """Drop the names that nothing refers to."""
    if node.head == "=" and not is_fact and uses[node.items[1].text] == 1:
        return _unnamed(node.items[2], uses)
    return node._replace(items=tuple(_unnamed(each, uses) for each in node.items))


def commands_of(pattern: Pattern, shapes: Shapes, catalog: Catalog) -> list[Node]:
    """Raises `RuleError` if the pattern cannot have these shapes."""
    return [_Translation(pattern, shapes, catalog).command(each) for each in pattern.replacements]


def plain_commands(pattern: Pattern, catalog: Catalog) -> list[Node]:
    """Return the commands for the first shape that the pattern can have."""
    errors = []
    for shapes in plain_shapes(pattern, catalog):
        try:
            return commands_of(pattern, shapes, catalog)
        except RuleError as error:
            errors.append(error)
    raise errors[0]

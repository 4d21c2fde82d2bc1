"""The operations in a dump of TableGen records."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from eggcrate.frontend.formats.fields import Field, FieldKind

# Names that mean something else in a format.
_RESERVED = {"operands", "results", "regions", "successors", "index", "unknown", "none"}
_IMPLICIT_TERMINATOR = re.compile(r"SingleBlockImplicitTerminator<(?:\w*::)*(\w+)>")
_BUILT_TYPES = [
    (r"getIndexType\(\)", "index"),
    (r"getIntegerType\((\d+)\)", r"i\1"),
    (r"getI(\d+)Type\(\)", r"i\1"),
    (r"getF(16|32|64)Type\(\)", r"f\1"),
]


class Record:
    """One definition, through which those that it refers to can be reached."""

    def __init__(self, dump: Mapping[str, Any], name: str) -> None:
        self._dump = dump
        self.name = name
        self._values: Mapping[str, Any] = dump[name]

    def is_a(self, *classes: str) -> bool:
        return any(each in self._values["!superclasses"] for each in classes)

    def text(self, key: str) -> str:
        value = self._values.get(key)
        return value if isinstance(value, str) else ""

    def texts(self, key: str) -> list[str]:
        return list(self._values.get(key) or ())

    def is_set(self, key: str) -> bool:
        return bool(self._values.get(key))

    def record(self, key: str) -> "Record | None":
        value = self._values.get(key)
        return Record(self._dump, value["def"]) if isinstance(value, dict) else None

    def records(self, key: str) -> list["Record"]:
        return [Record(self._dump, item["def"]) for item in self._values.get(key) or ()]

    def all_of(self, kind: str) -> list["Record"]:
        return [Record(self._dump, name) for name in self._dump["!instanceof"][kind]]

    def arguments(self, key: str) -> list[tuple["Record", str | None]]:
        pairs = (self._values.get(key) or {}).get("args", ())
        return [(Record(self._dump, item["def"]), name) for item, name in pairs]

    def base(self, key: str) -> "Record":
        """Look through wrappers such as `OptionalAttr` and `Variadic`."""
        inner = self.record(key)
        return inner.base(key) if inner else self

    @property
    def mnemonic(self) -> str:
        """How a dialect's type or attribute is spelled, such as `gpu.async.token`."""
        dialect = self.record("dialect")
        is_spelled = dialect and self.text("mnemonic")
        return f"{dialect.text('name')}.{self.text('mnemonic')}" if dialect and is_spelled else ""

    @property
    def only_type(self) -> str | None:
        """The type, if this constraint allows just one."""
        call = self.text("builderCall").removeprefix("$_builder.")
        for pattern, template in _BUILT_TYPES:
            if match := re.fullmatch(pattern, call):
                return match.expand(template)
        has_parameters = (self._values.get("parameters") or {}).get("args")
        is_plain = self.is_a("TypeDef") and self.mnemonic and not has_parameters
        return f"!{self.mnemonic}" if is_plain else None


@dataclass
class Part:
    """An operand, a result, a region or a successor."""

    field: Field
    constraint: Record
    effects: list[Record]


class Definition:
    """An operation's parts and attributes, by the names that its definition gives them."""

    def __init__(self, record: Record) -> None:
        self.record = record
        dialect = record.record("opDialect")
        self.dialect = dialect.text("name") if dialect else ""
        self.name = record.text("opName")
        self.traits = list(_flattened(record.records("traits")))
        # Those of the operation as a whole.
        self.effects = [effect for trait in self.traits for effect in trait.records("effects")]
        self.parts: dict[str, Part] = {}
        self.attributes: dict[str, Record] = {}
        self._add("operands", record.arguments("arguments"))
        self._add("results", record.arguments("results"))
        self._add("regions", record.arguments("regions"))
        self._add("successors", record.arguments("successors"))

    def _add(self, kind: FieldKind, arguments: list[tuple[Record, str | None]]) -> None:
        for index, (record, given) in enumerate(arguments):
            name = given or f"{kind[:-1]}{index}"
            effects = record.records("decorators") if record.is_a("OpVariable") else []
            constraint = record.base("constraint") if record.is_a("OpVariable") else record
            if constraint.is_a("Attr", "Property"):
                self.attributes[name] = constraint
                continue
            is_variadic = constraint.is_a("Variadic", "VariadicRegion", "VariadicSuccessor")
            arity = "*" if is_variadic else "?" * constraint.is_a("Optional")
            field = Field(name + "_" * (name in _RESERVED), kind, arity)
            self.parts[name] = Part(field, constraint.base("baseType"), effects)

    def fields(self, kind: str) -> list[Field]:
        return [part.field for part in self.parts.values() if part.field.kind == kind]

    @property
    def has_unsized_operands(self) -> bool:
        """Tell whether several operand lists are only said to be equally long."""
        lists = [field for field in self.fields("operands") if not field.is_single]
        return len(lists) > 1 and self.has_trait("SameVariadicOperandSize")

    @property
    def implicit_terminator(self) -> "Definition | None":
        """The trait names a C++ class, which is the name of a record without its prefix."""
        for trait in self.traits:
            if match := _IMPLICIT_TERMINATOR.match(trait.text("trait")):
                peers = (
                    Definition(each)
                    for each in self.record.all_of("Op")
                    if each.name.rpartition("_")[2] == match[1]
                )
                return next((each for each in peers if each.dialect == self.dialect), None)
        return None

    @property
    def has_default_dialect(self) -> bool:
        """Tell whether the operations in its regions may leave out the dialect's name."""
        overridden = (
            name for each in self.traits for name in each.texts("alwaysOverriddenMethods")
        )
        declared = self.record.text("extraClassDeclaration")
        return "getDefaultDialect" in declared or "getDefaultDialect" in overridden

    def has_trait(self, *names: str) -> bool:
        spellings = (
            spelling
            for trait in self.traits
            for spelling in (trait.name, trait.text("trait"), trait.text("cppInterfaceName"))
        )
        return any(spelling.removesuffix("::Trait") in names for spelling in spellings)


def _flattened(traits: list[Record]) -> Iterator[Record]:
    for trait in traits:
        yield trait
        if trait.is_a("TraitList"):
            yield from _flattened(trait.records("traits"))


def definitions(dump: Mapping[str, Any]) -> list[Definition]:
    found = (Definition(Record(dump, name)) for name in dump["!instanceof"].get("Op", ()))
    return sorted(found, key=lambda definition: definition.name)

"""Reads a file of `pdl.pattern` operations, and refuses what no `refine` can say."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from eggcrate.backend.engine.language.sexpr import RuleError
from eggcrate.frontend.caching import locked_cache
from eggcrate.frontend.formats.registry import Catalog, formats_from
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source

_MOST_OPERATIONS = 40
_NATIVE = "runs C++, which a rule cannot; write this pattern in a .egg file, with :when"
_REFUSALS = {
    "pdl.apply_native_constraint": f"a native constraint {_NATIVE}",
    "pdl.apply_native_rewrite": f"a native rewrite {_NATIVE}",
    "pdl.erase": "a rule can only replace values; leave this out, as what is unused goes anyway",
}
_VALUES = ("operand", "operands", "result", "results", "range")
_TYPES = ("type", "types", "range")
# For each operation and field, the operations whose results it may hold.
_FIELDS: Mapping[str, Mapping[str, Sequence[str]]] = {
    "operand": {"valueType": ["type"]},
    "operands": {"valueType": ["types"]},
    "type": {},
    "types": {},
    "attribute": {"valueType": ["type"]},
    "operation": {"operandValues": _VALUES, "attributeValues": ["attribute"], "typeValues": _TYPES},
    "result": {"parent": ["operation"]},
    "results": {"parent": ["operation"]},
    "range": {"arguments": (*_VALUES, *_TYPES)},
    "rewrite": {"root": ["operation"]},
    "replace": {"opValue": ["operation"], "replOperation": ["operation"], "replValues": _VALUES},
}
# As LLVM 15 calls them in the generic form.
_OLDER_NAMES = {
    "opName": "name",
    "attributeValueNames": "attributeNames",
    "constantType": "type",
    "constantTypes": "types",
}


def kind(handle: Operation) -> str:
    return handle.name.removeprefix("pdl.")


def held(handle: Operation, field: str) -> list[Operation]:
    """Return the operations that define the operands in a field."""
    assert handle.format
    return [value.owner for value in handle.format.values(handle, field)]


def stated(handle: Operation, name: str) -> Attribute | None:
    return handle.attributes.get(name) or handle.attributes.get(_OLDER_NAMES.get(name, name))


def name_of(handle: Operation) -> str:
    """Return the name of the operation that a `pdl.operation` stands for."""
    name = stated(handle, "opName")
    return name.strings[0] if name and name.kind == "string" else ""


def attributes_of(handle: Operation) -> dict[str, Operation]:
    names = stated(handle, "attributeValueNames")
    texts = ("".join(each.strings) for each in (names.elements if names else ()))
    return dict(zip(texts, held(handle, "attributeValues"), strict=False))


def is_range(handle: Operation) -> bool:
    of = handle.results[0].type
    if kind(handle) == "results":
        return not (of and of.text == "!pdl.value")
    return kind(handle) in ("operands", "types", "range")


@dataclass(eq=False)
class Pattern:
    source: Source
    operation: Operation

    @cached_property
    def matching(self) -> list[Operation]:
        """The body, which ends with the `pdl.rewrite`."""
        return [*self.operation.children()]

    @cached_property
    def making(self) -> list[Operation]:
        return [*self.matching[-1].children()]

    @cached_property
    def matched(self) -> list[Operation]:
        return [each for each in self.matching if kind(each) == "operation"]

    @cached_property
    def replacements(self) -> list[Operation]:
        return [each for each in self.making if kind(each) == "replace"]

    @cached_property
    def tops(self) -> list[Operation]:
        """The matched operations of which no other one uses a result."""
        used = (each for op in self.matched for each in held(op, "operandValues"))
        inner = {held(each, "parent")[0] for each in used if kind(each) in ("result", "results")}
        return [each for each in self.matched if each not in inner]

    def error(self, at: Operation, message: str) -> RuleError:
        return RuleError(self.source, at.start, message)

    def check(self) -> None:
        if not self.matching or kind(rewrite := self.matching[-1]) != "rewrite":
            raise self.error(self.operation, "a pattern ends with pdl.rewrite")
        seen: set[Operation] = set()
        for each in (*self.matching, *self.making):
            self._check(each, seen)
            seen.add(each)
        if stated(rewrite, "name"):
            raise self.error(rewrite, _REFUSALS["pdl.apply_native_rewrite"])
        if not self.replacements:
            raise self.error(rewrite, "this replaces nothing; a rule needs a pdl.replace")
        if sum(kind(each) == "operation" for each in seen) > _MOST_OPERATIONS:
            raise self.error(self.operation, f"a pattern has at most {_MOST_OPERATIONS} operations")
        used: set[Value] = {value for each in self.making for value in each.operands}
        for each in self.making:
            if kind(each) == "operation" and each.results[0] not in used:
                raise self.error(each, "nothing uses this operation, and a rule has no effects")

    def _check(self, handle: Operation, earlier: set[Operation]) -> None:
        if handle.name in _REFUSALS:
            raise self.error(handle, _REFUSALS[handle.name])
        is_made = handle.parent is not self.operation
        places = {"rewrite": handle is self.matching[-1], "replace": is_made, "range": is_made}
        places |= dict.fromkeys(("operand", "operands"), not is_made)
        if not (handle.format and kind(handle) in _FIELDS and places.get(kind(handle), True)):
            raise self.error(handle, f"{handle.name} cannot stand here")
        for field, kinds in _FIELDS[kind(handle)].items():
            for each in held(handle, field):
                if each not in earlier or kind(each) not in kinds:
                    wanted = " or ".join(f"pdl.{name}" for name in kinds)
                    raise self.error(handle, f"'{field}' needs what an earlier {wanted} gives")
        if kind(handle) == "operation" and "." not in name_of(handle):
            raise self.error(handle, 'a rule needs the name of this operation, such as "my.add"')
        if kind(handle) == "result" and not stated(handle, "index"):
            raise self.error(handle, "expected the number of a result, as in pdl.result 0 of %op")
        if kind(handle) == "replace" and held(handle, "opValue")[0] not in self.matched:
            raise self.error(handle, "only a matched operation can be replaced")


@locked_cache()
def _catalog() -> Catalog:
    """In a program, the dialect is as unknown as any other."""
    text = Path(__file__).with_name("formats.toml").read_text(encoding="utf-8")
    return Catalog([formats_from("pdl", tomllib.loads(text))])


def read_patterns(source: Source) -> Iterator[Pattern]:
    program, diagnostics = read(source, False, _catalog())
    for each in (each for each in diagnostics if each.severity != "remark"):
        told = each.notes[0] if each.code == "unknown-syntax" and each.notes else each
        raise RuleError(source, source.offset(told.line, told.column), told.message)
    found = [Pattern(source, each) for each in program.operations if each.name == "pdl.pattern"]
    if not found:
        raise RuleError(source, source.start, "this file holds no pdl.pattern, so it has no rules")
    for pattern in found:
        pattern.check()
        yield pattern

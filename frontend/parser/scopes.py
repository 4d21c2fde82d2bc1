"""Resolves the names of values, which may be used before they are defined."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.formats.operation_state import Mention
from eggcrate.frontend.ir.core import Block, Chunk, Operation, Value
from eggcrate.frontend.ir.literals import Type


class _Use(NamedTuple):
    operation: Operation
    position: int
    mention: Mention
    expected: Type | None


@dataclass(slots=True)
class _Scope:
    # A name stands for one value, or for the several results of `%name:2`.
    visible: dict[str, list[Value]]
    is_isolated: bool
    # Unknown syntax may open a scope of its own, so inside it a name may be defined again.
    may_shadow: bool
    # What each name defined here meant before.
    replaced: dict[str, list[Value] | None] = field(default_factory=dict)
    pending: list[_Use] = field(default_factory=list)


class Scopes:
    def __init__(self, chunk: Chunk, faults: list[InvalidIR]) -> None:
        self._chunk = chunk
        self._faults = faults
        self._stack: list[_Scope] = []
        # The opaque operations that mention a name which nothing defines.
        self._introducing: set[Operation] = set()

    def enter(self, is_isolated: bool, may_shadow: bool) -> None:
        if is_isolated:
            self._stack.append(_Scope({}, True, may_shadow))
        else:
            outer = self._stack[-1]
            self._stack.append(_Scope(outer.visible, False, may_shadow or outer.may_shadow))

    def leave(self) -> None:
        scope = self._stack.pop()
        for use in scope.pending:
            name, offset = use.mention
            if value := self._find(scope, name, offset):
                use.operation.operands[use.position] = value
                self._check(use.operation, value, offset, use.expected, is_distant=True)
            elif not scope.is_isolated:
                self._stack[-1].pending.append(use)
            elif use.operation.form == "opaque":
                self._introducing.add(use.operation)
            else:
                self._faults.append(InvalidIR(offset, f"use of the undefined value {name}"))
        for name, earlier in scope.replaced.items():
            if earlier is None:
                del scope.visible[name]
            else:
                scope.visible[name] = earlier

    def drop_guesses(self) -> None:
        """Such a name is no operand, but the argument of a region that is not printed."""
        for operation in self._introducing:
            operation.operands = [value for value in operation.operands if value.block]

    @property
    def visible(self) -> dict[str, list[Value]]:
        return self._stack[-1].visible

    def is_defined(self, name: str) -> bool:
        return name.partition("#")[0] in self.visible

    def plain(
        self, names: Sequence[str], types: Sequence[Type | None], block: Block | None
    ) -> list[Value] | None:
        """Return the values of these names, if their use in a block leaves nothing to check."""
        visible, found = self._stack[-1].visible, []
        for index, name in enumerate(names):
            if not (values := visible.get(name)):
                return None
            value, expected = values[0], types[index]
            if expected and value.type is not expected:
                if not value.type or value.type.text != expected.text:
                    return None
                if value.owner.form == "opaque":
                    return None
            if (home := value.block) is not block and home and home is not home.region.blocks[0]:
                return None
            found.append(value)
        return found

    def define(self, name: str, values: list[Value]) -> None:
        scope = self._stack[-1]
        earlier = scope.visible.get(name)
        if earlier and (name in scope.replaced or not scope.may_shadow):
            note = earlier[0].offset, "first defined here"
            self._faults.append(InvalidIR(values[0].offset, f"{name} is defined twice", note))
        scope.replaced.setdefault(name, earlier)
        scope.visible[name] = values

    def resolve(
        self, operation: Operation, mentions: list[Mention], types: list[Type | None]
    ) -> None:
        """Fill in the operands of `operation`. One that is not defined yet gets a placeholder."""
        if values := self.plain([name for name, _ in mentions], types, operation.block):
            operation.operands = values
            return
        scope = self._stack[-1]
        operands = operation.operands
        for mention, expected in zip(mentions, types, strict=True):
            name, offset = mention
            value = self._find(scope, name, offset)
            if value is None:
                scope.pending.append(_Use(operation, len(operands), mention, expected))
                value = Value(name, offset, expected, operation, None)
            elif value.type is not expected or value.block is not operation.block:
                value = self._shadowing(operation, value, expected) or value
                self._check(operation, value, offset, expected, is_distant=False)
            operands.append(value)

    def _shadowing(self, user: Operation, value: Value, expected: Type | None) -> Value | None:
        """A use in another type shows that an opaque operation has introduced the name anew."""
        if not (self._stack[-1].may_shadow and expected and value.type):
            return None
        if not value.type.differs_from(expected):
            return None
        for inner in (user, *user.ancestors()):
            outer = inner.parent
            if outer and inner.block and outer.form == "opaque" and value in outer.operands:
                entry = inner.block.region.blocks[0]
                argument = Value(value.name, entry.offset, expected, outer, entry)
                entry.arguments.append(argument)
                self._chunk.values.append(argument)
                self._stack[-1].replaced.setdefault(value.name, [value])
                self._stack[-1].visible[value.name] = [argument]
                return argument
        return None

    def _find(self, scope: _Scope, name: str, offset: int) -> Value | None:
        if values := scope.visible.get(name):
            return values[0]
        base, _, number = name.partition("#")
        values = scope.visible.get(base)
        if values is None:
            return None
        if len(number) > 9 or int(number) >= len(values):
            raise InvalidIR(
                offset, f"{base} has no result #{number}", (values[0].offset, "defined here")
            )
        return values[int(number)]

    def _check(
        self, user: Operation, value: Value, offset: int, expected: Type | None, is_distant: bool
    ) -> None:
        block = value.block
        if is_distant or (
            block and block is not user.block and block is not block.region.blocks[0]
        ):
            self._chunk.distant_uses.append((user, value, offset))
        if expected is None or value.type is expected:
            return
        if value.type is None or value.owner.form == "opaque":  # What it had was a guess.
            value.type = expected
        elif value.type.differs_from(expected):
            message = f"{value.name} is used as {expected.text}, but its type is {value.type.text}"
            self._faults.append(InvalidIR(offset, message, (value.offset, "defined here")))

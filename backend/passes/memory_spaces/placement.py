"""What every pass on tensors asks the rules: where a tensor lies, and where new code may stand."""

from functools import cached_property

from eggcrate.backend.facts import Facts
from eggcrate.backend.findings import findings
from eggcrate.backend.passes.memory_spaces.spellings import Spellings
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.literals import DEFAULT_SPACE, Attribute


def is_tensor(value: Value) -> bool:
    return value.type is not None and value.type.kind == "tensor"


class Placement:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.program = facts, facts.program

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.facts)

    @cached_property
    def _inferred(self) -> dict[Value, str]:
        return dict(self.facts.rows("inferred"))

    def is_placed(self, value: Value) -> bool:
        return bool(self.facts.settings.default_space) or value in self._inferred

    def space(self, value: Value) -> Attribute:
        """A signature that nothing uses may have no space, and no default either."""
        default = self.facts.settings.default_space
        found = self._inferred.get(value) or (default.as_space if default else DEFAULT_SPACE)
        return self.spellings.of(found, value.owner)

    def space_errors(self) -> list[Diagnostic]:
        """Findings cost all the analyses, so they are asked for only if there can be one."""
        if self.facts.settings.default_space and not self.facts.rows("in-conflicting-class"):
            return []
        errors = (each for each in findings(self.facts) if each.severity == "error")
        return [each for each in errors if each.code in ("space-conflict", "space-unknown")]

    @cached_property
    def unfit(self) -> set[Value]:
        """The tensors that no memref can stand for."""
        return {value for (value,) in self.facts.rows("unbufferizable-tensor")}

    def has_buffer(self, value: Value) -> bool:
        return is_tensor(value) and value not in self.unfit

    @cached_property
    def _sealed(self) -> set[Operation]:
        return {operation for (operation,) in self.facts.rows("seals")}

    def anchor(self, operation: Operation) -> Operation:
        """Return the nearest operation, from this one outwards, before which another may stand."""
        while (parent := operation.parent) and parent in self._sealed:
            operation = parent
        return operation

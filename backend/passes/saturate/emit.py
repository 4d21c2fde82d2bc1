"""Turns what extraction chose into edits of the text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from eggcrate.backend.passes.saturate.dag import Instance, Instances
from eggcrate.backend.passes.saturate.eclasses import Choices
from eggcrate.backend.passes.saturate.scopes import Unit
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.names import FreshNames
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.rewriter.edits import Editor
from eggcrate.frontend.rewriter.printer import OperationSpec, print_operation, violation


class BadRewrite(ReadError):
    code = "invalid-rule"

    def __init__(self, offset: int, problem: str) -> None:
        super().__init__(offset, f"a rewrite of this made invalid IR: {problem}")


class Emission:
    def __init__(
        self,
        unit: Unit,
        instances: Instances,
        choices: Choices,
        catalog: Catalog,
        fresh: FreshNames,
    ) -> None:
        self._unit, self._instances, self._choices = unit, instances, choices
        self._catalog, self._fresh = catalog, fresh
        self._names: dict[Instance, str] = {}
        self._additions: defaultdict[Operation, list[Instance]] = defaultdict(list)
        for old in instances.movable:
            new = old.replacement
            if new and new.is_new and new.anchor is old.anchor and old.value:
                self._names[new] = old.value.name  # So its uses need no edit.
        for instance in instances.new:
            if instance.uses and instance.anchor:
                self._additions[instance.anchor].append(instance)

    def edit(self, editor: Editor) -> bool:
        """Tell whether anything changed."""
        has_changed = False
        for operation in self._unit.places.operations:
            instance = self._instances.of.get(operation)
            if instance and not instance.uses:
                editor.replace(operation, [self._new(each) for each in self._additions[operation]])
            elif operation in self._unit.kept_operands:
                editor.replace(operation, [self._shortened(operation)])
            elif renamed := dict(self._renamed(operation)):
                editor.rename_operands(operation, renamed)
            else:
                continue
            has_changed = True
        return has_changed

    def _renamed(self, operation: Operation) -> Iterator[tuple[Value, str]]:
        for value in operation.operands:
            instance = self._instances.of[value]
            if instance.replacement and self._name(instance) != value.name:
                yield value, self._name(instance)

    def _name(self, instance: Instance) -> str:
        instance = instance.current
        if instance.value:
            return instance.value.name
        if instance not in self._names:
            assert instance.node
            if instance.node.is_constant:
                hint = self._choices.constant_name(instance.node)
            else:
                hint = "%" + re.sub(r"[^\w$]", "_", instance.node.name.rpartition(".")[2])
            self._names[instance] = self._fresh.name(self._unit.operation, hint)
        return self._names[instance]

    def _operands(self, children: Sequence[Instance]) -> list[tuple[str, Type]]:
        operands = []
        for child in (each.current for each in children):
            sketch = self._choices.sketch(child.node) if child.is_new and child.node else None
            of_type = sketch.results[0] if sketch else child.value and child.value.type
            assert of_type
            operands.append((self._name(child), of_type))
        return operands

    def _new(self, instance: Instance) -> str:
        sketch = self._choices.sketch(instance.node) if instance.node else None
        assert sketch and instance.anchor
        sketch = replace(sketch, operands=self._operands(instance.children))
        is_generic = instance.anchor.form == "generic" and instance.anchor.format is not None
        try:
            text = print_operation(sketch, self._catalog, is_generic)
        except ValueError as error:
            raise BadRewrite(instance.anchor.start, str(error)) from None
        if problem := violation(sketch, self._catalog, NEWEST_LLVM):
            raise BadRewrite(instance.anchor.start, problem)
        return f"{self._name(instance)} = {text}"

    def _shortened(self, operation: Operation) -> str:
        fields = [n for n, size in enumerate(operation.operand_sizes) for _ in range(size)]
        kept = Counter(fields[index] for index in self._unit.kept_operands[operation])
        sketch = OperationSpec(
            operation.name,
            self._operands([self._instances.of[v] for v in self._unit.operands_of(operation)]),
            [result.type for result in operation.results if result.type],
            {n: a for n, a in operation.attributes.items() if n not in SEGMENT_ATTRIBUTES},
            [kept[n] for n in range(len(operation.operand_sizes))],
        )
        names = "".join(f"{result.name} = " for result in operation.results if result.name)
        return names + print_operation(sketch, self._catalog, operation.form == "generic")

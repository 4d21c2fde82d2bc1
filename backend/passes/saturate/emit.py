"""Rewrites the program into what extraction chose."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from eggcrate.backend.passes.saturate.dag import Instance, Instances
from eggcrate.backend.passes.saturate.eclasses import Choices
from eggcrate.backend.passes.saturate.scopes import Unit
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.rewriter import Builder, Name, Rewriter, type_of
from eggcrate.frontend.rewriter.printer import violation


class BadRewrite(ReadError):
    code = "invalid-rule"

    def __init__(self, offset: int, problem: str) -> None:
        super().__init__(offset, f"a rewrite of this made invalid IR: {problem}")


class Emission:
    def __init__(
        self, unit: Unit, instances: Instances, choices: Choices, rewriter: Rewriter
    ) -> None:
        self._unit, self._instances, self._choices = unit, instances, choices
        self._rewriter = rewriter
        self._names: dict[Instance, Name] = {}
        self._additions: defaultdict[Operation, list[Instance]] = defaultdict(list)
        for old in instances.movable:
            new = old.replacement
            if new and new.is_new and new.anchor is old.anchor and old.value:
                self._names[new] = rewriter.name(old.value)  # So its uses need no edit.
        for instance in instances.new:
            if instance.uses and instance.anchor:
                self._additions[instance.anchor].append(instance)

    def edit(self) -> bool:
        """Tell whether anything changed."""
        rewriter, has_changed, instance_of = self._rewriter, False, self._instances.of
        for operation in self._unit.places.operations:
            if (instance := instance_of.get(operation)) and not instance.uses:
                builder = Builder(rewriter, rewriter.replace(operation))
                for new in self._additions[operation]:
                    self._build(builder, new)
            elif operation in self._unit.kept_operands:
                self._drop_operands(operation)
            elif renamed := self._renamed(operation):
                for index, name in renamed:
                    rewriter.set_operand(operation, index, name)
            else:
                continue
            has_changed = True
        return has_changed

    def _renamed(self, operation: Operation) -> list[tuple[int, Name]]:
        instances = enumerate(self._instances.of[value] for value in operation.operands)
        names = ((index, self._name(each)) for index, each in instances if each.replacement)
        return [(n, name) for n, name in names if name.spelling != operation.operands[n].name]

    def _name(self, instance: Instance) -> Name:
        instance = instance.current
        if instance.value:
            return self._rewriter.name(instance.value)
        if instance not in self._names:
            spec = self._choices.sketch(instance.node) if instance.node else None
            assert instance.node and spec
            if instance.node.is_constant:
                hint = self._choices.constant_name(instance.node)
            else:
                hint = re.sub(r"[^\w$]", "_", instance.node.name.rpartition(".")[2])
            self._names[instance] = self._rewriter.fresh(
                hint, spec.results[0], self._unit.operation
            )
        return self._names[instance]

    def _build(self, builder: Builder, instance: Instance) -> None:
        spec = self._choices.sketch(instance.node) if instance.node else None
        assert spec and instance.anchor
        operands, result = [*map(self._name, instance.children)], self._name(instance)
        is_generic = instance.anchor.form == "generic" and instance.anchor.format is not None
        # A wrong rule may give a result another type than that of the name which it takes over.
        typed = replace(result, type=spec.results[0])
        try:
            builder.create(
                spec.name, operands, [typed], spec.attributes, spec.operand_sizes, is_generic
            )
        except ValueError as error:
            raise BadRewrite(instance.anchor.start, str(error)) from None
        spec = replace(spec, operands=[(name.spelling, type_of(name)) for name in operands])
        if problem := violation(spec, self._rewriter.program.catalog, NEWEST_LLVM):
            raise BadRewrite(instance.anchor.start, problem)

    def _drop_operands(self, operation: Operation) -> None:
        fields = [n for n, size in enumerate(operation.operand_sizes) for _ in range(size)]
        kept = Counter(fields[index] for index in self._unit.kept_operands[operation])
        Builder(self._rewriter, self._rewriter.replace(operation)).create(
            operation.name,
            [self._name(self._instances.of[value]) for value in self._unit.operands_of(operation)],
            [*map(self._rewriter.name, operation.results)],
            {n: a for n, a in operation.attributes.items() if n not in SEGMENT_ATTRIBUTES},
            [kept[n] for n in range(len(operation.operand_sizes))],
            prefers_generic=operation.form == "generic",
        )

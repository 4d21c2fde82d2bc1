"""The rules of one PDL pattern: those that are loaded, and one more for each shape in a program."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from eggcrate.backend.engine.language.pdl.patterns import Pattern
from eggcrate.backend.engine.language.pdl.shapes import found_shapes
from eggcrate.backend.engine.language.pdl.translation import commands_of, plain_commands
from eggcrate.backend.engine.language.rewrites import rewrite_rules
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node, RuleError
from eggcrate.backend.engine.language.symbols import Namespace
from eggcrate.frontend.ir.core import Operation


class PatternRules:
    def __init__(self, pattern: Pattern, namespace: Namespace) -> None:
        self._pattern, self._namespace = pattern, namespace
        self.commands = plain_commands(pattern, namespace.catalog)
        # By the text of each command.
        self._variants: dict[str, list[Rule]] = {str(each): [] for each in self.commands}

    def variants(self, named: Mapping[str, Sequence[Operation]]) -> Iterator[Rule]:
        """Each has the node of a loaded command, so that it counts as that rule."""
        for shapes in found_shapes(self._pattern, named):
            with suppress(RuleError):  # Then the pattern does not match in this shape.
                commands = commands_of(self._pattern, shapes, self._namespace.catalog)
                for loaded, command in zip(self.commands, commands, strict=True):
                    if (text := str(command)) not in self._variants:
                        self._variants.setdefault(text, self._translated(loaded, command))
                    yield from self._variants[text]

    def _translated(self, loaded: Node, command: Node) -> list[Rule]:
        _, left, right, *rest = command.items
        options = {key.text: value for key, value in zip(rest[::2], rest[1::2], strict=True)}
        return [*rewrite_rules(self._namespace, loaded, left, right, options)]

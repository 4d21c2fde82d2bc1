"""Gives each memory space one spelling, since upstream tells `1 : i64` from `1 : ui64`."""

from collections.abc import Iterator

from eggcrate.backend.facts import Facts
from eggcrate.frontend.diagnostics import InvalidIR, ReadError
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.parser.attributes import parse_attribute
from eggcrate.frontend.rewriter import respell_spaces
from eggcrate.frontend.source import Source

ATTRIBUTE = "memory_space"


class Spellings:
    """The first type that states a space decides, or else the first attribute."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        in_types = (stated for _, stated in self._in_types())
        in_attributes = (op.attributes.get(ATTRIBUTE) for op in facts.program.operations)
        self._chosen: dict[str, Attribute] = {}
        for stated in (*in_types, *in_attributes, facts.settings.default_space):
            if stated:
                self._chosen.setdefault(stated.as_space, stated)

    def _in_types(self) -> Iterator[tuple[str, Attribute]]:
        """Yield the kind of each type that states a space, with that space."""
        kinds = ("memref", "tensor") if self._facts.settings.encoding_is_space else ("memref",)
        for value in self._facts.program.values:
            if value.type and value.type.placement and value.type.kind in kinds:
                yield value.type.kind, value.type.placement

    def of(self, space: str, user: Operation) -> Attribute:
        if space not in self._chosen:
            try:
                self._chosen[space] = parse_attribute(space)
            except ReadError:
                message = f"a rule gives this the memory space '{space}', which is no attribute"
                raise InvalidIR(user.start, message) from None
        return self._chosen[space]

    def respelled_types(self) -> Source | None:
        """Return the source with the chosen spellings in all types, unless it has them."""
        texts = {space: stated.text for space, stated in self._chosen.items()}
        kinds = {kind for kind, stated in self._in_types() if stated.text != texts[stated.as_space]}
        return respell_spaces(self._facts.program, kinds, texts) if kinds else None

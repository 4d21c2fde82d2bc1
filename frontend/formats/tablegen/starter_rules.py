"""Writes the rules that an operation's declared effects and traits justify."""

from collections.abc import Iterator, Sequence

from eggcrate.frontend.formats.fields import Field
from eggcrate.frontend.formats.tablegen.records import Definition, Record

_EFFECTS = {"Read": "reads", "Write": "writes", "Allocate": "allocates", "Free": "frees"}
_ELEMENTWISE = ("Elementwise", "ResultsBroadcastableShape", "SameOperandsAndResultShape")
_DESTINATIONS = ("outputs", "output", "outs", "inits", "init", "dest")


def _effect_words(effects: Sequence[Record]) -> list[str]:
    kinds = (effect.text("effect").rpartition("::")[2] for effect in effects)
    return list(dict.fromkeys(_EFFECTS[kind] for kind in kinds if kind in _EFFECTS))


def _accesses(effects: Sequence[Record]) -> list[str]:
    return [word for word in _effect_words(effects) if word in ("reads", "writes")]


class StarterRules:
    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self._table = f"{definition.dialect}.{definition.name}"
        self._operands = definition.fields("operands")
        self._results = definition.fields("results")

    def __iter__(self) -> Iterator[str]:
        for facts, actions in (*self._effects(), *self._tokens(), *self._traits()):
            yield f"(rule ({' '.join(facts)}) ({' '.join(actions)}))"
        if self._is_pure:
            yield f'(pure "{self._table}")'

    @property
    def _is_pure(self) -> bool:
        """An operation with regions may not end, which TableGen does not say."""
        definition = self._definition
        traits = map(definition.has_trait, ("NoMemoryEffect", "AlwaysSpeculatable"))
        return all(traits) and bool(self._results) and not definition.fields("regions")

    def _item(self, field: Field, variable: str, index: str = "_") -> str:
        position = f"{index} " * (field.arity == "*")
        return f"({self._table}/{field.name} o {position}{variable})"

    @property
    def _itself(self) -> str:
        singles = sum(field.is_single for field in (*self._operands, *self._results))
        return f"({self._table} o{' _' * singles})"

    def _effects(self) -> Iterator[tuple[list[str], list[str]]]:
        definition = self._definition
        for part in definition.parts.values():
            if words := _effect_words(part.effects):
                yield [self._item(part.field, "v")], [f"({word} o v)" for word in words]
        # An effect of the whole operation may fall on any buffer that it is given.
        if (words := _accesses(definition.effects)) and self._operands:
            facts = [self._itself, "(operand o _ v)", "(memref v _)"]
            yield facts, [f"({word} o v)" for word in words]

    def _tokens(self) -> Iterator[tuple[list[str], list[str]]]:
        """A result of a dialect's own type may be the token of an access that goes on."""
        parts = self._definition.parts.values()
        if self._operands and _accesses(
            [*self._definition.effects, *(effect for part in parts for effect in part.effects)]
        ):
            for part in parts:
                if part.field in self._results and part.constraint.is_a("DialectType"):
                    facts = [self._item(part.field, "_"), "(operand o _ v)", "(memref v _)"]
                    yield facts, ["(retains o v)"]

    def _traits(self) -> Iterator[tuple[list[str], list[str]]]:
        has_trait, operands, results = self._definition.has_trait, self._operands, self._results
        destination = next((f for f in operands if f.name in _DESTINATIONS), None)
        if has_trait("ViewLikeOpInterface") and operands and results:
            facts = [self._item(operands[0], "source", "0"), self._item(results[0], "r", "0")]
            yield facts, ["(aliases o source r)"]
        elif has_trait("DestinationStyleOpInterface") and destination and results:
            index = "i" if destination.arity == "*" else "0"
            facts = [self._item(destination, "dest", index), f"(result o {index} r)"]
            yield facts, ["(updates o dest r)"]
        elif has_trait(*_ELEMENTWISE):
            yield [self._itself], ["(elementwise o)"]
        elif has_trait("NoMemoryEffect") and operands and results:
            facts = [self._itself, "(operand o _ v)", "(tensor v)", "(result o _ r)", "(tensor r)"]
            yield facts, ["(reads o v)", "(prefers o v r)"]
        if has_trait("ReturnLike"):
            yield [self._itself, "(operand o i v)"], ["(hands o i v)"]

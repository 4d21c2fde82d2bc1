"""Random programs, for a seeded search and for hypothesis."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from random import Random
from typing import TYPE_CHECKING

from eggcrate.frontend.parser.attributes import parse_type
from eggcrate.oracle import generators as generators  # Importing them fills the table of kinds.
from eggcrate.oracle.meanings import Meaning
from eggcrate.oracle.recipes import (
    DEEPEST,
    LARGEST_PICK,
    MOST_PICKS,
    Odds,
    Recipe,
    Statement,
    random_recipe,
)
from eggcrate.oracle.writer import KINDS, Kind, Program, Writer

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

THEMES: tuple[str, ...] = ("integers", "floats", "tensors", "buffers", "queues", "tiles")
THEMES += ("lifetimes", "frees", "order", "kernels", "updates")
THEMES += ("indices", "threads", "contents", "copies", "arenas")
# A theme that has the statements of another too.
_INCLUDES = {"frees": "lifetimes"}
_OWN, CONTROL = "own", "control"
# The shares of a program's statements that are joins, and that are the operations aimed at.
_CONTROL_SHARE, _AIMED_SHARE = 0.3, 0.5


def _write_own(meaning: Meaning, w: Writer) -> None:
    attributes, signature = meaning.parts(w.choose(meaning.forms))
    operands = ", ".join(w.values([each.text for each in signature.inputs]))
    text = f'"{meaning.name}"({operands}) {attributes}'.rstrip()
    if meaning.name.startswith("@"):
        text = f"func.call {meaning.name}({operands})"
    w.emit(f"{text} : {signature.text}", *(each.text for each in signature.results))


def _theme_of(meaning: Meaning) -> str:
    """Return the theme whose values the operation works on."""
    signature = meaning.parts(meaning.forms[0])[1]
    first = (*signature.results, *signature.inputs, parse_type("i32"))[0]
    by_kind = {"tensor": "tensors", "memref": "buffers"}
    return by_kind.get(first.kind, "floats" if "f" in first.text else "integers")


class Generator:
    def __init__(self, meanings: Sequence[Meaning] = (), aims: Collection[str] = ()) -> None:
        """Programs are full of the operations that are named in `aims`, or have a meaning."""
        self.kinds = dict(KINDS)
        for meaning in (each for each in meanings if each.forms):
            self.kinds[f"{_OWN}.{meaning.name}"] = Kind(
                partial(_write_own, meaning), _theme_of(meaning)
            )
        self._aims = aims

    def program(self, recipe: Recipe) -> Program:
        return Writer(self.kinds).program(recipe)

    def samples(self, name: str) -> Iterator[Program]:
        """Yield programs of one kind of statement, with many of its choices."""
        chance = Random(name)
        for _ in range(round(20 * max(1, self.kinds[name].weight) ** 1.5)):
            yield self.program((Statement(name, tuple(chance.randbytes(MOST_PICKS))),))

    def writes_any(self, name: str, operations: Collection[str]) -> bool:
        written = (re.findall(r"\w+\.[\w.]+", each) for each in self.samples(name))
        return bool(operations) and any(word in operations for words in written for word in words)

    @cached_property
    def aimed(self) -> list[str]:
        own = [name for name in self.kinds if name.startswith(f"{_OWN}.")]
        return [name for name in self.kinds if name in own or self.writes_any(name, self._aims)]

    def _odds(self, chosen: Collection[str], aimed: Sequence[str] = ()) -> dict[str, Odds]:
        chosen = {*chosen, *(_INCLUDES.get(theme, theme) for theme in chosen)}
        weights = {n: k.weight for n, k in self.kinds.items() if k.theme in chosen}
        joins = {n: k.weight for n, k in self.kinds.items() if k.theme == CONTROL}
        total = sum(weights.values())
        weights |= {
            n: weight * total * _CONTROL_SHARE / sum(joins.values()) for n, weight in joins.items()
        }
        for name in aimed:
            weights[name] = weights.get(name, 0) + total * _AIMED_SHARE / len(aimed)
        return {name: Odds(weight, self.kinds[name].blocks) for name, weight in weights.items()}

    def recipe(self, chance: Random, among: Sequence[str] = THEMES) -> Recipe:
        # Each theme gets an equal share, however many of its statements are aimed at.
        themes = sorted({self.kinds[name].theme for name in self.aimed})
        own = {self.kinds[name].theme for name in self.aimed if name.startswith(f"{_OWN}.")}
        themes = [each for each in themes if each in (*among, *own, CONTROL)] or themes
        theme = chance.choice(themes) if themes else None
        aimed = [name for name in self.aimed if self.kinds[name].theme in (theme, CONTROL)]
        aimed = chance.sample(aimed, min(len(aimed), 2))
        chosen = {self.kinds[name].theme for name in aimed} - {CONTROL}
        chosen = chosen or set(chance.choices(among, k=chance.choice((1, 1, 1, 2))))
        return random_recipe(chance, self._odds(chosen, aimed), chance.randint(2, 10))

    def strategy(self, among: Sequence[str]) -> "SearchStrategy[Program]":
        from hypothesis import strategies as st

        picks = st.lists(st.integers(0, LARGEST_PICK), max_size=MOST_PICKS).map(tuple)

        def recipes(kinds: Mapping[str, Odds], depth: int) -> "SearchStrategy[Recipe]":
            inner = recipes(kinds, depth + 1) if depth < DEEPEST else None
            # A kind is listed as often as it weighs, and the flat ones first, which shrinks best.
            names = [n for n, odds in kinds.items() if inner is not None or not odds.blocks]
            names = [n for n in names for _ in range(max(1, round(kinds[n].weight)))]

            def statement(name: str) -> "SearchStrategy[Statement]":
                blocks = [inner] * kinds[name].blocks if inner is not None else []
                return st.builds(Statement, st.just(name), picks, st.tuples(*blocks))

            statements = st.sampled_from(names).flatmap(statement)
            return st.lists(statements, min_size=not depth, max_size=3 if depth else 10).map(tuple)

        return st.one_of([recipes(self._odds([theme]), 0) for theme in among]).map(self.program)

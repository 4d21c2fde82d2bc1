"""Programs that are dense in what an analysis reads: its operations, constants and types."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from math import isqrt
from random import Random
from typing import Any

from eggcrate.oracle.generation import CONTROL, Generator
from eggcrate.oracle.generators.control import loop
from eggcrate.oracle.generators.scalars import FLOATS, INTEGERS, SCALARS
from eggcrate.oracle.generators.shapes import MEMREFS, SHAPES, TENSOR, allocate
from eggcrate.oracle.meanings import Meaning
from eggcrate.oracle.numbers import convert, edge_values, is_float, signed, width_of
from eggcrate.oracle.recipes import MOST_PICKS, Odds, Recipe, Statement, random_recipe
from eggcrate.oracle.writer import SMALL, Kind, Program, Writer

_RUNS, _MOST_NAMED = range(-2, 6), 60
# Statements of all themes hold these, so they tell no theme.
_EVERYWHERE = ("arith.constant", "arith.select", "scf.", "cf.", "func.", "affine.for", "affine.if")


@dataclass(frozen=True)
class Aim:
    # How much each operation weighs.
    operations: Mapping[str, float]
    numbers: tuple[float, ...]
    types: Collection[str]
    # "integers", "floats", "memrefs", or a theme of `Generator`.
    themes: Sequence[str]
    # The table `constant` has `true` as 1, though its signed number is -1.
    spells_true: bool = False
    # The most statements at the top level.
    longest: int = 16


@cache
def _numbers(named: tuple[float, ...], element: str) -> Sequence[Any]:
    """Edge values, the named numbers with their neighbours, and a few of no note."""
    near = [n + step for n in named[:_MOST_NAMED] for step in (0, -1, 1)]
    if is_float(element):
        edges = edge_values(element)
        others = [*near, *(-each for each in edges)]
        return [*edges, *(convert(float(each), element) for each in others)]
    top = 1 << width_of(element) - 1
    others = [*near, 5, 6, 12, 15, 16, 64, -4, -8, top - 2, 1 - top, -top >> 1, 0x5A5A5A5A5A5A5A5A]
    others += [isqrt(top) + 1, isqrt(2 * top), top // 3, top // 2 + 1, 0x9E3779B97F4A7C15]
    return [*edge_values(element), *(convert(each, element) for each in others), 0, 1, 2]


class _Writer(Writer):
    """A program mostly keeps to one type, so that its operations feed each other."""

    def __init__(self, kinds: Mapping[str, Kind], aim: Aim) -> None:
        super().__init__(kinds)
        self.aim, self.runs = aim, _RUNS
        self._results: set[str] = set()
        self.integer, self.real, self.subject = "i32", "f32", "i32"

    def numbers(self, element: str) -> Sequence[Any]:
        is_false = element == "i1" and not self.aim.spells_true
        return [0] if is_false else _numbers(self.aim.numbers, element)

    def emit(self, text: str, *sorts: str) -> str:
        name = super().emit(text, *sorts)
        if text.partition(" ")[0] in self.aim.operations:
            self._results.add(name)
        return name

    def picked(self, sort: str, pick: int) -> str:
        """Facts about the results of the named operations make for long derivations."""
        found = [n for n, each in self.visible().items() if each == sort and n in self._results]
        if found and pick % 5 > 2:
            return self.use(found[pick // 5 % len(found)])
        return super().picked(sort, pick)

    def sorts_to_carry(self) -> list[str]:
        return [
            self.choose((self.subject, self.subject, each)) for each in super().sorts_to_carry()
        ]

    def new(self, sort: str, pick: int) -> str:
        """An analysis knows more of a constant or an allocation than of a parameter."""
        if pick % 3 and sort in MEMREFS:
            return allocate(self, sort)
        if pick % 3 and sort in (*INTEGERS[:-1], *FLOATS):
            return self.constant(sort)
        return super().new(sort, pick)


def _begin(theme: str, w: Any) -> None:
    def choose(types: Sequence[str]) -> str:
        return str(w.choose([*types, *[each for each in types if each in w.aim.types] * 12]))

    w.integer, w.real = choose((*INTEGERS, "i8", "i8", "i4", "index")), choose(FLOATS)
    if theme in ("integers", "floats"):
        w.subject = w.integer if theme == "integers" else w.real
    else:
        w.integer = w.choose(("i32", "index"))
        shaped = {"memrefs": MEMREFS, "tensors": (TENSOR, "tensor<4xi32>")}
        w.subject = w.choose(shaped.get(theme, ("i32",)))


def _scalar(name: str, w: Any) -> None:
    """Now and then it goes on from the result of a cast."""
    latest = next(iter(w.visible().values()), "")
    is_followed = w.choose((False, False, True))
    integer = latest if is_followed and latest in INTEGERS else w.integer
    SCALARS[name](w, name, integer, latest if is_followed and latest in FLOATS else w.real)


def _value(w: Any) -> None:
    w.new(w.subject, w.choose((1, 1, 1, 0)))


def _counted_loop(w: Any) -> None:
    """Its bounds lie anywhere, but near each other."""
    sort = w.choose(("index", w.integer if w.integer not in ("i1", "i4") else "index"))
    lower = w.choose((0, 0, 1, -3, w.choose(w.numbers(sort))))
    greatest = (1 << width_of(sort) - 1) - 1
    step = w.choose((1, 1, 2, 3, 4))
    upper = max(-greatest, min(greatest - step, lower + w.choose((4, 1, 0, 9, -2, 17))))
    first, last, by = (w.constant(sort, signed(n, width_of(sort))) for n in (lower, upper, step))
    if sort == "index" and abs(lower) < 9 and w.choose((False, False, True)):
        first, last = w.choose(((first, w.value(SMALL)), (w.value(SMALL), w.constant(sort, 6))))
    loop(w, lambda index: f"scf.for {index} = {first} to {last} step {by}", "scf.yield", sort)


class AimedGenerator(Generator):
    def __init__(self, meanings: Sequence[Meaning], aim: Aim) -> None:
        others = {
            n for n in aim.operations.keys() - SCALARS.keys() if not n.startswith(_EVERYWHERE)
        }
        super().__init__(meanings, others)
        self._aim, self._themes = aim, aim.themes
        self.kinds |= SHAPES | {"control.counted_loop": Kind(_counted_loop, CONTROL, 1, 4)}
        self._own = {name: Kind(partial(_scalar, name), "") for name in SCALARS}
        self._own |= {"value": Kind(_value, "")}
        self._own |= {f"begin {t}": Kind(partial(_begin, t), "") for t in {*aim.themes}}

    @cached_property
    def _joins(self) -> dict[str, float]:
        named = [name for name in self._aim.operations if name.startswith(_EVERYWHERE[1:])]
        joins = ((name, kind) for name, kind in self.kinds.items() if kind.theme == CONTROL)
        return {name: kind.weight * (1 + 3 * self.writes_any(name, named)) for name, kind in joins}

    def program(self, recipe: Recipe) -> Program:
        return _Writer(self.kinds | self._own, self._aim).program(recipe)

    def recipe(self, chance: Random, among: Sequence[str] = ()) -> Recipe:
        """Each program has just a few of the operations and of the joins, as in swarm testing."""
        theme, named = chance.choice(self._themes), self._aim.operations
        weights = {name: named[name] for name in named if name in SCALARS}
        weights |= {name: 1 for name in self.aimed if self.kinds[name].theme != CONTROL}
        others = {n: k.weight for n, k in self.kinds.items() if k.theme == theme}
        is_scalar = theme in ("integers", "floats")
        shares: list[tuple[Mapping[str, float], int, int]] = [
            (weights, 4, 6),
            (self._joins, 3, chance.choice((1, 3, 5))),
            ({"value": 1}, 1, 1),
        ]
        shares.append((others, 3, 1) if is_scalar else (others, 8, 8))
        odds: dict[str, Odds] = {}
        for kinds, count, share in (each for each in shares if each[0]):
            for name in chance.choices(list(kinds), list(kinds.values()), k=count):
                blocks = self.kinds[name].blocks if name in self.kinds else 0
                odds[name] = Odds(odds.get(name, (0,))[0] + share / count, blocks)
        first = (
            Statement(each, tuple(chance.randbytes(MOST_PICKS)))
            for each in (f"begin {theme}", "value", "value")
        )
        return (*first, *random_recipe(chance, odds, chance.randint(2, self._aim.longest)))

"""The input of a run, and its spelling on a command line.

An argument is a number, `POISON`, a list that is repeated to fill a shape, or a `Shaped`.
Settings may follow the arguments: `Global`, `Writes` and `Seed`.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from eggcrate.oracle.values import POISON


@dataclass(frozen=True)
class Shaped:
    """`2x3:1,2,3:strides=8,2:offset=1:in=0`. What a memref's type states comes first."""

    # In row-major order, and repeated to fill the shape.
    elements: Sequence[Any]
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None = None
    offset: int = 0
    # An earlier memref argument whose allocation this one shares. That one's elements stay.
    within: int | None = None
    # `:freed`. A caller may pass such a memref to a function that does not touch it.
    is_freed: bool = False


@dataclass(frozen=True)
class Global:
    """`@name=1,2,3`: what a global holds at the start."""

    name: str
    elements: Sequence[Any]


@dataclass(frozen=True)
class Writes:
    """`@name:writes=0,2`: a function without a body overwrites these memref arguments."""

    name: str
    positions: tuple[int, ...]


@dataclass(frozen=True)
class Seed:
    """`seed=3`: picks other results for the functions without a body."""

    number: int


SETTINGS = (Global, Writes, Seed)
_WORDS = {"true": 1, "false": 0, "poison": POISON}
_SHAPED = re.compile(
    r"(?P<shape>(?:\d+(?:x\d+)*)?):(?P<elements>[^:]+)(?::strides=(?P<strides>\d+(?:,\d+)*))?"
    r"(?::offset=(?P<offset>\d+))?(?::in=(?P<within>\d+))?(?P<freed>:freed)?"
)


def positional(arguments: Iterable[Any]) -> list[Any]:
    return [each for each in arguments if not isinstance(each, SETTINGS)]


def from_nested(given: Any) -> Any:
    """Take nested lists, as results are, or an array, for a `Shaped`. Raises `ValueError`."""
    given = given.tolist() if hasattr(given, "tolist") else given
    elements, shape = [given], list[int]()
    while any(isinstance(each, list | tuple) for each in elements):
        lengths = {len(each) if isinstance(each, list | tuple) else -1 for each in elements}
        if len(lengths) > 1:
            raise ValueError("the rows of an argument differ in length")
        shape += lengths
        elements = [item for each in elements for item in each]
    return Shaped(elements, tuple(shape)) if shape[1:] else elements if shape else given


def parse_arguments(text: str) -> list[Any]:
    """Raises `ValueError` with the word that is at fault."""
    arguments = []
    for word in text.split():
        try:
            arguments.append(_parse(word))
        except ValueError:
            raise ValueError(word) from None
    return arguments


def _parse(word: str) -> Any:
    if found := re.fullmatch(r"@(.+):writes=(.+)", word):
        return Writes(found[1], _integers(found[2]))
    if found := re.fullmatch(r"@(.+)=(.+)", word):
        return Global(found[1], _numbers(found[2]))
    if word.startswith("seed="):
        return Seed(int(word.removeprefix("seed=")))
    if found := _SHAPED.fullmatch(word):
        return Shaped(
            _numbers(found["elements"]),
            _integers(found["shape"]),
            _integers(found["strides"]) if found["strides"] else None,
            int(found["offset"] or 0),
            int(found["within"]) if found["within"] else None,
            bool(found["freed"]),
        )
    numbers = _numbers(word)
    return numbers if numbers[1:] else numbers[0]


def _integers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.split("[x,]", text))) if text else ()


def _numbers(text: str) -> list[Any]:
    def number(word: str) -> Any:
        if word in _WORDS:
            return _WORDS[word]
        return (int if word.lstrip("-").isdecimal() else complex if "j" in word else float)(word)

    return list(map(number, text.split(",")))


def spell_arguments(arguments: Iterable[Any]) -> str:
    """Return what `--arguments` takes."""
    return " ".join(map(_spell, arguments))


def _spell(given: Any) -> str:
    match given:
        case Global(name, elements):
            return f"@{name}={_spell(list(elements))}"
        case Writes(name, positions):
            return f"@{name}:writes={_spell(list(positions))}"
        case Seed(number):
            return f"seed={number}"
        case Shaped(elements, shape, strides, offset, within, is_freed):
            word = f"{'x'.join(map(str, shape))}:{_spell(list(elements) or [0])}"
            word += f":strides={_spell(list(strides))}" if strides else ""
            word += f":offset={offset}" * bool(offset) + f":in={within}" * (within is not None)
            return word + ":freed" * is_freed
        case list():
            return ",".join(map(_spell, given))
    return "poison" if given is None else repr(given).strip("()")

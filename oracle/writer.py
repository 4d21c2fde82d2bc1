"""Writes the program of a recipe. What each kind of statement writes is in `generators/`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from random import Random
from typing import Any, NamedTuple, TypeVar

from eggcrate.frontend.parser.attributes import parse_type
from eggcrate.oracle.numbers import edge_values, element_of, from_bits, is_float, spell, width_of
from eggcrate.oracle.recipes import Recipe, Statement

# A sort is a type, and after a space what else its values have in common.
SMALL = "index below 4"
ENTRY = "f"
_Option = TypeVar("_Option")


def type_of(sort: str) -> str:
    return sort.partition(" below")[0].partition(" on ")[0]


def types_of(sorts: Sequence[str]) -> str:
    return ", ".join(map(type_of, sorts))


class Kind(NamedTuple):
    write: Callable[["Writer"], object]
    theme: str
    blocks: int = 0
    weight: float = 1


KINDS: dict[str, Kind] = {}
# What makes a value of a sort that cannot be a parameter of the entry.
SOURCES: dict[str, Callable[["Writer"], str]] = {}
_Write = TypeVar("_Write", bound=Callable[["Writer"], object])


def kind(theme: str, blocks: int = 0, weight: float = 1) -> Callable[[_Write], _Write]:
    def register(write: _Write) -> _Write:
        KINDS[f"{theme}.{write.__name__.strip('_')}"] = Kind(write, theme, blocks, weight)
        return write

    return register


class Program(str):
    """The text of a generated program. Its function @f can be run on each of its `inputs`."""

    inputs: tuple[tuple[Any, ...], ...] = ()

    def edited(self, text: str) -> "Program":
        program = Program(text)
        program.inputs = self.inputs
        return program

    def __repr__(self) -> str:
        return f'"""\n{self}"""'


@dataclass
class Function:
    name: str
    parameters: dict[str, str] = field(default_factory=dict)
    # The parameters that are marked `llvm.noalias`.
    unaliased: set[str] = field(default_factory=set)
    results: Sequence[str] = ()
    # A line that needs the final signature is a function.
    lines: list[str | Callable[[], str]] = field(default_factory=list)
    # The sort of each value that is in scope, but for the parameters.
    scope: dict[str, str] = field(default_factory=dict)
    depth: int = 1
    # Whether the region at hand may have several blocks.
    may_branch: bool = True


class Writer:
    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        self.function = Function(ENTRY)
        self.finished: list[Function] = []
        self.preamble: dict[str, None] = {}
        self.runs: Sequence[int] = range(4)
        self._kinds = kinds
        self._numbers = count()
        self._used: set[str] = set()
        self._statement = Statement("")
        self._picks: Iterator[int] = iter(())

    def choose(self, options: Sequence[_Option]) -> _Option:
        return options[next(self._picks, 0) % len(options)]

    def name(self, stem: str = "%v") -> str:
        return f"{stem}{next(self._numbers)}"

    def line(self, text: str) -> None:
        self.function.lines.append("  " * (self.function.depth - text.startswith("^")) + text)

    def define(self, sorts: Sequence[str]) -> list[str]:
        names = [self.name() for _ in sorts]
        self.function.scope.update(zip(names, sorts, strict=True))
        return names

    def emit(self, text: str, *sorts: str) -> str:
        """Write an operation, and return the name of its first result."""
        names = self.define(sorts)
        self.line(f"{', '.join(names)} = " * bool(names) + text)
        return names[0] if names else ""

    def passing(self, text: str) -> str:
        """Write an operation whose one result only the caller uses."""
        name = self.name()
        self.line(f"{name} = {text}")
        return name

    def visible(self) -> dict[str, str]:
        """The values in scope, the latest first."""
        return dict(reversed((self.function.parameters | self.function.scope).items()))

    def value(self, sort: str) -> str:
        """Pick a value of a sort, mostly a recent one. Now and then it is a new one."""
        return self.picked(sort, next(self._picks, 0))

    def picked(self, sort: str, pick: int) -> str:
        found = [name for name, each in self.visible().items() if each == sort]
        index = min(pick % (len(found) + 1), pick // 16 % (len(found) + 1) if pick > 15 else pick)
        name = (
            found[index] if found and pick % 7 != 6 and index < len(found) else self.new(sort, pick)
        )
        self._used.add(name)
        return name

    def numbers(self, element: str) -> Sequence[Any]:
        return edge_values(element)

    def new(self, sort: str, pick: int) -> str:
        if sort in SOURCES and (self.function.name == ENTRY or pick % 2):
            return SOURCES[sort](self)
        return self.parameter(sort)

    def parameter(self, sort: str, is_unaliased: bool = False) -> str:
        name = self.name("%p")
        if is_unaliased and self.function.name == ENTRY:
            self.function.unaliased.add(name)
        self.function.parameters[name] = sort
        return name

    def constant(self, sort: str, number: Any = None) -> str:
        of = type_of(sort)
        if number is None:
            number = self.choose(range(4) if sort == SMALL else self.numbers(of))
        name = self.emit(f"arith.constant {spell(number, of)}" + f" : {of}" * (of != "i1"), sort)
        self._used.add(name)
        return name

    def use(self, name: str) -> str:
        self._used.add(name)
        return name

    def sorts_to_carry(self) -> list[str]:
        """Pick the sorts of one or two values in scope, for a join."""
        sorts = [sort for sort in self.visible().values() if sort not in ("i1", SMALL)] or ["i32"]
        return [self.choose(sorts[:6]) for _ in range(self.choose((1, 1, 2)))]

    def values(self, sorts: Sequence[str]) -> list[str]:
        return [self.value(sort) for sort in sorts]

    def typed(self, sorts: Sequence[str]) -> str:
        """Pick values, and list them with their types."""
        return f"{', '.join(self.values(sorts))} : {types_of(sorts)}"

    @contextmanager
    def scope(self) -> Iterator[None]:
        outer = dict(self.function.scope)
        yield
        self.function.scope = outer

    @contextmanager
    def region(self, opening: str, may_branch: bool = False) -> Iterator[None]:
        function, outer = self.function, self.function.may_branch
        self.line(f"{opening} {{".lstrip())
        function.depth, function.may_branch = function.depth + 1, may_branch
        with self.scope():
            yield
        function.depth, function.may_branch = function.depth - 1, outer

    @contextmanager
    def results(self, sorts: Sequence[str]) -> Iterator[str]:
        """Name the results of an operation with regions. They are in scope after it."""
        names = [self.name() for _ in sorts]
        yield f"{', '.join(names)} = " * bool(names)
        self.function.scope.update(zip(names, sorts, strict=True))

    def block(self, number: int) -> None:
        blocks = self._statement.blocks
        self.statements(blocks[number] if number < len(blocks) else ())

    def statements(self, recipe: Recipe) -> None:
        outer = self._statement, self._picks
        for statement in recipe:
            self._statement, self._picks = statement, iter(statement.picks)
            self._kinds[statement.kind].write(self)
        self._statement, self._picks = outer

    def program(self, recipe: Recipe) -> Program:
        """The entry returns what nothing else uses, so that no pass may just delete it."""
        self.statements(recipe)
        entry = self.function
        unused = {
            n: sort for n, sort in entry.scope.items() if n not in self._used and _is_shown(sort)
        }
        entry.results = list(unused.values())
        self.line(f"return {', '.join(unused)} : {types_of(entry.results)}" if unused else "return")
        lines = [
            *self.preamble,
            *(line for each in (*self.finished, entry) for line in _text(each)),
        ]
        text = "".join(f"{line}\n" for line in lines)
        if "gpu.launch_func" in text:
            text = f"module attributes {{gpu.container_module}} {{\n{text}}}\n"
        return with_inputs(text, list(entry.parameters.values()), self.runs)


def _is_shown(sort: str) -> bool:
    return not sort.startswith(("!", "memref", "vector<["))


def _text(function: Function) -> Iterator[str]:
    parameters = ", ".join(
        f"{name}: {type_of(sort)}" + " {llvm.noalias}" * (name in function.unaliased)
        for name, sort in function.parameters.items()
    )
    results = f" -> ({types_of(function.results)})" * bool(function.results)
    visibility = "private " * (function.name != ENTRY)
    yield f"func.func {visibility}@{function.name}({parameters}){results} {{"
    yield from (line if isinstance(line, str) else line() for line in function.lines)
    yield "}"


def with_inputs(text: str, sorts: Sequence[str], runs: Sequence[int] = range(4)) -> Program:
    """The inputs depend on the sorts alone, so they stay while a program shrinks."""
    program = Program(text)
    program.inputs = tuple(
        tuple(_input(sort, n, run) for n, sort in enumerate(sorts))
        for run in (runs if sorts else runs[:1])
    )
    return program


@cache
def _input(sort: str, position: int, run: int) -> Any:
    chance = Random(f"{run} {position} {sort}")
    if sort == "i1" and run < 2:
        return run
    of = parse_type(type_of(sort))
    element = element_of(of).text
    numbers = range(4) if sort == SMALL else edge_values(element) if width_of(element) else [0]
    if run < 0 and sort != SMALL and (width := width_of(element)):  # Any bits at all.
        numbers = [from_bits(chance.getrandbits(width), element) for _ in range(8)]
    if is_float(element) and run % 2:
        numbers = numbers[:8]  # Fastmath leaves results open unless the numbers are plain.
    return chance.choice(numbers) if of.kind == "scalar" else chance.choices(numbers, k=7)

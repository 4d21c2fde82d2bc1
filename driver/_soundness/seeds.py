"""The functions of rule tests, as programs on which to try rewrites."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from eggcrate import rules as built_in
from eggcrate._files import files_in, source_of
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.passes.saturate.constants import CONSTANTS, OPERATION
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir.core import Chunk, Operation, Program, Value
from eggcrate.frontend.parser.reader import read
from eggcrate.oracle.numbers import edge_values, is_float, spell, width_of
from eggcrate.oracle.samples import Example
from eggcrate.oracle.writer import ENTRY

_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|[ \t]*//.*')
_CONSTANT = re.compile(r"(?<== arith\.constant )(-?[0-9][0-9.e+-]*) : (b?f\d+|i\d+|index)\b")


class Seed(NamedTuple):
    text: str
    # The name of each operation, and of each pair of a user and what defines its operand.
    features: frozenset[str | tuple[str, str]]
    # If so, it has several results, each of which is also a seed.
    is_joint: bool = False


def _features(operations: Iterable[Operation]) -> frozenset[str | tuple[str, str]]:
    inside = [each for operation in operations for each in operation.nested()]
    pairs = ((op.name, value.owner.name) for op in inside for value in op.operands)
    return frozenset((*(op.name for op in inside), *pairs))


def _needed(values: Sequence[Value], body: Sequence[Operation]) -> list[Operation]:
    """Return the operations of a block that the values are computed by, and those with effects."""
    wanted, kept = {value.owner for value in values}, []
    for operation in reversed(body):
        inside = operation.nested()
        if operation in wanted or not operation.results:
            wanted.update(value.owner for each in inside for value in each.operands)
            kept.append(operation)
    return kept[::-1]


class _Cutter:
    """Cuts the functions of a chunk out. Each result is a case, so it gets a function too."""

    def __init__(self, chunk: Chunk) -> None:
        self._chunk, self._text = chunk, chunk.parser.text
        parser = chunk.parser
        self._aliases = {name: each.text for name, each in parser.attribute_aliases.items()}
        self._aliases |= {name: each.text for name, each in parser.type_aliases.items()}

    def seeds(self) -> Iterator[Seed]:
        for function in self._chunk.signatures:
            if function.name != "func.func" or not function.has_body or not function.symbol:
                continue
            block, *others = function.regions[0].blocks
            *body, end = block.operations or [function]
            if others or end.name != "func.return":
                text = self._of(function).replace(f"@{function.symbol}", f"@{ENTRY}", 1)
                yield self._seed(function, text, [function])
                continue
            for values in (*([each] for each in end.operands), end.operands):
                kept = _needed(values, body)
                seed = self._seed(function, self._function(block.arguments, kept, values), kept)
                yield seed._replace(is_joint=len(values) > 1)

    def _of(self, operation: Operation) -> str:
        return self._text[operation.start : operation.end]

    def _function(
        self, parameters: Sequence[Value], body: Sequence[Operation], results: Sequence[Value]
    ) -> str:
        used = {*results, *(v for op in body for each in op.nested() for v in each.operands)}
        listed = ", ".join(f"{v.name}: {v.type.text}" for v in parameters if v in used and v.type)
        types = ", ".join(each.type.text for each in results if each.type)
        returned = f" {', '.join(each.name for each in results)} : {types}" * bool(results)
        lines = "".join(f"  {line}\n" for line in (*map(self._of, body), f"return{returned}"))
        return f"func.func @{ENTRY}({listed}) -> ({types}) {{\n{lines}}}"

    def _seed(self, function: Operation, text: str, body: Sequence[Operation]) -> Seed:
        inside, symbols = {each for op in body for each in op.nested()}, list[Operation]()
        while more := [t for u, _, t in self._chunk.references if u in inside and t not in inside]:
            symbols += dict.fromkeys(more)
            inside.update(each for op in more for each in op.nested())
        if any(each.symbol == ENTRY for each in symbols):
            return Seed("", frozenset())
        text = "\n".join([*map(self._of, symbols), text])
        module = function.parent
        if module and module.form == "custom" and (opening := module.regions[0].opening):
            text = f"{self._text[module.start : opening + 1]}\n{text}\n}}"
        if "dense_resource" in text:
            text += "".join(re.findall(r"\n\{-#.*?#-\}", self._text[function.end :], re.DOTALL)[:1])
        text = re.sub(r"[#!][\w$.]+", lambda name: self._aliases.get(name[0], name[0]), text)
        text = re.sub(r"\n\s*\n", "\n", _COMMENT.sub(lambda found: found[1] or "", text))
        return Seed(text + "\n", _features(body))


def varied(text: str, chance: Random) -> str:
    """Give one scalar constant, or half of them, another value."""
    found = [*_CONSTANT.finditer(text)]
    chosen = chance.sample(found, min(len(found), chance.choice((1, 1 + len(found) // 2))))
    for each in sorted(chosen, key=lambda match: -match.start()):
        of = each[2]
        if width_of(of) > 1:
            near = (0, 1, 2, 3) if is_float(of) or width_of(of) < 8 else (0, 1, 2, 3, 4, 5)
            is_any = of != "index" and (is_float(of) or width_of(of) < 8 or chance.random() < 0.5)
            number = spell(chance.choice(edge_values(of) if is_any else near), of)
            text = text[: each.start()] + number + text[each.end(1) :]
    return text


def _wanted(rule: Rule) -> tuple[set[str], set[tuple[str, str]]]:
    """Return the features that a program has if the rule matches it as it stands."""
    names = {
        atom.cells[-1]: atom.table.operation.name if atom.table.operation else OPERATION
        for atom in rule.premises
        if atom.table.operation or atom.table.name in CONSTANTS
    }
    users = (atom for atom in rule.premises if atom.table.operation)
    pairs = {(names[a.cells[-1]], names[c]) for a in users for c in a.cells[:-1] if c in names}
    return {a.table.operation.name for a in rule.premises if a.table.operation}, pairs


def _topic(path: str) -> str:
    """The tests of `fusion_loops.egg` are those of all `fusion*` files."""
    return re.split("[._]", os.path.basename(path))[0]


class Seeds:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._read: dict[str, tuple[list[Seed], Program]] = {}

    def _of_file(self, path: str) -> tuple[list[Seed], Program]:
        if path not in self._read:
            program = read(source_of(Path(path)), True, self._catalog)[0]
            seeds = (seed for chunk in program.chunks for seed in _Cutter(chunk).seeds())
            self._read[path] = [*dict.fromkeys(s for s in seeds if s.text)], program
        return self._read[path]

    def _holding(self, paths: Iterable[str], names: Iterable[str]) -> list[str]:
        texts = {path: source_of(Path(path)).text for path in paths}
        return [path for path, text in texts.items() if all(name in text for name in names)]

    def _built_in(self) -> list[str]:
        return files_in(os.fspath(built_in.FOLDER / "rewrites"), ".mlir")

    def _beside(self, rule: Rule, is_users: bool) -> list[str]:
        name = rule.node.source.name
        path = name if is_users else os.fspath(built_in.FOLDER / name.removeprefix("rules/"))
        tests = files_in(os.path.dirname(path), ".mlir") if os.path.isfile(path) else []
        return [each for each in tests if _topic(each) == _topic(path)]

    def operations(self, name: str) -> Iterator[Example]:
        """Yield those of this name in the built-in tests."""
        for path in self._holding(self._built_in(), [name]):
            program = self._of_file(path)[1]
            yield from ((each, program) for each in program.operations if each.name == name)

    def cases(self, rule: Rule) -> list[str]:
        """Return the programs of a built-in rule's own tests that have one result at most."""
        seeds = (each for path in self._beside(rule, False) for each in self._of_file(path)[0])
        return [each.text for each in seeds if not each.is_joint]

    def tiers(self, rule: Rule, is_users: bool) -> Iterator[list[str]]:
        """Yield programs from the rule's own tests, and then from the built-in ones.

        Those that look most like its left side come first.
        """
        names, pairs = _wanted(rule)
        own = self._beside(rule, is_users)

        def ranked(paths: Iterable[str], needed: set[str]) -> list[str]:
            seeds = (s for path in paths for s in self._of_file(path)[0] if needed <= s.features)
            order = sorted(seeds, key=lambda s: (len({*names, *pairs} - s.features), len(s.text)))
            return [each.text for each in order]

        yield ranked(own, names)
        if names:
            yield ranked(self._holding((p for p in self._built_in() if p not in own), names), names)
            # Other rewrites may make what it matches.
            yield ranked(own, set())

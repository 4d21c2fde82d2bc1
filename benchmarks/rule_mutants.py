"""Tests the tests: changes one built-in rule at a time, and counts the changes that they notice.

Usage: rule_mutants.py [--jobs N] [--share X] [--only FILE] [RULE FILE OR FOLDER...]
A mutant lacks a rule or a premise, or has two variables swapped. Each survivor is printed, and
`--only` tries just those of an earlier report. Exits with 1 if less than 95% are killed.
"""

import argparse
import multiprocessing
import os
import random
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from eggcrate import Options
from eggcrate._api.session import _load_catalog, _load_library
from eggcrate._test_runner.runner import run_test
from eggcrate.backend.engine.language.built_in import loaded
from eggcrate.backend.engine.language.commands import Pack, add_rules
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node, RuleError
from eggcrate.backend.engine.runtime.demand import compile_all
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.engine.runtime.watchdog import supervise
from eggcrate.rules import FOLDER

_TARGET = 0.95
# A mutant that makes a test run away is killed by it.
_SECONDS_PER_TEST = 10
_COMMANDS = ("rule", "rewrite", "refine", "cost")


class Mutant(NamedTuple):
    pack: Pack
    original: Node
    # None if the rule is dropped.
    changed: Node | None
    change: str

    def __str__(self) -> str:
        source = self.original.source
        return f"{source.name}:{source.place(self.original.offset)[0]}: {self.change}"

    @property
    def key(self) -> str:
        """What tells it from the others, even after lines have moved."""
        return f"{self.change} in {self.original}"


def _with(node: Node, index: int, *items: Node) -> Node:
    return node._replace(items=(*node.items[:index], *items, *node.items[index + 1 :]))


def _variables(node: Node) -> Iterator[str]:
    for item in node.items[bool(node.head) :]:
        if item.text[:1].isalpha() and item.text not in ("true", "false"):
            yield item.text
        yield from _variables(item)


def _swapped(node: Node, one: str, other: str) -> Node:
    if node.text:
        return node._replace(text={one: other, other: one}.get(node.text, node.text))
    kept = int(bool(node.head))
    swapped = (_swapped(item, one, other) for item in node.items[kept:])
    return node._replace(items=(*node.items[:kept], *swapped))


def _translated(pack: Pack, node: Node) -> Pack | None:
    own = Pack(pack.namespace)
    modules = (m for m in loaded().modules if node.source in m.sources)
    try:
        add_rules(node, next((m.namespace for m in modules), pack.namespace), own)
    except RuleError:
        return None
    return own


def _mutants(pack: Pack, node: Node) -> Iterator[Mutant]:
    """Of the swaps between a rule's two sides that are well sorted, one is taken at random."""
    yield Mutant(pack, node, None, "drop the rule")
    words = [item.text for item in node.items]
    at = 1 if node.head == "rule" else words.index(":when") + 1 if ":when" in words else None
    for index, premise in enumerate(node.items[at].items if at else ()):
        assert at
        changed = _with(node, at, _with(node.items[at], index))
        if _translated(pack, changed):
            yield Mutant(pack, node, changed, f"drop {premise}")
    left = node.items[1]
    used = set(_variables(node.items[2])) | {node.items[2].text}
    pairs = [p for p in combinations(dict.fromkeys(_variables(left)), 2) if used.intersection(p)]
    random.Random(str(node)).shuffle(pairs)
    for pair in pairs:
        changed = _with(node, 1, _swapped(left, *pair))
        if _translated(pack, changed):
            yield Mutant(pack, node, changed, f"swap {pair[0]} and {pair[1]}")
            return


@contextmanager
def _applied(mutant: Mutant, new: Pack) -> Iterator[None]:
    pack, original = mutant.pack, mutant.original
    rules, pricings = pack.rules, pack.pricings
    pack.rules = [rule for rule in rules if rule.node is not original] + new.rules
    pack.pricings = [each for each in pricings if each.rule.node is not original] + new.pricings
    _load_library.cache_clear()
    try:
        yield
    finally:
        pack.rules, pack.pricings = rules, pricings


def _give_up(*unused: object) -> None:
    raise TimeoutError


def _fate(index: int, tests: Sequence[str]) -> str:
    mutant = _all_mutants()[index]
    new = (
        _translated(mutant.pack, mutant.changed) if mutant.changed else Pack(mutant.pack.namespace)
    )
    assert new
    signal.signal(signal.SIGALRM, _give_up)
    with _applied(mutant, new):
        try:
            library = _load_library((), _load_catalog(()))
            supervise(lambda: compile_all(library, [*new.rules, *(p.rule for p in new.pricings)]))
        except RuleError:
            return "invalid"
        try:
            for test in tests:
                signal.alarm(_SECONDS_PER_TEST)
                if run_test(test, Options(), uses_config=False)[0]:
                    return "killed"
        except TimeoutError:
            return "ran away"
        except Exception:  # A pass may rely on the facts being sane.
            return "killed"
        finally:
            signal.alarm(0)
    return "survived"


def _tests_for(mutant: Mutant, fired_in: dict[tuple[str, int], list[str]]) -> list[str]:
    """Those in which the rule fires, and its own, in which less of a premise may make it fire."""
    source = mutant.original.source
    file = FOLDER.parent / source.name
    own = sorted(map(str, file.parent.glob(f"{file.stem}.*mlir")), key=len)
    others = sorted(
        fired_in[source.name, mutant.original.offset], key=lambda t: Path(t).parent != file.parent
    )
    return list(dict.fromkeys([*own, *others]))


@cache
def _all_mutants() -> list[Mutant]:
    library, mutants = Library(), []
    for pack in (library.built_in, library.rewrites):
        rules: list[Rule] = [*pack.rules, *(each.rule for each in pack.pricings)]
        nodes = {id(rule.node): rule.node for rule in rules if rule.node.head in _COMMANDS}
        mutants += [mutant for node in nodes.values() for mutant in _mutants(pack, node)]
    return mutants


def _chosen(arguments: argparse.Namespace) -> dict[int, Mutant]:
    chance = random.Random(arguments.seed)
    report = Path(arguments.only).read_text() if arguments.only else None
    return {
        index: mutant
        for index, mutant in enumerate(_all_mutants())
        if mutant.original.source.name.startswith(tuple(arguments.paths))
        and (report is None or f"{mutant.key}\n" in report)
        and chance.random() < arguments.share
    }


def _baseline() -> dict[tuple[str, int], list[str]]:
    """Return the tests in which each rule fires."""
    fired_in: dict[tuple[str, int], list[str]] = defaultdict(list)
    for test in sorted(map(str, FOLDER.rglob("*.mlir"))):
        failures, fired = run_test(test, Options(), uses_config=False)
        if failures:
            raise RuntimeError(f"{test} fails without any mutant")
        for key in {(rule.node.source.name, rule.node.offset) for rule in fired}:
            fired_in[key].append(test)
    return fired_in


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", default=["rules"])
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--share", type=float, default=1, help="take a random share of them")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", metavar="FILE")
    arguments = parser.parse_args()
    fired_in, chosen, fates = _baseline(), _chosen(arguments), Counter[str]()
    tests = [_tests_for(mutant, fired_in) for mutant in chosen.values()]
    with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn")) as pool:
        for mutant, fate in zip(chosen.values(), pool.map(_fate, chosen, tests), strict=True):
            fates[fate] += 1
            if fate == "survived":
                print(f"{mutant} in {mutant.original}", flush=True)
    killed = fates["killed"] + fates["ran away"]
    valid = killed + fates["survived"]
    print(f"{killed} of {valid} mutants killed, {fates['ran away']} of them by the time limit")
    print(f"{fates['invalid']} more do not load")
    return int(killed < _TARGET * valid)


if __name__ == "__main__":
    sys.exit(main())

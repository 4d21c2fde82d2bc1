"""Makes a counterexample small, and finds the rule to blame for it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import islice

from eggcrate._soundness.claims import first_wrong
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.left_sides import is_rewrite
from eggcrate._soundness.planting import rule_behind
from eggcrate._soundness.searches import Search
from eggcrate._soundness.trial import Tally, Trial, Violation
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.runtime.watchdog import OutOfTime
from eggcrate.oracle.aimed import AimedGenerator
from eggcrate.oracle.pruning import pruned
from eggcrate.oracle.recipes import Recipe, plainer, shorter
from eggcrate.oracle.writer import Program

_MOST_SHRINKS = 40
# The smallest candidates are tried first, and the others only if none of those fails.
_CANDIDATES = (slice(0, 20), slice(20, 60), slice(60, 120))
_MOST_RECIPES = 250


def shrink(search: Search, recipe: Recipe, found: Violation) -> tuple[Program, Violation]:
    """Try many smaller programs at once, and go on with the smallest that still fails."""
    program = search.generator.program(recipe)
    with suppress(OutOfTime):
        for _ in range(_MOST_SHRINKS):
            step = _smaller_recipe(search, recipe, program, found.property)
            if step is None:
                break
            recipe, program, found = step
        while isinstance(search.generator, AimedGenerator):
            if not (failing := _smallest_failing(search, pruned(program), found.property)):
                break
            program, found = failing
    return program, found


def _smaller_recipe(
    search: Search, recipe: Recipe, program: Program, name: str
) -> tuple[Recipe, Program, Violation] | None:
    for recipes in (shorter(recipe), plainer(recipe)):
        made = ((search.generator.program(each), each) for each in islice(recipes, _MOST_RECIPES))
        smaller = {text: each for text, each in made if _size(text) < _size(program)}
        if failing := _smallest_failing(search, smaller, name):
            return smaller[failing[0]], *failing
    return None


def _smallest_failing(
    search: Search, candidates: Iterable[Program], name: str
) -> tuple[Program, Violation] | None:
    ordered = sorted(candidates, key=_size)
    for programs in filter(None, map(ordered.__getitem__, _CANDIDATES)):
        for found in search.violations(programs, name, most=1)[0]:
            return programs[found.program], found
    return None


def false_claim(harness: Harness, program: Program) -> tuple[Violation, Rule | None] | None:
    if not harness.library.user.claims:
        return None
    return harness.watched(lambda s: first_wrong(Trial(s, [program], harness.mode, Tally())))[0]


def blame(search: Search, program: Program, found: Violation) -> tuple[Violation, Rule | None]:
    """A claim that fails in the program is the cause of whatever else does."""
    harness, rewrite, variant = search.harness, search.rewrite, found.variant
    if wrong := false_claim(harness, program):
        return wrong
    if not (rewrite and variant):
        return found, _needed_rule(search, program, found)
    return found, harness.watched(
        lambda s: rule_behind(harness, rewrite, Trial(s, [program], harness.mode, Tally()), variant)
    )[0]


def _needed_rule(search: Search, program: Program, found: Violation) -> Rule | None:
    """Return a rule without which the program no longer fails, or else fails in another way."""
    harness = search.harness
    fired = (harness.rules[index] for index in search.violations([program], found.property)[1])
    # Without any one step of a built-in analysis there is no fact, so that tells nothing.
    suspects = [rule for rule in fired if rule in harness.library.user_rules or is_rewrite(rule)]
    involved = []
    for suspect in suspects:
        library = harness.library.without(partial(_is_of_same_command, suspect))
        left = [each.message for each in search.violations([program], found.property, library)[0]]
        if not left:
            return suspect
        involved += [suspect] * (found.message not in left)
    return next(iter(involved), None)


def _is_of_same_command(rule: Rule, other: Rule) -> bool:
    """One command may give several rules."""
    return rule.node is other.node


def _size(program: str) -> tuple[int, int]:
    return program.count("\n"), len(program)

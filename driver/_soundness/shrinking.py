"""Makes a counterexample small, and finds the rule to blame for it."""

from functools import partial
from itertools import chain, islice

from eggcrate._soundness.harness import Harness
from eggcrate._soundness.rewrites import is_rewrite
from eggcrate._soundness.trial import Violation
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.oracle.recipes import Recipe, plainer, shorter
from eggcrate.oracle.writer import Program

_MOST_SHRINKS, _SHRINKS_AT_ONCE = 40, 150
_MOST_SMALLER = 400


def shrink(harness: Harness, recipe: Recipe, found: Violation) -> tuple[Program, Violation]:
    """Try many smaller recipes at once, and go on with the smallest that still fails."""
    program = harness.generator.program(recipe)
    for _ in range(_MOST_SHRINKS):
        recipes = chain(shorter(recipe), plainer(recipe))
        made = ((harness.generator.program(each), each) for each in recipes)
        gains = (pair for pair in made if _size(pair[0]) < _size(program))
        smaller = dict(islice(gains, _MOST_SMALLER))
        programs = sorted(smaller, key=_size)[:_SHRINKS_AT_ONCE]
        failing = harness.violations(programs, found.property)[0] if programs else []
        if not failing:
            break
        found = min(failing, key=lambda violation: violation.program)
        program = programs[found.program]
        recipe = smaller[program]
    return program, found


def blame(harness: Harness, program: Program, found: Violation) -> Rule | None:
    """Return a rule without which the program no longer fails, or else fails in another way."""
    fired = (harness.rules[index] for index in harness.violations([program], found.property)[1])
    # Without any one step of a built-in analysis there is no fact, so that tells nothing.
    suspects = [rule for rule in fired if rule in harness.library.user_rules or is_rewrite(rule)]
    involved = []
    for suspect in suspects:
        library = harness.library.without(partial(_is_of_same_command, suspect))
        left = [each.message for each in harness.violations([program], found.property, library)[0]]
        if not left:
            return suspect
        involved += [suspect] * (found.message not in left)
    return next(iter(involved), None)


def _is_of_same_command(rule: Rule, other: Rule) -> bool:
    """One command may give several rules."""
    return rule.node is other.node


def _size(program: str) -> tuple[int, int]:
    return program.count("\n"), len(program)

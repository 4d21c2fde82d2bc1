"""A PDL pattern matches whatever further attributes an operation has, and a term has just its own.

So the pattern gets a rule for each way in which the program at hand holds it.
"""

from collections import defaultdict
from copy import copy
from dataclasses import replace

from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.frontend.ir.core import Program


def specialised(library: Library, program: Program) -> Library:
    if not library.user.patterns:
        return library
    named = defaultdict(list)
    for operation in program.operations:
        named[operation.name].append(operation)
    loaded = {id(rule.node) for rule in library.user_rewrites}
    variants = {rule: None for each in library.user.patterns for rule in each.variants(named)}
    new = [rule for rule in variants if id(rule.node) in loaded and rule not in library.user_rules]
    if not new:
        return library
    other = copy(library)
    other.user = replace(library.user, rules=[*library.user.rules, *new])
    other.user_rules = {*library.user_rules, *new}
    other.user_rewrites = [*library.user_rewrites, *new]
    return other

"""egglog's `subsume`: the term stays in its e-class, but is neither matched nor extracted."""

from eggcrate.backend.engine.language.rule import Atom, Rule
from eggcrate.backend.engine.language.sexpr import Node

# That of a term which is taken only if nothing else can be.
PROHIBITIVE_COST = 2**40


def subsume(rule: Rule, output: str, node: Node) -> None:
    """Subsume the term of the rule that the variable `output` stands for."""
    terms = (each for each in (*rule.premises, *rule.conclusions) if _gives(each, output))
    if not (term := next(terms, None)):
        raise node.error("only the term of an operation or a constructor can be subsumed")
    rule.subsumed.append(term)
    rule.actions.append(f"(subsume ({term.table.name} {' '.join(term.cells[:-1])}))")


def _gives(atom: Atom, output: str) -> bool:
    is_term = atom.table.kind == "constructor" and atom.table.name not in ("term-of", "result-of")
    return is_term and atom.cells[-1] == output

"""Says in words why a part of a pattern does not fit what the program has in its place."""

from collections.abc import Mapping
from typing import Any

from eggcrate.backend.engine.language.operation_terms import has_destination, read_operation
from eggcrate.backend.engine.language.sexpr import Node, walk
from eggcrate.backend.engine.language.symbols import Sort
from eggcrate.backend.engine.provenance.spelling import Spelling, flag_words
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.reasons.stages import Part
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.frontend.diagnostics import counted
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.names import short_name

# For each variable, its sort and its cell.
Bindings = Mapping[str, tuple[Sort, Any]]
_WIDEST = 100


def brief(text: object) -> str:
    return str(text) if len(str(text)) <= _WIDEST else f"{str(text)[: _WIDEST - 3]}..."


def failed_condition(part: Part, values: Mapping[str, str]) -> str:
    """`values` has the text of each variable that is bound by then."""
    names = dict.fromkeys(each.text for each in walk(part.node) if each.text in values)
    bound = ", ".join(f"{name} = {brief(values[name])}" for name in names)
    return f"the condition {brief(part.node)} does not hold" + f", with {bound}" * bool(bound)


def spelled(spelling: Spelling, part: Part, bindings: Bindings) -> dict[str, str]:
    """Spell the variables. One that `allows` asks about holds flags."""
    texts = {name: spelling.text(*bound) for name, bound in bindings.items()}
    flags = part.node.items[1].text if part.node.head == "allows" else ""
    if (name := part.hole if part.option == ":flags" else flags) in bindings:
        texts[name] = f'"{flag_words(spelling.part(*bindings[name]))}"'
    return texts


def mismatch(facts: Facts, scope: Scope, spelling: Spelling, part: Part, bindings: Bindings) -> str:
    texts = spelled(spelling, part, bindings)
    wanted = f"{part.option} {brief(part.node)}".lstrip()
    wanted += f", which is {brief(texts[part.node.text])}" if part.node.text in texts else ""
    if part.hole not in bindings:
        return f"nothing matches {wanted}"
    (sort, cell), found = bindings[part.hole], texts[part.hole]
    values = spelling.values(cell) if sort.name == "Expr" else []
    if values := [value for value in values if value in scope.places.of]:
        value = next((v for v in values if _maker(v, part.node)), values[0])
        found = short_name(value) if part.node.text else described(facts, scope, value, part.node)
    format = facts.program.catalog.format_of(part.operation) if part.operation else None
    if format and found.isdecimal() and (words := format.choices(part.option[1:])[int(found) :]):
        found = words[0]
    return f"the pattern has {wanted}, where the program has {found if values else brief(found)}"


def _maker(value: Value, pattern: Node) -> Operation | None:
    """Return the operation of a value, if it has the name that the pattern asks for."""
    is_named = value in value.owner.results and value.owner.name == pattern.head
    return value.owner if is_named else None


def described(facts: Facts, scope: Scope, value: Value, pattern: Node) -> str:
    """Say what a value is, as far as that tells it from a pattern's outermost operation."""
    pattern, name = pattern.items[-1] if pattern.head == "result" else pattern, short_name(value)
    if operation := _maker(value, pattern):
        return f"{name}, {_difference(facts, scope, operation, pattern)}"
    if value not in value.owner.results:
        return f"{name}, an argument"
    term = scope.terms.get(value.owner)
    if term and not term.table.operation and "value" in value.owner.attributes:
        return f"{name}, the constant {brief(value.owner.attributes['value'].text)}"
    return f"{name}, a result of {value.owner.name}"


def _difference(facts: Facts, scope: Scope, operation: Operation, pattern: Node) -> str:
    term = scope.terms.get(operation)
    if term is None:
        return f"whose operation is no term: {why_no_term(facts, scope, operation)}"
    if term.table.operation is None:
        return "a constant that patterns know as (int n), (float x) or the like"
    has, written = term.table.operation, read_operation(pattern, facts.program.catalog)
    if extra := [name for name in has.attributes if name not in written.attributes]:
        return f"which also has the attribute '{extra[0]}'"
    if lacking := [name for name in written.attributes if name not in has.attributes]:
        return f"which lacks the attribute '{lacking[0]}'"
    if has.regions != len(written.regions):
        return f"which has {counted(has.regions, 'region')}"
    if not written.has_lists and has != written.signature:
        sizes = f", in groups of {', '.join(map(str, operation.operand_sizes))}"
        return f"which has {counted(has.operands, 'operand')}" + sizes * bool(has.sizes)
    if term.flags and not written.flags:
        return f'which has the flags "{flag_words(term.flags)}"'
    return f"which has {counted(len(operation.results), 'result')}"


def why_no_term(facts: Facts, scope: Scope, operation: Operation) -> str:
    if (operation.name,) not in facts.result(_pure):
        return f'nothing says (pure "{operation.name}")'
    if operation.form == "opaque":
        return "no format describes its syntax"
    kinds = [value.type.kind for value in operation.operands if value.type]
    if has_destination(operation.format) and "memref" in kinds:
        return "it works on a memref"
    if any(len(region.blocks) != 1 for region in operation.regions):
        return "one of its regions has not just one block"
    bodies = (region.blocks[0].operations[:-1] for region in operation.regions)
    inner = (each for body in bodies for each in body)
    if culprit := next(
        (o for o in inner if o not in scope.terms and o not in scope.implicit), None
    ):
        return f"its region holds {culprit.name}, which is none either"
    if operation not in scope.places.of:
        return "it cannot be reached"
    return "its text does not say all about it"


def _pure(facts: Facts) -> set[tuple[Any, ...]]:
    return set(facts.rows("pure"))

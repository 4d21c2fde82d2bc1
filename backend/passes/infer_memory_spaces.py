"""--infer-memory-spaces: states the inferred space on every `alloc_tensor` and `tensor.empty`."""

from collections.abc import Iterator

from eggcrate.backend.facts import Facts
from eggcrate.backend.findings import findings
from eggcrate.frontend.diagnostics import Diagnostic, InvalidIR, ReadError, has_errors
from eggcrate.frontend.edits import Editor
from eggcrate.frontend.ir import Operation, Value
from eggcrate.frontend.literal_parser import parse_attribute
from eggcrate.frontend.literals import DEFAULT_SPACE, Attribute
from eggcrate.frontend.source import Source

_ALLOCATION = "bufferization.alloc_tensor"
_EMPTY = "tensor.empty"
_ATTRIBUTE = "memory_space"


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    editor = Editor(facts.program)
    diagnostics = [d for d in findings(facts) if d.code in ("space-conflict", "space-unknown")]
    if has_errors(diagnostics):
        return facts.program.source, diagnostics
    spaces: dict[Value, str] = dict(facts.rows("space"))
    spellings = _spellings(facts, spaces)
    _respell_types(facts, spaces, spellings, editor)
    for operation in facts.program.operations:
        if operation.name not in (_ALLOCATION, _EMPTY) or operation.results[0] not in spaces:
            continue
        space, stated = spaces[operation.results[0]], operation.attributes.get(_ATTRIBUTE)
        if operation.name == _EMPTY:
            editor.rename(operation, _ALLOCATION)
        wanted = spellings.get(space) or _spelled(space, operation)
        if stated is None or (stated.text != wanted and space != DEFAULT_SPACE):
            editor.set_attribute(operation, _ATTRIBUTE, wanted)
    return editor.source(), diagnostics


def _spelled(space: str, operation: Operation) -> str:
    try:
        return parse_attribute(space).text
    except ReadError:
        message = f"a rule gives this the memory space '{space}', which is no attribute"
        raise InvalidIR(operation.start, message) from None


def _spaces_in_types(facts: Facts, spaces: dict[Value, str]) -> Iterator[tuple[str, Attribute]]:
    """Yield the kind of each type that states a space, with that space."""
    for value in facts.program.values:
        stated = value.type.placement if value.type else None
        if value.type and stated and spaces.get(value) == stated.as_space:
            yield value.type.kind, stated


def _spellings(facts: Facts, spaces: dict[Value, str]) -> dict[str, str]:
    """Upstream tells `1 : i64` from `1 : ui64`. The first type decides, or else an attribute."""
    in_types = (stated for _, stated in _spaces_in_types(facts, spaces))
    in_attributes = (op.attributes.get(_ATTRIBUTE) for op in facts.program.operations)
    spellings: dict[str, str] = {}
    for stated in (*in_types, *in_attributes, facts.settings.default_space):
        if stated:
            spellings.setdefault(stated.as_space, stated.text)
    return spellings


def _respell_types(
    facts: Facts, spaces: dict[Value, str], spellings: dict[str, str], editor: Editor
) -> None:
    found = _spaces_in_types(facts, spaces)
    if kinds := {kind for kind, stated in found if stated.text != spellings[stated.as_space]}:
        editor.respell_spaces(kinds, spellings)

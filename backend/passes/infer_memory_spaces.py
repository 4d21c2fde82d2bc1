"""--infer-memory-spaces: states the inferred space on every `alloc_tensor` and `tensor.empty`."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.findings import findings
from eggcrate.frontend.diagnostics import Diagnostic, has_errors
from eggcrate.frontend.edits import Editor
from eggcrate.frontend.ir import Value
from eggcrate.frontend.literal_parser import parse_attribute
from eggcrate.frontend.literals import DEFAULT_SPACE

_ALLOCATION = "bufferization.alloc_tensor"
_EMPTY = "tensor.empty"
_ATTRIBUTE = "memory_space"


def run(facts: Facts, editor: Editor) -> list[Diagnostic]:
    diagnostics = [d for d in findings(facts) if d.code in ("space-conflict", "space-unknown")]
    if has_errors(diagnostics):
        return diagnostics
    spaces: dict[Value, str] = dict(facts.rows("space"))
    spelling = _Spelling(facts, spaces)
    for operation in facts.program.operations:
        if operation.name not in (_ALLOCATION, _EMPTY) or operation.results[0] not in spaces:
            continue
        if operation.name == _EMPTY:
            editor.rename(operation, _ALLOCATION)
        stated, wanted = operation.attributes.get(_ATTRIBUTE), spelling.of(operation.results[0])
        if stated is None or (stated.text != wanted and stated.as_space != DEFAULT_SPACE):
            editor.set_attribute(operation, _ATTRIBUTE, wanted)
    return diagnostics


class _Spelling:
    """Upstream tells `1 : i64` from `1 : ui64`, so each space gets one spelling.

    Types are not rewritten. So a type in the value's own class decides, or else the first type,
    or else the first attribute, that spells the space.
    """

    def __init__(self, facts: Facts, spaces: dict[Value, str]) -> None:
        self._spaces = spaces
        self._classes: dict[Value, int] = dict(facts.rows("space-class"))
        self._by_class: dict[int | None, str] = {}
        self._by_space: dict[str, str] = {}
        for value in facts.program.values:
            stated = value.type.placement if value.type else None
            if stated and spaces.get(value) == stated.as_space:
                self._by_class.setdefault(self._classes[value], stated.text)
                self._by_space.setdefault(stated.as_space, stated.text)
        attributes = (op.attributes.get(_ATTRIBUTE) for op in facts.program.operations)
        for stated in (*attributes, facts.settings.default_space):
            if stated:
                self._by_space.setdefault(stated.as_space, stated.text)

    def of(self, value: Value) -> str:
        space = self._spaces[value]
        in_class = self._by_class.get(self._classes.get(value))
        return in_class or self._by_space.get(space) or parse_attribute(space).text

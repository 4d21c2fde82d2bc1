"""--infer-memory-spaces: writes every inferred space where upstream's bufferization finds it."""

from collections.abc import Callable, Iterator

from eggcrate.backend.facts import Facts
from eggcrate.backend.findings import findings
from eggcrate.backend.spaces import forms, relayouts, winograd
from eggcrate.backend.spaces.boundaries import Boundaries
from eggcrate.backend.spaces.constants import Globals
from eggcrate.backend.spaces.in_place import make_room
from eggcrate.backend.spaces.spellings import ATTRIBUTE, Spellings
from eggcrate.backend.spaces.tensor_code import has_buffer
from eggcrate.frontend.diagnostics import Diagnostic, diagnose, has_errors
from eggcrate.frontend.edits import Editor
from eggcrate.frontend.ir import Operation, Program, Value
from eggcrate.frontend.literals import DEFAULT_SPACE, Attribute
from eggcrate.frontend.source import Source
from eggcrate.frontend.tree import Tree, text_of

_ALLOCATION = "bufferization.alloc_tensor"
_EMPTY = "tensor.empty"
_ELEMENTWISE_DIALECTS = ("arith.", "math.")

_SpaceOf = Callable[[Value], Attribute]


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    diagnostics = [d for d in findings(facts) if d.code in ("space-conflict", "space-unknown")]
    if has_errors(diagnostics):
        return facts.program.source, diagnostics
    if respelled := Spellings(facts).respelled_types():
        facts = facts.of(respelled)[0]
    spaces: dict[Value, str] = dict(facts.rows("inferred"))
    spellings, default = Spellings(facts), facts.settings.default_space

    def space_of(value: Value) -> Attribute:
        """A signature that nothing uses may have no space, and no default either."""
        stated = spaces.get(value) or (default.as_space if default else DEFAULT_SPACE)
        return spellings.of(stated, value.owner)

    tree = Tree(facts.program)
    Boundaries(facts, tree, space_of).write()
    _replace(facts, tree, space_of)
    written = _with_attributes(tree, space_of)
    if facts.rows("in-default-space"):
        written = make_room(facts if written is facts.program.source else facts.of(written)[0])
    return written, [*diagnostics, *_warnings(facts)]


def _with_attributes(tree: Tree, space_of: _SpaceOf) -> Source:
    editor = Editor(tree.program)
    for operation in tree.program.operations:
        if operation.name in (_ALLOCATION, _EMPTY):
            wanted, stated = space_of(operation.results[0]), operation.attributes.get(ATTRIBUTE)
            if operation.name == _EMPTY:
                editor.rename(operation, _ALLOCATION)
            if not stated or (stated.text != wanted.text and wanted.as_space != DEFAULT_SPACE):
                editor.set_attribute(operation, ATTRIBUTE, wanted.text)
    if not tree.roots:  # This is much quicker than writing a tree.
        return editor.source()
    for operation, splices in editor.changes().items():
        tree.node(operation).splices += splices
    return text_of(tree)


def _replace(facts: Facts, tree: Tree, space_of: _SpaceOf) -> None:
    constants = Globals(tree)
    by_name = forms.FORMS | relayouts.FORMS | winograd.FORMS
    by_name |= {"arith.constant": constants.form, "tensor.expand_shape": forms.expand_scalar}
    chosen: dict[Operation, forms.Form] = {
        operation: forms.elementwise
        for (operation,) in facts.rows("elementwise")
        if operation.name.startswith(_ELEMENTWISE_DIALECTS)
    }
    chosen |= {operation: forms.plain_copy for (operation,) in facts.rows("stops-insisting")}
    for operation in facts.program.operations:
        form = chosen.get(operation) or by_name.get(operation.name)
        has_buffers = (
            form and operation.results and all(has_buffer(r.type) for r in operation.results)
        )
        if form and has_buffers and not _is_fine(operation, space_of):
            forms.apply(form, tree, operation, [*map(space_of, operation.results)])
    constants.declare()


def _is_fine(operation: Operation, space_of: _SpaceOf) -> bool:
    """Upstream gets most cases of these two right."""
    if operation.name == "tensor.pad":
        space = space_of(operation.results[0])
        return space is space_of(operation.operands[0]) and space.as_space != DEFAULT_SPACE
    if operation.name == "tensor.expand_shape":
        source, result = operation.operands[0].type, operation.results[0].type
        return not (source and result and not source.shape and "?" in result.shape)
    return False


def _warnings(facts: Facts) -> Iterator[Diagnostic]:
    program = facts.program
    for (operation,) in facts.rows("stops-insisting"):
        message = (
            "upstream might refuse to write into this destination, so this is now a plain copy"
        )
        yield diagnose(program.source, operation.start, "warning", "not-in-place", message)
    for operation, text in _without_buffers(program).items():
        message = f"no memref is known to hold {text}, so its memory space is not written"
        yield diagnose(program.source, operation.start, "warning", "space-unwritten", message)


def _without_buffers(program: Program) -> dict[Operation, str]:
    """Find the signatures and the known operations in which such a tensor begins."""
    tensors = (v for v in program.values if v.type and v.type.kind == "tensor" and v.owner.format)
    return {
        value.owner: value.type.text
        for value in tensors
        if value.type
        and not has_buffer(value.type)
        and value.owner.name not in (_ALLOCATION, _EMPTY)
        if not any(each.type and each.type.kind == "tensor" for each in value.owner.operands)
    }

"""Lets kernels reach a host buffer itself: as shared memory, or by registering it."""

from eggcrate.backend.devices.twins import code_after_definition
from eggcrate.backend.facts import Facts
from eggcrate.backend.memrefs import reshaped, type_of, type_text
from eggcrate.frontend.ir import Value
from eggcrate.frontend.source import Source
from eggcrate.frontend.tree import Code, Tree, text_of


def with_globals_outside_kernels(facts: Facts) -> Source:
    tree = Tree(facts.program)
    for operation, launch in sorted(facts.rows("hoisted"), key=lambda row: row[0].id):
        node = tree.node(operation)
        nodes, names = tree.clone(node)
        tree.node(launch).before.append(nodes[node])
        node.replacement = []
        for old, new in names.items():
            old.replacement, new.is_new = new, True
    return text_of(tree) if tree.roots else facts.program.source


def with_shared_allocations(facts: Facts) -> Source:
    tree = Tree(facts.program)
    for (buffer,) in facts.rows("becomes-shared"):
        node = tree.node(buffer.owner)
        text = f"gpu.alloc host_shared ({', '.join(map(str, node.operands))}) : {type_text(buffer)}"
        node.replacement = [tree.new(text, node.results)]
    for (operation,) in facts.rows("becomes-device-free"):
        (buffer,) = operation.operands
        text = f"gpu.dealloc {tree.name(buffer)} : {type_text(buffer)}"
        tree.node(operation).replacement = [tree.new(text)]
    return text_of(tree)


def with_registrations(facts: Facts) -> Source:
    tree = Tree(facts.program)
    for (buffer,) in sorted(facts.rows("to-register"), key=lambda row: row[0].id):
        _emit("gpu.host_register", buffer, code_after_definition(tree, buffer))
    for table, name in ("to-register-for", "register"), ("to-unregister", "unregister"):
        for operation, buffer in sorted(facts.rows(table), key=lambda row: (row[0].id, row[1].id)):
            _emit(f"gpu.host_{name}", buffer, Code(tree, tree.node(operation).before))
    return text_of(tree)


def _emit(operation: str, buffer: Value, code: Code) -> None:
    """Both operations take an unranked memref."""
    of, name, unranked = type_of(buffer), code.tree.name(buffer), reshaped(buffer, "*").text
    if "*" not in of.shape:
        name = code.value("unranked", unranked, f"memref.cast {name} : {of.text} to {unranked}")
    code.emit(f"{operation} {name} : {unranked}")

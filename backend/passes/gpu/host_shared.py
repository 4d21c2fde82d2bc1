"""Lets kernels reach a host buffer itself: as shared memory, or by registering it."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.gpu.device_copies import code_after_definition
from eggcrate.backend.passes.memrefs import get_global, on_unranked, type_text
from eggcrate.frontend.rewriter import Builder, Rewriter, text_of
from eggcrate.frontend.source import Source


def with_globals_outside_kernels(facts: Facts) -> Source:
    tree = Rewriter(facts.program)
    for operation, launch in sorted(facts.rows("hoisted"), key=lambda row: row[0].id):
        (buffer,), code = operation.results, Builder(tree, tree.node(launch).before)
        tree.name(buffer).replacement = get_global(code, buffer)
        tree.node(operation).replacement = []
    return text_of(tree) if tree.roots else facts.program.source


def with_shared_allocations(facts: Facts) -> Source:
    tree = Rewriter(facts.program)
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
    tree = Rewriter(facts.program)
    for (buffer,) in sorted(facts.rows("to-register"), key=lambda row: row[0].id):
        on_unranked(code_after_definition(tree, buffer), "gpu.host_register", buffer)
    for table, name in ("to-register-for", "register"), ("to-unregister", "unregister"):
        for operation, buffer in sorted(facts.rows(table), key=lambda row: (row[0].id, row[1].id)):
            on_unranked(Builder(tree, tree.node(operation).before), f"gpu.host_{name}", buffer)
    return text_of(tree)

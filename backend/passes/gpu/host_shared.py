"""Lets kernels reach a host buffer itself: as shared memory, or by registering it."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.gpu.device_copies import after_definition
from eggcrate.backend.passes.memrefs import get_global, on_unranked, type_text
from eggcrate.frontend.rewriter import Builder, Rewriter, text_of
from eggcrate.frontend.source import Source


def with_globals_outside_kernels(facts: Facts) -> Source:
    rewriter = Rewriter(facts.program)
    for operation, launch in sorted(facts.rows("hoisted"), key=lambda row: row[0].id):
        (buffer,), code = operation.results, Builder(rewriter, rewriter.before(launch))
        rewriter.replace_uses(buffer, get_global(code, buffer))
        rewriter.erase(operation)
    return text_of(rewriter)


def with_shared_allocations(facts: Facts) -> Source:
    rewriter = Rewriter(facts.program)
    for (buffer,) in facts.rows("becomes-shared"):
        node = rewriter.node(buffer.owner)
        text = f"gpu.alloc host_shared ({', '.join(map(str, node.operands))}) : {type_text(buffer)}"
        rewriter.insert(rewriter.replace(buffer.owner), text, node.results)
    for (operation,) in facts.rows("becomes-device-free"):
        (buffer,) = operation.operands
        text = f"gpu.dealloc {rewriter.name(buffer)} : {type_text(buffer)}"
        rewriter.insert(rewriter.replace(operation), text)
    return text_of(rewriter)


def with_registrations(facts: Facts) -> Source:
    rewriter = Rewriter(facts.program)
    for (buffer,) in sorted(facts.rows("to-register"), key=lambda row: row[0].id):
        on_unranked(after_definition(rewriter, buffer), "gpu.host_register", buffer)
    for table, name in ("to-register-for", "register"), ("to-unregister", "unregister"):
        for operation, buffer in sorted(facts.rows(table), key=lambda row: (row[0].id, row[1].id)):
            on_unranked(Builder(rewriter, rewriter.before(operation)), f"gpu.host_{name}", buffer)
    return text_of(rewriter)

"""Has constant tensors show globals, whose types hold a space."""

from eggcrate.backend.passes.decompose.context import Form, Site
from eggcrate.backend.passes.decompose.globals import Globals, possible_tables
from eggcrate.backend.passes.decompose.tensor_code import element_of
from eggcrate.backend.passes.memory_spaces.buffers import to_tensor
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.rewriter import Rewriter, is_closed
from eggcrate.frontend.rewriter.splicer import Splicer


class Constants:
    def __init__(self, tree: Rewriter) -> None:
        self._tree, self._globals = tree, Globals(tree.program, "constant")

    def forms(self) -> dict[Operation, Form]:
        constants = (op for op in self._tree.program.operations if op.name == "arith.constant")
        # What has a custom syntax is registered in the tool that reads it.
        free = (op for op in constants if all(t.form == "opaque" for t in possible_tables(op)))
        return dict.fromkeys(free, self._form)

    def _form(self, site: Site) -> None:
        (tensor,) = site.node.results
        of = literals.shaped("memref", site.type.shape, element_of(tensor), None, site.spaces[0])
        buffer = site.code.value("constant", of, self._globals.load(site.operation, of.text))
        to_tensor(site.code, buffer, tensor, is_writable=False)

    def declare(self) -> None:
        tree, splicer = self._tree, Splicer(self._tree.program)
        for user, lines in self._globals.declarations.items():
            if is_closed(user):  # Nothing can be put around its node.
                tree.node(user).splices.insert(0, splicer.insertion(user, lines))
            else:
                tree.node(user).before[:0] = map(tree.new, lines)

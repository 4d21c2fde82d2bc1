"""A contract for import-linter. Its own `acyclic_siblings` compares whole packages, not modules."""

from graphlib import CycleError, TopologicalSorter
from typing import Any

import grimp
from importlinter import Contract, ContractCheck, fields, output


class AcyclicModules(Contract):
    """No module imports itself through others, not even inside a function."""

    package = fields.StringField()

    def check(self, graph: grimp.ImportGraph, verbose: bool, **more: Any) -> ContractCheck:
        # Imports under TYPE_CHECKING never run, so they are left out, here alone.
        graph = grimp.build_graph(self.package, exclude_type_checking_imports=True, cache_dir=None)
        imports = {each: graph.find_modules_that_directly_import(each) for each in graph.modules}
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"cycle": error.args[1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check: ContractCheck) -> None:
        output.print_error(" -> ".join(check.metadata["cycle"]))

"""The step of --saturate that replaces whole chains of operations on constants by their ends."""

from collections.abc import Mapping, Sequence

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.constants import OPERATION
from eggcrate.backend.passes.saturate.emit import BadRewrite
from eggcrate.backend.passes.saturate.folding.candidates import Candidate, Finder, body_of
from eggcrate.backend.passes.saturate.folding.selection import select
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.diagnostics import ReadError, suggestion
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.rewriter import Builder


class _UnknownPrimitive(BadRewrite):
    def __init__(self, operation: Operation, primitive: str, known: frozenset[str]) -> None:
        problem = f"{operation.name} is said to evaluate as '{primitive}', which is no primitive"
        ReadError.__init__(self, operation.start, problem + suggestion(primitive, known))


def fold(sweep: Sweep, scope: Scope) -> Sequence[Change]:
    folding = _Folding(sweep, scope)
    return folding.spread_poison() or folding.run()


def _primitives(facts: Facts) -> Mapping[str, str]:
    return dict(sorted(facts.rows("evaluates-as")))


class _Folding:
    def __init__(self, sweep: Sweep, scope: Scope) -> None:
        self._sweep, self._scope = sweep, scope
        self._primitives = sweep.facts.result(_primitives)
        self._resources = sweep.blobs.near(scope.operation)
        text = sweep.facts.program.source.text
        self._context = self._primitives, scope.index_width, self._resources, text
        self._finder = Finder(*self._context)
        self._finder.visit(each for each in scope.places.operations if each in scope.places.of)

    def spread_poison(self) -> Sequence[Change]:
        sources = {value.owner: source for value, source in self._finder.poisoned.items()}
        changes = []
        for operation, source in sources.items():
            if operation is not source and self._is_in_default_space(operation):
                self._replace(operation, source.name, {value: {} for value in operation.results})
                changes.append(self._change([operation]))
        return changes

    def run(self) -> Sequence[Change]:
        candidates = [*dict.fromkeys(self._finder.computed.values())]
        if not candidates:
            return ()
        users = self._scope.places.users
        chosen = select(candidates, users, self._freed)
        if not chosen:
            return ()
        # numpy is slow to import.
        from eggcrate.backend.passes.saturate.folding.arrays import encode
        from eggcrate.backend.passes.saturate.folding.evaluation import PRIMITIVES, Evaluator

        evaluator, failed = Evaluator(*self._context), set[Operation]()
        while pending := [e for e in self._needs(chosen) if e.results[0] not in evaluator.values]:
            for operation in pending:
                self._check_primitives(operation, PRIMITIVES)
                if not (self._is_in_default_space(operation) and evaluator.evaluate(operation)):
                    failed.add(operation)
            if failed.intersection(pending):
                candidates = _without(candidates, failed)
                chosen = select(candidates, users, self._freed)

        gone = {op for each in chosen for op in (each.operation, *each.operation.children())}
        changes, told = [], set[Operation]()
        for each in chosen:
            attributes = {
                value: {"value": encode(evaluator.values[value], value.type, self._resources)}
                for value in each.operation.results
                if value.type and not gone.issuperset(users[value])
            }
            self._replace(each.operation, OPERATION, attributes)
            if attributes:
                changes.append(self._change(self._chain(each, gone, told)))
        for value in dict.fromkeys(value for each in chosen for value in each.inputs):
            if value in self._finder.constants and gone.issuperset(users[value]):
                self._sweep.rewriter.erase(value.owner)
        return changes

    def _freed(self, value: Value) -> int:
        return self._finder.freed(value) if value in self._finder.constants else 0

    def _needs(self, chosen: Sequence[Candidate]) -> list[Operation]:
        """Return all that must be evaluated for these, in order."""
        computed, needed = self._finder.computed, {v for e in chosen for v in e.operation.results}
        for value in reversed(computed):
            if value in needed:
                needed.update(computed[value].inputs)
        values = (*self._finder.constants, *computed)
        return [*dict.fromkeys(value.owner for value in values if value in needed)]

    def _check_primitives(self, operation: Operation, known: frozenset[str]) -> None:
        for each in (operation, *body_of(operation)):
            if (primitive := self._primitives[each.name]) not in known:
                raise _UnknownPrimitive(each, primitive, known)

    def _is_in_default_space(self, operation: Operation) -> bool:
        """A new constant would lie there."""
        default = self._sweep.facts.settings.default_space
        tensors = (v for v in operation.results if v.type and v.type.kind == "tensor")
        return all(self._sweep.space_of(v) in (None, default and default.as_space) for v in tensors)

    def _replace(
        self, operation: Operation, maker: str, results: Mapping[Value, Mapping[str, Attribute]]
    ) -> None:
        """Make each of these results by an operation without operands."""
        rewriter = self._sweep.rewriter
        builder = Builder(rewriter, rewriter.replace(operation))
        is_generic = operation.form == "generic" and operation.format is not None
        for value, attributes in results.items():
            name = rewriter.name(value)
            if "#" in value.name:
                name = rewriter.fresh("cst", value.type, self._scope.operation)
                rewriter.replace_uses(value, name)
            builder.create(maker, [], [name], attributes, prefers_generic=is_generic)

    def _chain(self, end: Candidate, gone: set[Operation], told: set[Operation]) -> list[Operation]:
        """Return the operations that go with the end of a chain, and with no earlier one."""
        chain = [end]
        told.add(end.operation)
        for each in chain:
            for source in filter(None, map(self._finder.computed.get, each.inputs)):
                if source.operation in gone and source.operation not in told:
                    told.add(source.operation)
                    chain.append(source)
        return [each.operation for each in chain]

    def _change(self, chain: Sequence[Operation]) -> Change:
        eclasses, terms = self._sweep.eclasses(self._scope), self._scope.terms
        cost = sum(eclasses.enode_of(op, terms[op]).cost if op in terms else 1 for op in chain)
        return Change("folded", chain, cost, rule="evaluates-as")


def _without(candidates: Sequence[Candidate], failed: set[Operation]) -> list[Candidate]:
    """What needs an operation that failed fails too."""
    for each in candidates:
        if any(value.owner in failed for value in each.inputs):
            failed.add(each.operation)
    return [each for each in candidates if each.operation not in failed]

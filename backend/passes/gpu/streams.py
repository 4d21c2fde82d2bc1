"""Gives work the tokens that upstream's lowering needs."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.gpu.device_copies import after_definition
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Builder, Name, Rewriter, text_of, type_of
from eggcrate.frontend.source import Source

TOKEN = "!gpu.async.token"
_DONE = literals.scalar("i1")
Scope = Callable[[Operation], bool]


def new_stream(code: Builder, after: Sequence[Name] = ()) -> Name:
    return code.value("%stream", TOKEN, f"gpu.wait async{_listed(after)}")


def block_on(code: Builder, tokens: Sequence[Name]) -> None:
    if tokens:
        code.emit(f"gpu.wait{_listed(tokens)}")


def _listed(tokens: Sequence[Name]) -> str:
    return f" [{', '.join(map(str, tokens))}]" * bool(tokens)


def with_streams(facts: Facts, is_wanted: Scope) -> Source:
    return text_of(_Streams(facts, is_wanted).rewriter)


class _Streams:
    def __init__(self, facts: Facts, is_wanted: Scope) -> None:
        self._facts, self._is_wanted, self.rewriter = facts, is_wanted, Rewriter(facts.program)
        self._last_uses = set(facts.rows("may-destroy-stream"))
        self._blocks = set(facts.rows("blocks-before"))
        self._gives_live = set(facts.rows("escapes-pending"))
        self._continues = dict(facts.rows("continues-stream"))
        self._records = set(facts.rows("records-event"))
        self._lasting = {token for (token,) in facts.rows("survives-canonicalization")}
        self._needs_stream = {operation for (operation,) in facts.rows("needs-stream")}
        self._joins = {operation for (operation,) in facts.rows("joins-queues")}
        self._signals = {operation for operation, _ in facts.rows("signals")}

        for (token,) in self._rows("blocks-after"):
            code = after_definition(self.rewriter, token)
            block_on(code, [self._ending(code, token)])
        for (operation,) in self._rows("stream-work"):
            self._order(operation)
        for operation, token in self._rows("token-escapes"):
            self._give(operation, token)
        self._retype()

    def _rows(self, table: str) -> list[tuple[Any, ...]]:
        rows = self._facts.rows(table)
        wanted = (row for row in rows if self._is_wanted(getattr(row[0], "owner", row[0])))
        return sorted(wanted, key=lambda row: [cell.id for cell in row])

    def _before(self, operation: Operation) -> Builder:
        return Builder(self.rewriter, self.rewriter.before(operation))

    def _ending(self, code: Builder, token: Value, user: Operation | None = None) -> Name:
        """Return a token that is ready when this one is, and whose stream may be destroyed."""
        if ((token, user.entry, 1) if user else (token, token.point, 0)) in self._last_uses:
            return self.rewriter.name(token)
        return new_stream(code, self._apart([token]))

    def _apart(self, tokens: Sequence[Value]) -> list[Name]:
        """Upstream's canonicalizer would turn a wait for one token into that token's stream."""
        times = 1 if sum(token in self._lasting for token in tokens) > 1 else 2
        return [self.rewriter.name(token) for token in tokens for _ in range(times)]

    def _awaited(self, operation: Operation) -> list[Name]:
        tokens = (t for t in dict.fromkeys(operation.operands) if (operation, t) in self._blocks)
        return [self._ending(self._before(operation), t, operation) for t in tokens]

    def _order(self, operation: Operation) -> None:
        node, code = self.rewriter.node(operation), self._before(operation)
        dependencies, awaited = node.fields[0], self._awaited(operation)
        tokens = dict.fromkeys(operation.operands)
        recorded = self._apart([t for t in tokens if (operation, t) in self._records])
        if operation in self._continues:
            dependencies[:] = [self.rewriter.name(self._continues[operation])]
        elif operation in self._joins:
            if dependencies and not (awaited or node.results):
                node.replacement = []
            dependencies[:] = awaited + recorded
        elif operation in self._signals:
            dependencies[:] = [new_stream(code, recorded)]
        else:
            block_on(code, awaited)
            dependencies.clear()
            if operation in self._needs_stream:
                dependencies.append(new_stream(code))
                node.results.append(self.rewriter.fresh("%done", TOKEN))
                node.after.insert(0, self.rewriter.new(f"gpu.wait [{node.results[-1]}]"))

    def _give(self, operation: Operation, token: Value) -> None:
        code, node = self._before(operation), self.rewriter.node(operation)
        if (operation, token) in self._gives_live:
            node.use(self.rewriter.name(token), self._ending(code, token, operation))
        else:
            node.use(self.rewriter.name(token), new_stream(code))

    def _retype(self) -> None:
        handed = defaultdict(list)
        for operation, token in self._rows("passes-token"):
            handed[operation].append(self.rewriter.name(token))
        joined = {self.rewriter.name(token): token for (token,) in self._rows("joined-token")}
        for operation, names in handed.items():
            block_on(code := self._before(operation), self._awaited(operation))
            if tokens := [name for name in names if name not in joined]:
                done = code.value("%done", _DONE, "arith.constant true")
                for name in tokens:
                    self.rewriter.node(operation).use(name, done)
        for token in joined.values():
            self.rewriter.set_type(token, _DONE)
        signatures = ChainMap(*(chunk.signatures for chunk in self._facts.program.chunks))
        for function in dict.fromkeys(function for function, _ in self._rows("retyped-function")):
            signature = signatures[function]
            sides = (
                [_DONE if type_of(v).text == TOKEN else type_of(v) for v in values]
                for values in (signature.parameters, signature.outcomes)
            )
            self.rewriter.set_function_type(function, *sides)

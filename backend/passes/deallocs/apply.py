"""Writes what a plan holds: waits, frees, and the flags that transfers pass."""

from collections import defaultdict

from eggcrate.backend.facts import Term
from eggcrate.backend.passes.deallocs.conditions import Addresses, Flag, both, either
from eggcrate.backend.passes.deallocs.flags import Flags
from eggcrate.backend.passes.deallocs.frees import Release, free, wait
from eggcrate.backend.passes.deallocs.insertion_points import InsertionPoints, position
from eggcrate.backend.passes.deallocs.plan import Operand, Plan
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.rewriter import Builder, Rewriter, text_of
from eggcrate.frontend.source import Source


class Applier:
    def __init__(self, rewriter: Rewriter, plan: Plan) -> None:
        self._rewriter, self._plan, self._points = rewriter, plan, InsertionPoints(rewriter)
        self._flags = Flags(rewriter, plan, self._points)
        # Whether each successor operand brings ownership of a kind of storage, so far.
        self._passed: dict[tuple[Operand, str], Flag] = defaultdict(bool)

    def source(self) -> Source:
        plan = self._plan
        self._name_results()
        self._wait_where_tokens_end()
        for owner, site in plan.frees:
            for kind in plan.kinds[owner]:
                self._free(owner, kind, site, self._flag(owner, kind, site))
        for operand, owners in plan.moves.items():
            for owner, kind in ((k, kind) for k in owners for kind in plan.kinds.get(k, ())):
                if self._is_computed(operand, kind):
                    self._add_passed(operand, kind, self._flag(owner, kind, _on(operand[0])))
        self._move_by_address()
        self._passed.update(dict.fromkeys(plan.owning, True))
        for (operand, kind), flag in self._passed.items():
            if self._flags.is_passed(operand, kind):
                self._flags.pass_on(operand, kind, flag)
        self._flags.finish()
        self._points.finish()
        return text_of(self._rewriter)

    def _name_results(self) -> None:
        """The text need not name a result that nothing uses."""
        for operation in {owner.owner: None for owner in self._plan.kinds if not owner.name}:
            for name in self._rewriter.node(operation).results:
                name.spelling, name.is_new = "%unused", True

    def _wait_where_tokens_end(self) -> None:
        """A free waits for its own tokens. These are the waits of buffers that live on."""
        frees, waits = set(self._plan.frees), defaultdict[Term, dict[Value, None]](dict)
        for (owner, site), tokens in self._plan.tokens.items():
            if (owner, site) not in frees:
                waits[site].update(dict.fromkeys(tokens))
        for _, token in self._plan.final_waits:
            assert token.block
            waits[_on(Term("exit-of", (token.block.operations[-1],)))][token] = None
        for site, waited in waits.items():
            wait(self._points.code(site), list(waited), self._plan.waiters)

    def _free(self, owner: Value, kind: str, site: Term, flag: Flag, waits: bool = True) -> None:
        if flag is not False:
            plan, code = self._plan, self._points.code(site)
            tokens = plan.tokens.get((owner, site), ()) if waits else ()
            queues = plan.queues.get((owner, site), ())
            registered = plan.registered.get(owner, ())
            is_task = (owner, site) in plan.frees_in_tasks
            release = Release(owner, plan.deallocators[kind], tokens, queues, registered, is_task)
            free(code, release, flag, plan.waiters)

    def _is_computed(self, operand: Operand, kind: str) -> bool:
        """Tell whether code has to work out if the operand brings ownership."""
        return self._flags.is_passed(operand, kind) and (operand, kind) not in self._plan.owning

    def _add_passed(self, operand: Operand, kind: str, flag: Flag) -> None:
        if before := self._passed[operand, kind]:
            flag = either(self._code(operand[0]), before, flag)
        self._passed[operand, kind] = flag

    def _move_by_address(self) -> None:
        """An owner that goes out of scope is freed, unless an operand has its address."""
        candidates: dict[tuple[Term, Value], list[tuple[int, Value]]] = defaultdict(list)
        for transfer, index, owner, buffer in self._plan.moves_if_same:
            candidates[transfer, owner].append((index, buffer))
        comparisons: dict[Term, Addresses] = {}
        for (transfer, owner), operands in candidates.items():
            for kind in self._plan.kinds.get(owner, ()):
                left, code = self._flag(owner, kind, _on(transfer)), self._code(transfer)
                addresses = comparisons.setdefault(transfer, Addresses(code))
                for index, buffer in operands if left else ():
                    pair = self._rewriter.name(owner), self._rewriter.name(buffer)
                    if self._is_computed((transfer, index), kind):
                        moves = both(code, left, addresses.same(*pair))
                        self._add_passed((transfer, index), kind, moves)
                    left = both(code, left, addresses.differ(*pair))
                self._free(owner, kind, _on(transfer), left, waits=False)

    def _flag(self, owner: Value, kind: str, site: Term) -> Flag:
        return self._flags.at((owner, kind), *position(site))

    def _code(self, transfer: Term) -> Builder:
        return self._points.code(_on(transfer))


def _on(transfer: Term) -> Term:
    return Term("on-transfer", (transfer,))

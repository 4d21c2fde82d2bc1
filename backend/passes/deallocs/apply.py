"""Writes what a plan holds: waits, frees, and the flags that handoffs pass."""

from collections import defaultdict

from eggcrate.backend.facts import Facts, Term
from eggcrate.backend.passes.deallocs.conditions import Addresses, Flag, both, either
from eggcrate.backend.passes.deallocs.flags import Flags
from eggcrate.backend.passes.deallocs.frees import Release, free, wait
from eggcrate.backend.passes.deallocs.insertion_points import Places, position
from eggcrate.backend.passes.deallocs.plan import Plan, Slot
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.rewriter import Builder, Rewriter, text_of
from eggcrate.frontend.source import Source


def mended(facts: Facts, plan: Plan) -> Source:
    return _Mending(Rewriter(facts.program), plan).source()


class _Mending:
    def __init__(self, tree: Rewriter, plan: Plan) -> None:
        self._tree, self._plan, self._places = tree, plan, Places(tree)
        self._flags = Flags(tree, plan, self._places)
        # What each slot brings of a kind of storage, so far.
        self._brought: dict[tuple[Slot, str], Flag] = defaultdict(bool)

    def source(self) -> Source:
        plan = self._plan
        self._name_results()
        self._wait_where_tokens_end()
        for owner, site in plan.frees:
            for kind in plan.kinds[owner]:
                self._free(owner, kind, site, self._flags.at((owner, kind), *position(site)))
        for slot, owners in plan.transfers.items():
            for owner, kind in ((k, kind) for k in owners for kind in plan.kinds.get(k, ())):
                if self._asks(slot, kind):
                    self._bring(slot, kind, self._flags.at((owner, kind), *position(_on(slot[0]))))
        self._transfer_by_address()
        self._brought.update({((way, index), kind): True for way, index, kind in plan.owned_slots})
        for (slot, kind), flag in self._brought.items():
            if self._flags.is_passed(slot, kind):
                self._flags.pass_on(slot, kind, flag)
        self._flags.finish()
        self._places.finish()
        return text_of(self._tree)

    def _name_results(self) -> None:
        """The text need not name a result that nothing uses."""
        for operation in {owner.owner: None for owner in self._plan.kinds if not owner.name}:
            for result in operation.results:
                name = self._tree.name(result)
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
            wait(self._places.code(site), list(waited), self._plan.waiters)

    def _free(self, owner: Value, kind: str, site: Term, flag: Flag, waits: bool = True) -> None:
        if flag is not False:
            plan, code = self._plan, self._places.code(site)
            tokens = plan.tokens.get((owner, site), ()) if waits else ()
            queues = plan.queues.get((owner, site), ())
            registered = plan.registered.get(owner, ())
            is_task = (owner, site) in plan.frees_in_tasks
            release = Release(owner, plan.deallocators[kind], tokens, queues, registered, is_task)
            free(code, release, flag, plan.waiters)

    def _asks(self, slot: Slot, kind: str) -> bool:
        """Tell whether code has to work out if the slot brings ownership."""
        return self._flags.is_passed(slot, kind) and (*slot, kind) not in self._plan.owned_slots

    def _bring(self, slot: Slot, kind: str, flag: Flag) -> None:
        if before := self._brought[slot, kind]:
            flag = either(self._code(slot[0]), before, flag)
        self._brought[slot, kind] = flag

    def _transfer_by_address(self) -> None:
        """An owner that goes out of scope is freed, unless a slot turns out to hold its buffer."""
        candidates: dict[tuple[Term, Value], list[tuple[int, Value]]] = defaultdict(list)
        for way, index, owner, handle in self._plan.open_transfers:
            candidates[way, owner].append((index, handle))
        comparisons: dict[Term, Addresses] = {}
        for (way, owner), slots in candidates.items():
            for kind in self._plan.kinds.get(owner, ()):
                left, code = self._flags.at((owner, kind), *position(_on(way))), self._code(way)
                addresses = comparisons.setdefault(way, Addresses(code))
                for index, handle in slots if left else ():
                    pair = self._tree.name(owner), self._tree.name(handle)
                    if self._asks((way, index), kind):
                        self._bring((way, index), kind, both(code, left, addresses.same(*pair)))
                    left = both(code, left, addresses.differ(*pair))
                self._free(owner, kind, _on(way), left, waits=False)

    def _code(self, way: Term) -> Builder:
        return self._places.code(_on(way))


def _on(way: Term) -> Term:
    return Term("on-transfer", (way,))

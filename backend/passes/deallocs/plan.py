"""The tables of rules/transforms/insert_deallocs, without the rows of what is left alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from eggcrate.backend.facts import Facts, Term
from eggcrate.frontend.ir.core import Operation, Value

# A successor operand: a transfer of control, and an index.
Operand = tuple[Term, int]


def _order(cell: Any) -> Any:
    if isinstance(cell, Term):
        return cell.constructor, *map(_order, cell.arguments)
    return getattr(cell, "id", cell)


def _in_order(rows: Iterable[Any]) -> list[Any]:
    return sorted(rows, key=lambda row: tuple(map(_order, row)))


class Plan:
    """Every list is in the order of the source, so that the output is always the same."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.left_alone = {value for value, _ in facts.rows("left-alone")}
        # Of several for one kind, the one that the rules state first is written.
        self.deallocators: dict[str, str] = dict(reversed(facts.rows("deallocator")))
        self.waiters: dict[str, str] = dict(reversed(facts.rows("waiter")))
        self.kinds: dict[Value, list[str]] = self._lists("may-own", 1)
        self.needs_flag: list[tuple[Value, str]] = self._rows("needs-flag")
        frees = [*self._kept_rows("free-site")]
        for owner, kind, last_user in facts.rows("freed-after"):
            self.kinds[owner] = sorted([*self.kinds.get(owner, ()), kind])
            frees.append((owner, Term("after-op", (last_user,))))
        self.frees: list[tuple[Value, Term]] = _in_order(dict.fromkeys(frees))
        self.kinds = {owner: self.kinds[owner] for owner in sorted(self.kinds, key=_order)}
        self.frees_in_tasks = set(facts.rows("free-in-task"))

        self.targets: dict[Operand, list[Value]] = defaultdict(list)
        for transfer, index, _, target in self._rows("owner-flow"):
            self.targets[transfer, index].append(target)
        self.owning = {(row[:2], row[2]) for row in facts.rows("operand-owns")}
        self.moves: dict[Operand, list[Value]] = self._lists("moves-ownership", 2)
        self.moves_if_same: list[tuple[Term, int, Value, Value]] = self._rows("moves-if-same")
        self.mixed_results = {result for result, _ in facts.rows("mixed-result")}
        self.aliases: dict[Value, list[Value]] = self._lists("owns-unless", 1)
        self.globals: dict[Value, list[Value]] = self._lists("owns-unless-global", 1)

        self.freed_buffers: dict[tuple[Operation, Value], list[Value]] = self._lists(
            "ends-ownership", 2
        )
        self.freeing_operations: list[tuple[Operation, Value]] = self._rows("ends-ownership-within")
        self.still_owns = set(facts.rows("still-owns"))
        self.may_have_lost = set(facts.rows("may-have-lost"))
        self.flag_as_after = {row[:2]: row[2] for row in facts.rows("flag-as-after")}

        self.tokens: dict[tuple[Value, Term], list[Value]] = self._lists("waits-at", 2)
        self.final_waits: list[tuple[Value, Value]] = self._rows("waits-at-end")
        self.queues: dict[tuple[Value, Term], list[Value]] = self._lists("free-on-queue", 2)
        self.registered: dict[Value, list[Value]] = self._lists("registered-as", 1)

    @cached_property
    def loops(self) -> set[Operation]:
        return {operation for (operation,) in self._facts.rows("runs-repeatedly")}

    @cached_property
    def aborts(self) -> set[Operation]:
        return {operation for (operation,) in self._facts.rows("aborts")}

    def _kept_rows(self, table: str) -> Iterator[Any]:
        return (row for row in self._facts.rows(table) if self.left_alone.isdisjoint(row))

    def _rows(self, table: str) -> list[Any]:
        return _in_order(self._kept_rows(table))

    def _lists(self, table: str, keys: int) -> dict[Any, list[Any]]:
        lists = defaultdict(list)
        for row in self._rows(table):
            lists[row[0] if keys == 1 else row[:keys]].append(row[keys])
        return dict(lists)

"""Generated programs as the chunks of one file, so that they share the cost of the rules."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from eggcrate._api.session import Session
from eggcrate.backend.facts import Facts
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.source import Source

SEPARATOR = "// -----\n"


class GeneratedFile:
    def __init__(self, session: Session, source: Source) -> None:
        self.source = source
        self._session = session
        self.program = session.read(source)[0]
        self.chunks = self.program.chunks

    @classmethod
    def of(cls, session: Session, texts: Sequence[str]) -> "GeneratedFile":
        return cls(session, Source("<generated>", SEPARATOR.join(texts)))

    @cached_property
    def texts(self) -> list[str]:
        return self.source.text.split(SEPARATOR)

    @cached_property
    def facts(self) -> Facts:
        return self._session.facts(self.program)

    @cached_property
    def findings(self) -> list[list[Diagnostic]]:
        from eggcrate.backend.findings import findings

        return self.by_chunk(findings(self.facts))

    def by_chunk(self, diagnostics: Sequence[Diagnostic]) -> list[list[Diagnostic]]:
        grouped: list[list[Diagnostic]] = [[] for _ in self.chunks]
        starts = [span.start for span in self.program.spans]
        for each in diagnostics:
            grouped[bisect_right(starts, self.source.offset(each.line, 1)) - 1].append(each)
        return grouped

    def relation(self, name: str) -> Mapping[Any, Collection[Any]]:
        rows: defaultdict[Any, list[Any]] = defaultdict(list)
        for key, *rest in self.facts.rows(name):
            rows[key] += rest
        return dict(rows)

    def is_fully_known(self, index: int) -> bool:
        """Tell whether no buffer of a chunk goes where the rules promise nothing.

        That is into memory, to a callee that frees it on some paths only, or out of a function
        whose result may need either of two deallocators.
        """
        values = self.chunks[index].values
        is_stored = any(
            v.type and v.type.element and v.type.element.kind == "memref" for v in values
        )
        return not is_stored and self._handed_on.isdisjoint(values)

    def owes_frees(self, index: int) -> bool:
        """A buffer that becomes a tensor is handed on, since bufferization may not copy it."""
        return self.is_fully_known(index) and "to_tensor" not in self.texts[index]

    @cached_property
    def _handed_on(self) -> set[Value]:
        may, must, mixed = map(self.relation, ("may-free", "must-free", "mixed-deallocators"))
        return may.keys() - must.keys() | mixed.keys()

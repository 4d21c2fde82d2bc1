"""Memory that holds terms. Stores may be conditional, and the caller's buffers may overlap."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from eggcrate.oracle.memory import Memory
from eggcrate.oracle.scalars.definitions import Operator
from eggcrate.oracle.symbolic.terms import MEMORY, Term, Terms
from eggcrate.oracle.values import Buffer, Fault, Storage


class SharedCells:
    """The cells of buffers that may overlap in any way: one array, at unknown addresses."""

    def __init__(
        self, terms: Terms, places: Mapping[Storage, tuple[str, bool]], types: set[str]
    ) -> None:
        """A storage's place is its name, and whether its cells lie at known distances."""
        self._terms, self.places = terms, places
        self._type = f"{MEMORY} {min(types)}" if len(types) == 1 else MEMORY
        self.forget("at the start")

    def forget(self, when: str) -> None:
        self._state = self._earlier = self._terms.variable(f"memory {when}", self._type)
        # The last storage that was written, and what it got since `_earlier`.
        self._writer: Storage | None = None
        self._written: dict[int, Any] = {}

    def _address(self, storage: Storage, cell: int) -> Any:
        name, is_rigid = self.places[storage]
        first = self._terms.variable(f"address of {name} {0 if is_rigid else cell}", "i64", ())
        return self._terms.compute("addi", "i64", first, cell)

    def _load(self, state: Term, address: Any, of: str) -> Any:
        term = self._terms.node(Operator("load", (self._type, "i64"), of), [state, address])
        return self._terms.known.get(term, term)

    def anywhere(self, of: str) -> Any:
        """Return what some cell holds. What is true of that is true of all."""
        return self._load(self._state, self._terms.variable("some address", "i64", ()), of)

    def read(self, storage: Storage, cell: int, of: str) -> Any:
        is_own = storage is self._writer and self.places[storage][1]
        if is_own and cell in self._written:
            return self._written[cell]
        return self._load(
            self._earlier if is_own else self._state, self._address(storage, cell), of
        )

    def write(self, storage: Storage, cell: int, of: str, element: Any) -> None:
        if storage is not self._writer:
            self._writer, self._written, self._earlier = storage, {}, self._state
        self._written[cell] = element
        op = Operator("store", (self._type, "i64", of), self._type)
        self._state = self._terms.node(op, [self._state, self._address(storage, cell), element])


class SymbolicMemory(Memory):
    def __init__(
        self, report: Callable[[Fault], None], terms: Terms, watch: Callable[[Storage, bool], None]
    ) -> None:
        """`watch` is told of each access, and whether it writes."""
        super().__init__(report)
        self._terms, self._watch = terms, watch
        self.types: dict[Storage, str] = {}
        self.shared: SharedCells | None = None

    def read(self, buffer: Buffer, cells: Sequence[int]) -> list[Any]:
        storage, elements = buffer.storage, super().read(buffer, cells)
        if cells:
            self._watch(storage, False)
        if self.shared and storage in self.shared.places:
            return [self.shared.read(storage, each, self.types[storage]) for each in cells]
        return elements

    def write(self, buffer: Buffer, cells: Sequence[int], elements: Sequence[Any]) -> None:
        storage, guard, of = buffer.storage, self._terms.guard, self.types[buffer.storage]
        if isinstance(guard, Term):
            pairs = zip(elements, self.read(buffer, cells), strict=True)
            elements = [self._terms.select(of, guard, new, old) for new, old in pairs]
        super().write(buffer, cells, elements)
        if cells:
            self._watch(storage, True)
        if self.shared and storage in self.shared.places:
            for cell, element in zip(cells, elements, strict=True):
                self.shared.write(storage, cell, of, element)

"""A rule, as the engine keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import Sort, Table, plain_name


class Atom(NamedTuple):
    """A row that a rule matches or makes. It has a cell of egglog text for each of `sorts`."""

    table: Table
    cells: tuple[str, ...]


class Merge(NamedTuple):
    sort: Sort
    left: str
    right: str


@dataclass
class Absence:
    """A `(not (table ...))`. Its keys are the variables that the rest of the rule binds."""

    table: Table
    cells: tuple[str, ...]
    keys: dict[str, Sort]
    node: Node


# An operation's table may go by its name, since to know its columns is to read a whole dialect.
Mention = Table | str


def name_of(mention: Mention) -> str:
    return mention if isinstance(mention, str) else mention.name


class Footprint(NamedTuple):
    """What must be known before a rule runs, and tells whether it need run at all."""

    reads: Sequence[Mention]
    absent: Sequence[Mention]


@dataclass(eq=False)
class Rule:
    """One command of a rule file may give several rules, which then share their `node`."""

    node: Node
    given_name: str = field(default_factory=str)
    facts: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    premises: list[Atom] = field(default_factory=list)
    conclusions: list[Atom] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    subsumed: list[Atom] = field(default_factory=list)
    # In the order written: a rule is skipped at the first of these that is empty.
    reads: list[Table] = field(default_factory=list)
    absences: list[Absence] = field(default_factory=list)
    writes: list[Table] = field(default_factory=list)
    # Under --saturate, a rule that explores gets only a few rounds. The last ones run after all
    # others have ended, at a limit too.
    phase: Literal["plain", "explore", "last"] = "plain"
    # If so, the rule matches only operations with flags.
    needs_flags: bool = False
    # If so, what it writes is right only once all that it reads is complete.
    is_aggregate: bool = False

    @cached_property
    def footprint(self) -> Footprint:
        return Footprint(self.reads, [absence.table for absence in self.absences])

    def outputs(self) -> set[str | Sort]:
        """Return the names of the tables that it writes, and the sorts whose terms it merges."""
        return {*(table.name for table in self.writes), *(merge.sort for merge in self.merges)}

    @property
    def is_rewrite(self) -> bool:
        """Tell whether it is no mere helper: it has a name, or replaces an operation."""
        replaces = any(merge.sort.name == "Expr" for merge in self.merges)
        replaces |= any(table.name == "becomes" for table in self.writes)
        if any(item.text == ":name" for item in self.node.items):
            return replaces or any(s.name == "Expr" for t in self.writes for s in t.sorts)
        return bool(self.node.head) and replaces and any(table.operation for table in self.reads)

    @property
    def name(self) -> str:
        """A rule without a name is called after the first things that it reads and writes."""
        if self.given_name:
            return self.given_name
        made = "union" if self.merges else plain_name(self.writes[0]) if self.writes else "nothing"
        # A finding is known by its code, and an operation by its name.
        made = _literal_in(self.conclusions, ("error", "warning", "remark")) or made
        read = _literal_in(self.premises, ("op-name",)) or "".join(map(plain_name, self.reads[:1]))
        return f"{read}->{made}" if read else made


def _literal_in(atoms: list[Atom], tables: tuple[str, ...]) -> str:
    cells = (atom.cells[1] for atom in atoms if atom.table.name in tables)
    return next((cell.strip('"') for cell in cells if cell.startswith('"')), "")

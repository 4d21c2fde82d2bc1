"""The mutable stand-ins of operations, blocks and values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from eggcrate.frontend.ir.core import Block, Operation, Value
from eggcrate.frontend.ir.literals import Type, scalar
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.ir.verify import forwarded_operands

# No file decodes to these characters. They mark names and regions in the text of a new operation.
NAME_MARK, REGION = "\ud800", "\ud801"


@dataclass(slots=True, eq=False, repr=False)
class Name:
    """A value. In an f-string it gives a mark, since its spelling is settled last."""

    spelling: str
    type: Type | None
    number: int
    # A new name is spelled like its hint, and like nothing else in its function.
    is_new: bool
    # What every use of it uses instead.
    replacement: "Name | None" = None

    def __str__(self) -> str:
        return f"{NAME_MARK}{self.number}{NAME_MARK}"

    @property
    def final(self) -> "Name":
        last = self
        while last.replacement:
            last = last.replacement
        name = self
        while name.replacement:
            name.replacement, name = last, name.replacement
        return last


@dataclass(slots=True, eq=False, repr=False)
class Body:
    """A block."""

    origin: Block | None = None
    arguments: list[Name] = field(default_factory=list)
    nodes: list["Node"] = field(default_factory=list)

    def __iter__(self) -> Iterator["Node"]:
        """Yield the operations that it now holds."""
        return (node for node in unfolded(self.nodes) if node.replacement is None)


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """An operation. Its lists may be changed freely."""

    origin: Operation | None = None
    # For a new one: its text from its name on. For an old one: its name, if that changes.
    text: str = ""
    # The operands of each field of its format, but for those that a branch passes on.
    fields: list[list[Name]] = field(default_factory=list)
    results: list[Name] = field(default_factory=list)
    regions: Sequence[list[Body]] = ()
    successors: Sequence[Body] = ()
    # For each successor, what its arguments get.
    passed: Sequence[list[Name]] = ()
    # Attributes to set, as text. An empty one is removed.
    attributes: dict[str, str] = field(default_factory=dict)
    # For a function: the type to give it.
    function_type: Type | None = None
    before: list["Node"] = field(default_factory=list)
    after: list["Node"] = field(default_factory=list)
    # What stands in its place, and keeps its comments. An empty list removes it.
    replacement: list["Node"] | None = None
    # If so, it has come from another block, and its lines are indented like those of this one.
    is_moved: bool = False

    @property
    def operands(self) -> list[Name]:
        lists = (*self.fields, *self.passed) if self.passed else self.fields
        return [name.final if name.replacement else name for names in lists for name in names]

    @property
    def handed(self) -> list[Name]:
        """What a terminator hands out of its region, or what a loop begins with."""
        return self.fields[-1]

    def use(self, old: Name, new: Name) -> None:
        for names in (*self.fields, *self.passed):
            names[:] = [new if name is old else name for name in names]


# A list of operations to which new ones are appended, such as `Node.before`.
InsertPoint = list[Node]


def type_of(value: Name | Value) -> Type:
    assert value.type
    return value.type


def types_of(names: Sequence[Name]) -> list[Type]:
    """Only unknown syntax leaves a value without a type."""
    return [name.type or scalar("none") for name in names]


def unfolded(nodes: Sequence[Node]) -> Iterator[Node]:
    """Yield nodes with what was put around them. A replaced one precedes its replacement."""
    pending = [(node, False) for node in reversed(nodes)]
    while pending:
        node, is_unfolded = pending.pop()
        if is_unfolded or not (node.before or node.after or node.replacement):
            yield node
            continue
        pending += ((each, False) for each in reversed([*(node.replacement or ()), *node.after]))
        pending.append((node, True))
        pending += ((each, False) for each in reversed(node.before))


def walk(root: Node) -> Iterator[Node]:
    """Yield an operation, and all that it now holds, each before what it holds."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed([each for region in node.regions for body in region for each in body])


def is_closed(operation: Operation) -> bool:
    """Tell whether its regions have names of their own."""
    return operation.block is None or has_trait(operation, "isolated")


def operand_lists(operation: Operation) -> tuple[list[Sequence[Value]], list[Sequence[Value]]]:
    """Return what `Node.fields` and `Node.passed` are copied from."""
    format = operation.format
    if format is None or not operation.operand_sizes:
        return [operation.operands], [() for _ in operation.successors]
    if not operation.successors:
        lists: list[Sequence[Value]] = []
        first = 0
        for size in operation.operand_sizes:
            lists.append(operation.operands[first : first + size])
            first += size
        return lists, []
    passing = {spec.partition("/")[0] for spec in format.forwards}
    fields = [each.name for each in format.by_kind["operands"] if each.name not in passing]
    passed = [values for _, values in forwarded_operands(operation)]
    return [format.values(operation, name) for name in fields], passed

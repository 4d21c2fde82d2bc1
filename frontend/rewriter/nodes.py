"""The operations, blocks and values of a tree. A function is copied when it is first asked for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from eggcrate.frontend.ir.core import Block, Operation, Program, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.ir.verify import forwarded_operands
from eggcrate.frontend.parser.attributes import parse_type
from eggcrate.frontend.source import Splice

# No file decodes to these characters. They mark names and regions in the text of a new operation.
NAME_MARK, REGION = "\ud800", "\ud801"
_type = lru_cache(maxsize=1024)(parse_type)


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
    # For a new one: its text from its name on.
    text: str = ""
    # The operands of each field of its format, but for those that a branch passes on.
    fields: list[list[Name]] = field(default_factory=list)
    results: list[Name] = field(default_factory=list)
    regions: list[list[Body]] = field(default_factory=list)
    successors: list[Body] = field(default_factory=list)
    # For each successor, what its arguments get.
    passed: list[list[Name]] = field(default_factory=list)
    # Attributes to set, as text.
    attributes: dict[str, str] = field(default_factory=dict)
    # Further changes to its old text, such as those that `edits.py` finds.
    splices: list[Splice] = field(default_factory=list)
    before: list["Node"] = field(default_factory=list)
    after: list["Node"] = field(default_factory=list)
    # What stands in its place, and keeps its comments. An empty list removes it.
    replacement: list["Node"] | None = None

    @property
    def operands(self) -> list[Name]:
        return [name.final for names in (*self.fields, *self.passed) for name in names]

    @property
    def handed(self) -> list[Name]:
        """What a terminator hands out of its region, or what a loop begins with."""
        return self.fields[-1]

    def use(self, old: Name, new: Name) -> None:
        for names in (*self.fields, *self.passed):
            names[:] = [new if name is old else name for name in names]


def unfolded(nodes: Sequence[Node]) -> Iterator[Node]:
    """Yield nodes with all that was put around them. One that is replaced precedes its heirs."""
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


class Rewriter:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.names: list[Name] = []
        # The operations whose regions were copied, such as functions.
        self.roots: dict[Operation, Node] = {}
        self._nodes: dict[Operation, Node] = {}
        self._bodies: dict[Block, Body] = {}
        self._names: dict[Value, Name] = {}

    def node(self, operation: Operation) -> Node:
        """A function's node has its body, and cannot be moved or have anything put around it."""
        if is_closed(operation):
            return self._open(operation)
        if operation not in self._nodes:
            self._open(next(filter(is_closed, operation.ancestors())))
        return self._nodes[operation]

    def body(self, block: Block) -> Body:
        self.node(block.region.owner)
        return self._bodies[block]

    def name(self, value: Value) -> Name:
        if value not in self._names:
            self._names[value] = self._name(value.name, value.type, is_new=False)
        return self._names[value]

    def fresh(self, hint: str, of: Type | str | None) -> Name:
        return self._name(hint, _type(of) if isinstance(of, str) else of, is_new=True)

    def _name(self, spelling: str, of: Type | None, is_new: bool) -> Name:
        self.names.append(Name(spelling, of, len(self.names), is_new))
        return self.names[-1]

    def new(self, text: str, results: Iterable[Name] = (), bodies: Iterable[Body] = ()) -> Node:
        """Each `REGION` in the text stands for a body, new or old.

        If the text does not name the body's arguments, they get a label.
        """
        regions = [[body] for body in bodies]
        own = {name for (body,) in regions for name in body.arguments}
        mentioned = (self.names[int(number)] for number in text.split(NAME_MARK)[1::2])
        operands = [name for name in mentioned if name not in own]
        return Node(None, text, [operands], list(results), regions)

    def _open(self, root: Operation) -> Node:
        if root not in self.roots:
            pending = [self.roots.setdefault(root, self._copy(root))]
            while pending:
                node = pending.pop()
                assert node.origin
                for region in node.origin.regions:
                    node.regions.append([self._body(block) for block in region.blocks])
                    for operation in (op for block in region.blocks for op in block.operations):
                        assert operation.block
                        inner = self._nodes[operation] = self._copy(operation)
                        self._bodies[operation.block].nodes.append(inner)
                        if operation.regions and not is_closed(operation):
                            pending.append(inner)
        return self.roots[root]

    def _body(self, block: Block) -> Body:
        if block not in self._bodies:
            self._bodies[block] = Body(block, [self.name(value) for value in block.arguments])
        return self._bodies[block]

    def _copy(self, operation: Operation) -> Node:
        fields, passed = operand_lists(operation)
        return Node(
            operation,
            fields=[[self.name(value) for value in values] for values in fields],
            results=[self.name(value) for value in operation.results],
            successors=[self._body(block) for block in operation.successors],
            passed=[[self.name(value) for value in values] for values in passed],
        )

    def clone(self, root: Node) -> tuple[dict[Node, Node], dict[Name, Name]]:
        """Copy an operation as it now is. Return the twin of each node, and of each name in it."""
        nodes = list(walk(root))
        bodies = {b: Body(b.origin) for node in nodes for region in node.regions for b in region}
        defined = [n for each in nodes for n in each.results]
        defined += (name for body in bodies for name in body.arguments)
        names = {name: self._name(name.spelling, name.type, name.is_new) for name in defined}

        def twin(name: Name) -> Name:
            return names.get(name.final, name.final)

        twins = {
            node: replace(
                node,
                text=_MARKED.sub(lambda found: str(twin(self.names[int(found[1])])), node.text),
                fields=[[*map(twin, each)] for each in node.fields],
                results=[names[name] for name in node.results],
                regions=[[bodies[body] for body in region] for region in node.regions],
                successors=[bodies.get(body, body) for body in node.successors],
                passed=[[*map(twin, each)] for each in node.passed],
                attributes=dict(node.attributes),
                splices=list(node.splices),
                before=[],
                after=[],
            )
            for node in nodes
        }
        for body, other in bodies.items():
            other.arguments = [names[name] for name in body.arguments]
            other.nodes = [twins[node] for node in body]
        return twins, names

    def split_edge(self, branch: Operation, index: int) -> Node:
        """Put a block on the way to a successor, and return the `cf.br` that ends it."""
        assert branch.block
        node, region = self.node(branch), branch.block.region
        jump = Node(None, "cf.br", successors=[node.successors[index]], passed=[node.passed[index]])
        node.successors[index], node.passed[index] = Body(nodes=[jump]), []
        holder = self.node(region.owner).regions[region.owner.regions.index(region)]
        holder.append(node.successors[index])
        return jump

    def terminator(self, operation: Operation, index: int) -> Node:
        """Return the end of a region of one block. An `else` that was left out is made."""
        region = self.node(operation).regions[index]
        if not region:
            assert operation.format and operation.format.terminator
            region.append(Body(nodes=[Node(None, operation.format.terminator, [[]])]))
        return region[0].nodes[-1]


_MARKED = re.compile(f"{NAME_MARK}([0-9]+){NAME_MARK}")


def operand_lists(operation: Operation) -> tuple[list[Sequence[Value]], list[Sequence[Value]]]:
    """Return what `Node.fields` and `Node.passed` are copied from."""
    format = operation.format
    if format is None or not operation.operand_sizes:
        return [operation.operands], [() for _ in operation.successors]
    passing = {spec.partition("/")[0] for spec in format.forwards}
    fields = [each.name for each in format.by_kind["operands"] if each.name not in passing]
    passed = [values for _, values in forwarded_operands(operation)]
    return [format.values(operation, name) for name in fields], passed

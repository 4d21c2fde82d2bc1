"""Collects the edits of a program. A function is copied only when it is to be restructured."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Block, Operation, Program, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.parser.attributes import parse_type
from eggcrate.frontend.rewriter.names import ScopedNames
from eggcrate.frontend.rewriter.nodes import (
    NAME_MARK,
    Body,
    InsertPoint,
    Name,
    Node,
    is_closed,
    operand_lists,
    unfolded,
    walk,
)

MARK = re.compile(f"{NAME_MARK}([0-9]+){NAME_MARK}")
_type = lru_cache(maxsize=1024)(parse_type)


class Rewriter:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.names: list[Name] = []
        # The operations whose regions were copied, such as functions.
        self.roots: dict[Operation, Node] = {}
        # The edits outside those. A node gets its origin and operands only if its text may change.
        self.edits: dict[Operation, Node] = {}
        # For an operation and types: its text as `Builder.repeat` wrote it, and the operands in it.
        self.repeated: dict[tuple[object, ...], tuple[str, list[int]]] = {}
        self._nodes: dict[Operation, Node] = {}
        self._bodies: dict[Block, Body] = {}
        self._names: dict[Value, Name] = {}
        self._scoped = ScopedNames()
        # The values whose definition and uses may have to be printed anew.
        self._changed: set[Value] = set()
        self._needs_walk = False
        # The operations that `to_replace` has copied without their function.
        self._lone: set[Operation] = set()

    def name(self, value: Value) -> Name:
        if (name := self._names.get(value)) is None:
            name = self._names[value] = Name(value.name, value.type, len(self.names), False)
            self.names.append(name)
        return name

    def fresh(self, hint: str, of: Type | str | None, scope: Operation | None = None) -> Name:
        """Make a value. With a scope it is spelled at once, unlike all that this sees or holds."""
        of = _type(of) if isinstance(of, str) else of
        if scope:
            return self._name(self._scoped.like(hint, scope), of, is_new=False)
        self._needs_walk = True
        return self._name(hint, of, is_new=True)

    def _name(self, spelling: str, of: Type | None, is_new: bool) -> Name:
        self.names.append(name := Name(spelling, of, len(self.names), is_new))
        return name

    def new(self, text: str, results: Iterable[Name] = (), bodies: Iterable[Body] = ()) -> Node:
        """Make an operation that stands nowhere yet. Each `REGION` in the text is a body.

        If the text does not name a body's arguments, they get a label.
        """
        regions = [[body] for body in bodies]
        operands = [self.names[int(number)] for number in text.split(NAME_MARK)[1::2]]
        if regions:
            own = {name for (body,) in regions for name in body.arguments}
            self._needs_walk |= not own.issubset(operands)
            operands = [name for name in operands if name not in own]
        return Node(None, text, [operands], list(results), regions or ())

    def insert(
        self, at: InsertPoint, text: str, results: Iterable[Name] = (), bodies: Iterable[Body] = ()
    ) -> Node:
        at.append(node := self.new(text, results, bodies))
        return node

    def before(self, operation: Operation) -> InsertPoint:
        return self._edit(operation).before

    def after(self, operation: Operation) -> InsertPoint:
        return self._edit(operation).after

    def replace(self, operation: Operation, nodes: Iterable[Node] = ()) -> InsertPoint:
        """Put operations in the place of one, and return that place for more."""
        replacement = self._edit(operation).replacement = list(nodes)
        return replacement

    def erase(self, operation: Operation) -> None:
        self.replace(operation)

    def rename(self, operation: Operation, name: str) -> None:
        """The new format must read the old text, and begin with the old operand fields."""
        self._formatted(operation).text = name

    def set_attribute(self, operation: Operation, name: str, text: str | None) -> None:
        """None removes it from its dictionary."""
        self._formatted(operation).attributes[name] = text or ""

    def set_function_type(
        self, function: Operation, inputs: Iterable[Type], results: Iterable[Type]
    ) -> None:
        """The types that it has already keep their spelling."""
        self._formatted(function).function_type = literals.function(inputs, results)

    def set_operand(self, operation: Operation, index: int, name: Name) -> None:
        node = self._filled(operation)
        for names in (*node.fields, *node.passed):
            if index < len(names):
                names[index] = name
                return
            index -= len(names)
        raise IndexError(f"{operation.name} has too few operands")

    def set_operands(self, operation: Operation, operands: Iterable[Name | None]) -> None:
        """Give one for each that it has. None drops it."""
        node, rest = self._filled(operation), iter(operands)
        for names in (*node.fields, *node.passed):
            if names:
                names[:] = filter(None, islice(rest, len(names)))

    def set_field(self, operation: Operation, field: str, names: Iterable[Name]) -> None:
        node, format = self._formatted(operation), operation.format
        assert format
        node.fields[[each.name for each in format.by_kind["operands"]].index(field)] = [*names]

    def append_operand(self, operation: Operation, name: Name) -> None:
        """Add to its last operand field."""
        self._formatted(operation).fields[-1].append(name)

    def set_type(self, value: Value, of: Type) -> None:
        self.name(value).type = of
        self._changed.add(value)

    def replace_uses(self, value: Value, new: Name) -> None:
        self.name(value).replacement = new
        self._changed.add(value)

    def replace_definition(self, value: Value, new: Name | None) -> None:
        """Have a result or an argument define another value, or drop it. Its uses stay."""
        assert value.block
        owner = self._filled(value.owner)
        names = owner.results if value.is_result else self._bodies[value.block].arguments
        index = names.index(self.name(value))
        names[index : index + 1] = [new] if new else []

    def finish(self) -> None:
        """Leave all edits in either `roots` or `edits`, for a writer."""
        owners, is_unused = {value.owner for value in self._changed}, self._changed.isdisjoint
        for operation in self.program.operations if owners else ():
            is_affected = operation in owners or not is_unused(operation.operands)
            if is_affected and self._edit(operation).replacement is None:
                self._filled(operation)
        if self._only_replaces():
            self._spell_replacements()
            return
        for operation in list(self.edits) if self.roots or self._needs_walk else ():
            self.node(operation)

    def _only_replaces(self) -> bool:
        """Tell whether all edits put new operations without regions in the place of lone ones."""
        if self.roots or self._changed or not self._lone or self.edits.keys() != self._lone:
            return False
        edits = self.edits.values()
        if any(node.before or node.after or not node.replacement for node in edits):
            return False
        new = (each for node in edits for each in unfolded(node.replacement or ()))
        return not any(each.origin or each.regions or each.replacement for each in new)

    def _spell_replacements(self) -> None:
        for operation in sorted(self.edits, key=lambda each: each.id):
            scope = next(filter(is_closed, operation.ancestors()))
            for node in unfolded(self.edits[operation].replacement or ()):
                for name in (each for each in node.results if each.is_new):
                    name.spelling = self._scoped.like(name.spelling.partition("#")[0], scope)
                    name.is_new = False

    def _edit(self, operation: Operation) -> Node:
        node = self.edits.get(operation) or self._nodes.get(operation) or self.roots.get(operation)
        if node is None:
            node = self.edits[operation] = Node()
        return node

    def _filled(self, operation: Operation) -> Node:
        node = self._edit(operation)
        return node if node.origin else self._fill(node, operation)

    def _formatted(self, operation: Operation) -> Node:
        if operation.form in ("opaque", "implicit"):
            raise InvalidIR(operation.start, f"cannot edit {operation.name}: it has no format")
        return self._filled(operation)

    def _fill(self, node: Node, operation: Operation) -> Node:
        """Its bodies get their operations only when the function is copied."""
        fields, passed = operand_lists(operation)
        node.origin, node.results = operation, [*map(self.name, operation.results)]
        node.fields = [[*map(self.name, values)] for values in fields]
        if operation.regions:
            node.regions = [[*map(self._body, region.blocks)] for region in operation.regions]
        if operation.successors:
            node.successors = [*map(self._body, operation.successors)]
            node.passed = [[*map(self.name, values)] for values in passed]
        return node

    def _body(self, block: Block) -> Body:
        if block not in self._bodies:
            self._bodies[block] = Body(block, [*map(self.name, block.arguments)])
        return self._bodies[block]

    def node(self, operation: Operation) -> Node:
        """Return an operation within a copy of its function. A function itself cannot be moved."""
        if is_closed(operation):
            return self._open(operation)
        if operation not in self._nodes:
            self._open(next(filter(is_closed, operation.ancestors())))
        return self._nodes[operation]

    def to_replace(self, operation: Operation) -> Node:
        """Like `node`, but the function is not copied if plain operations then replace this one."""
        if operation in self._nodes:
            return self._nodes[operation]
        self._needs_walk = True
        node = self._filled(operation)
        self._copy_regions(operation)
        self._lone.add(operation)
        return node

    def body(self, block: Block) -> Body:
        self.node(block.region.owner)
        return self._bodies[block]

    def _open(self, root: Operation) -> Node:
        if root not in self.roots:
            self.roots[root] = self._copy(root)
            self._copy_regions(root)
        return self.roots[root]

    def _copy_regions(self, holder: Operation) -> None:
        pending = [holder]
        while pending:
            if (holder := pending.pop()) in self._lone:
                continue
            for block in (block for region in holder.regions for block in region.blocks):
                for operation in block.operations:
                    if is_closed(operation):  # It is a root of its own.
                        node = self._fill(Node(), operation)
                        node.regions = []
                    else:
                        node = self._nodes[operation] = self._copy(operation)
                        pending += [operation] * bool(operation.regions)
                    self._bodies[block].nodes.append(node)

    def _copy(self, operation: Operation) -> Node:
        node = self.edits.pop(operation, None) or Node()
        return node if node.origin else self._fill(node, operation)

    def move(self, moves: Iterable[tuple[Operation, Operation]]) -> None:
        """Put each operation before another, in the order given. It keeps its text and comments."""
        left: dict[Body, None] = {}
        for operation, anchor in moves:
            assert operation.block
            node = self.node(operation)
            node.is_moved = True
            self.node(anchor).before.append(node)
            left[self._bodies[operation.block]] = None
        for body in left:
            body.nodes[:] = [node for node in body.nodes if not node.is_moved]

    def clone(self, root: Node) -> tuple[dict[Node, Node], dict[Name, Name]]:
        """Copy an operation as it now is. Return the clone of each node and of each name."""
        nodes = list(walk(root))
        bodies = {b: Body(b.origin) for node in nodes for region in node.regions for b in region}
        defined = [n for each in nodes for n in each.results]
        defined += (name for body in bodies for name in body.arguments)
        names = {name: self._name(name.spelling, name.type, name.is_new) for name in defined}

        def mapped(name: Name) -> Name:
            return names.get(name.final, name.final)

        clones = {
            node: replace(
                node,
                text=MARK.sub(lambda found: str(mapped(self.names[int(found[1])])), node.text),
                fields=[[*map(mapped, each)] for each in node.fields],
                results=[names[name] for name in node.results],
                regions=[[bodies[body] for body in region] for region in node.regions],
                successors=[bodies.get(body, body) for body in node.successors],
                passed=[[*map(mapped, each)] for each in node.passed],
                attributes=dict(node.attributes),
                before=[],
                after=[],
                replacement=None,
            )
            for node in nodes
        }
        for body, other in bodies.items():
            other.arguments = [names[name] for name in body.arguments]
            other.nodes = [clones[node] for node in body]
        return clones, names

    def split_edge(self, branch: Operation, index: int) -> Node:
        """Put a block on the way to a successor, and return the `cf.br` that ends it."""
        assert branch.block
        node, region = self.node(branch), branch.block.region
        jump = Node(None, "cf.br", successors=[node.successors[index]], passed=[node.passed[index]])
        successors, passed = node.successors, node.passed = [*node.successors], [*node.passed]
        successors[index], passed[index] = Body(nodes=[jump]), []
        self.node(region.owner).regions[region.owner.regions.index(region)].append(
            successors[index]
        )
        return jump

    def terminator(self, operation: Operation, index: int) -> Node:
        """Return the end of a region of one block. An `else` that was left out is made."""
        region = self.node(operation).regions[index]
        if not region:
            assert operation.format and operation.format.terminator
            region.append(Body(nodes=[Node(None, operation.format.terminator, [[]])]))
        return region[0].nodes[-1]

"""A function of one of the two programs, with all that it can reach."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.formats.registry import is_further
from eggcrate.frontend.ir.core import Chunk, Operation, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.sizes import index_width
from eggcrate.frontend.logs import in_files
from eggcrate.frontend.source import Source, Span


def is_private(symbol: Operation) -> bool:
    stated = symbol.attributes.get("sym_visibility")
    return bool(stated and stated.strings != ("public",))


def named_functions(chunk: Chunk) -> dict[str, Operation]:
    """Where several have one name, each is called by its path, as in `inner::f`."""
    functions = [each for each in chunk.signatures if each.has_body and each.symbol]
    counts = Counter(each.symbol for each in functions)

    def name(function: Operation) -> str:
        scopes = function.ancestors() if counts[function.symbol] > 1 else ()
        return "::".join(reversed([s.symbol for s in (function, *scopes) if s.symbol]))

    return {name(each): each for each in functions}


@dataclass(eq=False)
class Part:
    """A file, a part of a split file, or a dump."""

    source: Source
    span: Span
    # From 1, or None if the file has no other.
    number: int | None
    # None if it cannot be read.
    own: Chunk | None
    # The same, with what it refers to in other dumps.
    chunk: Chunk | None
    # If not, it is the dump of a pass that could not see who calls its functions.
    is_whole: bool = True

    def among(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        """Return the errors that lie in this part."""
        source, span = self.source, self.span
        errors = (d for d in diagnostics if d.severity == "error" and d.file == source.name)
        own = (d for d in errors if span.start <= source.offset(d.line, d.column) <= span.end)
        return list(in_files(source, own))

    @cached_property
    def functions(self) -> dict[str, "Function"]:
        named = named_functions(self.own) if self.own else {}
        chunk = self.chunk
        return {name: Function(name, op, chunk, self) for name, op in named.items() if chunk}

    @cached_property
    def targets(self) -> dict[Operation, list[Operation]]:
        found = defaultdict(list)
        for user, _, target in self.chunk.references if self.chunk else ():
            found[user].append(target)
        return found

    @cached_property
    def called(self) -> set[Operation]:
        """The symbols that something other than themselves refers to."""
        return {t for user, ts in self.targets.items() for t in ts if t not in user.ancestors()}


@dataclass(eq=False)
class Function:
    name: str
    operation: Operation
    chunk: Chunk
    part: Part

    @property
    def parameters(self) -> list[Type]:
        return [each.type for each in self.chunk.signatures[self.operation].parameters if each.type]

    @property
    def results(self) -> list[Type]:
        return [each.type for each in self.chunk.signatures[self.operation].outcomes if each.type]

    @cached_property
    def operations(self) -> list[Operation]:
        """Its own, and those of the functions and globals that it refers to."""
        found, seen = self.operation.nested(), {self.operation}
        for user in found:  # It grows meanwhile.
            for target in self.part.targets.get(user, ()):
                if target not in seen:
                    seen.add(target)
                    found += target.nested()
        return found

    @cached_property
    def names(self) -> Counter[str]:
        return Counter(each.name for each in self.operations)

    @cached_property
    def declarations(self) -> dict[str, Type]:
        """The types of the functions that it calls, of which no body is known."""
        declared = (op for op in self.operations if op in self.chunk.signatures)
        types = {
            op.symbol: op.attributes["function_type"].type for op in declared if not op.has_body
        }
        for call in self.unlinked_calls:
            inputs, results = (
                tuple(v.type for v in vs if v.type) for vs in (call.operands, call.results)
            )
            types[call.attributes["callee"].strings[0]] = Type(
                "function", "", inputs=inputs, results=results
            )
        return {name: of for name, of in types.items() if name and of}

    @property
    def unlinked_calls(self) -> list[Operation]:
        return [o for o in self.operations if o.name == "func.call" and o not in self.part.targets]

    @cached_property
    def structure(self) -> list[Hashable]:
        """What is left of the text without names, aliases, locations and layout."""
        text = self.part.source.text
        numbers: dict[object, int] = {}

        def numbered(things: Iterable[object]) -> tuple[int, ...]:
            return tuple(numbers.setdefault(each, len(numbers)) for each in things)

        def typed(values: Iterable[Value]) -> Hashable:
            return tuple((numbered([each]), each.type and each.type.text) for each in values)

        def parts(op: Operation) -> Iterator[Hashable]:
            yield op.name, tuple(op.operand_sizes), typed(op.operands), typed(op.results)
            yield frozenset((name, each.text) for name, each in op.attributes.items())
            yield numbered(op.successors), op is self.operation or numbered([op.block])
            for region in op.regions:
                yield tuple((numbered([b]), typed(b.arguments)) for b in region.blocks)
            if op.form == "opaque" or is_further(op.name):  # Such a format may drop a keyword.
                yield text[op.start : op.end]

        found: list[Hashable] = [index_width(self.operation)]
        found += (part for op in self.operations for part in parts(op))
        if any(
            "dense_resource" in a.text for op in self.operations for a in op.attributes.values()
        ):
            found.append(
                text[self.part.span.start : self.part.span.end].partition("{-#")[2].strip()
            )
        return found

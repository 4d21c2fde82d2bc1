"""What has been read of one operation, before its names are resolved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from eggcrate.frontend.diagnostics import ReadError, Unexpected
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.attributes import LiteralParser
from eggcrate.frontend.parser.lexer import is_value
from eggcrate.frontend.parser.outline import outline

if TYPE_CHECKING:
    from eggcrate.frontend.formats.directives import Directive
    from eggcrate.frontend.formats.registry import Catalog

# A token and its offset: a value's name, a block's name, or the `{` of a region.
Mention = tuple[str, int]

_LONGEST_SHARED = 1000


class Parser(LiteralParser):
    """A cursor over one chunk, with its outline."""

    __slots__ = ("_dictionaries", "brace_ends", "catalog", "starts")

    def __init__(self, text: str, start: int, limit: int, catalog: "Catalog") -> None:
        super().__init__(text, start, limit)
        self.catalog = catalog
        found = outline(text, start, limit)
        self.starts = found.starts
        self.brace_ends = found.brace_ends
        self._dictionaries: dict[tuple[str, bool], dict[str, Attribute]] = {}

    def shared_dictionary(self, has_words: bool) -> Mapping[str, Attribute]:
        """Read a dictionary. Operations on different types often have equal ones."""
        end = self.brace_ends.get(self.start)
        if end is None or end - self.start > _LONGEST_SHARED:
            return self.dictionary(None, has_words)
        key = self.text[self.start : end], has_words
        if key in self._dictionaries:
            self.seek(end)
        else:
            self._dictionaries[key] = self.dictionary(None, has_words)
        return self._dictionaries[key]

    def expected(self, what: str) -> ReadError:
        if self.start in self.starts or (self.token in ("}", "") and self.starts_line):
            # The fault is what the line before lacks, not how this one starts.
            return Unexpected(self.previous_end, f"expected {what}")
        return super().expected(what)

    def value(self) -> Mention:
        start = self.start
        if not is_value(self.token):
            raise self.expected("a value such as %name")
        return self.advance(), start

    def argument(self) -> Mention:
        mention = self.value()
        self.skip_location()
        return mention

    def label(self) -> Mention:
        start = self.start
        if len(self.token) < 2 or self.token[0] != "^":
            raise self.expected("a block such as ^name")
        return self.advance(), start

    def region(self) -> Mention:
        """Step over a region. Its contents are read after its operation."""
        start = self.start
        if self.token != "{" or start not in self.brace_ends:
            raise self.expected("'{'")
        self.seek(self.brace_ends[start])
        return "{", start


@dataclass(slots=True)
class Dictionary:
    """Where an attribute dictionary stands. An absent one is empty, at the place it would have."""

    start: int
    end: int
    entries: dict[str, tuple[int, int]]
    # What a new dictionary needs before its `{`.
    keyword: str = ""


class Anchors:
    """Places in an operation's text at which an edit can be made."""

    def __init__(self) -> None:
        self.dictionaries: list[Dictionary] = []
        # In generic form: the function type.
        self.signature = 0, 0
        # In custom form: each outermost directive, and its text with the gap before it.
        self.directives: list[tuple[Directive, int, int]] = []


@dataclass(slots=True)
class OperationState:
    """What the directives of a format have read, by field."""

    anchors: Anchors | None = None
    mentions: dict[str, list[Mention]] = field(default_factory=dict)
    types: dict[str, list[Type]] = field(default_factory=dict)
    attributes: dict[str, Attribute] = field(default_factory=dict)

    def read_dictionary(self, parser: Parser, has_words: bool = False) -> None:
        if self.anchors is None:
            self.attributes.update(parser.shared_dictionary(has_words))
            return
        dictionary = Dictionary(parser.start, parser.start, {})
        self.attributes.update(parser.dictionary(dictionary.entries, has_words))
        dictionary.end = parser.previous_end
        self.anchors.dictionaries.append(dictionary)

    def skip_dictionary(self, parser: Parser, keyword: str = "") -> None:
        if self.anchors is not None:
            at = parser.previous_end
            self.anchors.dictionaries.append(Dictionary(at, at, {}, keyword))


class Parts(NamedTuple):
    """An operation in the order of its generic form, whichever way it was written."""

    operands: list[Mention]
    operand_types: list[Type | None]
    operand_sizes: list[int]
    # None where the text does not say how many results there are.
    result_types: Sequence[Type | None] | None
    attributes: dict[str, Attribute]
    # None stands for a region that the text leaves out.
    regions: list[Mention | None]
    successors: list[Mention]
    # Arguments of the first region that are named outside it.
    arguments: list[tuple[Mention, Type | None]]

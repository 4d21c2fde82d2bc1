"""An open program. Each request looks only at the functions that can bear on its place."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeVar

from eggcrate._api import in_session_of
from eggcrate._api.check import as_reported
from eggcrate._api.lookup import derivations
from eggcrate._api.session import Session
from eggcrate._config.options import InputError, Options
from eggcrate._lsp.definitions import definition_at, part_at
from eggcrate._lsp.edits import edits_between
from eggcrate._lsp.facts import KnownFacts, described
from eggcrate._lsp.files import OpenFile
from eggcrate._lsp.findings import Findings
from eggcrate._lsp.messages import Fix, Hint, Hover, Place, Question, Setup
from eggcrate._render.derivations import show_derivations
from eggcrate.backend.selection import offset_of
from eggcrate.frontend.diagnostics import Diagnostic, read_errors_in
from eggcrate.frontend.formats.registry import BUILT_IN, Catalog
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.parser.partition import Lines, unrelated_groups, without
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source, Splice

# For the code of a diagnostic, the pass that mends it.
_FIXES = {
    "space-conflict": ("repair-memory-spaces", "Insert the cheapest copies"),
    "leak": ("insert-deallocs", "Insert the missing frees"),
}
# These come from the reader, so no rule derives them.
_UNDERIVED = ("syntax", "invalid-ir", "unknown-syntax", "opaque-op", "invalid-comment")
_SEPARATOR = re.compile(r"// -----[ \t]*[\r\n]")
_MOST_PIECES, _MOST_DERIVATIONS = 4, 12
_Result = TypeVar("_Result")


class _Version:
    """What is known of one text, under one set of options, rules and dialects."""

    def __init__(self, source: Source, session: Session) -> None:
        self.source = source
        self.groups = unrelated_groups(source, session.options.split_input_file)
        # A user's rule may tie any functions together, and a limit counts all globals.
        self.is_separable = not (session.options.rules or session.options.memory_limits)
        self.diagnostics: list[Diagnostic] | None = None
        self.pieces: dict[str, KnownFacts] = {}
        self.edits: dict[tuple[str, str], list[Splice]] = {}

    def unrelated_to(self, wanted: range) -> list[Lines]:
        def is_met(lines: Lines) -> bool:
            return lines.start < wanted.stop and wanted.start < lines.stop

        return [lines for group in self.groups if not any(map(is_met, group)) for lines in group]


class ProgramFile(OpenFile):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._loaded: object = None
        self._findings = Findings()
        self._version: _Version | None = None

    def options(self) -> Options:
        """An editor has no flag for each file, so the text itself may show that it is split."""
        options = super().options()
        if options.split_input_file or not _SEPARATOR.search(self.source.text):
            return options
        return replace(options, split_input_file=_looks_split(self.source))

    def _run(self, work: Callable[[Session, _Version], _Result]) -> _Result:
        def with_version(session: Session) -> _Result:
            if (loaded := (session.options, session.catalog, session.rule_files)) != self._loaded:
                self._loaded, self._findings, self._version = loaded, Findings(), None
            if not self._version or self._version.source != self.source:
                self._version = _Version(self.source, session)
            return work(session, self._version)

        return in_session_of(self.options(), with_version)

    def diagnostics(self) -> list[Diagnostic]:
        return self._run(self._diagnostics)

    def _diagnostics(self, session: Session, version: _Version) -> list[Diagnostic]:
        if version.diagnostics is None:
            groups = version.groups if version.is_separable else []
            version.diagnostics = self._findings.of(
                self.source, groups, lambda piece: session.check(piece)[1]
            )
        return as_reported(self.source, version.diagnostics, session.options)

    def _piece(self, session: Session, version: _Version, lines: range) -> KnownFacts:
        """An error in an unrelated function does not keep a piece from being read."""
        piece = without(self.source, version.unrelated_to(lines))
        texts = dict.fromkeys([piece.text, self.source.text][:: 1 if version.is_separable else -1])
        for text in texts:
            if text not in version.pieces:
                if len(version.pieces) == _MOST_PIECES:
                    del version.pieces[next(iter(version.pieces))]
                source, is_split = Source(self.source.name, text), session.options.split_input_file
                version.pieces[text] = KnownFacts(read(source, is_split, session.catalog)[0])
            if (known := version.pieces[text]).program.chunks:
                break
        return known

    def hover(self, line: int, column: int) -> Hover | None:
        def work(session: Session, version: _Version) -> Hover | None:
            piece = self._piece(session, version, range(line, line + 1))
            source = piece.program.source
            if not (found := part_at(piece.program, source.offset(line, column))):
                return None
            start, end, part = found
            known = list(piece.about(session, part))
            is_worthwhile = known or isinstance(part, Value)
            place = Place.of(source, start, end)
            return Hover(place, described(part, known)) if is_worthwhile else None

        return self._run(work)

    def definition(self, line: int, column: int) -> Place | None:
        def work(session: Session, version: _Version) -> Place | None:
            program = self._piece(session, version, range(line, line + 1)).program
            span = definition_at(program, program.source.offset(line, column))
            return Place.of(program.source, *span) if span else None

        return self._run(work)

    def hints(self, lines: range) -> list[Hint]:
        return self._run(lambda s, version: [*self._piece(s, version, lines).hints(s, lines)])

    def actions(self, lines: range, column: int) -> list[Fix | Question]:
        return self._run(lambda s, version: [*self._actions(s, version, lines, column)])

    def _actions(
        self, session: Session, version: _Version, lines: range, column: int
    ) -> Iterator[Fix | Question]:
        found = [each for each in self._diagnostics(session, version) if each.line in lines]
        for code in dict.fromkeys(each.code for each in found if each.code in _FIXES):
            name, title = _FIXES[code]
            if edits := self._edits(session, version, lines, name):
                yield Fix(f"{title} (--{name})", code, edits)
        derived = {(d.line, d.code): d for d in found if d.code not in _UNDERIVED}
        for each in derived.values():
            title = f"Why: derive this {each.code}" + f" on line {each.line}" * bool(lines[1:])
            yield Question(title, each.line, each.column, each.code)
        program = self._piece(session, version, lines[:1]).program
        part = part_at(program, program.source.offset(lines.start, column))
        if part:
            yield Question(f"Why: derive the facts of {part[2].name}", lines.start, column)

    def _edits(self, session: Session, version: _Version, lines: range, name: str) -> list[Splice]:
        """The pass is run on the related functions alone, unless its result then does not fit."""
        for dropped in dict.fromkeys([tuple(version.unrelated_to(lines)), ()]):
            piece = without(self.source, dropped, keeps_lines=False)
            if (name, piece.text) not in version.edits:
                version.edits[name, piece.text] = self._edits_of(session, piece, name)
            if edits := version.edits[name, piece.text]:
                return edits
        return []

    def _edits_of(self, session: Session, piece: Source, name: str) -> list[Splice]:
        source, edits = self.source, []
        with suppress(InputError):
            result = session.transform(Source(piece.name, piece.text), [name])[0]
            for start, end, text in edits_between(piece.text, result.text):
                at = piece.original(start)[1]
                if source.text[at : at + end - start] != piece.text[start:end]:
                    return []
                edits.append((at, at + end - start, text))
        # A new symbol may have the name of one that was left out.
        errors = partial(
            _errors, is_split=session.options.split_input_file, catalog=session.catalog
        )
        return edits if edits and errors(source.spliced(edits)) <= errors(source) else []

    def derivation(self, question: Question) -> str:
        def work(session: Session, version: _Version) -> str:
            _, line, column, code = question
            piece = self._piece(session, version, range(line, line + 1))
            source = piece.program.source
            asked: list[tuple[str, tuple[str, ...]]] = [(code, (str(line),))] if code else []
            if not code and (found := part_at(piece.program, source.offset(line, column))):
                word = "{}:{}:{}".format(found[2].name, *source.place(offset_of(found[2])))
                known = piece.about(session, found[2])
                asked += dict.fromkeys((k.relation, (*"_" * k.column, word)) for k in known)
            rows = (derivations(session, source, *each, in_full=False) for each in asked)
            steps = [each for found in rows for each in found[:_MOST_DERIVATIONS]]
            return show_derivations(steps, "text", in_full=False)

        return self._run(work)


def _errors(source: Source, is_split: bool, catalog: Catalog) -> int:
    return len(read_errors_in(read(source, is_split, catalog)[1]))


@lru_cache(maxsize=4)
def _looks_split(source: Source) -> bool:
    """Each request asks, and the answer may take two readings of the text."""
    if "split-input-file" in source.text:
        return True
    whole = _errors(source, False, BUILT_IN)
    return whole > 0 and _errors(source, True, BUILT_IN) <= whole

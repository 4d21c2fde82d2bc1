"""Speaks the Language Server Protocol, and keeps the texts that the editor has open."""

import asyncio
import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from importlib.metadata import version
from inspect import iscoroutinefunction
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError, JsonRpcMethodNotFound
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.uris import to_fs_path

from eggcrate._lsp.messages import Fix, Place, Question, Setup
from eggcrate._lsp.positions import Positions
from eggcrate._lsp.process import Failure, Stale, Worker
from eggcrate._render.text import marked_length, printable
from eggcrate.frontend.diagnostics import Diagnostic, Note, diagnose
from eggcrate.frontend.source import Source

# Edits that come while a check runs are merged too, so this can be short.
_DEBOUNCE_SECONDS = 0.005
_WHY = "eggcrate.why"
_WATCHED = ("**/*.egg", "**/*.pdl", "**/*.toml", "**/*baseline*.json")
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "remark": types.DiagnosticSeverity.Information,
}


@dataclass(eq=False)
class _Document:
    """One version of a text. A request is stale once another has taken its place."""

    uri: str
    version: int
    source: Source


class _Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls leaves a request that it cannot read unanswered, and so its client waiting."""
        try:
            return super().structure_message(data)  # type: ignore[no-untyped-call,unused-ignore]
        except JsonRpcException as error:
            if "id" in data and isinstance(method := data.get("method"), str):
                fault = error if self.get_message_type(method) else JsonRpcMethodNotFound.of(method)
                self._send_response(data["id"], error=fault.to_response_error())
            raise


class _Server(LanguageServer):
    def __init__(self, setup: Setup, worker: Worker, folder: str) -> None:
        super().__init__("eggcrate", version("eggcrate"), protocol_cls=_Protocol)
        self.was_shut_down = False
        self._setup, self._worker = setup, worker
        self._pages = (Path(folder, f"why-{number}.txt") for number in count(1))
        self._documents: dict[str, _Document] = {}
        self._checks: dict[str, asyncio.Task[None]] = {}
        handlers: dict[str, Callable[[Any], Any]] = {
            types.INITIALIZED: self._watch,
            types.SHUTDOWN: self._shut_down,
            types.TEXT_DOCUMENT_DID_OPEN: self._open,
            types.TEXT_DOCUMENT_DID_CHANGE: self._change,
            types.TEXT_DOCUMENT_DID_CLOSE: self._close,
            types.TEXT_DOCUMENT_DID_SAVE: self._check_all,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: self._check_all,
            types.TEXT_DOCUMENT_HOVER: self._hover,
            types.TEXT_DOCUMENT_DEFINITION: self._definition,
            types.TEXT_DOCUMENT_INLAY_HINT: self._hints,
            types.TEXT_DOCUMENT_CODE_ACTION: self._actions,
        }
        for method, handler in handlers.items():
            if method.startswith("textDocument/did"):  # pygls need not keep the texts too.
                self.protocol.fm.builtin_features.pop(method, None)
            self.feature(method)(_as_function(handler))

        @self.command(_WHY)
        async def why(uri: str, line: int, column: int, code: str) -> str:
            return await self._why(uri, Question("", line, column, code))

    def report_server_error(self, error: Exception, source: Any) -> None:
        """The editor's log is the place for it, not a window that interrupts."""
        logging.getLogger(__name__).error("%s", error)

    def _can(self, *path: str) -> bool:
        found: Any = self.client_capabilities
        for name in path:
            found = getattr(found, name, None)
        return bool(found)

    def _positions(self, source: Source) -> Positions:
        encoding = self.workspace.position_encoding or "utf-16"
        return Positions(getattr(encoding, "value", encoding), source)

    async def _ask(self, document: _Document, method: str, *arguments: object) -> Any:
        request = (method, self._setup, document.source.name, document.source.text, *arguments)
        return await self._worker.ask(
            request, lambda: self._documents.get(document.uri) != document
        )

    async def _answer(self, document: _Document, method: str, *arguments: object) -> Any:
        try:
            return await self._ask(document, method, *arguments)
        except Stale:
            return None
        except Failure as failure:
            raise JsonRpcInternalError(str(failure)) from None

    def _watch(self, _: object) -> None:
        if self._can("workspace", "did_change_watched_files", "dynamic_registration"):
            watchers = [types.FileSystemWatcher(pattern) for pattern in _WATCHED]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            wish = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.client_register_capability(types.RegistrationParams([wish]))

    def _shut_down(self, _: object) -> None:
        self.was_shut_down = True
        self._documents.clear()

    def _open(self, params: types.DidOpenTextDocumentParams) -> None:
        opened = params.text_document
        source = Source(to_fs_path(opened.uri) or opened.uri, opened.text)
        self._update(_Document(opened.uri, opened.version, source), 0)

    def _change(self, params: types.DidChangeTextDocumentParams) -> None:
        if not (document := self._documents.get(params.text_document.uri)):
            return
        source = document.source
        for change in params.content_changes:
            text = change.text
            if isinstance(change, types.TextDocumentContentChangePartial):
                offset, span = self._positions(source).offset, change.range
                text = source.text[: offset(span.start)] + text + source.text[offset(span.end) :]
            source = Source(source.name, text)
        changed = _Document(document.uri, params.text_document.version, source)
        self._update(changed, _DEBOUNCE_SECONDS)

    async def _close(self, params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        if document := self._documents.pop(uri, None):
            self._checks.pop(uri).cancel()
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
            with suppress(Stale, Failure):
                request = ("close", self._setup, document.source.name, "")
                await self._worker.ask(request, lambda: False)

    def _check_all(self, _: object) -> None:
        """Any file may hold rules or a baseline. A program that it does not affect costs little."""
        for each in self._documents.values():
            self._update(_Document(each.uri, each.version, each.source), _DEBOUNCE_SECONDS)
        if self._can("workspace", "inlay_hint", "refresh_support"):
            self.workspace_inlay_hint_refresh(None)

    def _update(self, document: _Document, delay: float) -> None:
        if earlier := self._checks.get(document.uri):
            earlier.cancel()
        self._documents[document.uri] = document
        self._checks[document.uri] = asyncio.create_task(self._check(document, delay))

    async def _check(self, document: _Document, delay: float) -> None:
        await asyncio.sleep(delay)
        try:
            found = await self._ask(document, "diagnostics")
        except Stale:
            return
        except Failure as failure:
            found = [diagnose(document.source, 0, "error", "not-checked", str(failure))]
        shown = list(self._diagnostics(document, found))
        params = types.PublishDiagnosticsParams(document.uri, shown, document.version)
        self.text_document_publish_diagnostics(params)

    def _location(self, document: _Document, place: Place) -> types.Location:
        is_own = _is_same(place.file, document.source.name)
        uri = document.uri if is_own else Path(os.path.abspath(place.file)).as_uri()
        return types.Location(uri, self._positions(document.source).range(place))

    def _diagnostics(
        self, document: _Document, found: Sequence[Diagnostic]
    ) -> Iterator[types.Diagnostic]:
        """An error in a rule, dialect or configuration file stands on the first line."""

        def location(item: Diagnostic | Note) -> types.Location:
            length = max(marked_length(item), 1)
            place = Place(item.file, item.line, item.column, length, item.source_line)
            return self._location(document, place)

        for each in found:
            span, message = location(each).range, each.message
            related = [(location(note), note.message) for note in each.notes]
            if not _is_same(each.file, document.source.name):
                if each.severity != "error":
                    continue
                related.insert(0, (location(each), message))
                message = f"not checked: {os.path.basename(each.file)}:{each.line}: {message}"
                span = types.Range(types.Position(0, 0), types.Position(1, 0))
            is_hint = (each.code, each.severity) == ("opaque-op", "remark")
            yield types.Diagnostic(
                range=span,
                message=printable(message),
                severity=types.DiagnosticSeverity.Hint if is_hint else _SEVERITIES[each.severity],
                code=each.code,
                source="eggcrate",
                related_information=[
                    types.DiagnosticRelatedInformation(at, printable(text)) for at, text in related
                ],
            )

    async def _at(self, params: types.HoverParams | types.DefinitionParams, method: str) -> Any:
        if not (document := self._documents.get(params.text_document.uri)):
            return None
        place = self._positions(document.source).place(params.position)
        answer = await self._answer(document, method, *place)
        return answer and (document, answer)

    async def _hover(self, params: types.HoverParams) -> types.Hover | None:
        if not (found := await self._at(params, "hover")):
            return None
        document, (place, text) = found
        contents = types.MarkupContent(types.MarkupKind.Markdown, text)
        return types.Hover(contents, self._location(document, place).range)

    async def _definition(self, params: types.DefinitionParams) -> types.Location | None:
        found = await self._at(params, "definition")
        return self._location(*found) if found else None

    async def _hints(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        if not (document := self._documents.get(params.text_document.uri)):
            return []
        positions = self._positions(document.source)
        lines = range(params.range.start.line + 1, params.range.end.line + 2)
        kind = types.InlayHintKind.Type
        return [
            types.InlayHint(positions.range(place).end, printable(label), kind, padding_left=True)
            for place, label in await self._answer(document, "hints", lines) or ()
        ]

    async def _actions(
        self, params: types.CodeActionParams
    ) -> list[types.CodeAction | types.Command]:
        if not (document := self._documents.get(params.text_document.uri)):
            return []
        line, column = self._positions(document.source).place(params.range.start)
        lines = range(line, max(line, params.range.end.line + 1) + 1)
        actions: list[types.CodeAction | types.Command] = []
        only = params.context.only
        for each in await self._answer(document, "actions", lines, column) or ():
            if isinstance(each, Question) and not only:
                actions.append(types.Command(each.title, _WHY, arguments=[document.uri, *each[1:]]))
            elif isinstance(each, Fix) and (not only or types.CodeActionKind.QuickFix in only):
                actions.append(self._fix(document, each, params.context.diagnostics))
        return actions

    def _fix(
        self, document: _Document, fix: Fix, near: Sequence[types.Diagnostic]
    ) -> types.CodeAction:
        position = self._positions(document.source).position
        edits = [types.TextEdit(types.Range(position(a), position(b)), t) for a, b, t in fix.edits]
        edit = types.WorkspaceEdit(changes={document.uri: edits})
        if self._can("workspace", "workspace_edit", "document_changes"):
            # With the version, the editor refuses the edit if the text has changed since.
            text = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
            edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(text, edits)])
        mended = [each for each in near if each.code == fix.code]
        kind = types.CodeActionKind.QuickFix
        return types.CodeAction(fix.title, kind, diagnostics=mended, is_preferred=True, edit=edit)

    async def _why(self, uri: str, question: Question) -> str:
        document = self._documents.get(uri)
        text: str | None = await self._answer(document, "derivation", question) if document else ""
        if text and self._can("window", "show_document", "support"):
            (page := next(self._pages)).write_text(text, "utf-8")
            self.window_show_document(types.ShowDocumentParams(page.as_uri(), take_focus=True))
        else:
            message = text or "No rule derives a fact here."
            self.window_show_message(types.ShowMessageParams(types.MessageType.Info, message))
        return text or ""


def _as_function(method: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """pygls sets attributes on a handler, which a bound method cannot take."""

    async def awaited(params: Any) -> Any:
        return await method(params)

    return awaited if iscoroutinefunction(method) else lambda params: method(params)


def _is_same(file: str, other: str) -> bool:
    return file == other or os.path.realpath(file) == os.path.realpath(other)


def serve(setup: Setup, worker: Worker) -> bool:
    """Return whether the client has asked for the end."""
    sys.stdout.flush()
    with (
        TemporaryDirectory(prefix="eggcrate-") as folder,
        open(os.dup(sys.stdout.fileno()), "wb") as output,
        redirect_stdout(sys.stderr),
    ):
        server = _Server(setup, worker, folder)
        server.start_io(sys.stdin.buffer, output)
    return server.was_shut_down

"""An editor for the tests: pygls's client, on a real `eggcrate lsp`, behind calls that wait."""

import asyncio
import re
import sys
from collections import defaultdict
from itertools import count

from lsprotocol import types
from pygls.lsp.client import LanguageClient

_SECONDS = 120
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")


def _units(text):
    return len(text.encode("utf-16-le")) // 2


class File:
    def __init__(self, editor, path, text):
        self.editor, self.path, self.text = editor, path, text
        self.uri, self._versions = path.as_uri(), count(1)
        self.id, self.version = types.TextDocumentIdentifier(self.uri), next(self._versions)
        item = types.TextDocumentItem(self.uri, path.suffix[1:], self.version, text)
        editor.notify("text_document_did_open", types.DidOpenTextDocumentParams(item))

    def position(self, offset):
        lines = re.split(r"\r\n?|\n", self.text[:offset])
        return types.Position(len(lines) - 1, _units(lines[-1]))

    def offset(self, position):
        lines = _LINE.findall(self.text)
        head = lines[position.line].encode("utf-16-le")[: 2 * position.character]
        return sum(map(len, lines[: position.line])) + len(head.decode("utf-16-le"))

    def at(self, marked):
        """Return the position of the `¦` in a piece of the text, or else of the piece's start."""
        return self.position(self.text.index(marked.replace("¦", "")) + max(marked.find("¦"), 0))

    def spelled(self, span):
        return self.text[self.offset(span.start) : self.offset(span.end)]

    def replace(self, old, new):
        start = self.text.index(old)
        self.splice(start, start + len(old), new)

    def splice(self, start, end, new):
        span = types.Range(self.position(start), self.position(end))
        self.text, self.version = self.text[:start] + new + self.text[end:], next(self._versions)
        params = types.DidChangeTextDocumentParams(
            types.VersionedTextDocumentIdentifier(self.version, self.uri),
            [types.TextDocumentContentChangePartial(span, new)],
        )
        self.editor.notify("text_document_did_change", params)

    def apply(self, action):
        (changes,) = action.edit.document_changes
        assert changes.text_document.version == self.version
        spans = [
            (*map(self.offset, (e.range.start, e.range.end)), e.new_text) for e in changes.edits
        ]
        for span in reversed(spans):
            self.splice(*span)

    def save(self):
        self.path.write_bytes(self.text.encode())
        self.editor.forget_diagnostics()
        self.editor.notify("text_document_did_save", types.DidSaveTextDocumentParams(self.id))

    def close(self):
        self.editor.notify("text_document_did_close", types.DidCloseTextDocumentParams(self.id))

    def diagnostics(self):
        async def current():
            while (found := await self.editor.published[self.uri].get()).version != self.version:
                pass
            return list(found.diagnostics)

        return self.editor.wait(current())

    def codes(self):
        return [(each.range.start.line + 1, each.code) for each in self.diagnostics()]

    def hover(self, marked):
        found = self.editor.ask("text_document_hover", types.HoverParams(self.id, self.at(marked)))
        return found and found.contents.value

    def definition(self, marked):
        params = types.DefinitionParams(self.id, self.at(marked))
        return self.editor.ask("text_document_definition", params)

    def hints(self):
        whole = types.Range(self.position(0), self.position(len(self.text)))
        return self.editor.ask("text_document_inlay_hint", types.InlayHintParams(self.id, whole))

    def actions(self, marked):
        span = types.Range(self.at(marked), self.at(marked))
        params = types.CodeActionParams(self.id, span, types.CodeActionContext([]))
        return {each.title: each for each in self.editor.ask("text_document_code_action", params)}


class Editor:
    def __init__(self, folder, *flags):
        self.published, self.shown, self.files = defaultdict(asyncio.Queue), [], []
        self._runner = asyncio.Runner()
        self.client = client = LanguageClient("tests", "1")

        @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.published[params.uri].put_nowait(params)

        @client.feature(types.WINDOW_SHOW_DOCUMENT)
        def show(params):
            self.shown.append(params.uri)
            return types.ShowDocumentResult(True)

        self.wait(client.start_io(sys.executable, "-m", "eggcrate", "lsp", *flags, cwd=folder))
        capabilities = types.ClientCapabilities(
            workspace=types.WorkspaceClientCapabilities(
                workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True)
            ),
            window=types.WindowClientCapabilities(
                show_document=types.ShowDocumentClientCapabilities(True)
            ),
        )
        self.server = self.ask("initialize", types.InitializeParams(capabilities))
        self.notify("initialized", types.InitializedParams())

    def wait(self, awaitable):
        return self._runner.run(asyncio.wait_for(awaitable, _SECONDS))

    def ask(self, method, params):
        return self.wait(getattr(self.client, f"{method}_async")(params))

    def notify(self, method, params):
        async def send():
            getattr(self.client, method)(params)

        self.wait(send())

    def open(self, path, text):
        self.files.append(File(self, path, text))
        return self.files[-1]

    def forget_diagnostics(self):
        self.published.clear()

    def run(self, action):
        params = types.ExecuteCommandParams(action.command, action.arguments)
        return self.ask("workspace_execute_command", params)

    def end(self):
        """Return the server's exit status."""
        self.ask("shutdown", None)
        self.notify("exit", None)
        status = self.wait(self.client._server.wait())
        self.wait(self.client.stop())
        self._runner.close()
        return status

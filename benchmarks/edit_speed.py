"""Times an edit in `eggcrate lsp` until its diagnostics, beside a new `eggcrate check`.

Usage: edit_speed.py [WORKLOAD], where `python WORKLOAD SHAPE OPS` prints a module.
Exits with 1 if a ratio misses its target.
"""

import asyncio
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from comparison import CHECK, measure, workload
from lsprotocol import types
from pygls.lsp.client import LanguageClient

_TARGET, _ROUNDS = 0.5, 9
# These have about 1,000 lines. Only the first has more than one function.
_SIZES = {"wide": 1000, "deep": 1000, "async": 1000}


async def _is_met(path: Path) -> bool:
    client = LanguageClient("benchmark", "1")
    published = asyncio.Queue[types.PublishDiagnosticsParams]()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: published.put_nowait(p))
    await client.start_io(sys.executable, "-m", "eggcrate", "lsp", "--no-config")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    text, uri = path.read_text(), path.as_uri()
    item = types.TextDocumentItem(uri, "mlir", 0, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await published.get()
    place = types.Position(text.count("\n", 0, text.index("return", len(text) // 2)), 0)
    edits, checks = [], []
    for version in range(1, _ROUNDS + 1):  # Each edit adds a leak, which must be reported.
        added = f"  %leak{version} = memref.alloc() : memref<4xf32>\n"
        change = types.TextDocumentContentChangePartial(types.Range(place, place), added)
        document = types.VersionedTextDocumentIdentifier(version, uri)
        started = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        found = (await published.get()).diagnostics
        edits.append(time.perf_counter() - started)
        assert sum(each.code == "leak" for each in found) == version
        lines = text.splitlines(keepends=True)
        path.write_text(text := "".join([*lines[: place.line], added, *lines[place.line :]]))
        checks.append((measure([*CHECK, str(path)]) or sys.exit("check failed")).seconds)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call,unused-ignore]
    ratio = median(edits) / median(checks)
    print(
        f"{path.stem}, {len(text.splitlines())} lines: edit {median(edits):.3f} s,"
        f" check {median(checks):.3f} s, ratio {ratio:.2f}, target at most {_TARGET}:",
        "met" if ratio <= _TARGET else "MISSED",
    )
    return ratio <= _TARGET


def main(folder: str) -> int:
    verdicts = [asyncio.run(_is_met(workload(folder, *each))) for each in _SIZES.items()]
    return int(not all(verdicts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))

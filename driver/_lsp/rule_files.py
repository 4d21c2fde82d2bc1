"""An open rule file: its errors, and the documentation and declarations of what it names."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from eggcrate import rules as built_in
from eggcrate._api.session import Session, in_session
from eggcrate._config.options import InputError, Options
from eggcrate._files import source_of
from eggcrate._lsp.files import OpenFile
from eggcrate._lsp.markdown import code_block, escaped
from eggcrate._lsp.messages import Hover, Place
from eggcrate.backend.engine.language.built_in import built_in_name
from eggcrate.backend.engine.language.sexpr import PROSE
from eggcrate.backend.engine.language.symbols import Namespace, Table, plain_name
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.source import Source

_NAME = re.compile(r'[^\s()";]+')
_DECLARES = r"\(\s*(?:relation|function|constructor|sort|datatype|component)\s+"


class RuleFile(OpenFile):
    # The last that could be loaded. It serves while the file has an error.
    _library: Library | None = None

    @property
    def _built_in_name(self) -> str | None:
        path = Path(self.source.name)
        return built_in_name(path) if path.is_relative_to(built_in.FOLDER) else None

    def options(self) -> Options:
        """The file is loaded with its project's rules, and with the module that it is part of."""
        options = super().options()
        return replace(options, rules=(*options.rules, self.source))

    def diagnostics(self) -> list[Diagnostic]:
        if self._built_in_name:
            return []
        test = Path(self.source.name).with_suffix(".mlir")

        def work(session: Session) -> list[Diagnostic]:
            self._library = session.library
            return session.rule_warnings(source_of(test if test.is_file() else ""))

        return in_session(self.options(), work)

    def _namespace(self) -> Namespace:
        if not self._built_in_name:
            with suppress(InputError):
                self._library = in_session(self.options(), lambda session: session.library)
        library = self._library or in_session(None, lambda session: session.library)
        names = {self._built_in_name, self.source.name}
        modules = (*library.user_modules, *library.modules)
        own = (m for m in modules if any(source.name in names for source in m.sources))
        return next((each.namespace for each in own), library.user.namespace)

    def _name_at(self, line: int, column: int) -> Place | None:
        text = self.source.line(line)
        found = next((m for m in _NAME.finditer(text) if m.start() < column <= m.end() + 1), None)
        return found and Place(self.source.name, line, found.start() + 1, len(found[0]), text)

    def hover(self, line: int, column: int) -> Hover | None:
        place = self._name_at(line, column)
        if not (place and (table := self._namespace().find(place.text))):
            return None
        return Hover(place, _documentation(place.text, table))

    def definition(self, line: int, column: int) -> Place | None:
        if not (place := self._name_at(line, column)):
            return None
        # The text is searched, so that this holds while it has an error.
        declaration = rf"{PROSE}|{_DECLARES}({re.escape(place.text)})(?![^\s()])"
        if here := next((m for m in re.finditer(declaration, self.source.text) if m[1]), None):
            return Place.of(self.source, *here.span(1))
        namespace = self._namespace()
        item = namespace.find(place.text) or namespace.find_sort(place.text)
        if not (item and (node := item.node)):
            return None
        name = next((each for each in node.items if each.text == plain_name(item)), node)
        found = Place.of(node.source, name.offset, name.offset + len(name.text))
        return found._replace(file=_path_of(node.source))


def _path_of(source: Source) -> str:
    """The server makes the paths of the user's files absolute."""
    folder, _, name = source.name.partition("/")
    return os.path.join(built_in.FOLDER, name) if folder == "rules" else source.name


def _documentation(name: str, table: Table) -> str:
    inputs = " ".join(map(plain_name, table.inputs))
    output = f" {plain_name(table.output)}" if table.output else ""
    lines = f"({' '.join([name, *table.columns])})\n({table.kind} {name} ({inputs}){output})"
    summary = table.summary or (table.node.comment if table.node else "")
    return f"{code_block(lines, 'egglog')}\n\n{escaped(summary)}".rstrip()

"""Matches the output of passes against `// CHECK` comments, with the filecheck package."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import StringIO
from typing import Any, NoReturn

from filecheck.error import ErrorOnMatch
from filecheck.finput import FInput, InputRange
from filecheck.matcher import Matcher
from filecheck.ops import RE, CheckOp, CountOp, Literal, Subst, UOp
from filecheck.options import Options

from eggcrate._comments import comments, without_comments
from eggcrate._test_runner.expectations import HOLE, Mismatch, python_regex
from eggcrate.frontend.diagnostics import Diagnostic, Note
from eggcrate.frontend.source import Source

_DIRECTIVE = re.compile(r"//+\s*(CHECK(?:-[\w-]+)?)(\{LITERAL\})?:(.*)")
# Any other `[[` is text, as in `[[0, 1]]` or `[[true, false]]`.
_BLOCK = re.compile(rf"{HOLE}|\[\[([A-Za-z_]\w*)(?::((?:\\.|\[(?:\[:\w+:\]|[^]])*\]|.)*?))?\]\]")
_COMPLAINTS = {
    "CHECK": "what follows in the output does not have this",
    "CHECK-LABEL": "no later line of the output has this",
    "CHECK-NEXT": "the next line in the output does not have this",
    "CHECK-SAME": "the same line in the output does not have this",
    "CHECK-NOT": "the output has this",
    "CHECK-DAG": "what the other CHECK-DAG lines leave of the output does not have this",
    "CHECK-COUNT-N": "what follows in the output does not have this so often",
}
_SHOWN_LINES = 6


def _squeezed(text: str) -> str:
    return re.sub(r"[ \t]+", " ", text).strip()


def checks_in(source: Source) -> list[CheckOp]:
    """Each has its directive as `prefix`, and the offset of its comment as `source_line`."""
    checks: list[CheckOp] = []
    defined: set[str] = set()
    for comment in comments(source):
        if match := _DIRECTIVE.match(comment[0]):
            directive = re.sub(r"(?<=COUNT-)[1-9][0-9]{0,5}$", "N", match[1])
            text, offset = _squeezed(match[3]), comment.start()
            if directive not in _COMPLAINTS or match[1].endswith("-N"):
                raise Mismatch(offset, f"expected one of {', '.join(_COMPLAINTS)}")
            if not text:
                raise Mismatch(offset, "expected the text to look for")
            parts = [Literal(text)] if match[2] else _pattern(text, directive, defined, offset)
            name = "CHECK" if directive == "CHECK-NEXT" else directive.removeprefix("CHECK-")
            if name == "COUNT-N":
                count = int(match[1].rpartition("-")[2])
                checks.append(CountOp(directive, "COUNT", text, offset, [*parts], count=count))
            else:
                checks.append(CheckOp(directive, name, text, offset, [*parts]))
    return checks


def _pattern(text: str, directive: str, defined: set[str], offset: int) -> Sequence[UOp]:
    """The package's parser refuses some POSIX classes and `{{a{2}}}`, and miscounts groups."""
    parts: list[UOp] = []
    end, own = 0, set()
    for block in _BLOCK.finditer(text):
        parts.append(Literal(text[end : block.start()]))
        end, (hole, name, regex) = block.end(), block.groups()
        if hole is not None:
            parts.append(RE(python_regex(hole, offset)))
        elif directive == "CHECK-LABEL":
            raise Mismatch(offset, "a label can have no variable")
        elif regex is not None:
            if name in own:
                raise Mismatch(offset, f"this defines [[{name}]] twice")
            parts.append(RE(f"(?P<{name}>{python_regex(regex, offset)})"))
            own.add(name)
        elif name in own | defined:
            parts.append(RE(f"(?P={name})") if name in own else Subst(name))
        else:
            raise Mismatch(offset, f"no earlier check defines [[{name}]]")
    defined.update(own if directive != "CHECK-NOT" else ())
    return [*parts, Literal(text[end:])]


class _Failure(Exception):
    """Its arguments are the check, and a position in the output."""


class _Output(FInput):
    def advance_to_last_hole(self) -> None:
        """The package would print a trace on standard output."""
        if dag := self.is_discontigous():
            self.range = dag.remainder_to_normal_range()


class _Matcher(Matcher):
    """Raises failures in place of printing them, and follows LLVM where the package does not.

    CHECK-NEXT takes the first match on its line, and CHECK-NOT ends where the next match starts.
    """

    def enqueue_not(self, op: CheckOp) -> None:
        self.starts: list[int] = []
        super().enqueue_not(op)

    def check_not(self, op: CheckOp, search_range: InputRange) -> None:
        try:
            super().check_not(op, search_range.restrict_end(min([search_range.end, *self.starts])))
        except ErrorOnMatch as error:
            raise _Failure(op, error.match.start()) from None

    def capture_results(self, match: re.Match[str], capture: Any, op: CheckOp) -> None:
        if op.prefix == "CHECK-NEXT" and match.string.count("\n", match.pos, match.start()) != 1:
            raise _Failure(op, match.pos)
        self.ctx.live_variables.update(match.groupdict(""))
        if self.ctx.negative_matches_stack:
            self.starts.append(match.start())

    def find_prefix_match_for(self, op: CheckOp) -> NoReturn:
        """It is called with any check that found no match."""
        after_labels = self.file.ranges[-1:] if op.name == "LABEL" else []
        raise _Failure(op, [*after_labels, self.file.range][0].start)


def check_output(source: Source, checks: Sequence[CheckOp], output: str) -> Iterator[Diagnostic]:
    """Yield the first failure under each label. Comments and blank lines do not count."""
    lines = map(_squeezed, re.split(r"[\r\n]", without_comments(output)))
    text = "".join(f"{line}\n" for line in lines if line)
    options = Options(source.name, allow_empty=True)
    while checks:
        matcher = _Matcher(options, _Output("<output>", text), checks)  # type: ignore[arg-type]
        matcher.stderr = StringIO()
        try:
            matcher.run()
            return
        except _Failure as failure:
            failed, position = failure.args
        yield _located(source, failed, text, position)
        # The package stops at a failure, so it runs again with the checks under later labels.
        labels = [each for each in checks if each.name == "LABEL"]
        later = [each for each in labels if each.source_line > failed.source_line]
        if failed.name == "LABEL" or not later:
            return
        checks = [*labels[: -len(later)], *checks[checks.index(later[0]) :]]
        options.variables = matcher.ctx.live_variables


def _located(source: Source, check: CheckOp, text: str, position: int) -> Diagnostic:
    start = text.rfind("\n", 0, position) + 1
    shown = "\n".join(text[start:].split("\n", _SHOWN_LINES)[:_SHOWN_LINES]).rstrip()
    note = Note("<output>", text.count("\n", 0, start) + 1, 1, "from here on", shown)
    mismatch = Mismatch(check.source_line, _COMPLAINTS[check.prefix])
    return replace(mismatch.diagnostic(source), notes=(note,))

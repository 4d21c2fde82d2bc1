"""A cursor over MLIR's tokens."""

import re

from eggcrate.frontend.diagnostics import ReadError, Unexpected

# Before Python 3.11.5, a possessive group keeps what its last, failed attempt has read.
# A final choice `(?!)`, here and elsewhere, gives that back.
# Constants can be huge, and a search for one character is many times faster than one for a set.
STRING = r'(?:"0x[^"]*+(?<![\\\s])"|"(?:[^"\\\r\n]++|\\.|(?!))*+")'
NUMBERS = r'(?<=dense)<\[++[^">][^>]*+>(?=\s*:)'
COMMENT = r"//[^\r\n]*+"
BARE_NAME = r"[^\W\d][\w$.]*+"
SUFFIX_NAME = r"(?:[0-9]++|[\w$.-]++)"
GAP = rf"\s*+(?:{COMMENT}\s*+|(?!))*+"
_RESULT = rf"%{SUFFIX_NAME}(?:\s*:\s*\d+)?"
RESULTS = rf"{_RESULT}(?:{GAP},{GAP}{_RESULT}|(?!))*+{GAP}="

_TOKEN = re.compile(
    rf"""{GAP}(
        %{SUFFIX_NAME}(?:\#[0-9]+)? | {BARE_NAME} | [,()\[\]=<>] | ::? | -> | {STRING}
      | 0x[0-9a-fA-F]+ | [0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?
      | [\#!^]{SUFFIX_NAME} | @(?:{BARE_NAME}|{STRING}) | \{{-\# | \#-\}} | . | \Z
    )""",
    re.VERBOSE,
)
_FLAT_ANGLES = re.compile(rf'{NUMBERS}|<[^<>"/(-]*+>')
_ANGLE_PIECE = re.compile(rf"{STRING}|{COMMENT}|->|[<>()\[\]{{}}]")
_INTEGER = re.compile(r"0x[0-9a-fA-F]+|[0-9]+")
_LONGEST_INDENTATION = 1000
_LONGEST_INTEGER = 4000  # Python refuses to convert much longer digit strings.


def is_word(token: str) -> bool:
    return token[:1].isalpha() or token[:1] == "_"


def is_string(token: str) -> bool:
    return len(token) > 1 and token[0] == '"'


def is_value(token: str) -> bool:
    return len(token) > 1 and token[0] == "%"


def is_integer(token: str) -> bool:
    return _INTEGER.fullmatch(token) is not None


class Cursor:
    """Stands on one token, `text[start:end]`. The token is empty at the end of the input."""

    __slots__ = ("end", "limit", "previous_end", "start", "text", "token")

    def __init__(self, text: str, start: int = 0, limit: int | None = None) -> None:
        self.text = text
        self.limit = len(text) if limit is None else limit
        self.token = ""
        self.start = self.end = self.previous_end = start
        self.advance()

    def advance(self) -> str:
        """Step to the next token, and return the one that is left behind."""
        passed = self.token
        self.previous_end = self.end
        match = _TOKEN.match(self.text, self.end, self.limit)
        assert match
        self.token = match[1]
        self.start, self.end = match.span(1)
        return passed

    def seek(self, offset: int) -> None:
        self.end = offset
        self.advance()

    def peek(self) -> str:
        match = _TOKEN.match(self.text, self.end, self.limit)
        assert match
        return match[1]

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.advance()
        return True

    def expect(self, token: str) -> None:
        if self.token != token:
            raise self.expected(f"'{token}'")
        self.advance()

    def integer(self) -> int:
        sign = -1 if self.accept("-") else 1
        if not is_integer(self.token):
            raise self.expected("an integer")
        if len(self.token) > _LONGEST_INTEGER // (2 if "x" in self.token else 1):
            raise ReadError(self.start, "this integer is too long")
        digits = self.advance()
        return sign * int(digits, 16 if "x" in digits else 10)

    @property
    def starts_line(self) -> bool:
        gap = self.text[self.previous_end : self.start]
        return "\n" in gap or "\r" in gap

    def indentation(self, offset: int) -> int:
        """Return that of the line which holds the offset."""
        before = self.text[max(0, offset - _LONGEST_INDENTATION) : offset]
        line = before[max(before.rfind("\n"), before.rfind("\r")) + 1 :].expandtabs()
        return len(line) - len(line.lstrip())

    def expected(self, what: str) -> ReadError:
        found = f"'{self.token[:40]}'" if self.token else "the end of the input"
        is_stray = self.token in ("%", "^", "@")  # No spelling has a sign without a name.
        return (ReadError if is_stray else Unexpected)(
            self.start, f"expected {what}, found {found}"
        )

    def angles_end(self, opening: int) -> int:
        """Return the offset after the `>` that closes the `<` at `opening`."""
        if flat := _FLAT_ANGLES.match(self.text, opening, self.limit):
            return flat.end()
        unclosed: list[str] = []
        for match in _ANGLE_PIECE.finditer(self.text, opening, self.limit):
            piece = self.text[match.start()]
            if piece in "<([{":
                unclosed.append(piece)
            elif piece == ">" and unclosed[-1] == "<":
                unclosed.pop()
                if not unclosed:
                    return match.end()
            elif piece in ")]}":
                # What is left open inside a bracket was a comparison, as in `(d0 <= 4)`.
                while unclosed and unclosed.pop() == "<":
                    pass
                if not unclosed:
                    break
        raise ReadError(opening, "this '<' is never closed")

    def skip_parentheses(self) -> None:
        self.expect("(")
        depth = 1
        while depth:
            if not self.token:
                raise self.expected("')'")
            depth += (self.token == "(") - (self.token == ")")
            self.advance()

    def skip_location(self) -> None:
        if self.token == "loc" and self.peek() == "(":
            self.advance()
            self.skip_parentheses()

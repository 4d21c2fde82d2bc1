"""Takes apart the types of the llvm dialect, inside which its own types have no prefix."""

import re
from collections.abc import Sequence

from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.parser.attributes import LiteralParser, starts_type
from eggcrate.frontend.parser.lexer import STRING

_PREFIX = "!llvm."
_BEFORE_MEMBERS = re.compile(rf"!llvm\.struct<(?:{STRING}, )?(?:packed ?)?(?=\()")
_BEFORE_ELEMENT = re.compile(r"!llvm\.array<[0-9]+ ?x")


def _inner(parser: LiteralParser) -> Type | None:
    """Read one type, or the `...` of a variadic function."""
    if parser.skip_ellipsis():
        return None
    if starts_type(parser.token):
        return parser.type()
    name = parser.advance()
    return Type("other", _PREFIX + name + (parser.angled() if parser.token == "<" else ""))


def _listed(parser: LiteralParser) -> list[Type]:
    return [each for each in parser.enclosed("(", lambda: _inner(parser), ")") if each]


def as_function(stated: Type | None) -> Type | None:
    """Return a function type, which may be spelled `!llvm.func<void (ptr)>`."""
    if stated is None or not stated.text.startswith("!llvm.func<"):
        return stated if stated and stated.kind == "function" else None
    parser = LiteralParser(stated.text, len("!llvm.func<"))
    try:
        result = _inner(parser)
        results = [result] if result and result.text != "!llvm.void" else []
        return literals.function(_listed(parser), results)
    except ReadError:
        return None


def member_type(aggregate: Type, position: Sequence[int]) -> Type | None:
    found: Type | None = aggregate
    for index in position:
        if found and (head := _BEFORE_MEMBERS.match(found.text)):
            members = _listed(LiteralParser(found.text, head.end()))
            found = members[index] if 0 <= index < len(members) else None
        elif found and (head := _BEFORE_ELEMENT.match(found.text)):
            found = _inner(LiteralParser(found.text, head.end()))
        else:
            return None
    return found


def with_flag(value: Type) -> Type:
    return Type("other", f"!llvm.struct<({value.text.removeprefix(_PREFIX)}, i1)>")

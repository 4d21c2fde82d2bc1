"""What each diagnostic code means: the built-in ones, and those of the user's rules."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from eggcrate._render.notebook import as_block
from eggcrate.frontend.diagnostics import UnknownName, suggestion

if TYPE_CHECKING:
    from eggcrate.backend.engine.language.sexpr import Node
    from eggcrate.frontend.source import Source

_SEVERITIES = {
    "error": "an error",
    "warning": "a warning",
    "remark": "a remark",
    "either": "an error where it is certain, and as a warning where it depends on the path",
}


@dataclass(frozen=True, kw_only=True)
class Code:
    """A diagnostic code, explained. As text, it is what `eggcrate explain` prints."""

    name: str
    topic: str
    # "error", "warning", "remark", or "either" if that depends on how certain the fault is.
    severity: str
    at: str
    # The commands that report it.
    by: Sequence[str]
    summary: str
    details: str
    # A diff from a program that has the fault to one that has not.
    example: str = ""
    # If so, it stops the work and cannot be switched off.
    fixed: bool = False

    def _repr_html_(self) -> str:
        return as_block(str(self))

    def __str__(self) -> str:
        from textwrap import fill, indent

        commands = " and ".join(f"`{each}`" for each in self.by)
        where = f"Reported at {self.at} by {commands}, as {_SEVERITIES[self.severity]}."
        paragraphs = [f"{self.name}: {self.summary}", where, self.details]
        texts = [fill(each, 80, break_on_hyphens=False) for each in paragraphs if each]
        if self.example:
            texts += ["For example, this change mends it:", indent(self.example.rstrip(), "  ")]
        if not self.fixed and self.by[0].startswith(("check", "opt")):
            texts.append(f"To allow it on one line:  // eggcrate: disable {self.name}")
        return "\n\n".join(texts) + "\n"


@cache
def built_in_codes() -> dict[str, Code]:
    import tomllib

    entries = tomllib.loads(Path(__file__).with_name("codes.toml").read_text("utf-8"))
    return {n: Code(name=n, **e | {"by": tuple(e["by"])}) for n, e in entries.items()}


def all_codes(rules: Sequence[object]) -> dict[str, Code]:
    """Return the built-in codes, and then those that only the rules report."""
    from eggcrate._config.rule_files import rule_sources

    own = _codes_of_rules(rule_sources(rules))
    return built_in_codes() | {name: own[name] for name in own if name not in built_in_codes()}


def _codes_of_rules(rule_files: Sequence["Source"]) -> dict[str, Code]:
    """The comment above the first rule that reports a code explains it."""
    from eggcrate.backend.engine.language.sexpr import RuleError, read_nodes

    found: dict[str, Code] = {}
    rules: list[Node] = []
    for file in rule_files:
        with suppress(RuleError):  # Whoever loads the file reports that.
            rules += read_nodes(file)
    for rule in rules:
        for severity, name in _findings(rule):
            if name in found:
                if found[name].severity != severity:
                    found[name] = replace(found[name], severity="either")
                continue
            place = f"{rule.source.name}:{rule.source.place(rule.offset)[0]}"
            found[name] = Code(
                name=name,
                topic="Your rules",
                severity=severity,
                at="the operation",
                by=("check",),
                summary=rule.comment or "The rule that reports it has no comment above it.",
                details=f"It is reported by the rule at {place}.",
            )
    return found


def _findings(node: "Node") -> Iterator[tuple[str, str]]:
    if (
        node.head in ("error", "warning", "remark")
        and node.items[2:]
        and node.items[2].text[:1] == '"'
    ):
        yield node.head, node.items[2].contents
    for item in node.items:
        yield from _findings(item)


def unknown_code(name: str, known: Sequence[str]) -> UnknownName:
    hint = suggestion(name, known) or "; `eggcrate explain` lists them"
    return UnknownName(f"unknown code '{name}'{hint}")

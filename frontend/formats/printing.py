"""What directives print into: the words of one operation, and the gaps between them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.lexer import BARE_NAME

# Stands for the dictionary, which holds the attributes that no other directive has printed.
DICTIONARY = "\0"


class Unprintable(ValueError):
    """A directive lacks what it prints, or can only be read. It may name a missing attribute."""


@dataclass
class Printer:
    """Directives take names, types and attributes away as they print them."""

    names: dict[str, list[str]]
    types: dict[str, list[Type]]
    attributes: dict[str, Attribute]
    words: list[str] = field(default_factory=list)
    # Counts what has been printed besides literals. An optional group without any is left out.
    contents: int = 0

    def emit(self, items: Sequence[str]) -> None:
        self.words.append(", ".join(items))
        self.contents += len(items)

    def attempt(self, print_group: Callable[["Printer"], None], is_optional: bool) -> bool:
        """Print a group if all of it can be printed, and otherwise nothing."""
        trial = Printer(dict(self.names), dict(self.types), dict(self.attributes))
        try:
            print_group(trial)
        except Unprintable:
            return False
        if is_optional and not trial.contents:
            return False
        self.names, self.types, self.attributes = trial.names, trial.types, trial.attributes
        self.words += trial.words
        self.contents += trial.contents
        return True

    def text(self) -> str:
        text, previous = "", "name"
        for word in self.words:
            if word.endswith(DICTIONARY):
                word = (word[:-1] + print_dictionary(self.attributes)) * bool(self.attributes)
                self.attributes = {}
            if word:
                text += " " * _has_gap(previous, word) + word
                previous = word
        return text


def print_dictionary(attributes: Mapping[str, Attribute]) -> str:
    def entry(name: str, value: Attribute) -> str:
        key = name if re.fullmatch(BARE_NAME, name, re.ASCII) else f'"{name}"'
        is_unit = value.text == literals.UNIT.text
        return key if is_unit else f"{key} = {literals.as_source(value.text)}"

    return f"{{{', '.join(entry(*item) for item in attributes.items())}}}"


def _has_gap(previous: str, word: str) -> bool:
    if previous in ("(", "[", "<") or word in (")", "]", ",", ">") or word[0] == "<":
        return False
    if word == "(":
        return not previous[-1].isalnum()
    return word != "[" or previous[0] != "%"

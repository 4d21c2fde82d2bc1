"""Reads the words of a command line, and makes the options for an input from them."""

import argparse
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from eggcrate._cli.grammar import grammar
from eggcrate._cli.terminal import UsageError
from eggcrate._flags import stated_options
from eggcrate._options import Options


def parse_arguments(words: Sequence[str] | None) -> argparse.Namespace:
    arguments, unknown = grammar().parse_known_args(words)
    parser = vars(arguments).pop("parser")
    if unknown:
        from difflib import get_close_matches

        flag = next((word for word in unknown if word.startswith("-")), unknown[0])
        near = get_close_matches(flag.partition("=")[0], parser._option_string_actions, 1, 0.75)
        parser.error(
            f"unrecognized argument {flag}" + "".join(f"; did you mean {f}?" for f in near)
        )
    return arguments


def options_for(arguments: Namespace, file: str | None) -> Options:
    """Return the options for one input. Its own project comes before that of the current folder."""
    from eggcrate._project import find_configuration

    try:
        options = Options(
            rules=arguments.rules,
            dialects=arguments.dialect,
            semantics=getattr(arguments, "semantics", ()),
            **stated_options(arguments),
        )
    except ValueError as error:
        raise UsageError(error) from None
    if arguments.no_config or file is None:
        return options.with_project(arguments.config) if arguments.config else options
    return options.with_project(arguments.config or find_configuration(Path(file).parent) or ".")

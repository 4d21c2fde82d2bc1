"""Reads the words of a command line, and makes the options for an input from them."""

from argparse import Namespace
from collections.abc import Sequence

from eggcrate._cli.parser import Parser, grammar
from eggcrate._cli.terminal import USAGE, UsageError
from eggcrate._config.flags import stated_options, with_two_dashes
from eggcrate._config.options import Options, configured
from eggcrate.frontend.diagnostics import suggestion

# The lists of words that may go on after a flag, where argparse has ended them.
_LISTS = ("files", "paths", "words")
_NEARLY = 0.75


def parse_arguments(words: Sequence[str]) -> Namespace:
    parser = grammar(only=next(iter(words), None))
    if not words:
        parser.exit(USAGE, parser.format_help())
    if words[0] not in parser.commands and not words[0].startswith("-"):
        hint = suggestion(words[0], [*parser.commands, "--help"])
        hint = hint or "; one comes first, as in `eggcrate check FILE`"
        parser.error(f"'{words[0]}' is no command{hint}")
    words = with_two_dashes(words, parser.commands.get(words[0], parser))
    arguments, rest = parser.parse_known_args(words)
    command = parser.commands[arguments.command]
    flags = [word for word in rest if word.startswith("-") and word != "-"]
    if flags:
        command.error(f"unrecognized argument {flags[0]}{_hint(flags[0], command)}")
    if name := next((name for name in _LISTS if name in arguments), None):
        setattr(arguments, name, [*getattr(arguments, name), *rest])
    elif rest:
        command.error(f"unrecognized argument {rest[0]}{_surplus_hint(arguments, rest)}")
    return arguments


def _hint(word: str, command: Parser) -> str:
    from difflib import get_close_matches

    flag = f"--{word.partition('=')[0].lstrip('-')}"
    if takers := [name for name, each in grammar().commands.items() if word in each.flags]:
        return f"; it belongs to {', '.join(takers)}"
    near = get_close_matches(flag, command.flags, 1, _NEARLY)
    near += (f for f in command.flags if f.startswith(flag) or flag.endswith(f[1:]))
    return f"; did you mean {near[0]}?" if near else ""


def _surplus_hint(arguments: Namespace, rest: Sequence[str]) -> str:
    if arguments.command == "query":
        return f"; a pattern is one word, in quotes, and picks rows: '(space {rest[0]} s)'"
    if getattr(arguments, "arguments", None):
        return "; the numbers of --arguments are one word, in quotes"
    return ""


def flagged_options(arguments: Namespace) -> Options:
    try:
        return Options(
            rules=arguments.rules,
            dialects=arguments.dialect,
            semantics=getattr(arguments, "semantics", ()),
            **stated_options(arguments),
        )
    except ValueError as error:
        raise UsageError(error) from None


def options_for(arguments: Namespace, file: str | None) -> Options:
    return configured(flagged_options(arguments), arguments.config or not arguments.no_config, file)


def jobs_of(arguments: Namespace) -> int | None:
    """Only the times of this process can be shown."""
    jobs: int | None = arguments.jobs
    return 1 if arguments.timing else jobs

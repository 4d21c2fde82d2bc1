"""The commands, their flags and their help."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from eggcrate._config.defaults import (
    GRAPHS,
    USUAL_INPUTS,
    USUAL_PROGRAMS,
    USUAL_SOLVER_WORK,
    USUAL_STEPS,
)
from eggcrate._config.flags import add_passes, add_shared_options, add_switches
from eggcrate._render.text import printable

_FILE_HELP = "MLIR text, or - for standard input"
_EPILOG = """\
Start with `eggcrate check FILE`. Each command has its own --help.
Exit status: 0 clean, 1 errors in the input, 2 wrong usage."""


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # Abbreviations would stop working when a later release adds a flag.
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(allow_abbrev=False, formatter_class=formatter, **settings)
        self.commands: dict[str, Parser] = {}

    @property
    def flags(self) -> list[str]:
        return list(self._option_string_actions)

    def error(self, message: str) -> NoReturn:
        """The whole usage would bury the message."""
        self.exit(2, f"{self.prog}: error: {printable(message)}\nSee `{self.prog} --help`.\n")

    def switch(self, flag: str, help: str) -> None:
        self.add_argument(flag, action="store_true", help=help)

    def count(self, *flags: str, help: str, default: int | None = None) -> None:
        self.add_argument(*flags, type=_positive, default=default, metavar="N", help=help)

    def formats(self, *others: str) -> None:
        choices = ["text", *others]
        self.add_argument("--format", choices=choices, default="text", help="default: text")

    def output(self, name: str, help: str, default: str | None = None) -> None:
        self.add_argument("-o", dest="output", metavar=name, default=default, help=help)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: Any, **more: Any) -> None:
        from importlib.metadata import version

        print(f"eggcrate {version('eggcrate')}")
        parser.exit()


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("expected a number from 1 up")
    return int(text)


def _numbers(text: str) -> list[Any]:
    from eggcrate.oracle.arguments import parse_arguments

    try:
        return parse_arguments(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(
            f"expected numbers, such as '3 -1.5 1,2,3 2x2:1,2,3,4', and not '{error}'"
        ) from None


def _add_reporting(parser: Parser) -> None:
    parser.switch("--remarks", "show each remark, and have --saturate make some")
    parser.switch("--verify-diagnostics", "hold the diagnostics against expected-error comments")
    # As an optional value, the mode would swallow a FILE that follows the flag.
    for mode, value, help in (
        ("all", True, "the same"),
        ("only-expected", "only-expected", "the same, but pass over those that are not expected"),
    ):
        parser.add_argument(
            f"--verify-diagnostics={mode}",
            dest="verify_diagnostics",
            action="store_const",
            const=value,
            help=help,
        )


def _add_semantics(parser: Parser, more: str = "") -> None:
    parser.add_argument(
        "--semantics",
        action="append",
        default=[],
        metavar="FILE.py",
        help=f"run this Python file, which gives operations a meaning{more}; repeatable",
    )


def _check(parser: Parser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=f"a folder, {_FILE_HELP}")
    parser.count("--jobs", "-j", help="check N files at a time (default: one on each core)")
    parser.formats("json", "sarif")
    parser.switch("--deny-warnings", "exit with 1 on a warning")
    parser.switch("--force-exclude", "also skip an excluded file that is named here")
    baseline = parser.add_mutually_exclusive_group()
    baseline.add_argument("--baseline", metavar="FILE", help="report only what this does not list")
    baseline.add_argument("--no-baseline", action="store_true", help="report accepted findings too")
    baseline.add_argument("--write-baseline", metavar="FILE", help="accept the present findings")
    _add_reporting(parser)
    add_switches(parser)


def _opt(parser: Parser) -> None:
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help=f"{_FILE_HELP}, which is the default"
    )
    parser.output("OUT", "write to this file, which may be FILE", "-")
    parser.formats("json")
    _add_reporting(parser)
    add_passes(parser)
    add_switches(parser)


def _query(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help=_FILE_HELP)
    parser.add_argument("relation", metavar="QUERY", help="a relation, or a pattern in parentheses")
    parser.switch("--lines", "add the line of each value to JSON and CSV")
    parser.formats("json", "csv")


def _why(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help=_FILE_HELP)
    parser.add_argument("relation", metavar="RELATION", help="or =, a rule, or a diagnostic's code")
    parser.add_argument(
        "words",
        nargs="*",
        metavar="ARG",
        help="the row's first cells: a name, a line, a term, or _ for any",
    )
    parser.switch("--rule", "RELATION is a rule, even if a relation has that name")
    parser.switch("--full", "show every step, private ones too")
    parser.formats("json")


def _report(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help=_FILE_HELP)
    parser.output("OUT.html", "write to this file")
    add_switches(parser)


def _graph(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help=_FILE_HELP)
    parser.add_argument("kind", choices=GRAPHS, help="of tile values, or of --saturate")
    parser.output("OUT", "write to this file", "-")
    parser.add_argument("--function", metavar="NAME", help="draw only this one")


def _explain(parser: Parser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="without one, all are listed")
    parser.formats("json", "markdown")


def _relations(parser: Parser) -> None:
    parser.add_argument(
        "of",
        nargs="?",
        metavar="NAME",
        help="a relation, dialect or operation; for a module's exports, NAME/",
    )
    parser.formats("json", "markdown")


def _run(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help=_FILE_HELP)
    parser.add_argument(
        "--entry", metavar="NAME", help="by default the one public function, or main"
    )
    parser.add_argument(
        "--arguments",
        type=_numbers,
        default=[],
        metavar="'X...'",
        help="a number for each parameter; a list such as 1,2,3 is repeated to fill a shape, "
        "which may precede it, as in 2x3:1,2,3; @name=1,2 sets a global",
    )
    parser.count("--vscale", default=1, help="the factor of scalable vectors (default: 1)")
    parser.count(
        "--steps", default=USUAL_STEPS, help=f"stop after N operations (default: {USUAL_STEPS:,})"
    )
    parser.count("--part", help="run only this part of a split file, or this dump of a log")
    parser.switch("--show-memory", "print the memref arguments and mutable globals in the end")
    parser.switch("--fastmath-poison", "make poison of what fastmath flags leave open")
    parser.switch("--deny-warnings", "exit with 1 on a warning, such as a leak or printed poison")
    _add_semantics(parser)
    add_switches(parser)


def _compare(parser: Parser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="the program before and after, or one log of passes, or a folder of dumps",
    )
    for flag, default, what in (
        ("--inputs", USUAL_INPUTS, "try N inputs on"),
        ("--steps", USUAL_STEPS, "interpret about N operations for"),
        ("--solver-work", USUAL_SOLVER_WORK, "give z3 N units of work for"),
    ):
        parser.count(flag, default=default, help=f"{what} each function (default: {default:,})")
    parser.switch("--no-solver", "only test")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="pick other inputs (default: 0)"
    )
    parser.switch("--deny-unknown", "exit with 1 if a function could not be compared")
    parser.formats("json")
    _add_semantics(parser)


def _test(parser: Parser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a folder, a module, a rule file or a test"
    )
    parser.count("--jobs", "-j", help="run N tests at a time (default: one on each core)")
    parser.switch("--deny-warnings", "fail if a rule never fired")
    add_switches(parser)


def _soundness(parser: Parser) -> None:
    parser.count("--programs", help=f"try so many (default: {USUAL_PROGRAMS})")
    parser.count("--seconds", help="stop searching after so long")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="pick other programs (default: 0)"
    )
    parser.count("--jobs", "-j", help="try N batches at a time (default: one on each core)")
    parser.switch("--coverage", "show what was exercised how often")
    parser.switch("--deny-warnings", "fail if a rule was never exercised")
    parser.formats("json")
    _add_semantics(parser, ", or read a .mlir file of functions that rewrites call")


def _import_dialect(parser: Parser) -> None:
    parser.add_argument("file", metavar="JSON", help="the output of llvm-tblgen --dump-json, or -")
    parser.output("OUT.toml", "the dialect file; the rules go to OUT.egg")
    parser.add_argument("--name", help="the dialect to take, if the dump has several")
    parser.switch("--force", "replace files that are there")
    parser.set_defaults(color="auto", timing=False)


def _lsp(parser: Parser) -> None:
    parser.switch("--stdio", "changes nothing; some editors pass it")
    add_switches(parser)


class _Command(NamedTuple):
    add_own_flags: Callable[[Parser], None]
    summary: str
    usage: str
    examples: Sequence[str]


_COMMANDS = {
    "check": _Command(
        _check,
        "report conflicts and faults",
        "FILE... [options]",
        ["kernel.mlir", "tests --split-input-file --format sarif"],
    ),
    "opt": _Command(
        _opt,
        "run passes, and keep all other text as it is",
        "[FILE] PASS... [options]",
        [
            "model.mlir --repair-memory-spaces --bufferize --insert-deallocs",
            "sme.mlir --allocate-tiles --lower-tiles -o lowered.mlir",
        ],
    ),
    "query": _Command(
        _query,
        "print the rows of a relation, or the matches of a pattern",
        "FILE QUERY [options]",
        ["model.mlir space", "model.mlir '(space v \"1\") (not (pinned v _))'"],
    ),
    "why": _Command(
        _why,
        "show how a fact was derived, or why a rule did not apply",
        "FILE RELATION [ARG...] [options]\n       eggcrate why FILE RULE [VALUE] [options]",
        [
            "model.mlir space %tile",
            "kernel.mlir use-after-free 12",
            "kernel.mlir = %r '(arith.shli %x (int 3))'",
            "kernel.mlir scale-twice %r --rules mine.egg",
        ],
    ),
    "report": _Command(
        _report,
        "write one HTML page of the source, facts and pictures",
        "FILE -o OUT.html [options]",
        ["kernel.mlir -o report.html"],
    ),
    "graph": _Command(
        _graph,
        "write the interference graph or the e-graph as DOT",
        "FILE KIND [options]",
        ["sme.mlir interference | dot -Tsvg -o tiles.svg"],
    ),
    "explain": _Command(
        _explain,
        "say what a diagnostic code means, and how to mend it",
        "[CODE] [options]",
        ["async-race"],
    ),
    "relations": _Command(
        _relations,
        "list the relations that queries and rules can name",
        "[NAME] [options]",
        ["scf.for", "core/"],
    ),
    "run": _Command(
        _run,
        "interpret a program, and report its first fault",
        "FILE [options]",
        ["kernel.mlir --entry scale --arguments '2.5 1,2,3'"],
    ),
    "compare": _Command(
        _compare,
        "check that a pass has kept what each function does",
        "BEFORE AFTER [options]\n       eggcrate compare LOG [options]",
        ["kernel.mlir canonicalized.mlir", "passes.log --format json"],
    ),
    "test": _Command(
        _test, "run the annotated MLIR beside rule files", "PATH... [options]", ["mine.egg"]
    ),
    "soundness": _Command(
        _soundness,
        "search for a program on which the rules are wrong",
        "[options]",
        ["--rules mine.egg --seconds 60"],
    ),
    "import-dialect": _Command(
        _import_dialect,
        "write a dialect file and starter rules from TableGen",
        "JSON [options]",
        ["my.json -o my.toml"],
    ),
    "lsp": _Command(
        _lsp, "serve an editor, as a language server", "[options]", ["--rules mine.egg"]
    ),
}


def grammar(only: str | None = None) -> Parser:
    """A command that is named needs no parser for the others, and so starts sooner."""
    parser = Parser(
        prog="eggcrate",
        description="A rule engine for MLIR: write rules, query their facts, test their soundness.",
        epilog=_EPILOG,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (add_own_flags, summary, usage, examples) in _COMMANDS.items():
        if only in _COMMANDS and name != only:
            continue
        command = parser.commands[name] = commands.add_parser(
            name,
            help=summary,
            usage=f"eggcrate {name} {usage}",
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog="examples:" + "".join(f"\n  eggcrate {name} {each}" for each in examples),
        )
        add_own_flags(command)
        if name != "import-dialect":
            add_shared_options(command)
    return parser

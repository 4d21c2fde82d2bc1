"""The grammar of the command line."""

import argparse
from typing import Any, NoReturn

from eggcrate._display.text import printable
from eggcrate._flags import add_passes, add_shared_options, add_switches
from eggcrate._pictures import GRAPHS
from eggcrate._semantics import USUAL_STEPS

_REMARKS_HELP = "show each remark, not their number"
_VERIFY_HELP = "hold the diagnostics against the expected-error comments"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """The whole usage would bury the message."""
        self.exit(2, f"{self.prog}: error: {printable(message)}\nSee `{self.prog} --help`.\n")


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
    def number(word: str) -> int | float:
        word = {"true": "1", "false": "0"}.get(word, word)
        return int(word) if word.lstrip("-").isdecimal() else float(word)

    try:
        lists = ([number(each) for each in word.split(",")] for word in text.split())
        return [each if each[1:] else each[0] for each in lists]
    except ValueError:
        raise argparse.ArgumentTypeError("expected numbers, such as '3 -1.5 1,2,3'") from None


def grammar() -> argparse.ArgumentParser:
    # Abbreviations would stop working when a later release adds a flag.
    parser = _Parser(
        prog="eggcrate",
        description="Infers where the values of an MLIR program live, and explains what conflicts.",
        epilog="Exit status: 0 clean, 1 errors in the input, 2 wrong usage.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        made = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        made.set_defaults(parser=made)
        return made

    file_help = "MLIR text, or - for standard input"
    check = command("check", "report conflicts and faults")
    check.add_argument("files", nargs="+", metavar="FILE", help=f"a folder, {file_help}")
    check.add_argument("--jobs", "-j", type=_positive, metavar="N", help="check N files at a time")
    check.add_argument("--format", choices=["text", "json", "sarif"], default="text")
    check.add_argument("--deny-warnings", action="store_true", help="exit with 1 on a warning")
    check.add_argument("--remarks", action="store_true", help=_REMARKS_HELP)
    check.add_argument("--verify-diagnostics", action="store_true", help=_VERIFY_HELP)

    query = command("query", "print the rows of a relation, or the matches of a pattern")
    query.add_argument("file", metavar="FILE", help=file_help)
    query.add_argument(
        "relation",
        metavar="QUERY",
        help="a relation such as space, or a pattern: '(space v \"1\")'",
    )
    query.add_argument("--lines", action="store_true", help="add values' lines to JSON and CSV")
    query.add_argument("--format", choices=["text", "json", "csv"], default="text")

    why = command("why", "show how a fact was derived")
    why.add_argument("file", metavar="FILE", help=file_help)
    why.add_argument("relation", metavar="RELATION", help="space, queue, error, or any other")
    why.add_argument(
        "words", nargs="*", metavar="ARG", help="the row's first cells, such as @f/%%r; _ is any"
    )
    why.add_argument("--full", action="store_true", help="show every step, private ones too")
    why.add_argument("--format", choices=["text", "json"], default="text")

    listing = command("relations", "list the relations that queries and rules can name")
    listing.add_argument(
        "of", nargs="?", metavar="NAME", help="list the tables of this dialect or operation"
    )
    listing.add_argument("--format", choices=["text", "json", "markdown"], default="text")

    explain = command("explain", "say what a diagnostic code means, and how to mend it")
    explain.add_argument("code", nargs="?", metavar="CODE", help="without one, all are listed")
    explain.add_argument("--format", choices=["text", "json", "markdown"], default="text")

    test = command("test", "run the annotated MLIR beside rule files")
    test.add_argument("paths", nargs="+", metavar="PATH", help="a folder, a rule file or a test")
    test.add_argument("--deny-warnings", action="store_true", help="fail if a rule never fired")

    run = command("run", "interpret a program, and report its first fault")
    run.add_argument("file", metavar="FILE", help=file_help)
    run.add_argument("--entry", metavar="NAME", help="by default main, or the one public function")
    run.add_argument(
        "--arguments",
        type=_numbers,
        default=[],
        metavar="'X...'",
        help="numbers; 1,2,3 fills a shape",
    )
    run.add_argument("--vscale", type=_positive, default=1, metavar="N", help="of scalable vectors")
    run.add_argument("--steps", type=_positive, default=USUAL_STEPS, metavar="N", help="the limit")
    run.add_argument("--deny-warnings", action="store_true", help="exit with 1 on a leak")

    sound = command("soundness", "search for a program on which the rules are wrong")
    sound.add_argument("--programs", type=_positive, metavar="N", help="try so many (default: 300)")
    sound.add_argument(
        "--seconds", type=_positive, metavar="N", help="stop searching after so long"
    )
    sound.add_argument(
        "--seed", type=int, default=0, metavar="N", help="other programs (default: 0)"
    )
    sound.add_argument("--coverage", action="store_true", help="show what was exercised how often")
    sound.add_argument("--deny-warnings", action="store_true", help="fail on an unexercised rule")
    sound.add_argument("--format", choices=["text", "json"], default="text")
    for each in (run, sound):
        each.add_argument(
            "--semantics",
            action="append",
            default=[],
            metavar="FILE.py",
            help="run this Python file, which gives operations a meaning; repeatable",
        )

    opt = command("opt", "run passes in the order given, and keep all other text as it is")
    opt.add_argument("file", metavar="FILE", help=file_help)
    opt.add_argument("-o", dest="output", metavar="OUT", default="-", help="write to this file")
    opt.add_argument("--verify-diagnostics", action="store_true", help=_VERIFY_HELP)
    opt.add_argument("--remarks", action="store_true", help=_REMARKS_HELP)
    add_passes(opt)

    report = command("report", "write one HTML page of the source, its facts and pictures")
    report.add_argument("file", metavar="FILE", help=file_help)
    report.add_argument("-o", dest="output", metavar="OUT.html", help="write to this file")

    graph = command("graph", "write the interference graph of tiles, or the e-graph, as DOT")
    graph.add_argument("file", metavar="FILE", help=file_help)
    graph.add_argument("kind", choices=GRAPHS)
    graph.add_argument("-o", dest="output", metavar="OUT", default="-", help="write to this file")
    graph.add_argument("--function", metavar="NAME", help="draw only this one")

    importer = command("import-dialect", "write a dialect file and starter rules from TableGen")
    importer.add_argument(
        "file", metavar="JSON", help="the output of llvm-tblgen --dump-json, or -"
    )
    importer.add_argument(
        "-o", dest="output", metavar="OUT.toml", help="the dialect file; the rules go to OUT.egg"
    )
    importer.add_argument("--name", help="the dialect to take, if the dump has several")
    importer.add_argument("--force", action="store_true", help="replace files that are there")
    importer.set_defaults(color="auto", timing=False)

    for each in (check, run, opt, report):
        add_switches(each)
    for each in (check, query, why, listing, explain, test, run, sound, opt, report, graph):
        add_shared_options(each)
    return parser

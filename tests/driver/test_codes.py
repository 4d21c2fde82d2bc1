"""Every code is explained, and the explanations are true.

Run this file to write docs/diagnostics.md.
"""

import ast
import re
from functools import cache

import pytest
from support import ROOT, command

import eggcrate
from eggcrate._cli.arguments import parse_arguments
from eggcrate._config.flags import stated_options
from eggcrate.backend.engine.language.sexpr import read_nodes
from eggcrate.frontend.source import Source

CODES = {code.name: code for code in eggcrate.codes()}
PAGE = ROOT / "docs/diagnostics.md"
SEVERITIES = ("error", "warning", "remark")


def name_of(node):
    return getattr(node, "id", getattr(node, "attr", ""))


def codes_in_python(texts):
    """Yield the strings that are given to a parameter `code`, or kept under that name."""
    nodes = [node for text in texts for node in ast.walk(ast.parse(text))]
    places = {"Diagnostic": 4, "Fault": 0}
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and node.name != "__init__":
            names = [ast.unparse(each) for each in node.args.args if each.arg != "self"]
            if "code: str" in names:
                places[node.name] = names.index("code: str")
    for node in nodes:
        given = []
        if isinstance(node, ast.Assign):
            given = [node.value] * (name_of(node.targets[0]).lower().rpartition("_")[2] == "code")
        elif isinstance(node, ast.Call):
            place = places.get(name_of(node.func))
            given = [each.value for each in node.keywords if each.arg == "code"]
            given += [] if place is None else node.args[place : place + 1]
        for value in given:
            for each in (value.body, value.orelse) if isinstance(value, ast.IfExp) else [value]:
                if isinstance(each, ast.Constant) and isinstance(each.value, str):
                    yield each.value


def codes_in_rules(texts):
    """Yield the codes of findings, also those that reach one through columns of other tables."""

    def lists(node):
        return [node, *(each for item in node.items if item.items for each in lists(item))]

    rules = [lists(rule) for text in texts for rule in read_nodes(Source("", text))]
    columns = {(severity, 2) for severity in SEVERITIES}
    cells = [
        [(node.head, n, item.text) for node in rule for n, item in enumerate(node.items) if n]
        for rule in rules
    ]
    while True:
        found = [{text for *column, text in rule if tuple(column) in columns} for rule in cells]
        feeding = {
            (head, n)
            for rule, texts in zip(cells, found, strict=True)
            for head, n, text in rule
            if text in texts and re.fullmatch("[a-z][\\w-]*", text) and re.match("[a-z]", head)
        }
        if feeding <= columns:
            return {text.strip('"') for texts in found for text in texts if text[:1] == '"'}
        columns |= feeding


def test_every_code_is_explained():
    folders = ("frontend", "backend", "oracle", "driver")
    python = [path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.py")]
    rules = [path.read_text() for path in (ROOT / "rules").rglob("*.egg")]
    reported = {*codes_in_python(python), *codes_in_rules(rules)}
    assert reported - set(CODES) == set(), "explain these in driver/codes.toml"
    assert [name for name in CODES if f'"{name}"' not in "".join(python + rules)] == []


def test_the_search_for_codes_sees_through_helpers():
    python = """
def complain(op, code: str): ...
complain(op, "one" if late else "two")
class Bad(ReadError):
    code = "three"
"""
    rules = """
(rule ((leaks o)) ((warning o "one" "a message") (fault o "a text" "two")))
(rule ((fault o text c)) ((error o c text)))
"""
    assert set(codes_in_python([python])) == {"one", "two", "three"}
    assert codes_in_rules([rules]) == {"one", "two"}


def programs(code):
    lines = code.example.splitlines(True)
    return ["".join(line[2:] for line in lines if line[0] != left_out) for left_out in "+-"]


@cache
def checked():
    """Check all programs in one run, which is much quicker."""
    texts = [text for code in CODES.values() if "check" in code.by for text in programs(code)]
    owners = [text for text in texts for _ in range(text.count("\n") + 1)]
    found = eggcrate.check("// -----\n".join(texts), eggcrate.Options(split_input_file=True))
    return {text: [d for d in found if owners[d.line - 1] is text] for text in texts}


def reported_by(words, text):
    if words == "check":
        return checked()[text]
    flags = parse_arguments([*words.split(), "-"])
    options = eggcrate.Options(**stated_options(flags))
    try:
        if flags.command == "opt":
            return eggcrate.opt(text, flags.passes, options).diagnostics
        if flags.command == "run":
            return eggcrate.run(text, [1.0] * text.partition("\n")[0].count("%")).diagnostics
        return eggcrate.check(text, options, verify_diagnostics=flags.verify_diagnostics)
    except eggcrate.InputError as error:
        return error.diagnostics


@pytest.mark.parametrize("name", [name for name, code in CODES.items() if code.example])
def test_an_example_has_the_fault_and_its_change_mends_it(name):
    code = CODES[name]
    faulty, mended = programs(code)
    for words in (each for each in code.by if each != "test"):
        severities = {d.severity for d in reported_by(words, faulty) if d.code == name}
        assert severities, words
        assert severities <= (
            {"error", "warning"} if code.severity == "either" else {code.severity}
        )
        assert eggcrate.render(reported_by(words, mended)) == "", words


def test_a_users_code_is_explained_by_the_comment_on_its_rule():
    done = command("explain", "[npu-escape]", "--rules", "examples/tutorial/escape.egg")
    assert done.stdout.startswith(b"npu-escape: Nothing in space 2 may be returned")
    assert b"examples/tutorial/escape.egg:2" in done.stdout


def test_a_misspelt_code():
    done = command("explain", "use-after-fre")
    assert done.returncode == 2
    assert b"did you mean 'use-after-free'?" in done.stderr


def page():
    introduction = PAGE.read_text().partition("\n## ")[0]
    return f"{introduction}\n{command('explain', '--no-config', '--format', 'markdown').stdout.decode()}"


def test_the_page_is_what_the_command_lists():
    assert PAGE.read_text() == page(), "run make docs"


if __name__ == "__main__":
    PAGE.write_text(page())

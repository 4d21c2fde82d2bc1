"""Runs the examples in the README and in docs/."""

import doctest
import re

import pytest
from support import ROOT
from support.commands import process, shell

import eggcrate

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    found = [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(
            re.findall(f"```{language}\n(.*?)```", page.read_text(), re.S)
        )
    ]
    assert found
    return found


@pytest.mark.parametrize("block", blocks("console"))
def test_commands_print_what_the_docs_show(block):
    for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
        line, _, shown = example.partition("\n")
        assert shell(line, merges=True).stdout.decode() == shown


@pytest.mark.parametrize("block", blocks("pycon"))
def test_python_examples(block, monkeypatch):
    monkeypatch.chdir(ROOT)
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(block, {}, "docs", "", 0)
    )
    assert (result.failed, result.attempted > 0) == (0, True)


@pytest.mark.parametrize("block", blocks("python"))
def test_the_tests_that_the_docs_show(block, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(block, names)
    tests = [each for name, each in names.items() if name.startswith("test_")]
    assert tests
    for each in tests:
        each()


@pytest.mark.parametrize("block", blocks("mlir"))
def test_mlir_examples_are_clean(block):
    assert eggcrate.check(block) == []


@pytest.mark.parametrize("block", blocks("lisp"))
def test_rule_examples_load(block, tmp_path):
    (tmp_path / "example.egg").write_text(block)
    assert eggcrate.check("", eggcrate.Options(rules=[tmp_path / "example.egg"])) == []


def test_the_reference_is_what_the_command_lists():
    listed = shell("eggcrate relations --no-config --format markdown").stdout.decode()
    assert "`(space value space)`" in listed
    assert (ROOT / "docs/relations.md").read_text().endswith(f"\n\n{listed}"), "run make docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    def leads_somewhere(file, anchor):
        target = page.parent / file if file else page
        if not anchor:
            return target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
        return anchor in (re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings)

    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text())
    assert [link for link in links if not leads_somewhere(*link)] == []


def test_what_the_readme_offers_to_try_works(tmp_path):
    lines = re.findall(r"^\| `(eggcrate [^`]*)`", PAGES[0].read_text(), re.M)
    assert lines
    done = shell(" && ".join(lines).replace("report.html", str(tmp_path / "report.html")))
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"^\| \[.*\]\(docs/(.*\.md)\)", PAGES[0].read_text(), re.M))
    assert listed == {page.name for page in PAGES[1:]}


def test_the_demo_shows_the_main_job():
    done = process("sh", "examples/demo.sh", merges=True)
    assert done.returncode == 0
    for words in (
        "@halves/%half",
        "to blame: the rule 'quotient'",
        "[space-conflict]",
        "gpu.dealloc %device queue %q",
        "[tile-spill]",
        "tile_id = 16",
    ):
        assert words in done.stdout.decode()

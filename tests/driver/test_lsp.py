"""`eggcrate lsp`, as an editor sees it."""

import random
from pathlib import Path
from urllib.request import url2pathname

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcMethodNotFound
from support import ROOT
from support.editor import Editor

import eggcrate
from eggcrate._lsp.messages import Setup
from eggcrate._lsp.programs import ProgramFile
from eggcrate.frontend.source import Source

SPACES = (ROOT / "examples/spaces.mlir").read_text()
BUFFERS = """\
#row = affine_map<(i) -> (i + 1)>
func.func private @use(memref<4xf32>)
func.func @f(%c: i1) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc() : memref<4xf32>
  scf.for %i = %c0 to %c3 step %c1 {
    %next = affine.apply #row(%i)
    memref.store %zero, %m[%next] : memref<4xf32>
  }
  func.call @use(%m) : (memref<4xf32>) -> ()
  memref.dealloc %m : memref<4xf32>
  cf.br ^end
^end:
  return
}
"""
LEAK = """\
func.func @other() {
  %kept = memref.alloc() : memref<2xf32>
  return
}
func.func @f() {
  %m = memref.alloc() : memref<4xf32>  // é😀
  return
}
"""
RULES = """\
; An index that is small. <b>Not bold</b>.
(relation small (Value))
(rule ((constant v n) (< n 2)) ((small v)))
(rule ((small v) (result o _ v)) ((warning o "tiny" "a tiny constant")))
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("editor"))
    yield editor
    assert editor.end() == 0


@pytest.fixture
def edit(server, tmp_path):
    yield lambda text, name="é f.mlir": server.open(tmp_path / name, text)
    while server.files:
        server.files.pop().close()


@pytest.fixture
def project(tmp_path):
    (tmp_path / "eggcrate.toml").write_text('rules = ["mine.egg"]\n')
    (tmp_path / "mine.egg").write_text(RULES)


def test_diagnostics_have_their_notes_and_follow_the_edits(edit):
    file = edit(SPACES)
    (found,) = file.diagnostics()
    assert (found.code, found.severity) == ("space-conflict", types.DiagnosticSeverity.Error)
    assert file.spelled(found.range) == "%result = arith.select"
    notes = [(file.spelled(n.location.range), n.message) for n in found.related_information]
    assert notes == [
        ("%local", "%local is in memory space 3"),
        ("%global", "%global is in memory space 1"),
    ]
    file.replace("memory_space = 3", "memory_space = 1")
    assert file.diagnostics() == []


@pytest.mark.parametrize("start, line_break", [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_places_count_utf16_units(edit, start, line_break):
    text = '"my.op"() {a = "😀"} : () -> () %m = memref.alloc() : memref<4xf32>\n'
    file = edit((start + f"func.func @f() {{ {text} return\n}}\n").replace("\n", line_break))
    leak = next(each for each in file.diagnostics() if each.code == "leak")
    assert file.spelled(leak.range) == "%m = memref.alloc"
    assert "%m : memref<4xf32>" in file.hover("%¦m")


def test_a_broken_file_keeps_the_server_up(edit):
    file = edit(LEAK)
    file.replace("memref<2xf32>", "memref<2xf32")
    assert [code for _, code in file.codes()] == ["syntax"]
    assert file.hover("%ke¦pt") is None
    assert not file.hints()
    file.replace("memref<2xf32", "memref<2xf32>")
    assert file.codes() == [(2, "leak"), (6, "leak")]


@pytest.mark.parametrize("text", ["", "\x00\x01}", "// -----\n// -----\n", "@ # % ^ !"])
def test_any_text_gets_answers(edit, text):
    file = edit(text)
    assert [d.code for d in file.diagnostics()] == [d.code for d in eggcrate.check(text)]
    assert (file.hover(""), file.definition(""), file.actions("")) == (None, None, {})


def test_an_unknown_request_is_answered(server):
    async def ask():
        return await server.client.protocol.send_request_async("eggcrate/nothing", {})

    with pytest.raises(JsonRpcMethodNotFound):
        server.wait(ask())


def test_hover_shows_the_facts_of_a_value(edit):
    file = edit(BUFFERS)
    shown = file.hover("dealloc %¦m")
    for fact in ("space: `0`", "owner: `@f`", "size: `16` bytes", "arena offset: `0`"):
        assert fact in shown
    assert "range: `1` to `3`" in file.hover("[%ne¦xt]")
    assert file.hover("step¦ ") is None


def test_hover_shows_queues_and_tiles(edit):
    for name, relation in (("report", "queue"), ("tiles", "tile")):
        path = ROOT / f"examples/{name}.mlir"
        value, fact = eggcrate.query(path, relation).rows[0]
        file = edit(path.read_text(), path.name)
        line = file.text.split("\n")[value.line - 1]
        shown = file.hover(f"{line[: value.column]}¦{line[value.column :]}")
        assert f"{relation}: `{str(fact).rpartition('/')[2]}`" in shown


def test_the_derivation_is_one_action_away(edit, server):
    file = edit(SPACES)
    assert "from" in server.run(file.actions("%¦result =")["Why: derive this space-conflict"])
    text = server.run(file.actions("%¦tile =")["Why: derive the facts of %tile"])
    assert "space @blend/%tile 3" in text
    assert Path(url2pathname(server.shown[-1].removeprefix("file://"))).read_text() == text


def test_hints_show_the_spaces_that_the_text_does_not(edit):
    file = edit(SPACES.replace("memory_space = 1", "memory_space = 3") + BUFFERS)
    hints = {file.text[: file.offset(h.position)].split()[-1]: h.label for h in file.hints()}
    assert hints["%tile"] == hints["%result"] == "in space 3"
    assert "%m" not in hints


@pytest.mark.parametrize(
    "use, line, name",
    [
        ("dealloc %¦m", 8, "%m"),
        ("(%¦i)", 9, "%i"),
        ("call @u¦se", 2, "@use"),
        ("br ^e¦nd", 16, "^end"),
        ("apply #r¦ow", 1, "#row"),
    ],
)
def test_definitions(edit, use, line, name):
    file = edit(BUFFERS)
    found = file.definition(use)
    assert (found.uri, found.range.start.line + 1) == (file.uri, line)
    assert file.spelled(found.range) == name


def test_an_action_repairs_a_conflict(edit):
    file = edit(SPACES)
    file.apply(file.actions("%result =")["Insert the cheapest copies (--repair-memory-spaces)"])
    assert file.text == eggcrate.opt(SPACES, ["repair-memory-spaces"]).text
    assert file.diagnostics() == []


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_an_action_frees_in_its_own_function(edit, line_break):
    file = edit(LEAK.replace("\n", line_break))
    file.apply(file.actions("%m =")["Insert the missing frees (--insert-deallocs)"])
    freed = LEAK.replace("😀\n", "😀\n  memref.dealloc %m : memref<4xf32>\n")
    assert file.text == freed.replace("\n", line_break)
    assert file.codes() == [(2, "leak")]


def test_a_split_file_is_read_as_one(edit):
    assert edit(f"{LEAK}// -----\n{LEAK}").codes() == [(n, "leak") for n in (2, 6, 11, 15)]


def test_comments_and_the_configuration_switch_codes_off(edit, tmp_path):
    file = edit(LEAK.replace("// é", "// eggcrate: disable leak -- é"))
    assert file.codes() == [(2, "leak")]
    edit('codes = {leak = "off"}', "eggcrate.toml").save()
    assert file.codes() == []


@pytest.mark.usefixtures("project")
def test_a_users_relations_and_checks(edit, server):
    file = edit(BUFFERS)
    assert file.codes() == [(5, "tiny"), (6, "tiny")]
    assert "`(small %c1)`" in file.hover("step %¦c1")
    assert "small" not in file.hover("to %¦c3")
    assert "mine.egg:3" in server.run(file.actions("%¦c1 =")["Why: derive the facts of %c1"])


@pytest.mark.usefixtures("project")
def test_saving_a_rule_file_checks_the_programs_again(edit):
    file, rules = edit(BUFFERS), edit(RULES, "mine.egg")
    assert (len(file.diagnostics()), rules.diagnostics()) == (2, [])
    rules.replace("(< n 2)", "(< n 1)")
    rules.save()
    assert file.codes() == [(5, "tiny")]
    rules.replace("(constant v", "(konstant v")
    (error,) = rules.diagnostics()
    assert (rules.spelled(error.range), "'constant'" in error.message) == ("konstant", True)
    rules.save()
    (error,) = file.diagnostics()
    assert error.message.startswith("not checked: mine.egg:3:")
    assert error.related_information[0].location.uri == rules.uri


def test_a_relation_has_its_documentation_and_declaration(edit):
    rules = edit(RULES, "new.egg")
    assert r"An index that is small. \<b>Not bold" in rules.hover("((sm¦all v)))")
    summary = next(each.summary for each in eggcrate.relations() if each.name == "constant")
    assert summary[:20] in rules.hover("(con¦stant")
    assert rules.definition("((sm¦all v)))").range.start == rules.at("small (Value)")
    found = rules.definition("(con¦stant")
    lines = Path(url2pathname(found.uri.removeprefix("file://"))).read_text().split("\n")
    assert lines[found.range.start.line].startswith("(relation constant ")
    rules.replace("(< n 2)", "(< n 2")
    assert len(rules.diagnostics()) == 1
    assert "An index" in rules.hover("((sm¦all v)))")


def test_a_faulty_configuration_is_a_diagnostic(edit, tmp_path):
    config = edit('\nrulez = ["mine.egg"]\n', "eggcrate.toml")
    assert config.codes() == [(2, "invalid-config")]
    config.save()
    assert "eggcrate.toml:2: unknown key 'rulez'" in edit(LEAK).diagnostics()[0].message


def test_checking_only_what_changed_finds_what_a_whole_check_does():
    callee = (
        "func.func @free(%m: memref<4xf32>) {\n  memref.dealloc %m : memref<4xf32>\n  return\n}\n"
    )
    caller = LEAK.replace("@other", "@g").replace("@f(", "@h(").replace("// é", "\n  // é")
    call = "  func.call @free(%m) : (memref<4xf32>) -> ()\n"
    whole = (LEAK + callee + caller.replace("  // é😀\n", call * 2)).splitlines(keepends=True)
    file, chance = ProgramFile(Setup(eggcrate.Options(), False)), random.Random(0)
    lines, seen = list(whole), set()
    for at in chance.sample(range(len(lines)), len(lines)):
        lines[at] = chance.choice([whole[at]] * 3 + ["", f"\n{whole[at]}", whole[at] * 2])
        file.source = Source("<string>", "".join(lines))
        found = file.diagnostics()
        assert found == eggcrate.check(file.source.text)
        seen |= {each.code for each in found}
        if {"syntax", "invalid-ir"} & {each.code for each in found}:
            lines[at] = whole[at]
    assert {"leak", "double-free", "syntax"} <= seen

"""Mutates valid files. Each result must be an answer or a located error."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st
from support import IS_THOROUGH, ROOT
from support.samples import GENERIC, OPAQUE, RARE
from support.tensor_programs import SHARING, backwards

import eggcrate

PROGRAMS = [GENERIC, OPAQUE, RARE, *map(backwards, SHARING)]
PROGRAMS += [
    path.read_text()
    for path in sorted(ROOT.glob("examples/*.*"))
    if path.suffix in (".mlir", ".log")
]
STRAYS = [
    *'{}()[]<>"%^@#!:,=?*-\\\n\0é',
    "->",
    "//",
    "{-#",
    "#-}",
    "loc",
    "-1",
    "0x",
    "%r:2",
    "\udcff",
    "²",
]
MANY = settings(max_examples=2 * settings().max_examples)


@st.composite
def mutants(draw, texts):
    random = draw(st.randoms(use_true_random=False))
    pieces = re.findall(r'[%^@#!$]?[\w.]+|"[^"\n`]*"|\s+|.', draw(st.sampled_from(texts)))
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(pieces))
        alike = [piece for piece in pieces if piece[:1] == pieces[at][:1]]
        other = random.choice(random.choice([alike, alike, pieces, STRAYS]))
        pieces[at] = random.choice(["", other, other, other + pieces[at]])
    return "".join(pieces)


def assert_located(diagnostics, text):
    lines = text.split("\n")
    for found in diagnostics:
        assert 1 <= found.column <= len(lines[found.line - 1]) + 1
    assert eggcrate.render(diagnostics).encode().count(b"\n") >= 3 * len(diagnostics)


@given(mutants(PROGRAMS), st.permutations(eggcrate.PASSES))
def test_a_mutated_program(text, passes):
    diagnostics = eggcrate.check(text)
    assert_located(diagnostics, text)
    try:
        output = eggcrate.opt(text, passes if IS_THOROUGH else passes[:3]).text
    except eggcrate.InputError as error:
        assert any(found.severity == "error" for found in error.diagnostics)
    else:
        assert not {d.code for d in eggcrate.check(output)} & {"syntax", "invalid-ir"}


@given(data=st.data(), name=st.sampled_from(["dma.toml", "dma.egg"]))
def test_a_mutated_dialect_or_rule_file(tmp_path_factory, data, name):
    project, folder = ROOT / "examples/project", tmp_path_factory.mktemp("project")
    for each in ("dma.toml", "dma.egg"):
        text = (project / each).read_text()
        text = data.draw(mutants([text])) if each == name else text
        (folder / each).write_bytes(text.encode("utf-8", "surrogateescape"))
    options = eggcrate.Options(dialects=[folder / "dma.toml"], rules=[folder / "dma.egg"])
    try:
        diagnostics = eggcrate.check(project / "kernel.mlir", options)
    except eggcrate.InputError as error:
        diagnostics = error.diagnostics
    for found in diagnostics:
        with open(found.file, errors="replace") as file:
            assert_located([found], file.read())

"""A large file is checked in pieces, on several cores, with the diagnostics of the whole."""

import pytest
from support import ROOT

import eggcrate
from eggcrate._cli.batch import Task, check_all
from eggcrate.frontend.parser.partition import partition
from eggcrate.frontend.source import Source

FUNCTIONS = """
// A callee that frees, far from its caller.
func.func private @release(%m: !buffer) {
  memref.dealloc %m : !buffer
  return
}
// eggcrate: disable leak
func.func @excused() { %m = memref.alloc() : !buffer
  return
}
func.func @leaks() {
  %m = memref.alloc() : !buffer
  "some.op"() {text = "}"} : () -> ()
  return
}
"func.func"() <{function_type = () -> (), sym_name = "twice"}> ({
  %m = memref.alloc() : !buffer
  func.call @"release"(%m) : (!buffer) -> ()
  memref.dealloc %m : !buffer
  func.return
}) : () -> ()
memref.global @table : !buffer
func.func @frees_a_global() {
  %m = memref.get_global @table : !buffer
  memref.dealloc %m : !buffer
  return
}
"""
ALIAS = "!buffer = memref<4xf32>\n"
LAYOUTS = {
    "bare": ALIAS + FUNCTIONS,
    "module": f"{ALIAS}module attributes {{a = 1}} {{{FUNCTIONS}}} loc(#l)\n#l = loc(unknown)",
    "generic": f'{ALIAS}"builtin.module"() ({{{FUNCTIONS}}}) {{a = 1}} : () -> ()',
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_pieces_of_a_module_have_its_diagnostics(layout, mark, ending):
    text = mark + LAYOUTS[layout].replace("\n", ending)
    whole = eggcrate.check(text)
    assert [d.code for d in whole] == ["leak", "double-free", "invalid-free"]
    pieces = partition(Source("", text), False, 9)
    assert len(pieces) == 4
    found = [d for piece in pieces for d in eggcrate.check(piece)]
    assert sorted(found, key=lambda d: d.line) == whole


@pytest.mark.parametrize(
    "text",
    [
        "func.func private @f()\nfunc.func private @g()\nfunc.call @f() : () -> ()\nfunc.call @g() : () -> ()",
        "#callee = @f\nfunc.func private @f()\nfunc.func private @g()",
        "module {\nfunc.func private @f()\nfunc.func private @g() }",
        "// -----// IR Dump After A //----- //\nmodule {}\n// -----// IR Dump After B //----- //\nmodule {}",
        "module",
        "",
    ],
)
def test_what_may_hang_together_is_not_cut(text):
    assert partition(Source("", text), True, 2) == [text]


PART = (ROOT / "examples/spaces.mlir").read_text() + f"// {'é' * 60_000}\n"


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (
            "  // -----\n".join([PART, "?\n", PART, PART]),
            ["space-conflict", "syntax", *["space-conflict"] * 2],
        ),
        ("".join(PART.replace("@blend", f"@f{n}") for n in range(3)), ["space-conflict"] * 3),
        ("".join(PART.replace("@blend", f"@f{n}") for n in range(3)) + "?", ["syntax"]),
    ],
    ids=["split", "module", "faulty"],
)
def test_two_workers_find_what_one_does(tmp_path, text, codes):
    (tmp_path / "large.mlir").write_bytes(text.encode())
    task = Task(str(tmp_path / "large.mlir"), eggcrate.Options(split_input_file=True))
    assert len(partition(Source("", text), True, 2)) == 2
    (whole,), (joined,) = check_all([task], 1), check_all([task], 2)
    assert [each.code for each in whole.diagnostics] == codes
    assert joined.diagnostics == whole.diagnostics

"""Reads real MLIR from other projects' tests, and holds the reading against upstream's."""

import re
import shutil
import subprocess
from collections import Counter

import pytest
from support import SHARED, core_corpus, mlir_opt, needs_llvm, needs_shared

from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.engine.runtime.watchdog import supervise
from eggcrate.backend.facts import Facts, Settings
from eggcrate.backend.findings import findings
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source

pytestmark = needs_shared
PROJECTS = ["llvm", "imex", "buddy", "dialegg"]
RELATIONS = [
    "space",
    "queue",
    "device",
    "op-queue",
    "op-device",
    "flows",
    "views",
    "updates",
    "reads",
    "writes",
]


def top_level(chunk):
    """Upstream wraps a file in a module, unless it is one."""
    operations = list(chunk.operations[0].children())
    is_wrapped = len(operations) == 1 and operations[0].name == "builtin.module"
    return list(operations[0].children()) if is_wrapped else operations


def walk(operations):
    for operation in operations:
        yield operation
        yield from walk(operation.children())


class Reading:
    """A program with its operations and values numbered by structure alone."""

    def __init__(self, text):
        self.program, diagnostics = read(Source("", text), split_input_file=True)
        assert diagnostics == []
        self.operations = [op for chunk in self.program.chunks for op in walk(top_level(chunk))]
        arguments = [
            a for op in self.operations for r in op.regions for b in r.blocks for a in b.arguments
        ]
        results = [result for op in self.operations for result in op.results]
        self.number = {item: n for n, item in enumerate([*self.operations, *arguments, *results])}
        self.facts = Facts(self.program, Library(), Settings(None, False))

    def shape(self, operation):
        def types(values):
            # Upstream renames and simplifies the expressions of a layout.
            return [re.sub(r"affine_map<.*>", "map", value.type.text) for value in values]

        return (
            operation.name,
            [self.number[value] for value in operation.operands],
            list(operation.operand_sizes),
            types(operation.results),
            [
                [(types(b.arguments), len(b.operations)) for b in r.blocks]
                for r in operation.regions
            ],
            [block.region.blocks.index(block) for block in operation.successors],
        )

    def rows(self, relation):
        cells = self.facts.rows(relation)
        return {
            tuple(self.number[c] if isinstance(c, Value | Operation) else c for c in row)
            for row in cells
        }

    def findings(self):
        source, found = self.program.source, findings(self.facts)
        at = {source.place(op.start): self.number[op] for op in reversed(self.operations)}
        return Counter((at[d.line, d.column], d.severity, d.code, len(d.notes)) for d in found)


def assert_alike(custom, generic):
    for ours, theirs in zip(custom.operations, generic.operations, strict=True):
        assert custom.shape(ours) == generic.shape(theirs), custom.program.source.place(ours.start)
    for relation in RELATIONS:
        assert custom.rows(relation) == generic.rows(relation), relation
    assert custom.findings() == generic.findings()


@needs_llvm
@pytest.mark.parametrize("project", PROJECTS)
@pytest.mark.slow
def test_custom_and_generic_syntax_read_alike(project):
    text = core_corpus(project, every=3)
    generic = mlir_opt(
        text, "--split-input-file", "--mlir-print-op-generic", "--mlir-print-debuginfo"
    )
    supervise(lambda: assert_alike(Reading(text), Reading(generic)))


@pytest.mark.parametrize("release", [15, 19])
@pytest.mark.parametrize("form", [[], ["--mlir-print-op-generic"]])
def test_what_older_releases_print_is_read(release, form):
    tool = shutil.which(f"mlir-opt-{release}")
    if not tool:
        pytest.skip(f"mlir-opt-{release} is not installed")
    text = "// -----\n".join(
        (SHARED / f"corpus/{p}.mlir").read_text() for p in ("buddy.core", "imex.core", "imex.older")
    )
    words = [tool, "--allow-unregistered-dialect", "--split-input-file", *form]
    printed = subprocess.run(words, input=text, capture_output=True, text=True, check=False).stdout
    program, diagnostics = read(Source("", printed), split_input_file=True)
    assert diagnostics == []
    assert len(program.operations) > 3000


def test_older_and_other_dialects_are_read():
    paths = [path for path in sorted(SHARED.glob("corpus/*.mlir")) if ".core." not in path.name]
    assert paths
    for path in paths:
        for found in read(Source("", path.read_text()), split_input_file=True)[1]:
            if found.code == "opaque-op":
                assert ".older." not in path.name, found
            else:  # A chunk that no tool has checked may close a brace too many.
                assert ".foreign." in path.name and "closes nothing" in found.message, found

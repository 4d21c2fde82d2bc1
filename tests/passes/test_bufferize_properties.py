"""Bufferized programs compute what they did before: in the interpreter, and once compiled."""

import subprocess
from random import Random

import pytest
from support import IS_THOROUGH, SHARED, mlir_opt, needs_llvm, needs_shared, run_pass
from support.callers import closed

import eggcrate
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.execution import execute
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.judgement import difference
from eggcrate.oracle.machine import Mode

COUNT = 1500 if IS_THOROUGH else 36
SEPARATOR = "// -----\n"


@pytest.fixture(scope="module")
def programs():
    generator = Generator()
    return [generator.program(generator.recipe(Random(n), ["updates"])) for n in range(COUNT)]


def runs(text, programs):
    for chunk, program in zip(read(Source("", text), True)[0].chunks, programs, strict=True):
        entry = next(op for op in chunk.signatures if op.symbol == "f")
        yield [execute(chunk, entry, each, Mode(traps=False)) for each in program.inputs[:3]]


def test_the_interpreter_gives_the_same_results(programs):
    text = SEPARATOR.join(programs)
    explicit = run_pass(text, "tensor-copy-insertion", split_input_file=True).text
    output = eggcrate.opt(text, ["bufferize"], eggcrate.Options(split_input_file=True)).text
    assert "tensor<" not in output
    assert explicit.count(" copy(") > COUNT
    before = list(runs(text, programs))
    for edited in (explicit, output):
        for program, old, new in zip(programs, before, runs(edited, programs), strict=True):
            assert not any(map(difference, old, new)), program


@needs_llvm
@needs_shared
def test_compiled_code_prints_what_the_tensors_do(programs):
    parts = [closed(number, program) for number, program in enumerate(programs[: COUNT // 4])]
    # What is undefined may be printed as anything.
    parts = [part for part in parts if "tensor.empty" not in part[0]]
    calls = (f"func.call {name}() : () -> ()\n" for _, callers in parts for name in callers[:2])
    text = "".join([*(text for text, _ in parts), "func.func @main() {\n", *calls, "return\n}"])
    output = eggcrate.opt(text, ["bufferize", "insert-deallocs"]).text
    command = [SHARED / "tools/run-cpu", *["--memcheck"] * IS_THOROUGH]
    done = subprocess.run(
        command, input=output, capture_output=True, text=True, timeout=900, check=False
    )
    assert done.returncode == 0, done.stderr[:2000]
    assert done.stdout.count("\n") > COUNT
    assert done.stdout == eggcrate.run(text).output


def chain_of_views(chance):
    """Return a function that slices, expands and collapses a tensor, with some sizes left open."""
    shape = [chance.choice((1, 2, 4, 8)) for _ in range(3)]
    lines, sort = [], f"tensor<{'x'.join(map(str, shape))}xi8>"
    for step in range(4):
        way, axis = chance.choice("ssec"), chance.randrange(len(shape))
        groups = [[n] for n in range(axis)] + [[axis, axis + 1]]
        if way == "s":
            sizes = [chance.choice((1, size, size)) if size != "?" else "?" for size in shape]
            sizes = [chance.choice((size, size, "?")) for size in sizes]
            window = (
                [chance.choice(("0", "0", "%n")) for _ in shape],
                sizes,
                [chance.choice((1, 1, 1, "%n")) for _ in shape],
            )
            text = (
                "extract_slice {}"
                + " ".join(f"[{', '.join(map(str, each))}]" for each in window).replace("?", "%n")
                + " : {} to {}"
            )
            shape = [size for size in sizes if size != 1 or chance.random() < 0.5] or [1]
        elif way == "e":
            groups += [[n + 1] for n in range(axis + 1, len(shape))]
            halves = (
                [1, 1] if shape[axis] == 1 else [2, "?" if shape[axis] == "?" else shape[axis] // 2]
            )
            shape[axis : axis + 1] = chance.sample(halves, 2)
            sizes = ", ".join(map(str, shape)).replace("?", "%n")
            text = f"expand_shape {{}} {groups} output_shape [{sizes}] : {{}} into {{}}"
        elif axis + 1 < len(shape):
            groups += [[n] for n in range(axis + 2, len(shape))]
            pair = shape[axis : axis + 2]
            shape[axis : axis + 2] = ["?" if "?" in pair else pair[0] * pair[1]]
            text = f"collapse_shape {{}} {groups} : {{}} into {{}}"
        else:
            text = "cast {} : {} to {}"
        old, sort = sort, f"tensor<{'x'.join(map(str, shape))}xi8>"
        lines += [f"%v0 = tensor.empty() : {old}"] * (not step)
        lines.append(f"%v{step + 1} = tensor.{text.format(f'%v{step}', old, sort)}")
    return "\n".join(
        [f"func.func @f(%n: index) -> {sort} {{", *lines, f"return %v4 : {sort}\n}}\n"]
    )


@needs_llvm
def test_views_have_the_layouts_that_upstream_expects():
    text = SEPARATOR.join(chain_of_views(Random(n)) for n in range(min(4 * COUNT, 3000)))
    mlir_opt(text, "--split-input-file")
    output = eggcrate.opt(text, ["bufferize"], eggcrate.Options(split_input_file=True)).text
    assert mlir_opt(output, "--split-input-file").count("strided") > COUNT

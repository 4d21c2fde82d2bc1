"""Holds the interpreter, and the inferred spaces, against LLVM on generated programs."""

import os
import re
import subprocess
from random import Random

import pytest
from support import BUFFERIZE, MLIR_OPT, SHARED, mlir_opt, needs_llvm, needs_shared

import eggcrate
from eggcrate.frontend.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.execution import execute
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.judgement import is_defined
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.numbers import EitherZero, spell, width_of
from eggcrate.oracle.values import POISON, Array, indices_of

pytestmark = needs_llvm
COUNT = 600 if os.environ.get("HYPOTHESIS_PROFILE") == "thorough" else 60
SEPARATOR = "// -----\n"


def generated(theme, count=COUNT):
    generator = Generator()
    return [
        generator.program(generator.recipe(Random(f"{theme} {n}"), [theme])) for n in range(count)
    ]


def argument(name, of, given):
    """Yield the lines that make an argument."""
    element = (of.element or of).text
    if of.kind == "scalar":
        yield f"{name} = arith.constant {spell(given, element)}" + f" : {element}" * (
            element != "i1"
        )
        return
    count = len(list(indices_of([int(size) for size in of.shape])))
    numbers = Array(
        (spell(given[n % len(given)], element) for n in range(count)), map(int, of.shape)
    )
    shaped = f"tensor<{'x'.join(of.shape)}x{element}>" if of.kind == "memref" else of.text
    literal = f"arith.constant dense<{repr(numbers).replace(chr(39), '')}> : {shaped}"
    if of.kind != "memref":
        yield f"{name} = {literal}"
        return
    yield from (f"{name}_t = {literal}", f"{name} = memref.alloca() : {of.text}")
    yield f"bufferization.materialize_in_destination {name}_t in writable {name} : ({shaped}, {of.text}) -> ()"


def printed(name, of, result):
    """Yield the lines that print what is certain of a result. A float also shows its bits."""
    if of.kind == "tensor":
        for number, index in enumerate(indices_of(result.shape)):
            yield from (
                f"{name}_{number}i{a} = arith.constant {n} : index" for a, n in enumerate(index)
            )
            subscripts = ", ".join(f"{name}_{number}i{axis}" for axis in range(len(index)))
            yield f"{name}_{number} = tensor.extract {name}[{subscripts}] : {of.text}"
            yield from printed(f"{name}_{number}", of.element, result[index])
    elif not any(
        e is POISON or isinstance(e, EitherZero) for e in getattr(result, "elements", [result])
    ):
        yield f"vector.print {name} : {of.text}" * (of.text != "f16")  # run-cpu cannot link that.
        if isinstance(result, float) and result == result:
            yield f"{name}_bits = arith.bitcast {name} : {of.text} to i{width_of(of.text)}"
            yield f"vector.print {name}_bits : i{width_of(of.text)}"


def closed(number, program):
    """Return the program with a caller for each input on which it is defined, and their names."""
    (chunk,) = read(Source("", program))[0].chunks
    entry = next(op for op in chunk.signatures if op.symbol == "f")
    parameters, outcomes = chunk.signatures[entry].parameters, chunk.signatures[entry].outcomes
    text, callers = str(program), []
    # A global keeps what one call writes into it.
    for index, inputs in enumerate(program.inputs[: 1 if "@table" in program else None]):
        run = execute(chunk, entry, inputs, Mode(traps=False, is_loose=True))
        if not is_defined(run) or "memref.dealloc" in program:
            continue
        names, results = (
            [f"%a{n}" for n in range(len(inputs))],
            [f"%r{n}" for n in range(len(outcomes))],
        )
        lines = [
            line
            for each in zip(names, (p.type for p in parameters), inputs, strict=True)
            for line in argument(*each)
        ]
        lines.append(
            f"{', '.join(results)} = " * bool(results)
            + f"func.call @f({', '.join(names)}) : {entry.attributes['function_type'].text}"
        )
        lines += (
            line
            for each in zip(results, (o.type for o in outcomes), run.results, strict=True)
            for line in printed(*each)
        )
        callers.append(f"@case{index}_{number}")
        text += "\n".join([f"func.func @case{index}() {{", *lines, "return\n}\n"])
    return re.sub(r"@(\w+)", rf"@\1_{number}", text), callers


@needs_shared
@pytest.mark.parametrize("theme", ["integers", "floats", "buffers", "tensors"])
def test_the_interpreter_prints_what_compiled_code_prints(theme):
    # A CPU has one memory, and upstream does not carry every buffer through every join.
    programs = [
        p for p in generated(theme) if "memory_space_cast" not in p and "bufferization.to_" not in p
    ]
    parts = [closed(number, program) for number, program in enumerate(programs)]
    parts = [(re.sub(r" \{memory_space = \d\}", "", text), callers) for text, callers in parts]
    flags = [
        "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops copy-before-write function-boundary-type-conversion=identity-layout-map",
        "--arith-expand",
    ]
    words = [MLIR_OPT, "--split-input-file", *flags]
    tried = subprocess.run(
        words,
        input=SEPARATOR.join(text for text, _ in parts),
        capture_output=True,
        text=True,
        check=False,
    )
    parts = [
        part
        for part, output in zip(parts, tried.stdout.split(SEPARATOR), strict=True)
        if "func" in output
    ]
    calls = (
        f'vector.print str "{name[1:]}\\n"\nfunc.call {name}() : () -> ()\n'
        for _, names in parts
        for name in names
    )
    text = "".join([*(text for text, _ in parts), "func.func @main() {\n", *calls, "return\n}"])
    done = subprocess.run(
        [SHARED / "tools/run-cpu"],
        input=mlir_opt(text, *flags),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[:2000]
    ours = eggcrate.run(text)
    assert not [each for each in ours.diagnostics if each.severity == "error"]
    assert ours.output.count("\n") > 4 * COUNT
    assert ours.output.split("case") == done.stdout.replace("-nan", "nan").split("case")


def probed(program):
    """Pin the entry's tensors, and put an unknown user on each tensor that its top level defines."""
    header = re.search(r"func.func @f\((.*)\)(?: -> .*)? \{\n", program)
    body, pins = program[header.end() :], ""
    for number, (name, of) in enumerate(re.findall(r"(%p\d+): (tensor<\w+>)", header[1])):
        pins += f"  {name}_in = bufferization.alloc_tensor() {{memory_space = {1 + number // 3}}} : {of}\n"
        body = re.sub(rf"{name}\b", f"{name}_in", body)
    text = program[: header.end()] + pins + body
    rows = eggcrate.query(
        text,
        '(tensor v) (defined-in v b) (in-block last b) (func.return last) (frame last f) (string-attribute f "sym_name" "f") (result _ _ v)',
    ).rows
    probes = "".join(f'  "probe.{row.v[4:]}"({row.v[3:]}) : ({row.v.type}) -> ()\n' for row in rows)
    return re.sub(r"(  return[^\n]*\n\}\n)$", lambda match: probes + match[0], text)


def test_spaces_are_those_of_upstreams_types():
    texts = [probed(program) for program in generated("tensors", 2 * COUNT)]
    words = ["--allow-unregistered-dialect", "--split-input-file", BUFFERIZE + " allow-unknown-ops"]

    def upstream(texts):
        done = subprocess.run(
            [MLIR_OPT, *words],
            input=SEPARATOR.join(texts),
            capture_output=True,
            text=True,
            check=False,
        )
        return done.stdout.split(SEPARATOR)

    accepted, compared = [], 0
    options = eggcrate.Options(must_infer_memory_space=True)
    for text, output in zip(texts, upstream(texts), strict=True):
        buffers = dict(
            re.findall(r"(%\w+) = bufferization.to_tensor \S+ : memref<(.*)> to", output)
        )
        if probes := re.findall(r'"probe.(\w+)"\((%\w+)\)', output):
            spaces = dict(eggcrate.query(text, "space", options).rows)
            for name, tensor in (pair for pair in probes if pair[1] in buffers):
                assert (
                    spaces.get(f"@f/%{name}")
                    == re.search(r"(?:, (\d))?$", buffers[tensor]).groups("0")[0]
                ), text
                compared += 1
            accepted.append(text)
    assert compared > COUNT // 2
    inferred = [eggcrate.opt(text, ["infer-memory-spaces"]).text for text in accepted]
    assert [
        text
        for text, output in zip(inferred, upstream(inferred), strict=True)
        if "func" not in output
    ] == []

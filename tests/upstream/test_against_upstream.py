"""Holds the interpreter, and the inferred spaces, against LLVM on generated programs."""

import re
import subprocess
from random import Random

import pytest
from support import BUFFERIZE, IS_THOROUGH, MLIR_OPT, SHARED, needs_llvm, needs_shared
from support.callers import closed

import eggcrate
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.generation import Generator

pytestmark = needs_llvm
COUNT = 600 if IS_THOROUGH else 45
BATCH = 8
SEPARATOR = "// -----\n"
RECURSION = re.compile(r"func.func private (@\w+)(?:(?!func.func).)*call \1\b", re.S)


def generated(theme, count=COUNT):
    generator = Generator()
    return [
        generator.program(generator.recipe(Random(f"{theme} {n}"), [theme])) for n in range(count)
    ]


def attempts(texts, *flags):
    """Return what upstream makes of each program, or nothing if it refuses, crashes or hangs."""
    if len(texts) > BATCH:
        return attempts(texts[:BATCH], *flags) + attempts(texts[BATCH:], *flags)
    words = [MLIR_OPT, "--allow-unregistered-dialect", "--split-input-file", *flags]
    # The limit is on processor time, so that a busy machine loses no program.
    limited = ["sh", "-c", 'ulimit -t 2 && exec "$@"', "sh", *words]
    options = {"capture_output": True, "text": True, "check": False}
    done = subprocess.run(limited, input=SEPARATOR.join(texts), **options)
    outputs = done.stdout.split(SEPARATOR)
    if done.returncode >= 0 and len(outputs) == len(texts):
        return [output if output.strip() else "" for output in outputs]
    return [attempts([text], *flags)[0] for text in texts] if len(texts) > 1 else [""]


@needs_shared
@pytest.mark.parametrize("theme", ["integers", "floats", "buffers", "tensors"])
def test_the_interpreter_prints_what_compiled_code_prints(theme):
    # A CPU has one memory, and upstream does not carry every buffer through every join.
    programs = generated(theme)
    programs = [
        p for p in programs if "memory_space_cast" not in p and "bufferization.to_" not in p
    ]
    programs = [p for p in programs if not ("tensor" in p and (" cf." in p or RECURSION.search(p)))]
    parts = [closed(number, program) for number, program in enumerate(programs)]
    parts = [(re.sub(r" \{memory_space = \d\}", "", text), callers) for text, callers in parts]
    flags = [
        "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops copy-before-write function-boundary-type-conversion=identity-layout-map",
        "--arith-expand",
    ]
    lowered = attempts([text for text, _ in parts], *flags, "--mlir-print-local-scope")
    lowered = [output * ("tensor" not in output) for output in lowered]
    # These flags let LLVM approximate, and how it does depends on the processor.
    lowered = [re.sub(r" fastmath<(fast|[\w,]*(afn|arcp)[\w,]*)>", "", text) for text in lowered]
    parts = [part for part, output in zip(parts, lowered, strict=True) if output]
    bodies = (
        output.strip()[len("module {") : -1].replace("@__constant", f"@constant{number}")
        for number, output in enumerate(lowered)
    )
    names = [name for _, callers in parts for name in callers]
    calls = (f'vector.print str "{name[1:]}\\n"\nfunc.call {name}() : () -> ()\n' for name in names)
    main = "".join(["func.func @main() {\n", *calls, "return\n}"])
    text = "".join(text for text, _ in parts) + main
    done = subprocess.run(
        [SHARED / "tools/run-cpu"],
        input="".join(bodies) + main,
        timeout=120,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[:2000]
    ours = eggcrate.run(text)
    assert not [each for each in ours.diagnostics if each.severity == "error"]
    assert ours.output.count("\n") > 2 * COUNT
    assert ours.output.split("case") == done.stdout.replace("-nan", "nan").split("case")


def probed(number, program):
    """Pin the entry's tensors, and put an unknown user on each tensor of its last block."""
    header = re.search(r"func.func @f\((.*)\)(?: -> .*)? \{\n", program)
    body, pins = program[header.end() :], ""
    for index, (name, of) in enumerate(re.findall(r"(%p\d+): (tensor<\w+>)", header[1])):
        pins += f"%in{name[1:]} = bufferization.alloc_tensor() {{memory_space = {1 + index // 3}}} : {of}\n"
        body = re.sub(rf"{name}\b", f"%in{name[1:]}", body)
    start = program[: header.start()] + re.sub(r"(%p\d+): tensor<\w+>", r"\1: i1", header[0])
    text = (start + pins + body).replace("@f(", f"@f{number}(")
    entry = list(read(Source("", text))[0].chunks[0].signatures)[-1]
    *operations, last = entry.regions[0].blocks[-1].operations
    tensors = (v for op in operations for v in op.results if v.type.kind == "tensor")
    probes = (f'"probe.{v.name[1:]}"({v.name}) : ({v.type.text}) -> ()\n' for v in tensors)
    return text[: last.start] + "".join(probes) + text[last.start :]


def test_spaces_are_those_of_upstreams_types():
    def bufferized(texts):
        return dict(zip(texts, attempts(texts, f"{BUFFERIZE} allow-unknown-ops"), strict=True))

    texts = [probed(*each) for each in enumerate(generated("tensors", 2 * COUNT))]
    # Upstream copies for a to_buffer into another space, and leaves conditional branches alone.
    texts = [text * ("to_buffer" not in text and " cf." not in text) for text in texts]
    accepted = {
        text: output for text, output in bufferized([*filter(None, texts)]).items() if output
    }
    whole, options = SEPARATOR.join(accepted), eggcrate.Options(split_input_file=True)
    must_infer = eggcrate.Options(split_input_file=True, must_infer_memory_space=True)
    spaces, compared = dict(eggcrate.query(whole, "space", must_infer).rows), 0
    for text, output in accepted.items():
        buffers = dict(
            re.findall(r"(%\w+) = bufferization.to_tensor \S+ : memref<(.*)> to", output)
        )
        for name, tensor in re.findall(r'"probe.(\w+)"\((%\w+)\)', output):
            if tensor in buffers:
                space = re.search(r"(?:, (\d))?$", buffers[tensor]).groups("0")[0]
                assert spaces.get(f"@f{texts.index(text)}/%{name}") == space, (name, text)
                compared += 1
    assert compared > COUNT // 2
    inferred = eggcrate.opt(whole, ["infer-memory-spaces"], options).text.split(SEPARATOR)
    assert [text for text, output in bufferized(inferred).items() if not output] == []

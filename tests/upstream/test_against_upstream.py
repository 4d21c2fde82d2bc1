"""Holds the interpreter, and the inferred spaces, against LLVM on generated programs."""

import re
import subprocess
from contextlib import suppress
from random import Random

import pytest
from support import BUFFERIZE, IS_THOROUGH, MLIR_OPT, SHARED, needs_llvm, needs_shared

import eggcrate
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.execution import execute
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.judgement import is_defined
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.numbers import EitherZero, spell, width_of
from eggcrate.oracle.values import POISON, Array, indices_of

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
    options = {"capture_output": True, "text": True, "timeout": 1}
    with suppress(subprocess.TimeoutExpired):
        done = subprocess.run(words, input=SEPARATOR.join(texts), check=False, **options)
        outputs = done.stdout.split(SEPARATOR)
        if done.returncode >= 0 and len(outputs) == len(texts):
            return [output if output.strip() else "" for output in outputs]
    return [attempts([text], *flags)[0] for text in texts] if len(texts) > 1 else [""]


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

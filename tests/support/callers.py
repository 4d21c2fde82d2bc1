"""Gives a generated program callers that print its results, so that it can be compiled and run."""

import re

from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.execution import execute
from eggcrate.oracle.judgement import is_defined
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.numbers import EitherZero, spell, width_of
from eggcrate.oracle.values import POISON, Array, indices_of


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

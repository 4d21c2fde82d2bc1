"""Runs generated host programs under valgrind, after our deallocation and after upstream's.

Usage: deallocs_memcheck.py [PROGRAMS [SEED [RUN-CPU]]]
Exits with 1 unless all of ours are clean, and `check` finds no error in upstream's clean outputs.

Programs are linked together, so that one run clears many. A run that fails is halved.
"""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count, islice
from pathlib import Path
from random import Random

import eggcrate
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.writer import ENTRY, Program

_RUN_CPU = Path(__file__).resolve().parents[2] / "shared" / "tools" / "run-cpu"
_UPSTREAM = ["mlir-opt-22", "--buffer-deallocation-pipeline"]
_SPLIT, _SEPARATOR = eggcrate.Options(split_input_file=True), "// -----\n"
# run-cpu has no device, and can lower neither a realloc nor a scope that holds a loop.
_LEFT_OUT = ("lifetimes.scoped", "frees.grow", "frees.shared", "frees.stash")
_AT_ONCE, _MARK = 50, -1_000_000

# Programs by their numbers.
Texts = Mapping[int, str]


def with_main(program: Program, number: int) -> str:
    """Give the symbols names of their own, and add a function that runs all inputs."""
    signature = re.search(rf"@{ENTRY}\((.*?)\)(?: -> \((.*)\))? {{", program)
    assert signature
    types = re.findall(r"%\w+: (memref<\w+>|\w+)", signature[1])
    lines = [f"%mark = arith.constant {_MARK - number} : i32", "vector.print %mark : i32"]
    for run, arguments in enumerate(program.inputs):
        names = [f"%a{run}_{n}" for n in range(len(types))]
        for name, of, argument in zip(names, types, arguments, strict=True):
            if of.startswith("memref"):
                lines.append(f"{name} = memref.alloca() : {of}")
                lines.append(f"linalg.fill ins(%mark : i32) outs({name} : {of})")
            else:
                lines.append(f"{name} = arith.constant {argument} : {of}")
        call = f"({', '.join(names)}) : ({', '.join(types)}) -> ({signature[2] or ''})"
        lines.append(f"func.call @{ENTRY}{call}")
    text = "\n  ".join([f"{program}func.func @run() {{", *lines, "return\n}\n"])
    return re.sub(r"@(\w+)", rf"@\1_{number}", text)


def generated(theme: str, seed: str) -> Iterator[Program]:
    """Yield programs that allocate, and whose only faults are leaks."""
    generator = Generator()
    for name in _LEFT_OUT:
        del generator.kinds[name]
    for number in count():
        program = generator.program(generator.recipe(Random(f"{seed} {number}"), [theme]))
        if "tensor<" in program:  # run-cpu takes only bufferized code.
            continue
        runs = (eggcrate.run(program, each, entry=ENTRY) for each in program.inputs)
        if {fault.code for run in runs for fault in run.diagnostics} == {"leak"}:
            yield program


def numbers_by_line(texts: Texts) -> list[int]:
    return [number for number, text in texts.items() for _ in range(text.count("\n") + 1)]


def mended(texts: Texts) -> Texts:
    """Return our outputs, but for those in which the pass reports a buffer that it cannot free."""
    output = eggcrate.opt(_SEPARATOR.join(texts.values()), ["insert-deallocs"], _SPLIT)
    refused = {numbers_by_line(texts)[each.line - 1] for each in output.diagnostics}
    pairs = zip(texts, output.text.split(_SEPARATOR), strict=True)
    return {number: text for number, text in pairs if number not in refused}


def findings(texts: Texts) -> Iterator[tuple[int, eggcrate.Diagnostic]]:
    numbers = numbers_by_line(texts)
    for each in eggcrate.check(_SEPARATOR.join(texts.values()), _SPLIT):
        yield numbers[each.line - 1], each


def with_escapes(texts: Texts) -> set[int]:
    """A buffer that a callee frees on some paths only has escaped, and no pass frees it."""
    pattern = "(may-free p) (not (must-free p))"
    rows = eggcrate.query(_SEPARATOR.join(texts.values()), pattern, _SPLIT).rows
    return {int(number) for row in rows for number in re.findall(r"_(\d+)/", str(row[0]))}


def upstream(texts: Texts) -> Iterator[tuple[int, str]]:
    """Yield the outputs for the programs that it accepts."""
    for number, text in texts.items():
        done = subprocess.run(_UPSTREAM, input=text, capture_output=True, text=True, check=False)
        if done.returncode == 0:
            body = done.stdout[done.stdout.index("module {\n") + 9 : done.stdout.rindex("}")]
            aliases = done.stdout[: done.stdout.index("module {\n")]
            own = re.sub(r"(@dealloc_helper|#set\d*|#map\d*)", rf"\1_{number}", aliases + body)
            yield number, own


def printed(texts: Texts, *flags: str) -> dict[int, str]:
    """Return what each program prints, if it runs to a clean end."""
    numbers, run_cpu = list(texts), sys.argv[3] if sys.argv[3:] else _RUN_CPU
    if len(numbers) > _AT_ONCE:
        parts = [numbers[n : n + _AT_ONCE] for n in range(0, len(numbers), _AT_ONCE)]
    else:
        calls = "".join(f"  func.call @run_{number}() : () -> ()\n" for number in numbers)
        module = f"{''.join(texts.values())}func.func @main() {{\n{calls}  return\n}}\n"
        done = subprocess.run(
            [run_cpu, *flags], input=module, capture_output=True, text=True, check=False
        )
        if done.returncode == 0:
            rest, outputs = done.stdout, {}
            for number in reversed(numbers):
                start = f"\n{rest}".index(f"\n{_MARK - number}\n")
                rest, outputs[number] = rest[:start], rest[start:]
            return outputs
        parts = [numbers[::2], numbers[1::2]] if len(numbers) > 1 else []
    return {n: out for p in parts for n, out in printed({n: texts[n] for n in p}, *flags).items()}


def judge(name: str, outputs: Texts, expected: Texts) -> tuple[int, int]:
    """Print one line. Return how many outputs are clean, and how many of those `check` rejects."""
    clean = printed(outputs, "--memcheck") if outputs else {}
    differing = sum(clean[number] != expected.get(number) for number in clean)
    found = list(findings({number: outputs[number] for number in clean})) if clean else []
    severities = Counter(severity for _, severity in {(n, d.severity) for n, d in found})
    by_address = sum("extract_aligned_pointer" in text for text in outputs.values())
    print(
        f"  {name:<10}{len(outputs):4} accepted{len(clean):5} clean{differing:4} print otherwise"
        f"{by_address:4} compare addresses   check: {severities['error']} with an error,"
        f" {severities['warning']} with a warning",
        flush=True,
    )
    return len(clean), severities["error"]


def measure(title: str, theme: str, how_many: int, seed: str) -> bool:
    """A fault on a path that no input takes is a fault too, so such programs are left out."""
    candidates = islice(generated(theme, seed), 2 * how_many)
    texts = {number: with_main(program, number) for number, program in enumerate(candidates)}
    faulty = {number for number, each in findings(texts) if each.code != "leak"}
    faulty |= with_escapes(texts)
    texts = dict(islice(((n, text) for n, text in texts.items() if n not in faulty), how_many))
    expected = printed(texts)
    print(f"{title}: {len(texts)} programs, of which {len(expected)} run as they are", flush=True)
    outputs = mended(texts)
    clean, errors = judge("eggcrate", outputs, expected)
    _, false_errors = judge("upstream", dict(upstream(texts)), expected)
    return (clean, errors, false_errors) == (len(outputs if theme == "frees" else texts), 0, 0)


def main() -> int:
    how_many = int(sys.argv[1]) if sys.argv[1:] else 300
    seed = sys.argv[2] if sys.argv[2:] else "0"
    without_frees = measure("without frees", "lifetimes", how_many, seed)
    with_frees = measure("with some frees", "frees", how_many // 3, seed)
    return int(not (without_frees and with_frees))


if __name__ == "__main__":
    sys.exit(main())

"""Compiles lowered SME kernels with LLVM, and runs them under QEMU."""

import shutil
import struct
import subprocess
from math import prod

import pytest

TOOLS = ("mlir-opt-22", "mlir-translate-22", "llc-22", "aarch64-linux-gnu-gcc", "qemu-aarch64")
needs_qemu = pytest.mark.skipif(
    not all(map(shutil.which, TOOLS)), reason=f"one of {', '.join(TOOLS)} is not installed"
)
# Upstream's own lowering of tiles is not among these, so whatever ours leaves is an error.
PIPELINE = """builtin.module(
  func.func(enable-arm-streaming{streaming-mode=streaming za-mode=inout-za}), lower-affine,
  canonicalize, cse, convert-scf-to-cf, convert-vector-to-llvm, expand-strided-metadata,
  lower-affine, convert-to-llvm, reconcile-unrealized-casts)"""
FEATURES = "+sve,+sme,+sme-f64f64,+sme-i16i64,+bf16"
# Kernels follow one another in streaming mode, and each finds junk in ZA.
DRIVER = r"""
#include <stdio.h>
#include <string.h>
static char memory[%(size)d], junk[256];
%(declarations)s
static void begin(void) {
  long length;
  asm volatile(".arch armv9-a+sme\n smstart\n rdsvl %%0, #1" : "=r"(length) :: "memory");
  for (long row = 0; row < length; row++)
    asm volatile("mov w12, %%w0\n ldr za[w12, 0], [%%1]" :: "r"(row), "r"(junk) : "x12");
}
int main(void) {
  memset(junk, 0x5a, sizeof junk);
  if (fread(memory, sizeof memory, 1, stdin) != 1) return 1;
  %(calls)s
  asm volatile("smstop" ::: "memory");
  return fwrite(memory, sizeof memory, 1, stdout) != 1;
}
"""
_FLOATS = {"f16": "<e", "f32": "<f", "f64": "<d"}


def _run(*command, stdin=b""):
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=300, check=False)
    assert done.returncode == 0, (command[0], done.stderr.decode()[:3000])
    return done.stdout


def compiled(text, *flags, features=FEATURES, pipeline=PIPELINE):
    lowered = _run("mlir-opt-22", f"--pass-pipeline={pipeline}", stdin=text.encode())
    llvm = _run("mlir-translate-22", "--mlir-to-llvmir", stdin=lowered)
    return _run("llc-22", "-mtriple=aarch64-linux-gnu", f"-mattr={features}", *flags, stdin=llvm)


def encoded(numbers, element):
    if element == "bf16":
        return b"".join(struct.pack("<f", each)[2:] for each in numbers)
    if element in _FLOATS:
        return b"".join(struct.pack(_FLOATS[element], each) for each in numbers)
    size = int(element[1:]) // 8
    return b"".join((each % 256**size).to_bytes(size, "little") for each in numbers)


class Executable:
    """Each call is a function's name, the types of its parameters, and its arguments."""

    def __init__(self, folder, text, calls):
        self._path, self._memory, self._buffers = folder / "kernels", bytearray(), []
        declarations, statements = {}, []
        for name, types, arguments in calls:
            self._buffers.append([])
            words = [w for pair in zip(types, arguments, strict=True) for w in self._passed(*pair)]
            declarations[name] = f"void {name}();"
            statements.append(f"begin(); {name}({', '.join(f'(long){w}' for w in words)});")
        source = DRIVER % {
            "size": len(self._memory),
            "declarations": "\n".join(declarations.values()),
            "calls": "\n".join(statements),
        }
        (folder / "kernels.o").write_bytes(compiled(text, "-filetype=obj"))
        files = [folder / "kernels.o", "-xc", "-", "-o", self._path]
        _run(TOOLS[3], "-static", "-mgeneral-regs-only", *files, stdin=source.encode())

    def _passed(self, of, argument):
        if of.kind == "scalar":
            return [argument]
        shape, start = [*map(int, of.shape)], len(self._memory)
        self._memory += encoded(argument, of.element.text)
        self._buffers[-1].append(slice(start, len(self._memory)))
        self._memory += bytes(-len(self._memory) % 16)
        strides = [prod(shape[axis + 1 :]) for axis in range(len(shape))]
        return [f"(memory + {start})"] * 2 + [0, *shape, *strides]

    def run(self, vscale):
        """Return the bytes of each call's buffers."""
        cpu = f"max,sme_fa64=off,sme-default-vector-length={16 * vscale}"
        memory = _run(TOOLS[4], "-cpu", cpu, self._path, stdin=self._memory)
        return [[memory[each] for each in buffers] for buffers in self._buffers]

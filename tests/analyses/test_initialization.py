"""What is too long for a test beside the rules."""

import eggcrate

M = "memref<256xf32>"


def findings(*lines):
    text = "\n".join(["func.func @f(%f: f32) {", *lines, "return", "}"])
    return [(d.code, d.severity) for d in eggcrate.check(text)]


def stores(buffer):
    return [f"affine.store %f, {buffer}[{n}] : {M}" for n in range(120)]


def shown(buffer, index):
    value = f"{buffer}{index}"
    return f"{value} = affine.load {buffer}[{index}] : {M}", f"vector.print {value} : f32"


def test_a_buffer_with_many_accesses_is_judged_as_a_whole():
    made = (f"{name} = memref.alloca() : {M}" for name in ("%a", "%b"))
    copy = f"memref.copy %a, %b : {M} to {M}"
    found = findings(*made, copy, *shown("%b", 0), *stores("%b"), *shown("%b", 200))
    assert found == [("uninitialized-read", "error")]

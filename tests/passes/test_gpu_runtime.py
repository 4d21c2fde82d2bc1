"""The GPU passes' output, lowered by upstream and run on a mock of its runtime.

Run as a script, this prints the counts for as many generated programs as its argument says.
"""

import re
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from support import IS_THOROUGH, SHARED, needs_llvm, needs_shared, reported

import eggcrate

CHAIN = ["insert-gpu-allocs", "insert-deallocs", "lower-queues"]
# What the chain is there to mend.
CURED = {"leak", "device-access", "queue-leak"}
ASYNC = ["--async-to-async-runtime", "--async-runtime-ref-counting", "--convert-async-to-llvm"]


def on_the_mock(text, *passes):
    words = [SHARED / "tools/run-gpu", *passes]
    done = subprocess.run(words, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{done.stderr[:1000]}\n{text}"
    return done.stdout


def with_main(program):
    """Add a @main that calls the program on each of its inputs."""
    parameters, results = re.search(r"func.func @f\((.*?)\)(?: -> \((.*)\))? \{", program).groups()
    types, lines = re.findall(r": (\w+<\w+>|\w+)", parameters), []
    for run, inputs in enumerate(program.inputs):
        names = [f"%in{run}_{index}" for index in range(len(types))]
        for name, of, value in zip(names, types, inputs, strict=True):
            value = f"dense<{value[0]}>" if isinstance(value, list) else value
            made = "memref.alloc()" if of.startswith("memref") else f"arith.constant {value}"
            lines.append(f"{name} = {made} : {of}")
        lines.append(
            f"func.call @f({', '.join(names)}) : ({', '.join(types)}) -> ({results or ''})"
        )
    main = "\n".join(["func.func @main() {", *lines, "return", "}\n"])
    return program.replace("func.func @f(", f"{main}func.func @f(")


def outcome(program):
    text = with_main(program)
    found = {each.code for each in eggcrate.check(text) if each.severity != "remark"}
    if not re.search(r"gpu\.(alloc|mem|launch|wait)", text):
        return "has no work"
    if found - CURED:
        return "has a finding"
    try:
        output = eggcrate.opt(text, CHAIN).text
    except eggcrate.InputError as error:
        assert {each.code for each in error.diagnostics if each.severity == "error"} == {
            "device-number"
        }
        return "is refused"
    on_the_mock(output, "--lower-affine")  # The pipeline lowers `affine` only after `scf`.
    assert eggcrate.opt(output, ["lower-queues"]).text == output
    assert not {each.code for each in eggcrate.check(output)} & {"async-race", "device-access"}
    return "is mended and runs" if found else "is clean and runs"


def outcomes(count):
    counts = Counter()

    @settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(eggcrate.programs("kernels", "queues"))
    def run(program):
        counts[outcome(program)] += 1

    run()
    return counts


@needs_llvm
@needs_shared
@pytest.mark.slow
def test_generated_programs_run():
    counts = outcomes(200 if IS_THOROUGH else 5)
    assert counts["is clean and runs"] + counts["is mended and runs"] >= 1


VIEWS = """!whole = memref<3x4xELEMENT>
!part = memref<2x2xELEMENT, strided<[4, 1], offset: 5>>
!column = memref<2x2xELEMENT, strided<[?, ?], offset: ?>>
func.func @main() {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %nine = arith.constant 9 : ELEMENT
  %host = memref.alloc() : !whole
  affine.for %i = 0 to 3 { affine.for %j = 0 to 4 {
    %n = affine.apply affine_map<(i, j) -> (4 * i + j)>(%i, %j)
    %x = arith.index_cast %n : index to ELEMENT
    affine.store %x, %host[%i, %j] : !whole
  } }
  %part = memref.subview %host[1, 1] [2, 2] [1, 1] : !whole to !part
  %column = memref.subview %host[0, %one] [2, 2] [%one, %two] : !whole to !column
  %row = memref.subview %host[2, 0] [1, 2] [1, 1] : !whole to memref<2xELEMENT, strided<[1], offset: 8>>
  %d, %made = gpu.alloc async () : memref<2x2xELEMENT>
  %up = gpu.memcpy async [%made] %d, %part : memref<2x2xELEMENT>, !part
  gpu.memcpy [%up] %column, %d : !column, memref<2x2xELEMENT>
  gpu.memset %row, %nine : memref<2xELEMENT, strided<[1], offset: 8>>, ELEMENT
  affine.for %i = 0 to 3 { affine.for %j = 0 to 4 {
    %x = affine.load %host[%i, %j] : !whole
    vector.print %x : ELEMENT
  } }
  return
}
"""


@pytest.mark.parametrize("element", ["i8", "i32", "i64"])
def test_copies_and_fills_of_views_keep_their_cells(element):
    text = VIEWS.replace("ELEMENT", element)
    output, expected = (
        eggcrate.opt(text, CHAIN).text,
        ["0", "5", "2", "6", "4", "9", "6", "10", "9", "9", "10", "11"],
    )
    assert eggcrate.run(text).output.split() == expected
    assert (eggcrate.run(output).output.split(), eggcrate.check(output)) == (expected, [])


@needs_llvm
@needs_shared
def test_upstream_runs_the_copies_of_views():
    output = eggcrate.opt(VIEWS.replace("ELEMENT", "i64"), CHAIN).text
    assert on_the_mock(output, "--lower-affine").split()[5:] == [
        "0",
        "5",
        "2",
        "6",
        "4",
        "9",
        "6",
        "10",
        "9",
        "9",
        "10",
        "11",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "%d = gpu.alloc () : memref<4xf32, strided<[2]>>",
        "gpu.memcpy %odd, %odd : memref<4xi24, strided<[2]>>, memref<4xi24, strided<[2]>>",
    ],
)
def test_what_cannot_be_lowered_is_an_error(line):
    text = f"func.func @f(%odd: memref<4xi24, strided<[2]>>) {{\n{line}\nreturn }}"
    with pytest.raises(eggcrate.InputError) as raised:
        eggcrate.opt(text, ["lower-queues"])
    assert set(reported(raised.value.diagnostics)) == {(2, "error", "not-lowerable")}


GLOBALS = """memref.global "private" constant @table : memref<2xi32> = dense<[3, 4]>
memref.global "private" @sum : memref<i32> = dense<1>
func.func @main() {
  %one = arith.constant 1 : index
  %table = memref.get_global @table : memref<2xi32>
  gpu.launch blocks(%a, %b, %c) in (%d = %one, %e = %one, %f = %one)
      threads(%g, %h, %i) in (%j = %one, %k = %one, %l = %one) {
    %x = memref.load %table[%one] : memref<2xi32>
    %inner = memref.get_global @sum : memref<i32>
    memref.store %x, %inner[] : memref<i32>
    gpu.terminator
  }
  %sum = memref.get_global @sum : memref<i32>
  %y = memref.load %sum[] : memref<i32>
  vector.print %y : i32
  return
}
"""


def test_a_constant_is_uploaded_and_a_variable_is_registered():
    assert [line for line, _, _ in reported(eggcrate.check(GLOBALS))] == [8, 10]
    output = eggcrate.opt(GLOBALS, ["insert-gpu-allocs"]).text
    assert (output.count("gpu.memcpy"), output.count("gpu.host_register")) == (1, 1)
    after = eggcrate.run(output)
    assert (after.output, list(after.diagnostics), eggcrate.check(output)) == ("4\n", [], [])


@needs_llvm
@needs_shared
@pytest.mark.parametrize("mode", ["copy", "host-shared"])
def test_a_program_that_lowers_still_does_after_each_pass(mode):
    text = GLOBALS
    for name in CHAIN:
        text = eggcrate.opt(text, [name], eggcrate.Options(gpu_allocs=mode)).text
        on_the_mock(text)


IN_A_TASK = """func.func private @usleep(i32) -> i32
func.func @main() {
  %number = arith.constant 2 : i32
  gpu.set_default_device %number
  %q = gpu.create_queue "gpu:1"
  %slow = async.execute {
    %time = arith.constant 20000 : i32
    %left = func.call @usleep(%time) : (i32) -> i32
    async.yield
  }
  %done = async.execute {
    %a = gpu.alloc () : memref<1xi8>
    %b, %made = gpu.alloc async () queue %q : memref<2xi8>
    async.await %slow : !async.token
    %c, %next = gpu.alloc async [%made] () queue %q : memref<3xi8>
    gpu.wait [%next]
    async.yield
  }
  async.await %done : !async.token
  gpu.destroy_queue %q
  return
}
"""


@needs_llvm
@needs_shared
def test_a_task_sets_its_device_whenever_its_thread_may_be_new():
    printed = on_the_mock(eggcrate.opt(IN_A_TASK, CHAIN).text, *ASYNC)
    assert re.findall(r"device (\d)", printed) == ["2", "1", "1"]


def test_a_task_cannot_read_a_default_that_is_known_only_at_run_time():
    text = IN_A_TASK.replace("@main()", "@main(%number: i32)").replace("%number = ", "%two = ")
    with pytest.raises(eggcrate.InputError) as raised:
        eggcrate.opt(text, ["lower-queues"])
    assert (12, "error", "device-number") in reported(raised.value.diagnostics)


if __name__ == "__main__":
    print(outcomes(int(sys.argv[1])))

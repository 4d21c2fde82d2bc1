"""--lower-queues and --insert-gpu-allocs, as a whole. rules/ tests where each piece goes."""

import re

import pytest
from support import ROOT, SHARED, mlir_opt, needs_llvm, needs_shared, reported, run_pass

import eggcrate

SEPARATOR = "\n// -----\n"
M = "memref<4xf32>"
TWO_DEVICES = f"""func.func @f(%x: f32) {{
  %p = gpu.create_queue "left"  // Kept.
  %q = gpu.create_queue "gpu:1"
  %a = gpu.alloc () queue %p : {M}
  %b = gpu.alloc () queue %q : {M}
  gpu.memset %a, %x : {M}, f32
  gpu.dealloc %a : {M}
  gpu.dealloc %b : {M}
  gpu.destroy_queue %p
  gpu.destroy_queue %q
  return
}}
"""


def as_module(path):
    """Upstream wants launches in a container module, and aliases outside it."""
    lines = re.sub("//.*", "", path.read_text()).splitlines()
    aliases = [line for line in lines if line.startswith("!")]
    rest = [line for line in lines if not line.startswith("!")]
    return "\n".join([*aliases, "module attributes {gpu.container_module} {", *rest, "}"])


def devices_set(text):
    numbers = dict(re.findall(r"(%\w+) = arith.constant (\d+) : i32", text))
    return [int(numbers[name]) for name in re.findall(r"set_default_device (%\w+)", text)]


def test_a_description_among_several_devices_needs_a_number():
    with pytest.raises(eggcrate.InputError) as raised:
        eggcrate.opt(TWO_DEVICES, ["lower-queues"])
    assert reported(raised.value.diagnostics) == [(2, "error", "device-number")]
    assert "--device-number 'left=N'" in raised.value.diagnostics[0].message


def test_each_operation_stays_on_its_device():
    given = TWO_DEVICES.replace("\n", "\r\n")
    output = run_pass(given, "lower-queues", device_numbers={"left": 5}).text
    assert devices_set(output) == [5, 1, 5, 1, 0]
    assert "// Kept." in output
    assert output.count("\n") == output.count("\r\n")
    assert eggcrate.check(output) == []


def test_the_only_device_of_each_part_is_the_default_one():
    parts = (TWO_DEVICES.replace('"gpu:1"', '"left"').replace("left", name) for name in "ab")
    output = run_pass(SEPARATOR.join(parts), "lower-queues", split_input_file=True).text
    assert "queue" not in output
    assert devices_set(output) == []


@needs_llvm
def test_upstream_reads_lowered_generic_form_aliases_and_streams():
    text = f"""!q = !gpu.queue
    module attributes {{gpu.container_module}} {{
      gpu.module @k {{ gpu.func @run() kernel {{ gpu.return }} }}
      func.func @f(%q: !q, %cell: memref<!gpu.queue>, %x: f32, %n: index, %stream: !llvm.ptr) {{
        %a = "gpu.alloc"(%q) <{{operandSegmentSizes = array<i32: 0, 0, 0, 1>}}> : (!q) -> {M}
        "gpu.memset"(%a, %x, %q) <{{operandSegmentSizes = array<i32: 0, 1, 1, 1>}}>
            : ({M}, f32, !q) -> ()
        "gpu.wait"(%q) {{first, operandSegmentSizes = array<i32: 0, 1>}} : (!q) -> ()
        "gpu.dealloc"(%a, %q) {{operandSegmentSizes = array<i32: 0, 1, 1>, last}} : ({M}, !q) -> ()
        gpu.launch_func <%q : !q> @k::@run blocks in (%n, %n, %n) threads in (%n, %n, %n)
        gpu.launch_func <%stream : !llvm.ptr> @k::@run blocks in (%n, %n, %n) threads in (%n, %n, %n)
        memref.store %q, %cell[] : memref<!gpu.queue>
        "test.note"() {{text = "!gpu.queue"}} : () -> ()
        return
      }}
    }}"""
    output = mlir_opt(run_pass(text, "lower-queues").text)
    assert re.findall(r"\S*queue\S*", output) == ['"!gpu.queue"}']
    assert re.findall(r"launch_func\s+(<%\w+ : [^>]*>)?", output) == ["", "<%arg4 : !llvm.ptr>"]
    assert "operandSegmentSizes" not in output


@needs_llvm
@pytest.mark.parametrize("mode", ["copy", "host-shared"])
@pytest.mark.slow
def test_kernels_get_memory_and_nothing_else_changes(mode):
    names = ("transfers", "full_writes", "legality", "host_shared", "device_copies")
    given = SEPARATOR.join(
        as_module(ROOT / f"rules/transforms/insert_gpu_allocs/{name}.mlir") for name in names
    )
    options = eggcrate.Options(split_input_file=True)
    output = run_pass(given, "insert-gpu-allocs", gpu_allocs=mode, split_input_file=True).text
    before, after = (
        sorted(d.code for d in eggcrate.check(text, options)) for text in (given, output)
    )
    assert "device-access" in before
    assert after == [code for code in before if code != "device-access"]
    mlir_opt(eggcrate.opt(output, ["lower-queues"], options).text, "--split-input-file")


@needs_shared
@needs_llvm
def test_both_passes_on_the_corpus():
    files = sorted(SHARED.glob("corpus/*.core.mlir"))
    chunks = [chunk for path in files for chunk in path.read_text().split(SEPARATOR)]
    chunks = [each for each in chunks if "gpu.launch" in each and "memref.alloc" in each]
    options = eggcrate.Options(split_input_file=True)
    output = eggcrate.opt(SEPARATOR.join(chunks), ["insert-gpu-allocs", "lower-queues"], options)
    assert len(re.findall(r"_gpu, %\w+ = gpu.alloc", output.text)) > 10
    assert "device-access" not in {d.code for d in eggcrate.check(output.text, options)}
    mlir_opt(output.text, "--split-input-file")

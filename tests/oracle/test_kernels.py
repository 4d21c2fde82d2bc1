"""Threads, barriers, asynchronous copies, and contents that were never written."""

import pytest
from support import assert_expected

import eggcrate

TYPES = """!m = memref<4xindex>
!w = memref<4xindex, #gpu.address_space<workgroup>>
!p = memref<4xindex, #gpu.address_space<private>>
!near = memref<4xindex, 3>
!t = tensor<4xindex>
memref.global "private" @tile : !w = uninitialized
func.func private @sync() {
  gpu.barrier
  return
}
"""
CONSTANTS = "\n".join(f"%c{n} = arith.constant {n} : index" for n in range(5))


def error(code):
    return f" // expected-error {{{{[{code}]}}}}"


def warning(code):
    return f" // expected-warning {{{{[{code}]}}}}"


RACE, ASYNC, UNWRITTEN = error("thread-race"), error("async-race"), warning("uninitialized-read")


def main(body):
    return f"{TYPES}func.func @main(%m: !m) {{\n{CONSTANTS}\n{body}\nreturn\n}}"


def kernel(body, blocks=1):
    return f"""%bytes = arith.constant 32 : i32
    gpu.launch blocks(%b, %by, %bz) in (%gx = %c{blocks}, %gy = %c1, %gz = %c1)
        threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) dynamic_shared_memory_size %bytes
        workgroup(%w : !w) private(%p : !p) {{
      %other = arith.subi %c3, %t : index
      %first = arith.cmpi eq, %t, %c0 : index
      {body}
      gpu.terminator
    }}"""


def outcome(body):
    """Check the diagnostics, and return what the argument holds in the end."""
    done = eggcrate.run(text := main(body), [[9]], entry="main", show_memory=True)
    assert_expected(text, done.diagnostics)
    return dict(done.memory).get("argument 0")


SHARED = {
    "attribution": "%s = memref.cast %w : !w to !w",
    "global": "%s = memref.get_global @tile : !w",
    "allocation": "%s = memref.alloc() : !w",
    "dynamic": """%d = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
        %s = memref.view %d[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to !w""",
}


@pytest.mark.parametrize("name", SHARED)
@pytest.mark.parametrize(
    "barrier", ["gpu.barrier", "func.call @sync() : () -> ()", "amdgpu.lds_barrier", ""]
)
def test_a_workgroup_has_one_buffer(name, barrier):
    body = f"""{SHARED[name]}
      memref.store %t, %s[%t] : !w {RACE * (not barrier)}
      {barrier}
      %x = memref.load %s[%other] : !w
      %last = arith.cmpi eq, %b, %c1 : index
      scf.if %last {{
        memref.store %x, %m[%t] : !m
      }}
      {"memref.dealloc %s : !w" * (name == "allocation")}"""
    assert outcome(kernel(body, blocks=2)) == ([3, 2, 1, 0] if barrier else None)


def test_a_race_names_two_threads_and_the_cell():
    body = "memref.store %b, %m[%other] : !m\ngpu.barrier"
    (race,) = eggcrate.run(main(kernel(body, blocks=2)), [[9]], entry="main").diagnostics
    assert race.message == (
        "thread (0, 0, 0) of block (1, 0, 0) writes the cell [3],"
        " which thread (0, 0, 0) of block (0, 0, 0) writes"
    )


def test_threads_meet_in_collective_operations():
    body = """%i = arith.index_cast %t : index to i32
      %one = arith.constant 1 : i32
      %four = arith.constant 4 : i32
      %sum = gpu.all_reduce add %i {} : (i32) -> i32
      %next, %valid = gpu.shuffle xor %i, %one, %four : i32
      %both = arith.addi %sum, %next : i32
      %x = arith.index_cast %both : i32 to index
      memref.store %x, %m[%t] : !m"""
    assert outcome(kernel(body)) == [7, 6, 9, 8]


def test_a_kernel_as_the_entry_has_the_sizes_that_it_states():
    text = """gpu.module @k { gpu.func @f(%m: memref<3xindex>) kernel attributes {known_block_size = array<i32: 3, 1, 1>} {
      %t = gpu.thread_id x
      memref.store %t, %m[%t] : memref<3xindex>
      gpu.return
    } }"""
    assert eggcrate.run(text, [[9]], entry="f", show_memory=True).memory[0][1] == [0, 1, 2]


LOOPS = [
    "scf.forall (%i) in (4)",
    "scf.parallel (%i) = (%c0) to (%c4) step (%c1)",
    "affine.parallel (%i) = (0) to (4)",
]


@pytest.mark.parametrize("loop", LOOPS)
def test_iterations_race(loop):
    assert outcome(f"{loop} {{\nmemref.store %i, %m[%i] : !m\n}}") == [0, 1, 2, 3]
    assert outcome(f"{loop} {{\nmemref.store %i, %m[%c0] : !m{RACE}\n}}") is None
    same = f"{loop} {{\nmemref.store %c1, %m[%c0] : !m{warning('thread-race')}\n}}"
    assert outcome(same) == [1, 9, 9, 9]


DMA = """%near = memref.alloca() : !near\n%tags = memref.alloca() : memref<2xi32>
    memref.dma_start %m[%c0], %near[%c0], %c2, %tags[%c0] : !m, !near, memref<2xi32>
    affine.dma_start %m[2], %near[2], %tags[1], %c2 : !m, !near, memref<2xi32>
    affine.dma_wait %tags[1], %c2 : memref<2xi32>
"""
GROUPS = """%near = memref.alloca() : !near
    %a = nvgpu.device_async_copy %m[%c0], %near[%c0], 2 : !m to !near
    %g = nvgpu.device_async_create_group %a
    %b = nvgpu.device_async_copy %m[%c2], %near[%c2], 2, %c1 : !m to !near
    %h = nvgpu.device_async_create_group %b
"""
OWN_COPY = """%a = nvgpu.device_async_copy %m[%t], %w[%t], 1 : !m to !w
    %g = nvgpu.device_async_create_group %a
"""
BLANK = "%u = memref.alloca() : !m\n"
FAULTS = {
    "private memory": kernel("memref.store %t, %p[%c0] : !p\ngpu.barrier\n%x = memref.load %p[%c0] : !p"),
    "atomics": kernel("%x = memref.atomic_rmw addi %t, %m[%c0] : (index, !m) -> index"),
    "an atomic and a load": kernel(f"""%x = memref.atomic_rmw addi %t, %m[%c0] : (index, !m) -> index{RACE}
        %y = memref.load %m[%c0] : !m"""),
    "a write after the reads of others": kernel(f"""%x = memref.load %m[%c0] : !m{RACE}
        scf.if %first {{\nmemref.store %t, %m[%c0] : !m\n}}"""),
    "a barrier that some miss": kernel(f"scf.if %first {{\ngpu.barrier{error('undefined-behavior')}\n}}"),
    "two barriers": kernel(f"scf.if %first {{\ngpu.barrier{error('undefined-behavior')}\n}} else {{\ngpu.barrier\n}}"),
    "a barrier in a mapped loop": """scf.forall (%i) in (4) {
        memref.store %i, %m[%i] : !m\ngpu.barrier\n%x = memref.load %m[%c0] : !m
        } {mapping = [#gpu.thread<x>]}""",
    "blocks with a tile each": """scf.forall (%b) in (2) {
        scf.forall (%i) in (4) {
          %s = memref.get_global @tile : !w\nmemref.store %b, %s[%i] : !w
        } {mapping = [#gpu.thread<x>]}
        %s = memref.get_global @tile : !w\n%x = memref.load %s[%c0] : !w\nvector.print %x : index
        } {mapping = [#gpu.block<x>]}""",
    "overlapping insertions": f"""%e = tensor.empty() : !t
        %r = scf.forall (%i) in (2) shared_outs(%o = %e) -> !t {{
          %s = tensor.splat %i : tensor<2xindex>
          scf.forall.in_parallel {{
            tensor.parallel_insert_slice %s into %o[%i] [2] [1] : tensor<2xindex> into !t{RACE}
          }}
        }}""",
    "a large fill in each iteration": f"""%big = memref.alloca() : memref<200xindex>
        scf.forall (%i) in (2) {{\nlinalg.fill ins(%i : index) outs(%big : memref<200xindex>){RACE}\n}}""",
    "OpenMP": f"""omp.parallel {{\nomp.wsloop {{
        omp.loop_nest (%i) : index = (%c0) to (%c4) step (%c1) {{
          omp.critical {{\nmemref.store %i, %m[%c1] : !m\nomp.terminator\n}}
          memref.store %i, %m[%c0] : !m{RACE}\nomp.yield
        }}\n}}\nomp.terminator\n}}""",
    "another tag": f"{DMA}%x = memref.load %near[%c2] : !near\n%y = memref.load %near[%c1] : !near{ASYNC}",
    "the source of a copy": f"{DMA}%x = memref.load %m[%c0] : !m\nmemref.store %x, %m[%c0] : !m{ASYNC}",
    "a copy past the end": f"{DMA}memref.dma_start %m[%c2], %near[%c2], %c3, %tags[%c1] : !m, !near, memref<2xi32>{error('out-of-bounds')}",
    "the latest group": f"""{GROUPS}nvgpu.device_async_wait %h {{numGroups = 1 : i32}}
        %x = memref.load %near[%c1] : !near\n%y = memref.load %near[%c3] : !near{ASYNC}""",
    "a wait for another thread's copy": kernel(f"""{OWN_COPY.replace(chr(10), RACE + chr(10), 1)}
        nvgpu.device_async_wait %g\n%x = memref.load %w[%other] : !w"""),
    "a wait and a barrier": kernel(f"{OWN_COPY}nvgpu.device_async_wait %g\ngpu.barrier\n%x = memref.load %w[%other] : !w"),
    "a barrier is no wait": kernel(f"{OWN_COPY}gpu.barrier\n%x = memref.load %w[%other] : !w{ASYNC}"),
    "a slice before the start": f"""%n = arith.constant -1 : index
        %v = memref.subview %m[%n] [2] [1] : !m to memref<2xindex, strided<[1], offset: ?>>{error("out-of-bounds")}""",
    "a read that matters": f"{BLANK}%x = memref.load %u[%c0] : !m{UNWRITTEN}\nvector.print %x : index\nvector.print %x : index",
    "a read that does not": f"{BLANK}%x = memref.load %u[%c0] : !m\n%y = arith.addi %x, %x : index\nmemref.store %x, %m[%c0] : !m",
    "a read after a copy": f"""{BLANK}%v = memref.alloca() : !m\nlinalg.copy ins(%u : !m) outs(%v : !m)
        %x = memref.load %v[%c0] : !m{UNWRITTEN}\nvector.print %x : index""",
    "a sum for the caller": f"{BLANK}linalg.add ins(%u, %m : !m, !m) outs(%m : !m){UNWRITTEN}",
    "a large accumulator": f"""%a = arith.constant dense<1> : tensor<8x8xi32>\n%e = tensor.empty() : tensor<8x8xi32>
        %p = linalg.matmul ins(%a, %a : tensor<8x8xi32>, tensor<8x8xi32>) outs(%e : tensor<8x8xi32>) -> tensor<8x8xi32>{UNWRITTEN}
        %x = tensor.extract %p[%c0, %c0] : tensor<8x8xi32>\nvector.print %x : i32""",
    "another block's tile": kernel(f"""%zero = arith.cmpi eq, %b, %c0 : index
        scf.if %zero {{\nmemref.store %t, %w[%t] : !w\n}}\ngpu.barrier
        %x = memref.load %w[%t] : !w{UNWRITTEN}\nvector.print %x : index""", blocks=2),
    "a stack that grows": f"scf.for %i = %c0 to %c3 step %c1 {{\n%u = memref.alloca() : !m{warning('stack-growth')}\n}}",
    "a stack that is given back": f"scf.for %i = %c0 to %c3 step %c1 {{\nmemref.alloca_scope {{\n{BLANK}}}\n}}",
    "a tensor over a freed buffer": f"""%h = memref.alloc() : !m\n%t = bufferization.to_tensor %h : !m to !t
        memref.dealloc %h : !m\n%s = tensor.cast %t : !t to tensor<?xindex>\n%n = tensor.dim %s, %c0 : tensor<?xindex>
        %x = tensor.extract %s[%c0] : tensor<?xindex>{error("use-after-free")}""",
    "a tensor that is freed twice": f"""%t = bufferization.alloc_tensor() : !t\nbufferization.dealloc_tensor %t : !t
        bufferization.dealloc_tensor %t : !t{error("double-free")}""",
}  # fmt: skip


@pytest.mark.parametrize("name", FAULTS)
def test_faults(name):
    outcome(FAULTS[name])


def test_what_copies_move():
    back = "memref.copy %near, %m : !near to !m"
    number = "memref.store %c1, %m[%c0] : !m\nmemref.store %c2, %m[%c2] : !m\n"
    assert outcome(f"{number}{GROUPS}nvgpu.device_async_wait %h\n{back}") == [1, 9, 2, 0]
    strided = """%near = memref.alloca() : !near\n%tag = memref.alloca() : memref<1xi32>
      memref.dma_start %m[%c0], %near[%c0], %c2, %tag[%c0], %c2, %c1 : !m, !near, memref<1xi32>
      memref.dma_wait %tag[%c0], %c2 : memref<1xi32>\n"""
    assert outcome(number + strided + back) == [1, 2, None, None]


def test_a_raw_buffer_checks_its_bounds():
    text = """func.func @f(%m: memref<3xi32>, %i: i32) -> vector<2xi32> {
      amdgpu.raw_buffer_atomic_smax %i -> %m[%i] : i32 -> memref<3xi32>, i32
      %v = amdgpu.raw_buffer_load {boundsCheck = true} %m[%i] : memref<3xi32>, i32 -> vector<2xi32>
      amdgpu.raw_buffer_store %v -> %m[%i] : vector<2xi32> -> memref<3xi32>, i32
      return %v : vector<2xi32>
    }"""
    assert eggcrate.run(text, [[1], 2]).results == ([2, 0],)
    (fault,) = eggcrate.run(text.replace("true", "false"), [[1], 2]).diagnostics
    assert (fault.line, fault.code) == (3, "out-of-bounds")


def test_a_global_tensor_keeps_what_was_stored():
    text = """ml_program.global private mutable @g(dense<[1, 2]> : tensor<2xi8>) : tensor<2xi8>
    func.func @f() -> (tensor<2xi8>, tensor<2xi8>) {
      %old = ml_program.global_load @g : tensor<2xi8>
      %twice = arith.addi %old, %old : tensor<2xi8>
      ml_program.global_store @g = %twice : tensor<2xi8>
      %new = ml_program.global_load @g : tensor<2xi8>
      return %old, %new : tensor<2xi8>, tensor<2xi8>
    }"""
    assert eggcrate.run(text).results == ([1, 2], [2, 4])


@pytest.mark.parametrize(("mode", "product"), [("", [21, 7]), ("{TRANSPOSE}", [31, 5])])
def test_a_sparse_product_is_asynchronous(mode, product):
    text = f"""!i = memref<?xindex>
    !f = memref<2xf32>
    func.func @f(%starts: !i, %columns: !i, %values: !f, %x: !f, %y: !f) -> !f {{
      %two = arith.constant 2 : index
      %t = gpu.wait async
      %a, %u = gpu.create_csr async [%t] %two, %two, %two, %starts, %columns, %values : !i, !i, !f
      %b, %v = gpu.create_dn_tensor async [%u] %x, %two : index into !f
      %c, %w = gpu.create_dn_tensor async [%v] %y, %two : index into !f
      %size, %s = gpu.spmv_buffer_size async [%w] %a{mode}, %b, %c into f32
      %room = memref.alloca(%size) : memref<?xi8>
      %done = gpu.spmv async [%s] %a{mode}, %b, %c, %room : memref<?xi8> into f32
      gpu.wait [%done]
      memref.copy %y, %x : !f to !f
      return %x : !f
    }}"""
    arguments = [[0, 1, 2], [1, 0], [2.0, 3.0], [2.0, 10.0], [1.0]]
    assert eggcrate.run(text, arguments).results == (product,)
    (fault,) = eggcrate.run(text.replace("[%done]", "[%s]"), arguments).diagnostics
    assert (fault.line, fault.code) == (13, "async-race")

!far = memref<64xf32>
!near = memref<64xf32, 1>
!tag = memref<2xi32>

func.func @tags(%far: !far, %near: !near, %tag: !tag, %other: !tag, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 32 : index
  // expected-note @below {{the transfer starts here}}
  memref.dma_start %far[%c0], %near[%c0], %n, %tag[%c0] : !far, !near, !tag
  %source = memref.load %far[%c1] : !far
  %beside = memref.load %near[%n] : !near
  memref.dma_wait %tag[%c1], %n : !tag  // expected-note {{another element}}
  memref.dma_wait %other[%c0], %n : !tag
  %early = memref.load %near[%c1] : !near  // expected-error {{before the wait}}
  memref.store %x, %far[%c1] : !far  // expected-error {{is written before the wait}}
  memref.dma_wait %tag[%c0], %n : !tag
  %late = memref.load %near[%c1] : !near
  return
}

func.func @branches(%far: !far, %near: !near, %tag: !tag, %c: i1, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  scf.if %c {
    memref.dma_start %far[%c0], %near[%c0], %n, %tag[%c0] : !far, !near, !tag
  }
  scf.if %c {
    memref.dma_wait %tag[%c0], %n : !tag
  }
  %a = memref.load %near[%c0] : !near
  memref.dma_start %far[%c0], %near[%c0], %n, %tag[%c0] : !far, !near, !tag
  scf.if %c {
    memref.dma_wait %tag[%c0], %n : !tag
  }
  scf.if %c {
    %b = memref.load %near[%c0] : !near
  }
  %d = memref.load %near[%c0] : !near  // expected-warning {{may still be running}}
  return
}

func.func @blocks(%far: !far, %near: !near, %tag: !tag, %i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c = arith.cmpi slt, %i, %n : index
  memref.dma_start %far[%c0], %near[%c0], %n, %tag[%c0] : !far, !near, !tag
  cf.cond_br %c, ^wait, ^skip
^wait:
  memref.dma_wait %tag[%c0], %n : !tag
  cf.br ^end
^skip:
  cf.br ^end
^end:
  %a = memref.load %near[%i] : !near  // expected-warning {{may still be running}}
  return
}

func.func private @start(%far: !far, %near: !near, %tag: !tag) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 64 : index
  memref.dma_start %far[%c0], %near[%c0], %n, %tag[%c0] : !far, !near, !tag
  return
}
func.func private @finish(%tag: !tag) {
  %c0 = arith.constant 0 : index
  memref.dma_wait %tag[%c0], %c0 : !tag
  return
}
func.func private @unknown(!tag)
func.func @calls(%far: !far, %near: !near, %tag: !tag, %i: index) {
  call @start(%far, %near, %tag) : (!far, !near, !tag) -> ()
  %a = memref.load %near[%i] : !near  // expected-warning {{may still be running}}
  call @finish(%tag) : (!tag) -> ()
  %b = memref.load %near[%i] : !near
  call @start(%far, %near, %tag) : (!far, !near, !tag) -> ()
  call @unknown(%tag) : (!tag) -> ()
  %c = memref.load %near[%i] : !near
  return
}

func.func private @use(%near: !near, %i: index) {
  %a = memref.load %near[%i] : !near  // expected-note {{the callee uses it here}}
  return
}
func.func @access_in_a_callee(%far: !far, %near: !near, %tag: !tag) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 32 : index
  memref.dma_start %far[%c0], %near[%c0], %n, %tag[%c0] : !far, !near, !tag
  call @use(%near, %n) : (!near, index) -> ()
  call @use(%near, %c0) : (!near, index) -> ()  // expected-warning {{may still be running}}
  memref.dma_wait %tag[%c0], %n : !tag
  return
}

// A loop that waits for other transfers does not end this one.
func.func @past_a_pipeline(%far: !far, %near: !near, %out: !far, %count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 64 : index
  %tag = memref.alloca() : !tag
  %other = memref.alloca() : !tag
  %own = memref.alloc() : !near
  memref.dma_start %far[%c0], %own[%c0], %n, %tag[%c0] : !far, !near, !tag
  scf.for %i = %c0 to %count step %c1 {
    memref.dma_start %near[%c0], %out[%c0], %n, %other[%c0] : !near, !far, !tag
    memref.dma_wait %other[%c0], %n : !tag
  }
  memref.dealloc %own : !near  // expected-error {{%own is freed before the wait}}
  memref.dma_wait %tag[%c0], %n : !tag
  return
}

func.func @never_awaited(%far: !far, %tag: !tag) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 64 : index
  %near = memref.alloca() : !near
  memref.dma_start %far[%c0], %near[%c0], %n, %tag[%c0] : !far, !near, !tag
  return  // expected-warning {{the life of %near ends here}}
}

// Where a cycle of branches or a `while` may wait, nothing is known afterwards.
func.func @other_control(%far: !far, %near: !near, %tags: memref<?xi32>, %c: i1, %d: i1, %n: index) {
  %c0 = arith.constant 0 : index
  %own = memref.alloc(%n) : memref<?xi32>
  %view = memref.cast %own : memref<?xi32> to memref<?xi32>
  %tag = arith.select %c, %view, %tags : memref<?xi32>
  %same = scf.execute_region -> memref<?xi32> {
    scf.yield %tag : memref<?xi32>
  }
  scf.parallel (%i) = (%c0) to (%n) step (%n) {
    scf.if %c {
      scf.if %d {
        memref.dma_start %far[%i], %near[%i], %n, %same[%i] : !far, !near, memref<?xi32>
      }
    }
  }
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    memref.dma_wait %same[%c0], %n : memref<?xi32>
    scf.yield
  }
  %a = memref.load %near[%c0] : !near
  memref.dma_start %far[%c0], %near[%c0], %n, %same[%c0] : !far, !near, memref<?xi32>
  %more = arith.cmpi sgt, %n, %c0 : index
  cf.br ^head
^head:
  cf.cond_br %more, ^body, ^exit
^body:
  memref.dma_wait %same[%c0], %n : memref<?xi32>
  cf.br ^head
^exit:
  %b = memref.load %near[%c0] : !near
  memref.dealloc %own : memref<?xi32>
  ub.unreachable
}

memref.global "private" @flag : !tag = uninitialized
func.func private @poll()
func.func @scopes(%far: !far, %tag: !tag, %c: i1) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 64 : index
  memref.alloca_scope {
    %near = memref.alloca() : !near
    memref.dma_start %far[%c0], %near[%c0], %n, %tag[%c0] : !far, !near, !tag
    memref.alloca_scope.return  // expected-warning {{the life of %near ends here}}
  }
  return
}
func.func @global_tag(%far: !far, %near: !near) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 64 : index
  %tag = memref.get_global @flag : !tag
  memref.dma_start %far[%c0], %near[%c0], %n, %tag[%c0] : !far, !near, !tag
  %again = memref.get_global @flag : !tag
  memref.dma_wait %again[%c0], %n : !tag
  %b = memref.load %near[%c0] : !near
  memref.dma_start %far[%c0], %near[%c0], %n, %tag[%c0] : !far, !near, !tag
  call @poll() : () -> ()
  %a = memref.load %near[%c0] : !near
  return
}

// -----

!global = memref<?x128xf32>
!shared = memref<3x128xf32, 3>
!token = !nvgpu.device.async.token

func.func @launch(%g: !global, %n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%t, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) workgroup(%s: !shared) {
    %a = nvgpu.device_async_copy %g[%bx, %t], %s[%bx, %t], 1 : !global to !shared
    %x = memref.load %s[%bx, %t] : !shared  // expected-error {{before the wait}}
    gpu.terminator
  }
  return
}

gpu.module @kernels {
  func.func private @helper()

  gpu.func @groups(%g: !global) workgroup(%s: !shared) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    %a = nvgpu.device_async_copy %g[%c0, %t], %s[%c0, %t], 1 : !global to !shared
    %first = nvgpu.device_async_create_group %a
    %b = nvgpu.device_async_copy %g[%c1, %t], %s[%c1, %t], 1 : !global to !shared
    %second = nvgpu.device_async_create_group %b
    nvgpu.device_async_wait %second {numGroups = 1 : i32}  // expected-note {{lets the last 1}}
    %x = memref.load %s[%c0, %t] : !shared
    %y = memref.load %s[%c1, %t] : !shared  // expected-error {{before the wait}}
    nvgpu.device_async_wait %first
    %z = memref.load %s[%c1, %t] : !shared
    %c = nvgpu.device_async_copy %g[%c0, %t], %s[%c0, %t], 1 : !global to !shared
    nvgpu.device_async_wait %c  // expected-note {{in no group yet}}
    %w = memref.load %s[%c0, %t] : !shared  // expected-error {{before the wait}}
    func.call @helper() : () -> ()
    %v = memref.load %s[%c0, %t] : !shared
    gpu.return
  }

  gpu.func @three_stages(%g: !global, %n: index) workgroup(%s: !shared, %late: !shared) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %t = gpu.thread_id x
    scf.for %i = %c0 to %c2 step %c1 {
      %a = nvgpu.device_async_copy %g[%i, %t], %s[%i, %t], 1 : !global to !shared
      %group = nvgpu.device_async_create_group %a
    }
    %last = scf.for %i = %c0 to %n step %c1 iter_args(%slot = %c0) -> index {
      %ahead = arith.addi %i, %c2 : index
      %fill = arith.remui %ahead, %c3 : index
      %more = arith.cmpi slt, %ahead, %n : index
      scf.if %more {
        %a = nvgpu.device_async_copy %g[%ahead, %t], %s[%fill, %t], 1 : !global to !shared
      }
      %group = nvgpu.device_async_create_group
      nvgpu.device_async_wait %group {numGroups = 2 : i32}
      %x = memref.load %s[%slot, %t] : !shared
      %following = arith.addi %slot, %c1 : index
      %wraps = arith.cmpi eq, %following, %c3 : index
      %next = arith.select %wraps, %c0, %following : index
      %y = memref.load %s[%next, %t] : !shared  // expected-warning {{may still be running}}
      scf.yield %next : index
    }
    %z = memref.load %s[%c0, %t] : !shared
    gpu.return
  }

  gpu.func @other_threads(%g: !global) workgroup(%s: memref<256xf32, 3>) kernel
      attributes {known_block_size = array<i32: 128, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c127 = arith.constant 127 : index
    %c128 = arith.constant 128 : index
    %t = gpu.thread_id x
    %mirror = arith.subi %c127, %t : index
    %upper = arith.addi %mirror, %c128 : index
    %a = nvgpu.device_async_copy %g[%c0, %t], %s[%t], 1 : !global to memref<256xf32, 3>
    %group = nvgpu.device_async_create_group %a
    gpu.barrier
    %x = memref.load %s[%mirror] : memref<256xf32, 3>  // expected-warning {{may still be running}}
    %y = memref.load %s[%upper] : memref<256xf32, 3>
    nvvm.cp.async.wait.group 0
    %z = memref.load %s[%mirror] : memref<256xf32, 3>
    gpu.return
  }
}

// -----

!tile = memref<64x32xf32, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = none, l2promo = none, oob = zero, interleave = none>
!barriers = !nvgpu.mbarrier.group<memorySpace = 3, num_barriers = 2>

gpu.module @kernels {
  gpu.func @tensor_copies(%map: !map, %x: f32) workgroup(%a: !tile, %b: !tile) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %false = arith.constant false
    %t = gpu.thread_id x
    %leader = arith.cmpi eq, %t, %c0 : index
    %bars = nvgpu.mbarrier.create -> !barriers
    nvgpu.tma.async.load %map[%c0, %c0], %bars[%c0] to %a, predicate = %leader : !map, !barriers -> !tile
    scf.if %leader {
      nvgpu.tma.async.load %map[%c0, %c0], %bars[%c1] to %b : !map, !barriers -> !tile
      nvgpu.mbarrier.arrive.expect_tx %bars[%c1], %c1 : !barriers
    }
    nvgpu.mbarrier.try_wait.parity %bars[%c0], %false, %c1 : !barriers
    %u = memref.load %a[%t, %c0] : !tile
    %v = memref.load %b[%t, %c0] : !tile  // expected-warning {{may still be running}}
    // expected-warning @below {{may still be running}}
    nvgpu.tma.async.store %b to %map[%c0, %c0], predicate = %leader : !tile -> !map
    nvgpu.mbarrier.try_wait.parity %bars[%c1], %false, %c1 : !barriers
    nvvm.cp.async.bulk.commit.group
    memref.store %x, %b[%t, %c0] : !tile  // expected-warning {{may still be running}}
    nvvm.cp.async.bulk.wait_group 0
    memref.store %x, %b[%t, %c1] : !tile
    gpu.return
  }

  gpu.func @one_thread_waits(%map: !map) workgroup(%a: !tile) kernel {
    %c0 = arith.constant 0 : index
    %c32 = arith.constant 32 : index
    %false = arith.constant false
    %t = gpu.thread_id x
    %producer = arith.cmpi eq, %t, %c0 : index
    %watcher = arith.cmpi eq, %t, %c32 : index
    %bars = nvgpu.mbarrier.create -> !barriers
    scf.if %producer {
      nvgpu.tma.async.load %map[%c0, %c0], %bars[%c0] to %a : !map, !barriers -> !tile
    } else {
      scf.if %watcher {
        nvgpu.mbarrier.try_wait.parity %bars[%c0], %false, %c32 : !barriers
      }
    }
    gpu.barrier
    %u = memref.load %a[%t, %c0] : !tile
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
    gpu.return
  }
}

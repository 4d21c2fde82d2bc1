func.func @queues(%n: i32) {
  // expected-fact: (creates-queue @here %plain) (not (describes-device %plain _))
  %plain = gpu.create_queue {other = "gpu:2"}
  // expected-fact: (creates-queue @here %named) (describes-device %named "gpu:1")
  // expected-fact: (attribute @here "desc" quoted) (not (describes-device %named quoted))
  %named = gpu.create_queue "gpu:1"
  // expected-fact: (describes-device %custom "#vendor.device<3>")
  %custom = gpu.create_queue #vendor.device<3>
  gpu.destroy_queue %plain  // expected-fact: (destroys-queue @here %plain)
  gpu.destroy_queue %named
  gpu.destroy_queue %custom
  gpu.set_default_device %n  // expected-fact: (sets-device @here %n)
  return
}

// -----

!m = memref<4xf32>
func.func @work(%host: !m, %x: f32) {
  // expected-fact: (submits @here) (joins-queues @here) (signals @here %t0) (not (awaits @here _))
  %t0 = gpu.wait async
  // expected-fact: (submits @here) (allocates @here %d) (allocates-on-device @here %d)
  // expected-fact: (awaits @here %t0) (signals @here %t1) (not (signals @here %d))
  %d, %t1 = gpu.alloc async [%t0] () : !m
  // expected-fact: (submits @here) (touches @here %d) (writes @here %d) (not (touches @here %x))
  // expected-fact: (awaits @here %t1) (not (awaits @here %d)) (not (awaits @here %t0)) (not (signals @here %t1))
  %t2 = gpu.memset async [%t1] %d, %x : !m, f32
  // expected-fact: (submits @here) (touches @here %host) (touches @here %d) (crosses-devices @here)
  // expected-fact: (writes @here %host) (reads @here %d) (not (writes @here %d)) (not (reads @here %host))
  %t3 = gpu.memcpy async [%t2] %host, %d : !m, !m
  // expected-fact: (submits @here) (touches @here %d) (frees @here %d) (not (names-queue @here _))
  %t4 = gpu.dealloc async [%t3] %d : !m
  // expected-fact: (awaits @here %t3) (awaits @here %t4) (not (signals @here _))
  gpu.wait [%t3, %t4]
  // expected-fact: (not (awaits @here _)) (not (signals @here _)) (not (touches @here _)) (not (retains @here _))
  %t5 = "test.unknown"(%t4, %host) : (!gpu.async.token, !m) -> !gpu.async.token
  return
}

// -----

!m = memref<4xf32>
func.func @named_queues(%q: !gpu.queue, %stream: !gpu.queue, %host: !m, %x: f32, %n: index) {
  gpu.wait queue %q  // expected-fact: (names-queue @here %q)
  %d = gpu.alloc () queue %q : !m  // expected-fact: (names-queue @here %q)
  gpu.memset %d, %x queue %q : !m, f32  // expected-fact: (names-queue @here %q)
  gpu.memcpy %host, %d queue %q : !m, !m  // expected-fact: (names-queue @here %q)
  gpu.dealloc %d queue %q : !m  // expected-fact: (names-queue @here %q)
  // expected-fact: (names-queue @here %q)
  gpu.launch_func @kernels::@run blocks in (%n, %n, %n) threads in (%n, %n, %n) queue %q
  // expected-fact: (names-queue @here %stream)
  gpu.launch_func <%stream : !gpu.queue> @kernels::@run blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // expected-fact: (names-queue @here %q) (not (names-queue @here %stream))
  gpu.launch_func <%stream : !gpu.queue> @kernels::@run blocks in (%n, %n, %n) threads in (%n, %n, %n) queue %q
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @run(%0: memref<4xf32>, %1: f32, %2: !gpu.async.token) kernel {
      // expected-fact: (refers-to-storage @here %shared)
      %shared = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.return
    }
    gpu.func @swap(%a: f32, %b: f32) -> (f32, f32) {
      gpu.return %b, %a : f32, f32  // expected-fact: (hands @here 0 %b) (hands @here 1 %a)
    }
  }
  func.func @launches(%m: memref<4xf32>, %x: f32, %t: !gpu.async.token, %passed: !gpu.async.token,
                      %i: index, %j: index, %k: index, %u: index, %v: index, %w: index) {
    // expected-fact: (submits @here) (touches @here %m) (not (reads @here _)) (not (writes @here _))
    // expected-fact: (not (touches @here %x)) (awaits @here %t) (not (awaits @here %passed))
    %done = gpu.launch_func async [%t] @kernels::@run blocks in (%i, %j, %k) threads in (%u, %v, %w)
        args(%m : memref<4xf32>, %x : f32, %passed : !gpu.async.token)
    // expected-fact: (awaits @here %t)
    %both = gpu.launch_func async [%t] @kernels::@run blocks in (%i, %j, %k) threads in (%u, %v, %w)
        args(%m : memref<4xf32>, %x : f32, %t : !gpu.async.token)
    // expected-fact: (submits @here) (region @here 0 body) (launches @here body) (awaits @here %passed)
    %end = gpu.launch async [%passed] blocks(%bx, %by, %bz) in (%gx = %i, %gy = %j, %gz = %k)
        threads(%tx, %ty, %tz) in (%sx = %u, %sy = %v, %sz = %w) {
      gpu.terminator
    }
    return
  }
}

// -----

func.func @sparse(%t: !gpu.async.token, %n: index, %rows: memref<?xindex>, %values: memref<?xf64>,
                  %other: memref<?xf64>) {
  // expected-fact: (submits @here) (touches @here %rows) (retains @here %rows) (retains @here %values)
  // expected-fact: (not (touches @here %n)) (not (retains @here %t)) (not (touches @here %other))
  %matrix, %done = gpu.create_coo_aos async [%t] %n, %n, %n, %rows, %values : memref<?xindex>, memref<?xf64>
  return
}

// -----

!matrix = !gpu.mma_matrix<16x16xf16, "COp">
func.func @memory(%any: memref<*xf32>, %m: memref<16x16xf16>, %i: index) {
  gpu.host_register %any : memref<*xf32>  // expected-fact: (registers @here %any) (inspects @here %any)
  gpu.host_unregister %any : memref<*xf32>  // expected-fact: (unregisters @here %any) (inspects @here %any)
  // expected-fact: (reads @here %m) (not (writes @here _))
  %c = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16> -> !matrix
  // expected-fact: (writes @here %m) (not (reads @here _))
  gpu.subgroup_mma_store_matrix %c, %m[%i, %i] {leadDimension = 16 : index} : !matrix, memref<16x16xf16>
  return
}

// -----

func.func @one_lane(%lane: index, %a: f32, %b: f32) {
  // expected-fact: (chooses @here) (skips @here)
  // expected-fact: (flows @here %a %x) (flows @here %b %y) (not (flows _ %a %y)) (not (flows _ %a %lane))
  %r, %s = gpu.warp_execute_on_lane_0(%lane)[32] args(%a, %b : f32, f32) -> (f32, f32) {
  ^entry(%x: f32, %y: f32):
    gpu.yield %y, %x : f32, f32  // expected-fact: (hands @here 0 %y) (hands @here 1 %x)
  }
  return
}

// -----

!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf16, "COp">

func.func @compute(%a: !a, %b: !b, %c: !c, %x: f32) {
  %d = gpu.subgroup_mma_compute %a, %b, %c : !a, !b -> !c  // expected-fact: (uses-values @here)
  %sum = gpu.all_reduce add %x {} : (f32) -> f32  // expected-fact: (uses-values @here)
  return
}

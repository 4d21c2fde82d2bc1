// What orders two accesses of one block.

!s = memref<32xindex, #gpu.address_space<workgroup>>
gpu.module @m {
  func.func private @opaque() -> i32
  gpu.func @conditional(%n: index, %c: i1) workgroup(%a: !s, %b: !s, %d: !s) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    %u = arith.xori %t, %c1 : index
    // A loop of unknown length is taken to run.
    memref.store %t, %a[%t] : !s
    scf.for %i = %c0 to %n step %c1 {
      gpu.barrier
    }
    %x = memref.load %a[%u] : !s
    memref.store %t, %b[%t] : !s
    scf.if %c {
      gpu.barrier
    }
    // expected-warning @below {{thread-race}}
    %y = memref.load %b[%u] : !s
    // Only the writer waits.
    %first = arith.cmpi eq, %t, %c0 : index
    scf.if %first {
      memref.store %t, %d[%c0] : !s
      gpu.barrier
    }
    gpu.printf "%d", %t : index
    vector.print %t : index
    cf.assert %c, "no barrier either"
    %heap = memref.alloc() : memref<4xf32>
    %more = memref.alloca() : memref<4xf32>
    memref.copy %more, %heap : memref<4xf32> to memref<4xf32>
    memref.prefetch %heap[%c0], read, locality<0>, data : memref<4xf32>
    memref.dealloc %heap : memref<4xf32>
    // expected-error @below {{thread 1 reads %d[0], which thread 0 writes}}
    %z = memref.load %d[%c0] : !s
    gpu.return
  }

  // Each of these may be a barrier.
  gpu.func @unknown() workgroup(%a: !s) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    %u = arith.xori %t, %c1 : index
    memref.store %t, %a[%t] : !s
    "npu.sync"() : () -> ()
    %x = memref.load %a[%u] : !s
    %r = func.call @opaque() : () -> i32
    memref.store %t, %a[%t] : !s
    %q = "npu.together"() ({
      "npu.yield"() : () -> ()
    }) : () -> i32
    %y = memref.load %a[%u] : !s
    gpu.return
  }

  gpu.func @lock(%lock: memref<i32>, %count: memref<i32>) kernel
      attributes {known_grid_size = array<i32: 4, 1, 1>} {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    scf.while : () -> () {
      %old = memref.atomic_rmw assign %one, %lock[] : (i32, memref<i32>) -> i32
      %taken = arith.cmpi ne, %old, %zero : i32
      scf.condition(%taken)
    } do {
      scf.yield
    }
    %n = memref.load %count[] : memref<i32>
    %m = arith.addi %n, %one : i32
    memref.store %m, %count[] : memref<i32>
    %held = memref.atomic_rmw assign %zero, %lock[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}

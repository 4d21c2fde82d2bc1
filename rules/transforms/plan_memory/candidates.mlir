// flags: --plan-memory --disable leak
// CHECK-NOT: memref.view

func.func private @consume(%m: memref<4xf32>) {
  memref.dealloc %m : memref<4xf32>
  return
}
func.func private @forward(%m: memref<4xf32>) {
  call @consume(%m) : (memref<4xf32>) -> ()
  return
}
func.func private @register(%m: memref<*xf32>) {
  gpu.host_register %m : memref<*xf32>
  return
}

func.func @stays(%n: index, %c: i1, %cell: memref<memref<4xf32>>) -> memref<4xf32> {
  // expected-remark @below {{%dynamic stays as it is: its size is dynamic}}
  %dynamic = memref.alloc(%n) : memref<?xf32>
  // expected-remark @below {{its size in bytes is unknown}}
  %scalable = memref.alloc() : memref<vector<[4]xf32>>
  // expected-remark @below {{larger than any address space}}
  %huge = memref.alloc() : memref<1125899906842624xf32>
  // expected-remark @below {{a view cannot give its layout}}
  %strided = memref.alloc() : memref<4xf32, strided<[2]>>
  // expected-remark @below {{a view cannot take the place of gpu.alloc}}
  %device = gpu.alloc() : memref<4xf32>
  // expected-remark @below {{by its own means}}
  %manual = memref.alloc() {bufferization.manual_deallocation} : memref<4xf32>
  // expected-remark @below {{it escapes}}
  %stored = memref.alloc() : memref<4xf32>
  // expected-note @below {{memref.store gets it here}}
  memref.store %stored, %cell[] : memref<memref<4xf32>>
  // expected-remark @below {{a callee may free it}}
  %given = memref.alloc() : memref<4xf32>
  call @forward(%given) : (memref<4xf32>) -> ()
  // expected-remark @below {{registered with a device}}
  %pinned = memref.alloc() : memref<4xf32>
  %unranked = memref.cast %pinned : memref<4xf32> to memref<*xf32>
  call @register(%unranked) : (memref<*xf32>) -> ()
  // expected-remark @below {{freed by memref.realloc}}
  %small = memref.alloc() : memref<4xf32>
  %either = arith.select %c, %small, %stored : memref<4xf32>
  %grown = memref.realloc %either : memref<4xf32> to memref<8xf32>
  // expected-remark @below {{it is returned}}
  %result = memref.alloc() : memref<4xf32>
  return %result : memref<4xf32>
}

func.func @carried(%n: index, %first: memref<4xf32>) {
  %last = affine.for %i = 0 to %n iter_args(%before = %first) -> memref<4xf32> {
    %next = scf.execute_region -> memref<4xf32> {
      // expected-remark @below {{carried into the next trip}}
      %new = memref.alloc() : memref<4xf32>
      memref.copy %before, %new : memref<4xf32> to memref<4xf32>
      scf.yield %new : memref<4xf32>
    }
    affine.yield %next : memref<4xf32>
  }
  return
}

func.func @regions(%n: index) {
  %t, %future = async.execute -> !async.value<memref<4xf32>> {
    // expected-remark @below {{it outlives the task}}
    %made = memref.alloc() : memref<4xf32>
    async.yield %made : memref<4xf32>
  }
  "npu.region"() ({
    // expected-remark @below {{no rule says how npu.region runs its region}}
    %inner = memref.alloc() : memref<4xf32>
    "npu.end"() : () -> ()
  }) : () -> ()
  scf.forall (%i) in (4) {
    // expected-remark @below {{it outlives the task or the parallel body}}
    %late = memref.alloc() : memref<index>
    scf.forall.in_parallel {
      memref.store %i, %late[] : memref<index>
    }
  }
  return
}

// expected-remark @below {{it is in no function}}
%top = memref.alloc() : memref<4xf32>

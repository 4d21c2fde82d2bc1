// flags: --plan-memory

// CHECK-LABEL: gpu.func @phases
// CHECK-SAME: workgroup(%arena : memref<512xi8, 3> {llvm.align = 64 : i64}) private(%p : memref<1xf32, 5>) kernel
// CHECK: %a = memref.view %arena
// CHECK-NOT: memref.dealloc
gpu.module @reused {
  gpu.func @phases(%x: f32, %out: memref<64xf32>) workgroup(%a : memref<64xf32, 3>, %b : memref<64xf32, 3> {llvm.align = 64 : i64}, %c : memref<64xf32, 3>) private(%p : memref<1xf32, 5>) kernel {
    %t = gpu.thread_id x
    %last = arith.constant 63 : index
    %u = arith.subi %last, %t : index
    memref.store %x, %a[%t] : memref<64xf32, 3>
    gpu.barrier
    %y = memref.load %a[%u] : memref<64xf32, 3>
    memref.store %y, %b[%t] : memref<64xf32, 3>
    gpu.barrier
    %z = memref.load %b[%u] : memref<64xf32, 3>
    memref.store %z, %c[%t] : memref<64xf32, 3>
    gpu.barrier
    %w = memref.load %c[%u] : memref<64xf32, 3>
    memref.store %w, %out[%t] : memref<64xf32>
    gpu.return
  }
}

// -----

// CHECK-LABEL: func.func @launched
// CHECK: workgroup(%arena : memref<512xi8, #gpu.address_space<workgroup>>) {
// CHECK-NOT: memref.alloc
func.func @launched(%x: f32) {
  %one = arith.constant 1 : index
  %n = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one)
             workgroup(%a : memref<64xf32, #gpu.address_space<workgroup>>) {
    memref.store %x, %a[%tx] : memref<64xf32, #gpu.address_space<workgroup>>
    %b = memref.alloc() : memref<64xf32, #gpu.address_space<workgroup>>
    memref.store %x, %b[%tx] : memref<64xf32, #gpu.address_space<workgroup>>
    gpu.terminator
  }
  return
}

// -----

// CHECK-LABEL: "gpu.module"
// CHECK: ^bb0(%x: f32, %arena : memref<64xi8, 3>):
// CHECK: workgroup_attributions = 1 : i64
// CHECK-SAME: workgroup_attrib_attrs = [{llvm.align = 16 : i64}]
"gpu.module"() <{sym_name = "generic"}> ({
  "gpu.func"() <{function_type = (f32) -> ()}> ({
  ^bb0(%x: f32, %a: memref<16xf32, 3>, %b: memref<8xf32, 3>):
    %t = gpu.thread_id x
    memref.store %x, %a[%t] : memref<16xf32, 3>
    gpu.barrier
    memref.store %x, %b[%t] : memref<8xf32, 3>
    gpu.return
  }) {gpu.kernel, sym_name = "k", workgroup_attributions = 2 : i64} : () -> ()
}) : () -> ()

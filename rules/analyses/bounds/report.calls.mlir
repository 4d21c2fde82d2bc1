func.func private @fill(%m: memref<?xf32>, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    // expected-warning @below {{index 4 is out of bounds: axis 0 of %m has size 4}}
    memref.store %x, %m[%i] : memref<?xf32>
  }
  return
}

// Each call is right, though the ranges of all calls together are not.
func.func private @set(%m: memref<?xf32>, %i: index, %x: f32) {
  memref.store %x, %m[%i] : memref<?xf32>
  return
}

func.func @caller(%x: f32) {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %a = memref.alloca(%c4) : memref<?xf32>
  %b = memref.alloca(%c5) : memref<?xf32>
  call @fill(%b, %c5, %x) : (memref<?xf32>, index, f32) -> ()
  call @fill(%a, %c5, %x) : (memref<?xf32>, index, f32) -> ()
  call @set(%a, %c3, %x) : (memref<?xf32>, index, f32) -> ()
  call @set(%b, %c4, %x) : (memref<?xf32>, index, f32) -> ()
  return
}

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @launched(%m: memref<1000xf32>, %n: index, %x: f32) kernel {
      %i = gpu.global_id x
      %fits = arith.cmpi ult, %i, %n : index
      scf.if %fits {
        memref.store %x, %m[%i] : memref<1000xf32>
      }
      // expected-error @below {{index 1000 is out of bounds}}
      memref.store %x, %m[%i] : memref<1000xf32>
      gpu.return
    }
    gpu.func @alone(%m: memref<?xf32>, %x: f32) kernel {
      %c0 = arith.constant 0 : index
      %n = memref.dim %m, %c0 : memref<?xf32>
      %t = gpu.thread_id x
      memref.store %x, %m[%t] : memref<?xf32>
      %fits = arith.cmpi sle, %t, %n : index
      scf.if %fits {
        // expected-warning @below {{out of bounds}}
        memref.store %x, %m[%t] : memref<?xf32>
      }
      gpu.return
    }
  }
  func.func @host(%m: memref<1000xf32>, %x: f32) {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c256 = arith.constant 256 : index
    %n = arith.constant 1000 : index
    gpu.launch_func @kernels::@launched blocks in (%c4, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%m : memref<1000xf32>, %n : index, %x : f32)
    return
  }
}

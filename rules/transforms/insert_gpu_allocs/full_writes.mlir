// flags: --insert-gpu-allocs
!m = memref<8xf32>
!t = !gpu.async.token
gpu.module @k {
  gpu.func @look(%at: !m) kernel {
    %i = gpu.thread_id x
    %x = memref.load %at[%i] : !m
    gpu.return
  }
}

gpu.module @more {
  gpu.func @clear(%to: memref<2x4xf32>, %x: f32) kernel {
    %i = gpu.block_id y
    %j = gpu.thread_id x
    memref.store %x, %to[%i, %j] : memref<2x4xf32>
    gpu.return
  }
}

// CHECK-LABEL: @every_cell
// CHECK-NOT: gpu.memcpy {{%.*_gpu}},
// CHECK: gpu.memcpy %part_gpu, %part
// CHECK-NEXT: gpu.launch_func
// CHECK-NOT: gpu.memcpy %square_gpu
// CHECK: gpu.memcpy %diagonal_gpu, %diagonal
// CHECK-NOT: gpu.memcpy {{%.*_gpu}},
// CHECK: return
func.func @every_cell(%x: f32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %all = memref.alloca() : memref<2x4xf32>
  %part = memref.alloca() : memref<2x4xf32>
  %square = memref.alloca() : memref<2x2xf32>
  %diagonal = memref.alloca() : memref<2x2xf32>
  "test.fill"(%all, %part, %square, %diagonal)
      : (memref<2x4xf32>, memref<2x4xf32>, memref<2x2xf32>, memref<2x2xf32>) -> ()
  gpu.launch_func @more::@clear blocks in (%c1, %c2, %c1) threads in (%c4, %c1, %c1)
      args(%all : memref<2x4xf32>, %x : f32)
  gpu.launch_func @more::@clear blocks in (%c1, %c2, %c1) threads in (%c2, %c1, %c1)
      args(%part : memref<2x4xf32>, %x : f32)
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    memref.store %x, %square[%bx, %tx] : memref<2x2xf32>
    memref.store %x, %diagonal[%tx, %tx] : memref<2x2xf32>  // expected-warning {{thread-race}}
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @filled_on_the_device
// CHECK-NOT: gpu.memcpy
// CHECK: return
func.func @filled_on_the_device(%x: f32, %n: index) {
  %a = memref.alloca() : !m
  memref.store %x, %a[%n] : !m
  %any = memref.cast %a : !m to memref<?xf32>
  %t = gpu.memset async %any, %x : memref<?xf32>, f32
  gpu.launch_func [%t] @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  return
}

func.func @once(%n: index, %x: f32) {
  %c4 = arith.constant 4 : index
  %end = arith.addi %n, %c4 : index
  %m = memref.alloc() : memref<f32>
  scf.for %i = %n to %end step %c4 {
    affine.for %j = 0 to 1 {
      memref.store %x, %m[] : memref<f32>
      memref.dealloc %m : memref<f32>
    }
  }
  return
}

// The loop runs, so its result is never the stack buffer.
func.func @surely(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %some = arith.maxsi %n, %c1 : index
  %first = memref.alloca() : memref<f32>
  %m = memref.alloc() : memref<f32>
  %last = scf.for %i = %c0 to %some step %c1 iter_args(%old = %first) -> memref<f32> {
    scf.yield %m : memref<f32>
  }
  memref.dealloc %last : memref<f32>
  return
}

func.func @twice() {
  %m = memref.alloc() : memref<f32>
  affine.for %i = 0 to 2 {
    memref.dealloc %m : memref<f32>  // expected-warning {{double-free}}
  }
  return
}

func.func @perhaps(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %few = arith.minsi %n, %c1 : index
  %m = memref.alloc() : memref<f32>  // expected-warning {{leak}}
  scf.for %i = %c0 to %few step %c1 {
    memref.dealloc %m : memref<f32>
  }
  return
}

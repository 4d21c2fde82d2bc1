func.func private @use(memref<4xf32>)
func.func @loops(%n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-note @below {{this loop goes on without releasing it}}
  scf.for %i = %c0 to %n step %c1 {
    scf.if %c {
      // expected-warning @below {{%a takes more of the stack in each trip of a loop}}
      %a = memref.alloca() : memref<4xf32>
    }
    affine.for %j = 0 to 1 {
      // expected-warning @below {{stack-growth}}
      %b = memref.alloca() : memref<4xf32>
    }
    memref.alloca_scope {
      %released = memref.alloca() : memref<4xf32>
      affine.for %j = 0 to 2 {
        // expected-warning @below {{stack-growth}}
        %inner = memref.alloca() : memref<4xf32>
      }
    }
    scf.parallel (%j) = (%c0) to (%n) step (%c1) {
      %private = memref.alloca() : memref<4xf32>
    }
    gpu.launch blocks(%x, %y, %z) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%u, %v, %w) in (%bx = %n, %by = %c1, %bz = %c1) {
      %local = memref.alloca() : memref<4xf32>
      gpu.terminator
    }
  }
  scf.for %i = %c0 to %c1 step %c1 {
    %once = memref.alloca() : memref<4xf32>
  }
  scf.while : () -> () {
    // expected-warning @below {{stack-growth}}
    %before = memref.alloca() : memref<4xf32>
    scf.condition(%c)
  } do {
    scf.yield
  }
  cf.br ^again
^again:
  // expected-warning @below {{stack-growth}}
  %each = memref.alloca() : memref<4xf32>
  cf.cond_br %c, ^again, ^done
^done:
  %last = memref.alloca() : memref<4xf32>
  return
}

// -----
func.func @restored_by_hand() {
  affine.for %i = 0 to 100 {
    %top = llvm.intr.stacksave : !llvm.ptr
    %a = memref.alloca() : memref<4xf32>
    llvm.intr.stackrestore %top : !llvm.ptr
  }
  return
}

!m = memref<f32>
func.func @one_path(%c: i1, %d: i1, %f: f32) -> f32 {
  %m = memref.alloca() : !m
  // expected-note @below {{one way of this choice leaves it unwritten}}
  scf.if %c {
    memref.store %f, %m[] : !m
  }
  scf.if %d {
    memref.store %f, %m[] : !m
  }
  // expected-warning @below {{may not have been written}}
  %x = memref.load %m[] : !m
  return %x : f32
}
func.func @both_paths(%c: i1, %f: f32) -> f32 {
  %m = memref.alloca() : !m
  scf.if %c {
    memref.store %f, %m[] : !m
  } else {
    memref.store %f, %m[] : !m
  }
  %x = memref.load %m[] : !m
  return %x : f32
}
func.func @correlated(%c: i1, %f: f32) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %m = memref.alloca() : !m
  scf.if %c {
    memref.store %f, %m[] : !m
  }
  scf.if %c {
    %x = memref.load %m[] : !m
    vector.print %x : f32
  }
  scf.if %not {
    // expected-error @below {{uninitialized-read}}
    %x = memref.load %m[] : !m
    vector.print %x : f32
    memref.store %f, %m[] : !m
  }
  %y = memref.load %m[] : !m
  vector.print %y : f32
  return
}
func.func @implied(%n: index, %f: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : !m
  %some = arith.cmpi sgt, %n, %c0 : index
  scf.if %some {
    memref.store %f, %m[] : !m
  }
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %m[] : !m
    vector.print %x : f32
  }
  return
}
func.func @flag_in_memory(%c: i1, %f: f32, %flag: memref<i1>) {
  %m = memref.alloca() : !m
  memref.store %c, %flag[] : memref<i1>
  scf.if %c {
    memref.store %f, %m[] : !m
  }
  %set = memref.load %flag[] : memref<i1>
  scf.if %set {
    %x = memref.load %m[] : !m
    vector.print %x : f32
  }
  return
}
func.func @guarded_use(%c: i1, %f: f32) {
  %m = memref.alloca() : !m
  %n = memref.alloca() : !m
  scf.if %c {
    memref.store %f, %m[] : !m
  }
  %x = memref.load %m[] : !m
  // expected-warning @below {{%n may not have been written}}
  %y = memref.load %n[] : !m
  %z = arith.select %c, %x, %y : f32
  vector.print %z : f32
  return
}
func.func @blocks(%c: i1, %f: f32) -> f32 {
  %m = memref.alloca() : !m
  cf.cond_br %c, ^write, ^read
^write:
  memref.store %f, %m[] : !m
  cf.br ^read
^read:
  // expected-warning @below {{uninitialized-read}}
  %x = memref.load %m[] : !m
  return %x : f32
}
func.func @constants(%f: f32) -> f32 {
  %false = arith.constant false
  %m = memref.alloca() : !m
  scf.if %false {
    memref.store %f, %m[] : !m
  }
  cf.cond_br %false, ^dead, ^read
^dead:
  %y = memref.load %m[] : !m
  return %y : f32
^read:
  // expected-error @below {{uninitialized-read}}
  %x = memref.load %m[] : !m
  return %x : f32
}
func.func @tensors(%c: i1, %d: i1, %t: tensor<f32>) -> (f32, f32) {
  %e = tensor.empty() : tensor<f32>
  %r = scf.if %c -> tensor<f32> {
    scf.yield %t : tensor<f32>
  } else {
    scf.yield %e : tensor<f32>
  }
  // expected-warning @below {{uninitialized-read}}
  %x = tensor.extract %r[] : tensor<f32>
  %s = arith.select %d, %e, %t : tensor<f32>
  // expected-warning @below {{uninitialized-read}}
  %y = tensor.extract %s[] : tensor<f32>
  return %x, %y : f32, f32
}
func.func @written_through_a_join(%c: i1, %f: f32) -> f32 {
  %a = memref.alloca() : !m
  %b = memref.alloca() : !m
  %either = arith.select %c, %a, %b : !m
  // expected-error @below {{uninitialized-read}}
  %early = memref.load %either[] : !m
  memref.store %f, %either[] : !m
  %x = memref.load %either[] : !m
  %y = memref.load %a[] : !m
  vector.print %x : f32
  vector.print %y : f32
  return %early : f32
}

// -----
!m = memref<8xf32>
func.func @loops(%n: index, %f: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %filled = memref.alloca() : !m
  %sums = memref.alloca() : !m
  %carried = memref.alloca() : !m
  %previous = memref.alloca() : !m
  %triangle = memref.alloca() : !m
  scf.for %i = %c0 to %n step %c1 {
    memref.store %f, %filled[%i] : !m
  }
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %x = memref.load %filled[%j] : !m
      // expected-error @below {{%sums}}
      %old = memref.load %sums[%i] : !m
      %new = arith.addf %old, %x : f32
      memref.store %new, %sums[%i] : !m
    }
    // expected-error @below {{%carried}}
    %start = memref.load %carried[%i] : !m
    %sum = scf.for %j = %c0 to %n step %c1 iter_args(%s = %start) -> f32 {
      %next = arith.addf %s, %f : f32
      scf.yield %next : f32
    }
    memref.store %sum, %carried[%i] : !m
    %later = arith.cmpi sgt, %i, %c0 : index
    scf.if %later {
      %p = memref.load %previous[%c0] : !m
      vector.print %p : f32
    }
    %q = memref.load %previous[%c0] : !m
    %more = arith.addf %q, %f : f32
    %kept = arith.select %later, %more, %f : f32
    memref.store %kept, %previous[%c0] : !m
    scf.for %j = %c0 to %i step %c1 {
      %t = memref.load %triangle[%j] : !m
      vector.print %t : f32
    }
    memref.store %f, %triangle[%i] : !m
  }
  return
}
func.func @tiles(%a: tensor<4x4xf32>, %f: f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %e = tensor.empty() : tensor<8x4xf32>
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%t = %e) -> tensor<8x4xf32> {
    %tile = tensor.extract_slice %t[%i, 0] [4, 4] [1, 1] : tensor<8x4xf32> to tensor<4x4xf32>
    // expected-error @below {{%tile}}
    %p = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%tile : tensor<4x4xf32>) -> tensor<4x4xf32>
    %next = tensor.insert_slice %p into %t[%i, 0] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<8x4xf32>
    scf.yield %next : tensor<8x4xf32>
  }
  %fine = arith.negf %r : tensor<8x4xf32>
  %s = scf.forall (%i) = (0) to (8) step (4) shared_outs(%t = %e) -> tensor<8x4xf32> {
    %tile = tensor.extract_slice %t[%i, 0] [4, 4] [1, 1] : tensor<8x4xf32> to tensor<4x4xf32>
    // expected-error @below {{%tile}}
    %p = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%tile : tensor<4x4xf32>) -> tensor<4x4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %p into %t[%i, 0] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<8x4xf32>
    }
  }
  %good = arith.negf %s : tensor<8x4xf32>
  return
}
func.func @cycle(%n: index, %f: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : !m
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^done
^body:
  memref.store %f, %m[%i] : !m
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
^done:
  %x = memref.load %m[%c0] : !m
  return %x : f32
}

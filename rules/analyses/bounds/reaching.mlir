func.func private @test(index) -> i1

func.func @guards(%m: memref<8xf32>, %x: f32, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to 16 {
    %opaque = func.call @test(%i) : (index) -> i1
    scf.if %opaque {
      memref.store %x, %m[%i] : memref<8xf32>
    }
    scf.index_switch %i
    case 2 {
      memref.store %x, %m[%i] : memref<8xf32>
      scf.yield
    }
    default {
    }
    %high = arith.andi %i, %c8 : index
    %low = arith.cmpi eq, %high, %c0 : index
    %wrapped = scf.if %low -> index {
      memref.store %x, %m[%i] : memref<8xf32>
      scf.yield %i : index
    } else {
      scf.yield %c3 : index
    }
    memref.store %x, %m[%wrapped] : memref<8xf32>
    %chosen = arith.select %low, %i, %c3 : index
    memref.store %x, %m[%chosen] : memref<8xf32>
    affine.if affine_set<(d) : (8 - d >= 0)>(%i) {
      // expected-error @below {{index 8 is out of bounds}}
      affine.store %x, %m[%i] : memref<8xf32>
    }
    scf.if %flag {
      scf.execute_region {
        // expected-error @below {{index 8 is out of bounds}}
        memref.store %x, %m[%i] : memref<8xf32>
        scf.yield
      }
    }
    scf.for unsigned %j = %i to %high step %c3 {
      memref.store %x, %m[%i] : memref<8xf32>
    }
    cf.assert %low, "too far"
    memref.store %x, %m[%i] : memref<8xf32>
  }
  return
}

func.func @while(%m: memref<8xf32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %end = scf.while (%i = %c0) : (index) -> index {
    %go = arith.cmpi sle, %i, %c8 : index
    scf.condition(%go) %i : index
  } do {
  ^body(%j: index):
    // expected-error @below {{index 8 is out of bounds}}
    memref.store %x, %m[%j] : memref<8xf32>
    %next = arith.addi %j, %c1 : index
    scf.yield %next : index
  }
  return
}

func.func @halving(%m: memref<128xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c128 = arith.constant 128 : index
  %end = scf.for %k = %c0 to %c8 step %c1 iter_args(%stride = %c128) -> index {
    // expected-error @below {{index 128 is out of bounds}}
    memref.store %x, %m[%stride] : memref<128xf32>
    %sum = arith.addi %stride, %k : index
    %fits = arith.subi %sum, %c1 : index
    memref.store %x, %m[%fits] : memref<128xf32>
    %power = arith.shli %c1, %k : index
    // expected-error @below {{index 128 is out of bounds}}
    memref.store %x, %m[%power] : memref<128xf32>
    %half = arith.shrui %stride, %c1 : index
    scf.yield %half : index
  }
  return
}

func.func @branches(%m: memref<?xf32>, %x: f32, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  cf.br ^head(%c0 : index)
^head(%i: index):
  %go = arith.cmpi slt, %i, %n : index
  cf.cond_br %go, ^body, ^done
^body:
  cf.cond_br %flag, ^side, ^merge
^side:
  cf.br ^merge
^merge:
  cf.br ^latch
^latch:
  %next = arith.addi %i, %c1 : index
  // expected-error @below {{out of bounds}}
  memref.store %x, %m[%next] : memref<?xf32>
  cf.br ^head(%next : index)
^done:
  %last = arith.subi %i, %c1 : index
  memref.store %x, %m[%last] : memref<?xf32>
  return
}

// A loop that may end early need not make its last trip.
func.func @breaks(%m: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  cf.br ^head(%c0 : index)
^head(%i: index):
  %go = arith.cmpi slt, %i, %c16 : index
  cf.cond_br %go, ^body, ^done
^body:
  memref.store %x, %m[%i] : memref<8xf32>
  %next = arith.addi %i, %c1 : index
  %stop = func.call @test(%i) : (index) -> i1
  cf.cond_br %stop, ^early, ^more
^more:
  cf.cond_br %stop, ^done, ^head(%next : index)
^early:
  return
^done:
  return
}

// Nor is a value a counter if it may be set back.
func.func @restarts(%m: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  cf.br ^head(%c0 : index)
^head(%i: index):
  %go = arith.cmpi slt, %i, %c16 : index
  cf.cond_br %go, ^body, ^done
^body:
  memref.store %x, %m[%i] : memref<8xf32>
  %next = arith.addi %i, %c1 : index
  %again = func.call @test(%i) : (index) -> i1
  cf.cond_br %again, ^head(%c0 : index), ^more
^more:
  cf.cond_br %again, ^head(%c16 : index), ^head(%next : index)
^done:
  return
}

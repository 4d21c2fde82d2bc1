// flags: --saturate

// CHECK-LABEL: @decided
// CHECK-NOT: cmp
// CHECK: return
func.func @decided(%x: i8) -> (i1, i1) {
  %c256 = arith.constant 256 : index
  %i = arith.index_castui %x : i8 to index
  %below = arith.cmpi slt, %i, %c256 : index
  %above = index.cmp ugt(%i, %c256)
  return %below, %above : i1, i1
}

// CHECK-LABEL: @needless
// CHECK: %i = arith.extui
// CHECK-NOT: arith.{{min|max|rem|div}}
// CHECK: return %i, %c256, %i, %c256, %i, %i, %g
func.func @needless(%x: i8) -> (i32, i32, i32, i32, i32, i32, i32) {
  %c256 = arith.constant 300 : i32
  %i = arith.extui %x : i8 to i32
  %a = arith.minsi %c256, %i : i32
  %b = arith.maxsi %i, %c256 : i32
  %c = arith.minui %i, %c256 : i32
  %d = arith.maxui %i, %c256 : i32
  %e = arith.remsi %i, %c256 : i32
  %f = arith.remui %i, %c256 : i32
  %g = arith.divui %i, %c256 : i32
  return %a, %b, %c, %d, %e, %f, %g : i32, i32, i32, i32, i32, i32, i32
}

// CHECK-LABEL: @in_a_loop
// CHECK-DAG: arith.divui %i, %c3
// CHECK-DAG: arith.andi %i
// CHECK-DAG: arith.divui %i, %c5
func.func @in_a_loop(%n: index, %m: memref<?x?x?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  scf.for %i = %c0 to %n step %c1 {
    %q = arith.divsi %i, %c3 : index
    %r = arith.remsi %i, %c4 : index
    %f = arith.floordivsi %i, %c5 : index
    memref.store %x, %m[%q, %r, %f] : memref<?x?x?xf32>
  }
  return
}

// The same remainder stands under a guard and outside it.
// CHECK-LABEL: @guarded
// CHECK: arith.remsi
func.func @guarded(%i: i32, %m: memref<i32>) -> i32 {
  %c1 = arith.constant 1 : i32
  %c9 = arith.constant 9 : i32
  %c100 = arith.constant 100 : i32
  %small = arith.cmpi ult, %i, %c9 : i32
  scf.if %small {
    %inner = arith.addi %i, %c1 : i32
    memref.store %inner, %m[] : memref<i32>
  }
  %outer = arith.addi %i, %c1 : i32
  %r = arith.remsi %outer, %c100 : i32
  return %r : i32
}

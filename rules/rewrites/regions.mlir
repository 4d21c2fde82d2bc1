// What a user's rules can do with regions.
// flags: --saturate --rules regions.facts

// Substitution passes through an operation that no format knows, and stops at outer values.
// CHECK-LABEL: @fused(
// CHECK-NEXT: %square = arith.muli %k, %k
// CHECK-NEXT: %1 = "t.map"(%a) ({
// CHECK-NEXT: ^bb0([[X:%.*]]: i32):
// CHECK-NEXT: [[F:%.*]] = "t.fill"([[X]])
// CHECK-NEXT: [[G:%.*]] = arith.subi [[F]], %square
// CHECK-NEXT: "t.yield"([[G]])
func.func @fused(%a: tensor<8xi32>, %k: i32) -> tensor<8xi32> {
  %square = arith.muli %k, %k : i32
  %0 = "t.map"(%a) ({
  ^bb0(%x: i32):
    %f = "t.fill"(%x) : (i32) -> i32
    "t.yield"(%f) : (i32) -> ()
  }) : (tensor<8xi32>) -> tensor<8xi32>
  %1 = "t.map"(%0) ({
  ^bb0(%y: i32):
    %g = arith.subi %y, %square : i32
    "t.yield"(%g) : (i32) -> ()
  }) : (tensor<8xi32>) -> tensor<8xi32>
  return %1 : tensor<8xi32>
}

// The inner body depends on the outer argument, but not on its own.
// CHECK-LABEL: @invariant(
// CHECK-NEXT: "t.map"(%a)
// CHECK-NOT: t.map
// CHECK: "t.fill"
func.func @invariant(%a: tensor<8xi32>, %k: i32) -> tensor<8xtensor<8xi32>> {
  %0 = "t.map"(%a) ({
  ^bb0(%x: i32):
    %1 = "t.map"(%a) ({
    ^bb0(%y: i32):
      %g = arith.subi %x, %k : i32
      "t.yield"(%g) : (i32) -> ()
    }) : (tensor<8xi32>) -> tensor<8xi32>
    "t.yield"(%1) : (tensor<8xi32>) -> ()
  }) : (tensor<8xi32>) -> tensor<8xtensor<8xi32>>
  return %0 : tensor<8xtensor<8xi32>>
}

// Operations merge if they are equal but for their arguments' names. One with an effect is no term,
// but what it holds is rewritten.
// CHECK-LABEL: @twins(
// CHECK: "t.effect"(%x)
// CHECK: return %0, %0, %2, %3 :
func.func @twins(%a: tensor<8xi32>, %k: i32) -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>) {
  %0 = "t.map"(%a) ({
  ^bb0(%x: i32):
    %f = arith.subi %x, %k : i32
    "t.yield"(%f) : (i32) -> ()
  }) : (tensor<8xi32>) -> tensor<8xi32>
  %1 = "t.map"(%a) ({
  ^bb0(%y: i32):
    %g = arith.subi %y, %k : i32
    "t.yield"(%g) : (i32) -> ()
  }) : (tensor<8xi32>) -> tensor<8xi32>
  %2 = "t.map"(%a) ({
  ^bb0(%y: i32):
    %g = arith.subi %k, %y : i32
    "t.yield"(%g) : (i32) -> ()
  }) : (tensor<8xi32>) -> tensor<8xi32>
  %3 = "t.map"(%a) ({
  ^bb0(%x: i32):
    %same = arith.ori %x, %x : i32
    "t.effect"(%same) : (i32) -> ()
    "t.yield"(%k) : (i32) -> ()
  }) : (tensor<8xi32>) -> tensor<8xi32>
  return %0, %1, %2, %3 : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
}

// A position is an argument: it can be replaced, and what uses it is not invariant.
// CHECK-LABEL: @implicit(
// CHECK-NEXT: %0 = "t.table"()
// CHECK: = arith.muli %at, %at
// CHECK: return %0,
func.func @implicit(%at: index) -> (tensor<8xindex>, index) {
  %0 = "t.table"() ({
    %i = "t.position"() : () -> index
    %j = "t.position"() : () -> index
    %square = arith.muli %i, %j : index
    "t.yield"(%square) : (index) -> ()
  }) : () -> tensor<8xindex>
  %1 = "t.pick"(%0, %at) : (tensor<8xindex>, index) -> index
  return %0, %1 : tensor<8xindex>, index
}

// CHECK-LABEL: @built(
// CHECK: linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%a
// CHECK: arith.mulf
// CHECK: scf.for {{.*}} to %n step {{.*}} iter_args([[P:%.*]] = %c1_i32) -> {{.?}}i32
// CHECK: arith.muli
// CHECK: scf.if %p
// CHECK: "t.repeat"(%b)
// CHECK: "t.again"
// CHECK: "t.zip"(%b, %c)
func.func @built(%a: tensor<4xf32>, %k: f32, %b: i32, %c: i32, %n: index, %p: i1)
    -> (tensor<4xf32>, i32, i32, i32, i32) {
  %0 = "t.scale"(%a, %k) : (tensor<4xf32>, f32) -> tensor<4xf32>
  %1 = "t.power"(%b, %n) : (i32, index) -> i32
  %2 = "t.flip"(%p, %b, %c) : (i1, i32, i32) -> i32
  %3 = "t.twice"(%b) : (i32) -> i32
  %4 = "t.zip"(%b, %c) : (i32, i32) -> i32
  return %0, %1, %2, %3, %4 : tensor<4xf32>, i32, i32, i32, i32
}

// CHECK-LABEL: @unrolled(
// CHECK-NOT: scf.for
// CHECK-COUNT-2: scf.if %p
// CHECK-NOT: scf.{{if|for}}
// CHECK: return
func.func @unrolled(%a: i32, %b: i32, %p: i1) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %a, %y = %b) -> (i32, i32) {
    %z = scf.if %p -> i32 {
      %product = arith.muli %x, %y : i32
      scf.yield %product : i32
    } else {
      scf.yield %y : i32
    }
    scf.yield %z, %x : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

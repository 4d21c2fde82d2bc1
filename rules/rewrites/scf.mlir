// Branches and loops. Most of the rules are in ../dialects/scf.egg.
// flags: --saturate

func.func private @effect(i32)

// A known condition picks its branch, effects and all.
// CHECK-LABEL: @known_branch(
// CHECK-NEXT: func.call @effect(%a)
// CHECK-NEXT: %q = arith.divsi %a, %b
// CHECK-NEXT: return %q
func.func @known_branch(%a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  %r = scf.if %true -> i32 {
    func.call @effect(%a) : (i32) -> ()
    scf.if %false {
      func.call @effect(%b) : (i32) -> ()
    }
    %q = arith.divsi %a, %b : i32  // Stays.
    scf.yield %q : i32
  } else {
    func.call @effect(%b) : (i32) -> ()
    scf.yield %b : i32
  }
  return %r : i32
}

// CHECK-LABEL: @repeated_branch(
// CHECK-NEXT: scf.if %p {
// CHECK-NEXT: func.call @effect(%a)
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @repeated_branch(%p: i1, %a: i32, %b: i32) {
  scf.if %p {
    scf.if %p {
      func.call @effect(%a) : (i32) -> ()
    } else {
      func.call @effect(%b) : (i32) -> ()
    }
  }
  return
}

// CHECK-LABEL: @known_cases(
// CHECK-NEXT: func.call @effect(%a)
// CHECK-NEXT: return %b, %a, %a
func.func @known_cases(%a: i32, %b: i32, %n: index) -> (i32, i32, i32) {
  %c2 = arith.constant 2 : index
  %r = scf.index_switch %c2 -> i32
  case 5 {
    scf.yield %a : i32
  }
  case 2 {
    scf.yield %b : i32
  }
  default {
    scf.yield %a : i32
  }
  %s = scf.index_switch %c2 -> i32
  case 5 {
    scf.yield %b : i32
  }
  default {
    scf.yield %a : i32
  }
  %t = scf.index_switch %n -> i32
  default {
    func.call @effect(%a) : (i32) -> ()
    scf.yield %a : i32
  }
  return %r, %s, %t : i32, i32, i32
}

// The inlined name is taken by a later value.
// CHECK-LABEL: @executed_region(
// CHECK-NEXT: %x = arith.muli %a, %a
// CHECK-NEXT: %x_0 = arith.xori %x, %a
// CHECK-NEXT: scf.execute_region no_inline {
// CHECK-NEXT: func.call @effect(%x_0)
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: return %x_0
func.func @executed_region(%a: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    %x = arith.muli %a, %a : i32
    scf.yield %x : i32
  }
  %x = arith.xori %r, %a : i32
  scf.execute_region no_inline {
    func.call @effect(%x) : (i32) -> ()
    scf.yield
  }
  return %x : i32
}

// CHECK-LABEL: @only_chooses(
// CHECK-NEXT: %select = arith.select %p, %a, %b
// CHECK-NEXT: scf.if %p {
// CHECK-NEXT: func.call @effect(%a)
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: return %select, %b, %select
func.func @only_chooses(%p: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  %r:4 = scf.if %p -> (i32, i32, i32, i32) {
    func.call @effect(%a) : (i32) -> ()
    %unused = arith.muli %a, %b : i32
    scf.yield %a, %b, %a, %unused : i32, i32, i32, i32
  } else {
    scf.yield %b, %b, %b, %a : i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

// A division stays under its guard, and a buffer under its branch.
// CHECK-LABEL: @guards(
// CHECK-NEXT: %r, %s = scf.if %p
// CHECK-NEXT: %q = arith.divui %a, %b
// CHECK-NEXT: scf.yield %q, %m
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %a, %n
// CHECK-NEXT: }
// CHECK-NEXT: %c0 = arith.constant 0
// CHECK-NEXT: memref.store %r, %s[%c0]
// CHECK-NEXT: return %r
func.func @guards(%p: i1, %a: i32, %b: i32, %m: memref<2xi32>, %n: memref<2xi32>) -> i32 {
  %r, %s = scf.if %p -> (i32, memref<2xi32>) {
    %q = arith.divui %a, %b : i32
    scf.yield %q, %m : i32, memref<2xi32>
  } else {
    scf.yield %a, %n : i32, memref<2xi32>
  }
  %c0 = arith.constant 0 : index
  memref.store %r, %s[%c0] : memref<2xi32>
  return %r : i32
}

// CHECK-LABEL: @negated_branch(
// CHECK-NEXT: %r = scf.if %p
// CHECK-NEXT: %divui = arith.divui %a, %b
// CHECK-NEXT: scf.yield %divui
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %a
// CHECK-NEXT: }
// CHECK-NEXT: return %r
func.func @negated_branch(%p: i1, %a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %p, %true : i1
  %r = scf.if %not -> i32 {
    scf.yield %a : i32
  } else {
    %q = arith.divui %a, %b : i32
    scf.yield %q : i32
  }
  return %r : i32
}

// CHECK-LABEL: @equal_branches(
// CHECK-NEXT: return %a
func.func @equal_branches(%p: i1, %a: i32, %b: i32) -> i32 {
  %r = scf.if %p -> i32 {
    %x = arith.subi %a, %b : i32
    %y = arith.addi %x, %b : i32
    scf.yield %y : i32
  } else {
    scf.yield %a : i32
  }
  return %r : i32
}

// CHECK-LABEL: @no_trip(
// CHECK-NEXT: return %a
func.func @no_trip(%a: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c4 to %c0 step %c4 iter_args(%x = %a) -> i32 {
    func.call @effect(%x) : (i32) -> ()
    %y = arith.muli %x, %x : i32
    scf.yield %y : i32
  }
  scf.for %i = %n to %n step %c4 {
    func.call @effect(%a) : (i32) -> ()
  }
  %s = scf.parallel (%i, %j) = (%c0, %n) to (%n, %n) step (%c4, %c4) init (%r) -> i32 {
    scf.reduce(%a : i32) {
    ^bb0(%x: i32, %y: i32):
      %z = arith.addi %x, %y : i32
      scf.reduce.return %z : i32
    }
  }
  return %s : i32
}

// As unsigned numbers, the bounds of the second loop are far apart.
// CHECK-LABEL: @one_trip(
// CHECK-NEXT: %c1 = arith.constant 1
// CHECK-NEXT: %c-2 = arith.constant -2
// CHECK-NEXT: %y = arith.xori %a, %c1
// CHECK-NEXT: %s = scf.for unsigned %i = %c1 to %c-2 step %c1 iter_args(%x = %a)
// CHECK-NEXT: %y_0 = arith.addi %x, %i
// CHECK-NEXT: scf.yield %y_0
// CHECK-NEXT: }
// CHECK-NEXT: return %y, %s, %c1
func.func @one_trip(%a: i8, %b: i8) -> (i8, i8, i8) {
  %c1 = arith.constant 1 : i8
  %c3 = arith.constant 3 : i8
  %c-2 = arith.constant -2 : i8
  %r = scf.for %i = %c1 to %c3 step %c3 iter_args(%x = %a) -> i8 : i8 {
    %y = arith.xori %x, %i : i8
    scf.yield %y : i8
  }
  %s = scf.for unsigned %i = %c1 to %c-2 step %c1 iter_args(%x = %a) -> i8 : i8 {
    %y = arith.addi %x, %i : i8
    scf.yield %y : i8
  }
  %t = scf.for unsigned %i = %c1 to %c3 step %c3 iter_args(%x = %a) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %r, %s, %t : i8, i8, i8
}

// CHECK-LABEL: @one_parallel_trip(
// CHECK-NEXT: %c2 = arith.constant 2
// CHECK-NEXT: %c3 = arith.constant 3
// CHECK-NEXT: %c5 = arith.constant 5
// CHECK-NEXT: memref.store %a, %m[%c2, %c3]
// CHECK-NEXT: %z = arith.xori %a, %c3
// CHECK-NEXT: scf.parallel (%i, %j) = (%c2, %c2) to (%c3, %c5) step (%c2, %c2) {
// CHECK-NEXT: memref.store %z, %m[%c2, %j]
// CHECK-NEXT: }
// CHECK-NEXT: return %z
func.func @one_parallel_trip(%a: index, %m: memref<8x8xindex>) -> index {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %r = scf.parallel (%i, %j) = (%c2, %c3) to (%c3, %c5) step (%c2, %c2) init (%a) -> index {
    memref.store %a, %m[%i, %j] : memref<8x8xindex>
    scf.reduce(%j : index) {
    ^bb0(%x: index, %y: index):
      %z = arith.xori %x, %y : index
      scf.reduce.return %z : index
    }
  }
  scf.parallel (%i, %j) = (%c2, %c2) to (%c3, %c5) step (%c2, %c2) {
    memref.store %r, %m[%i, %j] : memref<8x8xindex>
  }
  return %r : index
}

// CHECK-LABEL: @one_thread(
// CHECK-NEXT: %r = tensor.insert_slice %u into %t[1] [2] [1]
// CHECK-NEXT: return %r
func.func @one_thread(%t: tensor<4xi32>, %u: tensor<2xi32>) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.forall (%i, %j) = (%c1, 0) to (3, %c2) step (%c2, 2) shared_outs(%o = %t) -> tensor<4xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %o[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
    }
  }
  return %r : tensor<4xi32>
}

// CHECK-LABEL: @mapped_thread(
// CHECK-NEXT: scf.forall (%i) in (1) {
// CHECK-NEXT: func.call @effect(%a)
// CHECK-NEXT: } {mapping = [#gpu.thread<x>]}
// CHECK-NEXT: return
func.func @mapped_thread(%a: i32) {
  scf.forall (%i) in (1) {
    func.call @effect(%a) : (i32) -> ()
  } {mapping = [#gpu.thread<x>]}
  return
}

// One output is never written, and one is never used.
// CHECK-LABEL: @shared_outputs(
// CHECK-NEXT: %r = scf.forall (%i) in (2) shared_outs(%b = %t)
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %u into %b[%i] [1] [1]
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return %t, %r
func.func @shared_outputs(%t: tensor<4xi32>, %u: tensor<1xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %r:3 = scf.forall (%i) in (2) shared_outs(%a = %t, %b = %t, %c = %t) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %k = arith.addi %i, %i : index
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %b[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
      tensor.parallel_insert_slice %u into %c[%k] [1] [1] : tensor<1xi32> into tensor<4xi32>
      tensor.parallel_insert_slice %u into %c[3] [1] [1] : tensor<1xi32> into tensor<4xi32>  // expected-warning {{thread-race}}
    }
  }
  return %r#0, %r#1 : tensor<4xi32>, tensor<4xi32>
}

// An unknown operation may change the output.
// CHECK-LABEL: @unknown_update(
// CHECK: scf.forall
// CHECK: return %r
func.func @unknown_update(%t: tensor<4xi32>) -> tensor<4xi32> {
  %r = scf.forall (%i) in (1) shared_outs(%a = %t) -> tensor<4xi32> {
    scf.forall.in_parallel {
      "t.insert"(%a) : (tensor<4xi32>) -> ()
    }
  }
  return %r : tensor<4xi32>
}

// Of the carried values, one changes, one is its twin, two are fixed, and one only feeds itself.
// CHECK-LABEL: @carried(
// CHECK-NEXT: %c0 = arith.constant 0
// CHECK-NEXT: %c1 = arith.constant 1
// CHECK-NEXT: %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a)
// CHECK-NEXT: func.call @effect(%b)
// CHECK-NEXT: %y = arith.muli %x, %x
// CHECK-NEXT: scf.yield %y
// CHECK-NEXT: }
// CHECK-NEXT: return %r, %r, %b, %b
func.func @carried(%a: i32, %b: i32, %n: index) -> (i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:5 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %twin = %a, %same = %b, %again = %b, %idle = %a) -> (i32, i32, i32, i32, i32) {
    func.call @effect(%again) : (i32) -> ()
    %y = arith.muli %x, %twin : i32
    %z = arith.addi %idle, %same : i32
    scf.yield %y, %y, %same, %b, %z : i32, i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2, %r#3 : i32, i32, i32, i32
}

// Only a loop that surely runs ends with the outer value.
// CHECK-LABEL: @outer_yield(
// CHECK-NEXT: %c0 = arith.constant 0
// CHECK-NEXT: %c1 = arith.constant 1
// CHECK-NEXT: %s = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a)
// CHECK-NEXT: scf.yield %b
// CHECK-NEXT: }
// CHECK-NEXT: return %b, %s
func.func @outer_yield(%a: i32, %b: i32, %n: index) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%x = %a) -> i32 {
    scf.yield %b : i32
  }
  %s = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> i32 {
    scf.yield %b : i32
  }
  return %r, %s : i32, i32
}

// CHECK-LABEL: @empty(
// CHECK-NEXT: return
func.func @empty(%p: i1, %n: index, %a: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.if %p {
      %q = arith.muli %a, %a : i32
    }
  }
  return
}

// Nothing uses the loop, but it may not end.
// CHECK-LABEL: @while(
// CHECK-NEXT: %c1 = arith.constant 1
// CHECK-NEXT: %r = scf.while (%x = %a)
// CHECK-NEXT: %more = arith.cmpi ult, %x, %b
// CHECK-NEXT: scf.condition(%more) %x
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%x: i8):
// CHECK-NEXT: %y = arith.addi %x, %c1
// CHECK-NEXT: scf.yield %y
// CHECK-NEXT: }
// CHECK-NEXT: return %r, %b, %c1
func.func @while(%a: i8, %b: i8) -> (i8, i8, i8) {
  %c1 = arith.constant 1 : i8
  %r:5 = scf.while (%x = %a, %twin = %a, %same = %b, %again = %b) : (i8, i8, i8, i8) -> (i8, i8, i8, i8, i8) {
    %more = arith.cmpi ult, %twin, %again : i8
    scf.condition(%more) %x, %x, %same, %c1, %twin : i8, i8, i8, i8, i8
  } do {
  ^bb0(%x: i8, %copy: i8, %same: i8, %one: i8, %unused: i8):
    %y = arith.addi %copy, %one : i8
    scf.yield %y, %y, %same, %b : i8, i8, i8, i8
  }
  return %r#1, %r#2, %r#3 : i8, i8, i8
}

// CHECK-LABEL: @may_not_end(
// CHECK-NEXT: scf.while
// CHECK-NEXT: scf.condition(%p)
// CHECK-NEXT: } do {
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @may_not_end(%p: i1) {
  scf.while : () -> () {
    scf.condition(%p)
  } do {
    scf.yield
  }
  return
}

// CHECK-LABEL: @false_condition(
// CHECK-NEXT: func.call @effect(%a)
// CHECK-NEXT: %y = arith.muli %a, %a
// CHECK-NEXT: return %y
func.func @false_condition(%a: i32) -> i32 {
  %false = arith.constant false
  %r = scf.while (%x = %a) : (i32) -> i32 {
    func.call @effect(%x) : (i32) -> ()
    %y = arith.muli %x, %x : i32
    scf.condition(%false) %y : i32
  } do {
  ^bb0(%x: i32):
    scf.yield %x : i32
  }
  return %r : i32
}

// What --saturate does with affine loops and accesses.
// flags: --saturate

// CHECK-LABEL: @unused(
// CHECK-NEXT: return
func.func @unused(%m: memref<4xi8>, %i: index, %n: index) {
  %true = arith.constant true
  cf.assert %true, "holds"
  affine.for %k = 0 to %n {
    %0 = affine.load %m[%k] : memref<4xi8>
    %1 = affine.vector_load %m[%k] : memref<4xi8>, vector<2xi8>
  }
  return
}

// CHECK-LABEL: @trips(
// CHECK-NEXT: %old = affine.load %m[1]
// CHECK-NEXT: affine.store %x, %m[1]
// CHECK-NEXT: affine.for %k = 0 to 4 {
// CHECK-NEXT: affine.store %x, %m[%k]
// CHECK-NEXT: affine.yield
// CHECK-NEXT: }
// CHECK-NEXT: return %x, %old, %x, %y
func.func @trips(%m: memref<4xi8>, %x: i8, %y: i8) -> (i8, i8, i8, i8) {
  %0 = affine.for %k = 3 to 3 iter_args(%a = %x) -> i8 {
    affine.store %a, %m[%k] : memref<4xi8>
    affine.yield %y : i8
  }
  %1 = affine.for %k = 1 to 3 step 2 iter_args(%a = %x) -> i8 {
    %old = affine.load %m[%k] : memref<4xi8>
    affine.store %a, %m[%k] : memref<4xi8>
    affine.yield %old : i8
  }
  %2:3 = affine.for %k = 0 to 4 iter_args(%a = %x, %b = %x, %c = %y) -> (i8, i8, i8) {
    affine.store %a, %m[%k] : memref<4xi8>
    affine.yield %a, %y, %y : i8, i8, i8
  }
  return %0, %1, %2#0, %2#1 : i8, i8, i8, i8
}

// Only the division by a number leaves a loop that may not run.
// CHECK-LABEL: @guards(
// CHECK-NEXT: %a = affine.apply affine_map<()[x] -> (x floordiv 3)>()[%i]
// CHECK-NEXT: %c:2 = affine.delinearize_index %i into (5)
// CHECK-NEXT: %d = affine.linearize_index [%i, %n] by (7)
// CHECK-NEXT: affine.for %k = 0 to %n {
// CHECK-NEXT: %b = affine.apply affine_map<()[x, y] -> (x floordiv y)>()[%i, %n]
// CHECK-NEXT: affine.store %a, %m[0]
// CHECK-NEXT: affine.store %b, %m[1]
// CHECK-NEXT: affine.store %c#0, %m[2]
// CHECK-NEXT: affine.store %d, %m[3]
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @guards(%m: memref<4xindex>, %i: index, %n: index) {
  affine.for %k = 0 to %n {
    %a = affine.apply affine_map<()[x] -> (x floordiv 3)>()[%i]
    %b = affine.apply affine_map<()[x, y] -> (x floordiv y)>()[%i, %n]
    %c:2 = affine.delinearize_index %i into (5) : index, index
    %d = affine.linearize_index [%i, %n] by (7) : index
    affine.store %a, %m[0] : memref<4xindex>
    affine.store %b, %m[1] : memref<4xindex>
    affine.store %c#0, %m[2] : memref<4xindex>
    affine.store %d, %m[3] : memref<4xindex>
  }
  return
}

// A product of symbols is a symbol only while it is made of indices, so it stays as it is.
// CHECK-LABEL: @operands(
// CHECK-NEXT: affine.parallel (%k) = (0) to (%n) {
// CHECK-NEXT: %i = arith.muli %n, %n
// CHECK-NEXT: affine.if affine_set<(i)
// CHECK-NEXT: affine.vector_store %v, %m[symbol(%i)]
// CHECK-NEXT: }
// CHECK-NEXT: affine.for %j = %n to 8 {
// CHECK-NEXT: affine.prefetch %m[%j], read, locality<0>, data
// CHECK-NEXT: affine.dma_start %m[%j], %m[%k], %tag[0], %n
// CHECK-NEXT: affine.dma_wait %tag[0], %n
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @operands(%m: memref<8xi8>, %tag: memref<1xi32>, %n: index, %v: vector<2xi8>) {
  %c = memref.cast %m : memref<8xi8> to memref<?xi8>
  affine.parallel (%k) = (0) to (%n) {
    %i = arith.muli %n, %n : index
    affine.if affine_set<(i) : (i >= 0)>(%k) {
      affine.vector_store %v, %c[symbol(%i)] : memref<?xi8>, vector<2xi8>  // expected-warning {{thread-race}}
    }
    affine.for %j = %n to 8 {
      affine.prefetch %m[%j], read, locality<0>, data : memref<8xi8>
      affine.dma_start %m[%j], %m[%k], %tag[0], %n : memref<8xi8>, memref<8xi8>, memref<1xi32>
      affine.dma_wait %tag[0], %n : memref<1xi32>
    }
  }
  return
}

// CHECK-LABEL: @maps(
// CHECK-NEXT: affine.for %k = 2 to affine_map<()[s0] -> (s0 + 3)>()[%n] {
// CHECK-NEXT: %x = affine.load %m[%k*4 + symbol(%n), %k*4 + symbol(%n) + 2]
// CHECK-NEXT: "affine.store"(%x, %m, %k, %n) <{map = affine_map<(d0)[s0] -> (2, d0 * 4 + s0)>}>
// CHECK-NEXT: : (index, memref<?x?xindex>, index, index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @maps(%m: memref<?x?xindex>, %n: index) {
  %two = arith.constant 2 : index
  %end = affine.apply affine_map<(n) -> (n + 3)>(%n)
  affine.for %k = %two to %end {
    %i = affine.apply affine_map<(k)[n] -> (k * 4 + n)>(%k)[%n]
    %x = affine.load %m[%i, %i + %two] : memref<?x?xindex>
    "affine.store"(%x, %m, %two, %i) <{map = affine_map<(a, b) -> (a, b)>}>
        : (index, memref<?x?xindex>, index, index) -> ()
  }
  return
}

// CHECK-LABEL: @conditions(
// CHECK-NEXT: affine.if affine_set<(d0) : (d0 <= 3)>(%n)
// CHECK-NEXT: affine.store %n, %m[1]
// CHECK-NEXT: }
// CHECK-NEXT: affine.store %n, %m[2]
// CHECK-NEXT: return %n
func.func @conditions(%m: memref<4xindex>, %n: index) -> index {
  %three = arith.constant 3 : index
  affine.if affine_set<(i) : (i - 4 >= 0)>(%three) {
    affine.store %n, %m[0] : memref<4xindex>
  }
  affine.if affine_set<(i, j) : (i >= 0, j <= i)>(%three, %n) {
    affine.store %n, %m[1] : memref<4xindex>
  }
  %0 = affine.if affine_set<() : (2 >= 1)>() -> index {
    affine.store %n, %m[2] : memref<4xindex>
    affine.yield %n : index
  } else {
    affine.yield %three : index
  }
  return %0 : index
}

// CHECK-LABEL: @difference(
// CHECK-NEXT: affine.store %i, %m[%i - %j]
func.func @difference(%m: memref<4xindex>, %i: index, %j: index) {
  %same = arith.addi %i, %i : index
  %0 = arith.subi %same, %i : index
  affine.store %0, %m[%i - %j] : memref<4xindex>
  return
}

// CHECK-LABEL: @unused_results(
// CHECK-NEXT: return
func.func @unused_results(%m: memref<4xindex>, %n: index) {
  %0 = affine.if affine_set<(i) : (i >= 0)>(%n) -> index {
    %x = affine.load %m[0] : memref<4xindex>
    affine.yield %x : index
  } else {
    affine.yield %n : index
  }
  %1 = affine.for %k = 0 to %n iter_args(%sum = %n) -> index {
    %next = arith.addi %sum, %k : index
    affine.yield %next : index
  }
  return
}

// What --saturate does with unused loads and constant masks.
// flags: --saturate

// CHECK-LABEL: @unused(
// CHECK-NEXT: return
func.func @unused(%m: memref<4xi8>, %i: index, %on: vector<2xi1>, %v: vector<2xi8>, %pad: i8) {
  %0 = vector.load %m[%i] : memref<4xi8>, vector<2xi8>
  %1 = vector.maskedload %m[%i], %on, %v
      : memref<4xi8>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  %2 = vector.transfer_read %m[%i], %pad : memref<4xi8>, vector<2xi8>
  %3 = vector.mask %on { vector.reduction <add>, %v : vector<2xi8> into i8 } : vector<2xi1> -> i8
  return
}

// CHECK-LABEL: @memory_changes(
// CHECK-NEXT: %0 = vector.transfer_read %m[%i], %pad
// CHECK-NEXT: memref.store %pad, %m[%i]
// CHECK-NEXT: %1 = vector.transfer_read %m[%i], %pad
// CHECK-NEXT: return %0, %1
func.func @memory_changes(%m: memref<4xi8>, %i: index, %pad: i8) -> (vector<2xi8>, vector<2xi8>) {
  %0 = vector.transfer_read %m[%i], %pad : memref<4xi8>, vector<2xi8>
  memref.store %pad, %m[%i] : memref<4xi8>
  %1 = vector.transfer_read %m[%i], %pad : memref<4xi8>, vector<2xi8>
  return %0, %1 : vector<2xi8>, vector<2xi8>
}

// CHECK-LABEL: @all_on(
// CHECK-NEXT: %v = vector.transfer_read %m[%i], %pad
// CHECK-NEXT: vector.transfer_write %v, %m[%i]
// CHECK-NEXT: %unmasked = vector.reduction <add>, %v
// CHECK-NEXT: return %unmasked, %v
func.func @all_on(%m: memref<4xi8>, %i: index, %pad: i8, %off: vector<2xi1>) -> (i8, vector<2xi8>) {
  %on = vector.constant_mask [2] : vector<2xi1>
  %v = vector.transfer_read %m[%i], %pad, %on : memref<4xi8>, vector<2xi8>
  vector.transfer_write %v, %m[%i], %on : vector<2xi8>, memref<4xi8>
  %0 = vector.mask %on { vector.reduction <add>, %v : vector<2xi8> into i8 } : vector<2xi1> -> i8
  %1 = vector.mask %off { vector.yield %v : vector<2xi8> } : vector<2xi1> -> vector<2xi8>
  return %0, %1 : i8, vector<2xi8>
}

// CHECK-LABEL: @all_off(
// CHECK: return %v, %v, %t
func.func @all_off(%m: memref<4xi8>, %t: tensor<4xi8>, %i: index, %v: vector<2xi8>)
    -> (vector<2xi8>, vector<2xi8>, tensor<4xi8>) {
  %off = arith.constant dense<false> : vector<2xi1>
  %0 = vector.maskedload %m[%i], %off, %v
      : memref<4xi8>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  %1 = vector.gather %m[%i][%v], %off, %v
      : memref<4xi8>, vector<2xi8>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  vector.maskedstore %m[%i], %off, %v : memref<4xi8>, vector<2xi1>, vector<2xi8>
  vector.scatter %m[%i][%v], %off, %v : memref<4xi8>, vector<2xi8>, vector<2xi1>, vector<2xi8>
  %2 = vector.transfer_write %v, %t[%i], %off : vector<2xi8>, tensor<4xi8>
  return %0, %1, %2 : vector<2xi8>, vector<2xi8>, tensor<4xi8>
}

// Nothing is added to the region of a mask, and nothing leaves it.
// CHECK-LABEL: @masked(
// CHECK: %i = arith.constant 2 : index
// CHECK-NEXT: %0 = vector.mask %on { vector.transfer_read %m[%i], %pad
// CHECK: %1 = vector.mask %on { vector.transfer_read %t[%i], %pad
// CHECK: return %0, %1
func.func @masked(%m: memref<4xi8>, %t: tensor<4xi8>, %on: vector<2xi1>, %pad: i8, %n: index)
    -> (vector<2xi8>, vector<2xi8>) {
  %one = arith.constant 1 : index
  %i = arith.addi %one, %one : index
  %0 = vector.mask %on { vector.transfer_read %m[%i], %pad : memref<4xi8>, vector<2xi8> }
      : vector<2xi1> -> vector<2xi8>
  %1 = vector.mask %on { vector.transfer_read %t[%i], %pad : tensor<4xi8>, vector<2xi8> }
      : vector<2xi1> -> vector<2xi8>
  return %0, %1 : vector<2xi8>, vector<2xi8>
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: %v = vector.load %m[%i]
// CHECK-NEXT: vector.store %v, %m[%i]
// CHECK-NEXT: vector.maskedstore %m[%i], %on, %v
// CHECK-NEXT: vector.transfer_write %v, %m[%i]
// CHECK-NEXT: return
func.func @casts(%m: memref<4xi8>, %i: index, %on: vector<2xi1>) {
  %c = memref.cast %m : memref<4xi8> to memref<?xi8>
  %v = vector.load %c[%i] : memref<?xi8>, vector<2xi8>
  vector.store %v, %c[%i] : memref<?xi8>, vector<2xi8>
  vector.maskedstore %c[%i], %on, %v : memref<?xi8>, vector<2xi1>, vector<2xi8>
  vector.transfer_write %v, %c[%i] : vector<2xi8>, memref<?xi8>
  return
}

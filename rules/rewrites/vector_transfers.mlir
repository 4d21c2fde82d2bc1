// Transfers on tensors. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @read_back(
// CHECK: %1 = vector.transpose %v, [1, 0]
// CHECK-NEXT: %2 = vector.broadcast %v
// CHECK-NEXT: return %v, %1, %2
func.func @read_back(%t: tensor<4x4xi8>, %v: vector<2x3xi8>, %u: vector<4xi8>, %pad: i8)
    -> (vector<2x3xi8>, vector<3x2xi8>, vector<5x2x3xi8>) {
  %zero = arith.constant 0 : index
  %three = arith.constant 3 : index
  %a = vector.transfer_write %v, %t[%zero, %zero] : vector<2x3xi8>, tensor<4x4xi8>
  %b = vector.transfer_write %u, %a[%three, %zero] {in_bounds = [true]}
      : vector<4xi8>, tensor<4x4xi8>
  %0 = vector.transfer_read %b[%zero, %zero], %pad : tensor<4x4xi8>, vector<2x3xi8>
  %1 = vector.transfer_read %a[%zero, %zero], %pad {permutation_map = affine_map<(i, j) -> (j, i)>}
      : tensor<4x4xi8>, vector<3x2xi8>
  %2 = vector.transfer_read %a[%zero, %zero], %pad
      {in_bounds = [true, true, true], permutation_map = affine_map<(i, j) -> (0, i, j)>}
      : tensor<4x4xi8>, vector<5x2x3xi8>
  return %0, %1, %2 : vector<2x3xi8>, vector<3x2xi8>, vector<5x2x3xi8>
}

// The lanes that hang over are not written, and come back as padding.
// CHECK-LABEL: @overhang(
// CHECK-NEXT: %a = vector.transfer_write %v, %t[%i]
// CHECK-NEXT: %0 = vector.transfer_read %a[%i], %pad
// CHECK-NEXT: return %0
func.func @overhang(%t: tensor<4xi8>, %v: vector<2xi8>, %i: index, %pad: i8) -> vector<2xi8> {
  %a = vector.transfer_write %v, %t[%i] : vector<2xi8>, tensor<4xi8>
  %0 = vector.transfer_read %a[%i], %pad : tensor<4xi8>, vector<2xi8>
  return %0 : vector<2xi8>
}

// CHECK-LABEL: @cast(
// CHECK-NEXT: %0 = vector.transfer_read %t[%i], %pad {in_bounds = [false]}
// CHECK-NEXT: return %0
func.func @cast(%t: tensor<4xi8>, %i: index, %pad: i8) -> vector<2xi8> {
  %a = tensor.cast %t : tensor<4xi8> to tensor<?xi8>
  %0 = vector.transfer_read %a[%i], %pad {in_bounds = [false]} : tensor<?xi8>, vector<2xi8>
  return %0 : vector<2xi8>
}

// CHECK-LABEL: @write_back(
// CHECK: %zero = arith.constant 0 : index
// CHECK-NEXT: %all = vector.transfer_read %s[%zero], %pad
// CHECK-NEXT: %2 = vector.transfer_write %all, %t[%zero], %m
// CHECK-NEXT: return %t, %s, %2
func.func @write_back(%s: tensor<2xi8>, %t: tensor<2xi8>, %i: index, %pad: i8, %m: vector<2xi1>)
    -> (tensor<2xi8>, tensor<2xi8>, tensor<2xi8>) {
  %zero = arith.constant 0 : index
  %some = vector.transfer_read %t[%i], %pad : tensor<2xi8>, vector<2xi8>
  %0 = vector.transfer_write %some, %t[%i] : vector<2xi8>, tensor<2xi8>
  %all = vector.transfer_read %s[%zero], %pad : tensor<2xi8>, vector<2xi8>
  %1 = vector.transfer_write %all, %t[%zero] : vector<2xi8>, tensor<2xi8>
  %2 = vector.transfer_write %all, %t[%zero], %m : vector<2xi8>, tensor<2xi8>
  return %0, %1, %2 : tensor<2xi8>, tensor<2xi8>, tensor<2xi8>
}

// CHECK-LABEL: @overwritten(
// CHECK: %0 = vector.transfer_write %v, %t[%i] {in_bounds = [false], permutation_map =
// CHECK-NEXT: %transfer_write = vector.transfer_write %u, %t[%i] {in_bounds = [false],
// CHECK-NEXT: %1 = vector.transfer_write %v, %transfer_write[%j] {in_bounds = [false],
// CHECK-NEXT: return %0, %1
func.func @overwritten(%t: tensor<4xi8>, %u: vector<2xi8>, %v: vector<2xi8>, %i: index, %j: index)
    -> (tensor<4xi8>, tensor<4xi8>) {
  %a = vector.transfer_write %u, %t[%i] {permutation_map = affine_map<(i) -> (i)>}
      : vector<2xi8>, tensor<4xi8>
  %0 = vector.transfer_write %v, %a[%i] : vector<2xi8>, tensor<4xi8>
  %b = vector.transfer_write %u, %t[%j] : vector<2xi8>, tensor<4xi8>
  %c = vector.transfer_write %u, %b[%i] : vector<2xi8>, tensor<4xi8>
  %1 = vector.transfer_write %v, %c[%j] : vector<2xi8>, tensor<4xi8>
  return %0, %1 : tensor<4xi8>, tensor<4xi8>
}

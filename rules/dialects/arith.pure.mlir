// What is pure, removable or may trap, in arith and in the dialects that compute with it.
// flags: --saturate

// CHECK-LABEL: @unused_arith(
// CHECK-NEXT: return
func.func @unused_arith(%a: i32, %x: f32, %p: i1) {
  %0 = arith.constant 1 : i32
  %1 = arith.negf %x : f32
  %2 = arith.cmpi slt, %a, %0 : i32
  %3 = arith.cmpf olt, %x, %1 : f32
  %4 = arith.select %p, %x, %1 : f32
  %5 = arith.remf %x, %x : f32
  %6 = arith.fptosi %x : f32 to i32
  // expected-fact: (may-trap "arith.divsi") (may-trap "arith.ceildivsi") (may-trap "arith.remsi")
  // expected-fact: (may-trap "arith.divui") (may-trap "arith.ceildivui") (may-trap "arith.remui")
  // expected-fact: (may-trap "arith.floordivsi") (not (may-trap "arith.remf"))
  return
}

// CHECK-LABEL: @unused_math(
// CHECK-NEXT: return
func.func @unused_math(%a: i32, %x: f32) {
  %0 = math.fpowi %x, %a : f32, i32
  %1 = math.fma %x, %x, %x : f32
  %2 = math.clampf %x to [%0, %1] : f32
  %3 = math.exp %x : f32
  %4 = math.isnan %x : f32
  %5 = math.ipowi %a, %a : i32  // expected-fact: (may-trap "math.ipowi")
  return
}

// CHECK-LABEL: @unused_affine(
// CHECK-NEXT: return
func.func @unused_affine(%i: index) {
  %0 = affine.apply affine_map<(i) -> (i + 1)>(%i)
  %1 = affine.min affine_map<(i) -> (i, 4)>(%i)
  %2 = affine.max affine_map<(i) -> (i, 4)>(%i)
  return
}

!t = tensor<4xf32>
!square = tensor<4x4xf32>

// CHECK-LABEL: @unused_tensor(
// CHECK-NEXT: return
func.func @unused_tensor(%t: !t, %s: !square, %shape: tensor<1xindex>, %x: f32, %i: index) {
  %0 = tensor.empty(%i) : tensor<?xf32>
  %1 = tensor.cast %t : !t to tensor<?xf32>
  %2 = tensor.bitcast %t : !t to tensor<4xi32>
  %3 = tensor.collapse_shape %s [[0, 1]] : !square into tensor<16xf32>
  %4 = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : !t into tensor<2x2xf32>
  %5 = tensor.reshape %s(%shape) : (!square, tensor<1xindex>) -> tensor<16xf32>
  %6 = tensor.dim %t, %i : !t
  %7 = tensor.rank %t : !t
  %8 = tensor.extract %t[%i] : !t  // expected-fact: (may-trap "tensor.extract")
  %9 = tensor.insert %x into %t[%i] : !t  // expected-fact: (may-trap "tensor.insert")
  %10 = tensor.extract_slice %s[0, 0] [1, 4] [1, 1] : !square to !t
  %11 = tensor.insert_slice %t into %s[0, 0] [1, 4] [1, 1] : !t into !square
  %12 = tensor.from_elements %x : tensor<1xf32>
  %13 = tensor.splat %x : !t
  %14 = tensor.concat dim(0) %t, %t : (!t, !t) -> tensor<8xf32>
  return
}

// CHECK-LABEL: @unused_linalg(
// CHECK-NEXT: return
func.func @unused_linalg(%t: !t, %s: !square) {
  %0 = linalg.transpose ins(%s : !square) outs(%s : !square) permutation = [1, 0]
  %1 = linalg.broadcast ins(%t : !t) outs(%s : !square) dimensions = [0]
  %2 = linalg.add ins(%t, %t : !t, !t) outs(%t : !t) -> !t
  return
}

!m = memref<4xf32>
!grid = memref<4x4xf32>

// CHECK-LABEL: @unused_memref(
// CHECK-NEXT: return
func.func @unused_memref(%m: !m, %g: !grid, %bytes: memref<64xi8>, %i: index) {
  %0 = memref.cast %m : !m to memref<?xf32>
  %1 = memref.subview %m[0] [2] [1] : !m to memref<2xf32, strided<[1]>>
  %2 = memref.reinterpret_cast %g to offset: [0], sizes: [4], strides: [1] : !grid to !m
  %3 = memref.view %bytes[%i][] : memref<64xi8> to !m
  %4 = memref.transpose %g (i, j) -> (j, i) : !grid to memref<4x4xf32, strided<[1, 4]>>
  %5 = memref.collapse_shape %g [[0, 1]] : !grid into memref<16xf32>
  %6 = memref.expand_shape %m [[0, 1]] output_shape [2, 2] : !m into memref<2x2xf32>
  %7 = memref.memory_space_cast %m : !m to memref<4xf32, 1>
  %8 = memref.dim %m, %i : !m
  %9 = memref.rank %m : !m
  return
}

!v = vector<4xf32>

// CHECK-LABEL: @unused_vector(
// CHECK-NEXT: return
func.func @unused_vector(%v: !v, %w: vector<2x2xf32>, %x: f32, %i: index) {
  %0 = vector.bitcast %v : !v to vector<2xi64>
  %1 = vector.broadcast %x : f32 to !v
  %2 = vector.shape_cast %v : !v to vector<2x2xf32>
  %3 = vector.transpose %w, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  %4 = vector.extract %v[1] : f32 from !v
  %5 = vector.insert %x, %v[1] : f32 into !v
  %6 = vector.shuffle %v, %v [0, 5] : !v, !v
  %7 = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]}
      : !v to vector<2xf32>
  %8 = vector.insert_strided_slice %7, %v {offsets = [2], strides = [1]} : vector<2xf32> into !v
  %9 = vector.from_elements %x, %x : vector<2xf32>
  %10 = vector.create_mask %i : vector<4xi1>
  %11 = vector.constant_mask [2] : vector<4xi1>
  %12 = vector.fma %v, %v, %v : !v
  %13 = vector.step : vector<4xindex>
  %14 = vector.vscale
  // Older versions of MLIR have one more.
  // expected-fact: (pure "vector.splat")
  return
}

// A named linalg operation on buffers has no result, and is not pure.
// CHECK-LABEL: @effects_stay(
// CHECK-NEXT: %0 = memref.load
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: linalg.transpose
// CHECK-NEXT: %1 = memref.load
// CHECK-NEXT: return %0, %1 :
func.func @effects_stay(%m: !m, %n: !m, %x: f32, %i: index) -> (f32, f32) {
  %0 = memref.load %m[%i] : !m
  linalg.fill ins(%x : f32) outs(%m : !m)
  linalg.transpose ins(%m : !m) outs(%n : !m) permutation = [0]
  %1 = memref.load %m[%i] : !m
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @empty_tensors_stay_apart(
// CHECK: return %0, %1 :
func.func @empty_tensors_stay_apart() -> (!t, !t) {
  %0 = tensor.empty() : !t
  %1 = tensor.empty() : !t
  return %0, %1 : !t, !t
}

// CHECK-LABEL: @division_stays_under_its_guard(
// CHECK-NEXT: scf.if
// CHECK-NEXT: %1 = arith.divsi %a, %b :
// CHECK: %2 = arith.divsi %a, %b :
// CHECK-NEXT: return %0, %2 :
func.func @division_stays_under_its_guard(%a: i32, %b: i32, %p: i1) -> (i32, i32) {
  %0 = scf.if %p -> i32 {
    %1 = arith.divsi %a, %b : i32
    scf.yield %1 : i32
  } else {
    scf.yield %a : i32
  }
  %2 = arith.divsi %a, %b : i32
  return %0, %2 : i32, i32
}

// -----

// The older spelling of tensor.empty, which MLIR 22 no longer reads.
// CHECK-LABEL: @unused_init_tensor(
// CHECK-NEXT: return
func.func @unused_init_tensor() {
  %0 = linalg.init_tensor [4] : tensor<4xf32>
  return
}

// CHECK-LABEL: @unknown_is_not_pure(
// CHECK: "test.unknown"
func.func @unknown_is_not_pure(%a: i32) {
  %0 = "test.unknown"(%a) : (i32) -> i32  // expected-fact: (not (pure "test.unknown"))
  return
}

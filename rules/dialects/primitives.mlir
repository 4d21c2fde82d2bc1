// Operations on constants. tests/passes/test_folding.py tries the arithmetic and the blobs.
// flags: --saturate

// CHECK-LABEL: @chain_of_elementwise_work(
// CHECK-NEXT: %0 = arith.constant dense<[-1, -2, -3]> : tensor<3xi8>
// CHECK-NEXT: return %0
func.func @chain_of_elementwise_work() -> tensor<3xi8> {
  %a = arith.constant dense<[1.0, 4.0, 9.0]> : tensor<3xf32>
  %b = arith.constant dense<-0.0> : tensor<3xf32>
  %root = math.sqrt %a : tensor<3xf32>
  %signed = math.copysign %root, %b : tensor<3xf32>
  %0 = arith.fptosi %signed : tensor<3xf32> to tensor<3xi8>
  return %0 : tensor<3xi8>
}

// CHECK-LABEL: @only_exact_values(
// CHECK-NEXT: %a = arith.constant dense<[1.0, 8.0]> : vector<2xf32>
// CHECK-NEXT: %0 = arith.constant dense<[0.0, 3.0]> : vector<2xf32>
// CHECK-NEXT: %1 = arith.constant dense<[1.0, 0.5]> : vector<2xf32>
// CHECK-NEXT: %2 = math.rsqrt %a : vector<2xf32>
// CHECK-NEXT: return %0, %1, %2
func.func @only_exact_values() -> (vector<2xf32>, vector<2xf32>, vector<2xf32>) {
  %a = arith.constant dense<[1.0, 8.0]> : vector<2xf32>
  %b = arith.constant dense<[1.0, 4.0]> : vector<2xf32>
  %0 = math.log2 %a : vector<2xf32>
  %1 = math.rsqrt %b : vector<2xf32>
  %2 = math.rsqrt %a : vector<2xf32>
  return %0, %1, %2 : vector<2xf32>, vector<2xf32>, vector<2xf32>
}

// CHECK-LABEL: @undefined_stays(
// CHECK-NEXT: %a = arith.constant dense<[1, 0]> : vector<2xi8>
// CHECK-NEXT: %b = arith.constant dense<[1, 8]> : vector<2xi8>
// CHECK-NEXT: %0 = arith.divui %b, %a : vector<2xi8>
// CHECK-NEXT: %1 = arith.shli %a, %b : vector<2xi8>
// CHECK-NEXT: return %0, %1
func.func @undefined_stays() -> (vector<2xi8>, vector<2xi8>) {
  %a = arith.constant dense<[1, 0]> : vector<2xi8>
  %b = arith.constant dense<[1, 8]> : vector<2xi8>
  %0 = arith.divui %b, %a : vector<2xi8>
  %1 = arith.shli %a, %b : vector<2xi8>
  return %0, %1 : vector<2xi8>, vector<2xi8>
}

// CHECK-LABEL: @two_results(
// CHECK-NEXT: %cst = arith.constant dense<[-100, 0]> : vector<2xi8>
// CHECK-NEXT: return %cst
func.func @two_results() -> vector<2xi8> {
  %a = arith.constant dense<[200, 3]> : vector<2xi8>
  %r:2 = arith.mului_extended %a, %a : vector<2xi8>
  return %r#1 : vector<2xi8>
}

// CHECK-LABEL: @poison(
// CHECK-NEXT: %0 = ub.poison : f32
// CHECK-NEXT: return %0
func.func @poison(%a: i8, %p: i1) -> f32 {
  %poison = ub.poison : i8
  %sum = arith.addi %a, %poison : i8
  %0 = arith.sitofp %sum : i8 to f32
  return %0 : f32
}

// CHECK-LABEL: @moves_keep_every_bit(
// CHECK-NEXT: %0 = arith.constant dense<[0x7F800001, 1.0, -0.0, 2.0]> : tensor<4xf32>
// CHECK-NEXT: return %0
func.func @moves_keep_every_bit() -> tensor<4xf32> {
  %a = arith.constant dense<[[0x7F800001, -0.0], [1.0, 2.0]]> : tensor<2x2xf32>
  %e = tensor.empty() : tensor<2x2xf32>
  %t = linalg.transpose ins(%a : tensor<2x2xf32>) outs(%e : tensor<2x2xf32>) permutation = [1, 0]
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @slices(
// CHECK-NEXT: %0 = arith.constant dense<[9, 9, 3, 0, 1, 2, 1, 3]> : tensor<8xi8>
// CHECK-NEXT: return %0
func.func @slices() -> tensor<8xi8> {
  %a = arith.constant dense<[0, 1, 2, 3, 4]> : tensor<5xi8>
  %nine = arith.constant 9 : i8
  %one = arith.constant 1 : index
  %s = tensor.extract_slice %a[%one] [2] [2] : tensor<5xi8> to tensor<2xi8>
  %c = tensor.concat dim(0) %s, %a : (tensor<2xi8>, tensor<5xi8>) -> tensor<7xi8>
  %i = tensor.insert_slice %s into %c[5] [2] [1] : tensor<2xi8> into tensor<7xi8>
  %p = tensor.pad %i low[1] high[0] {
  ^bb0(%n: index):
    tensor.yield %nine : i8
  } : tensor<7xi8> to tensor<8xi8>
  %0 = tensor.insert %nine into %p[%one] : tensor<8xi8>
  return %0 : tensor<8xi8>
}

// CHECK-LABEL: @packed(
// CHECK-NEXT{LITERAL}: %p = arith.constant dense<[[[1, 2], [4, 5]], [[3, 0], [6, 0]]]> : tensor<2x2x2xi8>
// CHECK-NEXT: return %p
func.func @packed() -> tensor<2x2x2xi8> {
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %zero = arith.constant 0 : i8
  %e = tensor.empty() : tensor<2x2x2xi8>
  %p = linalg.pack %a padding_value(%zero : i8) outer_dims_perm = [1, 0] inner_dims_pos = [1]
      inner_tiles = [2] into %e : tensor<2x3xi8> -> tensor<2x2x2xi8>
  return %p : tensor<2x2x2xi8>
}

// CHECK-LABEL: @vectors(
// CHECK-NEXT{LITERAL}: %0 = arith.constant dense<[[3, 3, 3], [4, 4, 4]]> : vector<2x3xi8>
// CHECK-NEXT: return %0
func.func @vectors() -> vector<2x3xi8> {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi8>
  %row = vector.extract %a[1] : vector<2xi8> from vector<2x2xi8>
  %s = vector.shuffle %row, %row [1, 2] : vector<2xi8>, vector<2xi8>
  %i = vector.insert %s, %a[0] : vector<2xi8> into vector<2x2xi8>
  %part = vector.extract_strided_slice %i {offsets = [0, 1], sizes = [2, 1], strides = [1, 1]}
      : vector<2x2xi8> to vector<2x1xi8>
  %0 = vector.broadcast %part : vector<2x1xi8> to vector<2x3xi8>
  return %0 : vector<2x3xi8>
}

// CHECK-LABEL: @gather_under_an_assertion(
// CHECK-NEXT: %r = arith.constant dense<[30, 31, 12, 13]> : tensor<4xi8>
// CHECK-NEXT: return %r
func.func @gather_under_an_assertion() -> tensor<4xi8> {
  %table = arith.constant dense<[10, 20, 30]> : tensor<3xi8>
  %picks = arith.constant dense<[2, 0]> : tensor<2xindex>
  %three = arith.constant 3 : index
  %e = tensor.empty() : tensor<4xi8>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]}
      ins(%picks : tensor<2xindex>) outs(%e : tensor<4xi8>) {
  ^bb0(%pick: index, %out: i8):
    %fits = arith.cmpi ult, %pick, %three : index
    cf.assert %fits, "no such row"
    %x = tensor.extract %table[%pick] : tensor<3xi8>
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i8
    %sum = arith.addi %x, %n : i8
    linalg.yield %sum : i8
  } -> tensor<4xi8>
  return %r : tensor<4xi8>
}

// From the left, the 1.0 is lost.
// CHECK-LABEL: @reduction_in_order(
// CHECK-NEXT: %r = arith.constant dense<[0.0, 1.0]> : tensor<2xf32>
// CHECK-NEXT: return %r
func.func @reduction_in_order() -> tensor<2xf32> {
  %a = arith.constant dense<[[1.0, 1.0e8, -1.0e8], [1.0e8, -1.0e8, 1.0]]> : tensor<2x3xf32>
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<2xf32>
  %f = linalg.fill ins(%zero : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  %r = linalg.reduce { arith.addf } ins(%a : tensor<2x3xf32>) outs(%f : tensor<2xf32>)
      dimensions = [1]
  return %r : tensor<2xf32>
}

// CHECK-LABEL: @named_and_generated(
// CHECK-NEXT: %r = arith.constant dense<[0, 0, -2]> : tensor<3xi32>
// CHECK-NEXT: return %r
func.func @named_and_generated() -> tensor<3xi32> {
  %g = tensor.generate {
  ^bb0(%i: index):
    %n = arith.index_cast %i : index to i32
    tensor.yield %n : i32
  } : tensor<3xi32>
  %e = tensor.empty() : tensor<3xi32>
  %m = linalg.map { arith.muli } ins(%g, %g : tensor<3xi32>, tensor<3xi32>) outs(%e : tensor<3xi32>)
  %r = linalg.sub ins(%g, %m : tensor<3xi32>, tensor<3xi32>) outs(%e : tensor<3xi32>)
      -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// CHECK-LABEL: @a_broadcast_stays(
// CHECK-NEXT: %b = arith.constant dense<[2, 4]> : tensor<2xi8>
// CHECK-NEXT: %e = tensor.empty() : tensor<2x9xi8>
// CHECK-NEXT: %r = linalg.broadcast ins(%b : tensor<2xi8>) outs(%e : tensor<2x9xi8>) dimensions = [1]
// CHECK-NEXT: return %r
func.func @a_broadcast_stays() -> tensor<2x9xi8> {
  %a = arith.constant dense<[1, 2]> : tensor<2xi8>
  %b = arith.addi %a, %a : tensor<2xi8>
  %e = tensor.empty() : tensor<2x9xi8>
  %r = linalg.broadcast ins(%b : tensor<2xi8>) outs(%e : tensor<2x9xi8>) dimensions = [1]
  return %r : tensor<2x9xi8>
}

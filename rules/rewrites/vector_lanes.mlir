// Splats, lists of elements, steps and bitcasts. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @splats(
// CHECK-NEXT: %1 = vector.broadcast %x
// CHECK-NEXT: %2 = vector.broadcast %x
// CHECK-NEXT: %3 = vector.broadcast %x
// CHECK-NEXT: return %x, %1, %2, %3
func.func @splats(%x: i8, %i: index) -> (i8, vector<4x2xi8>, vector<8xi8>, vector<3xi8>) {
  %a = vector.broadcast %x : i8 to vector<2x4xi8>
  %b = vector.broadcast %x : i8 to vector<4xi8>
  %c = vector.insert %x, %a[0, %i] : i8 into vector<2x4xi8>
  %0 = vector.extract %c[1, %i] : i8 from vector<2x4xi8>
  %d = vector.insert_strided_slice %b, %a {offsets = [1, 0], strides = [1]}
      : vector<4xi8> into vector<2x4xi8>
  %1 = vector.transpose %d, [1, 0] : vector<2x4xi8> to vector<4x2xi8>
  %2 = vector.interleave %b, %b : vector<4xi8> -> vector<8xi8>
  %3 = vector.shuffle %b, %b [7, 0, 2] : vector<4xi8>, vector<4xi8>
  return %0, %1, %2, %3 : i8, vector<4x2xi8>, vector<8xi8>, vector<3xi8>
}

// CHECK-LABEL: @scalable_splats(
// CHECK-NEXT: %b = vector.broadcast %x
// CHECK-NEXT: %1 = arith.constant 0.5 : f32
// CHECK-NEXT: %2 = arith.constant dense<0.5> : vector<[2]x3xf32>
// CHECK-NEXT: return %b, %1, %2
func.func @scalable_splats(%x: i8, %i: index) -> (vector<2xi8>, f32, vector<[2]x3xf32>) {
  %a = vector.broadcast %x : i8 to vector<[4]xi8>
  %b = vector.broadcast %x : i8 to vector<2xi8>
  %c = vector.scalable.insert %b, %a[2] : vector<2xi8> into vector<[4]xi8>
  %0 = vector.scalable.extract %c[0] : vector<2xi8> from vector<[4]xi8>
  %half = arith.constant dense<0.5> : vector<3x[2]xf32>
  %1 = vector.extract %half[%i, 1] : f32 from vector<3x[2]xf32>
  %2 = vector.transpose %half, [1, 0] : vector<3x[2]xf32> to vector<[2]x3xf32>
  return %0, %1, %2 : vector<2xi8>, f32, vector<[2]x3xf32>
}

// CHECK-LABEL: @lists(
// CHECK: %1 = vector.from_elements %a, %c, %b, %d
// CHECK-NEXT: %2 = vector.from_elements %c, %b
// CHECK-NEXT: %3 = vector.from_elements %d, %a
// CHECK-NEXT: %4 = vector.broadcast %a
// CHECK-NEXT: return %c, %1, %2, %3, %4
func.func @lists(%a: i8, %b: i8, %c: i8, %d: i8)
    -> (i8, vector<2x2xi8>, vector<2xi8>, vector<2xi8>, vector<3xi8>) {
  %x = vector.from_elements %a, %b, %c, %d : vector<2x2xi8>
  %0 = vector.extract %x[1, 0] : i8 from vector<2x2xi8>
  %1 = vector.transpose %x, [1, 0] : vector<2x2xi8> to vector<2x2xi8>
  %y = vector.from_elements %d, %c, %b, %a : vector<4xi8>
  %2 = vector.extract_strided_slice %y {offsets = [1], sizes = [2], strides = [1]}
      : vector<4xi8> to vector<2xi8>
  %z = vector.from_elements %a, %b, %d : vector<3xi8>
  %3 = vector.shuffle %z, %z [5, 0] : vector<3xi8>, vector<3xi8>
  %4 = vector.from_elements %a, %a, %a : vector<3xi8>
  return %0, %1, %2, %3, %4 : i8, vector<2x2xi8>, vector<2xi8>, vector<2xi8>, vector<3xi8>
}

// CHECK-LABEL: @every_lane_inserted(
// CHECK-NEXT: %0 = vector.from_elements %a, %b, %b, %c
// CHECK-NEXT: return %0
func.func @every_lane_inserted(%v: vector<2x2xi8>, %a: i8, %b: i8, %c: i8) -> vector<2x2xi8> {
  %row = vector.from_elements %a, %b : vector<2xi8>
  %x = vector.insert %c, %v[1, 1] : i8 into vector<2x2xi8>
  %y = vector.insert %row, %x[0] : vector<2xi8> into vector<2x2xi8>
  %0 = vector.insert %b, %y[1, 0] : i8 into vector<2x2xi8>
  return %0 : vector<2x2xi8>
}

// CHECK-LABEL: @elements(
// CHECK: %0 = vector.shape_cast %v
// CHECK-NEXT: %1 = vector.extract %v[1]
// CHECK-NEXT: %to_elements, %to_elements_0 = vector.to_elements %w
// CHECK-NEXT: %g = vector.extract %one[0]
// CHECK-NEXT: return %0, %1, %to_elements_0, %to_elements, %g
func.func @elements(%v: vector<2x2xi8>, %w: vector<2xi8>, %one: vector<1xi8>)
    -> (vector<4xi8>, vector<2xi8>, i8, i8, i8) {
  %e:4 = vector.to_elements %v : vector<2x2xi8>
  %0 = vector.from_elements %e#0, %e#1, %e#2, %e#3 : vector<4xi8>
  %1 = vector.from_elements %e#2, %e#3 : vector<2xi8>
  %b = vector.broadcast %w : vector<2xi8> to vector<2x2xi8>
  %f:4 = vector.to_elements %b : vector<2x2xi8>
  %cast = vector.shape_cast %one : vector<1xi8> to vector<1x1xi8>
  %g = vector.to_elements %cast : vector<1x1xi8>
  return %0, %1, %f#1, %f#2, %g : vector<4xi8>, vector<2xi8>, i8, i8, i8
}

// CHECK-LABEL: @steps(
// CHECK: %s = vector.step
// CHECK-NEXT: %three = arith.constant dense<3> : vector<4xindex>
// CHECK-NEXT: %0 = arith.constant 2 : index
// CHECK-NEXT: %2 = arith.constant dense<true> : vector<4xi1>
// CHECK-NEXT: %3 = arith.constant dense<false> : vector<4xi1>
// CHECK-NEXT: %5 = arith.cmpi ult, %s, %three
// CHECK-NEXT: return %0, %i, %2, %3, %2, %5
func.func @steps(%i: index)
    -> (index, index, vector<4xi1>, vector<4xi1>, vector<4xi1>, vector<4xi1>) {
  %s = vector.step : vector<4xindex>
  %zero = arith.constant dense<0> : vector<4xindex>
  %three = arith.constant dense<3> : vector<4xindex>
  %four = arith.constant dense<4> : vector<4xindex>
  %0 = vector.extract %s[2] : index from vector<4xindex>
  %1 = vector.extract %s[%i] : index from vector<4xindex>
  %2 = arith.cmpi ult, %s, %four : vector<4xindex>
  %3 = arith.cmpi ugt, %s, %three : vector<4xindex>
  %4 = arith.cmpi sge, %s, %zero : vector<4xindex>
  %5 = arith.cmpi ult, %s, %three : vector<4xindex>
  return %0, %1, %2, %3, %4, %5
      : index, index, vector<4xi1>, vector<4xi1>, vector<4xi1>, vector<4xi1>
}

// CHECK-LABEL: @bitcasts(
// CHECK: %1 = vector.bitcast %a
// CHECK-NEXT: %2 = arith.constant dense<-16843010> : vector<1xi32>
// CHECK-NEXT: %zeros = arith.constant dense<0> : vector<4xi8>
// CHECK-NEXT: %3 = arith.constant dense<0.0> : vector<1xf32>
// CHECK-NEXT: %5 = ub.poison
// CHECK-NEXT: return %a, %1, %2, %3, %zeros, %5
func.func @bitcasts(%a: vector<2xi32>)
    -> (vector<2xi32>, vector<8xi8>, vector<1xi32>, vector<1xf32>, vector<4xi8>, vector<2xi16>) {
  %0 = vector.bitcast %a : vector<2xi32> to vector<2xi32>
  %wide = vector.bitcast %a : vector<2xi32> to vector<1xi64>
  %1 = vector.bitcast %wide : vector<1xi64> to vector<8xi8>
  %bytes = arith.constant dense<-2> : vector<4xi8>
  %2 = vector.bitcast %bytes : vector<4xi8> to vector<1xi32>
  %zeros = arith.constant dense<0> : vector<4xi8>
  %3 = vector.bitcast %zeros : vector<4xi8> to vector<1xf32>
  %floats = arith.constant dense<0.0> : vector<2xf16>
  %4 = vector.bitcast %floats : vector<2xf16> to vector<4xi8>
  %poison = ub.poison : vector<4xi8>
  %5 = vector.bitcast %poison : vector<4xi8> to vector<2xi16>
  return %0, %1, %2, %3, %4, %5
      : vector<2xi32>, vector<8xi8>, vector<1xi32>, vector<1xf32>, vector<4xi8>, vector<2xi16>
}

// Parts of vectors. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @parts_of_parts(
// CHECK: %0 = vector.extract %a[3, 1, 1]
// CHECK-NEXT: %1 = vector.extract_strided_slice %c {offsets = [3
// CHECK-NEXT: %3 = vector.extract %a[2, 1]
// CHECK-NEXT: return %0, %1, %b, %3
func.func @parts_of_parts(%a: vector<4x3x2xi8>, %b: vector<4x6xi8>, %c: vector<6x6xi8>)
    -> (i8, vector<2x2xi8>, vector<4x6xi8>, vector<2xi8>) {
  %row = vector.extract %a[3] : vector<3x2xi8> from vector<4x3x2xi8>
  %0 = vector.extract %row[1, 1] : i8 from vector<3x2xi8>
  %s = vector.extract_strided_slice %c {offsets = [1, 2], sizes = [4, 4], strides = [1, 1]}
      : vector<6x6xi8> to vector<4x4xi8>
  %1 = vector.extract_strided_slice %s {offsets = [2, 1], sizes = [2, 2], strides = [1, 1]}
      : vector<4x4xi8> to vector<2x2xi8>
  %2 = vector.extract_strided_slice %b {offsets = [0], sizes = [4], strides = [1]}
      : vector<4x6xi8> to vector<4x6xi8>
  %t = vector.extract_strided_slice %a {offsets = [2, 1], sizes = [1, 1], strides = [1, 1]}
      : vector<4x3x2xi8> to vector<1x1x2xi8>
  %3 = vector.shape_cast %t : vector<1x1x2xi8> to vector<2xi8>
  return %0, %1, %2, %3 : i8, vector<2x2xi8>, vector<4x6xi8>, vector<2xi8>
}

// CHECK-LABEL: @shape_casts(
// CHECK: %1 = vector.shape_cast %a
// CHECK-NEXT: %2 = vector.extract %c[1, 1]
// CHECK-NEXT: %3 = vector.extract_strided_slice %b {offsets = [2
// CHECK-NEXT: %w = vector.shape_cast %d
// CHECK-NEXT: %4 = vector.extract %w[1]
// CHECK-NEXT: return %a, %1, %2, %3, %4
func.func @shape_casts(%a: vector<6xi8>, %b: vector<4x3xi8>, %c: vector<2x6xi8>, %d: vector<4x3xi8>)
    -> (vector<6xi8>, vector<3x2xi8>, i8, vector<2x3xi8>, vector<4xi8>) {
  %0 = vector.shape_cast %a : vector<6xi8> to vector<6xi8>
  %x = vector.shape_cast %a : vector<6xi8> to vector<2x3xi8>
  %1 = vector.shape_cast %x : vector<2x3xi8> to vector<3x2xi8>
  %y = vector.shape_cast %c : vector<2x6xi8> to vector<3x4xi8>
  %2 = vector.extract %y[1, 3] : i8 from vector<3x4xi8>
  %z = vector.shape_cast %b : vector<4x3xi8> to vector<2x2x3xi8>
  %3 = vector.extract %z[1] : vector<2x3xi8> from vector<2x2x3xi8>
  // These lanes are no box in %d.
  %w = vector.shape_cast %d : vector<4x3xi8> to vector<3x4xi8>
  %4 = vector.extract %w[1] : vector<4xi8> from vector<3x4xi8>
  return %0, %1, %2, %3, %4 : vector<6xi8>, vector<3x2xi8>, i8, vector<2x3xi8>, vector<4xi8>
}

// CHECK-LABEL: @after_insertions(
// CHECK: %1 = vector.extract %v[1, 0]
// CHECK-NEXT: %2 = vector.extract %d[3]
// CHECK-NEXT: %3 = vector.broadcast %x
// CHECK-NEXT: return %x, %1, %2, %3
func.func @after_insertions(%d: vector<4x4xi8>, %v: vector<2x2xi8>, %x: i8)
    -> (i8, i8, vector<4xi8>, vector<1x1xi8>) {
  %a = vector.insert_strided_slice %v, %d {offsets = [1, 1], strides = [1, 1]}
      : vector<2x2xi8> into vector<4x4xi8>
  %b = vector.insert %x, %a[0, 3] : i8 into vector<4x4xi8>
  %0 = vector.extract %b[0, 3] : i8 from vector<4x4xi8>
  %1 = vector.extract %b[2, 1] : i8 from vector<4x4xi8>
  %2 = vector.extract %b[3] : vector<4xi8> from vector<4x4xi8>
  %3 = vector.extract_strided_slice %b {offsets = [0, 3], sizes = [1, 1], strides = [1, 1]}
      : vector<4x4xi8> to vector<1x1xi8>
  return %0, %1, %2, %3 : i8, i8, vector<4xi8>, vector<1x1xi8>
}

// The row has lanes of both operands.
// CHECK-LABEL: @overlap(
// CHECK-NEXT: %a = vector.insert %x, %d[1, 3]
// CHECK-NEXT: %0 = vector.extract %a[1]
// CHECK-NEXT: return %0
func.func @overlap(%d: vector<4x4xi8>, %x: i8) -> vector<4xi8> {
  %a = vector.insert %x, %d[1, 3] : i8 into vector<4x4xi8>
  %0 = vector.extract %a[1] : vector<4xi8> from vector<4x4xi8>
  return %0 : vector<4xi8>
}

// CHECK-LABEL: @needless_insertions(
// CHECK: %3 = vector.insert %r, %d[1]
// CHECK-NEXT: %4 = vector.insert_strided_slice %r, %v {offsets = [0
// CHECK-NEXT: return %v, %d, %d, %3, %4
func.func @needless_insertions(%d: vector<2x4xi8>, %v: vector<2x4xi8>, %r: vector<4xi8>, %x: i8)
    -> (vector<2x4xi8>, vector<2x4xi8>, vector<2x4xi8>, vector<2x4xi8>, vector<2x4xi8>) {
  %0 = vector.insert_strided_slice %v, %d {offsets = [0, 0], strides = [1, 1]}
      : vector<2x4xi8> into vector<2x4xi8>
  %own = vector.extract %d[1] : vector<4xi8> from vector<2x4xi8>
  %1 = vector.insert_strided_slice %own, %d {offsets = [1, 0], strides = [1]}
      : vector<4xi8> into vector<2x4xi8>
  %poison = ub.poison : i8
  %2 = vector.insert %poison, %d[0, 0] : i8 into vector<2x4xi8>
  %a = vector.insert %x, %d[1, 2] : i8 into vector<2x4xi8>
  %3 = vector.insert %r, %a[1] : vector<4xi8> into vector<2x4xi8>
  %b = vector.insert %x, %v[0, 2] : i8 into vector<2x4xi8>
  %4 = vector.insert_strided_slice %r, %b {offsets = [0, 0], strides = [1]}
      : vector<4xi8> into vector<2x4xi8>
  return %0, %1, %2, %3, %4
      : vector<2x4xi8>, vector<2x4xi8>, vector<2x4xi8>, vector<2x4xi8>, vector<2x4xi8>
}

// CHECK-LABEL: @broadcasts(
// CHECK: %1 = vector.broadcast %a
// CHECK-NEXT: %2 = vector.extract %b[1, 0]
// CHECK-NEXT: %3 = vector.broadcast %2
// CHECK-NEXT: %4 = vector.broadcast %c
// CHECK-NEXT: %5 = vector.broadcast %d
// CHECK-NEXT: return %a, %1, %2, %3, %4, %5
func.func @broadcasts(%a: vector<3xi8>, %b: vector<2x1xi8>, %c: vector<3xi8>, %d: vector<1x3xi8>)
    -> (vector<3xi8>, vector<4x3xi8>, i8, vector<5xi8>, vector<2x2x3xi8>, vector<4x3xi8>) {
  %0 = vector.broadcast %a : vector<3xi8> to vector<3xi8>
  %x = vector.broadcast %a : vector<3xi8> to vector<2x2x3xi8>
  %1 = vector.shape_cast %x : vector<2x2x3xi8> to vector<4x3xi8>
  %y = vector.broadcast %b : vector<2x1xi8> to vector<3x2x5xi8>
  %2 = vector.extract %y[2, 1, 4] : i8 from vector<3x2x5xi8>
  %3 = vector.extract %y[0, 1] : vector<5xi8> from vector<3x2x5xi8>
  %z = vector.shape_cast %c : vector<3xi8> to vector<1x3xi8>
  %4 = vector.broadcast %z : vector<1x3xi8> to vector<2x2x3xi8>
  %w = vector.shape_cast %d : vector<1x3xi8> to vector<3xi8>
  %5 = vector.broadcast %w : vector<3xi8> to vector<4x3xi8>
  return %0, %1, %2, %3, %4, %5
      : vector<3xi8>, vector<4x3xi8>, i8, vector<5xi8>, vector<2x2x3xi8>, vector<4x3xi8>
}

// The rows of the result are not those of the source.
// CHECK-LABEL: @no_broadcast(
// CHECK-NEXT: %x = vector.broadcast %a
// CHECK-NEXT: %0 = vector.shape_cast %x
// CHECK-NEXT: return %0
func.func @no_broadcast(%a: vector<3xi8>) -> vector<3x2xi8> {
  %x = vector.broadcast %a : vector<3xi8> to vector<2x3xi8>
  %0 = vector.shape_cast %x : vector<2x3xi8> to vector<3x2xi8>
  return %0 : vector<3x2xi8>
}

// CHECK-LABEL: @splat(
// CHECK-NEXT: return %x
func.func @splat(%x: i8) -> i8 {
  %v = vector.splat %x : vector<4xi8>
  %0 = vector.extract %v[2] : i8 from vector<4xi8>
  return %0 : i8
}

// CHECK-LABEL: @transposes(
// CHECK: %0 = vector.transpose %a, [1, 2, 0]
// CHECK-NEXT: %1 = vector.extract %b[1, 2]
// CHECK-NEXT: %2 = vector.shape_cast %c
// CHECK-NEXT: %3 = vector.broadcast %d
// CHECK-NEXT: %column = vector.transpose %e, [1, 0]
// CHECK-NEXT: %5 = vector.extract %column[1]
// CHECK-NEXT: return %0, %1, %2, %3, %e, %5
func.func @transposes(%a: vector<2x3x4xi8>, %b: vector<2x3x4xi8>, %c: vector<3x1xi8>,
                      %d: vector<4xi8>, %e: vector<2x2xi8>)
    -> (vector<3x4x2xi8>, vector<4xi8>, vector<3xi8>, vector<3x2x4xi8>, vector<2x2xi8>,
        vector<2xi8>) {
  %x = vector.transpose %a, [1, 0, 2] : vector<2x3x4xi8> to vector<3x2x4xi8>
  %0 = vector.transpose %x, [0, 2, 1] : vector<3x2x4xi8> to vector<3x4x2xi8>
  %y = vector.transpose %b, [1, 0, 2] : vector<2x3x4xi8> to vector<3x2x4xi8>
  %1 = vector.extract %y[2, 1] : vector<4xi8> from vector<3x2x4xi8>
  %z = vector.transpose %c, [1, 0] : vector<3x1xi8> to vector<1x3xi8>
  %2 = vector.shape_cast %z : vector<1x3xi8> to vector<3xi8>
  %w = vector.broadcast %d : vector<4xi8> to vector<2x3x4xi8>
  %3 = vector.transpose %w, [1, 0, 2] : vector<2x3x4xi8> to vector<3x2x4xi8>
  %4 = vector.transpose %e, [0, 1] : vector<2x2xi8> to vector<2x2xi8>
  %column = vector.transpose %e, [1, 0] : vector<2x2xi8> to vector<2x2xi8>
  %5 = vector.extract %column[1] : vector<2xi8> from vector<2x2xi8>
  return %0, %1, %2, %3, %4, %5 : vector<3x4x2xi8>, vector<4xi8>, vector<3xi8>, vector<3x2x4xi8>,
      vector<2x2xi8>, vector<2xi8>
}

// CHECK-LABEL: @shuffles(
// CHECK: %0 = vector.extract %b[2]
// CHECK-NEXT: %1 = ub.poison
// CHECK-NEXT: %3 = vector.shuffle %a, %a [1, 0]
// CHECK-NEXT: %4 = vector.shuffle %b, %b [2, 0, 0]
// CHECK-NEXT: return %0, %1, %b, %3, %4
func.func @shuffles(%a: vector<2xi8>, %b: vector<3xi8>)
    -> (i8, i8, vector<3xi8>, vector<2xi8>, vector<3xi8>) {
  %s = vector.shuffle %a, %b [4, -1, 0] : vector<2xi8>, vector<3xi8>
  %0 = vector.extract %s[0] : i8 from vector<3xi8>
  %1 = vector.extract %s[1] : i8 from vector<3xi8>
  %2 = vector.shuffle %a, %b [2, 3, 4] : vector<2xi8>, vector<3xi8>
  %unused = arith.muli %b, %b : vector<3xi8>
  %3 = vector.shuffle %a, %unused [1, 0] : vector<2xi8>, vector<3xi8>
  %poison = ub.poison : vector<2xi8>
  %4 = vector.shuffle %poison, %b [4, 2, 1] : vector<2xi8>, vector<3xi8>
  return %0, %1, %2, %3, %4 : i8, i8, vector<3xi8>, vector<2xi8>, vector<3xi8>
}

// An axis [1] has vscale lanes, so the first lane is not all of it.
// CHECK-LABEL: @scalable(
// CHECK: %0 = vector.insert %x, %a[0]
// CHECK-NEXT: %1 = vector.extract %r[3]
// CHECK-NEXT: %2 = vector.extract %b[0]
// CHECK-NEXT: return %0, %1, %2
func.func @scalable(%a: vector<[1]xi8>, %x: i8, %b: vector<2x[4]xi8>, %r: vector<[4]xi8>)
    -> (vector<[1]xi8>, i8, vector<[4]xi8>) {
  %0 = vector.insert %x, %a[0] : i8 into vector<[1]xi8>
  %w = vector.insert %r, %b[1] : vector<[4]xi8> into vector<2x[4]xi8>
  %1 = vector.extract %w[1, 3] : i8 from vector<2x[4]xi8>
  %2 = vector.extract %w[0] : vector<[4]xi8> from vector<2x[4]xi8>
  return %0, %1, %2 : vector<[1]xi8>, i8, vector<[4]xi8>
}

// CHECK-LABEL: @insert_into_rank_zero(
// CHECK-NEXT: %0 = vector.broadcast %x
func.func @insert_into_rank_zero(%x: f32, %v: vector<f32>) -> vector<f32> {
  %0 = vector.insert %x, %v[] : f32 into vector<f32>
  return %0 : vector<f32>
}

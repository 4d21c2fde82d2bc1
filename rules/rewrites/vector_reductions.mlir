// Reductions of one lane. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @integers(
// CHECK-NEXT: %0 = arith.addi %x, %start
// CHECK-NEXT: %1 = arith.muli %x, %start
// CHECK-NEXT: %2 = arith.andi %x, %start
// CHECK-NEXT: %3 = arith.ori %x, %start
// CHECK-NEXT: %4 = arith.xori %x, %start
// CHECK-NEXT: %5 = arith.minsi %x, %start
// CHECK-NEXT: %6 = arith.maxsi %x, %start
// CHECK-NEXT: %7 = arith.minui %x, %start
// CHECK-NEXT: %8 = arith.maxui %x, %start
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5, %6, %7, %8
func.func @integers(%x: i8, %start: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %v = vector.broadcast %x : i8 to vector<1xi8>
  %0 = vector.reduction <add>, %v, %start : vector<1xi8> into i8
  %1 = vector.reduction <mul>, %v, %start : vector<1xi8> into i8
  %2 = vector.reduction <and>, %v, %start : vector<1xi8> into i8
  %3 = vector.reduction <or>, %v, %start : vector<1xi8> into i8
  %4 = vector.reduction <xor>, %v, %start : vector<1xi8> into i8
  %5 = vector.reduction <minsi>, %v, %start : vector<1xi8> into i8
  %6 = vector.reduction <maxsi>, %v, %start : vector<1xi8> into i8
  %7 = vector.reduction <minui>, %v, %start : vector<1xi8> into i8
  %8 = vector.reduction <maxui>, %v, %start : vector<1xi8> into i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : i8, i8, i8, i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @floats(
// CHECK-NEXT: %0 = arith.addf %x, %start
// CHECK-NEXT: %1 = arith.mulf %x, %start
// CHECK-NEXT: %2 = arith.minimumf %x, %start
// CHECK-NEXT: %3 = arith.maximumf %x, %start
// CHECK-NEXT: %4 = arith.minnumf %start, %x
// CHECK-NEXT: %5 = arith.maxnumf %start, %x
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5
func.func @floats(%x: f32, %start: f32) -> (f32, f32, f32, f32, f32, f32) {
  %v = vector.broadcast %x : f32 to vector<1xf32>
  %0 = vector.reduction <add>, %v, %start : vector<1xf32> into f32
  %1 = vector.reduction <mul>, %v, %start : vector<1xf32> into f32
  %2 = vector.reduction <minimumf>, %v, %start : vector<1xf32> into f32
  %3 = vector.reduction <maximumf>, %v, %start : vector<1xf32> into f32
  %4 = vector.reduction <minnumf>, %v, %start : vector<1xf32> into f32
  %5 = vector.reduction <maxnumf>, %v, %start : vector<1xf32> into f32
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f32, f32, f32
}

// A sum of -0.0 is 0.0, and a scalable vector may have more lanes.
// CHECK-LABEL: @no_start(
// CHECK-NEXT: %0 = vector.extract %v[0]
// CHECK-NEXT: %1 = vector.extract %f[0]
// CHECK-NEXT: %2 = vector.reduction <add>, %f
// CHECK-NEXT: %3 = vector.reduction <add>, %s
// CHECK-NEXT: return %0, %1, %2, %3
func.func @no_start(%v: vector<1xi8>, %f: vector<1xf32>, %s: vector<[1]xi8>) -> (i8, f32, f32, i8) {
  %0 = vector.reduction <add>, %v : vector<1xi8> into i8
  %1 = vector.reduction <maximumf>, %f : vector<1xf32> into f32
  %2 = vector.reduction <add>, %f : vector<1xf32> into f32
  %3 = vector.reduction <add>, %s : vector<[1]xi8> into i8
  return %0, %1, %2, %3 : i8, f32, f32, i8
}

// CHECK-LABEL: @unit_axes(
// CHECK: %shape_cast = vector.shape_cast %v
// CHECK-NEXT: %0 = arith.addi %start, %shape_cast
// CHECK-NEXT: %1 = arith.addi %w, %start
// CHECK-NEXT: return %0, %1
func.func @unit_axes(%v: vector<2x1xi8>, %w: vector<2xi8>, %start: vector<2xi8>)
    -> (vector<2xi8>, vector<2xi8>) {
  %0 = vector.multi_reduction <add>, %v, %start [1] : vector<2x1xi8> to vector<2xi8>
  %1 = vector.multi_reduction <add>, %w, %start [] : vector<2xi8> to vector<2xi8>
  return %0, %1 : vector<2xi8>, vector<2xi8>
}

// The masked reduction is neither folded nor merged with its twin.
// CHECK-LABEL: @masked(
// CHECK-NEXT: %extract = vector.extract %v[0]
// CHECK-NEXT: %0 = arith.addi %start, %extract
// CHECK-NEXT: %1 = vector.mask %m { vector.reduction <add>, %v, %start
// CHECK: return %0, %1
func.func @masked(%m: vector<1xi1>, %v: vector<1xi8>, %start: i8) -> (i8, i8) {
  %0 = vector.reduction <add>, %v, %start : vector<1xi8> into i8
  %1 = vector.mask %m { vector.reduction <add>, %v, %start : vector<1xi8> into i8 }
      : vector<1xi1> -> i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: @contraction(
// CHECK-NEXT: %0 = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) ->
// CHECK-NEXT: return %0
func.func @contraction(%a: vector<2xi8>, %b: vector<2xi8>, %c: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %dot = vector.contract {
      indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
      iterator_types = ["reduction"], kind = #vector.kind<add>}
      %a, %b, %zero : vector<2xi8>, vector<2xi8> into i8
  %0 = arith.addi %c, %dot : i8
  return %0 : i8
}

// Chains of unlike casts.
// flags: --saturate

// CHECK-LABEL: @known_to_fit(
// CHECK-NEXT: %u = arith.trunci %a overflow<nuw> : i32 to i16
// CHECK-NEXT: %2 = arith.extsi %u : i16 to i32
// CHECK-NEXT: return %a, %a, %2
func.func @known_to_fit(%a: i32) -> (i32, i32, i32) {
  %s = arith.trunci %a overflow<nsw> : i32 to i8
  %u = arith.trunci %a overflow<nuw> : i32 to i16
  %0 = arith.extsi %s : i8 to i32
  %1 = arith.extui %u : i16 to i32
  %2 = arith.extsi %u : i16 to i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @extended_to_an_index(
// CHECK-NEXT: %0 = arith.index_cast %a : i8 to index
// CHECK-NEXT: %1 = arith.index_castui %a : i8 to index
// CHECK-NEXT: return %0, %1
func.func @extended_to_an_index(%a: i8) -> (index, index) {
  %s = arith.extsi %a : i8 to i32
  %u = arith.extui %a : i8 to i32
  %0 = arith.index_cast %s : i32 to index
  %1 = arith.index_castui %u : i32 to index
  return %0, %1 : index, index
}

// CHECK-LABEL: @through_an_index(
// CHECK-NEXT: %0 = arith.trunci %a : i32 to i8
// CHECK-NEXT: %1 = arith.trunci %a : i32 to i16
// CHECK-NEXT: return %0, %1
func.func @through_an_index(%a: i32) -> (i8, i16) {
  %s = arith.index_cast %a : i32 to index
  %u = arith.index_castui %a : i32 to index
  %0 = arith.index_cast %s : index to i8
  %1 = arith.index_castui %u : index to i16
  return %0, %1 : i8, i16
}

// CHECK-LABEL: @extended_too_far(
// CHECK-NEXT: %0 = arith.extf %a : f16 to f32
// CHECK-NEXT: %1 = arith.truncf %b : f32 to bf16
// CHECK-NEXT: return %0, %1
func.func @extended_too_far(%a: f16, %b: f32) -> (f32, bf16) {
  %x = arith.extf %a : f16 to f64
  %y = arith.extf %b : f32 to f64
  %0 = arith.truncf %x : f64 to f32
  %1 = arith.truncf %y : f64 to bf16
  return %0, %1 : f32, bf16
}

// CHECK-LABEL: @contracted(
// CHECK-NEXT: %x = arith.truncf %a fastmath<contract> : f32 to f16
// CHECK-NEXT: %1 = arith.extf %x : f16 to f32
// CHECK-NEXT: return %a, %1
func.func @contracted(%a: f32) -> (f32, f32) {
  %x = arith.truncf %a fastmath<contract> : f32 to f16
  %0 = arith.extf %x fastmath<contract> : f16 to f32
  %1 = arith.extf %x : f16 to f32
  return %0, %1 : f32, f32
}

// Chains of casts. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @extensions(
// CHECK-NEXT: %1 = arith.extsi %a : i8 to i64
// CHECK-NEXT: %3 = arith.extui %b : i8 to i64
// CHECK-NEXT: %5 = arith.extui %c : i8 to i128
// CHECK-NEXT: %6 = arith.extsi %d :
// CHECK-NEXT: %7 = arith.extui %6 :
// CHECK-NEXT: return %1, %3, %5, %7 :
func.func @extensions(%a: i8, %b: i8, %c: i8, %d: i8) -> (i64, i64, i128, i64) {
  %0 = arith.extsi %a : i8 to i16
  %1 = arith.extsi %0 : i16 to i64
  %2 = arith.extui %b : i8 to i16
  %3 = arith.extui %2 : i16 to i64
  %4 = arith.extui %c : i8 to i16
  %5 = arith.extsi %4 : i16 to i128
  %6 = arith.extsi %d : i8 to i16
  %7 = arith.extui %6 : i16 to i64
  return %1, %3, %5, %7 : i64, i64, i128, i64
}

// CHECK-LABEL: @truncations(
// CHECK-NEXT: %1 = arith.trunci %a : vector<2xi64> to vector<2xi1>
// CHECK-NEXT: return %1 :
func.func @truncations(%a: vector<2xi64>) -> vector<2xi1> {
  %0 = arith.trunci %a : vector<2xi64> to vector<2xi16>
  %1 = arith.trunci %0 : vector<2xi16> to vector<2xi1>
  return %1 : vector<2xi1>
}

// CHECK-LABEL: @truncation_drops_flags(
// CHECK-NEXT: %1 = arith.trunci %a : i64 to i8
// CHECK-NEXT: return %1 :
func.func @truncation_drops_flags(%a: i64) -> i8 {
  %0 = arith.trunci %a : i64 to i16
  %1 = arith.trunci %0 overflow<nuw> : i16 to i8
  return %1 : i8
}

// CHECK-LABEL: @lost_bits_stay_lost(
// CHECK-NEXT: %0 = arith.trunci %a :
// CHECK-NEXT: %1 = arith.extsi %0 :
// CHECK-NEXT: %2 = arith.extui %0 :
// CHECK-NEXT: return %1, %2 :
func.func @lost_bits_stay_lost(%a: i32) -> (i32, i32) {
  %0 = arith.trunci %a : i32 to i8
  %1 = arith.extsi %0 : i8 to i32
  %2 = arith.extui %0 : i8 to i32
  return %1, %2 : i32, i32
}

// CHECK-LABEL: @back_to_the_source(
// CHECK-NEXT: return %a, %b :
func.func @back_to_the_source(%a: i8, %b: i8) -> (i8, i8) {
  %0 = arith.extsi %a : i8 to i32
  %1 = arith.trunci %0 : i32 to i8
  %2 = arith.extui %b : i8 to i32
  %3 = arith.trunci %2 : i32 to i8
  return %1, %3 : i8, i8
}

// CHECK-LABEL: @below_the_source(
// CHECK-NEXT: %1 = arith.trunci %a : i8 to i4
// CHECK-NEXT: %3 = arith.trunci %b : i8 to i1
// CHECK-NEXT: return %1, %3 :
func.func @below_the_source(%a: i8, %b: i8) -> (i4, i1) {
  %0 = arith.extsi %a : i8 to i32
  %1 = arith.trunci %0 : i32 to i4
  %2 = arith.extui %b : i8 to i32
  %3 = arith.trunci %2 : i32 to i1
  return %1, %3 : i4, i1
}

// CHECK-LABEL: @above_the_source(
// CHECK-NEXT: %1 = arith.extsi %a : i8 to i16
// CHECK-NEXT: %3 = arith.extui %b : i8 to i9
// CHECK-NEXT: return %1, %3 :
func.func @above_the_source(%a: i8, %b: i8) -> (i16, i9) {
  %0 = arith.extsi %a : i8 to i32
  %1 = arith.trunci %0 : i32 to i16
  %2 = arith.extui %b : i8 to i32
  %3 = arith.trunci %2 : i32 to i9
  return %1, %3 : i16, i9
}

// CHECK-LABEL: @index_and_back(
// CHECK-NEXT: return %a, %b, %c, %d :
func.func @index_and_back(%a: index, %b: index, %c: i8, %d: i8) -> (index, index, i8, i8) {
  %0 = arith.index_cast %a : index to i64
  %1 = arith.index_cast %0 : i64 to index
  %2 = arith.index_castui %b : index to i64
  %3 = arith.index_castui %2 : i64 to index
  %4 = arith.index_cast %c : i8 to index
  %5 = arith.index_cast %4 : index to i8
  %6 = arith.index_castui %d : i8 to index
  %7 = arith.index_castui %6 : index to i8
  return %1, %3, %5, %7 : index, index, i8, i8
}

// CHECK-LABEL: @index_loses_bits(
// CHECK-NEXT: %0 = arith.index_cast %a :
// CHECK-NEXT: %1 = arith.index_cast %0 :
// CHECK-NEXT: %2 = arith.index_castui %a :
// CHECK-NEXT: %3 = arith.index_castui %2 :
// CHECK-NEXT: %4 = arith.index_cast %b :
// CHECK-NEXT: %5 = arith.index_cast %4 :
// CHECK-NEXT: %6 = arith.index_cast %c :
// CHECK-NEXT: %7 = arith.index_cast %6 :
// CHECK-NEXT: return %1, %3, %5, %7 :
func.func @index_loses_bits(%a: index, %b: i128, %c: i8) -> (index, index, i128, i16) {
  %0 = arith.index_cast %a : index to i32
  %1 = arith.index_cast %0 : i32 to index
  %2 = arith.index_castui %a : index to i63
  %3 = arith.index_castui %2 : i63 to index
  %4 = arith.index_cast %b : i128 to index
  %5 = arith.index_cast %4 : index to i128
  %6 = arith.index_cast %c : i8 to index
  %7 = arith.index_cast %6 : index to i16
  return %1, %3, %5, %7 : index, index, i128, i16
}

// CHECK-LABEL: @floats(
// CHECK-NEXT: %3 = arith.extf %b : f16 to f64
// CHECK-NEXT: return %a, %3 :
func.func @floats(%a: f16, %b: f16) -> (f16, f64) {
  %0 = arith.extf %a : f16 to f32
  %1 = arith.truncf %0 : f32 to f16
  %2 = arith.extf %b : f16 to f32
  %3 = arith.extf %2 : f32 to f64
  return %1, %3 : f16, f64
}

// CHECK-LABEL: @floats_round(
// CHECK-NEXT: %0 = arith.truncf %a :
// CHECK-NEXT: %1 = arith.extf %0 :
// CHECK-NEXT: %2 = arith.truncf %0 :
// CHECK-NEXT: %3 = arith.extf %b :
// CHECK-NEXT: %4 = arith.truncf %3 :
// CHECK-NEXT: return %1, %2, %4 :
func.func @floats_round(%a: f64, %b: f16) -> (f64, f16, bf16) {
  %0 = arith.truncf %a : f64 to f32
  %1 = arith.extf %0 : f32 to f64
  %2 = arith.truncf %0 : f32 to f16
  %3 = arith.extf %b : f16 to f32
  %4 = arith.truncf %3 : f32 to bf16
  return %1, %2, %4 : f64, f16, bf16
}

// CHECK-LABEL: @bitcasts(
// CHECK-NEXT: %4 = arith.bitcast %c : f16 to bf16
// CHECK-NEXT: return %a, %b, %4 :
func.func @bitcasts(%a: f16, %b: f16, %c: f16) -> (f16, f16, bf16) {
  %0 = arith.bitcast %a : f16 to f16
  %1 = arith.bitcast %b : f16 to i16
  %2 = arith.bitcast %1 : i16 to f16
  %3 = arith.bitcast %c : f16 to i16
  %4 = arith.bitcast %3 : i16 to bf16
  return %0, %2, %4 : f16, f16, bf16
}

// CHECK-LABEL: @truncated_sum(
// CHECK: %1 = arith.trunci %0 :
func.func @truncated_sum(%a: i32, %b: i32) -> i8 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.trunci %0 : i32 to i8
  return %1 : i8
}

// CHECK-LABEL: @wider_and_not_larger(
// CHECK-NEXT: %0 = arith.extf %a : f8E8M0FNU to f16
// CHECK-NEXT: %1 = arith.truncf %0 : f16 to f8E8M0FNU
// CHECK-NEXT: %2 = arith.extf %0 : f16 to f32
// CHECK-NEXT: %3 = arith.extf %b : f4E2M1FN to f8E8M0FNU
// CHECK-NEXT: %4 = arith.truncf %3 : f8E8M0FNU to f4E2M1FN
// CHECK-NEXT: return %1, %2, %4, %b :
func.func @wider_and_not_larger(%a: f8E8M0FNU, %b: f4E2M1FN) -> (f8E8M0FNU, f32, f4E2M1FN, f4E2M1FN) {
  %0 = arith.extf %a : f8E8M0FNU to f16
  %1 = arith.truncf %0 : f16 to f8E8M0FNU
  %2 = arith.extf %0 : f16 to f32
  %3 = arith.extf %b : f4E2M1FN to f8E8M0FNU
  %4 = arith.truncf %3 : f8E8M0FNU to f4E2M1FN
  %5 = arith.extf %b : f4E2M1FN to f16
  %6 = arith.truncf %5 : f16 to f4E2M1FN
  return %1, %2, %4, %6 : f8E8M0FNU, f32, f4E2M1FN, f4E2M1FN
}

// CHECK-LABEL: @narrow_index(
// CHECK: %1 = arith.index_cast %0 : index to i64
// CHECK-NEXT: %2 = arith.constant 2147483647 : index
// CHECK-NEXT: return %1, %b, %2 :
module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32 : i32>>} {
  func.func @narrow_index(%a: i64, %b: index) -> (i64, index, index) {
    %0 = arith.index_cast %a : i64 to index
    %1 = arith.index_cast %0 : index to i64
    %all = arith.constant -1 : index
    %one = arith.constant 1 : index
    %2 = arith.shrui %all, %one : index
    %3 = arith.index_cast %b : index to i32
    %4 = arith.index_cast %3 : i32 to index
    return %1, %4, %2 : i64, index, index
  }
}

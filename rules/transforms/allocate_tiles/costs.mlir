!tile = vector<[4]x[4]xf32>
func.func @f(%m: memref<?x?xf32>, %n: index) {
  // expected-fact: (transfer-price 32 160 160 320) (transfer-price 8 640 640 1280)
  %v = vector.load %m[%n, %n] : memref<?x?xf32>, vector<[4]xf32>  // expected-fact: (work-price %v 10)
  %z = arm_sme.zero : !tile  // expected-fact: (recomputing-price %z 1)
  %l = arm_sme.tile_load %m[%n, %n] : memref<?x?xf32>, !tile  // expected-fact: (recomputing-price %l 160)
  // expected-fact: (work-price @here 10) (recomputing-price @here 30)
  %p = arm_sme.outerproduct %v, %v : vector<[4]xf32>, vector<[4]xf32>
  %narrow = arm_sme.zero : vector<[2]x[2]xf64>
  // expected-fact: (not (work-price %z 160)) (not (work-price %l 80)) (not (work-price %l 10))
  // expected-fact: (not (recomputing-price %z 21)) (not (recomputing-price %p 10))
  %twice = arith.addf %v, %v : vector<[4]xf32>  // expected-fact: (not (work-price @here _))
  memref.copy %m, %m : memref<?x?xf32> to memref<?x?xf32>  // expected-fact: (not (work-price @here _))
  return
}

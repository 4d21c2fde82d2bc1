// flags: --disable thread-race,uninitialized-read,ownership-unknown

func.func @windows(%t: tensor<?xf32>, %m: memref<?xf32>, %a: index, %n: index, %s: index) {
  // expected-fact: (subscript %part %t 0 (amount-in %a) (amount-in %n) (amount-in %s))
  %part = tensor.extract_slice %t[%a] [%n] [%s] : tensor<?xf32> to tensor<?xf32>
  // expected-fact: (subscript %whole %t 0 (amount-in %a) (amount-in %n) (amount-in %s))
  %whole = tensor.insert_slice %part into %t[%a] [%n] [%s] : tensor<?xf32> into tensor<?xf32>
  // expected-fact: (induction-lower-bound %i (amount-in %a)) (induction-step %i (amount-in %s))
  %all = scf.forall (%i) = (%a) to (%n) step (%s) shared_outs(%o = %t) -> tensor<?xf32> {
    scf.forall.in_parallel {
      // expected-fact: (subscript _ %o 0 (amount-in %i) (amount-in %n) (amount-in %s))
      tensor.parallel_insert_slice %part into %o[%i] [%n] [%s] : tensor<?xf32> into tensor<?xf32>
    }
  }
  // expected-fact: (subscript %old %m 0 (amount-in %a) (amount 1) _)
  %old = memref.generic_atomic_rmw %m[%a] : memref<?xf32> {
  ^body(%x: f32):
    memref.atomic_yield %x : f32
  }
  // expected-fact: (size-equals %grown 0 (amount-in %n))
  %grown = memref.realloc %m(%n) : memref<?xf32> to memref<?xf32>
  return
}

func.func @vectors(%m: memref<?xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %p: f32) {
  // expected-fact: (subscript %some %m 0 (amount-in %i) (amount 4) _) (masked %some)
  %some = vector.maskedload %m[%i], %k, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.store %v, %m[%i] : memref<?xf32>, vector<4xf32>
  affine.vector_store %v, %m[%i] : memref<?xf32>, vector<4xf32>
  vector.transfer_write %v, %m[%i], %k : vector<4xf32>, memref<?xf32>
  %scale = vector.vscale  // expected-fact: (integer-range %scale 1 _)
  return
}

func.func @indices(%i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  // expected-fact: (index-equals %column (amount-of "mod" (amount-in %i) (amount-in %n)))
  %row, %column = affine.delinearize_index %i into (%n) : index, index
  // expected-fact: (index-equals %flat (amount-of "add" _ (amount-in %column)))
  %flat = affine.linearize_index [%row, %column] by (%n) : index
  // expected-fact: (integer-range %most 4 _)
  %most = affine.max affine_map<(d) -> (d, 4)>(%i)
  affine.parallel (%p) = (0) to (4) {  // expected-fact: (integer-range %p 0 3)
  }
  scf.for unsigned %u = %c0 to %c4 step %c4 {  // expected-fact: (integer-range %u 0 0)
  }
  scf.foreach_thread (%t) in (%c4) {  // expected-fact: (integer-range %t 0 3)
  }
  %lane = gpu.lane_id  // expected-fact: (integer-range %lane 0 127)
  %cluster = gpu.cluster_id x upper_bound 4  // expected-fact: (integer-range %cluster 0 3)
  %block = gpu.cluster_block_id x  // expected-fact: (integer-range %block 0 _)
  return
}

// LLVM 22 miscompiles each of these: the last with --one-shot-bufferize, and the others with
// --canonicalize.

// The two casts are taken to cancel. So are those of index_castui, and i128 through index.
func.func @lossy_casts(%x: index) -> index {
  %byte = arith.index_cast %x : index to i8
  %y = arith.index_cast %byte : i8 to index
  return %y : index
}

// The trip count overflows in i8, and the loop is removed.
func.func @wide_loop(%a: i32, %b: i32) -> i32 {
  %first = arith.constant -100 : i8
  %end = arith.constant 100 : i8
  %one = arith.constant 1 : i8
  %r = scf.for %i = %first to %end step %one iter_args(%x = %a) -> i32 : i8 {
    scf.yield %b : i32
  }
  return %r : i32
}

// An unsigned step with its top bit set is taken for a negative one.
func.func @unsigned_step(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i8
  %big = arith.constant 128 : i8
  %r = scf.for unsigned %i = %zero to %big step %big iter_args(%x = %a) -> i32 : i8 {
    scf.yield %b : i32
  }
  return %r : i32
}

// The conditions are joined with arith.andi, which lets the poison in %b through.
func.func @nested_ifs(%a: i1, %b: i1) {
  scf.if %a {
    scf.if %b {
      vector.print str "both"
    }
  }
  return
}

// The loops are merged, so the inner step matters even if the outer loop is empty.
func.func @nested_loops(%n: index, %step: index, %m: memref<?x?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    scf.parallel (%j) = (%c0) to (%n) step (%step) {
      memref.store %i, %m[%i, %j] : memref<?x?xindex>
    }
  }
  return
}

// The loop is taken to keep the size with which it begins.
func.func @growing(%t: tensor<1xi32>, %n: index) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = tensor.cast %t : tensor<1xi32> to tensor<?xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %first) -> tensor<?xi32> {
    %twice = tensor.concat dim(0) %x, %x : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
    scf.yield %twice : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// The destinations of the two insertions are swapped.
func.func @crossed(%a: tensor<1xi32>, %b: tensor<1xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
  %c2 = arith.constant 2 : index
  %init = tensor.empty(%c2) : tensor<?xi32>
  %r:2 = scf.forall (%i) in (2) shared_outs(%x = %init, %y = %init) -> (tensor<?xi32>, tensor<?xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %y[%i] [1] [1] : tensor<1xi32> into tensor<?xi32>
      tensor.parallel_insert_slice %b into %x[%i] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  }
  return %r#0, %r#1 : tensor<?xi32>, tensor<?xi32>
}

// A scalable vector is taken to have one element.
func.func @scalable_sum(%v: vector<[1]xi32>) -> i32 {
  %r = vector.reduction <add>, %v : vector<[1]xi32> into i32
  return %r : i32
}

// The mask is ignored, and the result is %a.
func.func @masked_copy(%a: tensor<2xf32>, %b: tensor<2xf32>, %mask: vector<2xi1>) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %v = vector.transfer_read %a[%c0], %pad {in_bounds = [true]} : tensor<2xf32>, vector<2xf32>
  %r = vector.transfer_write %v, %b[%c0], %mask {in_bounds = [true]} : vector<2xf32>, tensor<2xf32>
  return %r : tensor<2xf32>
}

// The accumulator is dropped.
func.func @no_dimensions(%v: vector<2xi32>, %start: vector<2xi32>) -> vector<2xi32> {
  %r = vector.multi_reduction <add>, %v, %start [] : vector<2xi32> to vector<2xi32>
  return %r : vector<2xi32>
}

// Where the mask is off, the result is the element of %v. So it is with vector.reduction.
func.func @masked_sum(%v: vector<1xi32>, %start: i32, %mask: vector<1xi1>) -> i32 {
  %r = vector.mask %mask {
    vector.multi_reduction <add>, %v, %start [0] : vector<1xi32> to i32
  } : vector<1xi1> -> i32
  return %r : i32
}

// The read is marked as in bounds, which it is only if vscale is 1. So is such a write.
func.func @scalable_read(%m: memref<2xi8>, %pad: i8) -> vector<[2]xi8> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0], %pad : memref<2xi8>, vector<[2]xi8>
  return %v : vector<[2]xi8>
}

// The slice becomes the destination, which then has fewer rows than the source.
func.func @sliced(%a: tensor<?x1x2xi8>, %b: tensor<?x2xi8>, %n: index) -> tensor<?x2xi8> {
  %all = linalg.unpack %a inner_dims_pos = [1] inner_tiles = [2] into %b
    : tensor<?x1x2xi8> -> tensor<?x2xi8>
  %r = tensor.extract_slice %all[0, 0] [%n, 2] [1, 1] : tensor<?x2xi8> to tensor<?x2xi8>
  return %r : tensor<?x2xi8>
}

// The first insertion overwrites the buffer from which the second reads.
func.func @swap(%a: tensor<2xi32>, %b: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %r:2 = scf.forall (%i) in (2) shared_outs(%x = %a, %y = %b) -> (tensor<2xi32>, tensor<2xi32>) {
    %p = tensor.extract_slice %x[%i] [1] [1] : tensor<2xi32> to tensor<1xi32>
    %q = tensor.extract_slice %y[%i] [1] [1] : tensor<2xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %p into %y[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
      tensor.parallel_insert_slice %q into %x[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %r#0, %r#1 : tensor<2xi32>, tensor<2xi32>
}

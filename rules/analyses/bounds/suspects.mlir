func.func @constants(%m: memref<8xf32>, %t: tensor<4x8xf32>, %x: f32, %unknown: index) {
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %m1 = arith.constant -1 : index
  memref.store %x, %m[%c7] : memref<8xf32>
  memref.store %x, %m[%unknown] : memref<8xf32>
  // expected-error @below {{index 8 is out of bounds: axis 0 of %m has size 8}}
  memref.store %x, %m[%c8] : memref<8xf32>
  // expected-error @below {{index -1 is out of bounds: axis 1 of %t}}
  %e = tensor.extract %t[%unknown, %m1] : tensor<4x8xf32>
  return
}

func.func @loops(%m: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.store %x, %m[%i] : memref<8xf32>
    affine.store %x, %m[7 - %i] : memref<8xf32>
    affine.store %x, %m[(%i + 1) mod 8] : memref<8xf32>
    // expected-error @below {{index 8 is out of bounds}}
    affine.store %x, %m[%i + 1] : memref<8xf32>
    %zero = arith.subi %i, %i : index
    memref.store %x, %m[%zero] : memref<8xf32>
    affine.for %j = 0 to affine_map<(d) -> (8 - d)>(%i) {
      affine.store %x, %m[%i + %j] : memref<8xf32>
      // expected-error @below {{index -1 is out of bounds}}
      affine.store %x, %m[%i - %j] : memref<8xf32>
    }
  }
  return
}

func.func @vectors(%m: memref<4x10xf32>, %row: memref<10xf32>, %wide: memref<10xvector<4xf32>>,
                   %p: f32, %k: vector<4xi1>) {
  %c3 = arith.constant 3 : index
  affine.for %i = 0 to 10 step 4 {
    // expected-error @below {{indices 8 to 11 run out of bounds: axis 0 of %row has size 10}}
    %r = vector.load %row[%i] : memref<10xf32>, vector<4xf32>
    // expected-warning @below {{indices 8 to 11 run out of bounds: axis 1 of %m has size 10}}
    %a = vector.load %m[%c3, %i] : memref<4x10xf32>, vector<4xf32>
    %b = affine.vector_load %m[3, %i] : memref<4x10xf32>, vector<2xf32>
    %c = vector.load %wide[%i] : memref<10xvector<4xf32>>, vector<4xf32>
    %d = vector.transfer_read %m[%c3, %i], %p : memref<4x10xf32>, vector<4xf32>
    %e = vector.transfer_read %m[%c3, %i], %p, %k {in_bounds = [true]} : memref<4x10xf32>, vector<4xf32>
    vector.maskedstore %m[%c3, %i], %k, %a : memref<4x10xf32>, vector<4xi1>, vector<4xf32>
    // expected-error @below {{indices 3 to 4 run out of bounds: axis 0}}
    vector.transfer_write %b, %m[%c3, %i] {in_bounds = [true], permutation_map = affine_map<(a, b) -> (a)>} : vector<2xf32>, memref<4x10xf32>
  }
  return
}

func.func @tiles(%t: tensor<10xf32>) {
  affine.for %i = 0 to 10 step 4 {
    %n = affine.min affine_map<(d) -> (4, 10 - d)>(%i)
    %fits = tensor.extract_slice %t[%i] [%n] [1] : tensor<10xf32> to tensor<?xf32>
    // expected-error @below {{indices 8 to 11 run out of bounds}}
    %whole = tensor.extract_slice %t[%i] [4] [1] : tensor<10xf32> to tensor<4xf32>
  }
  return
}

func.func @allocated(%n: index, %x: f32) {
  %m = memref.alloca(%n) : memref<?xf32>
  %done = async.execute {
    // expected-error @below {{out of bounds}}
    memref.store %x, %m[%n] : memref<?xf32>
    async.yield
  }
  async.await %done : !async.token
  return
}

func.func @dynamic(%m: memref<?xf32>, %other: memref<?xf32>, %x: f32, %any: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  %past = arith.addi %n, %c1 : index
  %last = arith.subi %n, %c1 : index
  memref.store %x, %m[%last] : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %x, %m[%i] : memref<?xf32>
    %back = arith.subi %n, %i : index
    // expected-error @below {{out of bounds}}
    memref.store %x, %m[%back] : memref<?xf32>
    %pair = vector.load %other[%i] : memref<?xf32>, vector<2xf32>
    %inside = arith.cmpi slt, %any, %n : index
    scf.if %inside {
      memref.store %x, %m[%any] : memref<?xf32>
    }
  }
  scf.for %i = %c0 to %past step %c1 {
    // expected-error @below {{out of bounds}}
    memref.store %x, %m[%i] : memref<?xf32>
    %inside = arith.cmpi slt, %i, %n : index
    scf.if %inside {
      memref.store %x, %m[%i] : memref<?xf32>
    }
    %fits = arith.cmpi ult, %i, %n : index
    scf.if %fits {
      memref.store %x, %m[%i] : memref<?xf32>
    }
  }
  return
}

!m = memref<4x8xf32>
func.func @cells(%f: f32, %i: index) -> (f32, f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : !m
  memref.store %f, %m[%c0, %c0] : !m
  memref.store %f, %m[%c1, %c1] : !m
  %x = memref.load %m[%c0, %c0] : !m
  // expected-error @below {{what is read of %m was never written}}
  %y = memref.load %m[%c0, %c1] : !m
  %z = memref.load %m[%i, %c1] : !m
  return %x, %y, %z : f32, f32, f32
}
func.func @views(%f: f32, %i: index) -> (f32, f32, f32) {
  %m = memref.alloca() : !m
  %left = memref.subview %m[0, 0] [4, 4] [1, 1] : !m to memref<4x4xf32, strided<[8, 1]>>
  linalg.fill ins(%f : f32) outs(%left : memref<4x4xf32, strided<[8, 1]>>)
  %column = memref.subview %m[0, 6] [4, 1] [1, 1] : !m to memref<4xf32, strided<[8], offset: 6>>
  // expected-error @below {{%column}}
  %x = memref.load %column[%i] : memref<4xf32, strided<[8], offset: 6>>
  %row = memref.subview %m[2, 0] [1, 8] [1, 1] : !m to memref<8xf32, strided<[1], offset: 16>>
  %y = affine.load %row[3] : memref<8xf32, strided<[1], offset: 16>>
  %flat = memref.collapse_shape %m [[0, 1]] : !m into memref<32xf32>
  affine.store %f, %flat[7] : memref<32xf32>
  %z = affine.load %m[0, 7] : !m
  return %x, %y, %z : f32, f32, f32
}
func.func @off_by_one(%f: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %short = memref.alloca() : memref<8xf32>
  %late = memref.alloca() : memref<8xf32>
  scf.for %i = %c0 to %c7 step %c1 {
    %next = arith.addi %i, %c1 : index
    memref.store %f, %short[%i] : memref<8xf32>
    memref.store %f, %late[%next] : memref<8xf32>
  }
  scf.for %i = %c0 to %c8 step %c1 {
    // expected-error @below {{the last element of what is read of %short}}
    %x = memref.load %short[%i] : memref<8xf32>
    // expected-error @below {{the first element of what is read of %late}}
    %y = memref.load %late[%i] : memref<8xf32>
    %z = arith.addf %x, %y : f32
    %inner = arith.cmpi ult, %i, %c7 : index
    scf.if %inner {
      %guarded = memref.load %short[%i] : memref<8xf32>
      vector.print %guarded : f32
    }
  }
  affine.for %i = 0 to 4 {
    %even = affine.load %short[%i * 2] : memref<8xf32>
    vector.print %even : f32
  }
  // expected-error @below {{the last element}}
  %all = vector.load %short[%c0] : memref<8xf32>, vector<8xf32>
  vector.print %all : vector<8xf32>
  %some = vector.load %short[%c0] : memref<8xf32>, vector<8xf32>
  %first = vector.extract %some[0] : f32 from vector<8xf32>
  vector.print %first : f32
  return
}
func.func @recurrence(%f: f32) {
  %m = memref.alloca() : memref<8xf32>
  affine.store %f, %m[0] : memref<8xf32>
  affine.for %i = 1 to 8 {
    %x = affine.load %m[%i - 1] : memref<8xf32>
    %y = arith.addf %x, %f : f32
    affine.store %y, %m[%i] : memref<8xf32>
  }
  return
}
func.func @padding(%x: tensor<6xf32>) -> (tensor<6xf32>, tensor<8xf32>) {
  %e = tensor.empty() : tensor<8xf32>
  %padded = tensor.insert_slice %x into %e[0] [6] [1] : tensor<6xf32> into tensor<8xf32>
  %a = math.exp %padded : tensor<8xf32>
  %b = arith.negf %a : tensor<8xf32>
  %cut = tensor.extract_slice %b[0] [6] [1] : tensor<8xf32> to tensor<6xf32>
  // expected-error @below {{the last element}}
  %whole = math.exp %padded : tensor<8xf32>
  return %cut, %whole : tensor<6xf32>, tensor<8xf32>
}
func.func @scalable(%s: vector<[4]xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloca() : memref<64xf32>
  vector.store %s, %m[%c0] : memref<64xf32>, vector<[4]xf32>
  %x = affine.load %m[5] : memref<64xf32>
  return %x : f32
}
func.func @rows(%v: vector<16xf32>, %s: index, %f: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloca() : !m
  // expected-warning @below {{out-of-bounds}}
  vector.store %v, %m[%c0, %c0] : !m, vector<16xf32>
  %x = affine.load %m[1, 0] : !m
  %n = memref.alloca() : memref<8xf32>
  %any = memref.subview %n[0] [2] [%s] : memref<8xf32> to memref<2xf32, strided<[?]>>
  linalg.fill ins(%f : f32) outs(%any : memref<2xf32, strided<[?]>>)
  %y = affine.load %n[5] : memref<8xf32>
  return %x, %y : f32, f32
}
func.func private @printMemrefF32(memref<*xf32>)
func.func @strided(%f: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloca() : memref<8xf32>
  %even = memref.subview %m[0] [4] [%c2] : memref<8xf32> to memref<4xf32, strided<[?]>>
  linalg.fill ins(%f : f32) outs(%even : memref<4xf32, strided<[?]>>)
  %all = memref.cast %m : memref<8xf32> to memref<*xf32>
  // expected-error @below {{the last element}}
  func.call @printMemrefF32(%all) : (memref<*xf32>) -> ()
  scf.for %i = %c1 to %c4 step %c1 {
    %twice = arith.muli %i, %c2 : index
    %odd = arith.addi %twice, %c1 : index
    // expected-error @below {{the last element}}
    %x = memref.load %m[%odd] : memref<8xf32>
    %before = arith.subi %odd, %c2 : index
    %y = memref.load %m[%before] : memref<8xf32>
    %z = arith.addf %x, %y : f32
  }
  %d = memref.alloca(%n) : memref<?xf32>
  scf.for %i = %c1 to %n step %c1 {
    memref.store %f, %d[%i] : memref<?xf32>
  }
  scf.for %i = %c0 to %n step %c1 {
    // expected-error @below {{the first element}}
    %x = memref.load %d[%i] : memref<?xf32>
    vector.print %x : f32
  }
  return
}
func.func @tiles(%f: f32, %n: index, %t: tensor<?xf32>, %s: index) -> f32 {
  %m = memref.alloca() : memref<17xf32>
  affine.for %i = 0 to 16 {
    affine.store %f, %m[%i] : memref<17xf32>
  }
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %k = affine.apply affine_map<(i, j) -> (i * 4 + j + 1)>(%i, %j)
      // expected-error @below {{the last element}}
      %x = memref.load %m[%k] : memref<17xf32>
      vector.print %x : f32
    }
  }
  %c7 = arith.constant 7 : index
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = tensor.insert_slice %t into %e[0] [%n] [%s] : tensor<?xf32> into tensor<?xf32>
  %q = tensor.insert_slice %t into %r[0] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  %y = tensor.extract %q[%c7] : tensor<?xf32>
  return %y : f32
}

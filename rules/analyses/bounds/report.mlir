// expected-note @below {{%m is defined here}}
func.func @notes(%m: memref<8xf32>, %x: f32) {
  // expected-note @below {{%i ranges from 0 to 4, and here it is 4}}
  affine.for %i = 0 to 5 {
    // expected-note @below {{the index %twice ranges from 0 to 8}}
    %twice = affine.apply affine_map<(d) -> (d * 2)>(%i)
    // expected-error @below {{index 8 is out of bounds: axis 0 of %m has size 8}}
    memref.store %x, %m[%twice] : memref<8xf32>
  }
  return
}

// expected-note @below {{%m is defined here}}
// expected-note @below {{for example, if %flag is -1}}
func.func @flag(%m: memref<8xf32>, %x: f32, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  // expected-note @below {{the index %i ranges from 0 to 8}}
  %i = arith.select %flag, %c8, %c0 : index
  // expected-warning @below {{index 8 is out of bounds}}
  memref.store %x, %m[%i] : memref<8xf32>
  return
}

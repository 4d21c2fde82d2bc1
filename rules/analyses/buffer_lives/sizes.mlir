func.func private @aligned(%m: memref<4xf32>) {
  %a = memref.assume_alignment %m, 128 : memref<4xf32>
  return
}
func.func @elements(%n: index, %c: i1) {
  // expected-fact: (byte-size %bits 6)
  %bits = memref.alloca() : memref<2x3xi1>
  // expected-fact: (byte-size %indices 8)
  %indices = memref.alloca() : memref<index>
  // expected-fact: (byte-size %odd 20)
  %odd = memref.alloca() : memref<5xi24>
  // expected-fact: (byte-size %vectors 64)
  // expected-fact: (= 16 (buffer-alignment %vectors))
  %vectors = memref.alloca() : memref<2xvector<2x3xf32>>
  // expected-fact: (byte-size %pairs 48)
  // expected-fact: (= 8 (buffer-alignment %pairs))
  %pairs = memref.alloca() : memref<3xcomplex<f64>>
  // expected-fact: (not (byte-size %scalable _))
  %scalable = memref.alloca() : memref<vector<[4]xf32>>
  // expected-fact: (not (byte-size %dynamic _))
  %dynamic = memref.alloca(%n) : memref<?xf32>
  // expected-fact: (not (byte-size %huge _))
  %huge = memref.alloca() : memref<4294967296x4294967296xf32>
  // expected-fact: (= 64 (buffer-alignment %stated))
  %stated = memref.alloca() {alignment = 64} : memref<4xf32>
  // expected-fact: (= 128 (buffer-alignment %assumed))
  %assumed = memref.alloca() : memref<4xf32>
  %other = memref.alloca() : memref<4xf32>
  %either = arith.select %c, %assumed, %other : memref<4xf32>
  func.call @aligned(%either) : (memref<4xf32>) -> ()
  // expected-fact: (= 32 (buffer-alignment %stored))
  %stored = memref.alloca() : memref<4xindex>
  memref.store %n, %stored[%n] {alignment = 32} : memref<4xindex>
  return
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64, i16 = dense<32> : vector<2xi64>>} {
  func.func @by_the_data_layout() {
    // expected-fact: (byte-size %indices 12)
    %indices = memref.alloca() : memref<3xindex>
    // expected-fact: (byte-size %padded 12)
    %padded = memref.alloca() : memref<3xi16>
    return
  }
}

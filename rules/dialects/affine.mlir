func.func @branches(%n: index, %a: f32, %b: f32, %c: f32, %d: f32) {
  // expected-fact: (chooses @here) (join-name @here "then/else branches")
  // expected-fact: (flows @here %a %r) (flows @here %b %s) (flows @here %c %r) (flows @here %d %s)
  %r, %s = affine.if affine_set<(i) : (i >= 0)>(%n) -> (f32, f32) {
    affine.yield %a, %b : f32, f32  // expected-fact: (hands @here 0 %a) (hands @here 1 %b)
  } else {
    affine.yield %c, %d : f32, f32  // expected-fact: (not (hands @here 0 %d))
  }
  return
}

// -----

func.func @loop(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32) {
  // expected-fact: (region @here 0 body) (loops @here body) (join-name @here "loop-carried values")
  // expected-fact: (flows @here %a %x) (flows @here %a %r) (flows @here %b %y) (flows @here %b %s)
  // expected-fact: (flows @here %c %x) (flows @here %c %r) (flows @here %d %y) (flows @here %d %s)
  // expected-fact: (not (flows _ %a %y)) (not (flows _ %a %s)) (not (flows _ %c %y)) (not (flows _ %c %s))
  %r, %s = affine.for %i = 0 to 4 iter_args(%x = %a, %y = %b) -> (f32, f32) {
    affine.yield %c, %d : f32, f32
  }
  // expected-fact: (flows @here %e %z) (not (flows @here %a _)) (not (flows @here %c _))
  %t = affine.for %i = 0 to 4 iter_args(%z = %e) -> f32 {
    affine.yield %z : f32
  }
  return
}

// -----

func.func @parallel(%a: f32, %b: f32) {
  // expected-fact: (region @here 0 body) (loops @here body)
  // expected-fact: (flows @here %a %r) (flows @here %b %s) (not (flows _ %a %s))
  %r, %s = affine.parallel (%i) = (0) to (4) reduce ("addf", "mulf") -> (f32, f32) {
    affine.yield %a, %b : f32, f32
  }
  // expected-fact: (flows @here %b %t) (not (flows @here %a _))
  %t = affine.parallel (%i) = (0) to (4) reduce ("addf") -> f32 {
    affine.yield %b : f32
  }
  return
}

// -----

func.func @accesses(%m: memref<8xf32>, %table: memref<8xmemref<8xf32>>, %x: f32, %v: vector<4xf32>) {
  // expected-fact: (reads @here %m) (not (writes @here _))
  %l = affine.load %m[0] : memref<8xf32>
  // expected-fact: (reads @here %m) (not (writes @here _))
  %w = affine.vector_load %m[0] : memref<8xf32>, vector<4xf32>
  // expected-fact: (writes @here %m) (not (reads @here _)) (not (retains @here _))
  affine.store %x, %m[0] : memref<8xf32>
  // expected-fact: (writes @here %table) (retains @here %m) (not (retains @here %table))
  affine.store %m, %table[0] : memref<8xmemref<8xf32>>
  // expected-fact: (writes @here %m) (not (reads @here _))
  affine.vector_store %v, %m[0] : memref<8xf32>, vector<4xf32>
  // expected-fact: (inspects @here %m) (not (reads @here _))
  affine.prefetch %m[0], read, locality<1>, data : memref<8xf32>
  return
}

// -----

func.func @transfer(%from: memref<8xf32>, %to: memref<8xf32, 1>, %tag: memref<1xi32>, %n: index) {
  // expected-fact: (reads @here %from) (writes @here %to) (writes @here %tag)
  // expected-fact: (not (writes @here %from)) (not (writes @here %n)) (not (reads @here %to))
  affine.dma_start %from[0], %to[0], %tag[0], %n : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  // expected-fact: (reads @here %tag) (writes @here %tag)
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}

// -----

func.func @trips(%n: index) {
  affine.for %i = 0 to 5 {  // expected-fact: (defined-in %i b) (frequency b 5.0)
  }
  affine.for %i = 2 to 12 step 3 {  // expected-fact: (defined-in %i b) (frequency b 4.0)
  }
  affine.for %i = 0 to %n {  // expected-fact: (defined-in %i b) (frequency b 32.0)
  }
  return
}

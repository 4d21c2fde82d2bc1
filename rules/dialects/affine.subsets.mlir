!m = memref<64xf32>
!chunk = memref<8xf32, strided<[1], offset: ?>>
#eighth = affine_map<(i) -> (i * 8)>

func.func @chunks(%a: !m, %b: !m, %c: !m, %d: !m, %e: !m, %x: f32, %n: index) {
  affine.for %i = 0 to 8 {
    %at = affine.apply #eighth(%i)
    %v = memref.subview %a[%at] [8] [1] : !m to !chunk
    %t = gpu.memset async %v, %x : !chunk, f32
  }
  affine.for %i = 0 to 8 {
    %at = affine.apply affine_map<(d0)[s0] -> (7 * s0 + 1)>(%n)[%i]
    %v = memref.subview %b[%at] [8] [1] : !m to !chunk
    %t = gpu.memset async %v, %x : !chunk, f32  // expected-warning {{async-race}}
  }
  affine.for %i = 8 to 33 step 8 {
    %v = memref.subview %c[%i] [8] [1] : !m to !chunk
    %t = gpu.memset async %v, %x : !chunk, f32
  }
  affine.store %x, %c[7] : !m
  affine.store %x, %c[8] : !m  // expected-warning {{async-race}}
  %y = affine.load %c[39] : !m  // expected-warning {{async-race}}
  %z = affine.load %c[40] : !m
  affine.for %i = 0 to 8 {
    %at = affine.apply affine_map<(d0) -> (d0 mod 2 * 8)>(%i)
    %v = memref.subview %d[%at] [8] [1] : !m to !chunk
    %t = gpu.memset async %v, %x : !chunk, f32  // expected-warning {{async-race}}
  }
  return
}

func.func @cells(%a: memref<8x8xf32>, %x: f32, %i: index, %j: index) {
  %done = async.execute {
    %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%j)
    affine.store %x, %a[%i, %next] : memref<8x8xf32>
    async.yield
  }
  %above = affine.load %a[%i - 1, %j + 1] : memref<8x8xf32>
  %beside = affine.load %a[%i, %j] : memref<8x8xf32>
  %same = affine.load %a[%i, symbol(%j) + 1] : memref<8x8xf32>  // expected-warning {{async-race}}
  async.await %done : !async.token
  return
}

// The last chunk is smaller.
!rest = memref<?xf32, strided<[1], offset: ?>>
func.func @clipped(%a: !m, %b: !m, %c: !m, %d: !m, %x: f32, %n: index) {
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to %n step 8 {
    %fits = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 8)>(%i)[%n]
    %v = memref.subview %a[%i] [%fits] [1] : !m to !rest
    %s = gpu.memset async %v, %x : !rest, f32
    %spills = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 9)>(%i)[%n]
    %w = memref.subview %b[%i] [%spills] [1] : !m to !rest
    %t = gpu.memset async %w, %x : !rest, f32  // expected-warning {{async-race}}
    %left = arith.subi %n, %i : index
    %signed = arith.minsi %left, %c8 : index
    %y = memref.subview %c[%i] [%signed] [1] : !m to !rest
    %u = gpu.memset async %y, %x : !rest, f32
    %unsigned = arith.minui %c8, %left : index
    %z = memref.subview %d[%i] [%unsigned] [1] : !m to !rest
    %k = gpu.memset async %z, %x : !rest, f32
  }
  return
}

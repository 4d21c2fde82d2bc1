!m = memref<8x8xf32>
!tile = memref<4x4xf32, strided<[?, ?], offset: ?>>
!cell = memref<2x2xf32, strided<[?, ?], offset: ?>>

func.func @tiles(%d: !m, %x: f32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %left = memref.subview %d[0, 0] [4, 4] [1, %c1] : !m to memref<4x4xf32, strided<[8, ?]>>
  %right = memref.subview %d[0, %c4] [4, 4] [1, 1] : !m to memref<4x4xf32, strided<[8, 1], offset: ?>>
  %any = memref.cast %right : memref<4x4xf32, strided<[8, 1], offset: ?>> to !tile
  %corner = memref.subview %any[2, 2] [2, 2] [1, 1] : !tile to !cell
  %top = memref.subview %d[0, 4] [2, 4] [1, 1] : !m to memref<2x4xf32, strided<[8, 1], offset: 4>>
  %row = memref.subview %d[7, 0] [1, 8] [1, 1] : !m to memref<8xf32, strided<[1], offset: 56>>
  %a = gpu.memset async %corner, %x : !cell, f32
  %b = gpu.memset async %left, %x : memref<4x4xf32, strided<[8, ?]>>, f32
  %c = gpu.memset async %top, %x : memref<2x4xf32, strided<[8, 1], offset: 4>>, f32
  %e = gpu.memset async %row, %x : memref<8xf32, strided<[1], offset: 56>>, f32
  memref.store %x, %d[%c4, %c4] : !m
  memref.store %x, %d[%c1, %c4] : !m  // expected-warning {{async-race}}
  %y = memref.atomic_rmw addf %x, %any[%c1, %c1] : (f32, !tile) -> f32  // expected-warning {{async-race}}
  %wide = memref.reinterpret_cast %row to offset: [0], sizes: [64], strides: [1]
      : memref<8xf32, strided<[1], offset: 56>> to memref<64xf32>
  gpu.memset [%e] %wide, %x : memref<64xf32>, f32  // expected-warning {{async-race}}
  return
}

func.func @even_and_odd(%d: memref<8xf32>, %x: f32, %i: index) {
  %even = memref.subview %d[0] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2]>>
  %odd = memref.subview %d[1] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2], offset: 1>>
  %t = gpu.memset async %even, %x : memref<4xf32, strided<[2]>>, f32
  %y = memref.load %odd[%i] : memref<4xf32, strided<[2], offset: 1>>
  %z = memref.load %even[%i] : memref<4xf32, strided<[2]>>  // expected-error {{async-race}}
  return
}

!part = memref<?xf32, strided<[1], offset: ?>>
func.func @dynamic_parts(%d: memref<?xf32>, %x: f32, %n: index, %k: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %twice = arith.muli %n, %c2 : index
  %first = memref.subview %d[%c0] [%n] [1] : memref<?xf32> to !part
  %second = memref.subview %d[%n] [%n] [1] : memref<?xf32> to !part
  %third = memref.subview %d[%twice] [%k] [1] : memref<?xf32> to !part
  %a = gpu.memset async %first, %x : !part, f32
  %b = gpu.memset async %second, %x : !part, f32
  gpu.memset [%a] %third, %x : !part, f32
  gpu.wait [%b]
  %here = memref.subview %d[%k] [%n] [1] : memref<?xf32> to !part
  %c = gpu.memset async %here, %x : !part, f32
  %end = arith.addi %n, %k : index
  memref.store %x, %d[%end] : memref<?xf32>
  memref.store %x, %d[%n] : memref<?xf32>  // expected-warning {{async-race}}
  return
}

!chunk = memref<4xf32, strided<[1], offset: ?>>
func.func @a_chunk_each_iteration(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>,
                                  %d: memref<?xf32>, %e: memref<?xf32>, %x: f32, %n: index, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %n step %c4 {
    %v = memref.subview %a[%i] [4] [1] : memref<?xf32> to !chunk
    %t = gpu.memset async %v, %x : !chunk, f32
  }
  scf.for %i = %c0 to %n step %c3 {
    %v = memref.subview %b[%i] [4] [1] : memref<?xf32> to !chunk
    %t = gpu.memset async %v, %x : !chunk, f32  // expected-warning {{async-race}}
  }
  scf.for %i = %c0 to %n step %k {
    %v = memref.subview %c[%i] [%k] [1] : memref<?xf32> to !part
    %t = gpu.memset async %v, %x : !part, f32
  }
  scf.for %i = %c0 to %n step %c1 {
    %at = arith.muli %i, %k : index
    %v = memref.subview %d[%at] [%k] [1] : memref<?xf32> to !part
    %t = gpu.memset async %v, %x : !part, f32
    %fixed = arith.muli %i, %c4 : index
    %shifted = arith.addi %fixed, %k : index
    %w = memref.subview %e[%shifted] [4] [1] : memref<?xf32> to !chunk
    %u = gpu.memset async %w, %x : !chunk, f32
  }
  return
}

func.func @the_outer_loop_repeats_the_chunks(%a: memref<?xf32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  scf.for %j = %c0 to %n step %c4 {
    scf.for %i = %c0 to %n step %c4 {
      %v = memref.subview %a[%i] [4] [1] : memref<?xf32> to !chunk
      %t = gpu.memset async %v, %x : !chunk, f32  // expected-warning {{async-race}}
    }
  }
  return
}

func.func @loops_over_halves(%d: memref<?xf32>, %x: f32, %half: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = async.execute {
    scf.for %i = %c0 to %half step %c1 {
      memref.store %x, %d[%i] : memref<?xf32>
    }
    async.yield
  }
  scf.for %i = %half to %n step %c1 {
    memref.store %x, %d[%i] : memref<?xf32>
  }
  memref.store %x, %d[%c0] : memref<?xf32>  // expected-warning {{async-race}}
  return
}

func.func @cells_of_a_moving_window(%d: memref<?xf32>, %x: f32, %at: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %next = arith.addi %at, %c4 : index
  %v = memref.subview %d[%at] [%next] [1] : memref<?xf32> to !part
  %t = async.execute {
    memref.store %x, %v[%c0] : !part
    async.yield
  }
  %u = async.execute {
    memref.store %x, %d[%next] : memref<?xf32>
    async.yield
  }
  return
}

func.func @arena(%bytes: memref<256xi8>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c60 = arith.constant 60 : index
  %c64 = arith.constant 64 : index
  %a = memref.view %bytes[%c0][] : memref<256xi8> to memref<4x4xf32>
  %b = memref.view %bytes[%c64][%n] : memref<256xi8> to memref<?xf32>
  %c = memref.view %bytes[%c60][] : memref<256xi8> to memref<1xf32>
  %t = gpu.memset async %a, %x : memref<4x4xf32>, f32
  gpu.memset %b, %x : memref<?xf32>, f32
  gpu.memset %c, %x : memref<1xf32>, f32  // expected-warning {{async-race}}
  return
}

func.func @tiles_by_offset_and_index(%d: memref<?xf32>, %x: f32, %at: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %next = arith.addi %at, %c4 : index
  %v = memref.subview %d[%next] [4] [1] : memref<?xf32> to !chunk
  %t = gpu.memset async %v, %x : !chunk, f32
  scf.for %i = %c0 to %c4 step %c1 {
    %below = arith.addi %at, %i : index
    memref.store %x, %d[%below] : memref<?xf32>
  }
  scf.for %i = %c4 to %c5 step %c1 {
    %above = arith.addi %next, %i : index
    memref.store %x, %d[%above] : memref<?xf32>
    %inside = arith.addi %at, %i : index
    memref.store %x, %d[%inside] : memref<?xf32>  // expected-warning {{async-race}}
  }
  return
}

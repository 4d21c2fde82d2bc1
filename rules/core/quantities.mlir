// flags: --rules quantities.facts
func.func private @inner(%n: index, %m: memref<?xf32>) -> index {
  // expected-fact: (integer-range %n 2 5)
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xf32>  // expected-fact: (integer-range %size 3 5)
  return %n : index
}

func.func @outer(%n: index, %fixed: memref<3xf32>) {
  // expected-fact: (integer-range %n l _) (< l 0)
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %a = memref.cast %fixed : memref<3xf32> to memref<?xf32>
  %b = memref.alloca(%c5) : memref<?xf32>
  // expected-fact: (integer-range %r 2 5)
  %r = call @inner(%c2, %a) : (index, memref<?xf32>) -> index
  %s = call @inner(%c5, %b) : (index, memref<?xf32>) -> index
  %part = memref.subview %b[0] [%c2] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
  // expected-fact: (integer-range %size 2 2)
  %size = memref.dim %part, %c0 : memref<?xf32, strided<[1]>>
  return
}

func.func @users() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %sum = "test.sum"(%c3, %c3) : (index, index) -> index  // expected-fact: (integer-range %sum 6 6)
  // expected-fact: (integer-range %product 9 9)
  %product = "test.product"(%c3, %c3) : (index, index) -> index
  %lane = "test.lane"() : () -> index  // expected-fact: (integer-range %lane 0 15)
  %odd = "test.odd"(%c3) : (index) -> index  // expected-fact: (integer-range %odd l _) (< l 0)
  %d = gpu.alloc (%c3) : memref<?xf32>
  %size = memref.dim %d, %c0 : memref<?xf32>  // expected-fact: (integer-range %size 3 3)
  gpu.dealloc %d : memref<?xf32>
  %wide = "test.wide"() : () -> i128
  %rest = "test.narrow"(%wide) : (i128) -> index  // expected-fact: (integer-range %rest 0 2)
  return
}

func.func @unknown_branch() {
  %c0 = arith.constant 0 : index
  "test.branch"()[^next, ^other] : () -> ()
^other:
  cf.br ^next(%c0 : index)
^next(%i: index):  // expected-fact: (integer-range %i l _) (< l 0)
  return
}

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {
  func.func @narrow(%i: index) {
    // expected-fact: (integer-range %i -2147483648 2147483647)
    return
  }
}

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @launched() kernel {
      %t = gpu.thread_id x  // expected-fact: (integer-range %t 0 31)
      %g = gpu.global_id x  // expected-fact: (integer-range %g 0 127)
      %n = gpu.grid_dim x  // expected-fact: (integer-range %n 4 4)
      gpu.return
    }
    gpu.func @shared() kernel {
      %t = gpu.thread_id x  // expected-fact: (integer-range %t 0 4294967294)
      gpu.return
    }
    gpu.func @unsized() kernel {
      %t = gpu.thread_id x  // expected-fact: (integer-range %t 0 4294967294)
      gpu.return
    }
    gpu.func @known() kernel attributes {known_block_size = array<i32: 8, 2, 1>} {
      %t = gpu.thread_id y  // expected-fact: (integer-range %t 0 1)
      %b = gpu.block_id x upper_bound 10  // expected-fact: (integer-range %b 0 9)
      %n = gpu.grid_dim y upper_bound 10  // expected-fact: (integer-range %n 1 10)
      gpu.return
    }
  }
  func.func @host() {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c32 = arith.constant 32 : index
    gpu.launch_func @kernels::@launched blocks in (%c4, %c1, %c1) threads in (%c32, %c1, %c1)
    gpu.launch_func @kernels::@shared blocks in (%c4, %c1, %c1) threads in (%c32, %c1, %c1)
    "test.export"() {kernel = @kernels::@shared} : () -> ()
    "test.launch"() {kernel = @kernels::@unsized} : () -> ()
    // expected-fact: (integer-range %bx 0 3) (integer-range %sx 32 32)
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
               threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
      %t = gpu.thread_id x  // expected-fact: (integer-range %t 0 31)
      gpu.terminator
    }
    return
  }
}

func.func private @ignores(%x: f32) {
  return
}
func.func private @shows(%x: f32) {
  vector.print %x : f32
  return
}
func.func private @declared(f32)
func.func @what_matters(%out: memref<8xf32>, %f: f32) {
  %m = memref.alloca() : memref<f32>
  %flags = memref.alloca() : memref<i1>
  %indices = memref.alloca() : memref<index>
  %a = memref.load %m[] : memref<f32>
  func.call @ignores(%a) : (f32) -> ()
  "test.use"(%a) : (f32) -> ()
  // expected-error @below {{uninitialized-read}}
  %b = memref.load %m[] : memref<f32>
  func.call @shows(%b) : (f32) -> ()
  // expected-error @below {{uninitialized-read}}
  %c = memref.load %m[] : memref<f32>
  func.call @declared(%c) : (f32) -> ()
  // expected-error @below {{uninitialized-read}}
  %test = memref.load %flags[] : memref<i1>
  scf.if %test {
    vector.print %f : f32
  }
  // expected-error @below {{uninitialized-read}}
  %pick = memref.load %flags[] : memref<i1>
  %picked = arith.select %pick, %f, %f : f32
  // expected-error @below {{uninitialized-read}}
  %i = memref.load %indices[] : memref<index>
  memref.store %f, %out[%i] : memref<8xf32>
  // expected-error @below {{uninitialized-read}}
  %old = memref.atomic_rmw addf %f, %m[] : (f32, memref<f32>) -> f32
  %slot = memref.alloca() : memref<f32>
  %unused = memref.atomic_rmw assign %f, %slot[] : (f32, memref<f32>) -> f32
  %other = memref.alloca() : memref<f32>
  // expected-error @below {{uninitialized-read}}
  %d = memref.load %other[] : memref<f32>
  cf.br ^next(%d : f32)
^next(%e: f32):
  vector.print %e : f32
  return
}

// -----
// A buffer of no elements, as upstream's deallocation passes to its helper.
func.func private @visit(%m: memref<?xindex>, %n: index) {
  affine.for %i = 0 to %n {
    %x = affine.load %m[%i] : memref<?xindex>
    vector.print %x : index
  }
  return
}
func.func @nothing() {
  %c0 = arith.constant 0 : index
  %a = memref.alloca() : memref<0xindex>
  %b = memref.cast %a : memref<0xindex> to memref<?xindex>
  func.call @visit(%b, %c0) : (memref<?xindex>, index) -> ()
  %c = memref.alloca(%c0) : memref<?xindex>
  func.call @visit(%c, %c0) : (memref<?xindex>, index) -> ()
  return
}

// -----
func.func @tags(%source: memref<4xf32>, %i: index) -> f32 {
  %m = memref.alloca() : memref<4xf32, 1>
  %tag = memref.alloca() : memref<1xi32>
  memref.dma_start %source[%i], %m[%i], %i, %tag[%i] : memref<4xf32>, memref<4xf32, 1>, memref<1xi32>
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  %flat = memref.memory_space_cast %m : memref<4xf32, 1> to memref<4xf32>
  %x = memref.load %flat[%i] : memref<4xf32>
  return %x : f32
}

// -----
// A reduction that takes its first element in the place of the accumulator.
func.func @starts_afresh(%x: tensor<8xf32>) -> tensor<f32> {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<f32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%x : tensor<8xf32>) outs(%e : tensor<f32>) {
  ^bb0(%a: f32, %sum: f32):
    %i = linalg.index 0 : index
    %first = arith.cmpi eq, %i, %c0 : index
    %more = arith.addf %a, %sum : f32
    %next = arith.select %first, %a, %more : f32
    linalg.yield %next : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

// -----
func.func @windows(%f: f32, %n: index, %tag: memref<1xi32>) -> tensor<?xf32> {
  %e = tensor.empty(%n) : tensor<?xf32>
  %padded = tensor.pad %e low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<?xf32> to tensor<?xf32>
  %other = tensor.empty(%n) : tensor<?xf32>
  %r = linalg.exp ins(%padded : tensor<?xf32>) outs(%other : tensor<?xf32>) -> tensor<?xf32>
  // expected-error @below {{%e}}
  %wrong = arith.addf %r, %e : tensor<?xf32>
  %unused = memref.alloca() : memref<1xi32>
  memref.dma_wait %unused[%n], %n : memref<1xi32>
  return %wrong : tensor<?xf32>
}

!m = memref<4x4xf32>
func.func @views(%m: !m, %flat: memref<16xf32>, %bytes: memref<64xi8>, %shape: memref<1xindex>, %i: index) {
  %a = memref.cast %m : !m to memref<?x?xf32>  // expected-fact: (views @here %m %a)
  // expected-fact: (views @here %m %b)
  %b = memref.subview %m[0, 0] [2, 4] [1, 1] : !m to memref<2x4xf32, strided<[4, 1]>>
  // expected-fact: (views @here %m %c)
  %c = memref.reinterpret_cast %m to offset: [0], sizes: [16], strides: [1] : !m to memref<16xf32>
  %d = memref.view %bytes[%i][] : memref<64xi8> to !m  // expected-fact: (views @here %bytes %d)
  // expected-fact: (views @here %m %e)
  %e = memref.transpose %m (i, j) -> (j, i) : !m to memref<4x4xf32, strided<[1, 4]>>
  %f = memref.collapse_shape %m [[0, 1]] : !m into memref<16xf32>  // expected-fact: (views @here %m %f)
  // expected-fact: (views @here %flat %g)
  %g = memref.expand_shape %flat [[0, 1]] output_shape [4, 4] : memref<16xf32> into !m
  // expected-fact: (views @here %m %h) (reads @here %shape) (not (reads @here %m))
  %h = memref.reshape %m(%shape) : (!m, memref<1xindex>) -> memref<16xf32>
  // expected-fact: (views @here %m %j) (views @here %flat %k) (not (views _ %m %k))
  %j, %k = memref.distinct_objects %m, %flat : !m, memref<16xf32>
  %l = memref.assume_alignment %m, 16 : !m  // expected-fact: (views @here %m %l)
  // expected-fact: (views @here %flat %base) (not (views _ _ %offset))
  %base, %offset, %size, %stride = memref.extract_strided_metadata %flat
      : memref<16xf32> -> memref<f32>, index, index, index
  // expected-fact: (aliases @here %m %far) (not (views @here _ _))
  %far = memref.memory_space_cast %m : !m to memref<4x4xf32, 1>
  return
}

// -----

!m = memref<4xf32>
memref.global @global : !m
func.func @storage(%i: index) {
  %a = memref.alloc() : !m  // expected-fact: (allocates @here %a)
  %b = memref.alloca() : !m  // expected-fact: (allocates @here %b)
  %g = memref.get_global @global : !m  // expected-fact: (refers-to-storage @here %g) (not (allocates @here _))
  // expected-fact: (allocates @here %r) (same-space @here %a %r) (reads @here %a) (frees @here %a)
  %r = memref.realloc %a : !m to memref<8xf32>
  memref.dealloc %r : memref<8xf32>  // expected-fact: (frees @here %r)
  %size = memref.dim %b, %i : !m  // expected-fact: (inspects @here %b) (not (reads @here _))
  %rank = memref.rank %b : !m  // expected-fact: (inspects @here %b)
  memref.prefetch %b[%i], read, locality<1>, data : !m  // expected-fact: (inspects @here %b)
  // expected-fact: (retains @here %b)
  %address = memref.extract_aligned_pointer_as_index %b : !m -> index
  return
}

// -----

!m = memref<4xf32>
func.func @accesses(%m: !m, %other: !m, %table: memref<4x!m>, %x: f32, %i: index) {
  // expected-fact: (reads @here %m) (not (writes @here _)) (not (refers-to-storage @here _))
  %a = memref.load %m[%i] : !m
  // expected-fact: (reads @here %table) (refers-to-storage @here %b)
  %b = memref.load %table[%i] : memref<4x!m>
  // expected-fact: (writes @here %m) (not (reads @here _)) (not (retains @here _))
  memref.store %x, %m[%i] : !m
  // expected-fact: (writes @here %table) (retains @here %m) (not (retains @here %table))
  memref.store %m, %table[%i] : memref<4x!m>
  memref.copy %m, %other : !m to !m  // expected-fact: (reads @here %m) (writes @here %other)
  // expected-fact: (reads @here %m) (writes @here %m)
  %c = memref.atomic_rmw addf %x, %m[%i] : (f32, !m) -> f32
  // expected-fact: (reads @here %m) (writes @here %m)
  %d = memref.generic_atomic_rmw %m[%i] : !m {
  ^entry(%old: f32):
    memref.atomic_yield %x : f32
  }
  return
}

// -----

func.func @transfer(%from: memref<8xf32>, %to: memref<8xf32, 1>, %tag: memref<1xi32>, %i: index, %n: index) {
  // expected-fact: (reads @here %from) (writes @here %to) (writes @here %tag)
  // expected-fact: (not (writes @here %from)) (not (writes @here %n)) (not (reads @here %to))
  memref.dma_start %from[%i], %to[%i], %n, %tag[%i] : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  // expected-fact: (reads @here %tag) (writes @here %tag)
  memref.dma_wait %tag[%i], %n : memref<1xi32>
  return
}

// -----

func.func @scope(%a: f32, %b: f32) {
  // expected-fact: (chooses @here) (flows @here %a %r) (flows @here %b %s)
  %r, %s = memref.alloca_scope -> (f32, f32) {
    memref.alloca_scope.return %a, %b : f32, f32  // expected-fact: (hands @here 0 %a) (hands @here 1 %b)
  }
  return
}

// -----

func.func @llvm_17(%t: tensor<4xf32>, %m: memref<4xf32>) {
  memref.tensor_store %t, %m : memref<4xf32>  // expected-fact: (reads @here %t) (writes @here %m)
  return
}

// -----

func.func @exchange(%m: memref<f32>, %x: f32) {
  %old = memref.atomic_rmw assign %x, %m[] : (f32, memref<f32>) -> f32  // expected-fact: (loads-value @here %m %old)
  return
}

func.func @generic_exchange(%m: memref<f32>, %x: f32) {
  // expected-fact: (loads-value @here %m %old)
  %old = "memref.atomic_rmw"(%x, %m) <{kind = 3 : i64}> : (f32, memref<f32>) -> f32
  return
}

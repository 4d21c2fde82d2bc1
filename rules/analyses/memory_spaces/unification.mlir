func.func @types(%plain: memref<4xf32>, %far: memref<4xf32, 3>, %encoded: tensor<4xf32, 2>, %x: f32) {
  // expected-fact: (pinned %plain "0") (pinned %far "3") (space %plain "0") (space %far "3")
  // expected-fact: (not (pinned %encoded _)) (space %encoded "0") (not (space %x _))
  return
}

// -----

!t = tensor<4xf32>
func.func @forwards(%c: i1, %x: f32, %i: index) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %joined = arith.select %c, %a, %a : !t
  %view = tensor.cast %joined : !t to !t
  %updated = tensor.insert %x into %view[%i] : !t
  %copy = bufferization.alloc_tensor() copy(%updated) : !t
  %apart = tensor.empty() : !t
  // expected-fact: (space %a "1") (space %joined "1") (space %view "1") (space %updated "1") (space %copy "1")
  // expected-fact: (space %apart "0") (not (space %apart "1")) (not (space %copy "0"))
  // expected-fact: (link _ %view %updated) (link _ %updated %copy)
  return
}

// -----

!t = tensor<4xf32>
func.func @backwards(%c: i1, %x: f32, %i: index, %other: !t) {
  %a = tensor.empty() : !t
  %joined = arith.select %c, %a, %other : !t
  %updated = tensor.insert %x into %joined[%i] : !t
  %copy = bufferization.alloc_tensor() copy(%updated) : !t
  %m = bufferization.to_buffer %copy : !t to memref<4xf32, 2>
  // expected-fact: (space %a "2") (space %other "2") (space %joined "2") (space %copy "2")
  return
}

// -----

// Through a signature, in both directions.
!t = tensor<4xf32>
func.func private @consume(!t)
func.func @produce() -> !t {
  %made = tensor.empty() : !t
  return %made : !t
}
func.func @caller(%p: !t) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  call @consume(%a) : (!t) -> ()
  call @consume(%p) : (!t) -> ()
  %r = call @produce() : () -> !t
  %m = bufferization.to_buffer %r : !t to memref<4xf32, 2>
  // expected-fact: (space %p "1") (space %r "2") (space %made "2")
  // expected-fact: (link _ outcome %r) (in-signature outcome)
  return
}

// -----

// Neither an alias nor two equal pins make a conflict.
!t = tensor<4xf32>
func.func @no_conflict(%c: i1, %m: memref<4xf32, 1>) {
  %far = memref.memory_space_cast %m : memref<4xf32, 1> to memref<4xf32, 2>
  %a = bufferization.alloc_tensor() {memory_space = 1 : ui64} : !t
  %b = bufferization.to_tensor %m : memref<4xf32, 1> to !t
  %r = arith.select %c, %a, %b : !t
  // expected-fact: (space %far "2") (space %r "1")
  // expected-fact: (not (in-conflicting-class %r))
  return
}

// -----

// A space does not spread to the tensor-like and buffer-like types of other dialects.
func.func @opaque_types(%m: memref<4xf32, 1>, %handle: !vendor.handle) {
  %a = bufferization.to_tensor %m : memref<4xf32, 1> to !vendor.tensor
  %b = bufferization.to_buffer %handle : !vendor.handle to memref<4xf32, 2>
  // expected-fact: (not (space %a _)) (not (space %handle _))
  return
}

// -----

// What has no storage is not linked.
!tile = vector<[4]x[4]xf32>
func.func @scalar(%p: f32) -> f32 {
  return %p : f32
}
func.func @no_storage(%c: i1, %x: f32, %tile: !tile, %v: vector<[4]xf32>, %i: index) {
  %joined = arith.select %c, %x, %x : f32
  %called = call @scalar(%x) : (f32) -> f32
  %updated = arm_sme.insert_tile_slice %v, %tile[%i] : vector<[4]xf32> into !tile
  // expected-fact: (not (link _ %x _)) (not (link _ %p _)) (not (link _ _ %called)) (not (link _ _ %updated))
  return
}

// Two names of one tile do not interfere.
!tile = vector<[4]x[4]xf32>
func.func @joins(%c: i1) {
  %a = arm_sme.get_tile : !tile
  %b = arm_sme.get_tile : !tile
  %same = arith.select %c, %a, %a : !tile
  %still = arith.select %c, %a, %same : !tile
  %either = arith.select %c, %a, %b : !tile
  %after = arith.select %c, %either, %either : !tile
  "test.use"(%a, %b, %same, %still, %either, %after) : (!tile, !tile, !tile, !tile, !tile, !tile) -> ()
  // expected-fact: (not (interferes %a %same)) (not (interferes %a %still)) (not (interferes %same %still))
  // expected-fact: (interferes %a %b) (interferes %same %b)
  // expected-fact: (interferes %either %a) (interferes %either %b) (interferes %after %a) (interferes %after %b)
  return
}

// -----

!tile = vector<[4]x[4]xf32>
func.func @loops(%n: index, %p: !tile) {
  %r, %s = scf.for %i = %n to %n step %n iter_args(%kept = %p, %replaced = %p) -> (!tile, !tile) {
    %new = arm_sme.get_tile : !tile
    scf.yield %kept, %new : !tile, !tile
  }
  "test.use"(%p, %r, %s) : (!tile, !tile, !tile) -> ()
  // expected-fact: (not (interferes %p %kept)) (not (interferes %p %r))
  // expected-fact: (interferes %p %replaced) (interferes %p %s)
  return
}

// -----

// A result is the argument that the callee returns, unless the callee may make another.
!q = !gpu.queue
func.func @second(%p: !q, %q: !q) -> !q {
  return %q : !q
}
func.func @nested(%p: !q) -> !q {
  %0 = call @second(%p, %p) : (!q, !q) -> !q
  return %0 : !q
}
func.func private @fresh() -> !q
func.func @maybe(%c: i1, %p: !q) -> !q {
  %0 = call @fresh() : () -> !q
  %1 = arith.select %c, %p, %0 : !q
  return %1 : !q
}
func.func @caller(%c: i1, %a: !q, %b: !q) {
  %r = call @second(%a, %b) : (!q, !q) -> !q  // expected-fact: (queue %r %b) (not (queue %r %a))
  %s = call @nested(%a) : (!q) -> !q  // expected-fact: (queue %s %a) (not (queue %s %b))
  %t = call @maybe(%c, %a) : (i1, !q) -> !q  // expected-fact: (not (queue %t %a))
  %u = call @fresh() : () -> !q
  %v = call @fresh() : () -> !q
  %w = arith.select %c, %u, %u : !q  // expected-fact: (queue %w %u) (not (queue %w %v))
  gpu.destroy_queue %b
  gpu.wait queue %r  // expected-error {{[queue-destroyed]}}
  gpu.wait queue %s
  return
}

// -----

// A buffer is followed through views and aliases, and forwards only.
!m = memref<4xf32>
func.func @buffers(%q: !gpu.queue, %other: !gpu.queue, %host: !m, %c: i1) {
  %d = gpu.alloc () queue %q : !m
  %e = gpu.alloc () queue %other : !m
  %view = memref.cast %d : !m to memref<?xf32>  // expected-fact: (queue %view %q)
  %alias = memref.memory_space_cast %e : !m to memref<4xf32, 1>  // expected-fact: (queue %alias %other)
  %either = arith.select %c, %d, %e : !m  // expected-fact: (not (queue %either _)) (queue %d %q)
  %plain = memref.cast %host : !m to memref<?xf32>  // expected-fact: (not (queue %plain _))
  return
}

// -----

// A cast from what is not followed is a source of its own.
!tile = vector<[4]x[4]xf32>
func.func @casts(%c: i1, %id: i32) {
  %a = arm_sme.get_tile : !tile
  %cast = builtin.unrealized_conversion_cast %id : i32 to !tile
  %same = arith.select %c, %cast, %cast : !tile
  %either = arith.select %c, %a, %cast : !tile
  "test.use"(%a, %cast, %same) : (!tile, !tile, !tile) -> ()
  // expected-fact: (not (interferes %cast %same)) (interferes %either %a) (interferes %either %cast)
  return
}

// -----

// A join of two queues is a queue of its own, and its destruction is certain.
func.func @either_queue(%c: i1, %a: !gpu.queue, %b: !gpu.queue) {
  %q = arith.select %c, %a, %b : !gpu.queue
  gpu.destroy_queue %q
  gpu.wait queue %q  // expected-error {{[queue-destroyed]}}
  return
}

// -----

// Only what an analysis asks for is followed.
!m = memref<4xf32>
func.func @scalar(%x: f32) -> f32 {
  return %x : f32  // expected-fact: (not (flows-to %x _)) (not (from-parameter %x _)) (not (source %x))
}
func.func @unfollowed(%c: i1, %y: f32, %m: !m, %handle: !vendor.handle) {
  gpu.memset %m, %y : !m, f32
  %joined = arith.select %c, %y, %y : f32
  %called = call @scalar(%y) : (f32) -> f32
  %view = bufferization.to_tensor %m : !m to !vendor.tensor
  %alias = builtin.unrealized_conversion_cast %m : !m to i64
  %buffer = bufferization.to_buffer %handle : !vendor.handle to !m
  // expected-fact: (not (flows-to _ %joined)) (not (flows-to _ %view)) (not (flows-to _ %alias))
  // expected-fact: (source %buffer) (source %m) (not (from-parameter %m _))
  return
}

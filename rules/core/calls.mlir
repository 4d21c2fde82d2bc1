func.func @choice(%go: i1, %a: f32, %b: f32, %c: f32, %d: f32, %e: f32) {
  // expected-fact: (region @here 0 then) (yields then 0 %a) (yields then 1 %b) (not (yields then _ %c))
  // expected-fact: (region @here 0 then) (enters @here then) (leaves @here then) (not (continues then _))
  // expected-fact: (region @here 1 else) (enters @here else) (leaves @here else) (not (skips @here))
  // expected-fact: (flows @here %a %r) (flows @here %b %s) (flows @here %c %r) (flows @here %d %s)
  // expected-fact: (not (flows _ %a %s)) (not (flows _ %d %r)) (not (flows _ %e %r))
  %r, %s = scf.if %go -> (f32, f32) {
    scf.yield %a, %b : f32, f32
  } else {
    scf.yield %c, %d : f32, f32
  }
  // expected-fact: (region @here 0 body) (yields body 0 %e) (not (enters @here _)) (not (flows @here _ _))
  %t = "test.unknown"() ({
    gpu.yield %e : f32
  }) : () -> f32
  return
}

// -----

func.func @loop(%n: index) {
  // expected-fact: (region @here 0 body) (enters @here body) (leaves @here body) (continues body body) (skips @here)
  scf.for %i = %n to %n step %n {
  }
  return
}

// -----

!t = tensor<4xi32>
func.func @elementwise(%a: !t, %b: !t, %other: !t, %x: i32) {
  // expected-fact: (prefers @here %a %low) (prefers @here %b %low) (prefers @here %a %high)
  // expected-fact: (reads @here %a) (reads @here %b) (allocates @here %low) (allocates @here %high)
  // expected-fact: (not (reads @here %other)) (not (allocates @here %other))
  %low, %high = arith.mului_extended %a, %b : !t
  // expected-fact: (not (prefers @here _ _)) (not (reads @here _)) (not (allocates @here _))
  %scalar = arith.addi %x, %x : i32
  // expected-fact: (not (prefers @here _ _)) (not (reads @here _)) (not (allocates @here _))
  %unknown = "test.unknown"(%a) : (!t) -> !t
  return
}

// -----

// Only tensors take part, even where the types are not those that upstream allows.
func.func @mixed_operands(%a: tensor<4xf32>, %n: i32) {
  // expected-fact: (prefers @here %a %r) (not (prefers _ %n _)) (not (reads _ %n))
  %r = math.fpowi %a, %n : tensor<4xf32>, i32
  // expected-fact: (not (prefers @here _ _)) (not (allocates @here _))
  %s = arith.fptosi %a : tensor<4xf32> to i32
  return
}

// -----

// An update writes storage, and a tile is none.
func.func @updates(%t: tensor<4xf32>, %x: f32, %i: index, %tile: vector<[4]x[4]xf32>, %v: vector<[4]xf32>) {
  // expected-fact: (writes @here %t) (not (writes _ %r))
  %r = tensor.insert %x into %t[%i] : tensor<4xf32>
  // expected-fact: (not (writes @here _))
  %s = arm_sme.insert_tile_slice %v, %tile[%i] : vector<[4]xf32> into vector<[4]x[4]xf32>
  return
}

// -----

// Arguments, returned values and results are matched by function and by index.
!t = tensor<4xf32>
func.func @swap(%p: !t, %q: !t) -> (!t, !t) {
  return %q, %p : !t, !t  // expected-fact: (space %p "1") (space %q "2")
}
func.func @same(%u: !t) -> !t {
  return %u : !t  // expected-fact: (space %u "3")
}
func.func @caller() {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %c = bufferization.alloc_tensor() {memory_space = 3} : !t
  %r, %s = call @swap(%a, %b) : (!t, !t) -> (!t, !t)  // expected-fact: (space %r "2") (space %s "1")
  %t = call @same(%c) : (!t) -> !t  // expected-fact: (space %t "3")
  return
}

// -----

// A parameter is on a queue parameter only if all the callers are in sight.
!m = memref<4xf32>
func.func private @hidden(%q: !gpu.queue, %d: !m, %x: f32) {
  gpu.memset %d, %x : !m, f32  // expected-fact: (op-queue @here %q)
  return
}
func.func @public(%q: !gpu.queue, %d: !m, %x: f32) {
  gpu.memset %d, %x : !m, f32  // expected-fact: (not (op-queue @here _))
  return
}
// expected-fact: (exposed @here)
func.func private @uncalled(%q: !gpu.queue, %d: !m, %x: f32) {
  gpu.memset %d, %x : !m, f32  // expected-fact: (not (op-queue @here _))
  return
}
func.func private @escapes(%q: !gpu.queue, %d: !m, %x: f32) {
  gpu.memset %d, %x : !m, f32  // expected-fact: (not (op-queue @here _))
  return
}
func.func @caller(%q: !gpu.queue, %x: f32) {
  %d = gpu.alloc () queue %q : !m
  call @hidden(%q, %d, %x) : (!gpu.queue, !m, f32) -> ()
  call @public(%q, %d, %x) : (!gpu.queue, !m, f32) -> ()
  call @escapes(%q, %d, %x) : (!gpu.queue, !m, f32) -> ()
  "test.register"() {callback = @escapes} : () -> ()
  return
}

// -----

// Only a routine can be exposed.
memref.global @table : memref<4xf32>  // expected-fact: (not (exposed @here))
func.func @user() {
  %m = memref.get_global @table : memref<4xf32>
  return
}

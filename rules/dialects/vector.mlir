!m = memref<4xf32>
!v = vector<4xf32>
!mask = vector<4xi1>
func.func @buffers(%m: !m, %v: !v, %mask: !mask, %at: vector<4xindex>, %i: index, %x: f32) {
  %a = vector.type_cast %m : !m to memref<!v>  // expected-fact: (views @here %m %a)
  %b = vector.load %m[%i] : !m, !v  // expected-fact: (reads @here %m) (not (writes @here _))
  %c = vector.maskedload %m[%i], %mask, %v : !m, !mask, !v into !v  // expected-fact: (reads @here %m)
  // expected-fact: (reads @here %m)
  %d = vector.gather %m[%i] [%at], %mask, %v : !m, vector<4xindex>, !mask, !v into !v
  %e = vector.transfer_read %m[%i], %x : !m, !v  // expected-fact: (reads @here %m)
  vector.store %v, %m[%i] : !m, !v  // expected-fact: (writes @here %m) (not (reads @here _))
  vector.maskedstore %m[%i], %mask, %v : !m, !mask, !v  // expected-fact: (writes @here %m)
  // expected-fact: (writes @here %m) (not (updates @here _ _))
  vector.scatter %m[%i] [%at], %mask, %v : !m, vector<4xindex>, !mask, !v
  vector.transfer_write %v, %m[%i] : !v, !m  // expected-fact: (writes @here %m) (not (updates @here _ _))
  return
}

// -----

!t = tensor<4xf32>
!v = vector<4xf32>
!mask = vector<4xi1>
func.func @tensors(%t: !t, %v: !v, %mask: !mask, %at: vector<4xindex>, %i: index) {
  %a = vector.transfer_write %v, %t[%i] : !v, !t  // expected-fact: (updates @here %t %a)
  // expected-fact: (updates @here %t %b)
  %b = vector.scatter %t[%i] [%at], %mask, %v : !t, vector<4xindex>, !mask, !v -> !t
  // expected-fact: (chooses @here) (flows @here %inner %c)
  %c = vector.mask %mask {
    %inner = vector.transfer_write %v, %t[%i] : !v, !t
    vector.yield %inner : !t
  } : !mask -> !t
  return
}

// -----

func.func @llvm_19(%lane: index, %a: f32, %b: f32) {
  // expected-fact: (chooses @here) (skips @here)
  // expected-fact: (flows @here %a %x) (flows @here %b %y) (not (flows _ %a %y)) (not (flows _ %a %lane))
  %r, %s = vector.warp_execute_on_lane_0(%lane)[32] args(%a, %b : f32, f32) -> (f32, f32) {
  ^entry(%x: f32, %y: f32):
    vector.yield %y, %x : f32, f32  // expected-fact: (hands @here 0 %y) (hands @here 1 %x)
  }
  return
}

// -----

func.func @older_moves(%x: f32, %i: i32) {
  %v = vector.splat %x : vector<4xf32>  // expected-fact: (rearranges @here %x %v)
  %y = vector.extractelement %v[%i : i32] : vector<4xf32>  // expected-fact: (rearranges @here %v %y)
  return
}

// eggcrate: disable-file leak
!t = tensor<4xf32>
func.func @destinations(%alone: !t, %twice: !t, %read: !t, %own: !t, %outer: !t, %c: i1, %x: f32,
                        %i: index) -> f32 {
  %y = tensor.extract %alone[%i] : !t
  %a = linalg.fill ins(%x : f32) outs(%alone : !t) -> !t
  // expected-fact: (not (gets-own-storage _ _ %alone)) (not (routed-through-memref %a))
  %b = linalg.fill ins(%x : f32) outs(%twice : !t) -> !t
  // expected-fact: (gets-own-storage %b 1 %twice) (needs-no-contents %b 1)
  %view = tensor.cast %twice : !t to !t
  %inner = tensor.cast %view : !t to !t
  %d = linalg.fill ins(%x : f32) outs(%inner : !t) -> !t  // expected-fact: (gets-own-storage @here 1 _)
  %e = linalg.fill ins(%x : f32) outs(%read : !t) -> !t  // expected-fact: (gets-own-storage @here 1 _)
  %z = tensor.extract %read[%i] : !t
  %f = linalg.abs ins(%own : !t) outs(%own : !t) -> !t  // expected-fact: (gets-own-storage @here 1 _)
  scf.if %c {
    %g = linalg.fill ins(%x : f32) outs(%outer : !t) -> !t  // expected-fact: (gets-own-storage @here 1 _)
  }
  %k = arith.constant dense<1.0> : !t
  %h = linalg.fill ins(%x : f32) outs(%k : !t) -> !t  // expected-fact: (gets-own-storage @here 1 _)
  %blank = tensor.empty() : !t
  %one = tensor.insert %x into %blank[%i] : !t  // expected-fact: (not (gets-own-storage @here _ _))
  %two = tensor.insert %x into %blank[%i] : !t  // expected-fact: (needs-no-contents @here 1)
  %far = bufferization.alloc_tensor() copy(%k) {memory_space = 1} : !t
  %l = linalg.fill ins(%x : f32) outs(%far : !t) -> !t
  %m = linalg.fill ins(%x : f32) outs(%far : !t) -> !t  // expected-fact: (not (gets-own-storage _ _ %far))
  return %z : f32
}

// -----

!t = tensor<4xf32>
!h = tensor<2xf32>
func.func @slices(%whole: !t, %other: !t, %c: i1, %x: f32, %i: index) -> (!t, !t) {
  %s = tensor.extract_slice %whole[%i] [2] [1] : !t to !h
  %f = linalg.fill ins(%x : f32) outs(%s : !h) -> !h  // expected-fact: (not (gets-own-storage @here _ _))
  %l = scf.for %k = %i to %i step %i iter_args(%p = %f) -> !h {
    %w = tensor.insert %x into %p[%k] : !h
    scf.yield %w : !h
  }
  %back = tensor.insert_slice %l into %whole[%i] [2] [1] : !h into !t
  %t = tensor.extract_slice %other[%i] [2] [1] : !t to !h
  %g = linalg.fill ins(%x : f32) outs(%t : !h) -> !h  // expected-fact: (routed-through-memref %g)
  %put = tensor.insert_slice %g into %other[%i] [2] [1] : !h into !t
  %chosen = arith.select %c, %put, %put : !t
  return %back, %chosen : !t, !t
}

// -----

!t = tensor<4xf32>
func.func @choices(%a: !t, %b: !t, %c: i1, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) -> !t {
  %e = tensor.empty() : !t
  %f = linalg.fill ins(%x : f32) outs(%e : !t) -> !t
  // expected-fact: (routed-through-memref %f) (not (gets-own-storage %f _ _))
  %zero = arith.constant 0 : index
  %masked = vector.mask %m { vector.transfer_write %v, %a[%zero] : vector<4xf32>, !t } : vector<4xi1> -> !t
  // expected-fact: (routed-through-memref %masked) (gets-own-storage o 1 %a) (not (needs-no-contents o 1))
  %r = scf.if %c -> !t {
    scf.yield %f : !t
  } else {
    scf.yield %masked : !t
  }
  %copy = bufferization.alloc_tensor() copy(%b) : !t
  %idle = arith.select %c, %b, %copy : !t
  // expected-fact: (gets-own-storage %idle 1 %b) (not (gets-own-storage %idle 2 _))
  return %r : !t
}

// -----

!t = tensor<4xf32>
func.func @insisting(%s: !t, %safe: !t, %read: !t, %a: !t, %b: !t, %m: memref<4xf32>, %c: i1) -> (!t, !t) {
  %1 = bufferization.materialize_in_destination %s in %safe : (!t, !t) -> !t
  %2 = bufferization.materialize_in_destination %s in %read : (!t, !t) -> !t
  %3 = bufferization.materialize_in_destination %s in %a : (!t, !t) -> !t
  %chosen = arith.select %c, %3, %b : !t
  %4 = bufferization.materialize_in_destination %s in %chosen : (!t, !t) -> !t
  %shown = bufferization.to_tensor %m restrict writable : memref<4xf32> to !t
  %5 = bufferization.materialize_in_destination %s in %shown : (!t, !t) -> !t
  // expected-fact: (not (becomes-plain-copy %1)) (becomes-plain-copy %2) (becomes-plain-copy %3)
  // expected-fact: (becomes-plain-copy %4) (may-be-moved %5) (not (becomes-plain-copy %5))
  %6 = linalg.abs ins(%s : !t) outs(%read : !t) -> !t
  %7 = bufferization.materialize_in_destination %s in %6 : (!t, !t) -> !t  // expected-fact: (becomes-plain-copy %7)
  return %read, %shown : !t, !t
}

// -----

!t = tensor<4xf32>
!h = tensor<2xf32>
func.func @plainly_safe(%t: !t, %u: !t, %w: !t, %s: !t, %h: !h, %m: memref<4xf32>, %x: f32, %i: index) -> !h {
  %a = linalg.fill ins(%x : f32) outs(%t : !t) -> !t  // expected-fact: (not (gets-own-storage @here _ _))
  %n = tensor.dim %t, %i : !t  // expected-fact: (needed-once %t)
  %b = bufferization.materialize_in_destination %s in %a : (!t, !t) -> !t
  // expected-fact: (not (becomes-plain-copy %b))
  %lent = bufferization.to_tensor %m restrict : memref<4xf32> to !t
  %c = linalg.fill ins(%x : f32) outs(%lent : !t) -> !t  // expected-fact: (gets-own-storage @here 1 _)
  %e = tensor.empty() : !t
  %first = tensor.cast %e : !t to !t
  %second = tensor.cast %e : !t to !t  // expected-fact: (not (may-be-shared %second))
  %part = tensor.extract_slice %u[%i] [2] [1] : !t to !h
  %filled = linalg.fill ins(%x : f32) outs(%part : !h) -> !h
  // What is put back is needed afterwards, or is no part of the whole.
  %back = tensor.insert_slice %filled into %u[%i] [2] [1] : !h into !t
  // expected-fact: (not (restores %back _))
  %other = tensor.extract_slice %w[%i] [2] [1] : !t to !h
  %y = tensor.extract %other[%i] : !h
  %instead = tensor.insert_slice %h into %w[%i] [2] [1] : !h into !t
  // expected-fact: (not (restores %instead _))
  return %filled : !h
}

// -----

!t = tensor<4xf32>
func.func @left_alone(%t: !t, %s: !t, %read: !t, %dest: !t, %c: i1, %x: f32, %i: index) -> (!t, !t, !t) {
  // Upstream can copy for a write that reads.
  %a = tensor.insert %x into %t[%i] : !t  // expected-fact: (not (routed-through-memref %a))
  %b = tensor.insert %x into %t[%i] : !t  // expected-fact: (not (gets-own-storage _ _ %t))
  %either = arith.select %c, %a, %b : !t
  // expected-fact: (not (gets-own-storage @here _ _))
  %m = bufferization.materialize_in_destination %s in %read : (!t, !t) -> !t
  %far = bufferization.alloc_tensor() copy(%s) {memory_space = 1} : !t
  %idle = arith.select %c, %far, %far : !t  // expected-fact: (not (gets-own-storage @here _ _))
  %e = tensor.empty() : !t
  %g = tensor.empty() : !t
  %blank = arith.select %c, %e, %g : !t  // expected-fact: (not (gets-own-storage @here _ _))
  %shared = bufferization.alloc_tensor() copy(%s) : !t
  %unread = arith.select %c, %shared, %s : !t  // expected-fact: (gets-own-storage @here 1 %shared)
  return %either, %read, %shared : !t, !t, !t
}

// -----

!t = tensor<4xf32>
func.func @handed_back(%first: !t, %outer: tensor<8xf32>, %c: i1, %x: f32, %i: index) -> !t {
  %r = scf.while (%t = %first) : (!t) -> !t {
    %written = tensor.insert %x into %t[%i] : !t
    scf.condition(%c) %written : !t
  } do {
  ^bb0(%passed: !t):
    %part = tensor.extract_slice %outer[0] [4] [1] : tensor<8xf32> to !t
    %next = arith.select %c, %part, %passed : !t
    scf.yield %next : !t  // expected-fact: (gets-own-storage @here 0 %next)
  }
  return %r : !t
}

// -----

func.func @written_without_a_result(%t: tensor<4xf32>, %i: index, %v: vector<4xf32>) {
  %m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>  // expected-fact: (aliasing-use @here 0 %t)
  vector.store %v, %m[%i] : memref<4xf32>, vector<4xf32>
  return
}

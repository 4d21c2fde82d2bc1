// flags: --rules copy_costs.running.facts
// eggcrate: disable-file space-conflict, leak
!t = tensor<4xf32>
func.func @uses(%c: i1, %x: f32, %i: index, %v: vector<4xf32>, %m: vector<4xi1>, %free: !t) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %s = arith.select %c, %a, %b : !t  // expected-fact: (copyable @here %a) (not (copyable @here %c))
  %w = tensor.insert %x into %a[%i] : !t
  %view = tensor.cast %w : !t to !t
  %into = bufferization.materialize_in_destination %b in %view : (!t, !t) -> !t
  // expected-fact: (copyable %into %b) (not (copyable %view _)) (not (copyable %w _))
  %masked = vector.mask %m {
    %inner = vector.transfer_write %v, %b[%i] : vector<4xf32>, !t
    vector.yield %inner : !t
  } : vector<4xi1> -> !t
  %any = tensor.cast %b : !t to tensor<*xf32>
  %back = tensor.cast %any : tensor<*xf32> to !t
  // expected-fact: (not (copyable _ %inner)) (not (copyable _ %any))
  // expected-fact: (in-class %a n) (in-class %back n) (not (in-class %free n))
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %i, %gy = %i, %gz = %i)
             threads(%tx, %ty, %tz) in (%sx = %i, %sy = %i, %sz = %i) {
    gpu.terminator  // expected-fact: (in-block @here b) (stops-hoisting b)
  }
  "my.region"() ({
    "my.end"() : () -> ()  // expected-fact: (in-block @here b) (stops-hoisting b)
  }) : () -> ()
  bufferization.dealloc_tensor %b : !t  // expected-fact: (unhoistable %b) (not (unhoistable %a))
  return
}

// -----

// eggcrate: disable-file space-conflict
!open = tensor<?xi16>
func.func private @round(%r: !open) {
  call @round(%r) : (!open) -> ()
  %x = bufferization.to_buffer %r read_only : !open to memref<?xi16, 1>
  %y = bufferization.to_buffer %r read_only : !open to memref<?xi16, 2>
  return  // expected-fact: (copy-bytes %r 128.0)
}
func.func @sizes(%c: i1, %n: index) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : tensor<1000xi16>
  %b = bufferization.alloc_tensor(%n) {memory_space = 2} : !open
  %cast = tensor.cast %a : tensor<1000xi16> to !open
  %part = tensor.extract_slice %a[0] [%n] [1] : tensor<1000xi16> to !open
  %s = arith.select %c, %cast, %b : !open
  // expected-fact: (copy-bytes %a 2000.0) (copy-bytes %b 128.0) (copy-bytes %cast 2000.0)
  // expected-fact: (copy-bytes %part 128.0) (copy-bytes %s 2000.0)
  return
}

// -----

// eggcrate: disable-file space-conflict
!t = tensor<4xf32>
func.func private @g()
func.func @ways(%c: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  cf.cond_br %c, ^next(%a : !t), ^next(%b : !t)  // expected-fact: (edge-frequency @here 1 0.5)
^next(%p: !t):
  cf.cond_br %c weights([3, 1]), ^loop(%a : !t), ^loop(%p : !t)  // expected-fact: (edge-frequency @here 1 0.25)
^loop(%q: !t):
  call @g() : () -> ()  // expected-fact: (call-frequency @here _ _ 32.0)
  cf.cond_br %c, ^loop(%q : !t), ^end(%q : !t)
  // expected-fact: (forwards o %q _) (edge-frequency o 0 32.0) (edge-frequency o 1 1.0)
^end(%r: !t):
  return
}

// -----

!t = tensor<4xf32>
func.func @a_kernel_keeps_its_copies(%n: index, %c: i1, %x: f32) {
  %near = bufferization.alloc_tensor() {memory_space = 1} : !t
  %far = bufferization.alloc_tensor() {memory_space = 2} : !t
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %written = tensor.insert %x into %near[%n] : !t  // expected-fact: (copyable @here %near)
    %either = arith.select %c, %written, %far : !t  // expected-fact: (in-block @here b) (stops-hoisting b)
    gpu.terminator
  }
  return
}

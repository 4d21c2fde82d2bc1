!m = memref<4xf32>

func.func @local(%x: f32, %i: index) -> !m {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  // expected-fact: (local-view %v %a) (local-access @here %a "name")
  %v = memref.cast %a : !m to memref<?xf32>
  // expected-fact: (local-access @here %a "name")
  %n = memref.dim %v, %i : memref<?xf32>
  // expected-fact: (local-access @here %a "write")
  scf.for %j = %i to %n step %n {
    memref.store %x, %v[%j] : memref<?xf32>
  }
  // expected-fact: (local-access @here %a "read") (local-access @here %b "write")
  memref.copy %a, %b : !m to !m
  memref.dealloc %a : !m  // expected-fact: (ends-local %a @here)
  return %b : !m  // expected-fact: (ends-local %b @here)
}

func.func @unknown_user() {
  %a = memref.alloc() : !m  // expected-fact: (not (ends-local %a _))
  "test.keeps"(%a) : (!m) -> ()
  memref.dealloc %a : !m
  return
}

func.func @as_a_tensor() {
  %a = memref.alloc() : !m  // expected-fact: (not (ends-local %a _))
  %t = bufferization.to_tensor %a : !m to tensor<4xf32>
  memref.dealloc %a : !m
  return
}

func.func @in_a_task(%x: f32, %i: index) {
  %a = memref.alloc() : !m  // expected-fact: (not (ends-local %a _))
  %done = async.execute {
    memref.store %x, %a[%i] : !m
    async.yield
  }
  async.await %done : !async.token
  memref.dealloc %a : !m
  return
}

func.func @freed_twice() {
  %a = memref.alloc() : !m  // expected-fact: (not (ends-local %a _))
  memref.dealloc %a : !m
  memref.dealloc %a : !m  // expected-error {{freed}}
  return
}

func.func @used_too_late(%x: f32, %i: index) {
  %a = memref.alloc() : !m  // expected-fact: (not (ends-local %a _))
  memref.dealloc %a : !m
  memref.store %x, %a[%i] : !m  // expected-error {{used after}}
  return
}

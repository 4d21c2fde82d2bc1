// flags: --insert-deallocs
!m = memref<4xf32>
!t = !gpu.async.token

// CHECK-LABEL: @on_its_queue
// CHECK: %read = gpu.memcpy
// CHECK-NEXT: gpu.dealloc async [%read] %d queue %q
func.func @on_its_queue(%p: !m, %x: f32) {
  %q = gpu.create_queue
  %d, %made = gpu.alloc async () queue %q : !m
  %set = gpu.memset async [%made] %d, %x : !m, f32
  %read = gpu.memcpy async [%set] %p, %d : !m, !m
  gpu.wait [%read]
  gpu.destroy_queue %q
  return
}

// CHECK-LABEL: @outlives_its_queue
// CHECK: gpu.dealloc async [%read] %d :
func.func @outlives_its_queue(%p: !m) {
  %q = gpu.create_queue
  %other = gpu.create_queue
  %d = gpu.alloc () queue %q : !m
  gpu.destroy_queue %q
  %read = gpu.memcpy async %p, %d queue %other : !m, !m
  gpu.destroy_queue %other
  return
}

// CHECK-LABEL: @after_the_wait_that_is_there
// CHECK: gpu.memset
// CHECK-NEXT: gpu.wait [%later]
// CHECK-NEXT: memref.dealloc %h
// CHECK-NEXT: return
func.func @after_the_wait_that_is_there(%d: !m, %x: f32) {
  %h = memref.alloc() : !m
  %up = gpu.memcpy async %d, %h : !m, !m
  %later = gpu.memset async [%up] %d, %x : !m, f32
  gpu.wait [%later]
  return
}

// CHECK-LABEL: @carried_out
// CHECK-NOT: gpu.wait [
// CHECK: %r = scf.if
// CHECK: scf.yield %s
// CHECK-NEXT: }
// CHECK-NEXT: gpu.wait [%r]
// CHECK-NEXT: memref.dealloc %h
func.func @carried_out(%c: i1, %n: index, %d: !m, %s: !t) {
  %h = memref.alloc() : !m
  %r = scf.if %c -> !t {
    %last = scf.for %i = %n to %n step %n iter_args(%t = %s) -> !t {
      %up = gpu.memcpy async [%t] %d, %h : !m, !m
      scf.yield %up : !t
    }
    scf.yield %last : !t
  } else {
    scf.yield %s : !t
  }
  return
}

// CHECK-LABEL: @left_behind
// CHECK: %up = gpu.memcpy
// CHECK-NEXT: gpu.wait [%up]
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %h
func.func @left_behind(%c: i1, %d: !m) {
  %h = memref.alloc() : !m
  scf.if %c {
    %up = gpu.memcpy async %d, %h : !m, !m
  }
  return
}

// CHECK-LABEL: @in_later_blocks
// CHECK: ^used:
// CHECK: gpu.wait [%up]
// CHECK-NEXT: memref.dealloc %h
// CHECK: gpu.wait [%up]
// CHECK-NEXT: memref.dealloc %h
func.func @in_later_blocks(%c: i1, %d: !m, %i: index) {
  %h = memref.alloc() : !m
  %up = gpu.memcpy async %d, %h : !m, !m
  cf.cond_br %c, ^used, ^done
^used:
  %x = memref.load %h[%i] : !m
  cf.br ^done
^done:
  return
}

// CHECK-LABEL: @in_a_group
// CHECK-NOT: async.await %
// CHECK: async.await_all
// CHECK-NEXT: memref.dealloc %a
func.func @in_a_group(%n: index) {
  %a = memref.alloc() : !m
  %group = async.create_group %n : !async.group
  scf.for %i = %n to %n step %n {
    %task = async.execute {
      %x = memref.load %a[%i] : !m
      async.yield
    }
    %rank = async.add_to_group %task, %group : !async.token
  }
  %last = async.execute {
    %x = memref.load %a[%n] : !m
    async.yield
  }
  %rank = async.add_to_group %last, %group : !async.token
  async.await_all %group
  return
}

// CHECK-LABEL: @registered
// CHECK: gpu.host_unregister %one
// CHECK-NEXT: memref.dealloc %a
// CHECK: gpu.host_unregister %other
// CHECK-NEXT: memref.dealloc %b
func.func @registered() {
  %a = memref.alloc() : !m
  %one = memref.cast %a : !m to memref<*xf32>
  gpu.host_register %one : memref<*xf32>
  %b = memref.alloc() : !m
  %other = memref.cast %b : !m to memref<*xf32>
  gpu.host_register %other : memref<*xf32>
  gpu.host_unregister %other : memref<*xf32>
  return
}

// CHECK-LABEL: @registered_and_handed_on
// CHECK: gpu.host_unregister
// CHECK-NEXT: memref.dealloc %r
func.func private @pinned() -> !m {
  %a = memref.alloc() : !m
  %any = memref.cast %a : !m to memref<*xf32>
  gpu.host_register %any : memref<*xf32>
  return %a : !m
}
func.func @registered_and_handed_on() {
  %r = call @pinned() : () -> !m
  return
}

// CHECK-LABEL: @in_a_future
// CHECK: %payload = async.await %future
// CHECK-NEXT: memref.dealloc %payload
func.func @in_a_future() {
  %done, %future = async.execute -> !async.value<!m> {
    %a = memref.alloc() : !m
    async.yield %a : !m
  }
  return
}

// -----

!m = memref<4xf32>
!t = !gpu.async.token

// CHECK-LABEL: @with_token
// CHECK-NOT: gpu.wait [
func.func private @with_token(%d: !m, %h: !m) -> !t {
  %up = gpu.memcpy async %d, %h : !m, !m
  %later = gpu.wait async [%up]
  return %later : !t
}
// CHECK-LABEL: @without_token
// CHECK: gpu.wait [%up]
func.func private @without_token(%c: i1, %d: !m, %h: !m, %other: !m) {
  %r = arith.select %c, %h, %other : !m
  %up = gpu.memcpy async %d, %r : !m, !m
  return
}
// CHECK-LABEL: @still_filling
// CHECK: gpu.wait [%made]
func.func private @still_filling() -> !m {
  %d, %made = gpu.alloc async () : !m
  return %d : !m
}
// CHECK-LABEL: @caller
// CHECK: gpu.wait [%t]
// CHECK-NEXT: memref.dealloc %a
func.func @caller(%c: i1, %d: !m, %e: !m, %other: !m) {
  %a = memref.alloc() : !m
  %t = call @with_token(%d, %a) : (!m, !m) -> !t
  %b = memref.alloc() : !m
  call @without_token(%c, %e, %b, %other) : (i1, !m, !m, !m) -> ()
  %r = call @still_filling() : () -> !m
  return
}

// -----

// No operation here signals, and yet the calls leave work running.
!m = memref<4xf32>
func.func private @start(!m) -> !async.token
async.func @first(%p: !m, %i: index, %ready: !async.token) -> !async.value<f32> {
  async.await %ready : !async.token
  %x = memref.load %p[%i] : !m
  return %x : f32
}

// CHECK-LABEL: @calls_that_go_on
// CHECK: async.await %started
// CHECK-NEXT: memref.dealloc %a
// CHECK: async.await %future
// CHECK-NEXT: memref.dealloc %b
func.func @calls_that_go_on(%i: index, %ready: !async.token) {
  %a = memref.alloc() : !m
  %started = call @start(%a) : (!m) -> !async.token
  async.await %started : !async.token
  %b = memref.alloc() : !m
  %future = async.call @first(%b, %i, %ready) : (!m, index, !async.token) -> !async.value<f32>
  %x = async.await %future : !async.value<f32>
  return
}

// CHECK-LABEL: @freed_in_a_task
// CHECK: } else {
// CHECK-NEXT: memref.dealloc %a
// CHECK: async.await
// CHECK-NEXT: return
func.func @freed_in_a_task(%c: i1) {
  %a = memref.alloc() : !m
  %done = async.execute {
    scf.if %c { memref.dealloc %a : !m }
    async.yield
  }
  async.await %done : !async.token
  return
}

// -----

// A pipelined loop awaits each token in the next iteration, and the last one after it.
// CHECK-LABEL: @pipelined
// CHECK: scf.for
// CHECK-NEXT: async.await %running
// CHECK-NOT: async.await
// CHECK: async.await %last
// CHECK-NEXT: memref.dealloc %a
func.func @pipelined(%n: index, %x: f32) {
  %a = memref.alloc() : memref<f32>
  %first = async.execute {
    memref.store %x, %a[] : memref<f32>
    async.yield
  }
  %last = scf.for %i = %n to %n step %n iter_args(%running = %first) -> !async.token {
    async.await %running : !async.token
    %next = async.execute {
      memref.store %x, %a[] : memref<f32>
      async.yield
    }
    scf.yield %next : !async.token
  }
  async.await %last : !async.token
  return
}

// flags: --memory-limit 1=4096 --rules gaps.legality.facts --disable leak,uninitialized-read
func.func private @start(memref<4xi8, 1>) -> !async.token
func.func private @consume(%buffer: memref<4xi8, 1>) {
  memref.dealloc %buffer : memref<4xi8, 1>
  return
}
func.func private @spawn(%buffer: memref<4xi8, 1>) {
  %done = async.execute { async.yield }
  return
}
func.func @whole(%p: i1, %i: index, %x: i8, %far: memref<4xi8>, %tag: memref<1xi32>) {
  %joined = memref.alloc() : memref<4xi8, 1>
  %other = memref.alloc() : memref<4xi8, 1>
  %either = arith.select %p, %joined, %other : memref<4xi8, 1>
  // expected-fact: (stays-whole %joined)
  %moving = memref.alloc() : memref<4xi8, 1>
  memref.dma_start %far[%i], %moving[%i], %i, %tag[%i] : memref<4xi8>, memref<4xi8, 1>, memref<1xi32>
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  // expected-fact: (stays-whole %moving)
  %work = memref.alloc() : memref<4xi8, 1>
  gpu.memset %work, %x : memref<4xi8, 1>, i8
  // expected-fact: (stays-whole %work)
  %registered = memref.alloc() : memref<4xi8, 1>
  %any = memref.cast %registered : memref<4xi8, 1> to memref<*xi8, 1>
  gpu.host_register %any : memref<*xi8, 1>
  // expected-fact: (stays-whole %registered)
  %consumed = memref.alloc() : memref<4xi8, 1>
  call @consume(%consumed) : (memref<4xi8, 1>) -> ()
  // expected-fact: (stays-whole %consumed)
  %lent = memref.alloc() : memref<4xi8, 1>
  call @spawn(%lent) : (memref<4xi8, 1>) -> ()
  // expected-fact: (stays-whole %lent)
  %started = memref.alloc() : memref<4xi8, 1>
  %token = call @start(%started) : (memref<4xi8, 1>) -> !async.token
  // expected-fact: (stays-whole %started)
  %lowered = memref.alloc() : memref<4xi8, 1>
  %address = "test.address"(%lowered) : (memref<4xi8, 1>) -> !llvm.ptr
  // expected-fact: (not (parkable %lowered))
  %task = memref.alloc() : memref<4xi8, 1>
  %done = async.execute {
    memref.store %x, %task[%i] : memref<4xi8, 1>
    async.yield
  }
  // expected-fact: (stays-whole %task)
  return
}

// -----
func.func @no_copy_will_do(%n: index) {
  %cast = memref.alloc() : memref<4xi8, 1>
  %other = memref.memory_space_cast %cast : memref<4xi8, 1> to memref<4xi8, 2>
  // expected-fact: (not (movable %cast))
  %around = memref.alloc() : memref<4xi8, 1>
  "test.with"(%around) ({
    %x = memref.load %around[%n] : memref<4xi8, 1>
  }) : (memref<4xi8, 1>) -> ()
  // expected-fact: (not (movable %around))
  return
}

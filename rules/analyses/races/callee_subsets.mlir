!m = memref<256xf32>

func.func private @between(%m: !m, %from: index, %to: index, %x: f32) {
  %c1 = arith.constant 1 : index
  scf.for %i = %from to %to step %c1 {
    memref.store %x, %m[%i] : !m
  }
  return
}

func.func private @chunk(%m: !m, %offset: index, %size: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %j = %c0 to %size step %c1 {
    %i = arith.addi %offset, %j : index
    memref.store %x, %m[%i] : !m
  }
  return
}

func.func private @slice(%m: !m, %offset: index, %x: f32) {
  %c64 = arith.constant 64 : index
  call @chunk(%m, %offset, %c64, %x) : (!m, index, index, f32) -> ()
  return
}

func.func private @again(%m: !m, %i: index, %x: f32) {
  %c1 = arith.constant 1 : index
  memref.store %x, %m[%i] : !m
  %next = arith.addi %i, %c1 : index
  call @again(%m, %next, %x) : (!m, index, f32) -> ()
  return
}

func.func @apart(%m: !m, %x: f32, %u: index) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %a = async.execute {
    func.call @between(%m, %c64, %c128, %x) : (!m, index, index, f32) -> ()
    async.yield
  }
  %b = async.execute {
    func.call @slice(%m, %c128, %x) : (!m, index, f32) -> ()
    async.yield
  }
  %small = arith.remui %u, %c64 : index
  memref.store %x, %m[%small] : !m
  memref.store %x, %m[%c128] : !m  // expected-warning {{async-race}}
  call @again(%m, %c0, %x) : (!m, index, f32) -> ()  // expected-warning {{async-race}}
  async.await %a : !async.token
  async.await %b : !async.token
  return
}

func.func @front_and_back(%m: !m, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %a = async.execute {
    func.call @chunk(%m, %c0, %n, %x) : (!m, index, index, f32) -> ()
    async.yield
  }
  call @slice(%m, %n, %x) : (!m, index, f32) -> ()
  async.await %a : !async.token
  return
}

func.func @chunks(%m: !m, %other: !m {llvm.noalias}, %x: f32, %n: index, %size: index) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %group = async.create_group %n : !async.group
  scf.for %i = %c0 to %n step %size {
    %t = async.execute {
      func.call @chunk(%m, %i, %size, %x) : (!m, index, index, f32) -> ()
      async.yield
    }
    %k = async.add_to_group %t, %group : !async.token
  }
  scf.for %i = %c0 to %n step %c32 {
    %t = async.execute {
      func.call @slice(%other, %i, %x) : (!m, index, f32) -> ()  // expected-warning {{async-race}}
      async.yield
    }
    %k = async.add_to_group %t, %group : !async.token
  }
  async.await_all %group
  return
}

func.func private @start(%m: !m, %i: index, %x: f32) -> !async.token {
  %part = memref.subview %m[%i] [8] [1] : !m to memref<8xf32, strided<[1], offset: ?>>
  %t = async.execute {
    linalg.fill ins(%x : f32) outs(%part : memref<8xf32, strided<[1], offset: ?>>)
    async.yield
  }
  return %t : !async.token
}

func.func @started(%m: !m, %x: f32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %a = call @start(%m, %c0, %x) : (!m, index, f32) -> !async.token
  %b = call @start(%m, %c8, %x) : (!m, index, f32) -> !async.token
  memref.store %x, %m[%c0] : !m  // expected-warning {{async-race}}
  async.await %a : !async.token
  async.await %b : !async.token
  return
}

memref.global @table : !m

func.func private @both(%m: !m, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %g = memref.get_global @table : !m
  memref.store %x, %m[%c0] : !m
  memref.store %x, %g[%c1] : !m
  return
}

// The callee also reaches its argument as a global.
func.func @by_name(%x: f32) {
  %c1 = arith.constant 1 : index
  %g = memref.get_global @table : !m
  %a = async.execute {
    func.call @both(%g, %x) : (!m, f32) -> ()
    async.yield
  }
  memref.store %x, %g[%c1] : !m  // expected-warning {{async-race}}
  async.await %a : !async.token
  return
}

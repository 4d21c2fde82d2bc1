// flags: --disable leak
func.func private @use(memref<4xf32>)
func.func private @start(memref<4xf32>) -> !async.token
func.func private @start_two(memref<4xf32>) -> (!async.token, !async.token)
func.func private @forget(%m: memref<4xf32>) {
  %t = async.execute {
    func.call @use(%m) : (memref<4xf32>) -> ()
    async.yield
  }
  return
}

func.func @tasks(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %first = async.execute {
    %either = arith.select %c, %a, %b : memref<4xf32>
    func.call @use(%either) : (memref<4xf32>) -> ()
    async.yield
  }
  %second, %future = async.execute [%first] -> !async.value<i1> {
    async.yield %c : i1
  }
  // expected-fact: (position @here _ q) (buffer-life %a _ q) (buffer-life %b _ q)
  %done = async.await %future : !async.value<i1>
  %called = memref.alloc() : memref<4xf32>
  %t = call @start(%called) : (memref<4xf32>) -> !async.token
  // expected-fact: (position @here _ q) (buffer-life %called _ q)
  async.await %t : !async.token
  %half = memref.alloc() : memref<4xf32>
  %u:2 = call @start_two(%half) : (memref<4xf32>) -> (!async.token, !async.token)
  async.await %u#0 : !async.token
  // expected-fact: (lost-at %half "running")
  %forgotten = memref.alloc() : memref<4xf32>
  call @forget(%forgotten) : (memref<4xf32>) -> ()
  // expected-fact: (lost-at %forgotten "running")
  return
}

func.func @groups(%n: index) {
  %outer = memref.alloc() : memref<4xf32>
  %group = async.create_group %n : !async.group
  affine.for %i = 0 to %n {
    %inner = memref.alloc() : memref<4xf32>
    %t = async.execute {
      memref.copy %outer, %inner : memref<4xf32> to memref<4xf32>
      async.yield
    }
    %rank = async.add_to_group %t, %group : !async.token
  }
  // expected-fact: (position @here _ q) (buffer-life %outer _ q) (lost-at %inner "running")
  async.await_all %group
  return
}

func.func @awaited_out_of_sight(%c: i1, %x: f32) {
  %a = memref.alloc() : memref<4xf32>
  %t = gpu.memset async %a, %x : memref<4xf32>, f32
  scf.execute_region {
    gpu.wait [%t]
    scf.yield
  }
  // expected-fact: (position @here p _) (buffer-life %a _ p)
  memref.dealloc %a : memref<4xf32>
  return
}

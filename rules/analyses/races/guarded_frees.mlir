// flags: --disable use-after-free,double-free
func.func @borrowed(%x: i32, %go: i1) {
  %flag = arith.constant false
  %true = arith.constant true
  %a = gpu.alloc () : memref<4xi32>
  %t = gpu.memset async %a, %x : memref<4xi32>, i32
  %r = scf.while (%m = %a, %owns = %flag) : (memref<4xi32>, i1) -> memref<4xi32> {
    scf.if %owns {
      gpu.dealloc %m : memref<4xi32>
    }
    %b = gpu.alloc () : memref<4xi32>
    scf.condition(%go) %b : memref<4xi32>
  } do {
  ^bb0(%p: memref<4xi32>):
    scf.yield %p, %true : memref<4xi32>, i1
  }
  gpu.wait [%t]
  return
}

// -----

func.func @owned(%x: i32, %go: i1) {
  %flag = arith.constant true
  %true = arith.constant true
  %a = gpu.alloc () : memref<4xi32>
  %t = gpu.memset async %a, %x : memref<4xi32>, i32
  %r = scf.while (%m = %a, %owns = %flag) : (memref<4xi32>, i1) -> memref<4xi32> {
    scf.if %owns {
      // expected-warning @below {{async-race}}
      gpu.dealloc %m : memref<4xi32>
    }
    %b = gpu.alloc () : memref<4xi32>
    scf.condition(%go) %b : memref<4xi32>
  } do {
  ^bb0(%p: memref<4xi32>):
    scf.yield %p, %true : memref<4xi32>, i1
  }
  gpu.wait [%t]
  return
}

// -----

func.func @owned_later(%x: i32, %go: i1) {
  %flag = arith.constant false
  %true = arith.constant true
  %a = gpu.alloc () : memref<4xi32>
  %t = gpu.memset async %a, %x : memref<4xi32>, i32
  %r = scf.while (%m = %a, %owns = %flag) : (memref<4xi32>, i1) -> memref<4xi32> {
    scf.if %owns {
      // expected-warning @below {{async-race}}
      gpu.dealloc %m : memref<4xi32>
    }
    %b = gpu.alloc () : memref<4xi32>
    scf.condition(%go) %b : memref<4xi32>
  } do {
  ^bb0(%p: memref<4xi32>):
    scf.yield %a, %true : memref<4xi32>, i1
  }
  gpu.wait [%t]
  return
}

// -----

func.func @parameter(%x: i32, %go: i1, %a: memref<4xi32>) {
  %flag = arith.constant true
  %true = arith.constant true
  %t = gpu.memset async %a, %x : memref<4xi32>, i32
  %r = scf.while (%m = %a, %owns = %flag) : (memref<4xi32>, i1) -> memref<4xi32> {
    scf.if %owns {
      // expected-warning @below {{async-race}}
      gpu.dealloc %m : memref<4xi32>
    }
    %b = gpu.alloc () : memref<4xi32>
    scf.condition(%go) %b : memref<4xi32>
  } do {
  ^bb0(%p: memref<4xi32>):
    scf.yield %p, %true : memref<4xi32>, i1
  }
  gpu.wait [%t]
  return
}

// -----

// Nothing is assumed of storage that the function has not allocated.
func.func @borrowed_parameter(%x: i32, %go: i1, %a: memref<4xi32>) {
  %flag = arith.constant false
  %true = arith.constant true
  %t = gpu.memset async %a, %x : memref<4xi32>, i32
  %r = scf.while (%m = %a, %owns = %flag) : (memref<4xi32>, i1) -> memref<4xi32> {
    scf.if %owns {
      // expected-warning @below {{async-race}}
      gpu.dealloc %m : memref<4xi32>
    }
    %b = gpu.alloc () : memref<4xi32>
    scf.condition(%go) %b : memref<4xi32>
  } do {
  ^bb0(%p: memref<4xi32>):
    scf.yield %p, %true : memref<4xi32>, i1
  }
  gpu.wait [%t]
  return
}

func.func private @fills(memref<8xf32>)

func.func @f(%m: memref<8xf32>, %n: memref<8xf32>, %f: f32, %i: index) -> f32 {
  %t = bufferization.to_tensor %m : memref<8xf32> to tensor<8xf32>
  %u = bufferization.to_tensor %n : memref<8xf32> to tensor<8xf32>
  %s = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %x = tensor.extract %u[%i] : tensor<8xf32>
  // expected-fact: (snapshot %t @here)
  memref.store %f, %m[%i] : memref<8xf32>
  // expected-fact: (snapshot %t @here)
  call @fills(%m) : (memref<8xf32>) -> ()
  // expected-fact: (snapshot %t @here)
  memref.dealloc %m : memref<8xf32>
  // expected-fact: (not (snapshot %u _))
  memref.store %f, %n[%i] : memref<8xf32>
  %y = tensor.extract %s[%i] : tensor<4xf32>
  return %y : f32
}

memref.global "private" @state : memref<8xf32>

func.func private @reset(%f: f32) {
  %m = memref.get_global @state : memref<8xf32>
  linalg.fill ins(%f : f32) outs(%m : memref<8xf32>)
  return
}

func.func private @current() -> tensor<8xf32> {
  %m = memref.get_global @state : memref<8xf32>
  // expected-fact: (snapshot %state _)
  %state = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  return %state : tensor<8xf32>
}

func.func private @view(%m: memref<8xf32>) -> tensor<8xf32> {
  // expected-fact: (snapshot %view _)
  %view = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  return %view : tensor<8xf32>
}

func.func @across_calls(%m: memref<8xf32>, %f: f32) -> (tensor<8xf32>, tensor<8xf32>) {
  %old = call @current() : () -> tensor<8xf32>
  call @reset(%f) : (f32) -> ()
  %seen = call @view(%m) : (memref<8xf32>) -> tensor<8xf32>
  linalg.fill ins(%f : f32) outs(%m : memref<8xf32>)
  return %old, %seen : tensor<8xf32>, tensor<8xf32>
}

func.func private @both(tensor<8xf32>, memref<8xf32>)

func.func @in_one_operation(%m: memref<8xf32> {llvm.noalias}, %n: memref<8xf32>) {
  %t = bufferization.to_tensor %m : memref<8xf32> to tensor<8xf32>
  // expected-fact: (not (snapshot _ @here))
  call @both(%t, %n) : (tensor<8xf32>, memref<8xf32>) -> ()
  // expected-fact: (snapshot %t @here)
  call @both(%t, %m) : (tensor<8xf32>, memref<8xf32>) -> ()
  return
}

func.func @on_the_stack(%m: memref<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  // expected-fact: (snapshot %inner @here)
  %r = memref.alloca_scope -> tensor<8xf32> {
    %a = memref.alloca() : memref<8xf32>
    %inner = bufferization.to_tensor %a : memref<8xf32> to tensor<8xf32>
    memref.alloca_scope.return %inner : tensor<8xf32>
  }
  %b = memref.alloca() : memref<8xf32>
  %own = bufferization.to_tensor %b : memref<8xf32> to tensor<8xf32>
  %given = bufferization.to_tensor %m : memref<8xf32> to tensor<8xf32>
  // expected-fact: (snapshot %own @here)
  // expected-fact: (not (snapshot %given _))
  return %own, %given : tensor<8xf32>, tensor<8xf32>
}

func.func private @looks(%m: memref<8xf32>) {
  return
}

func.func private @scribbles(%f: f32) -> memref<8xf32> {
  %m = memref.alloc() : memref<8xf32>
  linalg.fill ins(%f : f32) outs(%m : memref<8xf32>)
  return %m : memref<8xf32>
}

func.func @nothing_changes_in_time(%m: memref<8xf32>, %n: memref<8xf32> {llvm.noalias}, %f: f32,
    %i: index) -> f32 {
  memref.store %f, %m[%i] : memref<8xf32>
  %a = memref.alloca() : memref<8xf32>
  // expected-fact: (not (snapshot %t _))
  %t = bufferization.to_tensor %m : memref<8xf32> to tensor<8xf32>
  // expected-fact: (not (snapshot %stacked _))
  %stacked = bufferization.to_tensor %a : memref<8xf32> to tensor<8xf32>
  // expected-fact: (not (snapshot %given _))
  %given = bufferization.to_tensor %n restrict writable : memref<8xf32> to tensor<8xf32>
  call @looks(%m) : (memref<8xf32>) -> ()
  %other = call @scribbles(%f) : (f32) -> memref<8xf32>
  %sum = arith.addf %t, %given : tensor<8xf32>
  memref.store %f, %n[%i] : memref<8xf32>
  %twice = arith.addf %t, %t : tensor<8xf32>
  %x = tensor.extract %stacked[%i] : tensor<8xf32>
  return %x : f32
}

func.func @through_two_views(%m: memref<8xf32>, %f: f32, %i: index) -> tensor<8xf32> {
  %t = bufferization.to_tensor %m : memref<8xf32> to tensor<8xf32>
  %open = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %closed = tensor.cast %open : tensor<?xf32> to tensor<8xf32>
  // expected-fact: (snapshot %t @here)
  memref.store %f, %m[%i] : memref<8xf32>
  return %closed : tensor<8xf32>
}

// -----

memref.global @open : memref<8xf32>
memref.global constant @fixed : memref<8xf32> = dense<1.0>
func.func private @elsewhere()
func.func private @printMemrefF32(memref<*xf32>)
func.func private @indirectly() {
  call @elsewhere() : () -> ()
  return
}
func.func private @global() -> memref<8xf32> {
  %g = memref.get_global @open : memref<8xf32>
  return %g : memref<8xf32>
}

// Callers in other files may pass one buffer twice, also by way of a private function.
func.func private @inner(%m: memref<8xf32>, %n: memref<8xf32>, %f: f32) -> tensor<8xf32> {
  %t = bufferization.to_tensor %m : memref<8xf32> to tensor<8xf32>
  // expected-fact: (snapshot %t @here)
  linalg.fill ins(%f : f32) outs(%n : memref<8xf32>)
  return %t : tensor<8xf32>
}
func.func @outer(%m: memref<8xf32>, %f: f32) -> tensor<8xf32> {
  %g = call @global() : () -> memref<8xf32>
  %t = call @inner(%m, %g, %f) : (memref<8xf32>, memref<8xf32>, f32) -> tensor<8xf32>
  return %t : tensor<8xf32>
}

func.func @unseen_writes(%any: memref<*xf32>, %callee: () -> ()) -> tensor<8xf32> {
  %open = memref.get_global @open : memref<8xf32>
  %fixed = memref.get_global @fixed : memref<8xf32>
  %t = bufferization.to_tensor %open : memref<8xf32> to tensor<8xf32>
  // expected-fact: (not (snapshot %u _))
  %u = bufferization.to_tensor %fixed : memref<8xf32> to tensor<8xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()  // expected-fact: (not (snapshot _ @here))
  call @indirectly() : () -> ()  // expected-fact: (snapshot %t @here)
  call_indirect %callee() : () -> ()  // expected-fact: (snapshot %t @here)
  "test.poke"() {at = @open} : () -> ()  // expected-fact: (snapshot %t @here)
  "test.poke"(%open) : (memref<8xf32>) -> ()  // expected-fact: (snapshot %t @here)
  %sum = arith.addf %t, %u : tensor<8xf32>
  return %sum : tensor<8xf32>
}

func.func @written_in_place_and_then_by_name(%m: memref<8xf32>, %f: f32, %i: index) -> f32 {
  %t = bufferization.to_tensor %m restrict writable : memref<8xf32> to tensor<8xf32>
  %u = tensor.insert %f into %t[%i] : tensor<8xf32>
  memref.store %f, %m[%i] : memref<8xf32>  // expected-fact: (snapshot %t @here)
  %x = tensor.extract %u[%i] : tensor<8xf32>
  return %x : f32
}
// flags: --disable uninitialized-read,returns-freed,use-after-free

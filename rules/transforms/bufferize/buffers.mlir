// flags: --dialect test.toml --rules buffers.facts

func.func @loops(%t: tensor<8xf32>, %f: f32, %i: index) -> tensor<8xf32> {
  %s = tensor.extract_slice %t[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %r = scf.for %j = %i to %i step %i iter_args(%a = %s) -> tensor<4xf32> {
    %w = tensor.insert %f into %a[%j] : tensor<4xf32>
    scf.yield %w : tensor<4xf32>
  }
  // expected-fact: (same-as-input %a)
  // expected-fact: (same-as-input %r)
  // expected-fact: (already-in-place @here)
  %u = tensor.insert_slice %r into %t[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %u : tensor<8xf32>
}

func.func @another_window(%t: tensor<8xf32>, %i: index) -> tensor<8xf32> {
  %s = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  // expected-fact: (not (already-in-place @here))
  %u = tensor.insert_slice %s into %t[4] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %u : tensor<8xf32>
}

func.func @many_inputs(%t: tensor<8xf32>, %other: tensor<8xf32>, %f: f32, %i: index, %c: i1) {
  cf.br ^loop(%t : tensor<8xf32>)
// expected-fact: (same-as-input %a)
^loop(%a: tensor<8xf32>):
  %w = tensor.insert %f into %a[%i] : tensor<8xf32>
  cf.cond_br %c, ^loop(%w : tensor<8xf32>), ^more
^more:
  %x = tensor.insert %f into %w[%i] : tensor<8xf32>
  cf.cond_br %c, ^loop(%x : tensor<8xf32>), ^end
^end:
  return
}

func.func @inner_inputs(%t: tensor<8xf32>, %other: tensor<8xf32>, %i: index) {
  %cast = tensor.cast %t : tensor<8xf32> to tensor<8xf32>
  %again = tensor.cast %cast : tensor<8xf32> to tensor<8xf32>
  // A cast is another memref, and the same memory.
  // expected-fact: (not (same-as-input %r#0))
  // expected-fact: (same-memory-as-input %r#0)
  // expected-fact: (not (same-memory-as-input %r#1))
  %r:2 = scf.index_switch %i -> tensor<8xf32>, tensor<8xf32>
  case 0 { scf.yield %t, %t : tensor<8xf32>, tensor<8xf32> }
  case 1 { scf.yield %cast, %other : tensor<8xf32>, tensor<8xf32> }
  default { scf.yield %again, %again : tensor<8xf32>, tensor<8xf32> }
  return
}

func.func @copied(%t: tensor<8xf32>, %f: f32, %i: index) -> (tensor<8xf32>, tensor<8xf32>) {
  // expected-fact: (not (same-as-input %a))
  // expected-fact: (not (buffer-layout %r _))
  %r = scf.for %j = %i to %i step %i iter_args(%a = %t) -> tensor<8xf32> {
    %w = tensor.insert %f into %a[%j] : tensor<8xf32>
    scf.yield %w : tensor<8xf32>
  }
  return %r, %t : tensor<8xf32>, tensor<8xf32>
}

func.func @peers(%t: tensor<8xf32>, %c: i1) {
  %new = tensor.empty() : tensor<8xf32>
  cf.cond_br %c, ^one(%new : tensor<8xf32>), ^both(%new : tensor<8xf32>)
// One operand goes to both blocks, so they have one type.
// expected-fact: (buffer-layout %a "strided")
^one(%a: tensor<8xf32>):
  cf.br ^both(%t : tensor<8xf32>)
^both(%b: tensor<8xf32>):
  return
}

func.func @memrefs(%m: memref<8xf32, 1 : i32>, %f: f32, %i: index) {
  %t = bufferization.to_tensor %m restrict writable : memref<8xf32, 1 : i32> to tensor<8xf32>
  %cast = tensor.cast %t : tensor<8xf32> to tensor<8xf32>
  // expected-fact: (lies-in-memref %w %m)
  %w = tensor.insert %f into %cast[%i] : tensor<8xf32>
  // expected-fact: (already-in-place @here)
  bufferization.materialize_in_destination %w in writable %m : (tensor<8xf32>, memref<8xf32, 1 : i32>) -> ()
  // expected-fact: (already-in-place @here)
  memref.tensor_store %w, %m : memref<8xf32, 1 : i32>
  return
}

// expected-fact: (fixed-layout _ "any")
func.func private @declared(tensor<8xf32>) -> tensor<8xf32>

func.func @any_strides(%f: f32, %i: index) {
  // expected-fact: (buffer-layout %kept "strided")
  %kept = "test.unknown"() : () -> tensor<8xf32>
  // expected-fact: (buffer-layout %shown "strided")
  %shown = "test.shows"() : () -> tensor<8xf32>
  %new = tensor.empty() : tensor<8xf32>
  // expected-fact: (buffer-layout %view "strided")
  %view = "test.views"(%new) : (tensor<8xf32>) -> tensor<8xf32>
  // expected-fact: (buffer-layout %flat "strided")
  %flat = "test.collapses"(%new) : (tensor<8xf32>) -> tensor<8xf32>
  %dest = tensor.empty() : tensor<8xf32>
  // expected-fact: (buffer-layout %tied "strided")
  // expected-fact: (part-of %tied %dest "same")
  %tied = test.updates %dest : tensor<8xf32>
  return
}

// flags: --bufferize
!t = tensor<2xi32>
// CHECK: memref.global "private" @state : memref<2xi32> = dense<1>
// CHECK-NEXT: memref.global "public" constant @weights : memref<2xi32>{{$}}
// CHECK-NEXT: memref.global "private" @blank : memref<2xi32> = uninitialized
// CHECK-NEXT: ml_program.global private mutable @growing
// CHECK-NEXT: ml_program.global private mutable @ordered
ml_program.global private mutable @state(dense<1> : !t) : !t
ml_program.global public @weights(#ml_program.extern<!t>) : !t
ml_program.global private mutable @blank : !t
ml_program.global private mutable @growing : tensor<?xi32>
ml_program.global private mutable @ordered : !t
ml_program.global private mutable @buffer : memref<2xi32>

// The old state is still needed after the store, so it is copied first.
// CHECK-LABEL: @swap
// CHECK: %[[STATE:.*]] = memref.get_global @state
// CHECK: memref.copy %[[STATE]], %old
// CHECK: memref.get_global @weights
// CHECK: memref.copy
// CHECK: return
func.func @swap() -> !t {
  %old = ml_program.global_load @state : !t  // expected-fact: (read-only %old)
  %new = ml_program.global_load_const @weights : !t
  ml_program.global_store @state = %new : !t  // expected-fact: (reads @here %new)
  return %old : !t
}

func.func @left_alone(%m: memref<2xi32>) {
  %a = ml_program.global_load @growing : tensor<?xi32>  // expected-warning {{no global memref}}
  %old = ml_program.global_load @buffer : memref<2xi32>
  ml_program.global_store @buffer = %m : memref<2xi32>  // expected-fact: (retains @here %m)
  return
}

ml_program.subgraph @graph() -> !t {
  // expected-warning @below {{no global memref}}
  %a, %t = ml_program.global_load_graph @ordered ordering(() -> !ml_program.token) : !t
  %u = ml_program.global_store_graph @ordered = %a ordering(%t -> !ml_program.token) : !t
  ml_program.output %a : !t  // expected-fact: (hands @here 0 %a)
}

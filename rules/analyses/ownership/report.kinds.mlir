// flags: --rules ../../transforms/insert_deallocs/legality.pool.facts
!m = memref<4xf32>
func.func @one_free_for_two_kinds() {
  %a = "pool.take"() : () -> !m
  "any.free"(%a) : (!m) -> ()
  %b = memref.alloc() : !m
  "any.free"(%b) : (!m) -> ()
  %c = gpu.alloc () : !m
  "any.free"(%c) : (!m) -> ()  // expected-error {{which needs gpu.dealloc}}
  %d = "pool.take"() : () -> !m
  memref.dealloc %d : !m  // expected-error {{pool memory, which needs one of its own deallocators}}
  return
}

// flags: --insert-deallocs
// CHECK-NOT: dealloc %
!m = memref<4xf32>

func.func private @forwards(%p: !m) {
  "odd.look"(%p) : (!m) -> ()
  return
}
func.func private @unknown_users(%c: i1, %p: !m) -> !m {
  // expected-warning @below {{%a is not freed, since an unknown operation may keep it}}
  %a = memref.alloc() : !m
  %r = arith.select %c, %a, %p : !m
  call @forwards(%r) : (!m) -> ()
  %manual = memref.alloc() {bufferization.manual_deallocation} : !m
  "odd.free"(%manual) : (!m) -> ()
  %returned = memref.alloc() : !m
  "odd.look"(%returned) : (!m) -> ()
  return %returned : !m
}

// The aligned pointer of a `memref.view` is not that of its source.
!bytes = memref<16xi8>
func.func private @tail(%c: i1, %p: memref<32xi8>, %n: index) -> !bytes {
  %zero = arith.constant 0 : index
  %view = memref.view %p[%n][] : memref<32xi8> to !bytes
  %r = scf.if %c -> !bytes {
    %new = memref.alloc() : !bytes
    scf.yield %new : !bytes
  } else {
    scf.yield %view : !bytes
  }
  return %r : !bytes
}
func.func @moved_address(%c: i1, %p: memref<32xi8>, %n: index) {
  %r = call @tail(%c, %p, %n) : (i1, memref<32xi8>, index) -> !bytes
  return
}

func.func private @either_kind(%c: i1) -> !m {
  cf.cond_br %c, ^device, ^host
^device:
  %d = gpu.alloc () : !m
  return %d : !m
^host:
  %h = memref.alloc() : !m
  return %h : !m
}
func.func @two_deallocators(%c: i1) {
  %r = call @either_kind(%c) : (i1) -> !m  // expected-warning {{either of two deallocators}}
  return
}

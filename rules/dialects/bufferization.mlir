!t = tensor<4xf32>
func.func @alloc_tensor(%source: !t) {
  // expected-fact: (allocates @here %a) (not (pinned %a _)) (not (reads @here _))
  %a = bufferization.alloc_tensor() {other = 3} : !t
  // expected-fact: (allocates @here %b) (pinned %b "1")
  %b = bufferization.alloc_tensor() {memory_space = 1 : i64} : !t
  // expected-fact: (same-space @here %source %c) (reads @here %source) (allocates @here %c)
  %c = bufferization.alloc_tensor() copy(%source) {other = 3} : !t
  // expected-fact: (pinned %d "2") (reads @here %source) (not (same-space @here _ _))
  %d = bufferization.alloc_tensor() copy(%source) {memory_space = 2 : i64} : !t
  // expected-fact: (frees @here %d)
  bufferization.dealloc_tensor %d : !t
  return
}

// -----

!t = tensor<4xf32>
!m = memref<4xf32>
func.func @between_tensors_and_buffers(%t: !t, %dest: !t, %m: !m) {
  %a = bufferization.to_tensor %m : !m to !t  // expected-fact: (views @here %m %a)
  %b = bufferization.to_buffer %t : !t to !m  // expected-fact: (views @here %t %b)
  // expected-fact: (updates @here %dest %c) (reads @here %t) (writes @here %dest) (not (updates _ %t _))
  %c = bufferization.materialize_in_destination %t in %dest : (!t, !t) -> !t
  // expected-fact: (reads @here %t) (writes @here %m) (not (updates @here _ _))
  bufferization.materialize_in_destination %t in writable %m : (!t, !m) -> ()
  return
}

// -----

!m = memref<4xf32>
func.func @buffers(%a: !m, %b: !m, %kept: !m, %c: i1) {
  // expected-warning @below {{leak}}
  %r = bufferization.clone %a : !m to !m  // expected-fact: (allocates @here %r) (reads @here %a)
  // expected-fact: (frees @here %a) (frees @here %b) (inspects @here %kept) (not (frees @here %kept))
  %owned = bufferization.dealloc (%a, %b : !m, !m) if (%c, %c) retain (%kept : !m)
  return
}

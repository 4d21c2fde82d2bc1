// A flag tells the callee whether the buffer is its to free.
!m = memref<4xf32>
func.func private @consume(%p: !m, %owns: i1, %other: i1) {
  scf.if %owns { memref.dealloc %p : !m }
  return
}
func.func private @unless(%p: !m, %keeps: i1) {
  cf.cond_br %keeps, ^done, ^free
^free:
  memref.dealloc %p : !m
  cf.br ^done
^done:
  return
}
func.func private @always(%p: !m) {  // expected-fact: (must-free %p)
  %yes = arith.constant true
  call @consume(%p, %yes, %yes) : (!m, i1, i1) -> ()
  return
}
func.func private @never(%p: !m) {  // expected-fact: (reads-parameter _) (not (may-free %p))
  %no = arith.constant false
  call @consume(%p, %no, %no) : (!m, i1, i1) -> ()
  %i = arith.constant 0 : index
  %x = memref.load %p[%i] : !m
  return
}
func.func private @perhaps(%p: !m, %c: i1) {  // expected-fact: (may-free %p) (not (must-free %p))
  call @consume(%p, %c, %c) : (!m, i1, i1) -> ()  // expected-fact: (not (remark @here _ _))
  return
}
func.func @flags(%c: i1) {
  %yes = arith.constant true
  %no = arith.constant false
  %kept = memref.alloc() : !m
  call @consume(%kept, %no, %yes) : (!m, i1, i1) -> ()
  call @unless(%kept, %yes) : (!m, i1) -> ()
  memref.dealloc %kept : !m
  %forgotten = memref.alloc() : !m  // expected-warning {{leak}}
  call @consume(%forgotten, %no, %c) : (!m, i1, i1) -> ()
  %given = memref.alloc() : !m  // expected-fact: (owned %given "heap")
  call @consume(%given, %yes, %no) : (!m, i1, i1) -> ()
  call @unless(%given, %no) : (!m, i1) -> ()  // expected-error {{double-free}}
  %unknown = memref.alloc() : !m  // expected-fact: (escapes %unknown)
  call @consume(%unknown, %c, %no) : (!m, i1, i1) -> ()  // expected-remark {{ownership-unknown}}
  return
}

// -----

// The flag is not all that decides.
!m = memref<4xf32>
func.func private @release(%p: !m) {
  memref.dealloc %p : !m
  return
}
func.func private @or_later(%p: !m, %now: i1, %later: i1) {
  scf.if %now { memref.dealloc %p : !m } else {
    scf.if %later { memref.dealloc %p : !m }
  }
  return
}
func.func private @or_below(%p: !m, %now: i1, %later: i1) {
  scf.if %now { memref.dealloc %p : !m } else {
    scf.if %later { func.call @release(%p) : (!m) -> () }
  }
  return
}
func.func @callers(%c: i1) {
  %yes = arith.constant true
  %no = arith.constant false
  %a = memref.alloc() : !m
  call @or_later(%a, %no, %c) : (!m, i1, i1) -> ()  // expected-remark {{ownership-unknown}}
  %b = memref.alloc() : !m
  call @or_below(%b, %no, %c) : (!m, i1, i1) -> ()  // expected-remark {{ownership-unknown}}
  %d = memref.alloc() : !m
  call @or_later(%d, %c, %yes) : (!m, i1, i1) -> ()  // expected-fact: (not (remark @here _ _))
  memref.dealloc %d : !m  // expected-warning {{double-free}}
  return
}

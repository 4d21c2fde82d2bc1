// flags: --disable leak
func.func @one_after_another() {
  %a = memref.alloc() : memref<100xi8, 1>
  // expected-fact: (peak _ "1" 130 %b)
  %b = memref.alloc() : memref<30xi8, 1>
  memref.dealloc %a : memref<100xi8, 1>
  %c = memref.alloc() : memref<90xi8, 1>
  memref.dealloc %b : memref<30xi8, 1>
  memref.dealloc %c : memref<90xi8, 1>
  // expected-fact: (not (live-at-peak _ "1" %c _))
  return
}

// -----
func.func @exclusive(%p: i1) {
  %a = memref.alloc() : memref<100xi8, 1>
  scf.if %p {
    memref.dealloc %a : memref<100xi8, 1>
    %b = memref.alloc() : memref<120xi8, 1>
  } else {
    // expected-fact: (peak _ "1" 150 %c)
    %c = memref.alloc() : memref<50xi8, 1>
    memref.dealloc %a : memref<100xi8, 1>
  }
  %d = memref.alloc() : memref<140xi8, 1>
  return
}

// -----
func.func @early_exit(%p: i1) {
  %a = memref.alloc() : memref<100xi8, 1>
  cf.cond_br %p, ^out, ^on
^out:
  memref.dealloc %a : memref<100xi8, 1>
  %b = memref.alloc() : memref<120xi8, 1>
  return
^on:
  // expected-fact: (peak _ "1" 150 %c)
  %c = memref.alloc() : memref<50xi8, 1>
  cf.br ^end
^end:
  memref.dealloc %a : memref<100xi8, 1>
  return
}

// -----
func.func @joined(%p: i1, %given: memref<100xi8, 1>) {
  %r = scf.if %p -> memref<100xi8, 1> {
    %a = memref.alloc() : memref<100xi8, 1>
    scf.yield %a : memref<100xi8, 1>
  } else {
    %b = memref.alloc() : memref<100xi8, 1>
    scf.yield %b : memref<100xi8, 1>
  }
  %either = arith.select %p, %r, %given : memref<100xi8, 1>
  // expected-fact: (peak _ "1" 110 %c)
  %c = memref.alloc() : memref<10xi8, 1>
  memref.dealloc %r : memref<100xi8, 1>
  %d = memref.alloc() : memref<95xi8, 1>
  return
}

// -----
func.func @carried(%n: index) {
  %first = memref.alloc() : memref<100xi8, 1>
  %last = scf.for %i = %n to %n step %n iter_args(%old = %first) -> memref<100xi8, 1> {
    %new = memref.alloc() : memref<100xi8, 1>
    memref.dealloc %old : memref<100xi8, 1>
    scf.yield %new : memref<100xi8, 1>
  }
  // expected-fact: (peak _ "1" 210 %c)
  %c = memref.alloc() : memref<110xi8, 1>
  memref.dealloc %last : memref<100xi8, 1>
  return
}

// -----
func.func @stack() {
  memref.alloca_scope {
    %a = memref.alloca() : memref<100xi8, 1>
  }
  affine.for %i = 0 to 4 {
    %leaked = memref.alloc() : memref<7xi8, 1>
  }
  // expected-fact: (peak _ "1" 107 %b)
  %b = memref.alloca() : memref<100xi8, 1>
  return
}

// -----
// Unknown code may free what it gets.
func.func @escaping() {
  %a = memref.alloc() : memref<100xi8, 1>
  // expected-fact: (peak _ "1" 110 %b)
  %b = memref.alloc() : memref<10xi8, 1>
  "test.take"(%a) : (memref<100xi8, 1>) -> ()
  %c = memref.alloc() : memref<50xi8, 1>
  return
}

// -----
func.func @dynamic(%n: index, %p: i1) {
  %c8 = arith.constant 8 : index
  %least = arith.maxsi %n, %c8 : index
  %unknown = memref.alloc(%n) : memref<?xf32, 1>
  %a = memref.alloc(%least, %c8) : memref<?x2x?xf32, 1>
  // expected-fact: (peak _ "1" 544 %device)
  %device = gpu.alloc(%c8) : memref<?xf32, 1>
  %either = arith.select %p, %unknown, %device : memref<?xf32, 1>
  return
}

// -----
func.func @unknown_branch(%p: i1) {
  %a = memref.alloc() : memref<8xi8, 1>
  "test.br"()[^next] : () -> ()
^next(%b: memref<100xi8, 1>):
  // expected-fact: (peak _ "1" 8 %a)
  memref.dealloc %b : memref<100xi8, 1>
  return
}

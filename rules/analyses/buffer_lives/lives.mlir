// flags: --disable leak
func.func private @use(memref<4xf32>)
func.func private @pick(memref<4xf32>) -> memref<4xf32>
func.func private @same(%m: memref<4xf32>) -> memref<4xf32> {
  return %m : memref<4xf32>
}

func.func @uses_and_aliases(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %unused = memref.alloc() : memref<4xf32>
  // expected-fact: (position @here p _) (buffer-life %a p _)
  call @use(%a) : (memref<4xf32>) -> ()
  %either = arith.select %c, %a, %b : memref<4xf32>
  // expected-fact: (position @here p _) (buffer-life %b p _)
  %back = call @same(%either) : (memref<4xf32>) -> memref<4xf32>
  %maybe = call @pick(%back) : (memref<4xf32>) -> memref<4xf32>
  // expected-fact: (position @here _ q) (buffer-life %a _ q) (buffer-life %b _ q)
  call @use(%maybe) : (memref<4xf32>) -> ()
  // expected-fact: (position @here _ q) (= q (last-mention %a))
  %rank = memref.rank %either : memref<4xf32>
  // expected-fact: (buffer-life %unused n n)
  memref.dealloc %a : memref<4xf32>
  return
}

func.func @loops(%n: index) {
  %outer = memref.alloc() : memref<4xf32>
  // expected-fact: (position @here p q) (buffer-life %outer p q)
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      func.call @use(%outer) : (memref<4xf32>) -> ()
    }
    %scratch = memref.alloc() : memref<4xf32>
    // expected-fact: (position @here p q) (buffer-life %scratch p q)
    func.call @use(%scratch) : (memref<4xf32>) -> ()
  }
  return
}

// The loop's body stands after its exit, and yet runs before it.
func.func @cycle(%c: i1) {
  %kept = memref.alloc() : memref<4xf32>
  cf.br ^head
^head:
  call @use(%kept) : (memref<4xf32>) -> ()
  cf.cond_br %c, ^body, ^exit
^exit:
  %after = memref.alloc() : memref<4xf32>
  call @use(%after) : (memref<4xf32>) -> ()
  return
^body:
  %scratch = memref.alloc() : memref<4xf32>
  call @use(%scratch) : (memref<4xf32>) -> ()
  cf.br ^head
  // expected-fact: (buffer-life %kept _ end) (buffer-life %scratch _ q) (buffer-life %after p _) (< q end) (<= end p)
}

func.func private @keep(%m: memref<4xf32>, %cell: memref<memref<4xf32>>) {
  memref.store %m, %cell[] : memref<memref<4xf32>>
  return
}
func.func @lost(%c: i1, %cell: memref<memref<4xf32>>) -> memref<4xf32> {
  %stored = memref.alloc() : memref<4xf32>
  call @keep(%stored, %cell) : (memref<4xf32>, memref<memref<4xf32>>) -> ()
  // expected-fact: (= o (lost-at %stored "escapes")) (frame o f) (position f _ q) (buffer-life %stored _ q)
  %shown = memref.alloc() : memref<4xf32>
  %tensor = bufferization.to_tensor %shown : memref<4xf32> to tensor<4xf32>
  // expected-fact: (lost-at %shown "escapes")
  %cast = memref.alloc() : memref<4xf32>
  %pointer = builtin.unrealized_conversion_cast %cast : memref<4xf32> to !llvm.ptr
  // expected-fact: (lost-at %cast "escapes")
  %a = memref.alloc() : memref<4xf32>
  %r = arith.select %c, %a, %cast : memref<4xf32>
  // expected-fact: (lost-at %a "returned")
  return %r : memref<4xf32>
}

func.func @planned(%c: i1) {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() : memref<16xi8>
  %a = memref.view %arena[%c0][] : memref<16xi8> to memref<4xf32>
  %b = memref.view %arena[%c0][] : memref<16xi8> to memref<4xf32>
  // expected-fact: (position @here p q) (buffer-life %a p q) (in-arena %a %arena)
  call @use(%a) : (memref<4xf32>) -> ()
  call @use(%b) : (memref<4xf32>) -> ()
  %bytes = memref.alloc() : memref<16xi8>
  %part = memref.view %bytes[%c0][] : memref<16xi8> to memref<4xf32>
  memref.copy %bytes, %bytes : memref<16xi8> to memref<16xi8>
  // expected-fact: (not (in-arena %part _))
  return
}

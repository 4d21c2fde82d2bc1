// flags: --disable leak
func.func private @use(memref<4xf32>)

// The two results share, and so does the scratch of the other branch. %across is live in both.
// expected-fact: (arena-size @here "0" 48)
func.func @branches(%c: i1) {
  %across = memref.alloc() : memref<4xf32>
  call @use(%across) : (memref<4xf32>) -> ()
  %r = scf.if %c -> memref<4xf32> {
    %a = memref.alloc() : memref<4xf32>
    func.call @use(%a) : (memref<4xf32>) -> ()
    scf.yield %a : memref<4xf32>
  } else {
    %scratch = memref.alloc() : memref<4xf32>
    %b = memref.alloc() : memref<4xf32>
    memref.copy %scratch, %b : memref<4xf32> to memref<4xf32>
    scf.yield %b : memref<4xf32>
  }
  memref.copy %r, %across : memref<4xf32> to memref<4xf32>
  // expected-fact: (arena-offset %a "0" x) (arena-offset %across "0" y) (!= x y)
  return
}

// expected-fact: (arena-size @here "0" 16)
func.func @diamond(%c: i1) {
  cf.cond_br %c, ^left, ^right
^left:
  %a = memref.alloc() : memref<4xf32>
  cf.br ^join(%a : memref<4xf32>)
^right:
  %b = memref.alloc() : memref<4xf32>
  cf.br ^join(%b : memref<4xf32>)
^join(%r: memref<4xf32>):
  call @use(%r) : (memref<4xf32>) -> ()
  return
}

// Only %both is needed beside the scratch.
// expected-fact: (arena-size @here "0" 48)
func.func @needed_in_one_branch(%c: i1) {
  %one = memref.alloc() : memref<4xf32>
  %both = memref.alloc() : memref<4xf32>
  call @use(%both) : (memref<4xf32>) -> ()
  call @use(%one) : (memref<4xf32>) -> ()
  scf.if %c {
    %scratch = memref.alloc() : memref<8xf32>
    func.call @use_more(%scratch) : (memref<8xf32>) -> ()
    scf.if %c {
      func.call @use(%both) : (memref<4xf32>) -> ()
    }
  } else {
    memref.copy %one, %both : memref<4xf32> to memref<4xf32>
  }
  return
}
func.func private @use_more(memref<8xf32>)

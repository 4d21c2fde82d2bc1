// flags: --disable leak
gpu.module @kernels {
  gpu.func @barrier_on_one_path(%c: i1, %x: f32) workgroup(%a : memref<64xf32, 3>, %b : memref<64xf32, 3>) kernel {
    %t = gpu.thread_id x
    %either = arith.select %c, %a, %b : memref<64xf32, 3>
    scf.if %c {
      memref.store %x, %either[%t] : memref<64xf32, 3>
    } else {
      memref.store %x, %a[%t] : memref<64xf32, 3>
      gpu.barrier
    }
    // expected-fact: (position @here p _) (buffer-life %a _ p)
    gpu.barrier
    gpu.return
  }

  gpu.func @next_trip(%n: index, %x: f32) kernel {
    %t = gpu.thread_id x
    // expected-fact: (position @here p _) (buffer-life %b p _)
    affine.for %i = 0 to %n {
      %a = memref.alloc() : memref<64xf32, 3>
      memref.store %x, %a[%t] : memref<64xf32, 3>
      gpu.barrier
      %b = memref.alloc() : memref<64xf32, 3>
      memref.store %x, %b[%t] : memref<64xf32, 3>
    }
    // expected-fact: (position @here p _) (buffer-life %b _ p)
    gpu.return
  }

  gpu.func @cycle(%c: i1, %x: f32) kernel {
    %t = gpu.thread_id x
    cf.br ^loop
  ^loop:
    gpu.barrier
    %a = memref.alloc() : memref<64xf32, 3>
    memref.store %x, %a[%t] : memref<64xf32, 3>
    // expected-fact: (defined-in %a b) (block-position b first _) (buffer-life %a first _)
    cf.cond_br %c, ^loop, ^end
  ^end:
    gpu.return
  }

  // expected-fact: (position @here p _) (buffer-life %late first _) (= first (+ p 1))
  func.func @next_call(%t: index, %x: f32) {
    gpu.barrier
    %late = memref.alloc() : memref<64xf32, 3>
    memref.store %x, %late[%t] : memref<64xf32, 3>
    return
  }
}

func.func @mapped(%x: f32) {
  %a = memref.alloc() : memref<64xf32, 3>
  scf.forall (%t) in (64) {
    memref.store %x, %a[%t] : memref<64xf32, 3>
  } {mapping = [#gpu.thread<x>]}
  // expected-fact: (position @here p _) (buffer-life %a _ p)
  gpu.barrier
  return
}

func.func @on_a_cpu(%t: index, %x: f32) {
  %a = memref.alloc() : memref<64xf32, 3>
  // expected-fact: (position @here p q) (buffer-life %a p q)
  memref.store %x, %a[%t] : memref<64xf32, 3>
  return
}

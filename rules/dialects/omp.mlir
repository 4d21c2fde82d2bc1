// flags: --insert-deallocs
!m = memref<4xi32>

// CHECK-LABEL: @shared_loop
// CHECK: memref.dealloc %own
// CHECK: omp.yield
// CHECK: omp.terminator
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %m
func.func @shared_loop(%x: i32, %n: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : !m  // expected-warning {{leak}}
  omp.parallel num_threads(%n : i32) {
    omp.wsloop nowait schedule(dynamic = %n : i32) {
      // expected-fact: (parallel-index %i @here 0)
      omp.loop_nest (%i) : index = (%c0) to (%c4) step (%c1) {
        %own = memref.alloc() : !m  // expected-warning {{leak}}
        memref.store %x, %own[%i] : !m
        memref.store %x, %m[%i] : !m
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

func.func @one_thread_frees(%x: i32) {
  %m = memref.alloc() : !m
  omp.teams {
    omp.single {
      memref.dealloc %m : !m
      omp.terminator
    }
    omp.sections {
      omp.section {
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

func.func @exclusion(%a: memref<i32>, %b: memref<i32>, %x: i32, %n: index) {
  omp.wsloop {
    // expected-fact: (not (parallel-loop @here _))
    omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
      omp.critical {
        memref.store %x, %a[] : memref<i32>
        omp.terminator
      }
      omp.yield
    }
  }
  omp.atomic.read %b = %a : memref<i32>, memref<i32>, i32  // expected-fact: (atomic @here %a) (writes @here %b)
  omp.atomic.write %a = %x memory_order(seq_cst) : memref<i32>, i32
  omp.atomic.update %a : memref<i32> {
  ^bb0(%old: i32):
    omp.yield(%old : i32)
  }
  omp.flush(%a : memref<i32>)
  return
}

// Which values are queues, what a launch touches, and where a queue can be written.
// flags: --propagate-queues

!m = memref<4xf32>
!q = !gpu.queue
!t = !gpu.async.token

gpu.module @kernels {
  gpu.func @run(%m: !m) kernel {
    gpu.return
  }
}

func.func @a_stream_makes_its_type_a_queue_type(%s: !llvm.ptr, %idle: !llvm.ptr, %n: index) {
  // expected-fact: (queue %s %s) (queue %idle %idle) (not (queue %n _))
  // expected-fact: (op-queue @here %s)
  gpu.launch_func <%s : !llvm.ptr> @kernels::@run blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}

func.func @queues_tokens_and_buffers_are_followed(%p: !q, %q: !q, %c: i1) {
  %same = arith.select %c, %q, %q : !q  // expected-fact: (queue %same %q)
  %either = arith.select %c, %p, %q : !q  // expected-fact: (queue %either %either)
  %a, %t = gpu.alloc async () queue %same : !m  // expected-fact: (op-queue @here %q)
  %u = arith.select %c, %t, %t : !t  // expected-fact: (queue %u %q)
  %view = memref.cast %a : !m to memref<?xf32>  // expected-fact: (queue %view %q)
  // expected-fact: (not (demand-value-flow %c))
  return
}

func.func @a_launch_touches_outer_buffers(%p: !q, %q: !q, %n: index, %x: f32, %c: i1) {
  %direct = gpu.alloc () queue %q : !m
  %deep = gpu.alloc () queue %q : !m
  %apart = gpu.alloc () queue %p : !m
  // expected-fact: (touches @here %direct) (touches @here %deep) (op-queue @here %q)
  // expected-fact: (not (touches @here %apart)) (not (touches @here %x))
  // expected-fact: (not (touches @here %local)) (not (touches @here %deep_local))
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %local = memref.alloca() : !m
    memref.store %x, %local[%n] : !m
    memref.store %x, %direct[%n] : !m
    scf.if %c {
    } else {
      scf.for %i = %n to %n step %n {
        %deep_local = memref.alloca() : !m
        memref.store %x, %deep_local[%n] : !m
        memref.store %x, %deep[%n] : !m
      }
    }
    gpu.terminator
  }
  scf.if %c {
    memref.store %x, %apart[%n] : !m
  }
  return
}

// CHECK-LABEL: @in_scope_from_its_definition
// CHECK: %early = gpu.alloc () : !m
// CHECK: %late = gpu.alloc () queue %q : !m
// CHECK: gpu.dealloc %late queue %q : !m
func.func @in_scope_from_its_definition(%c: i1) -> !q {
  %early = gpu.alloc () : !m
  %q = gpu.create_queue  // expected-fact: (queue %early %q)
  %late = gpu.alloc () : !m
  gpu.memcpy %early, %late queue %q : !m, !m
  scf.if %c {
    gpu.dealloc %late : !m
  }
  return %q : !q
}

// CHECK-LABEL: @out_of_scope_after_its_region
// CHECK: gpu.wait [%t]
// CHECK-NOT: queue
// CHECK: return
func.func @out_of_scope_after_its_region() {
  %t = scf.execute_region -> !t {
    %q = gpu.create_queue
    %inner = gpu.wait async queue %q
    "test.keep"(%q) : (!q) -> ()
    scf.yield %inner : !t
  }
  gpu.wait [%t]  // expected-fact: (op-queue @here %q)
  return
}

// CHECK-LABEL: @in_scope_in_dominated_blocks
// CHECK: %early = gpu.alloc () : !m
// CHECK: gpu.memset %a, %x queue %q : !m
// CHECK: gpu.memcpy %host, %a queue %q : !m
// CHECK: gpu.dealloc %joined : !m
func.func @in_scope_in_dominated_blocks(%host: !m, %x: f32, %c: i1) {
  cf.cond_br %c, ^make, ^join(%host : !m)
^make:
  %early = gpu.alloc () : !m
  %q = gpu.create_queue
  %a = gpu.alloc () queue %q : !m
  gpu.dealloc %early queue %q : !m
  "test.keep"(%q) : (!q) -> ()
  cf.br ^child
^child:
  gpu.memset %a, %x : !m, f32
  cf.br ^grandchild
^grandchild:
  gpu.memcpy %host, %a : !m, !m
  cf.br ^join(%a : !m)
^join(%joined: !m):
  gpu.dealloc %joined : !m  // expected-fact: (op-queue @here %q)
  return
}
// flags: --disable stack-growth

// flags: --disable leak
!m = memref<8xf32>
!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
!pair = !llvm.struct<(ptr, ptr)>

gpu.module @k {
  llvm.func @opaque(!llvm.ptr, ...)
  llvm.func internal @put(%p: !llvm.ptr {llvm.noalias}, %x: f32) -> f32 {
    llvm.store %x, %p : f32, !llvm.ptr  // expected-fact: (writes @here %p)
    llvm.return %x : f32
  }

  // The fields of two descriptors, with a scalar between them.
  llvm.func @unpacked(%a0: !llvm.ptr, %a: !llvm.ptr, %a2: i64, %a3: i64, %a4: i64, %n: i64,
                      %b0: !llvm.ptr, %b: !llvm.ptr, %b2: i64, %b3: i64, %b4: i64,
                      %rank: i64, %any: !llvm.ptr) attributes {gpu.kernel} {
    %0 = llvm.mlir.poison : !descriptor
    %1 = llvm.insertvalue %b, %0[1] : !descriptor
    %2 = llvm.insertvalue %b3, %1[3, 0] : !descriptor
    %3 = llvm.mlir.undef : !pair
    %4 = llvm.insertvalue %a, %3[0] : !pair
    %to = llvm.extractvalue %2[1] : !descriptor
    %5 = llvm.insertvalue %to, %4[1] : !pair
    %from = llvm.extractvalue %5[0] : !pair
    %x = llvm.load %from : !llvm.ptr -> f32
    %six = llvm.extractvalue %5[1] : !pair
    %cell = llvm.getelementptr inbounds|nuw %six[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    llvm.br ^next(%cell : !llvm.ptr)
  ^next(%p: !llvm.ptr):
    %y = llvm.call @put(%p, %x) : (!llvm.ptr, f32) -> f32
    llvm.return
  }

  llvm.func @bare(%a: !llvm.ptr, %b: !llvm.ptr, %c: !llvm.ptr, %d: !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i32) : i32  // expected-fact: (constant %one 1)
    %same = llvm.icmp "eq" %a, %b : !llvm.ptr
    %p = llvm.select %same, %a, %a : i1, !llvm.ptr
    %global = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
    %old = llvm.atomicrmw add %global, %one monotonic : !llvm.ptr<1>, i32
    %both = llvm.cmpxchg %a, %old, %one acq_rel monotonic : !llvm.ptr, i32
    "llvm.intr.memcpy"(%a, %b, %one) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
    llvm.call @opaque(%c) vararg(!llvm.func<void (ptr, ...)>) : (!llvm.ptr) -> ()
    %m = builtin.unrealized_conversion_cast %d : !llvm.ptr to memref<f32>
    %view = memref.cast %m : memref<f32> to memref<f32>
    memref.copy %m, %view : memref<f32> to memref<f32>
    llvm.return
  }
}

func.func @launches(%a: !m, %b: !m, %c: !m, %d: !m, %any: memref<*xf32>, %n: index) {
  // expected-fact: (reads @here %a) (not (writes @here %a)) (writes @here %b) (not (reads @here %b))
  // expected-fact: (not (reads @here %any))
  gpu.launch_func @k::@unpacked blocks in (%n, %n, %n) threads in (%n, %n, %n)
      args(%a : !m, %n : index, %b : !m, %any : memref<*xf32>)
  // expected-fact: (writes @here %a) (reads @here %b) (not (writes @here %b)) (writes @here %c)
  // expected-fact: (may-access @here %d "write") (not (may-access @here %c "write"))
  gpu.launch_func @k::@bare blocks in (%n, %n, %n) threads in (%n, %n, %n)
      args(%a : !m, %b : !m, %c : !m, %d : !m)
  return
}

// -----

!m = memref<8xf32>
!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
llvm.mlir.global internal constant @text("a")
llvm.func @get(%p: !llvm.ptr) -> f32 {
  %x = llvm.load %p : !llvm.ptr -> f32
  llvm.return %x : f32
}
gpu.module @k {
  llvm.func @clear(%p: !llvm.ptr, %x: i8) {
    "llvm.intr.memset"(%p, %x, %x) <{isVolatile = false}> : (!llvm.ptr, i8, i8) -> ()
    llvm.return
  }
}

func.func @lowered_in_part(%x: f32, %byte: i8, %n: index) {
  %m = memref.alloc() : !m
  %whole = builtin.unrealized_conversion_cast %m : !m to !descriptor
  %p = llvm.extractvalue %whole[1] : !descriptor
  %address = memref.extract_aligned_pointer_as_index %m : !m -> index
  %number = arith.index_cast %address : index to i64
  %q = llvm.inttoptr %number : i64 to !llvm.ptr
  %text = llvm.mlir.addressof @text : !llvm.ptr
  // expected-fact: (writes @here %m)
  // expected-warning @below {{device-access}}
  gpu.launch_func @k::@clear blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%p : !llvm.ptr, %byte : i8)
  memref.dealloc %m : !m
  llvm.store %x, %p : f32, !llvm.ptr  // expected-error {{%m is used after the end of its life}}
  %y = llvm.call @get(%q) : (!llvm.ptr) -> f32  // expected-error {{use-after-free}}
  return
}

llvm.func @integers(%a: i32) {
  %b = llvm.add %a, %a overflow<nsw> : i32  // expected-fact: (computes %b "add" %a %a)
  %wide = llvm.zext %b : i32 to i64  // expected-fact: (converts %wide "uconvert" %b)
  %narrow = llvm.trunc %b : i32 to i8  // expected-fact: (converts %narrow "convert" %b)
  %less = llvm.icmp "ult" %a, %b : i32  // expected-fact: (compares %less "ult" %a %b)
  llvm.cond_br %less, ^stop, ^pick  // expected-fact: (branches-if @here 0 %less 1)
^pick:
  llvm.switch %a : i32, ^stop [
    0: ^done(%b : i32),
    1: ^stop
  ]
^stop:
  llvm.unreachable  // expected-fact: (aborts @here)
^done(%c: i32):
  llvm.return
}

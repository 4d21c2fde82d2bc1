// flags: --plan-memory --memory-limit 1=64 --disable leak
func.func private @engine(memref<16xi32, 1>)

// CHECK-LABEL: @parked
// CHECK: call @engine(%a)
// CHECK: memref.copy %a, %parked : memref<16xi32, 1> to memref<16xi32>
// CHECK: call @engine(%b)
// CHECK: memref.copy %parked, [[BACK:%[a-z_0-9]+]] :
// CHECK: [[PART:%[a-z_0-9]+]] = memref.subview [[BACK]][0] [4] [1]
// CHECK: memref.load [[PART]]
// expected-error @below {{@parked needs}}
func.func @parked(%i: index) -> i32 {
  // expected-remark @below {{%a waits in space 0 while it is idle}}
  %a = memref.alloc() : memref<16xi32, 1>
  %b = memref.alloc() : memref<16xi32, 1>
  %part = memref.subview %a[0] [4] [1] : memref<16xi32, 1> to memref<4xi32, strided<[1]>, 1>
  call @engine(%a) : (memref<16xi32, 1>) -> ()
  affine.for %n = 0 to 8 {
    func.call @engine(%b) : (memref<16xi32, 1>) -> ()
  }
  %x = memref.load %part[%i] : memref<4xi32, strided<[1]>, 1>
  memref.dealloc %a : memref<16xi32, 1>
  memref.dealloc %b : memref<16xi32, 1>
  return %x : i32
}

// CHECK-LABEL: @refilled
// CHECK: linalg.fill
// CHECK: call @engine(%b)
// CHECK-NOT: memref.copy
// CHECK: linalg.fill ins(%x : i32) outs([[NEW:%[a-z_0-9]+]] :
// CHECK-NEXT: call @engine([[NEW]])
// expected-error @below {{@refilled needs}}
func.func @refilled(%x: i32, %i: index) -> i32 {
  // expected-remark @below {{%a is freed while it is idle, and filled again}}
  %a = memref.alloc() : memref<16xi32, 1>
  linalg.fill ins(%x : i32) outs(%a : memref<16xi32, 1>)
  %y = memref.load %a[%i] : memref<16xi32, 1>
  %b = memref.alloc() : memref<16xi32, 1>
  call @engine(%b) : (memref<16xi32, 1>) -> ()
  call @engine(%a) : (memref<16xi32, 1>) -> ()
  return %y : i32
}

memref.global "private" constant @weights : memref<16xi32> = dense<1>
// CHECK-LABEL: @discarded
// CHECK-NOT: %parked
// CHECK: return
// expected-error @below {{@discarded needs}}
func.func @discarded() {
  // expected-remark @below {{%a is freed until it is overwritten}}
  %a = memref.alloc() : memref<16xi32, 1>
  %b = memref.alloc() : memref<16xi32, 1>
  %weights = memref.get_global @weights : memref<16xi32>
  call @engine(%a) : (memref<16xi32, 1>) -> ()
  call @engine(%b) : (memref<16xi32, 1>) -> ()
  memref.copy %weights, %a : memref<16xi32> to memref<16xi32, 1>
  call @engine(%a) : (memref<16xi32, 1>) -> ()
  return
}

// An arena would be held during the call.
// CHECK-LABEL: @around_a_call
// CHECK: memref.dealloc %a :
// CHECK-NEXT: call @discarded
// expected-remark @below {{space 1 gets no arena here}}
// expected-error @below {{@around_a_call needs}}
func.func @around_a_call() {
  %a = memref.alloc() : memref<16xi32, 1>
  call @engine(%a) : (memref<16xi32, 1>) -> ()
  call @discarded() : () -> ()
  call @engine(%a) : (memref<16xi32, 1>) -> ()
  memref.dealloc %a : memref<16xi32, 1>
  return
}

// The waits that are simplified, and those that must stay for their token or their queue.
// flags: --saturate

!q = !gpu.queue
!t = !gpu.async.token

// CHECK-LABEL: @unused_token(
// CHECK-NEXT: return
func.func @unused_token(%a: !t, %b: !t, %q: !q) {
  %0 = gpu.wait async [%a, %b]
  %1 = gpu.wait async [%0, %b] queue %q
  return
}

// CHECK-LABEL: @blocks_on_nothing(
// CHECK-NEXT: gpu.wait [%a]
// CHECK-NEXT: return
func.func @blocks_on_nothing(%a: !t) {
  gpu.wait
  gpu.wait [%a]
  return
}

// CHECK-LABEL: @idle_dependency(
// CHECK-NEXT: gpu.wait [%a]
// CHECK-NEXT: %0 = gpu.wait async [%a, %b] queue %q
// CHECK-NEXT: return %0 :
func.func @idle_dependency(%a: !t, %b: !t, %p: !q, %q: !q) -> !t {
  %idle = gpu.wait async queue %p
  gpu.wait [%idle, %a]
  %0 = gpu.wait async [%a, %idle, %b] queue %q
  return %0 : !t
}

// CHECK-LABEL: @only_idle_dependencies(
// CHECK-NEXT: return
func.func @only_idle_dependencies() {
  %idle = gpu.wait async
  %also = gpu.wait async [%idle]
  gpu.wait [%idle, %also]
  return
}

// CHECK-LABEL: @idle_token_without_a_queue(
// CHECK-NEXT: %0 = gpu.wait async [%a, %b]
// CHECK-NEXT: return %0 :
func.func @idle_token_without_a_queue(%a: !t, %b: !t) -> !t {
  %idle = gpu.wait async
  %0 = gpu.wait async [%a, %idle, %b]
  return %0 : !t
}

// CHECK-LABEL: @idle_token_brings_its_queue(
// CHECK-NEXT: %idle = gpu.wait async queue %q
// CHECK-NEXT: %0 = gpu.wait async [%a, %idle]
// CHECK-NEXT: return %0 :
func.func @idle_token_brings_its_queue(%a: !t, %q: !q) -> !t {
  %idle = gpu.wait async queue %q
  %0 = gpu.wait async [%a, %idle]
  return %0 : !t
}

// CHECK-LABEL: @a_join_is_not_idle(
// CHECK-NEXT: %0 = gpu.wait async [%a, %b]
// CHECK-NEXT: gpu.wait [%0]
// CHECK-NEXT: return
func.func @a_join_is_not_idle(%a: !t, %b: !t) {
  %0 = gpu.wait async [%a, %b]
  gpu.wait [%0]
  return
}

// CHECK-LABEL: @work_keeps_its_dependencies(
// CHECK-NEXT: %idle = gpu.wait async
// CHECK-NEXT: %0 = gpu.memset async [%idle] %m, %x
// CHECK-NEXT: return
func.func @work_keeps_its_dependencies(%m: memref<4xf32>, %x: f32) {
  %idle = gpu.wait async
  %0 = gpu.memset async [%idle] %m, %x : memref<4xf32>, f32
  return
}

// CHECK-LABEL: @forwarded(
// CHECK-NEXT: return %a :
func.func @forwarded(%a: !t) -> !t {
  %0 = gpu.wait async [%a]
  %1 = gpu.wait async [%0]
  return %1 : !t
}

// CHECK-LABEL: @forwarded_only_on_its_queue(
// CHECK: %t = gpu.memset async
// CHECK-NEXT: %moved = gpu.wait async [%t] queue %p
// CHECK-NEXT: %placed = gpu.wait async [%a] queue %q
// CHECK-NEXT: return %t, %moved, %placed :
func.func @forwarded_only_on_its_queue(%m: memref<4xf32>, %x: f32, %a: !t, %p: !q, %q: !q)
    -> (!t, !t, !t) {
  %t = gpu.memset async %m, %x queue %q : memref<4xf32>, f32
  %same = gpu.wait async [%t] queue %q
  %moved = gpu.wait async [%t] queue %p
  %placed = gpu.wait async [%a] queue %q
  return %same, %moved, %placed : !t, !t, !t
}

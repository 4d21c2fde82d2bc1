func.func @fill(%any: !gpu.queue, %x: f32) {
  %fast = gpu.create_queue "fast"
  %a = gpu.alloc () queue %fast : memref<8xf32>
  gpu.memset %a, %x : memref<8xf32>, f32
  gpu.dealloc %a : memref<8xf32>
  %t = gpu.wait async queue %any
  gpu.destroy_queue %fast
  return
}

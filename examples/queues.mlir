// Only the upload names its queue. The rest follows from tokens and buffers.
func.func @round_trip(%host: memref<64xf32>, %zero: f32) {
  %q = gpu.create_queue "gpu:1"
  %device = gpu.alloc () : memref<64xf32>
  %sent = gpu.memcpy async %device, %host queue %q : memref<64xf32>, memref<64xf32>
  %cleared = gpu.memset async [%sent] %device, %zero : memref<64xf32>, f32
  gpu.wait [%cleared]
  gpu.dealloc %device : memref<64xf32>
  gpu.destroy_queue %q
  return
}

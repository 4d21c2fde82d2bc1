// Two queues share a buffer. A token and a free are missing.
!buffer = memref<1024xf32>
func.func @pipeline(%in: !buffer, %out: !buffer, %zero: f32) {
  %upload = gpu.create_queue "gpu:0"
  %compute = gpu.create_queue "gpu:0"
  %a, %t0 = gpu.alloc async () queue %upload : !buffer
  %b, %t1 = gpu.alloc async () queue %compute : !buffer
  %sent = gpu.memcpy async [%t0] %a, %in : !buffer, !buffer
  %cleared = gpu.memset async [%t1] %b, %zero : !buffer, f32
  %moved = gpu.memcpy async [%sent, %cleared] %b, %a queue %compute : !buffer, !buffer
  %staging = memref.alloc() : !buffer
  %back = gpu.memcpy async [%moved] %staging, %b : !buffer, !buffer
  %freed = gpu.dealloc async [%sent] %a : !buffer
  gpu.wait [%back, %freed]
  memref.copy %staging, %out : !buffer to !buffer
  gpu.dealloc %b : !buffer
  gpu.destroy_queue %upload
  gpu.destroy_queue %compute
  return
}

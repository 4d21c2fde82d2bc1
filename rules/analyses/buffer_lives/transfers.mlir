// flags: --disable leak --disable async-race
func.func private @wait(memref<2xi32>)
func.func @callee_waits(%to: memref<4xf32, 1>, %n: index) {
  %from = memref.alloc() : memref<4xf32>
  %tag = memref.alloc() : memref<2xi32>
  memref.dma_start %from[%n], %to[%n], %n, %tag[%n] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_wait %tag[%n], %n : memref<2xi32>
  // expected-fact: (position @here _ q) (buffer-life %from _ q)
  call @wait(%tag) : (memref<2xi32>) -> ()
  return
}

func.func @other_element(%to: memref<4xf32, 1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %from = memref.alloc() : memref<4xf32>
  %tag = memref.alloc() : memref<2xi32>
  memref.dma_start %from[%c0], %to[%c0], %c1, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_wait %tag[%c1], %c1 : memref<2xi32>
  %x = memref.load %to[%c0] : memref<4xf32, 1>
  // expected-fact: (lost-at %from "running")
  return
}

func.func @tagged(%to: memref<4xf32, 1>, %n: index) {
  %from = memref.alloc() : memref<4xf32>
  %tag = memref.alloc() : memref<1xi32>
  memref.dma_start %from[%n], %to[%n], %n, %tag[%n] : memref<4xf32>, memref<4xf32, 1>, memref<1xi32>
  // expected-fact: (position @here _ q) (buffer-life %from _ q)
  memref.dma_wait %tag[%n], %n : memref<1xi32>
  return
}

gpu.module @queued {
  gpu.func @k(%from: memref<64xf32>, %i: index) workgroup(%a : memref<64xf32, 3>, %b : memref<64xf32, 3>) kernel {
    %first = nvgpu.device_async_copy %from[%i], %a[%i], 4 : memref<64xf32> to memref<64xf32, 3>
    %group = nvgpu.device_async_create_group %first
    gpu.barrier
    nvgpu.device_async_wait %group
    // expected-fact: (position @here p _) (buffer-life %a _ p)
    gpu.barrier
    %second = nvgpu.device_async_copy %from[%i], %b[%i], 4 : memref<64xf32> to memref<64xf32, 3>
    gpu.barrier
    // expected-fact: (position @here _ q) (buffer-life %b _ q) (not (lost-at %b "escapes"))
    gpu.return
  }
}

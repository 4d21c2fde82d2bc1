func.func @produce() -> memref<?xf32> {
  %buffer = gpu.alloc host_shared () : memref<8xf32>
  %result = memref.cast %buffer : memref<8xf32> to memref<?xf32>
  gpu.dealloc %buffer : memref<8xf32>
  return %result : memref<?xf32>
}

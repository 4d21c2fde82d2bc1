func.func @main() {
  %one = arith.constant 1 : i32
  %first = arith.constant 0 : index
  %host = memref.alloca() : memref<4xi32>
  %device = gpu.alloc () : memref<4xi32>
  %filled = gpu.memset async %device, %one : memref<4xi32>, i32
  %copied = gpu.memcpy async [%filled] %host, %device : memref<4xi32>, memref<4xi32>
  vector.print %one : i32
  %x = memref.load %host[%first] : memref<4xi32>
  gpu.wait [%copied]
  return
}

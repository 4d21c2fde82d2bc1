func.func @f() {
  %0 = memref.alloc() : memref<8xf32> loc("model.py":1:1)
  return
}

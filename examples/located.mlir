func.func @forward() -> f32 {
  %sum = memref.alloc() : memref<f32> loc("model.py":12:8)
  memref.dealloc %sum : memref<f32> loc("model.py":14:4)
  %x = memref.load %sum[] : memref<f32> loc("mean"("model.py":15:11))
  return %x : f32
}

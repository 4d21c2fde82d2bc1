// RUN: eggcrate query %s space --format csv | FileCheck %s --check-prefix FACT
// RUN: eggcrate opt %s --infer-memory-spaces | grep -v '^ *//' | FileCheck %s --check-prefix IR

func.func @scratch(%c: i1, %i: index) -> f32 {
  %near = bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32>
  // FACT: @scratch/%empty,3
  // IR: %empty = bufferization.alloc_tensor() {memory_space = 3 : i64}
  %empty = tensor.empty() : tensor<4xf32>
  %r = arith.select %c, %near, %empty : tensor<4xf32>
  %x = tensor.extract %r[%i] : tensor<4xf32>
  return %x : f32
}

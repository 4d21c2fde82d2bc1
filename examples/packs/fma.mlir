// flags: --saturate

// CHECK-LABEL: @fused
// CHECK-NEXT: %sum = math.fma %a, %x, %b fastmath<contract> : f32
// CHECK-NEXT: return %sum
func.func @fused(%a: f32, %x: f32, %b: f32) -> f32 {
  %product = arith.mulf %a, %x fastmath<contract> : f32
  %sum = arith.addf %b, %product fastmath<contract> : f32
  return %sum : f32
}

// The product is needed anyway, so fusing would save nothing.
// CHECK-LABEL: @shared
// CHECK-NOT: math.fma
func.func @shared(%a: f32, %x: f32, %b: f32) -> (f32, f32) {
  %product = arith.mulf %a, %x fastmath<contract> : f32
  %sum = arith.addf %product, %b fastmath<contract> : f32
  return %sum, %product : f32, f32
}

// CHECK-LABEL: @strict
// CHECK-NOT: math.fma
func.func @strict(%a: f32, %x: f32, %b: f32) -> f32 {
  %product = arith.mulf %a, %x : f32
  %sum = arith.addf %product, %b fastmath<contract> : f32
  return %sum : f32
}

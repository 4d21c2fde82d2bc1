func.func @f(%a: i32, %b: i32) -> (i32, i32) {
  %q = arith.divui %a, %b : i32
  %r = arith.remui %a, %b : i32
  return %q, %r : i32, i32
}
// flags: --saturate
// CHECK: "npu.divmod"(%a, %b)

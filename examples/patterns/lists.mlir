func.func @f(%a: i32, %b: i32, %c: i32) -> i32 {
  %inner = "npu.sum"(%a, %b, %c) : (i32, i32, i32) -> i32
  %outer = "npu.sum"(%inner, %a) : (i32, i32) -> i32
  return %outer : i32
}
// flags: --saturate
// CHECK: "npu.sum"(%a, %b, %c, %a)

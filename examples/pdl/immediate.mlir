// flags: --saturate
// CHECK: "npu.add_immediate"(%x) {value = 7 : i32}
func.func @f(%x: i32) -> i32 {
  %seven = arith.constant 7 : i32
  %sum = "npu.add"(%x, %seven) {unit = "vector"} : (i32, i32) -> i32
  return %sum : i32
}

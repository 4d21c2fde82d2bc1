// flags: --saturate
// CHECK: arith.addi %i, %i
func.func @twice(%i: i32) -> i32 {
  %two = arith.constant 2 : i32
  %double = arith.muli %i, %two : i32
  return %double : i32
}

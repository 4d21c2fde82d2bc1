func.func @double(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %y = arith.shli %x, %one : i32
  return %y : i32
}
func.func @halve(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %y = arith.shrsi %x, %one : i32
  return %y : i32
}

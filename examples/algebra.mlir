func.func @weigh(%a: i32, %b: i32, %x: i32) -> i32 {
  %eight = arith.constant 8 : i32
  %ax = arith.muli %a, %x : i32
  %bx = arith.muli %b, %x : i32
  %sum = arith.addi %ax, %bx : i32
  %mean = arith.divui %sum, %eight : i32  // Rounds down.
  return %mean : i32
}

// The rules pass this test. `eggcrate soundness` finds the quotient that is odd.
func.func @halves(%x: i32) {
  %two = arith.constant 2 : i32
  %four = arith.constant 4 : i32
  %product = arith.muli %x, %four : i32
  %half = arith.divui %product, %two : i32  // expected-fact: (even %half)
  return
}

// flags: --saturate
// CHECK: call @square(%x)
func.func private @square(i32) -> i32
func.func @f(%x: i32) -> i32 {
  %r = arith.muli %x, %x : i32
  return %r : i32
}

// The rewrite passes this test. `eggcrate soundness` finds the number that it gets wrong.
// flags: --saturate
// CHECK: arith.shrsi
func.func @eighth(%x: i32) -> i32 {
  %eight = arith.constant 8 : i32
  %r = arith.divsi %x, %eight : i32
  return %r : i32
}

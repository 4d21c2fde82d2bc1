func.func @f(%a: tensor<8xi32>, %k: i32) -> tensor<8xi32> {
  %0 = "npu.map"(%a) ({
  ^bb0(%x: i32):
    %f = arith.muli %x, %x : i32
    "npu.yield"(%f) : (i32) -> ()
  }) : (tensor<8xi32>) -> tensor<8xi32>
  %1 = "npu.map"(%0) ({
  ^bb0(%y: i32):
    %g = arith.xori %y, %k : i32
    "npu.yield"(%g) : (i32) -> ()
  }) : (tensor<8xi32>) -> tensor<8xi32>
  return %1 : tensor<8xi32>
}
// flags: --saturate
// CHECK: "npu.map"(%a)
// CHECK-NOT: "npu.map"

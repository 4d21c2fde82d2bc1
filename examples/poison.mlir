func.func @main() -> i8 {
  %first = arith.constant 0 : index
  %hundred = arith.constant 100 : i8
  %cell = memref.alloca() : memref<1xi8>
  %sum = arith.addi %hundred, %hundred overflow<nsw> : i8
  memref.store %sum, %cell[%first] : memref<1xi8>
  %x = memref.load %cell[%first] : memref<1xi8>
  return %x : i8
}

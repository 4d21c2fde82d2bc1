func.func @rows(%m: memref<?xindex>, %base: index, %row: index, %l: index, %n: index, %c: i1) {
  %rare = arith.divui %base, %row : index
  scf.for %i = %l to %n step %l {
    %near = arith.addi %i, %base : index
    %far = arith.addi %near, %row : index
    memref.store %far, %m[%i] : memref<?xindex>
  }
  scf.if %c {
    memref.store %rare, %m[%l] : memref<?xindex>
  }
  return
}

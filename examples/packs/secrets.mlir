func.func @compare(%keys: memref<i32>, %guess: i32, %flag: i1) {
  %key = memref.load %keys[] {secret} : memref<i32>
  %tried = arith.select %flag, %key, %guess : i32
  %same = arith.cmpi eq, %tried, %guess : i32  // expected-fact: (secret %same)
  // expected-warning @below {{depends on the secret %same}}
  scf.if %same {
  }
  %public = arith.xori %same, %flag {declassify} : i1  // expected-fact: (not (secret %public))
  cf.cond_br %public, ^done, ^done
^done:
  return
}

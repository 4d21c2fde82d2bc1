func.func @regions(%i: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %true = arith.constant true
  %above = arith.cmpi sge, %i, %c0 : index
  %below = arith.cmpi sgt, %c8, %i : index
  %both = arith.andi %above, %below : i1
  scf.if %both {
    %a = arith.addi %i, %c1 : index  // expected-fact: (integer-range %a 1 8)
    %zero = arith.cmpi eq, %i, %c0 : index
    scf.if %zero {
      %b = arith.addi %i, %c1 : index  // expected-fact: (integer-range %b 1 1)
    } else {
      %c = arith.addi %i, %c1 : index  // expected-fact: (integer-range %c 2 8)
    }
  } else {
    %d = arith.addi %i, %c0 : index  // expected-fact: (integer-range %d l h) (< l 0) (> h 8)
  }
  %small = arith.cmpi ult, %j, %c8 : index
  %clamped = arith.select %small, %j, %c1 : index  // expected-fact: (integer-range %clamped 0 7)
  %large = arith.xori %small, %true : i1
  %either = arith.ori %large, %both : i1
  // expected-fact: (integer-range %joined 0 8)
  %joined = scf.if %either -> index {
    scf.yield %c8 : index
  } else {
    scf.yield %j : index
  }
  return
}

func.func @branches(%i: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %small = arith.cmpi ult, %i, %c8 : index
  cf.cond_br %small, ^inside, ^after
^inside:
  %a = arith.addi %i, %c8 : index  // expected-fact: (integer-range %a 8 15)
  cf.br ^after
^after:
  %b = arith.addi %j, %c0 : index  // expected-fact: (integer-range %b l _) (< l 0)
  %fits = arith.cmpi ule, %j, %c8 : index
  cf.assert %fits, "too large"
  %c = arith.addi %j, %c0 : index  // expected-fact: (integer-range %c 0 8)
  %d = arith.addi %i, %c0 : index  // expected-fact: (integer-range %d l _) (< l 0)
  return
}

func.func @sets() {
  affine.for %i = 0 to 16 {
    affine.if affine_set<(d) : (d - 2 >= 0, 9 - d >= 0)>(%i) {
      %a = affine.apply affine_map<(d) -> (d)>(%i)  // expected-fact: (integer-range %a 2 9)
    } else {
      %b = affine.apply affine_map<(d) -> (d)>(%i)  // expected-fact: (integer-range %b 0 15)
    }
    affine.if affine_set<(d) : (d >= 4)>(%i) {
    } else {
      %c = affine.apply affine_map<(d) -> (d)>(%i)  // expected-fact: (integer-range %c 0 3)
    }
  }
  return
}

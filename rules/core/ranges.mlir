func.func @arithmetic(%x: i8, %u: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %m1 = arith.constant -1 : index
  // expected-fact: (integer-range %i 0 8)
  scf.for %i = %c0 to %c10 step %c4 {
    %a = arith.subi %i, %c3 : index  // expected-fact: (integer-range %a -3 5)
    %b = arith.muli %a, %i : index  // expected-fact: (integer-range %b -24 40)
    %q = arith.divsi %a, %c4 : index  // expected-fact: (integer-range %q 0 1)
    %f = arith.floordivsi %a, %c4 : index  // expected-fact: (integer-range %f -1 1)
    %g = arith.ceildivsi %a, %c4 : index  // expected-fact: (integer-range %g 0 2)
    %r = arith.remsi %a, %c3 : index  // expected-fact: (integer-range %r -2 2)
    %same = index.remu %i, %c10  // expected-fact: (integer-range %same 0 8)
    %s = arith.shli %a, %c1 : index  // expected-fact: (integer-range %s -6 10)
    %t = arith.shrsi %a, %c1 : index  // expected-fact: (integer-range %t -2 2)
    %lo = arith.minsi %a, %c1 : index  // expected-fact: (integer-range %lo -3 1)
    %hi = arith.maxsi %a, %c1 : index  // expected-fact: (integer-range %hi 1 5)
    %o = arith.ori %i, %c1 : index  // expected-fact: (integer-range %o 0 15)
    %e = arith.xori %a, %i : index  // expected-fact: (integer-range %e -16 15)
    %yes = arith.cmpi ult, %i, %c10 : index  // expected-fact: (integer-range %yes -1 -1)
    %open = index.cmp eq(%i, %c4)  // expected-fact: (integer-range %open -1 0)
    %pick = arith.select %yes, %a, %u : index  // expected-fact: (integer-range %pick -3 5)
    %wide = arith.divsi %i, %m1 : index  // expected-fact: (integer-range %wide l _) (< l -8)
  }
  %and = arith.andi %c3, %c10 : index  // expected-fact: (integer-range %and 2 2)
  %or = arith.ori %c3, %c10 : index  // expected-fact: (integer-range %or 11 11)
  %xor = arith.xori %c3, %c10 : index  // expected-fact: (integer-range %xor 9 9)
  %mask = arith.andi %u, %c3 : index  // expected-fact: (integer-range %mask 0 3)
  %rest = arith.remui %u, %c10 : index  // expected-fact: (integer-range %rest 0 9)
  %clamp = arith.minui %u, %c10 : index  // expected-fact: (integer-range %clamp 0 10)
  %signed = arith.index_cast %x : i8 to index  // expected-fact: (integer-range %signed -128 127)
  %byte = arith.extui %x : i8 to i32  // expected-fact: (integer-range %byte 0 255)
  %short = index.castu %mask : index to i8  // expected-fact: (integer-range %short 0 3)
  %one = arith.constant 1 : i8
  %half = arith.shrui %x, %one : i8  // expected-fact: (integer-range %half 0 127)
  return
}

func.func @wrapping(%x: i8, %u: index, %wide: i128) {
  %one = arith.constant 1 : i8
  %half = arith.shrui %x, %one : i8
  %next = arith.addi %half, %one : i8  // expected-fact: (integer-range %next -128 127)
  %a = arith.divui %x, %x : i8  // expected-fact: (integer-range %a -128 127)
  %b = arith.remui %x, %x : i8  // expected-fact: (integer-range %b -128 127)
  %c = arith.minui %x, %x : i8  // expected-fact: (integer-range %c -128 127)
  %d = arith.shrui %x, %x : i8  // expected-fact: (integer-range %d -128 127)
  %e = arith.shli %one, %x : i8  // expected-fact: (integer-range %e -128 127)
  %f = arith.cmpi ult, %x, %one : i8  // expected-fact: (integer-range %f -1 0)
  %m1 = arith.constant -1 : index
  %sum = arith.addi %u, %u : index  // expected-fact: (integer-range %sum _ 9223372036854775807)
  %less = arith.subi %m1, %u : index  // expected-fact: (integer-range %less _ 9223372036854775807)
  %square = arith.muli %u, %u : index  // expected-fact: (integer-range %square l _) (< l 0)
  %minus = arith.muli %u, %m1 : index  // expected-fact: (integer-range %minus l _) (< l 0)
  %cut = index.casts %wide : i128 to index  // expected-fact: (integer-range %cut l _) (< l 0)
  return
}

func.func @maps(%t: tensor<6x?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %t, %c0 : tensor<6x?xf32>  // expected-fact: (integer-range %rows 6 6)
  %any = tensor.dim %t, %c1 : tensor<6x?xf32>  // expected-fact: (integer-range %any 0 _)
  affine.for %i = 0 to 10 step 4 {
    // expected-fact: (integer-range %tile 2 4)
    %tile = affine.min affine_map<(d) -> (4, 10 - d)>(%i)
    // expected-fact: (integer-range %twice 1 17)
    %twice = affine.apply affine_map<(d) -> (d * 2 + 1)>(%i)
    // expected-fact: (integer-range %turn 0 2)
    %turn = affine.apply affine_map<(d)[s] -> ((d + s) mod 3)>(%i)[%n]
    // expected-fact: (integer-range %row 0 2) (integer-range %column 0 3)
    %row, %column = affine.delinearize_index %i into (4) : index, index
    // expected-fact: (integer-range %flat 0 19)
    %flat = affine.linearize_index [%row, %column] by (3, 8) : index
    // expected-fact: (integer-range %j 0 9)
    affine.for %j = affine_map<(d) -> (d)>(%i) to min affine_map<(d) -> (d + 4, 10)>(%i) {
    }
  }
  // expected-fact: (integer-range %p 1 5)
  affine.parallel (%p) = (1) to (min(7, symbol(%n))) step (2) {
  }
  // expected-fact: (integer-range %k 0 5)
  scf.forall (%k) in (%rows) {
  }
  return
}

func.func @carried(%n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c100 = arith.constant 100 : index
  %gain = arith.select %c, %c1, %c2 : index
  // expected-fact: (integer-range %sum 0 198) (integer-range %other 0 198)
  // expected-fact: (integer-range %total 0 200)
  %total, %r = scf.for %i = %c0 to %c100 step %c1 iter_args(%sum = %c0, %other = %c0) -> (index, index) {
    %next = arith.addi %sum, %c2 : index
    %more = arith.addi %gain, %other : index
    scf.yield %next, %more : index, index
  }
  // expected-fact: (integer-range %slot 0 1)
  %last = scf.for %j = %c0 to %n step %c1 iter_args(%slot = %c0) -> index {
    %flipped = arith.subi %c1, %slot : index
    scf.yield %flipped : index
  }
  // expected-fact: (integer-range %w 0 100) (integer-range %inside 0 99)
  %end = scf.while (%w = %c0) : (index) -> index {
    %go = arith.cmpi slt, %w, %c100 : index
    scf.condition(%go) %w : index
  } do {
  ^body(%inside: index):
    %further = arith.addi %inside, %c1 : index
    scf.yield %further : index
  }
  return
}

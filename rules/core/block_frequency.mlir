func.func @nest(%n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  // expected-fact: (defined-in %c0 b) (frequency b 1.0)
  scf.for %i = %c0 to %c10 step %c3 {  // expected-fact: (defined-in %i b) (frequency b 4.0)
    scf.for %j = %c0 to %n step %c3 {  // expected-fact: (defined-in %j b) (frequency b 128.0)
      %rest = arith.remui %j, %c4 : index
      %rare = arith.cmpi eq, %rest, %c0 : index
      scf.if %rare {
        %x = arith.constant 0 : i8  // expected-fact: (defined-in %x b) (frequency b 32.0)
        // expected-fact: (defined-in %x b) (not (frequency b 1.0)) (not (frequency b 0.000001))
      } else {
        %x = arith.constant 0 : i8  // expected-fact: (defined-in %x b) (frequency b 96.0)
      }
    }
    scf.if %c {
      %x = arith.constant 0 : i8  // expected-fact: (defined-in %x b) (frequency b 2.0)
    }
    "test.region"() ({
      %x = arith.constant 0 : i8  // expected-fact: (defined-in %x b) (frequency b 4.0)
    }) : () -> ()
  }
  scf.for %i = %c10 to %c0 step %c3 {  // expected-fact: (defined-in %i b) (frequency b 0.000001)
  }
  scf.for %i = %c0 to %c10 step %c0 {  // expected-fact: (defined-in %i b) (frequency b 32.0)
  }
  %far = arith.constant 9223372036854775807 : index
  %near = arith.constant -9223372036854775807 : index
  scf.for %i = %near to %far step %c3 {  // expected-fact: (defined-in %i b) (frequency b f) (> f 1000000.0)
  }
  return
}

func.func @branches(%n: index, %c: i1) {
  %c4 = arith.constant 4 : index
  cf.br ^head(%n : index)
^head(%i: index):  // expected-fact: (defined-in %i b) (frequency b 32.0)
  cf.cond_br %c, ^body(%i : index), ^done(%i : index)
^body(%j: index):  // expected-fact: (defined-in %j b) (frequency b 32.0)
  %rest = arith.remsi %j, %c4 : index
  %usual = arith.cmpi ne, %rest, %n : index
  cf.cond_br %usual, ^join(%j : index), ^rare(%j : index)
^rare(%k: index):  // expected-fact: (defined-in %k b) (frequency b 8.0)
  cf.br ^join(%k : index)
^join(%l: index):  // expected-fact: (defined-in %l b) (frequency b 32.0)
  cf.br ^head(%l : index)
^done(%m: index):  // expected-fact: (defined-in %m b) (frequency b 1.0)
  // expected-fact: (defined-in %m b) (not (frequency b 0.000001))
  cf.cond_br %c weights([1, 3]), ^left(%m : index), ^right(%m : index)
^left(%x: index):  // expected-fact: (defined-in %x b) (frequency b 0.25)
  cf.cond_br %c, ^twice(%x : index), ^twice(%n : index)
^twice(%t: index):  // expected-fact: (defined-in %t b) (frequency b 0.25)
  return
^right(%y: index):
  cf.cond_br %c, ^even(%y : index), ^other
^even(%z: index):  // expected-fact: (defined-in %z b) (frequency b 0.375)
  return
^other:
  return
^dead(%d: index):  // expected-fact: (defined-in %d b) (frequency b 0.000001)
  return
}

module {
  func.func @weights(%n: index) {  // expected-fact: (routine @here body) (block body 0 b) (not (runs-with b _ _))
    %c4 = arith.constant 4 : index
    %rest = arith.remui %n, %c4 : index
    %rare = arith.cmpi eq, %rest, %n : index
    // expected-fact: (branch-chance @here 0 0.5) (not (branch-chance @here 0 0.25))
    cf.cond_br %rare weights([1, 1]), ^none, ^done
  ^none:
    // expected-fact: (branch-chance @here 0 0.25) (not (has-weights @here))
    cf.cond_br %rare weights([0, 0]), ^negative, ^done
  ^negative:
    cf.cond_br %rare weights([-1, 2]), ^done, ^done  // expected-fact: (not (has-weights @here))
  ^done:
    return
  }
}

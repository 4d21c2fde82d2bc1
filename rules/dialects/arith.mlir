func.func @constants() {
  %n = arith.constant -7 : i32  // expected-fact: (constant %n -7) (not (refers-to-storage _ %n))
  %i = arith.constant {other = 5} 3 : index  // expected-fact: (constant %i 3) (not (constant %i 5))
  %x = arith.constant 1.0 : f32  // expected-fact: (not (constant %x _)) (not (constant %n 3))
  // expected-fact: (refers-to-storage @here %t) (not (constant %t _)) (not (allocates @here _))
  %t = arith.constant dense<1> : tensor<4xi32>
  return
}

// -----

func.func @select(%c: i1, %cs: tensor<4xi1>, %a: tensor<4xf32>, %b: tensor<4xf32>,
                  %lanes: vector<4xi1>, %u: vector<4xf32>, %v: vector<4xf32>) {
  // expected-fact: (flows @here %a %r) (flows @here %b %r) (join-name @here "true/false operands")
  // expected-fact: (not (flows @here %c _)) (not (elementwise @here))
  %r = arith.select %c, %a, %b : tensor<4xf32>
  // expected-fact: (elementwise @here) (not (flows @here _ _)) (not (join-name @here _))
  %s = arith.select %cs, %a, %b : tensor<4xi1>, tensor<4xf32>
  // expected-fact: (not (flows @here _ _)) (not (elementwise @here))
  %t = arith.select %lanes, %u, %v : vector<4xi1>, vector<4xf32>
  return
}

// -----

!f = tensor<4xf32>
!i = tensor<4xi32>
func.func @elementwise(%x: !f, %y: !f, %m: !i, %n: !i, %tiny: tensor<4xf4E2M1FN>,
                       %scale: tensor<4xf8E8M0FNU>) {
  %0 = arith.addf %x, %y : !f  // expected-fact: (elementwise @here)
  %1 = arith.negf %x : !f  // expected-fact: (elementwise @here)
  %2 = arith.sitofp %m : !i to !f  // expected-fact: (elementwise @here)
  // expected-fact: (elementwise @here)
  %3 = arith.scaling_extf %tiny, %scale : tensor<4xf4E2M1FN>, tensor<4xf8E8M0FNU> to !f
  %4:2 = arith.addui_extended %m, %n : !i, tensor<4xi1>  // expected-fact: (elementwise @here)
  %5:2 = arith.mulsi_extended %m, %n : !i  // expected-fact: (elementwise @here)
  %6 = arith.cmpi slt, %m, %n : !i  // expected-fact: (elementwise @here)
  %7 = arith.cmpf olt, %x, %y : !f  // expected-fact: (elementwise @here)
  return
}

// -----

func.func @signless_constants_are_signed() {
  %a = arith.constant 161 : i8  // expected-fact: (constant %a -95)
  %b = arith.constant 0xFFFFFFFFFFFFFFFF : i64  // expected-fact: (constant %b -1)
  %c = arith.constant 127 : i8  // expected-fact: (constant %c 127)
  %d = arith.constant true  // expected-fact: (constant %d 1)
  return
}

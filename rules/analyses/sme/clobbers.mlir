func.func private @declared()
func.func private @careful() attributes {arm_preserves_za}
func.func @harmless() { return }
func.func @inner() {
  %z = arm_sme.zero : vector<[4]x[4]xf32>
  return
}
func.func @outer() {
  call @inner() : () -> ()
  return
}
func.func @lowered() {
  %n = "arm_sme.intr.cntsd"() : () -> i64  // expected-fact: (not (clobbers-tiles @here))
  "arm_sme.intr.zero"() <{tile_mask = 255 : i32}> : () -> ()
  return
}
func.func @f(%pointer: () -> ()) {
  call @declared() : () -> ()  // expected-fact: (clobbers-tiles @here)
  call @careful() : () -> ()  // expected-fact: (not (clobbers-tiles @here))
  call @harmless() : () -> ()  // expected-fact: (not (clobbers-tiles @here))
  call @outer() : () -> ()  // expected-fact: (clobbers-tiles @here)
  call @lowered() : () -> ()  // expected-fact: (clobbers-tiles @here)
  call_indirect %pointer() : () -> ()  // expected-fact: (clobbers-tiles @here)
  %known = func.constant @harmless : () -> ()
  call_indirect %known() : () -> ()  // expected-fact: (not (clobbers-tiles @here))
  "llvm.call"() : () -> ()  // expected-fact: (clobbers-tiles @here)
  return
}

// -----

func.func private @kernel()
func.func @unseen_code(%m: memref<?x?xf32>, %i: index) attributes {arm_in_za} {
  // expected-fact: (not (breaks-za-promise _ @here))
  %given = arm_sme.get_tile : vector<[4]x[4]xf32>
  %t = arm_sme.zero : vector<[4]x[4]xf32>  // expected-fact: (breaks-za-promise _ @here)
  // expected-fact: (clobbers-tiles @here)
  "llvm.inline_asm"() <{asm_string = "smstop", constraints = ""}> : () -> ()
  // expected-fact: (clobbers-tiles @here)
  "llvm.inline_asm"() <{asm_string = "", constraints = "~{za}"}> : () -> ()
  // expected-fact: (not (clobbers-tiles @here))
  "llvm.inline_asm"() <{asm_string = "", constraints = "~{memory}"}> : () -> ()
  "llvm.call_intrinsic"() {intrin = "llvm.x"} : () -> ()  // expected-fact: (clobbers-tiles @here)
  "llvm.invoke"() : () -> ()  // expected-fact: (clobbers-tiles @here)
  "test.run"() {callee = @kernel} : () -> ()  // expected-fact: (clobbers-tiles @here)
  arm_sme.later_operation  // expected-fact: (clobbers-tiles @here)
  return
}

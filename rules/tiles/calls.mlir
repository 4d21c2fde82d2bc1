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

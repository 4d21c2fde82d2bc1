// flags: --rules interference.own.facts
!tile = vector<[4]x[4]xf32>
func.func @stated() {
  %a = arm_sme.zero : !tile
  %b = "test.apart"(%a) : (!tile) -> !tile  // expected-fact: (always-interferes %a %b)
  %c = "test.apart"(%b) : (!tile) -> !tile  // expected-fact: (not (always-interferes %b %c))
  %d = "test.alike"(%b) : (!tile) -> !tile  // expected-fact: (tile-hint %b %d)
  return
}

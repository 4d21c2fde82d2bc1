// flags: --rules spill_options.own.facts
!tile = vector<[4]x[4]xf32>
func.func @f() {
  %a = "test.tile"() : () -> !tile
  %b = "test.tile"(%a, %a) : (!tile, !tile) -> !tile  // expected-fact: (computed-on %b (in-tile %a))
  %sum = "test.tile"(%a, %b) : (!tile, !tile) -> !tile  // expected-fact: (not (rebuilds @here _ _))
  %pair:2 = "test.tile"() : () -> (!tile, i1)  // expected-fact: (not (rebuilds @here _ _))
  %small = "test.tile"() : () -> vector<4x4xf32>  // expected-fact: (not (rebuilds @here _ _))
  %other:2 = "test.pair"() : () -> (i1, i1)  // expected-fact: (not (fits-no-chain @here))
  %x = arith.constant 1.0 : f32
  %filled = "test.fill"(%x) : (f32) -> !tile
  // expected-fact: (= (in-tile %filled) (made-by %filled "test.splat" _ 5))
  return
}

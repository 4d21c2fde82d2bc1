// flags: --rules spill_options.why.facts
!tile = vector<[16]x[16]xi8>
!m = memref<?x?xi8>
func.func @f(%m: !m, %i: index) {
  %a = arm_sme.tile_load %m[%i, %i] : !m, !tile  // expected-warning {{%a is spilled to a slot}}
  // expected-fact: (rival-tile-way %a "from-slot" 1280) (value-note _ %a "from-slot costs 1280")
  // expected-fact: (value-note _ %a "the memory that it came from may be written while it lives")
  %b = arm_sme.zero : !tile
  arm_sme.tile_store %b, %m[%i, %i] : !m, !tile
  arm_sme.tile_store %a, %m[%i, %i] : !m, !tile
  return
}

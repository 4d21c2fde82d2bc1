!tile = vector<[4]x[4]xf32>
!m = memref<?x?xf32>
!v = vector<[4]xf32>
func.func @recipes(%in: !m, %out: !m, %n: index, %v: !v, %h: vector<[8]xf16>) {
  %z = arm_sme.zero : !tile  // expected-fact: (= (in-tile %z) (computed %z)) (= (in-tile %z) (from-slot %z))
  %l = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (= (in-tile %l) (from-origin %l))
  %p = arm_sme.outerproduct %v, %v acc(%l) : !v, !v
  // expected-fact: (= (in-tile %p) (computed-on %p (from-origin %l)))
  %w = arm_sme.fmopa_2way %h, %h : vector<[8]xf16>, vector<[8]xf16> into !tile
  // expected-fact: (= (in-tile %w) (computed %w))
  %s = arm_sme.insert_tile_slice %v, %z[%n] : !v into !tile  // expected-fact: (not (rebuilds _ %s _))
  arm_sme.tile_store %s, %out[%n, %n] : !m, !tile
  // The last use may itself overwrite the origin.
  arm_sme.tile_store %p, %in[%n, %n] : !m, !tile
  return
}

func.func @origins_change(%in: !m, %out: !m, %n: index, %v: !v, %x: f32) {
  %before = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (origin-changed %before)
  %base = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (not (origin-changed %base))
  %built = arm_sme.outerproduct %v, %v acc(%base) : !v, !v  // expected-fact: (origin-changed %built)
  memref.store %x, %in[%n, %n] : !m
  %heir = arm_sme.outerproduct %v, %v acc(%before) : !v, !v  // expected-fact: (origin-changed %heir)
  %after = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (not (origin-changed %after))
  arm_sme.tile_store %built, %out[%n, %n] : !m, !tile
  arm_sme.tile_store %after, %out[%n, %n] : !m, !tile
  %looped = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (origin-changed %looped)
  scf.for %i = %n to %n step %n {
    arm_sme.tile_store %looped, %out[%n, %n] : !m, !tile
    memref.store %x, %in[%n, %n] : !m
  }
  return
}

func.func @parking(%out: !m, %n: index, %c: i1) {
  %idle = arm_sme.zero : !tile
  %rare = arm_sme.zero : !tile
  // expected-fact: (region @here 0 body) (= (in-tile %idle) (parked %idle body)) (tile-used-in %rare body)
  scf.for %i = %n to %n step %n {
    scf.if %c {
      arm_sme.tile_store %rare, %out[%n, %n] : !m, !tile
    }
  }
  arm_sme.tile_store %idle, %out[%n, %n] : !m, !tile
  return
}

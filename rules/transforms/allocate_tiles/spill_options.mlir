!tile = vector<[4]x[4]xf32>
!m = memref<?x?xf32>
!v = vector<[4]xf32>
func.func @recipes(%in: !m {llvm.noalias}, %out: !m, %n: index, %v: !v, %h: vector<[8]xf16>) {
  %z = arm_sme.zero : !tile  // expected-fact: (= (in-tile %z) (computed %z)) (= (in-tile %z) (from-slot %z))
  %l = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (= (in-tile %l) (from-origin %l))
  %p = arm_sme.outerproduct %v, %v acc(%l) : !v, !v
  // expected-fact: (= (in-tile %p) (computed-on %p (from-origin %l)))
  %w = arm_sme.fmopa_2way %h, %h : vector<[8]xf16>, vector<[8]xf16> into !tile
  // expected-fact: (= (in-tile %w) (computed %w))
  // expected-fact: (not (from-origin %z)) (not (computed %l)) (not (computed %p)) (not (rereads %w _))
  %s = arm_sme.insert_tile_slice %v, %z[%n] : !v into !tile  // expected-fact: (not (rebuilds _ %s _))
  arm_sme.tile_store %s, %out[%n, %n] : !m, !tile
  // The last use may itself overwrite the origin.
  arm_sme.tile_store %p, %in[%n, %n] : !m, !tile
  return
}

func.func @origins_change(%in: !m {llvm.noalias}, %out: !m, %n: index, %v: !v, %x: f32) {
  %before = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (origin-changed %before)
  %base = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (not (origin-changed %base))
  %built = arm_sme.outerproduct %v, %v acc(%base) : !v, !v  // expected-fact: (origin-changed %built)
  memref.store %x, %in[%n, %n] : !m
  %heir = arm_sme.outerproduct %v, %v acc(%before) : !v, !v  // expected-fact: (origin-changed %heir)
  %after = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (not (origin-changed %after))
  // expected-fact: (not (from-origin %before)) (not (computed-on %built _))
  arm_sme.tile_store %built, %out[%n, %n] : !m, !tile
  arm_sme.tile_store %after, %out[%n, %n] : !m, !tile
  %looped = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (origin-changed %looped)
  scf.for %i = %n to %n step %n {
    arm_sme.tile_store %looped, %out[%n, %n] : !m, !tile
    memref.store %x, %in[%n, %n] : !m
  }
  return
}

func.func @long_chain(%v: !v) {
  %a = arm_sme.zero : !tile
  %b = arm_sme.outerproduct %v, %v acc(%a) : !v, !v
  %c = arm_sme.outerproduct %v, %v acc(%b) : !v, !v
  %d = arm_sme.outerproduct %v, %v acc(%c) : !v, !v
  %e = arm_sme.outerproduct %v, %v acc(%d) : !v, !v
  %f = arm_sme.outerproduct %v, %v acc(%e) : !v, !v  // expected-fact: (computed-on %f _)
  %g = arm_sme.outerproduct %v, %v acc(%f) : !v, !v  // expected-fact: (not (computed-on %g _))
  return
}

// Blocks need not stand in the order in which they run.
func.func @shuffled(%in: !m {llvm.noalias}, %out: !m, %n: index, %x: f32) {
  %unused = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (from-origin %unused)
  memref.store %x, %in[%n, %n] : !m
  cf.br ^load
^write:
  memref.store %x, %in[%n, %n] : !m
  cf.br ^use
^load:
  %lost = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (origin-changed %lost)
  cf.br ^write
^use:
  arm_sme.tile_store %lost, %out[%n, %n] : !m, !tile
  %kept = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (from-origin %kept)
  cf.br ^last
^last:
  arm_sme.tile_store %kept, %out[%n, %n] : !m, !tile
  memref.store %x, %in[%n, %n] : !m
  return
}

func.func @branch_that_may_write(%in: !m {llvm.noalias}, %out: !m, %n: index) {
  %t = arm_sme.tile_load %in[%n, %n] : !m, !tile  // expected-fact: (origin-changed %t)
  cf.br ^head
^head:
  arm_sme.tile_store %t, %out[%n, %n] : !m, !tile
  "test.again"()[^head, ^done] : () -> ()
^done:
  return
}

func.func @parking(%out: !m, %n: index, %c: i1) {
  %idle = arm_sme.zero : !tile
  %rare = arm_sme.zero : !tile
  // expected-fact: (region @here 0 body) (live-through %idle body) (not (live-through %rare body))
  scf.for %i = %n to %n step %n {
    scf.if %c {
      arm_sme.tile_store %rare, %out[%n, %n] : !m, !tile
    }
    %local = arm_sme.zero : !tile
    arm_sme.tile_store %local, %out[%n, %n] : !m, !tile
  }
  // expected-fact: (defined-in %idle b) (block body _ b) (not (tile-used-in %local body))
  scf.if %c {  // expected-fact: (region @here 0 body) (live-through %idle body) (not (tile-used-in _ body))
  }
  arm_sme.tile_store %idle, %out[%n, %n] : !m, !tile
  return
}

!tile = vector<[4]x[4]xf32>
func.func @liveness(%n: index, %c: i1, %m: memref<?x?xf32>) {
  %early = arm_sme.zero : !tile
  %late = arm_sme.zero : !tile
  %local = arm_sme.zero : !tile
  arm_sme.tile_store %local, %m[%n, %n] : memref<?x?xf32>, !tile
  // expected-fact: (not (tile-live-in %local _)) (defined %local _ p) (live-interval %local p (+ p 1))
  %r = scf.for %i = %n to %n step %n iter_args(%x = %late) -> !tile {
    // expected-fact: (defined %i _ p) (tile-live-in %early p) (tile-live-in %late p) (not (tile-live-in %x p))
    scf.if %c {  // expected-fact: (holds-tile-work @here)
      // expected-fact: (holds-tile-work %r) (not (holds-tile-work @here))
      arm_sme.tile_store %early, %m[%n, %n] : memref<?x?xf32>, !tile
    }
    // expected-fact: (in-stretch @here p) (tile-live-in %early p) (tile-live-in %x p)
    scf.yield %x : !tile
  }
  // expected-fact: (not (tile-parent %r _))
  // expected-fact: (not (holds-tile-work %s))
  // expected-fact: (in-stretch @here p) (tile-live-in %late p) (not (tile-live-in %early p))
  %s = arith.select %c, %r, %late : !tile  // expected-fact: (selects-tile %s %c %r %late)
  // expected-fact: (concerns-tiles @here) (not (holds-tile-work @here))
  "test.region"() ({ "test.use"(%s) : (!tile) -> () }) : () -> ()
  scf.if %c {  // expected-fact: (not (concerns-tiles @here))
  }
  %made = "test.make"() : () -> !tile  // expected-fact: (concerns-tiles @here)
  "llvm.call"() : () -> ()  // expected-fact: (concerns-tiles @here)
  %k = arith.select %c, %n, %n : index
  // expected-fact: (not (concerns-tiles %k)) (not (selects-tile %k _ _ _))
  return
}

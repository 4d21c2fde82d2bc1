!tile = vector<[4]x[4]xf32>
!m = memref<?x?xf32>
!v = vector<[4]xf32>
func.func @f(%in: !m {llvm.noalias}, %out: !m, %n: index, %c: i1, %z: !tile) {
  %r:4 = scf.for %i = %n to %n step %n iter_args(%a = %z, %b = %z, %d = %z, %e = %z) -> (!tile, !tile, !tile, !tile) {
    // A read of what the loop does not write can be repeated.
    %v = vector.load %in[%i, %n] : !m, !v  // expected-fact: (not (partition-work _ %v _))
    %a1 = scf.if %c -> !tile {
      %grown = arm_sme.outerproduct %v, %v acc(%a) : !v, !v
      scf.yield %grown : !tile
    } else {
      scf.yield %a : !tile
    }
    %row = arm_sme.extract_tile_slice %b[%i] : !v from !tile
    vector.store %row, %out[%i, %n] : !m, !v
    %back = vector.load %out[%n, %n] : !m, !v
    %d1 = arm_sme.outerproduct %back, %v acc(%d) : !v, !v
    %lane = vector.extract %row[0] : f32 from !v
    %is = arith.cmpf oeq, %lane, %lane : f32
    scf.if %is {
      %steered = arm_sme.zero : !tile
    }
    scf.yield %a1, %b, %d1, %e : !tile, !tile, !tile, !tile
  }
  // expected-fact: (partition-value l %a s) (partition-value l %r#0 s) (partition-work l %grown s)
  // expected-fact: (partition-value l %b s) (partition-value l %d s) (partition-work l %steered s)
  // expected-fact: (partition-value l %a s) (partition-value l %b t) (partition-value l %e u) (!= s t) (!= s u) (!= t u)
  %last = scf.while (%w = %z) : (!tile) -> !tile {  // expected-fact: (partition-value @here %w _)
    scf.condition(%c) %w : !tile
  } do {
  ^again(%t: !tile):
    arm_sme.tile_store %t, %out[%n, %n] : !m, !tile
    scf.yield %t : !tile
  }
  return
}

func.func @memory(%left: !m {llvm.noalias}, %right: !m, %n: index, %z: !tile) {
  %unknown = "test.buffer"() : () -> !m
  scf.for %i = %n to %n step %n {
    %a = arm_sme.zero : !tile
    %b = arm_sme.zero : !tile
    arm_sme.tile_store %a, %left[%i, %n] : !m, !tile
    arm_sme.tile_store %b, %right[%i, %n] : !m, !tile
    // expected-fact: (partition-work l %a s) (partition-work l %b t) (!= s t)
  }
  scf.for %i = %n to %n step %n {
    // expected-fact: (partition-work l @here s) (partition-work l %seen s)
    arm_sme.tile_store %z, %left[%i, %n] : !m, !tile
    %seen = arm_sme.tile_load %unknown[%i, %n] : !m, !tile
  }
  scf.for %i = %n to %n step %n {
    arm_sme.tile_store %z, %right[%i, %n] : !m, !tile  // expected-fact: (partition-work _ @here _)
  }
  arm_sme.tile_store %z, %left[%n, %n] : !m, !tile  // expected-fact: (not (partition-work _ @here _))
  return
}

func.func @nests(%n: index, %c: i1, %z: !tile, %v: !v) {
  %r:3 = scf.for %i = %n to %n step %n iter_args(%a = %z, %b = %z, %u = %v) -> (!tile, !tile, !v) {
    // expected-fact: (not (partition-work _ @here _))
    %inner:2 = scf.for %j = %n to %n step %n iter_args(%x = %a, %y = %b) -> (!tile, !tile) {
      scf.yield %x, %y : !tile, !tile
    }
    %row = arm_sme.extract_tile_slice %inner#0[%i] : !v from !tile
    %twice = arith.addf %u, %u : !v  // expected-fact: (partition-work _ %twice _)
    %plain = arith.select %c, %v, %v : !v  // expected-fact: (not (partition-value _ %plain _))
    scf.yield %inner#0, %inner#1, %row : !tile, !tile, !v
  }
  // expected-fact: (partition-value l %a s) (partition-value l %u s) (partition-value l %b t) (!= s t)
  %after = arith.select %c, %r#0, %z : !tile
  // expected-fact: (not (partition-work _ %after _)) (not (partition-value _ %after _))
  scf.for %i = %n to %n step %n {  // expected-fact: (not (in-tile-loop _ @here))
  }
  scf.parallel (%i) = (%n) to (%n) step (%n) {  // expected-fact: (not (in-tile-loop _ @here))
    %t = arm_sme.zero : !tile
  }
  // expected-fact: (not (partition-value @here _ _))
  %chosen = scf.execute_region -> !tile {
    scf.yield %z : !tile
  }
  return
}

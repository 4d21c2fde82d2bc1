// flags: --assign-tile-ids

// There is one 8-bit tile, so of two live values the cheaper is spilled.
!tile = vector<[16]x[16]xi8>
!row = vector<[16]xi8>
func.func @more_accesses(%i: index) {
  %cheap = arm_sme.get_tile : !tile  // expected-warning {{[tile-spill]}}
  %dear = arm_sme.get_tile : !tile  // expected-fact: (tile %dear 0) (tile %cheap 16)
  %0 = arm_sme.extract_tile_slice %dear[%i] : !row from !tile
  "test.use"(%cheap, %dear) : (!tile, !tile) -> ()
  return
}

func.func @loop(%i: index) {
  %cheap = arm_sme.get_tile : !tile  // expected-warning {{[tile-spill]}}
  %dear = arm_sme.get_tile : !tile
  scf.for %j = %i to %i step %i {
    %0 = arm_sme.extract_tile_slice %dear[%i] : !row from !tile
  }
  %1 = arm_sme.extract_tile_slice %cheap[%i] : !row from !tile
  %2 = arm_sme.extract_tile_slice %cheap[%i] : !row from !tile
  return
}

// CHECK-LABEL: @choice_is_no_loop
// CHECK: extract_tile_slice %cheap{{.*}}tile_id = 16
func.func @choice_is_no_loop(%c: i1, %i: index) {
  %cheap = arm_sme.get_tile : !tile  // expected-warning {{[tile-spill]}}
  %dear = arm_sme.get_tile : !tile
  scf.if %c {
    %0 = arm_sme.extract_tile_slice %cheap[%i] : !row from !tile
  }
  %1 = arm_sme.extract_tile_slice %dear[%i] : !row from !tile
  %2 = arm_sme.extract_tile_slice %dear[%i] : !row from !tile
  return
}

func.func @choice_in_loop(%c: i1, %i: index) {
  %cheap = arm_sme.get_tile : !tile  // expected-warning {{[tile-spill]}}
  %dear = arm_sme.get_tile : !tile
  scf.for %j = %i to %i step %i {
    scf.if %c {
      %0 = arm_sme.extract_tile_slice %dear[%i] : !row from !tile
    }
  }
  %1 = arm_sme.extract_tile_slice %cheap[%i] : !row from !tile
  %2 = arm_sme.extract_tile_slice %cheap[%i] : !row from !tile
  return
}

func.func @nested_loops(%c: i1, %i: index) {
  %cheap = arm_sme.get_tile : !tile  // expected-warning {{[tile-spill]}}
  %dear = arm_sme.get_tile : !tile
  scf.for %j = %i to %i step %i {
    %0 = arm_sme.extract_tile_slice %cheap[%i] : !row from !tile
    %1 = arm_sme.extract_tile_slice %cheap[%i] : !row from !tile
    scf.while : () -> () {
      scf.condition(%c)
    } do {
      %2 = arm_sme.extract_tile_slice %dear[%i] : !row from !tile
      scf.yield
    }
  }
  return
}

func.func @loop_of_branches(%c: i1, %i: index) {
  %cheap = arm_sme.get_tile : !tile  // expected-warning {{[tile-spill]}}
  %dear = arm_sme.get_tile : !tile
  cf.br ^again
^again:
  %0 = arm_sme.extract_tile_slice %dear[%i] : !row from !tile
  cf.cond_br %c, ^again, ^end
^end:
  %1 = arm_sme.extract_tile_slice %cheap[%i] : !row from !tile
  %2 = arm_sme.extract_tile_slice %cheap[%i] : !row from !tile
  return
}

func.func @both_kinds_add_up(%c: i1, %i: index) {
  %cheap = arm_sme.get_tile : !tile  // expected-warning {{[tile-spill]}}
  %dear = arm_sme.get_tile : !tile
  scf.for %j = %i to %i step %i {
    %0 = arm_sme.extract_tile_slice %cheap[%i] : !row from !tile
    %1 = arm_sme.extract_tile_slice %cheap[%i] : !row from !tile
    scf.execute_region {
      cf.br ^again
    ^again:
      %2 = arm_sme.extract_tile_slice %dear[%i] : !row from !tile
      cf.cond_br %c, ^again, ^end
    ^end:
      scf.yield
    }
  }
  return
}

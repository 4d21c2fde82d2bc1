!tile = vector<[4]x[4]xf32>
func.func @live_together(%p: !tile, %q: !tile, %row: vector<[4]xf32>, %fixed: vector<4x4xf32>) {
  %a = arm_sme.get_tile : !tile
  %unused = arm_sme.get_tile : !tile
  %foreign = "test.make"() : () -> !tile
  %wide = arm_sme.get_tile : vector<[2]x[2]xf64>
  "test.use"(%a, %p, %q, %row, %fixed) : (!tile, !tile, !tile, vector<[4]xf32>, vector<4x4xf32>) -> ()
  %later = arm_sme.get_tile : !tile
  // expected-fact: (interferes %a %unused) (interferes %unused %a) (interferes %a %foreign) (interferes %a %wide)
  // expected-fact: (interferes %p %q) (interferes %p %a) (not (interferes %a %a)) (not (interferes %unused %foreign))
  // expected-fact: (not (interferes %later _)) (not (interferes %row _)) (not (interferes %fixed _))
  // expected-fact: (live-together %unused %a) (not (live-together %a %unused)) (not (live-together %a %a))
  // expected-fact: (not (holds-tile %row _ _)) (not (same-contents %a _))
  return
}

// -----

// Values that come to be at one point overwrite each other, even unused.
!tile = vector<[4]x[4]xf32>
func.func @unused_results() {
  %0 = arm_sme.get_tile : !tile
  %a, %b = "test.make"() : () -> (!tile, !tile)  // expected-fact: (interferes %a %b)
  return
}

// -----

!tile = vector<[4]x[4]xf32>
func.func @ties(%c: i1, %v: vector<[4]xf32>, %i: index, %t: tensor<4xf32>, %x: f32) {
  %a = arm_sme.get_tile : !tile
  // expected-fact: (tie @here %a %b) (not (tie _ %b %a)) (not (interferes %a %b))
  %b = arm_sme.insert_tile_slice %v, %a[%i] : vector<[4]xf32> into !tile
  // expected-fact: (tie @here %b %r) (tie @here %other %r) (not (tie _ %r _)) (not (tie @here %a _))
  %r = scf.if %c -> !tile {
    scf.yield %b : !tile
  } else {
    %other = arm_sme.zero : !tile
    scf.yield %other : !tile
  }
  %copy = arm_sme.copy_tile %r : !tile  // expected-fact: (not (tie @here _ _))
  %row = arith.select %c, %v, %v : vector<[4]xf32>  // expected-fact: (not (tie @here _ _))
  %u = tensor.insert %x into %t[%i] : tensor<4xf32>  // expected-fact: (not (tie @here _ _))
  return
}

// -----

// Only a function with a tile operation needs tiles, and its signature needs none.
!tile = vector<[4]x[4]xf32>
func.func @without(%c: i1, %p: !tile, %q: !tile) -> !tile {
  %r = arith.select %c, %p, %q : !tile
  // expected-fact: (not (tie _ _ %r)) (not (interferes %p _)) (not (tile %p _)) (not (tile %r _))
  return %r : !tile
}
// expected-fact: (outcome @here 0 w) (not (tile w _))
func.func @with() -> !tile {
  %a = arm_sme.get_tile : !tile  // expected-fact: (tile %a 0)
  return %a : !tile
}

// -----

// A function is apart from the top level that holds it.
!tile = vector<[4]x[4]xf32>
%outer = arm_sme.get_tile : !tile  // expected-fact: (tile %outer 0)
func.func @inner(%p: !tile) {
  return  // expected-fact: (not (tile %p _))
}

// -----

// A call may return a new tile, so a join with it is not the other arm.
!tile = vector<[4]x[4]xf32>
func.func @make() -> !tile {
  %made = arm_sme.zero : !tile
  return %made : !tile
}
func.func @joined_result(%c: i1) {
  %a = arm_sme.get_tile : !tile
  %called = call @make() : () -> !tile
  %r = arith.select %c, %a, %called : !tile
  "test.use"(%a, %r) : (!tile, !tile) -> ()  // expected-fact: (interferes %r %a)
  return
}

// -----

// A value that needs no tile is tied to none.
!tile = vector<[4]x[4]xf32>
!future = !async.value<!tile>
async.func @plain(%p: !tile) -> !future {
  async.return %p : !tile
}
async.func @tiled(%q: !tile) -> !future {
  %f = async.call @plain(%q) : (!tile) -> !future
  %r = async.await %f : !future  // expected-fact: (flows @here %p %r) (not (tie @here _ _))
  %a = arm_sme.get_tile : !tile
  async.return %a : !tile
}
func.func @caller(%t: !tile) {
  %g = async.call @tiled(%t) : (!tile) -> !future
  %s = async.await %g : !future  // expected-fact: (flows @here %a %s) (not (tie @here _ _))
  return
}

// -----

// Only tiles interfere, whatever else is live.
func.func @live_queue() {
  %q = gpu.create_queue
  %a = arm_sme.get_tile : vector<[4]x[4]xf32>  // expected-fact: (not (interferes %a _))
  gpu.destroy_queue %q
  return
}

// -----

// An operation on what is no tile has neither a tie nor a cost.
!tile = vector<[4]x[4]xf32>
!fixed = vector<4x4xf32>
func.func @wrong_types(%p: !fixed, %v: vector<[4]xf32>, %i: index) {
  %a = "arm_sme.insert_tile_slice"(%v, %p, %i) : (vector<[4]xf32>, !fixed, index) -> !tile
  %b = "arm_sme.insert_tile_slice"(%v, %a, %i) : (vector<[4]xf32>, !tile, index) -> !fixed
  // expected-fact: (not (tie _ _ %a)) (not (tie _ _ %b)) (not (tile %p _)) (not (tile %b _))
  return
}

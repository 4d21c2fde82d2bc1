func.func private @takes(vector<[4]x[4]xf32>)
func.func private @gives() -> vector<[4]x[4]xf32>

// expected-fact: (crosses-boundary @here %given)
func.func @boundaries(%given: vector<[4]x[4]xf32>) -> vector<[4]x[4]xf32> {
  %zero = arm_sme.zero : vector<[4]x[4]xf32>
  // expected-fact: (crosses-boundary @here %zero)
  call @takes(%zero) : (vector<[4]x[4]xf32>) -> ()
  // expected-fact: (crosses-boundary @here %got)
  %got = call @gives() : () -> vector<[4]x[4]xf32>
  // expected-fact: (crosses-boundary @here %got)
  return %got : vector<[4]x[4]xf32>
}

func.func private @scalar(i32) -> i32

// expected-fact: (not (crosses-boundary @here _))
func.func @within(%n: i32) -> i32 {
  %zero = arm_sme.zero : vector<[4]x[4]xf32>
  // expected-fact: (not (crosses-boundary @here _)) (not (needs-tile-as-vector @here _))
  %m = call @scalar(%n) : (i32) -> i32
  return %m : i32  // expected-fact: (not (crosses-boundary @here _))
}

// -----

// expected-fact: (not (needs-tile-as-vector @here _))
func.func @names(%c: i1, %lanes: vector<[4]x[4]xi1>, %n: index) {
  // expected-fact: (not (needs-tile-as-vector @here _))
  %zero = arm_sme.zero : vector<[4]x[4]xf32>
  // expected-fact: (not (needs-tile-as-vector @here _))
  %either = arith.select %c, %zero, %zero : vector<[4]x[4]xf32>
  // expected-fact: (needs-tile-as-vector @here %mixed)
  %mixed = arith.select %lanes, %zero, %zero : vector<[4]x[4]xi1>, vector<[4]x[4]xf32>
  // expected-fact: (not (needs-tile-as-vector @here _))
  %yielded = scf.execute_region -> vector<[4]x[4]xf32> {
    // expected-fact: (not (needs-tile-as-vector @here _))
    scf.yield %either : vector<[4]x[4]xf32>
  }
  // expected-fact: (not (needs-tile-as-vector @here _))
  %looped = scf.for %i = %n to %n step %n iter_args(%carried = %zero) -> vector<[4]x[4]xf32> {
    scf.yield %carried : vector<[4]x[4]xf32>
  }
  // expected-fact: (needs-tile-as-vector @here %inner)
  "test.region"() ({
  ^entry(%inner: vector<[4]x[4]xf32>):
    // expected-fact: (needs-tile-as-vector @here %inner)
    "test.yield"(%inner) : (vector<[4]x[4]xf32>) -> ()
  }) : () -> ()
  // expected-fact: (not (needs-tile-as-vector @here _))
  cf.br ^next(%yielded : vector<[4]x[4]xf32>)
^next(%passed: vector<[4]x[4]xf32>):
  return
}

// -----

func.func private @outside()

func.func @keeping(%i: index) {
  %queue = gpu.create_queue
  %dead = arm_sme.zero {tile_id = 0 : i32} : vector<[4]x[4]xf32>
  // expected-fact: (not (must-keep @here _))
  %kept = arm_sme.zero {tile_id = 1 : i32} : vector<[4]x[4]xf32>
  // expected-fact: (must-keep @here %kept)
  // expected-fact: (not (must-keep @here %dead)) (not (must-keep @here %queue))
  call @outside() : () -> ()
  // expected-fact: (not (must-keep @here _))
  "test.other"() {tile_id = 16 : i32} : () -> ()
  // expected-fact: (must-keep @here %kept)
  %in_memory = arm_sme.zero {tile_id = 16 : i32} : vector<[4]x[4]xf32>
  %row = arm_sme.extract_tile_slice %kept[%i] {tile_id = 1 : i32} : vector<[4]xf32> from vector<[4]x[4]xf32>
  gpu.destroy_queue %queue
  return
}

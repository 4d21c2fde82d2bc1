!tile = vector<[4]x[4]xf32>
func.func @whole_tiles(%m: memref<?x?xf32>, %i: index) {
  %z = arm_sme.zero : !tile  // expected-fact: (works-on-tile @here %z)
  // expected-fact: (works-on-tile @here %c) (not (works-on-tile @here %z)) (not (updates @here _ _))
  %c = arm_sme.copy_tile %z : !tile
  // expected-fact: (works-on-tile @here %l) (reads @here %m) (not (writes @here _))
  %l = arm_sme.tile_load %m[%i, %i] : memref<?x?xf32>, !tile
  // expected-fact: (works-on-tile @here %c) (writes @here %m) (not (reads @here %m))
  arm_sme.tile_store %c, %m[%i, %i] : memref<?x?xf32>, !tile
  return
}

// -----

!tile = vector<[4]x[4]xf32>
func.func @slices(%m: memref<?x?xf32>, %i: index, %k: index, %mask: vector<[4]xi1>, %v: vector<[4]xf32>) {
  %t = arm_sme.get_tile : !tile
  // expected-fact: (works-on-tile @here %l) (updates @here %t %l) (reads @here %m)
  %l = arm_sme.load_tile_slice %m[%i, %i], %mask, %t, %k : memref<?x?xf32>, vector<[4]xi1>, !tile
  // expected-fact: (works-on-tile @here %r) (updates @here %l %r)
  %r = arm_sme.insert_tile_slice %v, %l[%k] : vector<[4]xf32> into !tile
  // expected-fact: (works-on-tile @here %r) (not (works-on-tile @here %e))
  %e = arm_sme.extract_tile_slice %r[%k] : vector<[4]xf32> from !tile
  // expected-fact: (works-on-tile @here %r) (writes @here %m)
  arm_sme.store_tile_slice %r, %k, %mask, %m[%i, %i] : memref<?x?xf32>, vector<[4]xi1>, !tile
  return
}

// -----

!tile = vector<[4]x[4]xf32>
func.func @products(%a: vector<[4]xf32>, %b: vector<[4]xf32>, %c: vector<[8]xf16>, %d: vector<[8]xf16>) {
  // expected-fact: (works-on-tile @here %p) (not (updates _ _ %p))
  %p = arm_sme.outerproduct %a, %b : vector<[4]xf32>, vector<[4]xf32>
  // expected-fact: (works-on-tile @here %q) (updates @here %p %q)
  %q = arm_sme.outerproduct %a, %b acc(%p) : vector<[4]xf32>, vector<[4]xf32>
  // expected-fact: (works-on-tile @here %r) (not (updates _ _ %r))
  %r = arm_sme.fmopa_2way %c, %d : vector<[8]xf16>, vector<[8]xf16> into !tile
  // expected-fact: (works-on-tile @here %s) (updates @here %r %s)
  %s = arm_sme.fmopa_2way %c, %d acc(%r) : vector<[8]xf16>, vector<[8]xf16> into !tile
  return
}

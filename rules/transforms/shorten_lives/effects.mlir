!m = memref<4xi32>
memref.global "private" constant @weights : memref<2x2xi32> = dense<1>

func.func @effects(%p: !m, %open: memref<?xi32>, %x: i32, %i: index, %ok: i1) {
  %a = memref.alloc() : !m
  %g = memref.get_global @weights : memref<2x2xi32>
  %w = memref.collapse_shape %g [[0, 1]] : memref<2x2xi32> into !m
  // expected-fact: (not (outside-effect @here _))
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%w : !m) outs(%a : !m) {
  ^bb0(%in: i32, %old: i32):
    %j = linalg.index 0 : index
    linalg.yield %in : i32
  }
  // expected-fact: (outside-effect @here "read") (not (outside-effect @here "write"))
  memref.copy %p, %a : !m to !m
  memref.copy %a, %p : !m to !m  // expected-fact: (outside-effect @here "write")
  cf.assert %ok, "no"  // expected-fact: (outside-effect @here "write")
  %q = arith.divsi %x, %x : i32  // expected-fact: (outside-effect @here "read")
  %y = memref.load %a[%i] : !m  // expected-fact: (outside-effect @here "read")
  %c = memref.cast %open : memref<?xi32> to !m  // expected-fact: (outside-effect @here "read")
  %s = memref.alloca() : !m  // expected-fact: (outside-effect @here "write")
  %t = arm_sme.zero : vector<[4]x[4]xi32>  // expected-fact: (outside-effect @here "write")
  // expected-fact: (outside-effect @here "read") (not (outside-effect @here "write"))
  scf.for %k = %i to %i step %i {
    memref.store %x, %a[%k] : !m
  }
  // expected-fact: (outside-effect @here "read") (not (outside-effect @here "write"))
  memref.alloca_scope {
  }
  scf.if %ok {  // expected-fact: (outside-effect @here "write")
    vector.print %x : i32
  }
  memref.dealloc %a : !m
  return
}

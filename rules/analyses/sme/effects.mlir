!tile = vector<[4]x[4]xf32>
!m = memref<?x?xf32>
func.func private @f(%a: !m, %b: !m, %d: !m, %n: index, %c: i1, %x: f32) {
  %t = arm_sme.tile_load %a[%n, %n] : !m, !tile
  // expected-fact: (may-read-memory %t m) (may-write-memory @here m)
  memref.store %x, %b[%n, %n] : !m
  // expected-fact: (= m (memory-of (alias-class %a))) (= all (all-memory)) (not (may-write-memory @here m)) (not (may-write-memory @here all))
  memref.store %x, %d[%n, %n] : !m
  %view = memref.cast %a : !m to memref<4x4xf32>
  %far = memref.memory_space_cast %view : memref<4x4xf32> to memref<4x4xf32, 1>
  %new = memref.alloc(%n, %n) : !m  // expected-fact: (memory-access %new _ true)
  %either = arith.select %c, %new, %d : !m
  memref.dealloc %new : !m  // expected-fact: (may-write-memory @here (memory-of (alias-class %either)))
  %strange = "test.buffer"() : () -> !m  // expected-fact: (may-write-memory %strange (all-memory))
  %y = memref.load %strange[%n, %n] : !m  // expected-fact: (may-read-memory %y (some-memory))
  memref.store %x, %strange[%n, %n] : !m  // expected-fact: (may-write-memory @here (all-memory))
  scf.if %c {  // expected-fact: (not (may-read-memory @here _))
    scf.yield  // expected-fact: (not (may-read-memory @here _))
  }
  scf.execute_region {
    ub.unreachable  // expected-fact: (has-hidden-effect @here)
  }
  "test.region"() ({
    "test.end"() : () -> ()  // expected-fact: (has-hidden-effect @here)
  }) : () -> ()
  // expected-fact: (may-read-number %t n) (> n -1) (may-read-number %t -2)
  // expected-fact: (may-write-number %new n) (> n -1) (may-write-number %new -1)
  return
}
func.func private @guest(%a: !m, %b: !m, %n: index, %x: f32) {
  %t = arm_sme.tile_load %a[%n, %n] : !m, !tile
  // expected-fact: (= some (some-memory)) (not (may-read-memory %t some))
  memref.store %x, %b[%n, %n] : !m  // expected-fact: (may-write-memory @here (all-memory))
  return
}
func.func @ways_in(%a: !m, %b: !m, %c: i1) {
  %z = arm_sme.zero : !tile
  cf.cond_br %c, ^join(%a : !m), ^aside(%b : !m)
^aside(%plain: !m):  // expected-fact: (in-alias-class %plain p) (not (unknown-class p))
  "test.jump"(%plain)[^join] : (!m) -> ()
^join(%mixed: !m):  // expected-fact: (unknown-class (alias-class %mixed))
  return
}
func.func @host(%known: !m, %n: index, %x: f32) {
  %strange = "test.buffer"() : () -> !m
  call @guest(%known, %strange, %n, %x) : (!m, !m, index, f32) -> ()
  return
}
func.func @g(%one: !m {llvm.noalias}, %other: !m {llvm.noalias}, %n: index, %c: i1, %x: f32) {
  // expected-fact: (not (has-hidden-effect @here))
  call @f(%one, %one, %other, %n, %c, %x) : (!m, !m, !m, index, i1, f32) -> ()
  %own = memref.alloc(%n, %n) : !m  // expected-fact: (not (memory-access @here _ _))
  %y = memref.load %own[%n, %n] : !m  // expected-fact: (not (memory-access @here _ _))
  memref.store %y, %own[%n, %n] : !m  // expected-fact: (not (memory-access @here _ _))
  memref.dealloc %own : !m  // expected-fact: (not (memory-access @here _ _))
  return
}

func.func @called_in_place(%a: !m, %b: !m, %n: index, %x: f32) {
  %t = arm_sme.tile_load %a[%n, %n] : !m, !tile
  // expected-fact: (may-read-memory %t m) (may-write-memory @here m)
  memref.store %x, %b[%n, %n] : !m
  return
}
// flags: --disable out-of-bounds

// Without any tile, nothing is worked out.
func.func private @declared()
func.func @f(%pointer: () -> (), %m: memref<f32>) {
  call @declared() : () -> ()
  call_indirect %pointer() : () -> ()
  // expected-fact: (not (clobbers-tiles _)) (not (tile-parent _ _))
  // expected-fact: (not (transfer-price _ _ _ _))
  scf.execute_region {
    scf.yield
  }
  return
}

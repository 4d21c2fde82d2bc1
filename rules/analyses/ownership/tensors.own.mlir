// flags: --rules tensors.own.facts
!t = tensor<8xf32>
func.func private @layer(%x: !t) -> !t {
  %y = "dev.relu"(%x) : (!t) -> !t
  return %y : !t
}
func.func @leaks(%x: !t, %f: f32, %c: i1) {
  // expected-warning @below {{leak}}
  %lost = func.call @layer(%x) : (!t) -> !t
  // expected-warning @below {{along every path}}
  %some = "dev.relu"(%lost) : (!t) -> !t
  scf.if %c {
    "dev.free"(%some) : (!t) -> ()
  }
  %new = "dev.relu"(%x) : (!t) -> !t
  %filled = linalg.fill ins(%f : f32) outs(%new : !t) -> !t
  "dev.free"(%filled) : (!t) -> ()
  // expected-error @below {{double-free}}
  "dev.free"(%new) : (!t) -> ()
  return
}

!m = memref<4xi1>
func.func private @w(%b: !m) {
  %x = arith.constant true
  %t = gpu.memset async %b, %x : !m, i1
  gpu.wait [%t]
  return
}

// With 306 pending accesses, each is followed past 294 others.
// expected-remark @below {{more than 294 pieces of work apart may be missed}}
func.func @crowded(%near: !m, %far: !m, %b: !m, %x: i1) {
  %s = gpu.memset async %far, %x : !m, i1
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  %t = gpu.memset async %near, %x : !m, i1
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()  call @w(%b) : (!m) -> ()
  gpu.memset %near, %x : !m, i1  // expected-error {{async-race}}
  gpu.memset %far, %x : !m, i1
  return
}

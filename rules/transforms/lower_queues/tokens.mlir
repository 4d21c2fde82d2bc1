!t = !gpu.async.token

func.func @through_a_branch() {
  %t = gpu.wait async
  cf.br ^next(%t : !t)  // expected-fact: (passes-token @here %t)
^next(%joined: !t):  // expected-fact: (joined-token %joined)
  gpu.wait [%joined]
  return
}

func.func @from_outside(%once: !t, %twice: !t, %nested: !t, %c: i1) {
  gpu.wait [%once]  // expected-fact: (not (awaited-at-once %once))
  gpu.wait [%twice]
  gpu.wait [%twice]  // expected-fact: (awaited-at-once %twice)
  scf.if %c {
    gpu.wait [%nested]  // expected-fact: (awaited-at-once %nested)
  }
  return
}

func.func @given_to_a_kernel(%n: index) {
  %t = gpu.wait async  // expected-fact: (token-escapes _ %t)
  gpu.launch_func @k::@run blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%t : !t)
  return
}

func.func @through_a_select(%a: !t, %b: !t, %c: i1) {
  // expected-fact: (passes-token _ %a) (passes-token _ %b) (joined-token %either)
  %either = arith.select %c, %a, %b : !t
  return
}

func.func @a_copy_that_nothing_reads(%given: memref<4xf32>) {
  %unread = gpu.alloc () : memref<4xf32>
  // expected-fact: (not (survives-canonicalization %t))
  %t = gpu.memcpy async %unread, %given : memref<4xf32>, memref<4xf32>
  return
}

// -----

!t = !gpu.async.token

func.func private @same(%given: !t) -> !t {  // expected-fact: (retyped-function _ %given)
  return %given : !t  // expected-fact: (passes-token @here %given)
}

func.func @through_a_call() {
  %t = gpu.wait async
  %back = call @same(%t) : (!t) -> !t  // expected-fact: (joined-token %back)
  gpu.wait [%back]
  return
}

func.func @through_an_unknown_branch() {
  %t = gpu.wait async
  "t.jump"(%t)[^next] : (!t) -> ()
^next(%kept: !t):  // expected-fact: (not (joined-token %kept))
  gpu.wait [%kept]
  return
}

// flags: --rules subsets.transfers.facts
!m = memref<8xf32>
!t = !x.token

func.func @source_and_target(%m: !m, %x: f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %t = "x.copy"(%m, %c0, %m, %c2, %c2) : (!m, index, !m, index, index) -> !t
  %source = memref.load %m[%c0] : !m
  %target = memref.load %m[%c2] : !m  // expected-warning {{%m is read}}
  memref.store %x, %m[%c0] : !m  // expected-warning {{%m is written}}
  memref.store %x, %m[%c4] : !m
  return
}

func.func @later_work_on_another_part_subsumes_nothing(%in: !m, %m: !m) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %t = "x.copy"(%in, %c0, %m, %c0, %c4) : (!m, index, !m, index, index) -> !t
  %u = "x.copy"(%in, %c0, %m, %c4, %c4, %t) : (!m, index, !m, index, index, !t) -> !t
  %y = memref.load %m[%c0] : !m  // expected-warning {{%m is read}}
  return
}

func.func @two_ranges_of_one_axis(%m: !m, %x: f32) {
  %c7 = arith.constant 7 : index
  %t = "x.ends"(%m) : (!m) -> !t
  memref.store %x, %m[%c7] : !m  // expected-warning {{%m is written}}
  return
}

func.func @a_transfer_may_be_empty(%in: !m, %a: !m, %b: !m, %n: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %t = "x.copy"(%in, %c0, %a, %c0, %c4) : (!m, index, !m, index, index) -> !t
  %u = "x.copy"(%in, %c0, %b, %c0, %n) : (!m, index, !m, index, index) -> !t
  memref.dealloc %a : !m  // expected-error {{async-race}}
  memref.dealloc %b : !m  // expected-warning {{async-race}}
  return
}

func.func @a_token_from_before(%m: !m, %t: !t, %i: index) {
  "x.fill"(%m, %t) : (!m, !t) -> ()
  %early = memref.load %m[%i] : !m  // expected-error {{%m is read}}
  "x.wait"(%t) : (!t) -> ()
  %late = memref.load %m[%i] : !m
  return
}

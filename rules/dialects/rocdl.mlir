llvm.func @kernel() attributes {rocdl.kernel} {
  %t = rocdl.workitem.id.x range <i32, 0, 8> : i32  // expected-fact: (grid-index %t "thread x")
  %b = rocdl.workgroup.id.y : i32  // expected-fact: (grid-index %b "block y")
  %threads = rocdl.workgroup.dim.z : i32  // expected-fact: (grid-size %threads "thread z")
  %blocks = rocdl.grid.dim.x : i32  // expected-fact: (grid-size %blocks "block x")
  rocdl.barrier  // expected-fact: (barrier @here "workgroup")
  rocdl.s.barrier.wait id = -1  // expected-fact: (barrier @here "workgroup")
  llvm.return
}

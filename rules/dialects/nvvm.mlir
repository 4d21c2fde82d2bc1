llvm.func @kernel(%mask: i32) attributes {nvvm.kernel} {
  %t = nvvm.read.ptx.sreg.tid.x range <i32, 0, 8> : i32  // expected-fact: (grid-index %t "thread x")
  %b = nvvm.read.ptx.sreg.ctaid.y : i32  // expected-fact: (grid-index %b "block y")
  // expected-fact: (grid-size %threads "thread z") (not (grid-index %threads _))
  %threads = nvvm.read.ptx.sreg.ntid.z : i32
  %blocks = nvvm.read.ptx.sreg.nctaid.x : i32  // expected-fact: (grid-size %blocks "block x")
  %lane = nvvm.read.ptx.sreg.laneid : i32  // expected-fact: (grid-index %lane "lane")
  nvvm.barrier0  // expected-fact: (barrier @here "workgroup")
  nvvm.barrier id = %b number_of_threads = %threads  // expected-fact: (barrier @here "workgroup")
  nvvm.bar.warp.sync %mask : i32  // expected-fact: (barrier @here "subgroup")
  nvvm.cp.async.commit.group  // expected-fact: (commits-dma @here "cp.async")
  nvvm.cp.async.wait.group 1  // expected-fact: (drains-dma @here "cp.async" 1)
  nvvm.cp.async.bulk.commit.group
  nvvm.cp.async.bulk.wait_group 0 {read}  // expected-fact: (drains-dma @here "cp.async.bulk" 0)
  llvm.return
}

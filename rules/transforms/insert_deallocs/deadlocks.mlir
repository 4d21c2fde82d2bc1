// flags: --insert-deallocs
!m = memref<4xf32>
!t = !async.token

// CHECK-LABEL: @awaits_the_value
// CHECK: async.await %value
// CHECK-NEXT: memref.dealloc %a
func.func @awaits_the_value(%i: index) {
  %a = memref.alloc() : !m
  %go = async.runtime.create : !t
  %done, %value = async.execute [%go] -> !async.value<f32> {
    %x = memref.load %a[%i] : !m
    async.yield %x : f32
  }
  async.runtime.set_available %go : !t
  %x = async.await %value : !async.value<f32>
  return
}

func.func private @same(%token: !t) -> !t {
  return %token : !t
}

// CHECK-LABEL: @started_later
// CHECK: %freed = async.execute {
// CHECK-NEXT: async.await %done
// CHECK-NEXT: memref.dealloc %a
// CHECK: set_available
func.func @started_later(%c: i1, %i: index) {
  %go = async.runtime.create : !t
  %picked = arith.select %c, %go, %go : !t
  %passed = call @same(%picked) : (!t) -> !t
  cf.br ^next(%passed : !t)
^next(%token: !t):
  %group = async.create_group %i : !async.group
  %rank = async.add_to_group %token, %group : !t
  %a = memref.alloc() : !m
  %done = async.execute {
    async.await_all %group
    %x = memref.load %a[%i] : !m
    async.yield
  }
  async.runtime.set_available %go : !t
  return
}

// CHECK-LABEL: @started_by_the_caller
// CHECK: %freed = async.execute {
// CHECK-NEXT: async.await %future
// CHECK-NEXT: memref.dealloc %payload
func.func @started_by_the_caller(%go: !t) {
  %done, %future = async.execute [%go] -> !async.value<!m> {
    %a = memref.alloc() : !m
    async.yield %a : !m
  }
  return
}

// The token ends with its region, where a wait would come before the start.
// CHECK-LABEL: @out_of_scope
// CHECK-NOT: async.await
// CHECK-NOT: dealloc
func.func @out_of_scope(%c: i1, %i: index) {
  %a = memref.alloc() : !m
  %go = async.runtime.create : !t
  scf.if %c {
    %done = async.execute [%go] {
      %x = memref.load %a[%i] : !m
      async.yield
    }
  }
  async.runtime.set_available %go : !t
  return
}

!future = !async.value<f32>
func.func @execute(%before: !async.token, %a: f32, %b: f32) {
  // expected-fact: (region @here 0 body) (enters @here body) (leaves @here body) (not (skips @here))
  // expected-fact: (signals @here %done) (awaits @here %before)
  %done, %f, %g = async.execute [%before] -> (!future, !future) {
    async.yield %a, %b : f32, f32  // expected-fact: (hands @here 0 %a) (hands @here 1 %b)
  }
  // expected-fact: (awaits @here %g) (flows @here %b %r) (not (flows @here %a _))
  %r = async.await %g : !future
  // expected-fact: (awaits @here %f) (awaits @here %g) (flows @here %b %x) (flows @here %a %y)
  // expected-fact: (not (flows _ %a %x)) (not (flows _ %b %y))
  %later = async.execute (%g as %x: !future, %f as %y: !future) {
    async.yield
  }
  // expected-fact: (awaits @here %later) (not (flows @here _ _))
  async.await %later : !async.token
  %end, %h = async.execute -> !future {
    async.yield %b : f32
  }
  %s = async.await %h : !future  // expected-fact: (flows @here %b %s) (not (flows @here %a _))
  return
}

// -----

func.func @groups(%t: !async.token, %group: !async.group) {
  // expected-fact: (retains @here %t) (not (retains @here %group))
  %rank = async.add_to_group %t, %group : !async.token
  async.await_all %group  // expected-fact: (awaits @here %group)
  return
}

// -----

func.func @runtime(%t: !async.token, %handle: !async.coro.handle, %a: f32, %b: f32,
                   %f: !async.value<f32>, %g: !async.value<f32>) {
  async.runtime.await %t : !async.token  // expected-fact: (awaits @here %t)
  async.runtime.await_and_resume %t, %handle : !async.token  // expected-fact: (awaits @here %t)
  async.runtime.set_available %t : !async.token  // expected-fact: (signals @here %t)
  async.runtime.set_error %t : !async.token  // expected-fact: (signals @here %t)
  %failed = async.runtime.is_error %t : !async.token  // expected-fact: (inspects @here %t)
  async.runtime.store %a, %f : !async.value<f32>
  async.runtime.store %b, %g : !async.value<f32>
  // expected-fact: (flows @here %a %r) (not (flows @here %b _))
  %r = async.runtime.load %f : !async.value<f32>
  return
}

// -----

// Payloads come after the token, if the function returns one.
!future = !async.value<f32>
async.func @plain(%a: f32, %b: f32) -> (!future, !future) {
  async.return %a, %b : f32, f32
}
async.func @with_token(%c: f32, %d: f32) -> (!async.token, !future, !future) {
  async.return %c, %d : f32, f32
}
func.func @caller(%x: f32, %y: f32) {
  // expected-fact: (parameter f 0 %a) (calls @here f) (passes @here 0 %x) (passes @here 1 %y)
  // expected-fact: (receives @here 0 %f) (receives @here 1 %g)
  %f, %g = async.call @plain(%x, %y) : (f32, f32) -> (!future, !future)
  // expected-fact: (parameter f 0 %a) (not (calls @here f))
  %t, %h, %k = async.call @with_token(%x, %y) {other = @plain} : (f32, f32) -> (!async.token, !future, !future)
  %r = async.await %f : !future  // expected-fact: (flows @here %a %r) (not (flows _ %b %r)) (not (flows _ %c %r))
  %s = async.await %g : !future  // expected-fact: (flows @here %b %s) (not (flows _ %a %s)) (not (flows _ %c %s))
  %u = async.await %h : !future  // expected-fact: (flows @here %c %u) (not (flows _ %d %u)) (not (flows _ %a %u))
  %v = async.await %k : !future  // expected-fact: (flows @here %d %v) (not (flows _ %c %v)) (not (flows _ %b %v))
  "test.unknown"() {callee = @plain} : () -> ()  // expected-fact: (not (calls @here _))
  return
}

// -----

func.func @unknown_payload(%f: !async.value<f32>) {
  // expected-fact: (awaits @here %f) (not (flows _ _ %x))
  %done = async.execute (%f as %x: !async.value<f32>) {
    async.yield
  }
  return
}

// -----

async.func @bare_return(%t: tensor<4xf32>) -> !async.value<tensor<4xf32>> {
  return %t : tensor<4xf32>  // expected-fact: (returned-payload _ @here 0 %t)
}

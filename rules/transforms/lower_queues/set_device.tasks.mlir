// A coroutine may go on on another thread after a wait, and so may its caller.

func.func private @called_by_a_coroutine() {
  return  // expected-fact: (may-run-in-task @here)
}

async.func @coroutine(%q: !gpu.queue, %t: !async.token) -> !async.token {
  gpu.wait queue %q
  gpu.wait queue %q  // expected-fact: (not (switches-device @here _))
  async.await %t : !async.token
  gpu.wait queue %q  // expected-fact: (switches-device @here _)
  func.call @called_by_a_coroutine() : () -> ()
  async.return
}

func.func @calls_a_coroutine(%q: !gpu.queue, %t: !async.token) {
  %done = async.call @coroutine(%q, %t) : (!gpu.queue, !async.token) -> !async.token
  return  // expected-fact: (switches-device @here _)
}

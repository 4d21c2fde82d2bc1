func.func @balanced(%lock: !sync.lock, %n: index, %one: index) {
  scf.for %i = %one to %n step %one {
    "sync.lock"(%lock) : (!sync.lock) -> ()
    "sync.unlock"(%lock) : (!sync.lock) -> ()
  }
  return
}

func.func @next_iteration(%lock: !sync.lock, %n: index, %one: index, %c: i1) {
  scf.for %i = %one to %n step %one {
    // expected-warning @below {{%lock may be held already}}
    "sync.lock"(%lock) : (!sync.lock) -> ()
    scf.if %c {
      "sync.unlock"(%lock) : (!sync.lock) -> ()
    }
  }
  // expected-warning @below {{%lock may still be held}}
  return
}

func.func @early_return(%lock: !sync.lock, %c: i1) {
  // expected-note @below {{taken here}}
  "sync.lock"(%lock) : (!sync.lock) -> ()
  cf.cond_br %c, ^fail, ^done
^fail:
  // expected-warning @below {{lock-leak}}
  return
^done:
  "sync.unlock"(%lock) : (!sync.lock) -> ()
  return
}

func.func @one_branch(%lock: !sync.lock, %c: i1) {
  scf.if %c {
    "sync.lock"(%lock) : (!sync.lock) -> ()
  }
  // expected-warning @below {{no lock of %lock dominates this}}
  "sync.unlock"(%lock) : (!sync.lock) -> ()
  return
}

// flags: --rules ../../transforms/repair_memory_spaces/copy_costs.running.facts
// Values before a conflict keep their spaces. Those after it have none, and are not reported again.
!t = tensor<4xf32>
func.func @select(%go: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t  // expected-note {{%a is in memory space 1}}
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t  // expected-note {{%b is in memory space 2}}
  %c = bufferization.alloc_tensor() {memory_space = 3} : !t
  %view = tensor.cast %a : !t to !t
  %fine = arith.select %go, %a, %view : !t
  // expected-error @below {{inconsistent memory space on true/false operands [space-conflict]}}
  %r = arith.select %go, %view, %b : !t
  %s = tensor.cast %r : !t to !t
  %t = arith.select %go, %s, %c : !t
  %m = bufferization.to_buffer %t : !t to memref<4xf32, 4>
  %again = bufferization.to_tensor %m : memref<4xf32, 4> to !t
  // expected-fact: (space %a "1") (space %view "1") (space %fine "1") (space %b "2") (space %c "3")
  // expected-fact: (not (space %a "2")) (not (space %r _)) (not (space %s _)) (not (space %t _))
  // expected-fact: (space %m "4") (space %again "4")
  // expected-fact: (not (value-note _ %c _)) (not (value-note _ %view _)) (not (value-note _ %m _))
  // expected-fact: (settled %view "1" %a) (not (unsettled %view)) (after-collision %t) (not (after-collision %m))
  // expected-fact: (not (blamed _ %fine _ _)) (not (conflict-on %fine _))
  // expected-fact: (rival-space %s "1") (rival-space %s "2") (not (rival-space %s "3"))
  // expected-fact: (not (rival-space %view "2")) (not (rival-space %m "1"))
  return
}

// -----

// Each conflict blames only the pins that meet in it.
!t = tensor<4xf32>
func.func @two_conflicts(%go: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %c = bufferization.alloc_tensor() {memory_space = 3} : !t
  // expected-error @below {{on true/false operands [space-conflict]}}
  %r = arith.select %go, %a, %b : !t
  // expected-fact: (value-note (error %r _ _) %a _) (= e (error %r _ _)) (not (value-note e %c _))
  // expected-error @below {{on true/false operands [space-conflict]}}
  %s = arith.select %go, %b, %c : !t
  // expected-fact: (value-note (error %s _ _) %c _) (= e (error %s _ _)) (not (value-note e %a _))
  return
}

// -----

!t = tensor<4xf32>
func.func @pinned_target() {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t  // expected-note {{%a is in memory space 1}}
  // expected-error @below {{inconsistent memory space on operand and result [space-conflict]}}
  // expected-note @below {{%m is in memory space 2}}
  %m = bufferization.to_buffer %a : !t to memref<4xf32, 2>
  %after = bufferization.to_tensor %m : memref<4xf32, 2> to !t
  // expected-fact: (space %a "1") (space %m "2") (not (space %m "1")) (space %after "2") (not (after-collision %after))
  return
}

// -----

// Each of several conflicts at one operation names its target.
!t = tensor<4xf32>
func.func @several_results(%go: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %c = bufferization.alloc_tensor() {memory_space = 3} : !t
  %d = bufferization.alloc_tensor() {memory_space = 4} : !t
  // expected-error @below {{inconsistent memory space on then/else branches of %r [space-conflict]}}
  // expected-error @below {{inconsistent memory space on then/else branches of %s [space-conflict]}}
  %r, %s, %fine = scf.if %go -> (!t, !t, !t) {
    scf.yield %a, %c, %a : !t, !t, !t
  } else {
    scf.yield %b, %d, %a : !t, !t, !t
  }
  // expected-fact: (= e (error %r _ "inconsistent memory space on then/else branches of %r")) (value-note e %a _) (not (value-note e %c _))
  // expected-fact: (space %fine "1") (not (space %r _)) (not (space %s _)) (not (conflict-subject _ %fine _))
  return
}

// -----

// A carried value and its result are one conflict.
!t = tensor<4xf32>
func.func @loop(%n: index) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t  // expected-note {{%a is in memory space 1}}
  // expected-error @below {{inconsistent memory space on loop-carried values [space-conflict]}}
  %r = scf.for %i = %n to %n step %n iter_args(%x = %a) -> !t {
    %b = bufferization.alloc_tensor() {memory_space = 2} : !t  // expected-note {{%b is in memory space 2}}
    scf.yield %b : !t
  }
  // expected-fact: (not (space %x _)) (not (space %r _)) (space %a "1") (space %b "2")
  return
}

// -----

// Two such conflicts are each named after their first target.
!t = tensor<4xf32>
func.func @loop_with_two(%n: index) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %c = bufferization.alloc_tensor() {memory_space = 3} : !t
  %d = bufferization.alloc_tensor() {memory_space = 4} : !t
  // expected-error @below {{on loop-carried values of %x [space-conflict]}}
  // expected-error @below {{on loop-carried values of %y [space-conflict]}}
  %r, %s = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %c) -> (!t, !t) {
    scf.yield %b, %d : !t, !t
  }
  return
}

// -----

// The branch that first brings a second space is reported, and no other.
!t = tensor<4xf32>
func.func @branches(%go: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t  // expected-note {{%a is in memory space 1}}
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t  // expected-note {{%b is in memory space 2}}
  cf.cond_br %go, ^end(%a : !t), ^second
^second:
  cf.cond_br %go, ^end(%a : !t), ^third
^third:
  // expected-error @below {{inconsistent memory space on block arguments [space-conflict]}}
  cf.cond_br %go, ^end(%b : !t), ^fourth
^fourth:
  cf.cond_br %go, ^end(%b : !t), ^fifth
^fifth:
  cf.br ^end(%a : !t)  // expected-fact: (not (blamed @here _ _ _))
^end(%x: !t):
  return  // expected-fact: (not (space %x _))
}

// -----

!t = tensor<4xf32>
func.func private @callee(%p: !t) {
  return  // expected-fact: (not (space %p _))
}
func.func @calls() {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t  // expected-note {{%a is in memory space 1}}
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t  // expected-note {{%b is in memory space 2}}
  call @callee(%a) : (!t) -> ()  // expected-fact: (not (conflict-on @here _))
  // expected-error @below {{inconsistent memory space on call arguments [space-conflict]}}
  call @callee(%b) : (!t) -> ()
  return
}

// -----

!t = tensor<4xf32>
func.func @returns(%go: i1) -> !t {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t  // expected-note {{%a is in memory space 1}}
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t  // expected-note {{%b is in memory space 2}}
  cf.cond_br %go, ^left, ^right
^left:
  return %a : !t  // expected-fact: (not (conflict-on @here _))
^right:
  // expected-error @below {{inconsistent memory space on returned values [space-conflict]}}
  return %b : !t
}
func.func @caller(%go: i1) {
  %r = call @returns(%go) : (i1) -> !t  // expected-fact: (not (space %r _))
  return
}

// -----

// Of users that demand different spaces, the first that disagrees is reported.
!t = tensor<4xf32>
func.func @users() {
  %e = tensor.empty() : !t
  %left = tensor.cast %e : !t to !t
  %right = tensor.cast %e : !t to !t
  %a = bufferization.to_buffer %left : !t to memref<4xf32, 1>
  // expected-error @below {{inconsistent memory space on operand and result [space-conflict]}}
  // expected-note @below {{%b is in memory space 2}}
  %b = bufferization.to_buffer %right : !t to memref<4xf32, 2>
  %c = bufferization.to_buffer %e : !t to memref<4xf32, 1>
  %d = bufferization.to_buffer %e : !t to memref<4xf32, 2>
  %after = bufferization.to_tensor %b : memref<4xf32, 2> to !t
  // expected-fact: (space %e "1") (space %left "1") (space %right "1") (not (space %e "2"))
  // expected-fact: (space %b "2") (space %after "2") (not (value-note _ %d _))
  // expected-fact: (not (adjacent %a _ _)) (not (blamed _ %d _ _))
  return
}

// -----

// The same where the users are joins. What follows the later one is not reported again.
!t = tensor<4xf32>
func.func @joins_as_users(%go: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t  // expected-note {{%a is in memory space 1}}
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t  // expected-note {{%b is in memory space 2}}
  %c = bufferization.alloc_tensor() {memory_space = 3} : !t
  %e = tensor.empty() : !t
  %r = arith.select %go, %e, %a : !t
  // expected-error @below {{inconsistent memory space on true/false operands [space-conflict]}}
  %s = arith.select %go, %e, %b : !t
  %view = tensor.cast %s : !t to !t
  %t = arith.select %go, %view, %c : !t
  %m = bufferization.to_buffer %view : !t to memref<4xf32, 2>
  // expected-fact: (space %e "1") (space %r "1") (space %b "2") (space %m "2") (not (value-note _ %c _))
  // expected-fact: (not (space %s _)) (not (space %view _)) (not (space %t _))
  // expected-fact: (not (adjacent %r _ _)) (not (arrival %a _)) (rival-space %e "1") (rival-space %e "2")
  return
}

// -----

// Two tensors that their users have placed meet later.
!t = tensor<4xf32>
func.func @join_after_users(%go: i1) {
  %e = tensor.empty() : !t
  %f = tensor.empty() : !t
  %a = bufferization.to_buffer %e : !t to memref<4xf32, 1>  // expected-note {{%a is in memory space 1}}
  %b = bufferization.to_buffer %f : !t to memref<4xf32, 2>  // expected-note {{%b is in memory space 2}}
  // expected-error @below {{inconsistent memory space on true/false operands [space-conflict]}}
  %r = arith.select %go, %e, %f : !t
  %view = tensor.cast %r : !t to !t
  %later = bufferization.to_buffer %e : !t to memref<4xf32, 3>
  // expected-fact: (space %e "1") (space %f "2") (not (space %e "2")) (not (space %f "1"))
  // expected-fact: (not (space %r _)) (not (space %view _)) (not (value-note _ %later _))
  return
}

// -----

// They meet first, so the later user is at fault.
!t = tensor<4xf32>
func.func @join_before_users(%go: i1) {
  %e = tensor.empty() : !t
  %f = tensor.empty() : !t
  %r = arith.select %go, %e, %f : !t
  %a = bufferization.to_buffer %e : !t to memref<4xf32, 1>  // expected-note {{%a is in memory space 1}}
  // expected-error @below {{on operand and result [space-conflict]}}
  %b = bufferization.to_buffer %f : !t to memref<4xf32, 2>
  // expected-fact: (space %e "1") (space %f "1") (space %r "1")
  return
}

// -----

// A view shares its source's space wherever it stands, so the view is not at fault.
!t = tensor<4xf32>
func.func @view_between_users() {
  %e = tensor.empty() : !t
  cf.br ^first
^second:
  %a = bufferization.to_buffer %view : !t to memref<4xf32, 1>
  // expected-error @below {{on operand and result [space-conflict]}}
  %b = bufferization.to_buffer %e : !t to memref<4xf32, 2>
  return
^first:
  %view = tensor.cast %e : !t to !t
  cf.br ^second
}

// -----

// An operation with regions hands out its results at its end, after the users inside it.
!t = tensor<4xf32>
func.func @result_comes_last(%go: i1) {
  %e = tensor.empty() : !t
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t  // expected-note {{%a is in memory space 1}}
  // expected-error @below {{inconsistent memory space on then/else branches [space-conflict]}}
  %r, %fine = scf.if %go -> (!t, !t) {
    %m = bufferization.to_buffer %e : !t to memref<4xf32, 2>  // expected-note {{%m is in memory space 2}}
    scf.yield %e, %a : !t, !t
  } else {
    scf.yield %a, %a : !t, !t
  }
  // expected-fact: (space %e "2") (not (space %r _)) (space %fine "1")
  return
}

// -----

// A call is the later user.
!t = tensor<4xf32>
func.func private @callee(!t)
func.func @call_as_user() {
  %e = tensor.empty() : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  call @callee(%b) : (!t) -> ()
  %m = bufferization.to_buffer %e : !t to memref<4xf32, 1>
  // expected-error @below {{on call arguments [space-conflict]}}
  call @callee(%e) : (!t) -> ()
  // expected-fact: (space %e "1")
  return
}

// -----

// Round a loop both spaces reach everything, but they meet at the select.
!t = tensor<4xf32>
func.func @cycle(%go: i1, %n: index) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t  // expected-note {{%a is in memory space 1}}
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t  // expected-note {{%b is in memory space 2}}
  %r = scf.for %i = %n to %n step %n iter_args(%x = %a) -> !t {
    %view = tensor.cast %x : !t to !t
    // expected-error @below {{inconsistent memory space on true/false operands [space-conflict]}}
    %next = arith.select %go, %view, %b : !t
    scf.yield %next : !t
  }
  // expected-fact: (space %a "1") (space %b "2") (not (space %x _)) (not (space %next _)) (not (space %r _))
  // expected-fact: (not (adjacent %a _ _))
  return
}

// -----

// Beside a conflict, a user still places what only it reaches. A user after it places nothing.
!t = tensor<4xf32>
func.func @bystanders(%go: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %e = tensor.empty() : !t
  %view = tensor.cast %e : !t to !t
  %side = tensor.cast %e : !t to !t
  %r = arith.select %go, %view, %a : !t
  // expected-error @below {{on true/false operands [space-conflict]}}
  %s = arith.select %go, %r, %b : !t
  %f = tensor.empty() : !t
  %t = arith.select %go, %s, %f : !t
  // expected-fact: (space %e "1") (space %view "1") (space %side "1") (space %r "1") (not (space %f _))
  return
}

// -----

// A space that comes later is not blamed for an earlier conflict.
!t = tensor<4xf32>
func.func private @callee(!t)
func.func @third_space() {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %c = bufferization.alloc_tensor() {memory_space = 3} : !t
  call @callee(%a) : (!t) -> ()
  // expected-fact: (= e (error @here _ _)) (value-note e %a _) (value-note e %b _) (not (value-note e %c _))
  call @callee(%b) : (!t) -> ()  // expected-error {{on call arguments}}
  call @callee(%c) : (!t) -> ()  // expected-error {{on call arguments}}
  return
}

// -----

// The target of a conflict loses the space that its own user gave it earlier.
!t = tensor<4xf32>
func.func private @callee(%p: !t) {
  %a = bufferization.to_buffer %p : !t to memref<4xf32, 1>
  return  // expected-fact: (not (space %p _))
}
func.func @placed_target() {
  %e = tensor.empty() : !t
  %b = bufferization.to_buffer %e : !t to memref<4xf32, 2>
  call @callee(%e) : (!t) -> ()  // expected-error {{on call arguments}}
  return  // expected-fact: (space %e "2")
}

// -----

// What two pins reach round a loop has no space, even if a user is reported first.
!t = tensor<4xf32>
func.func @user_in_cycle(%go: i1, %n: index) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %r = scf.for %i = %n to %n step %n iter_args(%x = %a) -> !t {
    %m = bufferization.to_buffer %x : !t to memref<4xf32, 2>  // expected-error {{on operand and result}}
    %next = arith.select %go, %x, %b : !t
    scf.yield %next : !t
  }
  // expected-fact: (not (space %x _)) (not (value-note _ %b _))
  return
}

// -----

// A class with one space is not searched.
!t = tensor<4xf32>
func.func @without_conflict() {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %view = tensor.cast %a : !t to !t
  // expected-fact: (not (conflict-edge _ %a _)) (not (program-order _ %view)) (not (reaching-pin %a _)) (not (rival-space %a _))
  return
}

// -----

// A pinned target is blamed itself, and no other pin of its space.
!t = tensor<4xf32>
func.func @own_pin(%go: i1) {
  %early = bufferization.alloc_tensor() {memory_space = 2} : !t
  %e = tensor.empty() : !t
  %a = bufferization.to_buffer %e : !t to memref<4xf32, 1>
  %b = bufferization.to_buffer %e : !t to memref<4xf32, 2>  // expected-error {{on operand and result}}
  %r = arith.select %go, %e, %early : !t
  %d = bufferization.to_buffer %e : !t to memref<4xf32, 2>
  // expected-fact: (value-note _ %b _) (not (value-note _ %early _)) (not (value-note _ %d _))
  return
}

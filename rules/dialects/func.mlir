func.func @swap(%a: f32, %b: f32) -> (f32, f32) {
  return %b, %a : f32, f32  // expected-fact: (hands @here 0 %b) (hands @here 1 %a) (not (hands @here 0 %a))
}
func.func @other(%c: f32) {
  return
}
func.func @caller(%x: f32, %y: f32, %unknown: (f32) -> ()) {
  // expected-fact: (parameter f 0 %a) (calls @here f) (parameter g 0 %c) (not (calls @here g))
  // expected-fact: (passes @here 0 %x) (passes @here 1 %y) (receives @here 0 %r) (receives @here 1 %s)
  %r, %s = call @swap(%x, %y) {fallback = @other} : (f32, f32) -> (f32, f32)
  %swap = constant {fallback = @other} @swap : (f32, f32) -> (f32, f32)
  %other = constant @other : (f32) -> ()
  // expected-fact: (parameter f 0 %a) (calls @here f) (parameter g 0 %c) (not (calls @here g))
  // expected-fact: (passes @here 0 %y) (passes @here 1 %x) (receives @here 0 %t) (receives @here 1 %u)
  %t, %u = call_indirect %swap(%y, %x) : (f32, f32) -> (f32, f32)
  // expected-fact: (not (calls @here _)) (passes @here 0 %x)
  call_indirect %unknown(%x) : (f32) -> ()
  "test.unknown"() {callee = @other} : () -> ()  // expected-fact: (not (calls @here _))
  return
}

// Only a cast from one value to one value is an alias.
func.func @casts(%a: i32, %b: i32) {
  // expected-fact: (aliases @here %a %r)
  %r = builtin.unrealized_conversion_cast %a : i32 to f32
  // expected-fact: (not (aliases @here _ _))
  %s = builtin.unrealized_conversion_cast %a, %b : i32, i32 to f64
  // expected-fact: (not (aliases @here _ _))
  %t, %u = builtin.unrealized_conversion_cast %a : i32 to f16, f16
  // expected-fact: (not (aliases @here _ _))
  %v = builtin.unrealized_conversion_cast to f32
  return
}

// -----

func.func @other_order(%a: i32, %b: i32) {
  %x, %y = builtin.unrealized_conversion_cast %a, %b : i32, i32 to f32, f32
  %p, %q = builtin.unrealized_conversion_cast %x, %x : f32, f32 to i32, i32  // expected-fact: (does-not-undo @here _)
  return
}

func.func @constant_map() {
  %three = affine.apply affine_map<() -> (3)>()  // expected-fact: (has-constant-part %three)
  return
}

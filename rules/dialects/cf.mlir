func.func @branches(%c: i1, %a: f32, %b: f32) {
  // expected-fact: (flows @here %a %x) (flows @here %b %y) (flows @here %b %z) (not (flows _ %a %y))
  // expected-fact: (join-name @here "block arguments")
  cf.cond_br %c, ^two(%a, %b : f32, f32), ^one(%b : f32)
^two(%x: f32, %y: f32):
  cf.br ^one(%x : f32)  // expected-fact: (flows @here %x %z) (not (flows _ %z _))
^one(%z: f32):
  cf.br ^none  // expected-fact: (not (flows @here _ _)) (not (join-name @here _))
^none:
  return
}

// A span runs from a block to the next that is on the same cycles, so a loop lies within one.
func.func @spans(%c: i1) {
  cf.br ^head  // expected-fact: (in-block @here b) (sese-span b last) (in-chain last b)
^head:
  cf.cond_br %c, ^body, ^done  // expected-fact: (in-block @here b) (not (sese-span b _))
^body:
  cf.br ^latch  // expected-fact: (in-block @here b) (sese-span b latch) (in-sese-span latch _)
^latch:
  cf.br ^head
^done:
  cf.cond_br %c, ^early, ^late  // expected-fact: (in-block @here b) (not (sese-span b _))
^early:
  return  // expected-fact: (in-block @here b) (in-chain b b) (not (in-sese-span b _))
^late:
  return
}

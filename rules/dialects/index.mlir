// Every index operation is pure, and the divisions may trap.
// flags: --saturate

// CHECK-LABEL: @unused(
// CHECK-NEXT: return
func.func @unused(%a: index, %b: index) {
  %0 = index.constant 3
  %1 = index.bool.constant true
  %2 = index.sizeof
  %3 = index.cmp ult(%a, %b)
  %4 = index.casts %a : index to i32
  %5 = index.castu %a : index to i32
  %6 = index.shl %a, %b
  %7 = index.divs %a, %b
  // expected-fact: (may-trap "index.divs") (may-trap "index.ceildivs") (may-trap "index.floordivs")
  // expected-fact: (may-trap "index.divu") (may-trap "index.ceildivu")
  // expected-fact: (may-trap "index.rems") (may-trap "index.remu") (not (may-trap "index.shl"))
  // expected-fact: (not (pure "func.return"))
  return
}

// CHECK-LABEL: @merged(
// CHECK-NEXT: %0 = index.cmp ult(%a, %b)
// CHECK-NEXT: %2 = index.cmp slt(%a, %b)
// CHECK-NEXT: return %0, %0, %2 :
func.func @merged(%a: index, %b: index) -> (i1, i1, i1) {
  %0 = index.cmp ult(%a, %b)
  %1 = index.cmp ult(%a, %b)
  %2 = index.cmp slt(%a, %b)
  return %0, %1, %2 : i1, i1, i1
}

func.func @ranges(%a: index, %b: index, %w: i32) {
  // expected-fact: (compares %custom "slt" %a %b)
  %custom = index.cmp slt(%a, %b)
  // expected-fact: (compares %generic "uge" %a %b)
  %generic = "index.cmp"(%a, %b) <{pred = #index<cmp_predicate uge>}> : (index, index) -> i1
  %quotient = index.divu %a, %b  // expected-fact: (computes %quotient "udiv" %a %b)
  %signed = index.casts %w : i32 to index  // expected-fact: (converts %signed "convert" %w)
  %unsigned = index.castu %w : i32 to index  // expected-fact: (converts %unsigned "uconvert" %w)
  return
}

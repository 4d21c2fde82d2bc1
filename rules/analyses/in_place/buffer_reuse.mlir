!sq = tensor<2x2xf32>

func.func @every_other_one(%t: !sq, %i: index) -> !sq {
  %e = tensor.empty() : !sq
  // expected-fact: (not (out-of-place @here _ _))
  %a = linalg.transpose ins(%t : !sq) outs(%e : !sq) permutation = [1, 0]
  %n = tensor.dim %e, %i : !sq
  // expected-fact: (crowded-out @here %e _)
  // expected-fact: (tensor-conflict @here 1 %e %a)
  %b = linalg.transpose ins(%a : !sq) outs(%e : !sq) permutation = [1, 0]
  // expected-fact: (not (out-of-place @here _ _))
  %c = linalg.transpose ins(%b : !sq) outs(%e : !sq) permutation = [1, 0]
  // expected-fact: (not (out-of-place @here _ _))
  %d = linalg.exp ins(%c : !sq) outs(%e : !sq) -> !sq
  return %d : !sq
}

func.func @views_updates_and_regions_keep_the_buffer(%t: !sq, %f: f32, %i: index, %if: i1) -> !sq {
  %e = tensor.empty() : !sq
  %a = linalg.fill ins(%f : f32) outs(%e : !sq) -> !sq
  %row = tensor.collapse_shape %a [[0, 1]] : !sq into tensor<4xf32>
  %patched = tensor.insert %f into %row[%i] : tensor<4xf32>
  // expected-fact: (tensor-conflict @here 1 %e %patched)
  %b = linalg.exp ins(%t : !sq) outs(%e : !sq) -> !sq
  scf.if %if {
    %x = tensor.extract %patched[%i] : tensor<4xf32>
  }
  // expected-fact: (not (out-of-place @here _ _))
  %c = linalg.transpose ins(%b : !sq) outs(%e : !sq) permutation = [1, 0]
  return %c : !sq
}

func.func @what_is_needed_longer_gives_way(%t: !sq, %f: f32, %i: index) -> (!sq, f32) {
  %e = tensor.empty() : !sq
  // expected-fact: (out-of-place @here 1 %e)
  // expected-fact: (not (copies-contents @here _ _))
  %zero = linalg.fill ins(%f : f32) outs(%e : !sq) -> !sq
  // expected-fact: (not (out-of-place @here _ _))
  %a = linalg.exp ins(%t : !sq) outs(%e : !sq) -> !sq
  // expected-fact: (not (out-of-place @here _ _))
  %b = linalg.exp ins(%a : !sq) outs(%e : !sq) -> !sq
  %x = tensor.extract %b[%i, %i] : !sq
  return %zero, %x : !sq, f32
}

func.func @unless_that_takes_a_copy(%t: !sq, %f: f32, %i: index) -> (!sq, f32) {
  // expected-fact: (not (out-of-place @here _ _))
  %a = tensor.insert %f into %t[%i, %i] : !sq
  // expected-fact: (tensor-conflict @here 1 %t %a)
  %b = linalg.fill ins(%f : f32) outs(%t : !sq) -> !sq
  %x = tensor.extract %b[%i, %i] : !sq
  return %a, %x : !sq, f32
}

func.func @put_back(%t: !sq, %f: f32) -> !sq {
  // expected-fact: (not (out-of-place _ _ %t))
  %a = linalg.fill ins(%f : f32) outs(%t : !sq) -> !sq
  %b = tensor.insert_slice %a into %t[0, 0] [2, 2] [1, 1] : !sq into !sq
  return %b : !sq
}

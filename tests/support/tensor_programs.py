"""A shorthand for tensor programs, and one program for each way to share a buffer."""

import re


def expand(text):
    """`T` is a tensor type, `in(N)` a tensor in space N, and `empty` one without a space."""
    text = re.sub(r"\bin\((\S+)\)", r"bufferization.alloc_tensor() {memory_space = \1} : T", text)
    return re.sub(r"\bT\b", "tensor<4xf32>", text.replace("= empty", "= tensor.empty() : T"))


def function(body, after=""):
    return expand(f"func.func @f(%c: i1, %i: index, %x: f32) {{\n{body}\nreturn\n}}\n{after}")


SHARING = {
    "cast": "%v = tensor.cast %a : T to tensor<?xf32>\n%r = tensor.cast %v : tensor<?xf32> to T",
    "reshapes": """%v = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : T into tensor<2x2xf32>
        %r = tensor.collapse_shape %v [[0, 1]] : tensor<2x2xf32> into T""",
    "slice": "%r = tensor.extract_slice %a[0] [4] [1] : T to T",
    "insert": "%r = tensor.insert %x into %a[%i] : T",
    "insert_slice": "%o = in(9)\n%r = tensor.insert_slice %o into %a[0] [4] [1] : T into T",
    "copy": "%r = bufferization.alloc_tensor() copy(%a) : T",
    "fill": "%r = linalg.fill ins(%x : f32) outs(%a : T) -> T",
    "named": "%o = in(9)\n%r = linalg.add ins(%o, %o : T, T) outs(%a : T) -> T",
    "map": "%o = in(9)\n%r = linalg.map { math.exp } ins(%o : T) outs(%a : T)",
    "transpose": "%o = in(9)\n%r = linalg.transpose ins(%o : T) outs(%a : T) permutation = [0]",
    "generic": """%r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : T) {
        ^bb0(%old: f32):
          linalg.yield %x : f32
        } -> T""",
    "materialize": "%o = in(9)\n%r = bufferization.materialize_in_destination %o in %a : (T, T) -> T",
    "masked_write": """%v = vector.broadcast %x : f32 to vector<4xf32>
        %m = vector.create_mask %i : vector<4xi1>
        %r = vector.mask %m { vector.transfer_write %v, %a[%i] : vector<4xf32>, T } : vector<4xi1> -> T""",
    "select": "%o = empty\n%r = arith.select %c, %o, %a : T",
    "if": "%r = scf.if %c -> T {\n%o = empty\nscf.yield %o : T\n} else {\nscf.yield %a : T\n}",
    "for_init": "%r = scf.for %k = %i to %i step %i iter_args(%t = %a) -> T {\nscf.yield %t : T\n}",
    "for_yield": "%o = empty\n%r = scf.for %k = %i to %i step %i iter_args(%t = %o) -> T {\nscf.yield %a : T\n}",
    "while": """%n, %r = scf.while (%t = %a) : (T) -> (f32, T) {
          scf.condition(%c) %x, %t : f32, T
        } do {
        ^bb0(%y: f32, %u: T):
          scf.yield %u : T
        }""",
    "forall": """%o = in(9)
        %r = scf.forall (%k) in (1) shared_outs(%t = %a) -> T {
          scf.forall.in_parallel { tensor.parallel_insert_slice %o into %t[0] [4] [1] : T into T }
        }""",
    "switch": "%r = scf.index_switch %i -> T\ncase 1 { scf.yield %a : T }\ndefault {\n%o = empty\nscf.yield %o : T }",
    "region": "%r = scf.execute_region -> T {\ncf.br ^last(%a : T)\n^last(%t: T):\nscf.yield %t : T\n}",
    "parallel": """%o = empty
        %r = scf.parallel (%k) = (%i) to (%i) step (%i) init (%o) -> T {
          scf.reduce(%a : T) {
          ^bb0(%left: T, %right: T):
            scf.reduce.return %right : T
          }
        }""",
    "affine_for": "%r = affine.for %k = 0 to 3 iter_args(%t = %a) -> T {\naffine.yield %t : T\n}",
    "affine_if": "%r = affine.if affine_set<(d) : (d >= 0)>(%i) -> T { affine.yield %a : T } else { affine.yield %a : T }",
    "branch": "%o = empty\ncf.cond_br %c, ^next(%o : T), ^next(%a : T)\n^next(%r: T):",
    "cf_switch": "%o = empty\ncf.switch %c : i1, [default: ^next(%o : T), 1: ^next(%a : T)]\n^next(%r: T):",
    "call": "%r = func.call @same(%a) : (T) -> T",
    "indirect_call": "%g = func.constant @same : (T) -> T\n%r = func.call_indirect %g(%a) : (T) -> T",
    "recursion": "%r = func.call @again(%c, %a) : (i1, T) -> T",
}
CALLEES = """
func.func private @same(%t: T) -> T {
  return %t : T
}
func.func private @again(%c: i1, %t: T) -> T {
  cf.cond_br %c, ^done, ^more
^done:
  return %t : T
^more:
  %deeper = call @again(%c, %t) : (i1, T) -> T
  return %deeper : T
}"""


def forwards(name):
    return function(f"%a = in(3)\n{SHARING[name]}", CALLEES)


def backwards(name):
    return function(
        f"%a = empty\n{SHARING[name]}\n%p = in(3)\n%j = arith.select %c, %r, %p : T", CALLEES
    )

"""What the rule tests of races and aliasing cannot show: demand, growth, and a user's view."""

import pytest
from support import assert_diagnostics

import eggcrate
from eggcrate.backend.engine.runtime.timing import measuring

SYNCHRONOUS = """
func.func private @same(%m: memref<8xf32>) -> memref<8xf32> { return %m : memref<8xf32> }
func.func @f(%m: memref<8xf32>, %x: f32, %n: index, %t: tensor<8xf32>) -> tensor<8xf32> {
  %part = memref.subview %m[%n][2][1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
  %end = arith.addi %n, %n : index
  %r = call @same(%m) : (memref<8xf32>) -> memref<8xf32>
  scf.for %i = %n to %end step %n { memref.store %x, %r[%i] : memref<8xf32> }
  affine.for %i = 0 to 8 { %y = affine.load %m[%i] : memref<8xf32> }
  %u = arith.addf %t, %t : tensor<8xf32>
  return %u : tensor<8xf32>
}
"""
UNNEEDED = ("accesses-subset", "slices", "index-", "induction-", "amount", "alias-class")


def matches(work):
    """Return each rule that ran, with its matches."""
    with measuring() as timing:
        work()
    return timing.costliest(10_000)


@pytest.mark.parametrize("passes", [[], ["bufferize", "insert-deallocs"]], ids=["check", "opt"])
def test_synchronous_code_pays_for_no_subsets_and_no_alias_classes(passes):
    ran = matches(
        lambda: eggcrate.opt(SYNCHRONOUS, passes) if passes else eggcrate.check(SYNCHRONOUS)
    )
    assert ran
    assert [r.name for r in ran if "/races/" in r.file or "/residency/" in r.file] == []
    # `check` needs the subscripts, for their bounds.
    unneeded = UNNEEDED if passes else ["alias-class"]
    assert [r.name for r in ran if any(table in r.name for table in unneeded)] == []


def test_a_token_skips_the_tasks_that_do_not_use_it():
    def work_on(count):
        tasks = [f"%t{n} = async.execute {{ async.yield }}" for n in range(count)]
        waits = [f"async.await %t{n} : !async.token" for n in range(count)]
        text = "\n".join(["func.func @f() {", *tasks, *waits, "return", "}"])
        return sum(rule.matches for rule in matches(lambda: eggcrate.check(text)))

    assert work_on(200) <= 12 * work_on(20)


def test_a_users_rule_reads_may_alias(tmp_path):
    (tmp_path / "copies.egg").write_text(
        '(rule ((memref.copy o a b) (may-alias a b)) ((warning o "overlap" "these may overlap")))'
    )
    text = """
    !m = memref<4xf32>
    func.func @f(%p: !m, %q: !m, %own: !m {llvm.noalias}) {
      %new = memref.alloca() : !m
      memref.copy %p, %q : !m to !m  // expected-warning {{[overlap]}}
      memref.copy %p, %own : !m to !m
      memref.copy %p, %new : !m to !m
      return
    }
    """
    assert_diagnostics(text, rules=[tmp_path / "copies.egg"])

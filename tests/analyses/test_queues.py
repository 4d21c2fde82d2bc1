import re

import pytest
from support import assert_expected, facts, run_pass

import eggcrate

UNHEEDED = {"async-race", "host-access", "device-access", "leak", "double-free", "use-after-free"}
UNHEEDED |= {"invalid-free", "returns-freed"}


def assert_diagnostics(text, **options):
    """These programs take no care of order, or of their buffers' lives."""
    diagnostics = eggcrate.check(text, eggcrate.Options(**options))
    own = [d for d in diagnostics if d.code not in UNHEEDED]
    assert_expected(text, own)
    return own


def expand(text):
    names = {"M": "memref<4xf32>", "Q": "!gpu.queue", "TOKEN": "!gpu.async.token"}
    return re.sub(r"\b(M|Q|TOKEN)\b", lambda match: names[match[0]], text)


def function(body, before="", p='"gpu:0"', q='"gpu:0"'):
    """A function around `body` that creates %p and %q, and destroys them."""
    return expand(f"""{before}
        func.func @f(%c: i1, %i: index, %x: f32, %host: M) {{
          %p = gpu.create_queue {p}
          %q = gpu.create_queue {q}
          {body}
          gpu.destroy_queue %p
          gpu.destroy_queue %q
          return
        }}""")


def assert_propagation(text):
    """`«queue %q»` marks what the pass must add. Diagnostics must not change by it."""
    wanted = text.replace("«", "").replace("»", "")
    given = re.sub(" «.*?»", "", text)
    assert run_pass(given, "propagate-queues").text == wanted
    assert_diagnostics(f"{given}\n// -----\n{wanted}", split_input_file=True)


KERNELS = "gpu.module @k { gpu.func @run(%m: M) kernel { gpu.return } }"
GRID = "blocks in (%i, %i, %i) threads in (%i, %i, %i)"


def test_every_position_of_the_queue():
    assert_propagation(
        function(
            f"""
        %t0 = gpu.wait async queue %q
        %t1 = gpu.wait async [%t0] {{mine}} «queue %q»
        %d, %t2 = gpu.alloc async [%t1] host_shared () «queue %q» {{mine}} : M
        %t3 = gpu.memset async [%t2] %d, %x «queue %q» : M, f32
        %t4 = gpu.launch_func async [%t3] @k::@run {GRID} «queue %q» args(%d : M)
        gpu.wait [%t4] «queue %q»  // A comment stays behind it.
        gpu.memcpy %host, %d «queue %q» : M, M
        gpu.dealloc %d «queue %q» : M
        gpu.wait""",
            KERNELS,
        )
    )


def test_generic_operations_get_an_operand_and_segments():
    text = function("""
        %d = "gpu.alloc"(%q) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>}> : (Q) -> M
        %t = "gpu.memset"(%d, %x) : (M, f32) -> TOKEN
        %e, %u = "gpu.alloc"(%t) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (TOKEN) -> (M, TOKEN)""")
    output = run_pass(text, "propagate-queues").text
    assert (
        expand(
            '"gpu.memset"(%d, %x, %q) {operandSegmentSizes = array<i32: 0, 1, 1, 1>} : (M, f32, Q)'
        )
        in output
    )
    assert (
        expand('"gpu.alloc"(%t, %q) <{operandSegmentSizes = array<i32: 1, 0, 0, 1>}> : (TOKEN, Q)')
        in output
    )


def test_tokens_come_before_buffers_on_one_device():
    assert_propagation(
        function("""
        %d = gpu.alloc () queue %p : M
        %t = gpu.wait async queue %q
        %u = gpu.memset async [%t] %d, %x «queue %q» : M, f32
        gpu.wait [%u] «queue %q»""")
    )


def test_a_token_of_another_device_gives_way():
    assert_propagation(
        function(
            """
        %a = gpu.alloc () queue %p : M
        %b, %t0 = gpu.alloc async () queue %q : M
        %t1 = gpu.memset async [%t0] %a, %x «queue %p» : M, f32
        %t2 = gpu.memset async [%t1] %b, %x «queue %q» : M, f32
        %t3 = gpu.memcpy async [%t2] %a, %b «queue %q» : M, M
        %t4 = gpu.memcpy async [%t3] %host, %a «queue %p» : M, M
        %t5 = gpu.memset async [%t3, %t4] %b, %x «queue %q» : M, f32""",
            q='"gpu:1"',
        )
    )


def test_after_a_join_the_buffers_decide():
    assert_propagation(
        function("""
        %a = gpu.alloc () queue %p : M
        %b = gpu.alloc () queue %q : M
        %ta = gpu.memset async %a, %x «queue %p» : M, f32
        %tb = gpu.memset async %b, %x «queue %q» : M, f32
        %both = gpu.wait async [%ta, %tb]
        %ua = gpu.memset async [%both] %a, %x «queue %p» : M, f32
        %ub = gpu.memset async [%both] %b, %x «queue %q» : M, f32
        %torn = gpu.memset async [%ua, %ub] %a, %x : M, f32  // expected-warning {{[queue-ambiguous]}}
        %next = gpu.memcpy async [%torn] %host, %b «queue %q» : M, M
        %end = gpu.wait async [%both, %next] «queue %q»
        gpu.memcpy %a, %b : M, M  // expected-warning {{[queue-ambiguous]}}""")
    )


def test_allocations_adopt_their_users_queues():
    assert_propagation(
        function("""
        %a, %t0 = gpu.alloc async () «queue %p» : M
        %b, %t1 = gpu.alloc async [%t0] () «queue %q» : M
        %second_hand = gpu.alloc () «queue %q» : M
        %torn = gpu.alloc () : M  // expected-warning {{[queue-ambiguous]}}
        %unused = gpu.alloc () : M
        %view = memref.subview %a[0] [2] [1] : M to memref<2xf32, strided<[1]>>
        gpu.memset %view, %x queue %p : memref<2xf32, strided<[1]>>, f32
        gpu.memset %b, %x queue %q : M, f32
        gpu.memcpy %second_hand, %b «queue %q» : M, M
        gpu.memset %torn, %x queue %p : M, f32
        gpu.memset %torn, %x queue %q : M, f32
        gpu.dealloc %torn : M
        gpu.dealloc %second_hand «queue %q» : M
        gpu.dealloc %unused : M""")
    )


def test_loops_and_branches():
    assert_propagation(
        function("""
        %plain = gpu.wait async
        %last = scf.for %k = %i to %i step %i iter_args(%t = %plain) -> TOKEN {
          %u = gpu.memset async [%t] %host, %x «queue %q» : M, f32
          %side = gpu.wait async queue %q
          %w = gpu.wait async [%u, %side, %t] «queue %q»
          scf.yield %side : TOKEN
        }
        %other = gpu.wait async queue %p
        %either = arith.select %c, %last, %other : TOKEN
        %v = gpu.memset async [%either] %host, %x : M, f32  // expected-warning {{[queue-ambiguous]}}
        cf.br ^loop(%last : TOKEN)
        ^loop(%carried: TOKEN):
        %next = gpu.memset async [%carried] %host, %x «queue %q» : M, f32
        cf.cond_br %c, ^loop(%next : TOKEN), ^done
        ^done:""")
    )


def test_a_queue_is_written_only_where_it_is_in_scope():
    text = expand("""
        func.func @f(%x: f32, %c: i1) {
          %early = gpu.alloc () : M
          %outer, %d = scf.execute_region -> (Q, M) {
            %inner = gpu.create_queue "gpu:1"
            %made = gpu.alloc () queue %inner : M
            scf.yield %inner, %made : Q, M
          }
          gpu.memcpy %early, %d «queue %outer» : M, M
          gpu.destroy_queue %outer
          cf.cond_br %c, ^make, ^use(%early : M)
        ^make:
          %local = gpu.create_queue
          %e = gpu.alloc () queue %local : M
          "vendor.keep"(%local) : (Q) -> ()
          cf.br ^after
        ^after:
          gpu.memset %e, %x «queue %local» : M, f32
          return
        ^use(%m: M):
          return
        }""")
    assert_propagation(text)
    assert facts(re.sub(" «.*?»", "", text), "queue")["%early"] == "%inner"


CALLEES = """
    func.func private @same(%m: M) -> M {
      return %m : M
    }
    func.func private @fill(%m: M, %on: Q, %x: f32) -> TOKEN {
      %t = gpu.memset async %m, %x «queue %on» : M, f32
      return %t : TOKEN
    }
    func.func private @relay(%on: Q, %m: M, %x: f32, %c: i1) -> TOKEN {
      %r = scf.if %c -> TOKEN {
        %t = func.call @fill(%m, %on, %x) : (M, Q, f32) -> TOKEN
        scf.yield %t : TOKEN
      } else {
        %u = func.call @relay(%on, %m, %x, %c) : (Q, M, f32, i1) -> TOKEN
        scf.yield %u : TOKEN
      }
      return %r : TOKEN
    }
    func.func private @free(%m: M) {
      gpu.dealloc %m : M
      return
    }"""


def test_two_callers_are_not_mixed_up():
    text = function(
        """
        %a = gpu.alloc () queue %p : M
        %b = gpu.alloc () queue %q : M
        %a2 = call @same(%a) : (M) -> M
        %b2 = call @same(%b) : (M) -> M
        %h2 = call @same(%host) : (M) -> M
        gpu.memcpy %h2, %a2 «queue %p» : M, M
        gpu.memset %b2, %x «queue %q» : M, f32
        gpu.memset %h2, %x : M, f32
        %ta = call @relay(%p, %a, %x, %c) : (Q, M, f32, i1) -> TOKEN
        %tb = call @relay(%q, %b2, %x, %c) : (Q, M, f32, i1) -> TOKEN
        gpu.wait [%ta] «queue %p»
        gpu.wait [%tb] «queue %q»
        call @free(%a) : (M) -> ()
        call @free(%b) : (M) -> ()""",
        CALLEES,
        q='"gpu:1"',
    )
    assert_propagation(text)
    given = re.sub(" «.*?»", "", text)
    devices, queues = facts(given, "device"), facts(given, "queue")
    assert [devices[v] for v in ("%a2", "%b2", "%ta", "%tb")] == [
        "gpu:0",
        "gpu:1",
        "gpu:0",
        "gpu:1",
    ]
    assert "@free/%m" not in devices | queues


def test_a_queue_is_not_guessed_for_a_callee():
    callees = """
        func.func private @crossed(%m: M, %on: Q) {
          gpu.dealloc %m : M
          return
        }
        func.func @public(%m: M, %on: Q) {
          gpu.dealloc %m : M
          return
        }"""
    text = function(
        """
        %a = gpu.alloc () queue %p : M
        call @crossed(%a, %p) : (M, Q) -> ()
        call @crossed(%a, %q) : (M, Q) -> ()
        call @public(%a, %p) : (M, Q) -> ()""",
        callees,
    )
    assert_propagation(text)
    assert facts(text, "queue")["@crossed/%m"] == "%p"
    assert facts(text, "device")["@crossed/%m"] == "gpu:0"


def test_adoption_and_creation_across_calls():
    callees = """
        func.func private @clear(%m: M, %on: Q, %x: f32) {
          gpu.memset %m, %x queue %on : M, f32
          return
        }
        func.func private @open() -> (Q, M) {
          %new = gpu.create_queue "gpu:2"
          %m = gpu.alloc () queue %new : M
          return %new, %m : Q, M
        }
        func.func private @make() -> M {
          %m = gpu.alloc () : M
          return %m : M
        }"""
    assert_propagation(
        function(
            """
        %a = gpu.alloc () «queue %p» : M
        %b = gpu.alloc () «queue %q» : M
        call @clear(%a, %p, %x) : (M, Q, f32) -> ()
        call @clear(%b, %q, %x) : (M, Q, f32) -> ()
        %one:2 = call @open() : () -> (Q, M)
        %two:2 = call @open() : () -> (Q, M)  // expected-warning {{[queue-leak]}}
        gpu.dealloc %one#1 «queue %one#0» : M
        gpu.dealloc %two#1 «queue %two#0» : M
        gpu.destroy_queue %one#0
        %made = call @make() : () -> M
        gpu.memset %made, %x queue %q : M, f32
        gpu.dealloc %made «queue %q» : M""",
            callees,
            q='"gpu:1"',
        )
    )


def test_callers_cannot_put_one_allocation_on_two_devices():
    callee = """
        func.func private @make() -> M {
          %m = gpu.alloc () : M  // expected-warning {{[queue-ambiguous]}}
          return %m : M
        }"""
    body = """
        %a = call @make() : () -> M
        %b = call @make() : () -> M
        gpu.memset %a, %x queue %p : M, f32
        gpu.memset %b, %x queue %q : M, f32"""
    text = function(body, callee, q='"gpu:1"')
    assert_diagnostics(text)
    assert "@make/%m" not in facts(text, "device")


def test_a_stream_counts_as_a_queue_and_is_never_written():
    text = expand(f"""{KERNELS}
        func.func @f(%i: index, %s: !llvm.ptr, %q: Q) {{
          %d = gpu.alloc () : M
          gpu.launch_func <%s : !llvm.ptr> @k::@run {GRID} args(%d : M)
          gpu.dealloc %d : M
          %e = gpu.alloc () queue %q : M
          gpu.launch_func <%s : !llvm.ptr> @k::@run {GRID} args(%e : M)
          return
        }}""")
    assert_propagation(text)
    assert facts(text, "queue")["%d"] == "%s"


def test_a_launch_passes_its_queue_on():
    assert_propagation(
        function(
            """
        %d = gpu.alloc () queue %q : M
        %t = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %i, %gy = %i, %gz = %i)
            threads(%tx, %ty, %tz) in (%sx = %i, %sy = %i, %sz = %i) {
          scf.if %c {
            memref.store %x, %d[%tx] : M
          }
          gpu.terminator
        }
        gpu.wait [%t] «queue %q»""",
            q='"gpu:1"',
        )
    )


LIFETIMES = {
    "on one branch": """
        %q = gpu.create_queue  // expected-warning {{[queue-leak]}}
        scf.if %c {
          gpu.destroy_queue %q
        }
        gpu.wait queue %q  // expected-warning {{[queue-destroyed]}}""",
    "on both branches": """
        %q = gpu.create_queue
        scf.if %c {
          gpu.destroy_queue %q
        } else {
          gpu.wait queue %q
          gpu.destroy_queue %q
        }
        gpu.wait queue %q  // expected-error {{[queue-destroyed]}}""",
    "in the iteration before": """
        %q = gpu.create_queue  // expected-warning {{[queue-leak]}}
        scf.for %k = %i to %i step %i {
          gpu.wait queue %q  // expected-warning {{[queue-destroyed]}}
          gpu.destroy_queue %q  // expected-warning {{[queue-destroyed]}}
        }""",
    "a new one each iteration": """
        cf.br ^loop
        ^loop:
        %q = gpu.create_queue
        %lost = gpu.create_queue  // expected-warning {{[queue-leak]}}
        gpu.wait queue %q
        gpu.destroy_queue %q
        cf.cond_br %c, ^loop, ^done
        ^done:
        gpu.destroy_queue %lost""",
    "a loop replaces its queue": """
        %first = gpu.create_queue
        %last = scf.for %k = %i to %i step %i iter_args(%old = %first) -> Q {
          %new = gpu.create_queue
          gpu.destroy_queue %old
          gpu.wait queue %new
          scf.yield %new : Q
        }
        gpu.destroy_queue %last""",
    "a loop drops its queue": """
        %first = gpu.create_queue  // expected-warning {{[queue-leak]}}
        %last = scf.for %k = %i to %i step %i iter_args(%old = %first) -> Q {
          %new = gpu.create_queue  // expected-warning {{[queue-leak]}}
          scf.yield %new : Q
        }
        gpu.destroy_queue %last""",
    "only the chosen one is destroyed": """
        %p = gpu.create_queue  // expected-warning {{[queue-leak]}}
        %q = gpu.create_queue  // expected-warning {{[queue-leak]}}
        %r = arith.select %c, %p, %q : Q
        gpu.destroy_queue %r""",
    "passed twice": """
        %q = gpu.create_queue
        call @close_both(%q, %q) : (Q, Q) -> ()  // expected-error {{[queue-destroyed]}}""",
    "the queue of the iteration before": """
        %start = gpu.wait async
        %end = scf.for %k = %i to %i step %i iter_args(%old = %start) -> TOKEN {
          %q = gpu.create_queue
          %late = gpu.wait async [%old]
          gpu.wait [%late]
          %new = gpu.wait async queue %q
          gpu.wait [%new] «queue %q»
          "vendor.keep"(%q) : (Q) -> ()
          scf.yield %new : TOKEN
        }""",
    "through an alias": """
        %q = gpu.create_queue
        %same = scf.for %k = %i to %i step %i iter_args(%t = %q) -> Q {
          scf.yield %t : Q
        }
        gpu.destroy_queue %same
        gpu.wait queue %q  // expected-error {{[queue-destroyed]}}""",
    "through a select": """
        %p = gpu.create_queue
        %q = gpu.create_queue
        %early = arith.select %c, %p, %q : Q
        gpu.wait queue %early
        gpu.destroy_queue %p
        %late = arith.select %c, %p, %q : Q
        gpu.wait queue %early  // expected-warning {{[queue-destroyed]}}
        gpu.wait queue %late  // expected-warning {{[queue-destroyed]}}
        gpu.destroy_queue %q""",
    "the survivor of two": """
        %p = gpu.create_queue
        %q = gpu.create_queue
        %r = scf.if %c -> Q {
          gpu.destroy_queue %p
          scf.yield %q : Q
        } else {
          gpu.destroy_queue %q
          scf.yield %p : Q
        }
        gpu.destroy_queue %r""",
    "in callees": """
        %closed = gpu.create_queue
        %maybe = gpu.create_queue
        %lent = gpu.create_queue  // expected-warning {{[queue-leak]}}
        call @close(%closed) : (Q) -> ()
        call @close_if(%maybe, %c) : (Q, i1) -> ()
        call @use(%lent) : (Q) -> ()
        call @use(%closed) : (Q) -> ()  // expected-error {{[queue-destroyed]}}
        gpu.wait queue %maybe  // expected-warning {{[queue-destroyed]}}""",
    "handed on": """
        %p = gpu.create_queue
        %q = gpu.create_queue
        %r = gpu.create_queue
        "vendor.keep"(%p) : (Q) -> ()
        call @outside(%q) : (Q) -> ()
        vendor.later {
          gpu.destroy_queue %r
        }
        gpu.wait queue %r""",
    "an inferred use": """
        %q = gpu.create_queue
        %d, %t = gpu.alloc async () queue %q : M
        gpu.destroy_queue %q
        gpu.wait [%t]
        gpu.dealloc %d : M  // expected-warning {{[queue-destroyed]}}""",
}


@pytest.mark.parametrize("name", LIFETIMES)
def test_queue_lifetime(name):
    assert_propagation(
        expand(f"""
        func.func @f(%c: i1, %i: index) {{
          {LIFETIMES[name]}
          return
        }}
        func.func private @outside(Q)
        func.func private @use(%q: Q) {{
          gpu.wait queue %q
          return
        }}
        func.func private @close(%q: Q) {{
          gpu.destroy_queue %q
          return
        }}
        func.func private @close_both(%p: Q, %q: Q) {{
          gpu.destroy_queue %p
          gpu.destroy_queue %q
          return
        }}
        func.func private @close_if(%q: Q, %c: i1) {{
          scf.if %c {{
            func.call @close(%q) : (Q) -> ()
          }}
          return
        }}""")
    )


@pytest.mark.parametrize(
    ("p", "q", "mark"),
    [
        ('"gpu:0"', "", ""),
        ('"fast"', '"fast"', ""),
        ('"gpu:1"', "", "// expected-error {{[device-mismatch]}}"),
        ('"fast"', '"slow"', "// expected-error {{[device-mismatch]}}"),
    ],
)
def test_descriptions_name_devices(p, q, mark):
    body = f"""%d = gpu.alloc () queue %p : M
        %view = memref.memory_space_cast %d : M to memref<4xf32, 1>
        gpu.memset %view, %x queue %q : memref<4xf32, 1>, f32 {mark}
        gpu.memcpy %host, %d queue %q : M, M"""
    assert_diagnostics(function(body, p=p, q=q))


def test_the_default_device():
    text = expand("""
        func.func private @switch(%to: i32) {
          gpu.set_default_device %to
          return
        }
        func.func private @make() -> M {
          %m = gpu.alloc () : M
          return %m : M
        }
        func.func @f(%c: i1, %x: f32, %any: i32) {
          %zero = arith.constant 0 : i32
          %one = arith.constant 1 : i32
          %a = call @make() : () -> M
          call @switch(%one) : (i32) -> ()
          %b = call @make() : () -> M
          %q = gpu.create_queue
          gpu.memset %a, %x : M, f32  // expected-error {{[device-mismatch]}}
          gpu.memset %b, %x : M, f32
          scf.if %c {
            gpu.set_default_device %zero
          }
          gpu.memset %b, %x : M, f32  // expected-warning {{[device-mismatch]}}
          %either = gpu.alloc () : M
          gpu.memset %either, %x : M, f32
          gpu.set_default_device %any
          gpu.memset %a, %x : M, f32
          gpu.destroy_queue %q
          return
        }""")
    assert_diagnostics(text)
    assert facts(text, "device") == {"%a": "gpu:0", "%b": "gpu:1", "%q": "gpu:1"}


@pytest.mark.parametrize(
    ("calls", "mark"),
    [
        (["%a, %p", "%b, %q"], ""),
        (["%a, %q"], "// expected-error {{[device-mismatch]}}"),
        (["%a, %p", "%b, %p"], "// expected-warning {{[device-mismatch]}}"),
    ],
)
def test_a_mismatch_in_a_callee_depends_on_each_call(calls, mark):
    callee = f"""
        func.func private @free(%m: M, %on: Q) {{
          gpu.dealloc %m queue %on : M  {mark}
          return
        }}"""
    body = "%a = gpu.alloc () queue %p : M\n%b = gpu.alloc () queue %q : M\n"
    body += "\n".join(f"call @free({arguments}) : (M, Q) -> ()" for arguments in calls)
    for diagnostic in assert_diagnostics(function(body, callee, q='"gpu:1"')):
        assert [note.message.startswith("this call") for note in diagnostic.notes] == [True]


def test_op_relations():
    text = function("%t = gpu.wait async queue %q\ngpu.wait [%t]\ngpu.wait", q='"gpu:3"')
    assert list(facts(text, "op-queue").values()) == ["%q", "%q"]
    assert list(facts(text, "op-device").values()) == ["gpu:3", "gpu:3", "gpu:0"]
    assert eggcrate.query(text, "op-queue").rows[1][0] == "@f/gpu.wait:6:1"

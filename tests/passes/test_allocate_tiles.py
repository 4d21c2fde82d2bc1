"""--allocate-tiles. The symbolic proof judges every allocation here, and the tests its cost."""

import re

import pytest
from support import IS_THOROUGH, mlir_opt, needs_llvm
from support.tile_programs import SPLIT, chunks, generated

import eggcrate
from eggcrate.oracle.tile_checker.tiles import prove

SHORTHANDS = {
    r"= zero\b": r"= arm_sme.zero : S",
    r"= copy (%[\w#]+)": r"= arm_sme.copy_tile \1 : S",
    r"= load (%\w+)": r"= arm_sme.tile_load \1[%c0, %c0] : M, S",
    r"\bstore (%[\w#]+) (%\w+)": r"arm_sme.tile_store \1, \2[%c0, %c0] : M, S",
    r"= grow (%[\w#]+) (%\w+)": r"= arm_sme.outerproduct \2, \2 acc(\1) : V, V",
    r"= row (%\w+)": r"= vector.load \1[%i, %c0] : M, V",
    # A value that only a slot can keep.
    r"(%\w+) = made\b": r"\1_ = arm_sme.zero : S\n\1 = arm_sme.insert_tile_slice %v, \1_[%n] : V into S",
    r"\bloop\b": "scf.for %i = %c0 to %n step %c1",
    r"\bS\b": "vector<[8]x[8]xf16>",
    r"\bV\b": "vector<[8]xf16>",
    r"\bM\b": "memref<?x?xf16>",
}


def function(body, callers=""):
    """ZA has two tiles of this type."""
    text = f"""func.func private @outside()
    func.func private @careful() attributes {{arm_preserves_za}}
    func.func private @takes(S)
    func.func @harmless() {{ return }}
    func.func @f(%c: i1, %n: index, %v: V, %w: V, %in: M {{llvm.noalias}}, %out: M {{llvm.noalias}}, %more: M) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c16 = arith.constant 16 : index
      {body}
      return
    }}
    {callers}"""
    for short, long in SHORTHANDS.items():
        text = re.sub(short, long, text)
    return text


BUSY = "%p = made \n %q = made \n store %p %out \n store %q %out \n store %p %more"
THREE_SUMS = """%z = zero
    %r:3 = loop iter_args(%x = %z, %y = %z, %t = %z) -> (S, S, S) {{
      %u = row %in
      %x1 = grow %x %u \n %y1 = grow %y %u \n %t1 = grow %t %u
      {}
      scf.yield %x1, %y1, %t1 : S, S, S
    }}
    store %r#0 %out \n store %r#1 %out \n store %r#2 %out"""
HOT = """%z = zero
    %r:2 = loop iter_args(%x = %z, %y = %z) -> (S, S) {{
      %x1 = grow %x %v \n %y1 = grow %y %w
      {}
      %s = arm_sme.extract_tile_slice %x1[%i] : V from S
      %y2 = grow %y1 %s
      scf.yield %x1, %y2 : S, S
    }}
    store %r#0 %out \n store %r#1 %out"""
BORN_EARLY = "%a = made \n store %a %more \n"

# A program, and its traffic: for each loop depth, the stores to slots, loads from them, and moves.
CASES = {
    "what fits": (HOT.format(""), {}),
    "an accumulator that lives on": (
        "%a = made \n %b = grow %a %v \n store %b %out \n store %a %more",
        {"move 0": 1},
    ),
    "a zero that starts two sums": (
        "%z = zero \n %a = grow %z %v \n %b = grow %z %w \n store %a %out \n store %b %out",
        {},
    ),
    "a swap with no tile to spare": (
        """%a = made \n %b = made
        %r:2 = loop iter_args(%x = %a, %y = %b) -> (S, S) { scf.yield %y, %x : S, S }
        store %r#0 %out \n store %r#1 %more""",
        {"store 1": 1, "load 1": 1, "move 1": 1},
    ),
    "a value that is idle in a loop": (
        BORN_EARLY + HOT.format("") + "\n store %a %more",
        {"store 0": 1, "load 0": 1},
    ),
    "a clean value": (
        f"{BORN_EARLY} loop {{ {BUSY} \n store %a %more }}",
        {"store 0": 1, "load 1": 1},
    ),
    "a rare branch": (
        HOT.format("""%rest = arith.remui %i, %c16 : index
        %rare = arith.cmpi eq, %rest, %c0 : index
        scf.if %rare {
          %e = arm_sme.extract_tile_slice %x1[%i] : V from S
          %g = zero \n %h = arm_sme.insert_tile_slice %e, %g[%i] : V into S \n store %h %more
        }"""),
        {"store 2": 1, "load 2": 1},
    ),
    "a value that memory still has": (
        f"%a = load %in \n store %a %more \n {BUSY} \n store %a %more",
        {},
    ),
    "a value that memory has lost": (
        f"%a = load %in \n store %a %more \n {BUSY.replace('%out', '%in')} \n store %a %more",
        {"store 0": 1, "load 0": 1},
    ),
    "memory that changes later in a loop": (
        f"%a = load %in \n store %a %more \n loop {{ {BUSY} \n store %a %in \n store %a %more }}",
        {"store 0": 1, "load 1": 1},
    ),
    "independent sums": (THREE_SUMS.format(""), {}),
    "a call of unknown code": (
        BORN_EARLY + "func.call @outside() : () -> () \n store %a %out",
        {"store 0": 1, "load 0": 1},
    ),
    "an intrinsic": (
        BORN_EARLY + '"arm_sme.intr.zero"() <{tile_mask = 255 : i32}> : () -> () \n store %a %out',
        {"store 0": 1, "load 0": 1},
    ),
    "a call of code without tiles": (
        BORN_EARLY + "func.call @harmless() : () -> () \n store %a %out",
        {},
    ),
    "a select": (
        "%a = made \n %b = made \n %r = arith.select %c, %a, %b : S \n store %r %out",
        {"move 1": 1},
    ),
    "a copy of the program's own": (
        "%a = made \n %b = copy %a \n %d = grow %b %v \n store %d %out \n store %a %out",
        {"move 0": 1},
    ),
    "a copy of a value that is in a slot": (
        f"{BORN_EARLY} {BUSY} \n %b = copy %a \n store %b %more",
        {"store 0": 1, "load 0": 1},
    ),
    "a product that is cheaper than a slot only once": (
        f"%l = load %in \n %a = grow %l %v \n store %a %more \n loop {{ {BUSY} \n store %a %more }}",
        {"store 0": 1, "load 1": 1},
    ),
    "a reload that the other region of a loop needs too": (
        f"""{BORN_EARLY} scf.while : () -> () {{ {BUSY} \n store %a %more \n scf.condition(%c) }}
        do {{ store %a %more \n scf.yield }}""",
        {"store 0": 1, "load 1": 1},
    ),
    "an else that is left out": (
        f"{BORN_EARLY} loop {{ store %a %more \n scf.if %c {{ {BUSY} }} }}",
        {"store 0": 1, "load 2": 1},
    ),
    "a while loop": (
        f"""{BORN_EARLY} %r = scf.while (%x = %a) : (S) -> S {{
          {BUSY} \n scf.condition(%c) %x : S
        }} do {{
        ^bb0(%y: S):
          %z = grow %y %v \n scf.yield %z : S
        }}
        store %r %out""",
        None,
    ),
    "a switch": (
        f"""{BORN_EARLY} %r = scf.index_switch %n -> S
        case 1 {{ {BUSY} \n scf.yield %a : S }}
        default {{ %b = grow %a %v \n scf.yield %b : S }}
        store %r %out \n store %a %out""",
        None,
    ),
    "a cycle with two entries": (
        f"""{BORN_EARLY} %b = made \n cf.cond_br %c, ^one(%a, %b : S, S), ^two(%b : S)
        ^one(%x: S, %y: S):
          store %y %out \n {BUSY} \n cf.cond_br %c, ^two(%x : S), ^done
        ^two(%z: S):
          %g = grow %z %v \n cf.cond_br %c, ^one(%g, %z : S, S), ^done
        ^done:
          store %a %out""",
        None,
    ),
}


def traffic(text):
    found, depth = {}, -1
    for line in text[text.index("func.func @f") :].splitlines():
        for kind, pattern in {
            "store": "tile_store.*%slot",
            "load": "tile_load %slot",
            "move": "copy_tile",
        }.items():
            if re.search(pattern, line):
                found[f"{kind} {depth}"] = found.get(f"{kind} {depth}", 0) + 1
        depth += line.count("{") - line.count("}")
    return found


def allocated(text, **options):
    return eggcrate.opt(
        text, ["allocate-tiles"], eggcrate.Options(split_input_file=True, **options)
    )


def assert_proven(text, output):
    for number, pair in enumerate(zip(chunks(text), chunks(output), strict=True)):
        assert prove(*pair) == [], output.split(SPLIT)[number]


@pytest.fixture(scope="module")
def outputs():
    text = SPLIT.join(function(body) for body, _ in CASES.values())
    return dict(zip(CASES, allocated(text).text.split(SPLIT), strict=True))


def test_each_case_is_proven_and_has_the_least_traffic(outputs):
    for name, (body, wanted) in CASES.items():
        assert_proven(function(body), outputs[name])
        assert wanted is None or traffic(outputs[name]) == wanted, f"{name}\n{outputs[name]}"
    whole = SPLIT.join(outputs.values())
    assert allocated(whole).text == whole


def test_what_fits_only_gets_ids():
    text = function("%a = made  // Kept.\n %b = load %in \n store %a %out \n store %b %out")
    output = allocated(text.replace("\n", "\r\n"))
    assert output.diagnostics == ()
    assert output.text == eggcrate.opt(text.replace("\n", "\r\n"), ["assign-tile-ids"]).text


def test_ids_that_agree_are_kept_and_others_replaced():
    text = function("%a = made \n %b = made \n store %a %out \n store %b %out")
    stated = "%a, %out[%c0, %c0] {tile_id = 1 : i32}"
    assert stated in allocated(text.replace("%a, %out[%c0, %c0]", stated)).text
    clashing = text.replace("%out[%c0, %c0]", "%out[%c0, %c0] {tile_id = 17 : i32}")
    assert_proven(text, output := allocated(clashing).text)
    assert "17" not in output


def test_ids_that_leave_no_tile_for_a_value_are_replaced():
    narrow = "arm_sme.zero {{tile_id = {} : i32}} : vector<[4]x[4]xf32>"
    uses = (f'"test.use"(%{name}) : (vector<[4]x[4]xf32>) -> ()' for name in "pq")
    made = f"%p = {narrow.format(0)} \n %q = {narrow.format(1)} \n %a = made \n store %a %out \n"
    output = allocated(function(made + "\n".join(uses))).text
    p, q = map(int, re.findall(r"%[pq] = arm_sme.zero {tile_id = (\d)", output))
    assert abs(p - q) == 2 and traffic(output) == {}


def test_slots_are_shared_and_come_first():
    phase = f"scf.execute_region {{ {BORN_EARLY} {BUSY} \n store %a %more \n scf.yield }}\n"
    output = allocated(function(f"loop {{ {phase * 3} }}")).text
    assert traffic(output) == {"store 2": 3, "load 2": 3}
    assert output.count("memref.alloca") == 1
    assert output.index("vector.vscale") < output.index("memref.alloca") < output.index("scf.for")


def test_a_caller_can_make_two_parameters_overlap():
    body = CASES["a value that memory still has"][0]
    caller = """func.func @g(%c: i1, %n: index, %v: V, %m: M, %k: M) {
      func.call @f(%c, %n, %v, %v, %m, %m, %k) : (i1, index, V, V, M, M, M) -> ()
      return }"""
    assert traffic(allocated(function(body, caller)).text) == {"store 0": 1, "load 0": 1}


def test_a_loop_is_split_only_where_effects_allow_it():
    extras = {
        "": 2,
        "store %t1 %more": 2,
        "store %t1 %in": 1,
        "store %x1 %more \n store %y1 %more \n store %t1 %more": 1,
        '"test.effect"() : () -> ()': 1,
    }
    text = SPLIT.join(function(THREE_SUMS.format(extra)) for extra in extras)
    output = allocated(text).text
    assert [each.count("scf.for") for each in output.split(SPLIT)] == list(extras.values())
    assert_proven(text, output)


WHILE_SUMS = """%z = zero
    %r:4 = scf.while (%k = %c0, %x = %z, %y = %z, %t = %z) : (index, S, S, S) -> (S, index, S, S) {{
      {}
      scf.condition(%goes_on) %t, %k, %x, %y : S, index, S, S
    }} do {{
    ^bb0(%t0: S, %i: index, %x0: S, %y0: S):
      %u = row %in
      %x1 = grow %x0 %u \n %y1 = grow %y0 %u \n %t1 = grow %t0 %u
      %next = arith.addi %i, %c1 : index
      scf.yield %next, %x1, %y1, %t1 : index, S, S, S
    }}
    store %r#0 %out \n store %r#2 %out \n store %r#3 %out"""


def test_a_while_loop_is_split_if_its_condition_can_be_repeated():
    positive = "%e = vector.extract %s[0] : f16 from V \n %goes_on = arith.cmpf ogt, %e, %e : f16"
    conditions = {
        "%goes_on = arith.cmpi slt, %k, %n : index": 2,
        f"%s = vector.load %in[%k, %c0] : M, V \n {positive}": 2,
        f"%s = arm_sme.extract_tile_slice %x[%c0] : V from S \n {positive}": 1,
        '%goes_on = "test.more"() : () -> i1': 1,
    }
    text = SPLIT.join(function(WHILE_SUMS.format(each)) for each in conditions)
    output = allocated(text).text
    assert [each.count("scf.while") for each in output.split(SPLIT)] == list(conditions.values())
    assert_proven(text, output)


@pytest.mark.parametrize(
    ("rule", "case", "wanted"),
    [
        ("(tile-cost (operand-load) 100000)", "independent sums", "store 1"),
        ("(tile-cost (tile-zero) 700)", "a zero that starts two sums", "move 0"),
    ],
)
def test_costs_come_from_rule_files(rule, case, wanted, tmp_path):
    (tmp_path / "costs.egg").write_text(rule)
    output = allocated(text := function(CASES[case][0]), rules=[tmp_path / "costs.egg"]).text
    assert wanted in traffic(output)
    assert_proven(text, output)


def test_a_spill_is_explained_and_can_be_queried():
    text = function(CASES["a value that is idle in a loop"][0])
    (spill,) = (d for d in allocated(text).diagnostics if d.code == "tile-spill")
    assert (
        spill.message == "%a is parked in a slot: 1 store and 1 load in each call, at a cost of 640"
    )
    assert re.match(
        r"%a is live here with %\w+ \(tile \d\), %\w+ \(tile \d\); all live values need 24",
        spill.notes[0].message,
    )
    assert ("@f/%a", "parked", 640) in eggcrate.query(text, "tile-way").rows
    assert max(row.granules for row in eggcrate.query(text, "tile-pressure").rows) == 24
    held = eggcrate.query(text, '(in-za op v _) (op-name op "arm_sme.outerproduct")').rows
    assert held and "@f/%a" not in {row.v for row in held}


def test_answers_name_the_original_values_of_a_split_loop():
    """Each of the two loops numbers its results from 0."""
    uses = "".join(f"loop {{ {BUSY} \n store %r#{n} %more }} \n" for n in range(3))
    text = function(THREE_SUMS.format("") + "\n" + uses)
    results = {"%r#0", "%r#1", "%r#2"}
    rows = eggcrate.query(text, "in-za").rows
    assert {"%x1", "%y1", "%t1", *results} <= {row.value.removeprefix("@f/") for row in rows}
    found = allocated(text).diagnostics
    assert any("split into 2" in each.message for each in found)
    assert {each.message.split()[0] for each in found if each.code == "tile-spill"} == results


UNUSUAL = {
    "threads have their own slots": f"""{BORN_EARLY}
        scf.parallel (%i) = (%c0) to (%n) step (%c1) {{ %b = grow %a %v \n store %b %out \n {BUSY} \n store %b %out }}""",
    "an unknown region": f"""{BORN_EARLY} "test.region"() ({{ {BUSY} \n store %a %out \n "test.end"() : () -> () }}) : () -> ()""",
    "a region that only reads a tile": f"""{BORN_EARLY} {BUSY} \n "test.region"() ({{ "test.use"(%a) : (S) -> () }}) : () -> ()""",
    "a dead block": f"{BORN_EARLY} return \n ^dead(%x: S): \n {BUSY} \n store %x %out \n store %a %out",
    "an unknown branch": f"""{BORN_EARLY} "test.jump"()[^next] : () -> () \n ^next: \n store %a %out""",
    "an unknown operation": f"""{BORN_EARLY} %b = made \n %d = "test.mix"(%a, %b) : (S, S) -> S \n {BUSY} \n store %d %out \n store %a %out""",
    "an argument that lives on": f"""{BORN_EARLY} func.call @takes(%a) : (S) -> () \n store %a %out""",
    "a callee that keeps ZA": BORN_EARLY + "func.call @careful() : () -> () \n store %a %out",
    "an affine loop": THREE_SUMS.format("")
    .replace("loop", "affine.for %i = 0 to 8")
    .replace("scf.", "affine."),
}


@needs_llvm
def test_unusual_programs_and_the_generic_form_stay_valid(outputs):
    text = SPLIT.join(function(body) for body in UNUSUAL.values())
    found = dict(zip(UNUSUAL, allocated(text).text.split(SPLIT), strict=True))
    mlir_opt(SPLIT.join([*found.values(), *outputs.values()]), "--split-input-file")
    for name in "threads have their own slots", "an unknown region", "an affine loop":
        assert_proven(function(UNUSUAL[name]), found[name])
    assert traffic(found["an argument that lives on"]) == {"store 0": 1, "load 0": 1}
    threads = found["threads have their own slots"]
    assert (
        threads.index("memref.alloca")
        < threads.index("scf.parallel")
        < threads.rindex("memref.alloca")
    )
    assert traffic(found["a callee that keeps ZA"]) == traffic(found["an affine loop"]) == {}
    cases = SPLIT.join(function(body) for body, _ in CASES.values())
    generic = mlir_opt(cases, "--split-input-file", "--mlir-print-op-generic")
    assert_proven(generic, output := allocated(generic).text)
    mlir_opt(output, "--split-input-file")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            '%a = made \n %b = made \n %d = made \n "test.use"(%a, %b, %d) : (S, S, S) -> ()',
            "'test.use' needs more tiles at once than ZA holds",
        ),
        (
            '%a = made \n "test.jump"(%a)[^next] : (S) -> () \n ^next(%b: S): \n store %b %out',
            "tiles cannot be followed through 'test.jump'",
        ),
    ],
)
def test_what_cannot_be_allocated_is_an_error(body, message):
    with pytest.raises(eggcrate.InputError) as raised:
        allocated(function(body))
    assert [(d.code, d.message) for d in raised.value.diagnostics] == [
        ("tile-unsupported", message)
    ]


def test_generated_programs_are_proven():
    text = SPLIT.join(generated(seed) for seed in range(400 if IS_THOROUGH else 8))
    output = allocated(text).text
    assert "%slot" in output and "copy_tile" in output and "cf.br" in output
    assert_proven(text, output)


def with_rules(tmp_path, text):
    (tmp_path / "own.egg").write_text(text)
    return eggcrate.Options(rules=[tmp_path / "own.egg"])


def tile_of(text, name):
    return int(re.search(rf"%{name} = .*tile_id = (\d+)", text)[1])


@pytest.mark.parametrize("name", ["assign-tile-ids", "allocate-tiles"])
@pytest.mark.parametrize(
    ("body", "row", "shared_before"),
    [
        ("%a = load %in \n store %a %out \n %b = zero \n store %b %out", "(interferes a b)", True),
        (
            "%x = zero \n %a = load %in \n store %a %out \n store %x %out \n %b = zero \n store %b %out",
            "(tie o a b)",
            False,
        ),
    ],
)
def test_a_users_row_decides_which_values_share_a_tile(name, body, row, shared_before, tmp_path):
    options = with_rules(tmp_path, f'(rule ((name a "%a") (name b "%b") (result o 0 b)) ({row}))')
    text = function(body)
    for chosen, shared in (None, shared_before), (options, not shared_before):
        output = eggcrate.opt(text, [name], chosen).text
        assert (tile_of(output, "a") == tile_of(output, "b")) == shared
        assert_proven(text, output)


def test_a_users_interference_breaks_a_tie_with_a_move(tmp_path):
    options = with_rules(tmp_path, '(rule ((name a "%a") (name b "%b")) ((interferes a b)))')
    text = function("%a = made \n %b = grow %a %v \n store %b %out")
    output = eggcrate.opt(text, ["allocate-tiles"], options).text
    assert traffic(output) == {"move 0": 1} and tile_of(output, "a") != tile_of(output, "b")
    assert_proven(text, output)


def test_interference_that_no_tiles_satisfy_is_an_error(tmp_path):
    rule = "(rule ((works-on-tile _ a) (works-on-tile _ b)) ((interferes a b)))"
    text = function("\n".join(f"%{v} = zero \n store %{v} %out" for v in "abd"))
    with pytest.raises(eggcrate.InputError, match=r"a rule says that %. and %. interfere"):
        eggcrate.opt(text, ["allocate-tiles"], with_rules(tmp_path, rule))


DECODE = """(rule ((op-name o "acme.decode") (result o 0 tile)) ((works-on-tile o tile)))
    (rule ((op-name o "acme.decode") (result o 0 tile) (name row "{}"))
          ((rematerializes tile "acme.replay" (vec-of row) {})))"""
DECODED = """%a = "acme.decode"(%v) : (V) -> S \n store %a %more
    %late = arith.addf %v, %w : V \n {} \n store %a %more"""


@pytest.mark.parametrize(
    ("operand", "cost", "between", "is_used"),
    [
        ("%v", 500, BUSY, True),
        ("%v", 700, BUSY, False),
        ("%v", 500, f"loop {{ {BUSY} \n store %a %more }}", False),
        ("%late", 1, BUSY, False),
        ("%a", 1, BUSY, False),
    ],
)
def test_a_users_spill_option_is_used_if_cheapest(operand, cost, between, is_used, tmp_path):
    """A store and a load cost 320 each."""
    options = with_rules(tmp_path, DECODE.format(operand, cost))
    output = eggcrate.opt(function(DECODED.format(between)), ["allocate-tiles"], options).text
    replay = re.search(r'(%\w+) = "acme.replay"\(%v\) {tile_id = (\d) : i32} : \(vector', output)
    assert (bool(replay), "%slot" in output) == (is_used, not is_used)
    if replay:
        assert f"tile_store {replay[1]}, %more[%c0, %c0] {{tile_id = {replay[2]} :" in output


def test_why_shows_the_spill_options_and_their_costs(tmp_path):
    text, options = function(DECODED.format(BUSY)), with_rules(tmp_path, DECODE.format("%v", 700))
    found = eggcrate.opt(text, ["allocate-tiles"], options).diagnostics
    (spill,) = (each for each in found if each.code == "tile-spill")
    shown = repr(eggcrate.why(text, "tile-spill", [spill.line], options))
    assert spill.message in shown
    assert "from-slot costs 640" in shown and "acme.replay costs 700" in shown
    ((*_, rival),) = eggcrate.why(text, "tile-way", ["%a", "acme.replay"], options)
    assert (rival.relation, rival.arguments[2]) == ("rival-tile-way", 700)
    assert "tile-spill" not in {each.code for each in eggcrate.check(text, options)}


def test_a_loop_that_repeats_no_read_is_split_at_no_cost():
    """Thirds do not add up exactly."""
    loop = THREE_SUMS.format("").replace("%u = row %in", "").replace("%u", "%v")
    text = function(
        f"scf.index_switch %n case 1 {{ scf.yield }} case 2 {{ scf.yield }} default {{ {loop} }}"
    )
    options = eggcrate.Options(codes={"tile-choice": "warning"})
    found = eggcrate.opt(text, ["allocate-tiles"], options).diagnostics
    assert any("repeated reads cost 0," in each.message for each in found)

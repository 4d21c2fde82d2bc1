"""--repair-memory-spaces, by examples and against brute force."""

import re
from collections import defaultdict
from itertools import combinations, product
from math import prod
from random import Random

import pytest
from support import IS_THOROUGH, run_pass
from support.tensor_programs import expand, function

import eggcrate
from eggcrate.backend.passes.memory_spaces import multiway_cut
from eggcrate.backend.passes.memory_spaces.copy_costs import OUTERMOST, UseTree
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source

REPAIR = "repair-memory-spaces"
SEPARATOR = "// -----\n"
COUNT = 1500 if IS_THOROUGH else 40
SPLIT = eggcrate.Options(split_input_file=True)


def copies_in(text):
    """Return the source and the space of each new copy, and what begins the next line."""
    pattern = r"_copy\w* = .* copy\((%[\w#]+)\) \{memory_space = (\d).*\n\s*(?:%\S+ = )?([\w.\"]+)"
    return [" ".join(found) for found in re.findall(pattern, text)]


PINS = "%a = in(1)\n%b = in(2)\n"
LOOP = "scf.for %k = %i to %i step %i"
HALF = "tensor<2xf32>"
WRITTEN = "memref<4xf32, 1>"
EXAMPLES = {
    "one copy serves all uses": (
        "%s = arith.select %c, %a, %b : T\n%d = in(1)\n%t = arith.select %c, %d, %b : T",
        ["%b 1 arith.select"],
    ),
    "a slice is cheaper than the whole": (
        f"""%p = tensor.extract_slice %a[0] [2] [1] : T to {HALF}
        %q = tensor.extract_slice %b[0] [2] [1] : T to {HALF}
        %s = arith.select %c, %p, %q : {HALF}""",
        ["%q 1 arith.select"],
    ),
    "a copy stays in its branch": (
        """%r = scf.if %c -> T {
          scf.yield %a : T
        } else {
          %u = tensor.insert %x into %b[%i] : T
          scf.yield %u : T
        }""",
        ["%u 1 scf.yield"],
    ),
    "a copy leaves a loop but not the branch around that": (
        f"""scf.if %c {{
          {LOOP} {{
            %s = arith.select %c, %a, %b : T
          }}
        }}""",
        ["%b 1 scf.for"],
    ),
    "a copy stays in its kernel": (
        f"""{LOOP} {{
          gpu.launch blocks(%u, %v, %w) in (%d = %i, %e = %i, %f = %i)
                     threads(%l, %m, %n) in (%o = %i, %p = %i, %q = %i) {{
            %s = arith.select %c, %a, %b : T
            gpu.terminator
          }}
        }}""",
        ["%b 1 arith.select"],
    ),
    "a freed tensor is not read early": (
        f"""{LOOP} {{
          %s = arith.select %c, %a, %b : T
        }}
        bufferization.dealloc_tensor %b : T""",
        ["%a 2 scf.for"],
    ),
    "only the operand that is written gets the copy": (
        f"""%r = linalg.add ins(%a, %a : T, T) outs(%a : T) -> T
        {LOOP} {{
          %d = in(2)
          %s = arith.select %c, %r, %d : T
        }}""",
        ["%r 2 scf.for"],
    ),
    "one value begins two carried ones": (
        f"""%r:2 = {LOOP} iter_args(%p = %a, %q = %a) -> (T, T) {{
          %d = in(1)
          %e = in(2)
          scf.yield %d, %e : T, T
        }}""",
        ["%a 2 scf.for"],
    ),
    "no copy stands under a mask": (
        f"""%v = vector.broadcast %x : f32 to vector<4xf32>
        %m = vector.constant_mask [2] : vector<4xi1>
        {LOOP} {{
          %d = in(2)
          %w = vector.mask %m {{
            vector.transfer_write %v, %a[%i] : vector<4xf32>, T
          }} : vector<4xi1> -> T
          %s = arith.select %c, %w, %d : T
        }}""",
        ["%a 2 scf.for"],
    ),
    "a destination stays the destination": (
        f"""%m = memref.alloc() : {WRITTEN}
        %t = bufferization.to_tensor %m restrict writable : {WRITTEN} to T
        {LOOP} {{
          %v = tensor.extract_slice %t[0] [4] [1] : T to T
          %w = bufferization.materialize_in_destination %a in %v : (T, T) -> T
          %u = bufferization.to_buffer %w read_only : T to memref<4xf32, 2>
        }}""",
        ["%w 2 bufferization.to_buffer"],
    ),
    "a dynamic size is that of the source": (
        """%big = bufferization.alloc_tensor() {memory_space = 1} : tensor<4096xf32>
        %p = tensor.cast %big : tensor<4096xf32> to tensor<?xf32>
        %small = bufferization.alloc_tensor() {memory_space = 2} : tensor<1024xf32>
        %q = tensor.cast %small : tensor<1024xf32> to tensor<?xf32>
        %s = arith.select %c, %q, %p : tensor<?xf32>""",
        ["%q 1 arith.select"],
    ),
    "an edge of its own is rarer than its branch": (
        """cf.br ^loop(%a : T)
        ^loop(%p: T):
          %d = in(1)
          cf.cond_br %c, ^loop(%d : T), ^more(%d : T)
        ^more(%q: T):
          %e = in(2)
          %s = arith.select %c, %q, %e : T
          cf.cond_br %c, ^more(%e : T), ^end
        ^end:""",
        ["%d 2 cf.br"],
    ),
    "each of three spaces": (
        "%d = in(3)\n%s = arith.select %c, %a, %b : T\n%t = arith.select %c, %s, %d : T",
        ["%b 1 arith.select", "%s 3 arith.select"],
    ),
}


def test_examples():
    texts = [function(PINS + body) for body, _ in EXAMPLES.values()]
    output = run_pass(SEPARATOR.join(texts), REPAIR, split_input_file=True)
    found = map(copies_in, output.text.split(SEPARATOR))
    assert dict(zip(EXAMPLES, found, strict=True)) == {k: v for k, (_, v) in EXAMPLES.items()}
    assert [each for each in eggcrate.check(output.text, SPLIT) if "space" in each.code] == []
    assert len(output.diagnostics) == sum(len(copies) for _, copies in EXAMPLES.values())


def test_a_copy_is_reported_with_its_cost_and_its_uses():
    text = function(
        f"{PINS}affine.for %k = 0 to 3 {{\n%d = in(1)\n%s = arith.select %c, %d, %b : T\n}}"
    )
    (remark,) = eggcrate.opt(text, [REPAIR]).diagnostics
    assert (remark.severity, remark.code) == ("remark", "space-copy")
    assert remark.message == "copied %b from memory space 2 to 1: 16 bytes, expected to run once"
    assert "affine.for" in remark.source_line
    assert ["arith.select" in note.source_line for note in remark.notes] == [True]


def test_a_copy_that_is_there_is_given_a_space():
    text = function(
        f"{PINS}%d = bufferization.alloc_tensor() copy(%a) : T\n%s = arith.select %c, %d, %b : T"
    )
    output = run_pass(text, REPAIR)
    assert output.text == text.replace("copy(%a)", "copy(%a) {memory_space = 2 : i64}")
    assert len(output.diagnostics) == 1


def test_a_function_weighs_as_much_as_all_its_calls():
    callee = """func.func private @g(%t: T, %c: i1) {
      scf.if %c {
        %d = in(2)
        %s = arith.select %c, %t, %d : T
      }
      return
    }\n"""
    calls = [function("%a = in(1)\n" + "call @g(%a, %c) : (T, i1) -> ()\n" * n) for n in (1, 3)]
    found = [copies_in(eggcrate.opt(expand(callee) + each, [REPAIR]).text) for each in calls]
    assert found == [["%d 1 arith.select"], ["%a 2 call"]]


def test_a_rule_that_pins_an_operand_gets_a_copy(tmp_path):
    rules = tmp_path / "npu.egg"
    rules.write_text('(rule ((op-name o "npu.sum") (operand o 0 v)) ((pinned v "2")))')
    text = function('%a = in(1)\n"npu.sum"(%a, %a) : (T, T) -> ()')
    output = run_pass(text, REPAIR, rules=[rules]).text
    assert copies_in(output) == ['%a 2 "npu.sum"']
    assert '"npu.sum"(%a_copy, %a)' in output


def test_what_no_copy_repairs_is_an_error():
    text = function(f"""{PINS}%s = arith.select %c, %a, %b : T
        %p = bufferization.alloc_tensor() {{memory_space = 1}} : tensor<4xf32, 2>""")
    with pytest.raises(eggcrate.InputError) as refusal:
        eggcrate.opt(text, [REPAIR], eggcrate.Options(use_encoding_for_memory_space=True))
    messages = [each.message for each in refusal.value.diagnostics]
    assert messages == ["inconsistent memory space on %p, which no copy repairs"]


class Puzzle:
    """Writes a small program, and notes by itself which operand needs which value's space."""

    def __init__(self, random, spaces):
        self.random, self.spaces = random, spaces
        self.lines, self.sizes, self.pins, self.homes = [], {}, {}, {}
        # A place is the path to a block: for each region on it, a number and its frequency.
        self.uses = defaultdict(list)
        self.left = 9 if len(spaces) == 2 else 6
        self.lines.append("func.func @f(%c: i1, %i: index, %x: i32) {")
        self.block([self.pin((), 4, space) for space in spaces], (), 99)
        self.text = "\n".join([*self.lines, "return\n}\n"])

    def new(self, place, size):
        name = f"%v{len(self.sizes)}"
        self.sizes[name], self.homes[name] = size, place
        return name

    def pin(self, place, size, space):
        name = self.new(place, size)
        self.pins[name] = space
        self.lines.append(
            f"{name} = bufferization.alloc_tensor() {{memory_space = {space}}} : tensor<{size}xi32>"
        )
        return name

    def use(self, scope, place, target):
        size = self.sizes[target]
        fitting = [name for name in scope if self.sizes[name] == size]
        name = self.random.choice(fitting) if fitting else self.pin(place, size, self.spaces[0])
        self.uses[name].append((place, target))
        return name

    def block(self, scope, place, length):
        scope = list(scope)
        for _ in range(length):
            if self.left > 0:
                scope.append(self.operation(scope, place))
        return scope

    def operation(self, scope, place):
        kind = self.random.choice(["pin", "slice", "insert", "select", "select", "if", "for"])
        source = self.random.choice(scope)
        size = self.sizes[source]
        if kind == "pin":
            return self.pin(place, size, self.random.choice(self.spaces))
        self.left -= 1
        if kind == "slice":
            part = self.random.randint(1, size)
            name = self.new(place, part)
            self.uses[source].append((place, name))
            types = f"tensor<{size}xi32> to tensor<{part}xi32>"
            self.lines.append(f"{name} = tensor.extract_slice {source}[0] [{part}] [1] : {types}")
            return name
        name, of = self.new(place, size), f"tensor<{size}xi32>"
        if kind == "insert":
            self.lines.append(
                f"{name} = tensor.insert %x into {self.use(scope, place, name)}[%i] : {of}"
            )
        elif kind == "select":
            arms = ", ".join(self.use(scope, place, name) for _ in range(2))
            self.lines.append(f"{name} = arith.select %c, {arms} : {of}")
        elif kind == "if":
            for opening in (f"{name} = scf.if %c -> {of} {{", "} else {"):
                self.region(opening, scope, (*place, (len(self.lines), 0.5)), name, "scf")
            self.lines.append("}")
        else:
            # What the loop carries shares the result's space, and is not used inside.
            trips, start = self.random.choice((1, 2, 5)), self.use(scope, place, name)
            carried = f"iter_args({name}_in = {start}) -> {of}"
            opening = f"{name} = affine.for {name}_i = 0 to {trips} step 1 {carried} {{"
            self.region(opening, scope, (*place, (len(self.lines), trips)), name, "affine")
            self.lines.append("}")
        return name

    def region(self, opening, scope, place, result, dialect):
        self.lines.append(opening)
        last = self.use(self.block(scope, place, self.random.randint(0, 3)), place, result)
        self.lines.append(f"{dialect}.yield {last} : tensor<{self.sizes[result]}xi32>")

    def serve(self, name, places):
        """Try every set of blocks for copies."""
        blocks = {p[:n] for p in places for n in range(len(self.homes[name]), len(p) + 1)}
        sets = (each for n in range(len(places) + 1) for each in combinations(blocks, n))
        fit = (s for s in sets if all(any(p[: len(b)] == b for b in s) for p in places))
        return min(sum(prod(times for _, times in block) for block in each) for each in fit)

    def least_cost(self):
        free, known = [name for name in self.sizes if name not in self.pins], {}

        def cost(space_of):
            wanted = defaultdict(set)
            for name, uses in self.uses.items():
                for place, target in uses:
                    if space_of[target] != space_of[name]:
                        wanted[name, space_of[target]].add(place)
            keys = [(name, frozenset(places)) for (name, _), places in wanted.items()]
            known.update({key: self.serve(*key) for key in keys if key not in known})
            return sum(4 * self.sizes[key[0]] * known[key] for key in keys)

        choices = product(self.spaces, repeat=len(free))
        return min(cost(self.pins | dict(zip(free, each, strict=True))) for each in choices)


def cost_of_copies(chunk):
    def times(operation):
        bound = operation.attributes.get("upperBoundMap")
        return (
            int(re.search(r"\d+", bound.text)[0]) if bound else 0.5 ** (operation.name == "scf.if")
        )

    copies = (op for op in chunk.operations if op.name.endswith("alloc_tensor") and op.operands)
    return sum(
        4 * int(op.results[0].type.shape[0]) * prod(map(times, op.ancestors())) for op in copies
    )


@pytest.mark.parametrize("spaces", ["12", "123"])
def test_no_other_copies_are_cheaper(spaces):
    puzzles = [Puzzle(Random(f"{spaces} {seed}"), spaces) for seed in range(COUNT)]
    output = eggcrate.opt(SEPARATOR.join(each.text for each in puzzles), [REPAIR], SPLIT).text
    assert eggcrate.check(output, SPLIT) == []
    costs = [cost_of_copies(chunk) for chunk in read(Source("", output), True)[0].chunks]
    assert costs == [each.least_cost() for each in puzzles]
    assert sum(cost > 0 for cost in costs) > COUNT // 2


def random_demands(random, groups):
    demands = []
    for _ in range(groups + 3):
        demand = UseTree(random.randrange(groups))
        for place in range(random.randint(1, 3)):
            demand.places.append((random.randint(OUTERMOST, place - 1), random.randint(4, 9)))
            demand.uses.append((place, random.randrange(groups)))
        demands.append(demand)
    return demands


@pytest.mark.parametrize(("count", "is_searched"), [(2, False), (3, True), (3, False), (4, False)])
def test_cuts_keep_their_guarantee(monkeypatch, count, is_searched):
    monkeypatch.setattr(multiway_cut, "LARGEST_SEARCH", multiway_cut.LARGEST_SEARCH * is_searched)
    # The guarantee holds without the sweeps that improve on it.
    monkeypatch.setattr(multiway_cut, "_MOST_SWEEPS", 0)
    pins, free = {group: str(group) for group in range(count)}, range(count, 8)
    for seed in range(COUNT // 4):
        demands = random_demands(Random(seed), 8)
        choices = product(pins.values(), repeat=len(free))
        everything = (pins | dict(zip(free, each, strict=True)) for each in choices)
        least = min(sum(each.cost(spaces.get) for each in demands) for spaces in everything)
        found = sum(each.cost(multiway_cut.assign(demands, pins).get) for each in demands)
        assert least <= found <= least * (1 if is_searched else 2 - 2 / count)

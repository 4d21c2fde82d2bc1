"""Holds the rules against a union-find over constraints that the generator records itself."""

from hypothesis import given
from hypothesis import strategies as st
from networkx.utils import UnionFind
from support import facts

import eggcrate

T = "tensor<4xf32>"


class Writer:
    """Writes random functions. `same` and `pins` say what the text demands."""

    def __init__(self, random):
        self.random = random
        self.lines = []
        self.same = UnionFind()
        self.pins = {}
        self.values = []
        self.function = None

    def new(self):
        self.values.append(f"@{self.function}/%v{len(self.values)}")
        return self.values[-1]

    def emit(self, template, *values):
        self.lines.append(template.replace("T", T) % tuple(v.partition("/")[2] for v in values))

    def block(self, scope, depth):
        scope = list(scope)
        for _ in range(self.random.randint(1, 4 if depth < 2 else 1)):
            scope.append(self.operation(scope, depth))
        return self.random.choice(scope)

    def operation(self, scope, depth):
        kinds = ["empty", "pin", "insert", "select", "select", "call"] + ["if", "for"] * (depth < 2)
        kind, result = self.random.choice(kinds), self.new()
        a, b = self.random.choice(scope), self.random.choice(scope)
        if kind == "empty":
            self.emit("%s = tensor.empty() : T", result)
        elif kind == "pin":
            self.pins[result] = self.random.choice("1112")
            self.emit(
                f"%s = bufferization.alloc_tensor() {{memory_space = {self.pins[result]}}} : T",
                result,
            )
        elif kind == "insert":
            self.emit("%s = tensor.insert %%x into %s[%%i] : T", result, a)
            self.same.union(result, a)
        elif kind == "select":
            self.emit("%s = arith.select %%c, %s, %s : T", result, a, b)
            self.same.union(result, a, b)
        elif kind == "call":
            callee = self.random.choice("gh")
            self.emit(
                f"%s = func.call @{callee}(%%c, %%i, %%x, %s) : (i1, index, f32, T) -> T", result, a
            )
            self.same.union(a, f"@{callee}/%t")
            self.same.union(result, callee)
        elif kind == "if":
            for opening, names in (("%s = scf.if %%c -> T {", [result]), ("} else {", [])):
                self.emit(opening, *names)
                self.finish("scf.yield", self.block(scope, depth + 1), result)
            self.emit("}")
        else:
            carried = self.new()
            self.emit(
                f"%s = scf.for %%k{depth} = %%i to %%i step %%i iter_args(%s = %s) -> T {{",
                result,
                carried,
                a,
            )
            self.same.union(result, carried, a)
            self.finish("scf.yield", self.block([*scope, carried], depth + 1), result)
            self.emit("}")
        return result

    def finish(self, terminator, value, target):
        self.emit(f"{terminator} %s : T", value)
        self.same.union(value, target)

    def program(self):
        for name in self.random.sample("egh", 3):
            self.function = name
            self.values.append(f"@{self.function}/%t")
            self.emit(f"func.func @{self.function}(%%c: i1, %%i: index, %%x: f32, %%t: T) -> T {{")
            self.finish("return", self.block(self.values[-1:], 0), self.function)
            self.emit("}")
        return "\n".join(self.lines)


@given(st.randoms(use_true_random=False))
def test_spaces_match_a_union_find(random):
    writer = Writer(random)
    text = writer.program()
    demanded = {writer.same[value]: set() for value in writer.values}
    for value, space in writer.pins.items():
        demanded[writer.same[value]].add(space)

    spaces = facts(text, "space")
    for value in writer.values:
        wanted = demanded[writer.same[value]] or {"0"}
        if len(wanted) == 1 or value in writer.pins:
            assert spaces[value] == writer.pins.get(value, min(wanted))
        else:
            assert value not in spaces or spaces[value] in wanted

    diagnostics = eggcrate.check(text, eggcrate.Options(must_infer_memory_space=True))
    explained = {"space-conflict": set(), "space-unknown": set()}
    for diagnostic in diagnostics:
        names = [
            next(w for w in note.message.split() if w[0] == "%").rstrip(",")
            for note in diagnostic.notes
        ]
        explained[diagnostic.code] |= {
            writer.same[value]
            for value in writer.values
            if value.partition("/")[2] in names
            if not value.endswith("%t") or value.partition("/")[0] + "(" in diagnostic.source_line
        }
        if diagnostic.code == "space-conflict":
            assert {note.message[-1] for note in diagnostic.notes} == {"1", "2"}
    assert explained["space-conflict"] == {root for root, s in demanded.items() if len(s) > 1}
    assert explained["space-unknown"] == {root for root, s in demanded.items() if not s}

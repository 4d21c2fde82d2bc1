"""Random chains of slices, reshapes, pads and casts keep their meaning under --saturate."""

import random
from math import prod

from support import IS_THOROUGH, MLIR_OPT, mlir_opt, run_pass

import eggcrate
from eggcrate.frontend.ir import layouts

HIDE = "func.func private @hide(%n: index) -> index {\n  return %n : index\n}\n"


class Chain:
    """Its last value has the sizes `sizes` in every run, and its type tells some of them."""

    def __init__(self, seed):
        self.random, self.lines = random.Random(seed), []
        self.kind = self.random.choice(["tensor", "tensor", "memref"])
        self.sizes = [self.random.choice([1, 2, 4, 6]) for _ in range(self.random.randint(1, 3))]
        self.name, self.type = "%a", layouts.BufferType(tuple(map(str, self.sizes)), "i32")

    def spelled(self, of):
        return of.text if self.kind == "memref" else f"tensor<{'x'.join([*of.shape, 'i32'])}>"

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def entry(self, number):
        """Return a number as it is, as a constant, or as a value that hides it."""
        way = self.random.choice("nnncch")
        name = str(number) if way == "n" else self.emit(f"arith.constant {number} : index")
        return self.emit(f"func.call @hide({name}) : (index) -> index") if way == "h" else name

    def entries(self, numbers):
        texts = [*map(self.entry, numbers)]
        return f"[{', '.join(texts)}]", [None if t[0] == "%" else int(t) for t in texts]

    def advance(self, text, word, new, sizes):
        types = f"{self.spelled(self.type)} {word} {self.spelled(new)}"
        self.name, self.type, self.sizes = self.emit(f"{text} : {types}"), new, sizes

    def shaped(self, numbers):
        return layouts.BufferType(tuple("?" if n is None else str(n) for n in numbers), "i32")

    def window(self):
        is_whole = self.random.random() < 0.25
        steps = [1 if is_whole else self.random.choice([1, 1, 2]) for _ in self.sizes]
        starts = [0 if is_whole else self.random.randrange(n) // 2 for n in self.sizes]
        most = [(n - o - 1) // s + 1 for n, o, s in zip(self.sizes, starts, steps, strict=True)]
        sizes = [n if is_whole else self.random.randint((n + 1) // 2, n) for n in most]
        texts, numbers = zip(*map(self.entries, (starts, sizes, steps)), strict=True)
        return " ".join(texts), numbers, sizes

    def slice(self):
        text, numbers, sizes = self.window()
        full = layouts.sliced(self.type, numbers)
        kept = [n for n, size in enumerate(full.shape) if size != "1" or self.random.random() < 0.5]
        if kept and (new := layouts.reduced(full, tuple(full.shape[n] for n in kept))):
            name = "memref.subview" if self.kind == "memref" else "tensor.extract_slice"
            new = new if self.kind == "memref" else new.plain
            self.advance(f"{name} {self.name}{text}", "to", new, [sizes[n] for n in kept])

    def cast(self):
        new = self.shaped(self.random.choice([n, None]) for n in self.sizes)
        if self.kind == "memref" and (self.type.layout or self.random.random() < 0.3):
            new = new.general
        self.advance(f"{self.kind}.cast {self.name}", "to", new, self.sizes)

    def collapse(self):
        groups = [[0]]
        for axis in range(1, len(self.sizes)):
            groups[-1:] = self.random.choice([[[*groups[-1], axis]], [groups[-1], [axis]]])
        parts = [[self.type.sizes[axis] for axis in group] for group in groups]
        shape = self.shaped(None if None in part else prod(part) for part in parts).shape
        if new := layouts.collapsed(self.type, groups, shape):
            sizes = [prod(self.sizes[axis] for axis in group) for group in groups]
            self.advance(f"{self.kind}.collapse_shape {self.name} {groups}", "into", new, sizes)

    def expand(self):
        if self.type.layout or len(self.sizes) > 3:
            return
        sizes, texts, groups = [], [], []
        for size, known in zip(self.sizes, self.type.sizes, strict=True):
            first = self.random.choice([n for n in range(1, size + 1) if size % n == 0])
            parts = self.random.choice([[size], [first, size // first]])
            own = [str(n) if known else self.entry(n) for n in parts]
            if not known and "%" not in "".join(own):
                own[0] = self.emit(f"arith.constant {own[0]} : index")
            groups.append([*range(len(sizes), len(sizes) + len(parts))])
            sizes, texts = sizes + parts, texts + own
        text = f"{self.kind}.expand_shape {self.name} {groups} output_shape [{', '.join(texts)}]"
        self.advance(text, "into", self.shaped(None if "%" in t else t for t in texts), sizes)

    def pad(self):
        low, high = ([self.random.choice([0, 0, 1]) for _ in self.sizes] for _ in range(2))
        (before, first), (after, last) = self.entries(low), self.entries(high)
        told = zip(first, self.type.sizes, last, strict=True)
        new = self.shaped(None if None in each else sum(each) for each in told)
        axes = ", ".join(f"%i{n}: index" for n in range(len(low)))
        body = f"{{ ^bb0({axes}): tensor.yield {self.random.choice(['%x', '%x', '%y'])} : i32 }}"
        sizes = [*map(sum, zip(low, self.sizes, high, strict=True))]
        self.advance(f"tensor.pad {self.name} low{before} high{after} {body}", "to", new, sizes)

    def insert(self):
        text, numbers, _ = self.window()
        whole, part = self.spelled(self.type), self.spelled(self.shaped(numbers[1]))
        source = self.emit(f"tensor.extract_slice {self.name}{text} : {whole} to {part}")
        filled = self.emit(f"linalg.fill ins(%x : i32) outs({self.name} : {whole}) -> {whole}")
        into = self.random.choice([self.name, filled])
        self.name = self.emit(
            f"tensor.insert_slice {source} into {into}{text} : {part} into {whole}"
        )

    def function(self, name):
        first, steps = self.spelled(self.type), [self.slice, self.cast, self.collapse, self.expand]
        steps += [self.pad, self.insert] * (self.kind == "tensor")
        for step in self.random.choices(self.random.sample(steps, 3), k=4):
            step()
        last, axis = self.spelled(self.type), self.random.randrange(len(self.sizes))
        size = self.emit(f"arith.constant {axis} : index")
        size = self.emit(f"{self.kind}.dim {self.name}, {size} : {last}")
        head = f"func.func @{name}(%a: {first}, %x: i32, %y: i32) -> ({last}, index) {{"
        return "\n".join([head, *self.lines, f"return {self.name}, {size} : {last}, index", "}\n"])


def test_random_chains_keep_their_meaning():
    seeds = range(400 if IS_THOROUGH else 4)
    text = HIDE + "".join(Chain(seed).function(f"f{seed}") for seed in seeds)
    output = run_pass(text, "saturate")
    assert output.diagnostics == ()
    assert output.text.count("\n") < text.count("\n")
    comparisons = eggcrate.compare(text, output.text, inputs=2, solver_work=0)
    assert {each.verdict for each in comparisons} <= {"tested", "proved"}
    if MLIR_OPT:
        mlir_opt(output.text)

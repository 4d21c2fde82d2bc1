"""Random graphs of operations on tensors, which fusion can take apart."""

from math import prod

MOST_ELEMENTS = 96
STEPS = [
    "elementwise",
    "elementwise",
    "reduce",
    "reverse",
    "transpose",
    "broadcast",
    "expand",
    "collapse",
    "slice",
    "pad",
    "concat",
    "product",
]


def spell(shape):
    return f"tensor<{''.join(f'{n}x' for n in shape)}i32>"


def dims(axes):
    return [f"d{n}" for n in axes]


def groups(axis, rank):
    return [[n, n + 1] if n == axis else [n] for n in range(rank) if n != axis + 1]


class Graph:
    """Each step adds an operation on the tensor `x`, and returns the result with its shape."""

    def __init__(self, chance):
        self.chance, self.lines, self.arguments = chance, [], ["%k: i32"]
        shape = [chance.choice([1, 2, 3, 4, 6]) for _ in range(chance.randint(1, 3))]
        self.tensors = [(self.argument(shape), shape)]

    def emit(self, text, shape):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}", shape

    def argument(self, shape):
        self.arguments.append(f"%a{len(self.arguments)}: {spell(shape)}")
        return f"%a{len(self.arguments) - 1}"

    def outs(self, shape, is_filled=False):
        name, _ = self.emit(f"tensor.empty() : {spell(shape)}", shape)
        if is_filled:
            text = f"linalg.fill ins(%k : i32) outs({name} : {spell(shape)}) -> {spell(shape)}"
            name, _ = self.emit(text, shape)
        return f"outs({name} : {spell(shape)})"

    def generic(self, inputs, results, shape, reduced=()):
        loops = range(len(shape) + len(reduced))
        kinds = ", ".join('"reduction"' if n in reduced else '"parallel"' for n in loops)
        results = [*results, dims(n for n in loops if n not in reduced)]
        maps = (f"affine_map<({', '.join(dims(loops))}) -> ({', '.join(r)})>" for r in results)
        names, shapes = zip(*inputs, strict=True)
        last = "%out" if reduced else self.chance.choice(["%out", "%j", "%k", "%k"])
        lines = [
            f"linalg.generic {{indexing_maps = [{', '.join(maps)}], iterator_types = [{kinds}]}}",
            f"ins({', '.join(names)} : {', '.join(map(spell, shapes))})",
            f"{self.outs(shape, last == '%out')} {{",
            f"^bb0({''.join(f'%x{n}: i32, ' for n in range(len(inputs)))}%out: i32):",
            f"%s = arith.{self.chance.choice(['subi', 'ori'])} %x0, %{'x1' if inputs[1:] else 'k'} : i32",
            f"%i = linalg.index {self.chance.choice(loops)} : index",
            "%j = arith.index_cast %i : index to i32",
            f"%t = arith.xori %s, {last} : i32",
            f"linalg.yield %t : i32\n}} -> {spell(shape)}",
        ]
        return self.emit("\n".join(lines), shape)

    def elementwise(self, x, shape):
        y, sizes = self.chance.choice([t for t in self.tensors if sorted(t[1]) == sorted(shape)])
        orders = (sorted(range(len(each)), key=each.__getitem__) for each in (sizes, shape))
        axes = dict(zip(*orders, strict=True))
        results = dims(range(len(shape))), dims(axes[n] for n in range(len(sizes)))
        return self.generic([(x, shape), (y, sizes)], results, shape)

    def reduce(self, x, shape):
        axis = self.chance.randrange(len(shape))
        rest = shape[:axis] + shape[axis + 1 :]
        return self.generic([(x, shape)], [dims(range(len(shape)))], rest, [axis])

    def reverse(self, x, shape):
        results = [f"{shape[0] - 1} - d0", *dims(range(1, len(shape)))]
        return self.generic([(x, shape)], [results], shape)

    def transpose(self, x, shape):
        order = self.chance.sample(range(len(shape)), len(shape))
        new = [shape[n] for n in order]
        text = f"ins({x} : {spell(shape)}) {self.outs(new)} permutation = {order}"
        return self.emit(f"linalg.transpose {text}", new)

    def broadcast(self, x, shape):
        axis = self.chance.randint(0, len(shape))
        new = [*shape[:axis], self.chance.randint(1, 3), *shape[axis:]]
        text = f"ins({x} : {spell(shape)}) {self.outs(new)} dimensions = [{axis}]"
        return self.emit(f"linalg.broadcast {text}", new)

    def expand(self, x, shape):
        axis = self.chance.randrange(len(shape))
        inner = self.chance.choice([n for n in range(1, 9) if shape[axis] % n == 0])
        new = [*shape[:axis], shape[axis] // inner, inner, *shape[axis + 1 :]]
        text = f"{x} {groups(axis, len(new))} output_shape {new} : {spell(shape)} into {spell(new)}"
        return self.emit(f"tensor.expand_shape {text}", new)

    def collapse(self, x, shape):
        if len(shape) < 2:
            return self.expand(x, shape)
        axis = self.chance.randrange(len(shape) - 1)
        new = [*shape[:axis], shape[axis] * shape[axis + 1], *shape[axis + 2 :]]
        text = f"{x} {groups(axis, len(shape))} : {spell(shape)} into {spell(new)}"
        return self.emit(f"tensor.collapse_shape {text}", new)

    def slice(self, x, shape):
        offsets = [self.chance.choice([0, 0, n // 2]) for n in shape]
        strides = [self.chance.choice([1, 1, 2]) for _ in shape]
        most = [(n - o - 1) // s + 1 for n, o, s in zip(shape, offsets, strides, strict=True)]
        sizes = [self.chance.randint((n + 1) // 2, n) for n in most]
        new = sizes[1:] if sizes[0] == 1 and sizes[1:] else sizes
        text = f"{x}{offsets} {sizes} {strides} : {spell(shape)} to {spell(new)}"
        return self.emit(f"tensor.extract_slice {text}", new)

    def pad(self, x, shape):
        low, high = ([self.chance.choice([0, 0, 1, 3]) for _ in shape] for _ in range(2))
        new = [sum(each) for each in zip(low, shape, high, strict=True)]
        block = ", ".join(f"%i{n}: index" for n in range(len(shape)))
        text = f"{x} low{low} high{high} {{\n^bb0({block}):\ntensor.yield %k : i32\n}}"
        return self.emit(f"tensor.pad {text} : {spell(shape)} to {spell(new)}", new)

    def concat(self, x, shape):
        y, sizes = self.chance.choice([t for t in self.tensors if t[1] and t[1][:-1] == shape[:-1]])
        new = [*shape[:-1], shape[-1] + sizes[-1]]
        text = f"dim({len(shape) - 1}) {x}, {y} : ({spell(shape)}, {spell(sizes)}) -> {spell(new)}"
        return self.emit(f"tensor.concat {text}", new)

    def product(self, x, shape):
        if len(shape) != 2:
            return self.collapse(x, shape)
        right, new = [shape[1], 2], [shape[0], 2]
        text = f"ins({x}, {self.argument(right)} : {spell(shape)}, {spell(right)})"
        return self.emit(f"linalg.matmul {text} {self.outs(new, True)} -> {spell(new)}", new)


def function(name, chance, length=7):
    graph = Graph(chance)
    for step in chance.choices(STEPS, k=length):
        usable = [each for each in graph.tensors if each[1] and prod(each[1]) <= MOST_ELEMENTS]
        operand = chance.choice([*usable[-2:], *usable[-1:] * 2] or graph.tensors[:1])
        graph.tensors.append(getattr(graph, step)(*operand))
    returned = dict([graph.tensors[-1], chance.choice(graph.tensors[4:])])
    types = ", ".join(map(spell, returned.values()))
    head = f"func.func @{name}({', '.join(graph.arguments)}) -> ({types}) {{"
    return "\n".join([head, *graph.lines, f"return {', '.join(returned)} : {types}", "}\n"])

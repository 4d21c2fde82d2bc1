"""Builds tensor operations that upstream bufferizes into a stated memory space."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.layouts import UNRANKED
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.rewriter import REGION, Body, Builder, Name, type_of

# A size or an index that is known, or that a value holds.
Extent = int | Name


def element_of(name: Name) -> Type:
    element = type_of(name).element
    assert element
    return element


def listed(items: Sequence[Extent]) -> str:
    return ", ".join(map(str, items))


def typed(*names: Name) -> str:
    return f"{listed(names)} : {literals.joined(map(type_of, names))}"


def hint_for(name: Name, role: str) -> str:
    """Name a new value after the one that it is made from."""
    stem = name.spelling.lstrip("%").replace("#", "_")
    return f"{stem}_{role}" if stem and not stem[0].isdigit() else role


def is_ranked(of: Type) -> bool:
    return of.shape != UNRANKED


class TensorBuilder(Builder):
    def subscripts(self, indices: Sequence[Extent]) -> str:
        return f"[{listed([*map(self.index, indices)])}]"

    def arithmetic(self, name: str, left: Extent, right: Extent) -> Name:
        text = f"arith.{name} {self.index(left)}, {self.index(right)} : index"
        return self.value("index", "index", text)

    def add(self, left: Extent, right: Extent) -> Extent:
        if isinstance(left, int) and isinstance(right, int):
            return left + right
        return self.arithmetic("addi", left, right) if left and right else left or right

    def size(self, tensor: Name, axis: int) -> Extent:
        size = type_of(tensor).shape[axis]
        return self.dim(tensor, axis) if size == "?" else int(size)

    def sizes(self, tensor: Name) -> list[Extent]:
        return [self.size(tensor, axis) for axis in range(len(type_of(tensor).shape))]

    def allocate(self, of: Type, space: Attribute, dynamic_sizes: Sequence[Extent]) -> Name:
        sizes = listed([*map(self.index, dynamic_sizes)])
        text = f"bufferization.alloc_tensor({sizes}) {{memory_space = {space.text}}} : {of.text}"
        return self.value("storage", of, text)

    def allocate_like(self, of: Type, space: Attribute, model: Name) -> Name:
        axes = (axis for axis, size in enumerate(of.shape) if size == "?")
        return self.allocate(of, space, [self.size(model, axis) for axis in axes])

    def copy(self, source: Name, space: Attribute) -> Name:
        text = f"bufferization.alloc_tensor() copy({source}) {{memory_space = {space.text}}}"
        return self.value(hint_for(source, "copy"), source.type, f"{text} : {type_of(source).text}")

    def extract(self, tensor: Name, indices: Sequence[Extent]) -> Name:
        text = f"tensor.extract {tensor}{self.subscripts(indices)} : {type_of(tensor).text}"
        return self.value("element", element_of(tensor), text)

    def insert(self, element: Name, tensor: Name, indices: Sequence[Extent]) -> Name:
        text = f"tensor.insert {element} into {tensor}{self.subscripts(indices)}"
        return self.value("partial", tensor.type, f"{text} : {type_of(tensor).text}")

    def insert_slice(
        self, part: Name, sizes: Sequence[Extent], whole: Name, offsets: Sequence[Extent]
    ) -> Name:
        window = f"[{listed(offsets)}] [{listed(sizes)}] [{listed([1] * len(sizes))}]"
        types = f"{type_of(part).text} into {type_of(whole).text}"
        text = f"tensor.insert_slice {part} into {whole}{window} : {types}"
        return self.value("partial", whole.type, text)

    def fill(self, element: Name, tensor: Name) -> Name:
        text = f"linalg.fill ins({typed(element)}) outs({typed(tensor)}) -> {type_of(tensor).text}"
        return self.value("filled", tensor.type, text)

    def position(self, axis: int, name: Name | None = None) -> Name:
        name = name or self.fresh("i", "index")
        self.emit(f"linalg.index {axis} : index", name)
        return name

    def generic(self, inputs: Sequence[Name], outputs: Sequence[Name], body: Body) -> list[Name]:
        """The body computes each element of the outputs. It is given its arguments here."""
        rank = len(type_of(outputs[0]).shape)
        axes = ", ".join(f"d{axis}" for axis in range(rank))
        maps = ", ".join([f"affine_map<({axes}) -> ({axes})>"] * (len(inputs) + len(outputs)))
        kinds = ", ".join(['"parallel"'] * rank)
        types = literals.function((), map(type_of, outputs)).text.removeprefix("() ")
        text = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        text += f" ins({typed(*inputs)})" * bool(inputs) + f" outs({typed(*outputs)})"
        body.arguments = [self.fresh("in", element_of(each)) for each in inputs]
        body.arguments += (self.fresh("out", element_of(each)) for each in outputs)
        results = [self.fresh("computed", each.type) for each in outputs]
        self.emit(f"{text} {REGION} {types}", *results, bodies=[body])
        return results

    @contextmanager
    def each_element(self, output: Name) -> Iterator[tuple["TensorBuilder", list[Name]]]:
        """Yield a builder in a `linalg.generic` that fills the output, and the indices there."""
        body = Body()
        self.generic((), [output], body)
        inner = self.inside(body)
        yield inner, [inner.position(axis) for axis in range(len(type_of(output).shape))]

    def loop(self, count: Extent, start: Name) -> tuple["TensorBuilder", Name, Name, Name]:
        """Emit an `scf.for`. Return its body's builder, its index, its iter_arg and its result."""
        index, carried = self.fresh("i", "index"), self.fresh("carried", start.type)
        bounds = f"{self.index(0)} to {self.index(count)} step {self.index(1)}"
        text = f"scf.for {index} = {bounds} iter_args({carried} = {start})"
        body, result = Body(arguments=[index, carried]), self.fresh("last", start.type)
        text += f" -> ({type_of(start).text}) {REGION}"
        self.emit(text, result, bodies=[body])
        return self.inside(body), index, carried, result

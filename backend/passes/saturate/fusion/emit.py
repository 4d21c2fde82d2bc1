"""Writes a kernel as a `linalg.generic`, or as a `linalg.fill` if all its elements are the same."""

from collections.abc import Iterable, Mapping, Sequence

from eggcrate.backend.extraction import EClass
from eggcrate.backend.passes.saturate.eclasses import EClasses, ENode
from eggcrate.backend.passes.saturate.emit import create, hint_for
from eggcrate.backend.passes.saturate.fusion.indices import Index
from eggcrate.backend.passes.saturate.fusion.kernels import Kernel, sizes_of
from eggcrate.backend.passes.saturate.fusion.planning import Initial, Load, Plan, within
from eggcrate.frontend.facts.terms import DYNAMIC_SIZE
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.rewriter import REGION, Body, Builder, Name, type_of


def empty(builder: Builder, of: Type, sizes: Iterable[Name]) -> Name:
    return builder.value("empty", of, f"tensor.empty({', '.join(map(str, sizes))}) : {of.text}")


class KernelWriter:
    def __init__(self, builder: Builder, kernel: Kernel, plan: Plan, eclasses: EClasses) -> None:
        self._builder, self._kernel, self._eclasses = builder, kernel, eclasses
        self._name = builder.rewriter.name
        self._body = {goal.eclass: plan[goal].payload for goal in within(kernel, plan)}
        self._loads = {c: each for c, each in self._body.items() if isinstance(each, Load)}
        self._names: dict[EClass, Name] = {}
        # The tensors of the program that the new operations use.
        self.used = [load.tensor for load in self._loads.values()]
        self.used += (each for each in self._body.values() if isinstance(each, Value))
        self._inputs = [self._input(load) for load in self._loads.values()]
        self._outputs = [self._labelled(each.result, each.indices) for each in kernel.outputs]
        self._bound_loops()
        # A loop of one trip that indexes nothing is left out.
        indexing = [*(indices for _, indices in self._inputs), *self._outputs]
        self._loops = sorted({i.loop for each in indexing for i in each if i.loop is not None})
        self._dimensions = [
            f"d{sum(m < n for m in self._loops)}" for n in range(len(kernel.extents))
        ]

    def _labelled(self, tensor: Value, indices: Sequence[Index]) -> Sequence[Index]:
        """Index axes of size 1 by the loops of one trip, so that most maps are the identity."""
        sizes, extents = sizes_of(tensor), self._kernel.extents
        return [
            Index(f"{{{axis}}}", loop=axis)
            if size == 1 and extents[axis:][:1] in ([1], (1,))
            else i
            for axis, (size, i) in enumerate(zip(sizes, indices, strict=True))
        ]

    def _input(self, load: Load) -> tuple[Name, Sequence[Index]]:
        """A loop runs over the whole of each axis that it indexes, so a longer one is cut."""
        name, sizes, extents = self._name(load.tensor), sizes_of(load.tensor), self._kernel.extents
        wanted = [
            size
            if index.loop is None or extents[index.loop] == DYNAMIC_SIZE
            else extents[index.loop]
            for size, index in zip(sizes, load.indices, strict=True)
        ]
        if tuple(wanted) != sizes:
            of = _tensor(wanted, type_of(name))
            counts = (self._builder.dim(name, a) if n < 0 else n for a, n in enumerate(wanted))
            lists = (", ".join(map(str, x)) for x in ([0] * len(sizes), counts, [1] * len(sizes)))
            text = "tensor.extract_slice {}[{}] [{}] [{}]".format(name, *lists)
            name = self._builder.value("slice", of, f"{text} : {type_of(name).text} to {of.text}")
        return name, self._labelled(load.tensor, load.indices)

    def _bound_loops(self) -> None:
        """A loop that indexes no axis by itself gets its extent from an input that is not read."""
        kernel, builder = self._kernel, self._builder
        bounded = {i.loop for each in (*(x for _, x in self._inputs), *self._outputs) for i in each}
        loops = [n for n, extent in enumerate(kernel.extents) if n not in bounded and extent != 1]
        if loops:
            bounds = [kernel.bounds[n] for n in loops if kernel.extents[n] == DYNAMIC_SIZE]
            self.used += (tensor for tensor, _ in bounds)
            of = _tensor([kernel.extents[n] for n in loops], type_of(kernel.outputs[0].result))
            window = empty(builder, of, [builder.dim(self._name(x), axis) for x, axis in bounds])
            self._inputs.append((window, [Index(f"{{{n}}}", loop=n) for n in loops]))

    def write(self, destinations: Sequence[Name], results: Sequence[Name]) -> None:
        kernel, builder = self._kernel, self._builder
        inputs = [name for name, _ in self._inputs]
        arguments = [builder.fresh("in", type_of(name).element) for name in inputs]
        outs = [builder.fresh("out", type_of(name).element) for name in destinations]
        self._names.update(zip(self._loads, arguments, strict=False))
        body = Body(arguments=[*arguments, *outs])
        accumulators = dict(zip((each.result for each in kernel.outputs), outs, strict=True))
        varying = self._compute(builder.inside(body), accumulators)
        yields = [self._names[output.element] for output in kernel.outputs]
        types = ", ".join(type_of(name).text for name in results)
        tail = f"outs({_listed(destinations)})"
        if kernel.is_pointwise and not varying and not results[1:]:
            builder.emit(f"linalg.fill ins({_listed(yields)}) {tail} -> {types}", *results)
            return
        builder.inside(body).emit(f"linalg.yield {_listed(yields)}")
        maps = ", ".join(map(self._map, [*(each for _, each in self._inputs), *self._outputs]))
        kinds = ('"reduction"' if n in kernel.reductions else '"parallel"' for n in self._loops)
        head = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{', '.join(kinds)}]}}"
        head += f" ins({_listed(inputs)})" * bool(inputs)
        types = f"({types})" if results[1:] else types
        builder.emit(f"{head} {tail} {REGION} -> {types}", *results, bodies=[body])

    def _compute(self, inner: Builder, accumulators: Mapping[Value, Name]) -> set[EClass]:
        """Write the body, and return the classes that differ between iterations."""
        names, varying = self._names, set(self._loads)
        for eclass, way in self._body.items():
            if isinstance(way, Value):
                names[eclass] = self._name(way)
            elif isinstance(way, Initial):
                names[eclass] = accumulators[way.result]
                varying.add(eclass)
            elif isinstance(way, Index):
                names[eclass] = self._index(inner, way)
                varying.add(eclass)
            elif isinstance(way, ENode):
                varying |= set() if varying.isdisjoint(way.children) else {eclass}
                operands = [names[child] for child in way.children]
                # Only a constant is sure not to trap where the loops have no trip.
                builder = inner if operands else self._builder
                if way.table:
                    names[eclass] = self._operation(builder, way, operands)
                    varying |= {eclass} if operands else set()
                else:
                    names[eclass] = operands[0]
        return varying

    def _operation(self, builder: Builder, enode: ENode, operands: Sequence[Name]) -> Name:
        spec = self._eclasses.spec(enode)
        assert spec
        result = builder.fresh(hint_for(enode, self._eclasses), spec.results[0])
        create(builder, spec, operands, [result], [], self._kernel.operation)
        return result

    def _index(self, inner: Builder, index: Index) -> Name:
        if not index.loops:
            return self._builder.index(int(index.text))
        loops = sorted(loop for loop, _ in index.loops)
        texts = (f"linalg.index {self._loops.index(loop)} : index" for loop in loops)
        values = [inner.value("index", "index", text) for text in texts]
        if index.loop is not None:
            return values[0]
        names = [f"d{sum(m < n for m in loops)}" for n in range(len(self._kernel.extents))]
        inputs = ", ".join(names[loop] for loop in loops)
        applied = f"affine_map<({inputs}) -> ({index.text.format(*names)})>"
        return inner.value(
            "index", "index", f"affine.apply {applied}({', '.join(map(str, values))})"
        )

    def _map(self, indices: Sequence[Index]) -> str:
        inputs = ", ".join(self._dimensions[loop] for loop in self._loops)
        results = ", ".join(index.text.format(*self._dimensions) for index in indices)
        return f"affine_map<({inputs}) -> ({results})>"


def _tensor(sizes: Sequence[int], like: Type) -> Type:
    assert like.element
    shape = tuple("?" if size == DYNAMIC_SIZE else str(size) for size in sizes)
    return literals.shaped("tensor", shape, like.element)


def _listed(names: Sequence[Name]) -> str:
    return f"{', '.join(map(str, names))} : {', '.join(type_of(name).text for name in names)}"

"""Joins of every kind. They carry whatever sorts are in scope."""

from collections.abc import Callable, Sequence

from eggcrate.oracle.writer import SMALL, Function, Writer, kind, type_of, types_of


def _bound(names: Sequence[str], values: Sequence[str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in zip(names, values, strict=True))


def _declared(w: Writer, sorts: Sequence[str]) -> tuple[list[str], str]:
    names = w.define(sorts)
    return names, ", ".join(f"{n}: {type_of(sort)}" for n, sort in zip(names, sorts, strict=True))


@kind("control", weight=2)
def _select(w: Writer) -> None:
    sort = w.sorts_to_carry()[0]
    w.emit(f"arith.select {', '.join(w.values(['i1', sort, sort]))} : {type_of(sort)}", sort)


def _arms(w: Writer, sorts: Sequence[str], openings: Sequence[str], terminator: str) -> None:
    with w.results(sorts) as results:
        for number, opening in enumerate(openings):
            with w.region(results * (not number) + opening):
                w.block(number)
                w.line(f"{terminator} {w.typed(sorts)}")
        w.line("}")


@kind("control", blocks=2, weight=2)
def _if(w: Writer) -> None:
    sorts = w.sorts_to_carry()
    _arms(w, sorts, [f"scf.if {w.value('i1')} -> ({types_of(sorts)})", "} else"], "scf.yield")


@kind("control", blocks=1)
def _guard(w: Writer) -> None:
    with w.region(f"scf.if {w.value('i1')}"):
        w.block(0)
    w.line("}")


@kind("control", blocks=2, weight=0.4)
def _switch(w: Writer) -> None:
    sorts = w.sorts_to_carry()
    first = f"scf.index_switch {w.value(SMALL)} -> {types_of(sorts)} case 1"
    _arms(w, sorts, [first, "} default"], "scf.yield")


def loop(w: Writer, header: Callable[[str], str], terminator: str, counter: str = SMALL) -> None:
    sorts = w.sorts_to_carry()
    inits, (index, *carried) = w.values(sorts), [w.name() for _ in range(len(sorts) + 1)]
    opening = f"{header(index)} iter_args({_bound(carried, inits)}) -> ({types_of(sorts)})"
    opening += f" : {counter}" * (type_of(counter) != "index")
    with w.results(sorts) as results:
        with w.region(results + opening):
            w.function.scope.update(zip([index, *carried], [counter, *sorts], strict=True))
            w.block(0)
            w.line(f"{terminator} {w.typed(sorts)}")
        w.line("}")


@kind("control", blocks=1, weight=2)
def _for(w: Writer) -> None:
    bound, zero, one = w.value(SMALL), w.constant("index", 0), w.constant("index", 1)
    loop(w, lambda index: f"scf.for {index} = {zero} to {bound} step {one}", "scf.yield")


@kind("control", blocks=1, weight=0.5)
def _affine_for(w: Writer) -> None:
    trips = w.choose((2, 0, 1))
    loop(w, lambda index: f"affine.for {index} = 0 to {trips}", "affine.yield")


@kind("control", blocks=2, weight=0.3)
def _affine_if(w: Writer) -> None:
    sorts, size = w.sorts_to_carry(), w.constant(SMALL)
    opening = f"affine.if affine_set<()[s0] : (s0 - 2 >= 0)>()[{size}] -> ({types_of(sorts)})"
    _arms(w, sorts, [opening, "} else"], "affine.yield")


def _count_down(w: Writer, counter: str) -> tuple[str, str]:
    """Return whether a counter is above 0, and the next one."""
    goes_on = w.emit(f"arith.cmpi sgt, {counter}, {w.constant('index', 0)} : index", "i1")
    return w.use(goes_on), w.use(
        w.emit(f"arith.subi {counter}, {w.constant('index', 1)} : index", "index")
    )


@kind("control", blocks=2, weight=0.6)
def _while(w: Writer) -> None:
    sorts = w.sorts_to_carry()
    inits, types = w.values([SMALL, *sorts]), types_of(["index", *sorts])
    names = [w.name() for _ in inits]
    with w.results(["index", *sorts]) as results:
        with w.region(f"{results}scf.while ({_bound(names, inits)}) : ({types}) -> ({types})"):
            w.function.scope.update(zip(names[1:], sorts, strict=True))
            w.block(0)
            passed, (goes_on, rest) = w.values(sorts), _count_down(w, names[0])
            w.line(f"scf.condition({goes_on}) {', '.join([rest, *passed])} : {types}")
        with w.region("} do"):
            (counter, *_), arguments = _declared(w, ["index", *sorts])
            w.line(f"^bb0({arguments}):")
            w.block(1)
            w.line(f"scf.yield {', '.join([counter, *w.values(sorts)])} : {types}")
        w.line("}")


def _with_blocks(w: Writer, write: Callable[[Writer, Sequence[str]], None]) -> None:
    sorts = w.sorts_to_carry()
    if w.function.may_branch:
        write(w, sorts)
        return
    with w.results(sorts) as results:
        with w.region(f"{results}scf.execute_region -> ({types_of(sorts)})", may_branch=True):
            write(w, sorts)
            w.line(f"scf.yield {w.typed(sorts)}")
        w.line("}")


def _diamond(w: Writer, sorts: Sequence[str]) -> None:
    left, right, join = (w.name("^b") for _ in range(3))
    if w.choose((False, False, True)):
        selector = w.use(w.emit(f"arith.index_cast {w.value(SMALL)} : index to i32", "i32"))
        w.line(
            f"cf.switch {selector} : i32, [default: {left}, 1: {right},"
            f" 2: {join}({w.typed(sorts)})]"
        )
    else:
        w.line(f"cf.cond_br {w.value('i1')}, {left}, {right}")
    for number, label in enumerate((left, right)):
        with w.scope():
            w.line(f"{label}:")
            w.block(number)
            w.line(f"cf.br {join}({w.typed(sorts)})")
    w.line(f"{join}({_declared(w, sorts)[1]}):")


def _cycle(w: Writer, sorts: Sequence[str]) -> None:
    head, done = w.name("^b"), w.name("^b")
    w.line(f"cf.br {head}({w.typed([SMALL, *sorts])})")
    (counter, *_), arguments = _declared(w, [SMALL, *sorts])
    w.line(f"{head}({arguments}):")
    w.block(0)
    passed, (goes_on, rest) = w.values(sorts), _count_down(w, w.use(counter))
    w.line(
        f"cf.cond_br {goes_on},"
        f" {head}({', '.join([rest, *passed])} : {types_of([SMALL, *sorts])}), {done}"
    )
    w.line(f"{done}:")


@kind("control", blocks=2)
def _branches(w: Writer) -> None:
    _with_blocks(w, _diamond)


@kind("control", blocks=1)
def _loop_of_branches(w: Writer) -> None:
    _with_blocks(w, _cycle)


def _call_text(function: Function, arguments: Sequence[str]) -> str:
    signature = (
        f"({types_of(list(function.parameters.values()))}) -> ({types_of(function.results)})"
    )
    return f"func.call @{function.name}({', '.join(arguments)}) : {signature}"


def _call_of(w: Writer, function: Function) -> None:
    w.emit(_call_text(function, w.values(list(function.parameters.values()))), *function.results)


def _new_callee(w: Writer, write_body: Callable[[Sequence[str]], None]) -> None:
    caller, sorts = w.function, w.sorts_to_carry()
    w.function = callee = Function(w.name("g"))
    for sort in sorts:
        w.parameter(sort)
    write_body(sorts)
    callee.results = w.sorts_to_carry() if not callee.results else callee.results
    w.line(f"return {w.typed(callee.results)}")
    w.finished.append(callee)
    w.function = caller
    _call_of(w, callee)


@kind("control", blocks=1, weight=1.5)
def _call(w: Writer) -> None:
    _new_callee(w, lambda sorts: w.block(0))


@kind("control", weight=1.5)
def _call_again(w: Writer) -> None:
    if w.finished:
        _call_of(w, w.choose(w.finished[::-1]))


@kind("control", blocks=2, weight=0.6)
def _recursion(w: Writer) -> None:
    def write_body(sorts: Sequence[str]) -> None:
        function = w.function
        function.results = sorts
        goes_on, rest = _count_down(w, w.parameter(SMALL))
        with w.results(sorts) as results:
            with w.region(f"{results}scf.if {goes_on} -> ({types_of(sorts)})"):
                w.block(0)
                passed = [*w.values(sorts), rest]
                start = "  " * function.depth + ", ".join(w.define(sorts))

                def call() -> str:  # Parameters that come later are passed on as they are.
                    arguments = passed + [*function.parameters][len(passed) :]
                    return f"{start} = {_call_text(function, arguments)}"

                function.lines.append(call)
                w.line(f"scf.yield {w.typed(sorts)}")
            with w.region("} else"):
                w.block(1)
                w.line(f"scf.yield {w.typed(sorts)}")
            w.line("}")

    _new_callee(w, write_body)

"""Draws the interference graph of tile values, and the e-graph of --saturate, for Graphviz."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from graphviz import Digraph, Graph, escape  # type: ignore[import-untyped]

from eggcrate._render.text import printable
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.conditions import Conditions
from eggcrate.backend.passes.saturate.driver import LIMITS
from eggcrate.backend.passes.saturate.eclasses import EClasses, ENode
from eggcrate.backend.passes.saturate.saturation import Saturation
from eggcrate.backend.passes.saturate.scopes import Scope, ScopeFinder
from eggcrate.backend.passes.sme.za import FIRST_IN_MEMORY
from eggcrate.frontend.diagnostics import UnknownName, suggestion
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.parser.attributes import spell_symbol

_FONT = {"fontname": "Helvetica", "fontsize": "11"}
_TILE_COLOURS = 12
# Graphviz lays out no more than this in reasonable time.
_MOST_NEW_TERMS = 2_000
_WIDEST_LABEL = 48


def draw(facts: Facts, kind: str, function: str | None) -> Graph | Digraph:
    routines = sorted((row[0] for row in facts.rows("routine")), key=lambda routine: routine.id)
    if function is not None:
        names = [routine.symbol for routine in routines if routine.symbol]
        wanted = function.removeprefix("@")
        if wanted not in names:
            raise UnknownName(f"there is no function @{wanted}{suggestion(wanted, names)}")
        routines = [routine for routine in routines if routine.symbol == wanted]
    return (_interference if kind == "interference" else _egraph)(facts, routines)


def _label(*lines: str) -> str:
    short = (line if len(line) <= _WIDEST_LABEL else f"{line[:_WIDEST_LABEL]}…" for line in lines)
    # Graphviz reads entities in any label, and takes one in angle brackets for HTML.
    texts = (escape(printable(line)).replace("&", "&amp;").replace("<", "&lt;") for line in short)
    return r"\n".join(filter(None, texts))


@contextmanager
def _cluster(
    graph: Graph | Digraph, routine: Operation, remark: str = ""
) -> Iterator[Graph | Digraph]:
    with graph.subgraph(name=f"cluster_{routine.id}") as cluster:
        name = spell_symbol(routine.symbol) if routine.symbol else ""
        cluster.attr(label=_label(name, remark), color="gray70", style="rounded")
        yield cluster


def _interference(facts: Facts, routines: Sequence[Operation]) -> Graph:
    nodes = _FONT | {"shape": "box", "style": "rounded,filled", "colorscheme": "set312"}
    graph = Graph("interference", graph_attr=_FONT, node_attr=nodes, strict=True)
    tiles, values = dict(facts.rows("tile")), defaultdict(list)
    for value, bits, routine in sorted(facts.rows("tile-value"), key=lambda row: row[0].id):
        values[routine].append((value, bits))
    drawn = {value for routine in routines for value, _ in values[routine]}
    for routine in (routine for routine in routines if values[routine]):
        with _cluster(graph, routine) as cluster:
            for value, bits in values[routine]:
                tile, name = tiles[value], short_name(value)
                if tile < FIRST_IN_MEMORY:
                    place, look = f"tile {tile}", {"fillcolor": str(tile % _TILE_COLOURS + 1)}
                else:
                    place, look = "in memory", {"style": "rounded,dashed", "color": "/x11/red"}
                cluster.node(f"v{value.id}", _label(name, f"{bits}-bit, {place}"), **look)

    def pairs(rows: Iterable[Sequence[Value]]) -> set[tuple[int, int]]:
        return {
            (min(a.id, b.id), max(a.id, b.id)) for *_, a, b in rows if a in drawn and a is not b
        }

    ties, clashes = pairs(facts.rows("tie")), pairs(facts.rows("interferes"))
    for a, b in sorted(ties | clashes):
        colour = "red" if (a, b) in clashes else "blue"
        graph.edge(
            f"v{a}", f"v{b}", **{"style": "dashed", "color": colour} if (a, b) in ties else {}
        )
    return graph


def _egraph(facts: Facts, routines: Sequence[Operation]) -> Digraph:
    nodes = _FONT | {"shape": "box", "style": "rounded,filled", "fillcolor": "white"}
    graph = Digraph("egraph", graph_attr=_FONT, node_attr=nodes)
    graph.attr(compound="true", ranksep="0.9")
    graph.attr("edge", arrowsize="0.6", fontsize="9", fontname="Helvetica")
    finder, conditions = ScopeFinder(facts), Conditions(facts)
    owners = set(finder.owners)
    for scope in (finder.scope(routine) for routine in routines if routine in owners):
        if scope.terms:
            saturation = Saturation(facts, conditions, [scope])
            saturation.run(LIMITS._replace(terms=len(scope.terms) + _MOST_NEW_TERMS))
            remark = f"stopped at {saturation.stop.limit}" if saturation.stop else ""
            with _cluster(graph, scope.operation, remark) as cluster:
                _Drawing(scope, EClasses(facts, saturation, frozenset())).draw(cluster)
            saturation.graph.close()
    return graph


class _Drawing:
    """The e-classes that the values of a scope lead to, numbered in the order they are met."""

    def __init__(self, scope: Scope, eclasses: EClasses) -> None:
        self._scope, self._eclasses = scope, eclasses
        self._values: defaultdict[Hashable, list[Value]] = defaultdict(list)
        for value in dict.fromkeys(scope.values()):
            self._values[eclasses.class_of(value)].append(value)
        self._written = {
            eclasses.enode_of(operation, term): operation for operation, term in scope.terms.items()
        }
        self._order = list(self._values)
        self._numbers = {eclass: n for n, eclass in enumerate(self._order)}
        for eclass in self._order:
            for child in (child for node in eclasses.enodes[eclass] for child in node.children):
                if self._numbers.setdefault(child, len(self._order)) == len(self._order):
                    self._order.append(child)

    def _name(self, eclass: Hashable) -> str:
        return f"{self._scope.operation.id}_{self._numbers[eclass]}"

    def _texts(self, node: ENode) -> list[str]:
        if node.table is None:
            return ["becomes"]
        spec = self._eclasses.spec(node) if node.is_constant else None
        written = self._written.get(node)
        attributes = written.attributes if written else spec.attributes if spec else {}
        stated = [each.text for name, each in attributes.items() if name in ("value", "predicate")]
        return [node.name, *stated, f"cost {node.cost}"]

    def draw(self, graph: Digraph) -> None:
        edges: list[tuple[Hashable, int, ENode, int]] = []
        for eclass in self._order:
            name, nodes, values = (
                self._name(eclass),
                self._eclasses.enodes[eclass],
                self._values[eclass],
            )
            with graph.subgraph(name=f"cluster_{name}") as cluster:
                label = _label(" ".join(map(short_name, values)))
                cluster.attr(label=label, style="rounded,dashed", color="gray40", bgcolor="gray96")
                for index, node in enumerate(nodes):
                    colour = "lightblue" if node in self._written else "white"
                    cluster.node(f"n{name}_{index}", _label(*self._texts(node)), fillcolor=colour)
                    edges += ((eclass, index, node, n) for n in range(len(node.children)))
                if not nodes:
                    kind = values[0].type.text if values and values[0].type else "?"
                    cluster.node(f"n{name}_0", _label(kind), shape="plain", style="")
        for eclass, index, node, position in edges:
            child = node.children[position]
            look = {"lhead": f"cluster_{self._name(child)}"} if child != eclass else {}
            look |= {"taillabel": str(position)} if node.children[1:] else {}
            look |= {} if node.table else {"style": "dashed"}
            graph.edge(f"n{self._name(eclass)}_{index}", f"n{self._name(child)}_0", **look)

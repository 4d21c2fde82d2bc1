"""The part of the Python API that draws: the report, and graphs."""

from typing import TYPE_CHECKING

from eggcrate._api import in_session_of
from eggcrate._api.check import codes
from eggcrate._api.results import Report
from eggcrate._config.defaults import GRAPHS
from eggcrate._config.options import Options
from eggcrate._config.severities import switched
from eggcrate._files import Input, source_of
from eggcrate.frontend.diagnostics import in_source_order

if TYPE_CHECKING:
    import graphviz  # type: ignore[import-untyped]

    from eggcrate._api.session import Session

# Keeping every match of the rules costs several times the analysis.
_MOST_OPERATIONS_DERIVED = 30_000


def report(source: Input, options: Options | None = None, *, name: str | None = None) -> Report:
    """Return a page of the source with its diagnostics, facts, derivations and pictures."""
    from eggcrate._config.flags import as_flags
    from eggcrate._render.html.contents import Contents
    from eggcrate._render.html.document import as_html

    text = source_of(source, name)

    def work(session: "Session") -> Report:
        facts, found = session.check(text)
        witnessed = session.facts(facts.program, keeps_matches=True)
        if facts.rows("uses-za"):
            from eggcrate._render.html.tile_allocation import ShownAllocation
            from eggcrate.backend.passes.sme.allocate.driver import allocate

            witnessed.results[allocate] = facts.result(allocate)
            found = in_source_order(found + facts.result(ShownAllocation).diagnostics)
        if facts.rows("planned"):
            from eggcrate.backend.passes.plan_memory.arenas import plan

            # The search is run once, for the pictures and for the derivations.
            witnessed.results[plan] = facts.result(plan)
        found = switched(text, found, session.options.codes)
        is_small = len(facts.program.operations) <= _MOST_OPERATIONS_DERIVED
        contents = Contents(facts, witnessed if is_small else None, found).as_json(codes(options))
        contents["flags"] = as_flags(session.options)
        return Report(as_html(text.name, contents), tuple(found))

    return in_session_of(options, work)


def graph(
    source: Input,
    kind: str,
    options: Options | None = None,
    *,
    name: str | None = None,
    function: str | None = None,
) -> "graphviz.Graph | graphviz.Digraph":
    """Return the "interference" graph of the tile values, or the saturated "egraph".

    `function` picks one by its symbol. The result's `source` is DOT.
    """
    from eggcrate._render.graphs import draw

    if kind not in GRAPHS:
        raise ValueError(f"a graph is one of {', '.join(GRAPHS)}, not {kind!r}")
    text = source_of(source, name)
    return in_session_of(options, lambda s: draw(s.facts(s.read(text)[0]), kind, function))

"""The short cuts that make the engine quick change no result."""

import subprocess
import sys
from contextlib import closing

import pytest
from support import ROOT

import eggcrate
from eggcrate.backend.engine.language.rule import Rule, name_of
from eggcrate.backend.engine.language.sexpr import RuleError, read_nodes
from eggcrate.backend.engine.runtime.demand import Evaluation
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.engine.runtime.timing import measuring
from eggcrate.frontend.parser.attributes import parse_attribute, parse_type


def test_a_skimmed_rule_names_the_tables_that_its_translation_does():
    def names(footprint):
        return [set(map(name_of, tables)) for tables in footprint]

    for rule in Library().built_in.rules:
        translated = Rule.footprint.func(rule)
        assert names(rule.footprint) == names(translated), str(rule.node)
        assert rule.outputs() == Rule.outputs(rule)


def test_skimming_misses_no_command_and_no_sort():
    library = Library()
    loaded = {(rule.node.source.name, rule.node.offset) for rule in library.rules}
    for module in library.modules:
        commands = [node for source in module.sources for node in read_nodes(source)]
        assert {(n.source.name, n.offset) for n in commands if n.head == "rule"} <= loaded
        for node in (each for each in commands if each.head == "relation"):
            table = module.namespace.tables[node.items[1].text]
            assert (table.node.offset, len(table.inputs)) == (node.offset, len(node.items[2].items))


def test_the_built_in_rules_are_stratified():
    library = Library()
    library.check_stratified(library.rules)
    assert any(rule.absences and library.is_recursive(rule) for rule in library.rules)


def test_a_check_imports_little_and_leaves_egglog_usable():
    script = """if True:
        import sys, pathlib, eggcrate
        from eggcrate.backend.engine.runtime.startup import defer_dsl
        defer_dsl()
        eggcrate.check(pathlib.Path("examples/spaces.mlir"))
        print(*{"egglog.builtins", "hypothesis", "networkx"} & sys.modules.keys())
        import egglog.bindings
        print(egglog.EGraph().extract(egglog.i64(1) + 2), egglog.bindings.EGraph.__name__)"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert printed == "\ni64(3) EGraph\n"


def test_rows_keep_their_strings_and_numbers(rules):
    options = rules(r"""(relation odd (String f64 bool i64))
        (odd "a \"b\", c\\d é" -0.5 true -9223372036854775807)""")
    (row,) = eggcrate.query("", "odd", options).rows
    assert tuple(row) == ('a "b", c\\d é', -0.5, True, -(2**63) + 1)


def test_timing_names_a_users_costly_rule(rules):
    options = rules("""(relation pairs (Op Op))
        (rule ((op-name a _) (op-name b _)) ((pairs a b)) :name "all-pairs")
        (rule ((pairs a b) (result a 0 _)) ((warning b "paired" "never")))""")
    with measuring() as timing:
        eggcrate.check('"test.op"() : () -> ()\n' * 299 + '%r = "test.op"() : () -> i1', options)
    (pairs,) = [cost for cost in timing.costliest(10_000) if cost.name == "all-pairs"]
    assert (pairs.line, pairs.matches) == (2, 301**2)
    assert 0 < pairs.seconds < sum(timing.phases.values())
    assert {"reading MLIR", "loading rules", "loading rows", "reading rows"} < timing.phases.keys()


def test_literals_keep_what_makes_them_differ():
    assert parse_attribute("dense<[1.5e+00,2.E-3]>").text == "dense<[1.5e+00, 2.E-3]>"
    assert parse_type("memref<?xf32, affine_map<(i)->(i)>>").text == "memref<?xf32>"
    assert "[n]" in parse_type("memref<?xf32, affine_map<(i)[n]->(i)>>").text


def test_a_long_chain_of_rules_needs_no_deep_stack(rules):
    links = (
        f"(relation r{n + 1} (i64)) (rule ((r{n} x)) ((r{n + 1} (+ x 1))))" for n in range(300)
    )
    options = rules(f"(relation r0 (i64)) (r0 0) {' '.join(links)}")
    assert [*map(tuple, eggcrate.query("", "r300", options).rows)] == [(300,)]


def test_a_cycle_among_built_in_rules_is_an_error_at_a_rule():
    library = Library()
    rule = next(
        each for each in library.rules if "op-name" in map(name_of, each.footprint.reads[:1])
    )

    def supply(table):
        if table == "op-name":  # As if a pass computed it from what the rule derives.
            evaluation.apply(rule)
        return ()

    evaluation = Evaluation(library, supply, None, set())
    with closing(evaluation.graph), pytest.raises(RuleError, match="this rule is on a cycle"):
        evaluation.apply(rule)


def test_facts_that_are_compiled_together_give_their_rows_and_count_as_fired():
    library = Library()
    table, fired, separately = library.table("pure"), set(), set()
    sizes = []
    for keeps_matches, seen in ((False, fired), (True, separately)):
        evaluation = Evaluation(library, lambda name: (), None, seen, keeps_matches)
        with closing(evaluation.graph):
            assert evaluation.complete(table)
            sizes.append(evaluation.graph.size(table))
    assert sizes[0] == sizes[1] > 100
    assert fired == separately

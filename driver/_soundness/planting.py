"""Tries a rewrite where its conditions hold: on values for which the user's relations have rows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

from eggcrate._soundness.claims import makers_of, spell_row
from eggcrate._soundness.generated_file import SEPARATOR
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.left_sides import patterns_of
from eggcrate._soundness.rewrites import specimens, try_rewrite
from eggcrate._soundness.trial import Tally, Trial, Violation
from eggcrate.backend.engine.language.rule import Atom, Rule
from eggcrate.backend.engine.language.symbols import Table, is_users
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.facts import Facts
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.parser.attributes import parse_type
from eggcrate.oracle.numbers import edge_values, element_of
from eggcrate.oracle.specimens import Body, constant_text
from eggcrate.oracle.writer import Program

# A small batch is being shrunk, and gets many variants of each program.
_FEWEST_VARIANTS, _MOST_VARIANTS, _VARIANTS_IN_ALL = 1, 20, 120
_Row = tuple[Table, tuple[Any, ...]]


def relations_read(rule: Rule) -> list[Table]:
    tables = (*rule.reads, *(absence.table for absence in rule.absences))
    return [each for each in tables if is_users(each.name) and each.kind != "constructor"]


def _conditions(rule: Rule, library: Library) -> list[Atom]:
    """Return the atoms of the user's analyses, with each value called after its expression."""
    terms = {a.cells[0]: a.cells[1] for a in rule.premises if a.table.name == "term-of"}
    return [
        Atom(atom.table, tuple(terms.get(cell, cell) for cell in atom.cells))
        for atom in rule.premises
        if atom.table in relations_read(rule) and not library.is_rewriting(atom.table)
    ]


def _is_visible(value: Value, last: Value) -> bool:
    """Tell whether a value can be used at the end of the block of another."""
    if not value.block or not value.name or value.offset > last.offset:
        return False
    if value.is_result and value.owner in (last.owner, *last.owner.ancestors()):
        return value.block is last.block
    blocks = [last.block, *(op.block for op in (last.owner, *last.owner.ancestors()))]
    return any(each and value.block in (each, each.region.blocks[0]) for each in blocks)


class _Site:
    """One program, in which a left side can be planted."""

    def __init__(self, trial: Trial, index: int, rows: Mapping[Table, Sequence[Any]]) -> None:
        self._program, self._rows = trial.programs[index], rows
        self._values = [v for v in trial.file.chunks[index].values if v.block and v.name and v.type]
        self._start = sum(len(each) + len(SEPARATOR) for each in trial.programs[:index])

    def _match(self, atoms: Sequence[Atom], chance: Random) -> tuple[dict[str, Any], list[_Row]]:
        """Late rows have the longest derivations, so they come up more often."""
        cells: dict[str, Any] = {}
        matched = []

        def fits(name: str, cell: Any) -> bool:
            return cells.get(name, cell) == cell if name[0] == "?" else name.strip('"') == str(cell)

        for atom in atoms:
            rows = [r for r in self._rows.get(atom.table, ()) if all(map(fits, atom.cells, r))]
            if rows:
                row = rows[int(len(rows) * chance.random() ** 0.5)]
                cells.update(zip(atom.cells, row, strict=True))
                matched.append((atom.table, row))
        return {name[1:]: cell for name, cell in cells.items()}, matched

    def plant(
        self, harness: Harness, rule: Rule, chance: Random
    ) -> tuple[Program, list[_Row]] | None:
        atoms = _conditions(rule, harness.library)
        cells, matched = self._match(atoms, chance)
        patterns = list(patterns_of(rule.node, harness.catalog))
        if len(matched) < len(atoms) or not patterns or not self._values:
            return None
        pattern = chance.choice(patterns)
        leaves = [each.variable for each in pattern.parts() if not each.name]
        values = {name: cells[name] for name in leaves if isinstance(cells.get(name), Value)}
        if not values and leaves:  # The condition is an absence, or about a larger expression.
            values = {chance.choice(leaves): chance.choice(self._values)}
        last = max(values.values(), key=lambda value: value.offset, default=self._values[-1])
        if not all(value.type and _is_visible(value, last) for value in values.values()):
            return None
        numbers = [cell for cell in cells.values() if isinstance(cell, int)]
        bound: dict[str, Any] = {name: (v.name, v.type) for name, v in values.items()}
        for name in (each.variable for each in pattern.parts() if each.name == "int"):
            if isinstance(cells.get(name), int):
                bound[name] = cells[name]
            elif numbers and chance.random() < 0.6:  # A condition may compare the two.
                bound[name] = chance.choice(numbers) + chance.choice((-1, 0, 1))
        body = specimens(harness).body(pattern, chance, bound)
        text = body and self._with(body, last, chance)
        return (self._program.edited(text), matched) if text else None

    def _with(self, body: Body, last: Value, chance: Random) -> str | None:
        """A declaration takes the result, which makes that visible at any depth."""
        assert last.block
        end = last.block.operations[-1]
        if end.form == "implicit" or self._program.startswith("module"):
            return None
        visible = [each for each in self._values if _is_visible(each, last)]
        lines, of = [*body.lines], ", ".join(each.text for _, each in body.results)
        for number, text in enumerate(body.parameters):
            fitting = [each.name for each in visible if each.type and each.type.text == text]
            if fitting and chance.random() < 0.7:
                name = chance.choice(fitting)
                lines = [re.sub(rf"%x{number}\b", name, line) for line in lines]
            elif "?" in text or text.startswith(("memref", "!")):
                return None
            else:
                chosen = chance.choice(edge_values(element_of(parse_type(text)).text))
                lines.insert(0, f"%x{number} = {constant_text(chosen, parse_type(text))}")
        lines.append(
            f"func.call @use({', '.join(name for name, _ in body.results)}) : ({of}) -> ()"
        )
        at = end.start - self._start
        before, after = self._program[:at], self._program[at:]
        indent = before[before.rfind("\n") :]
        return f"func.func private @use({of})\n{before}{indent.join([*lines, after])}"


def _variants(
    harness: Harness, rule: Rule, trial: Trial, facts: Facts
) -> Iterator[tuple[int, Program, list[_Row]]]:
    home = {value: n for n, chunk in enumerate(trial.file.chunks) for value in chunk.values}
    rows: defaultdict[int | None, dict[Table, list[Any]]] = defaultdict(dict)
    for table in {atom.table for atom in _conditions(rule, harness.library)}:
        for row in sorted(facts.rows_of(table), key=lambda row: [*map(_order, row)]):
            index = next((home[cell] for cell in row if isinstance(cell, Value)), None)
            rows[index].setdefault(table, []).append(row)
    count = min(max(_VARIANTS_IN_ALL // len(trial.programs), _FEWEST_VARIANTS), _MOST_VARIANTS)
    for index, program in enumerate(trial.programs):
        site = _Site(trial, index, rows[None] | rows[index])
        made = (site.plant(harness, rule, Random(f"{n} {program}")) for n in range(count))
        yield from ((index, *each) for each in dict(filter(None, made)).items())


def _order(cell: Any) -> tuple[int, str]:
    return (cell.offset, "") if isinstance(cell, Value) else (0, str(getattr(cell, "id", cell)))


def _forced(
    rule: Rule, trial: Trial, programs: Sequence[Program], tally: Tally
) -> Violation | None:
    library = trial.session.library
    found = try_rewrite(trial.session, rule, programs, trial.mode, tally) if programs else None
    trial.session.library = library
    return found


def broken_rewrite(harness: Harness, rule: Rule, trial: Trial) -> Iterator[Violation]:
    variants = sorted(_variants(harness, rule, trial, trial.file.facts), key=lambda v: len(v[1]))
    tally = Tally()
    found = _forced(rule, trial, [program for _, program, _ in variants], tally)
    trial.tally.add(tally)
    trial.tally.planted[rule.node.source.name, rule.node.offset] += tally.comparisons["saturate"]
    if found:
        index, variant, matched = variants[found.program]
        rows = " and ".join(spell_row(*each) for each in matched)
        message = f"{found.message}; the rewrite '{rule.name}' relied on {rows or 'its conditions'}"
        yield found._replace(program=index, message=message, variant=variant)


def rule_behind(harness: Harness, rule: Rule, trial: Trial, variant: Program) -> Rule:
    """Blame a rewrite that fails in a smallest program, or else what made its condition hold.

    A smaller program has the rows that a row follows from, so the rewrite is right for those.
    """
    facts = trial.session.facts(trial.file.program, keeps_matches=True)
    variants = {program: rows for _, program, rows in _variants(harness, rule, trial, facts)}
    claimed = {claim.table for claim in harness.library.user.claims}
    makers = makers_of(facts)
    for table, row in variants.get(variant, ()):
        made = [
            each for each in makers.get((table, row[: len(table.inputs)]), ()) if each.row == row
        ]
        inductive = [m.rule for m in made if any(each is table for each, _ in m.premises)]
        if table not in claimed and inductive and len(inductive) == len(made):
            return inductive[0]
    return rule

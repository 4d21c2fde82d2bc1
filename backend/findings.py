"""Turns the findings and notes that rules derive into diagnostics."""

from collections import defaultdict

from eggcrate.backend.facts import Facts, Term
from eggcrate.frontend.diagnostics import Diagnostic, Severity, diagnose

_SEVERITIES: tuple[Severity, ...] = ("error", "warning", "remark")


def findings(facts: Facts) -> list[Diagnostic]:
    found = [(severity, row) for severity in _SEVERITIES for row in facts.rows(severity)]
    if not found:
        return []
    notes = defaultdict(set)
    for finding, operation, message in facts.rows("note"):
        notes[finding].add((operation.start, message))
    for finding, value, message in facts.rows("value-note"):
        notes[finding].add((value.offset, message))
    diagnostics = []
    for severity, row in found:
        operation, code, message = row
        placed = sorted(notes[Term(severity, row)])
        source = facts.program.source
        diagnostics.append(diagnose(source, operation.start, severity, code, message, placed))
    return diagnostics

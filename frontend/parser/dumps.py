"""In a log of passes, keeps each diagnostic only for the dump in which it first appears."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from eggcrate.frontend.diagnostics import Diagnostic, Note
from eggcrate.frontend.ir.core import Program


def first_appearances(program: Program, diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """`diagnostics` are in source order.

    Passes rename values and move lines. So a fault is known by its kind and its function, and is
    new if that function has more faults of the kind than it ever had.
    """
    source = program.source
    headers = [source.place(span.start)[0] for span in program.spans]
    symbols = sorted(
        (source.place(op.start)[0], op.symbol) for op in program.operations if op.symbol
    )
    most: Counter[Hashable] = Counter()
    for index, found in groupby(diagnostics, lambda d: bisect_right(headers, d.line) - 1):
        header, moment = headers[index], program.spans[index].moment
        counts: Counter[Hashable] = Counter()
        for diagnostic in found:
            nearest = bisect_right(symbols, diagnostic.line, key=lambda symbol: symbol[0]) - 1
            is_in_dump = nearest >= 0 and symbols[nearest][0] >= header
            kind = re.sub(r"%[\w$.#-]+", "%", diagnostic.message)
            key = diagnostic.code, kind, symbols[nearest][1] if is_in_dump else None
            counts[key] += 1
            if counts[key] > most[key]:
                note = Note(source.name, header, 1, f"the dump {moment}", source.line(header))
                message = f"{diagnostic.message}, first seen {moment}"
                yield replace(diagnostic, message=message, notes=(*diagnostic.notes, note))
        most |= counts

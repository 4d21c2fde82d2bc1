"""Nothing that a release has documented goes away: the API, flags, codes, JSON keys and relations.

At a release, `make snapshot` runs this file to pin what is new. It drops a line only with `--break`.
"""

import argparse
import inspect
import json
import sys

from support import ROOT

import eggcrate
from eggcrate._cli.parser import grammar
from eggcrate._render import derivations, tables
from eggcrate.frontend.formats.registry import built_in_dialects

SNAPSHOT = ROOT / "tests/stored/public_surface.txt"


def signature(name, function):
    """A line for each promise, so that a new optional parameter breaks none."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    required = [p.name for p in parameters if p.default is p.empty]
    yield f"python {name} needs ({', '.join(required)})"
    for index, each in enumerate(parameters):
        place = "by name" if each.kind is each.KEYWORD_ONLY else f"at {index}"
        is_plain = isinstance(each.default, str | int | tuple | None)
        yield f"python {name} takes {each.name} {place}" + f" = {each.default!r}" * is_plain


def python():
    for name in eggcrate.__all__:
        item = getattr(eggcrate, name)
        if inspect.isfunction(item) or item is eggcrate.Options:  # Users make no other class.
            yield from signature(name, item)
        if inspect.isclass(item):
            yield from (f"python {name} is a {base.__name__}" for base in item.__mro__[1:-1])
            for member in {*vars(item), *inspect.get_annotations(item)}:
                if member[0] != "_" or member in ("__iter__", "__len__"):
                    yield f"python {name} has {member}"
                    if inspect.isfunction(method := vars(item).get(member)):
                        yield from signature(f"{name}.{member}", method)
    yield from (f"python PASSES has {name}" for name in eggcrate.PASSES)


def flags(parser, command="eggcrate"):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, each in action.choices.items():
                yield from flags(each, name)
            continue
        default = f" = {action.default}" * (action.default not in (None, False, [], "==SUPPRESS=="))
        for flag in action.option_strings if action.dest != "help" else ():
            yield f"command {command} {flag}{' VALUE' * (action.nargs != 0)}{default}"
        name = (action.option_strings or [action.dest])[0]
        yield from (f"command {command} {name} {choice}" for choice in action.choices or ())
    words = (f"{a.dest}{a.nargs or ''}" for a in parser._actions if not a.option_strings)
    taken = " ".join(words)
    # A word that may be left out may still be given.
    yield from {f"command {command} takes ({each})" for each in (taken, taken.replace("?", ""))}


def keys(path, item):
    if isinstance(item, list):
        for each in item:
            yield from keys(path, each)
    elif isinstance(item, dict):
        for key, each in item.items():
            yield f"json {path}.{key}"
            yield from keys(f"{path}.{key}", each)


def json_keys():
    path = ROOT / "examples/spaces.mlir"
    rule = eggcrate.RuleUse("", "", 1, 0)
    found = eggcrate.Soundness(0, 0, eggcrate.Counterexample("", "", "", [], rule), {}, {}, (rule,))
    for command, text in {
        "check": eggcrate.render(eggcrate.check(path), format="json"),
        "query": tables.show_answer(eggcrate.query(path, "space"), "json", has_lines=True),
        "why": derivations.show_derivations(eggcrate.why(path, "space"), "json", in_full=False),
        "relations": tables.show_relations(eggcrate.relations(), "json"),
        "explain": tables.show_codes(eggcrate.codes(), "json"),
        "soundness": tables.show_soundness(found, "json", has_coverage=True),
    }.items():
        yield from keys(command, json.loads(text))


def relations():
    for dialect in (None, *built_in_dialects()):
        for each in eggcrate.relations(dialect=dialect):
            columns = map(":".join, zip(each.columns, each.sorts, strict=True))
            yield " ".join(["relation", each.name, *columns])


def surface():
    codes = (f"code {code.name}" for code in eggcrate.codes())
    return {*python(), *flags(grammar()), *codes, *json_keys(), *relations()}


def pinned():
    return set(SNAPSHOT.read_text().splitlines())


def test_nothing_that_is_pinned_has_gone_or_changed():
    assert sorted(pinned() - surface()) == []


def test_a_signature_breaks_just_where_a_call_would():
    def breaks(new):
        return not set(signature("f", lambda a, b=1, *, c=2: 0)) <= set(signature("f", new))

    assert not breaks(lambda a, b=1, more=0, *, other=0, c=2: 0)
    assert breaks(lambda a, more=0, b=1, *, c=2: 0)
    assert breaks(lambda a, b=1, *, c=2, more: 0)
    assert breaks(lambda a, b=3, *, c=2: 0)
    assert breaks(lambda renamed, b=1, *, c=2: 0)


def is_documented(line, docs):
    """Each operation has tables of its own, of which the docs show only a few."""
    kind, name = line.split()[:2]
    return kind != "relation" or any(s in docs for s in (f"({name} ", f"({name})", f"| `{name}` |"))


if __name__ == "__main__":
    present, docs = surface(), "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    if (gone := sorted(pinned() - present)) and sys.argv[1:] != ["--break"]:
        sys.exit("\n".join(["These would no longer hold for users; --break drops them:", *gone]))
    lines = {line for line in present if is_documented(line, docs)} | pinned() & present
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(lines)))

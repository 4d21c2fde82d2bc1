"""What a user's rules can affect, and so what is worth generating and checking."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from eggcrate._codes import built_in_codes
from eggcrate._soundness.promises import PROMISES
from eggcrate.backend import passes
from eggcrate.backend.engine.language.rule import Rule, name_of
from eggcrate.backend.engine.language.sexpr import walk
from eggcrate.backend.engine.language.symbols import Table, is_users, plain_name
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.frontend.formats.registry import Catalog, core_dialects
from eggcrate.oracle.aimed import Aim
from eggcrate.oracle.generation import THEMES
from eggcrate.oracle.generators.scalars import SCALARS

_FINDINGS = ("error", "warning", "remark", "note", "value-note")
_TENSORS, _GPU = ("tensors", "updates"), ("queues", "order", "kernels")
_BUFFERS = ("lifetimes", "frees", "buffers")
_ON_THE_HOST = ("arith", "math", "index", "scf", "cf", "func", "memref", "tensor")
# For each property but the passes: its themes, and the modules and the tables that it judges.
_JUDGED = {
    "spaces": ((*_TENSORS, "buffers"), "memory_spaces space"),
    "conflicts": (_TENSORS, "memory_spaces pinned"),
    "queues": (_GPU, "queues queue op-queue device op-device"),
    "findings": (_GPU, "queues"),
    "lifetimes": ((*_BUFFERS, *_GPU), "ownership"),
    "order": ((*_GPU, "copies"), "races residency"),
    "ranges": (("indices", "integers"), "integer-range"),
    "bounds": (("indices",), "bounds"),
    "threads": (("threads",), "threads"),
    "initialization": (("contents",), "initialization"),
    "stack": (("contents",), "stack releases-stack restores-stack"),
    "invariance": (THEMES, "findings space queue device interferes"),
}
# The themes of a pass, by the words that it looks for in a program.
_THEMES_WITH = {"tensor": _TENSORS, "arm_sme": ("tiles",), "alloc": (*_BUFFERS, *_GPU)}
_THEMES_WITH["memref.alloc("] = ("arenas",)
_THEMES_WITH["func"] = ("integers", "floats", "tensors", "buffers", "queues")
# The themes of claims, by the words in them and in their rules.
_CLAIMED = {
    "memrefs": "space-of size-of rank-of offset-of stride-of storage-of overlaps memref allocates"
    " views aliases may-alias",
    "tensors": "tensor updates elementwise space size-of rank-of",
    "floats": "is-nan is-finite f16 f32 f64",
    "integers": "constant integer-attribute unsigned-of width-of",
}


def operations_named(rule: Rule, catalog: Catalog) -> Counter[str]:
    """Any string may be such a name, as in `(pure "x")`. A family's members share their weight."""
    atoms = (*rule.premises, *rule.conclusions)
    names = [cell.strip('"') for atom in atoms for cell in atom.cells if cell.startswith('"')]
    names += (plain_name(table).partition("/")[0] for table in rule.reads)
    found: Counter[str] = Counter()
    for name in (each for each in dict.fromkeys(names) if "." in each):
        formats = catalog.formats_of(name.partition(".")[0])
        members = [member for member, each in formats.items() if name in (member, each.name)]
        found.update(dict.fromkeys(members, 1 / max(len(members), 1)))
    return found


def _written(rule: Rule) -> Iterator[str]:
    """A finding with a code of the user's own is nothing that an analysis is judged by."""
    for atom in rule.conclusions:
        if atom.table.name not in _FINDINGS:
            yield atom.table.name
        elif atom.table.name in _FINDINGS[:3]:
            yield "findings"
            if not atom.cells[1].startswith('"') or atom.cells[1].strip('"') in built_in_codes():
                yield from ("memory_spaces", "queues", "ownership", "races")
                yield from ("bounds", "threads", "initialization", "stack")


def _can_match(rule: Rule, meanings: Collection[str]) -> bool:
    """Programs hold an operation of another dialect only if it has a meaning."""
    names = [atom.cells[1] for atom in rule.premises if atom.table.name == "op-name"]
    names += (table.name for table in rule.reads if "::" not in table.name)
    dialects = {*core_dialects(), *(name.partition(".")[0] for name in meanings)}
    return all(name.strip('"').partition(".")[0] in dialects for name in names if "." in name)


def _affected(library: Library, meanings: Collection[str]) -> set[str]:
    """Return the built-in tables whose rows may change, and their modules, by plain names."""
    analyses = (rule for rule in library.user.rules if rule not in library.user_rewrites)
    analyses = (rule for rule in analyses if _can_match(rule, meanings))
    found = {name for rule in analyses for name in _written(rule) if not is_users(name)}
    rules = library.built_in.rules if found else []
    waiting = {r: {*map(name_of, (*r.footprint.reads, *r.footprint.absent))} for r in rules}
    while ready := [rule for rule, reads in waiting.items() if not found.isdisjoint(reads)]:
        for rule in ready:
            del waiting[rule]
            names = {each for each in rule.outputs() if isinstance(each, str)}
            if not names.isdisjoint(_FINDINGS):
                names |= {"findings", Path(rule.node.source.name).parent.name}
            found |= names.difference(_FINDINGS)
    return {part for name in found for part in name.split("::") if not part.isdigit()}


@cache
def _named_by(package: str) -> frozenset[str]:
    """Return the strings in a package of passes. It asks for each table by such a name."""
    folder = Path(passes.__file__).parent
    texts, pending = {}, [*(folder / package).rglob("*.py")]
    while pending:
        if (path := pending.pop()) not in texts and path.is_file():
            texts[path] = path.read_text("utf-8")
            imported = re.findall(rf"from {passes.__name__}\.([\w.]+)", texts[path])
            pending += (folder / f"{name.replace('.', '/')}.py" for name in imported)
    return frozenset(word for text in texts.values() for word in re.findall(r'"([\w-]+)"', text))


def properties_affected(
    library: Library, meanings: Collection[str] = ()
) -> dict[str, Sequence[str]]:
    """Return the themes of each property that the user's rules could break."""
    affected = _affected(library, meanings)
    found: dict[str, Sequence[str]] = {
        name: themes for name, (themes, judged) in _JUDGED.items() if affected & {*judged.split()}
    }
    rewrites = library.user_rewrites or library.user.costs or library.user.pricings
    for name, promise in PROMISES.items():
        package = passes.REGISTRY[name].module.partition(".")[0]
        read = {*_named_by(package)} if affected else set()
        if name == "saturate" and affected:
            read.update(plain_name(t) for rule in library.rewrites.rules for t in rule.reads)
        if affected & read or (name == "saturate" and rewrites):
            found[name] = _THEMES_WITH.get(promise.words, _GPU)
    return found


def themes_for(
    affected: Mapping[str, Sequence[str]], rules: Sequence[Rule], catalog: Catalog
) -> Sequence[str]:
    """Rewrites and checks of the user's own only matter where their operations are at home."""
    named = {name for rule in rules for name in operations_named(rule, catalog)}
    if named and affected.keys() <= {"saturate", "invariance"}:
        if named <= {*SCALARS, "arith.select"}:
            return "integers", "floats"
        if all(name.startswith(_ON_THE_HOST) for name in named):
            return "integers", "floats", "buffers", "tensors"
    return list({theme: None for themes in affected.values() for theme in themes})


def rules_behind(library: Library, tables: Iterable[Table]) -> list[Rule]:
    """Return the user's rules from which the rows of some tables follow."""
    found: dict[Rule, None] = {}
    pending = list(tables)
    while pending:
        for rule in library.writers(pending.pop()):
            if rule in library.user_rules and rule not in found:
                found[rule] = None
                pending += (*rule.reads, *(absence.table for absence in rule.absences))
    return list(found)


def aim_at(rules: Collection[Rule], catalog: Catalog) -> Aim:
    operations: Counter[str] = Counter()
    for rule in rules:
        operations.update(operations_named(rule, catalog))
    words = {each.contents: None for rule in rules for each in walk(rule.node)}
    integers = [int(each) for each in words if re.fullmatch("-?[0-9]{1,40}", each)]
    floats = [float(each) for each in words if re.fullmatch(r"-?[0-9]{1,40}\.[0-9]*", each)]
    themes = [theme for theme, signs in _CLAIMED.items() if words.keys() & signs.split()]
    for name in (each for each, weight in operations.items() if weight >= 1):
        dialect = name.partition(".")[0]
        if name in SCALARS:
            is_float = re.search("f$|fp|^math.(?!absi|ct|ipowi)", name)
            themes.append("floats" if is_float else "integers")
        elif dialect in ("memref", "tensor", "linalg", "gpu", "arm_sme"):
            others = {"linalg": "tensors", "gpu": "queues", "arm_sme": "tiles"}
            themes.append(others.get(dialect, f"{dialect}s"))
    if "value-of" not in words and "memrefs" in themes:
        themes += ["memrefs"] * len(themes)
    themes = themes or ["integers", "integers", "floats"]
    return Aim(operations, (*integers, *floats), words.keys(), themes)

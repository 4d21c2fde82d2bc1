"""Integer terms in a normal form: a sum of multiples of atoms. A condition is 1 or 0."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from math import gcd
from weakref import WeakValueDictionary
from zlib import crc32

# The leaves. The solver chooses an index. A parameter is one unknown number for all threads. Data
# is a function of its operands that memory decides. Of what is unknown, nothing may be assumed.
INDEX, PARAMETER, DATA, UNKNOWN = LEAVES = ("index", "parameter", "data", "unknown")
LARGE = 2**31

Name = tuple[object, ...]


@dataclass(eq=False, repr=False)
class Atom:
    """Equal atoms are one object."""

    operator: str
    operands: tuple["Term", ...]
    name: Name
    low: int
    high: int
    # The same in every run, so that a witness is too.
    order: int
    leaves: frozenset["Atom"] = field(default_factory=frozenset)

    @property
    def term(self) -> "Term":
        return Term(((self, 1),))

    @property
    def factors(self) -> tuple["Atom", ...]:
        return tuple(t.parts[0][0] for t in self.operands) if self.operator == "mul" else (self,)


@dataclass(frozen=True, slots=True)
class Term:
    parts: tuple[tuple[Atom, int], ...] = ()
    constant: int = 0

    def __add__(self, other: "Term | int") -> "Term":
        if isinstance(other, int):
            return Term(self.parts, self.constant + other)
        return total([*self.parts, *other.parts], self.constant + other.constant)

    def __neg__(self) -> "Term":
        return self * -1

    def __sub__(self, other: "Term | int") -> "Term":
        return self + -other

    def __mul__(self, other: "Term | int") -> "Term":
        if isinstance(other, int):
            parts = tuple((atom, scale * other) for atom, scale in self.parts if other)
            return Term(parts, self.constant * other)
        products = [(_product(a, b), x * y) for a, x in self.parts for b, y in other.parts]
        return total(products) + Term(self.parts) * other.constant + other * self.constant

    @property
    def low(self) -> int:
        return self.constant + sum(n * (a.low if n > 0 else a.high) for a, n in self.parts)

    @property
    def high(self) -> int:
        return self.constant + sum(n * (a.high if n > 0 else a.low) for a, n in self.parts)

    @property
    def number(self) -> int | None:
        return None if self.parts else self.constant

    @property
    def atom(self) -> Atom | None:
        """The atom that the term is, if it is nothing more."""
        is_bare = len(self.parts) == 1 and self.parts[0][1] == 1 and not self.constant
        return self.parts[0][0] if is_bare else None

    @property
    def leaves(self) -> frozenset[Atom]:
        return frozenset[Atom]().union(*(atom.leaves for atom, _ in self.parts))

    def has(self, *kinds: str) -> bool:
        return any(leaf.operator in kinds for atom, _ in self.parts for leaf in atom.leaves)

    def leaves_of(self, kind: str) -> list[Atom]:
        return sorted((leaf for leaf in self.leaves if leaf.operator == kind), key=_order)


ZERO = FALSE = Term()
ONE = TRUE = Term((), 1)
_ATOMS = WeakValueDictionary[tuple[object, ...], Atom]()


def number(value: int) -> Term:
    return Term((), value)


def _order(atom: Atom) -> int:
    return atom.order


def _term_order(term: Term) -> int:
    return hash((2 * term.constant, *((atom.order, 2 * scale) for atom, scale in term.parts)))


def total(parts: Iterable[tuple[Atom, int]], constant: int = 0) -> Term:
    scales: dict[Atom, int] = {}
    for atom, scale in parts:
        scales[atom] = scales.get(atom, 0) + scale
    return Term(tuple((a, scales[a]) for a in sorted(scales, key=_order) if scales[a]), constant)


def _atom(operator: str, operands: tuple[Term, ...], low: int, high: int, name: Name = ()) -> Atom:
    key = operator, operands, name, low, high
    if found := _ATOMS.get(key):
        return found
    order = hash((crc32(f"{operator}{name}{low}:{high}".encode()), *map(_term_order, operands)))
    atom = Atom(operator, operands, name, low, high, order)
    own = [atom] if operator in LEAVES else []
    atom.leaves = frozenset(own).union(*(each.leaves for each in operands))
    return _ATOMS.setdefault(key, atom)


def leaf(kind: str, name: Name, low: int, high: int, operands: tuple[Term, ...] = ()) -> Term:
    """The name holds only numbers and strings."""
    return number(low) if low == high else _atom(kind, operands, low, high, name).term


def _product(a: Atom, b: Atom) -> Atom:
    factors = sorted(a.factors + b.factors, key=_order)
    low = high = 1
    for each in factors:
        corners = [x * y for x in (low, high) for y in (each.low, each.high)]
        low, high = min(corners), max(corners)
    return _atom("mul", tuple(each.term for each in factors), low, high)


def _multiples(a: Term, divisor: int) -> tuple[Term, Term]:
    """Return `whole` and `rest`, so that a = whole * divisor + rest."""
    whole = tuple((atom, scale // divisor) for atom, scale in a.parts if scale % divisor == 0)
    rest = tuple((atom, scale) for atom, scale in a.parts if scale % divisor)
    return Term(whole, a.constant // divisor), Term(rest, a.constant % divisor)


def quotient(a: Term, b: Term) -> Term:
    """Round down. A divisor that is not positive gives 0."""
    if (divisor := b.number) is None:
        return _atom("div", (a, b), min(a.low, 0), max(a.high, 0)).term
    if divisor <= 0:
        return ZERO
    whole, rest = _multiples(a, divisor)
    low, high = rest.low // divisor, rest.high // divisor
    return whole + (low if low == high else _atom("div", (rest, b), low, high).term)


def remainder(a: Term, b: Term) -> Term:
    if (divisor := b.number) is None:
        return _atom("mod", (a, b), 0, max(b.high - 1, 1)).term
    if divisor <= 0:
        return ZERO
    _, rest = _multiples(a, divisor)
    if rest.low // divisor == rest.high // divisor:
        return rest - rest.low // divisor * divisor
    return _atom("mod", (rest, b), 0, divisor - 1).term


def minimum(a: Term, b: Term) -> Term:
    if (is_first := nonnegative(b - a).number) is not None:
        return a if is_first else b
    return _atom("min", (a, b), min(a.low, b.low), min(a.high, b.high)).term


def maximum(a: Term, b: Term) -> Term:
    return -minimum(-a, -b)


def choice(condition: Term, a: Term, b: Term) -> Term:
    if condition.number is not None or a == b:
        return a if condition.number else b
    return _atom("if", (condition, a, b), min(a.low, b.low), max(a.high, b.high)).term


def nonnegative(a: Term) -> Term:
    if a.low >= 0 or a.high < 0:
        return TRUE if a.low >= 0 else FALSE
    unit = gcd(*(scale for _, scale in a.parts))
    return _atom("ge", (_multiples(a, unit)[0],), 0, 1).term


def less(a: Term, b: Term) -> Term:
    return nonnegative(b - a - 1)


def is_zero(a: Term) -> Term:
    """A sum of digits, such as `32 * x + y` with a small `y`, is zero if each digit is."""
    if a.low > 0 or a.high < 0 or not a.parts:
        return TRUE if a == ZERO else FALSE
    unit = 0
    for scale in sorted({abs(scale) for _, scale in a.parts}, reverse=True):
        if (unit := gcd(unit, scale)) == 1:
            break
        whole, rest = _multiples(a, unit)
        least, most = -(-rest.low // unit), rest.high // unit
        if least > most:
            return FALSE
        if least == most:
            return all_of([is_zero(rest - least * unit), is_zero(whole + least)])
    return _atom("eq", (a if a.parts[0][1] > 0 else -a,), 0, 1).term


def negation(condition: Term) -> Term:
    atom = condition.atom
    return nonnegative(-atom.operands[0] - 1) if atom and atom.operator == "ge" else ONE - condition


def conjuncts(condition: Term) -> tuple[Term, ...]:
    atom = condition.atom
    return atom.operands if atom and atom.operator == "and" else (condition,) * (condition != TRUE)


def all_of(conditions: Iterable[Term]) -> Term:
    found: set[Term] = set()
    for condition in conditions:
        if condition == FALSE:
            return FALSE
        found.update(conjuncts(condition))
    if len(found) < 2:
        return next(iter(found), TRUE)
    return _atom("and", tuple(sorted(found, key=_term_order)), 0, 1).term


def any_of(conditions: Iterable[Term]) -> Term:
    return negation(all_of(map(negation, conditions)))


def _multiplied(*factors: Term) -> Term:
    return factors[0] * _multiplied(*factors[1:]) if factors else ONE


_MAKERS: dict[str, Callable[..., Term]] = {
    "mul": _multiplied,
    "div": quotient,
    "mod": remainder,
    "min": minimum,
    "if": choice,
    "ge": nonnegative,
    "eq": is_zero,
    "and": lambda *conditions: all_of(conditions),
}


def substitution(replacements: Mapping[Atom, Term]) -> Callable[[Term], Term]:
    """Return a function that replaces these atoms in a term."""
    touched = frozenset[Atom]().union(*(atom.leaves for atom in replacements))
    done = dict(replacements)

    def of_atom(atom: Atom) -> Term:
        if atom not in done:
            operands = tuple(map(of_term, atom.operands))
            if atom.operator in LEAVES:
                made = _atom(atom.operator, operands, atom.low, atom.high, atom.name)
                done[atom] = replacements.get(made, made.term)
            else:
                done[atom] = _MAKERS[atom.operator](*operands)
        return done[atom]

    def of_term(term: Term) -> Term:
        if all(touched.isdisjoint(atom.leaves) for atom, _ in term.parts):
            return term
        parts, constant = [], term.constant
        for atom, scale in term.parts:
            new = atom.term if touched.isdisjoint(atom.leaves) else of_atom(atom)
            parts += [(each, n * scale) for each, n in new.parts]
            constant += new.constant * scale
        return total(parts, constant)

    return of_term


def atoms_in(term: Term) -> Iterator[Atom]:
    """Yield each atom once, after those that it holds."""
    seen: set[Atom] = set()

    def visit(each: Term) -> Iterator[Atom]:
        for atom, _ in each.parts:
            if atom not in seen:
                seen.add(atom)
                for operand in atom.operands:
                    yield from visit(operand)
                yield atom

    return visit(term)


def spelled(term: Term) -> str:
    """Write a term for a message. The name of a parameter begins with its spelling."""
    words = []
    for atom, scale in term.parts:
        names = [str(f.name[0]) if f.operator == PARAMETER else "?" for f in atom.factors]
        words.append(" * ".join([str(scale)] * (scale != 1) + sorted(names)))
    if any("?" in word for word in words):
        return "?"
    words = sorted(words) + [str(term.constant)] * bool(term.constant or not words)
    return " + ".join(words).replace("+ -1 * ", "- ").replace("+ -", "- ")

"""The constructors that stand for operations, and how a rule file writes their terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import Namespace, Signature, Table
from eggcrate.frontend.diagnostics import ReadError, counted, suggestion
from eggcrate.frontend.formats.fields import Field, split
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.registry import Catalog, core_dialects
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.parser.attributes import parse_type
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES

_ALL_OPERANDS = (Field("operands", "operands", "*"),)
_SORTS_OF_HEADS = {"exprs": "Exprs", "region": "RegionTerm"}


def operand_fields(format: Format | None) -> Sequence[Field]:
    return format.by_kind["operands"] if format else _ALL_OPERANDS


def has_destination(format: Format | None) -> bool:
    """Tell whether the last operands are what the results begin as."""
    fields = operand_fields(format)
    return bool(
        format and fields and ("destination" in format.traits or fields[-1].name == "outputs")
    )


def usual_sizes(format: Format | None, count: int) -> list[int] | None:
    """Share the operands of a term without lists among the fields."""
    fields = operand_fields(format)
    return split(fields, count, {fields[-1].name: 1} if has_destination(format) else {})


def flat_signature(
    name: str, format: Format | None, sizes: Sequence[int], attributes: Sequence[str], regions: int
) -> Signature:
    stated = () if [*sizes] == usual_sizes(format, sum(sizes)) else tuple(sizes)
    return Signature(name, sum(sizes), tuple(attributes), regions, stated)


def list_signature(signature: Signature, format: Format | None) -> Signature:
    return signature._replace(operands=len(operand_fields(format)), sizes=(), has_lists=True)


def sizes_of(signature: Signature, format: Format | None) -> Sequence[int] | None:
    return signature.sizes or usual_sizes(format, signature.operands)


def operation_table(schema: Namespace, signature: Signature, format: Format | None = None) -> Table:
    """Its columns are the type, the flags, the attributes, the operands and the regions."""
    operands = ["Expr"] * signature.operands
    if signature.has_lists:
        operands = ["Expr" if each.is_single else "Exprs" for each in operand_fields(format)]
    key = signature, tuple(operands)  # Two catalogs may give one name different fields.
    if key not in schema.operations:
        names = ["TypeTerm", "i64", *["Data"] * len(signature.attributes), *operands]
        names += ["RegionTerm"] * signature.regions
        sorts = [schema.sorts[name] for name in names]
        # The operation's name may be the program's text, so it stays out of egglog.
        name = schema.unique_name("operation")
        table = Table(name, "constructor", sorts, schema.sorts["Expr"], names, operation=signature)
        schema.operations.setdefault(key, table)  # Another thread may have been quicker.
    return schema.operations[key]


def apparent_sort(node: Node) -> str:
    """Return "Exprs" or "RegionTerm" where the spelling of a term shows that."""
    if node.head == "=":
        return next(filter(None, map(apparent_sort, node.items[1:])), "")
    return "Exprs" if node.text.endswith("...") else _SORTS_OF_HEADS.get(node.head, "")


def as_list(place: Node, items: Sequence[Node]) -> Node:
    return place._replace(text="", items=(place._replace(text="exprs", items=()), *items))


@dataclass
class Written:
    """The parts of `(name operand... region... :attribute value... :type t :flags f)`."""

    name: str
    format: Format | None
    operands: Sequence[Node]
    attributes: dict[str, Node]
    type: Node | None
    flags: Node | None
    regions: Sequence[Node] = ()
    # The field of each operand.
    fields: Sequence[Field] = ()
    # As in `Signature`.
    sizes: tuple[int, ...] = ()
    has_lists: bool = False

    @property
    def signature(self) -> Signature:
        parts = len(self.operands), tuple(self.attributes), len(self.regions)
        return Signature(self.name, *parts, self.sizes, self.has_lists)

    def is_list(self, index: int) -> bool:
        return self.has_lists and not self.fields[index].is_single

    def model(self, field: str) -> str:
        """The field or the type that the format gives a field's type by."""
        texts, seen = self.format.type_texts if self.format else {}, set()
        while field in texts and field not in seen:
            seen.add(field)
            field = texts[field]
        return field

    def typed_like(self, field: Field) -> list[int]:
        """Return the operands that have the type of this field."""
        model = self.model(field.name)
        return [n for n, other in enumerate(self.fields) if self.model(other.name) == model]

    @property
    def typed_like_result(self) -> list[int]:
        """The operands that have the type of the one result."""
        results = self.format.by_kind["results"] if self.format else ()
        if len(results) != 1:
            return []
        alike = self.typed_like(results[0])
        is_one = results[0].is_single or (len(alike) == 1 and not self.is_list(alike[0]))
        return alike if is_one else []

    def fixed_type(self, field: Field) -> Type | None:
        model = self.model(field.name)
        try:
            return parse_type(model) if self.format and model not in self.format.fields else None
        except ReadError:
            return None

    def is_destination(self, index: int) -> bool:
        return has_destination(self.format) and index == len(self.operands) - 1


def read_operation(
    node: Node, catalog: Catalog, sort_of: Callable[[Node], str] = apparent_sort
) -> Written:
    operands: list[Node] = []
    options: dict[str, Node] = {}
    items = iter(node.items[1:])
    for item in items:
        if not item.text.startswith(":"):
            operands.append(item)
        elif item.text[1:] in options:
            raise item.error(f"{item.text} is given twice")
        elif value := next(items, None):
            options[item.text[1:]] = value
        else:
            raise item.error(f"expected a value after {item.text}")
    of_type, flags = options.pop("type", None), options.pop("flags", None)
    format = _format(node, catalog) if "." in node.head else None
    written = Written(node.head, format, operands, dict(sorted(options.items())), of_type, flags)
    if "." not in node.head:
        return written
    for name, value in written.attributes.items():
        if format and value.contents in (words := format.choices(name)):
            written.attributes[name] = value._replace(text=str(words.index(value.contents)))
    _split_regions(node, written, sort_of)
    if any(sort_of(each) == "Exprs" for each in written.operands):
        _share_lists(node, written, sort_of)
    else:
        _share_operands(node, written)
    return written


def _split_regions(node: Node, written: Written, sort_of: Callable[[Node], str]) -> None:
    items, fields = written.operands, written.format.by_kind["regions"] if written.format else ()
    least = sum(each.is_single for each in fields)
    first = next((n for n, each in enumerate(items) if sort_of(each) == "RegionTerm"), len(items))
    first = max(0, min(first, len(items) - least))
    written.operands, written.regions = items[:first], items[first:]
    is_open = not written.format or least < len(fields)
    if not (fields or is_open) and written.regions:
        raise written.regions[0].error(f"'{node.head}' has no region")
    if len(written.regions) != least and not (is_open and written.regions[least:]):
        names = f" ({' '.join(each.name + each.arity for each in fields)})" * bool(fields)
        raise node.error(
            f"'{node.head}' takes {counted(least, 'region')}{names}, after its operands"
        )


def _misfit(node: Node, written: Written, hint: str = "") -> Exception:
    listed = " ".join(field.name + field.arity for field in operand_fields(written.format))
    regions = f" and {counted(len(written.regions), 'region')}" * bool(written.regions)
    count = counted(len(written.operands) + len(written.regions), "argument")
    return node.error(
        f"here '{node.head}' is an expression, which takes just its operands ({listed}){regions},"
        f" not {count}{hint}"
    )


def _share_operands(node: Node, written: Written) -> None:
    fields, sizes = (
        operand_fields(written.format),
        usual_sizes(written.format, len(written.operands)),
    )
    stated = written.attributes.get(SEGMENT_ATTRIBUTES[0]) if written.format else None
    if stated and stated.head == "list" and all(n.text.isdecimal() for n in stated.items[1:]):
        del written.attributes[SEGMENT_ATTRIBUTES[0]]
        usual, sizes = sizes, [int(n.text[:9]) for n in stated.items[1:]]
        written.sizes = tuple(sizes) * (sizes != usual)
    if sizes is None or (len(sizes), sum(sizes)) != (len(fields), len(written.operands)):
        raise _misfit(node, written)
    written.fields = [f for f, size in zip(fields, sizes, strict=True) for _ in range(size)]


def _share_lists(node: Node, written: Written, sort_of: Callable[[Node], str]) -> None:
    """Each field gets one item. If only one can hold a list, it gets all that are spare."""
    fields, items = operand_fields(written.format), [*written.operands]
    open_fields = [n for n, each in enumerate(fields) if not each.is_single]
    if len(open_fields) == 1 and (spare := len(items) - len(fields)) > 0:
        run = slice(open_fields[0], open_fields[0] + spare + 1)
        items[run] = [as_list(items[run.start], items[run])]
    if len(items) != len(fields):
        raise _misfit(node, written, "; beside a list, each field gets one, such as (exprs a b)")
    for index, (item, field) in enumerate(zip(items, fields, strict=True)):
        if field.is_single and sort_of(item) == "Exprs":
            raise item.error(f"'{field.name}' of '{node.head}' is one operand, not a list")
        if not field.is_single and sort_of(item) != "Exprs":
            items[index] = as_list(item, [item])
    written.operands, written.fields, written.has_lists = items, fields, True


def check_name(node: Node, catalog: Catalog) -> None:
    """All operations of the core dialects are known, so another name there is misspelt."""
    name = node.contents
    dialect = name.partition(".")[0]
    if dialect in core_dialects() and not catalog.format_of(name):
        raise node.error(
            f"unknown operation '{name}'{suggestion(name, catalog.formats_of(dialect))}"
        )


def _format(node: Node, catalog: Catalog) -> Format | None:
    check_name(node.items[0], catalog)
    format = catalog.format_of(node.head)
    if format and not format.by_kind["results"]:
        raise node.items[0].error(f"'{node.head}' has no result, so it is no expression")
    return format

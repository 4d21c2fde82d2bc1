"""The constructors that stand for operations, and how a rule file writes their terms."""

from collections.abc import Sequence
from dataclasses import dataclass

from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import Namespace, Signature, Table
from eggcrate.frontend.diagnostics import ReadError, counted, suggestion
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.registry import Catalog, built_in_dialects
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.parser.attributes import parse_type


def operation_table(schema: Namespace, signature: Signature) -> Table:
    """Its columns are the result's type, the flags, the attributes and the operands."""
    if signature not in schema.operations:
        names = ["TypeTerm", "i64", *["Data"] * len(signature.attributes)]
        sorts = [schema.sorts[name] for name in names + ["Expr"] * signature.operands]
        # The operation's name may be the program's text, so it stays out of egglog.
        name = schema.unique_name("operation")
        table = Table(name, "constructor", sorts, schema.sorts["Expr"], (), operation=signature)
        schema.operations.setdefault(signature, table)  # Another thread may have been quicker.
    return schema.operations[signature]


@dataclass
class Written:
    """The parts of `(name operand... :attribute value... :type t :flags f)`."""

    name: str
    format: Format | None
    operands: Sequence[Node]
    attributes: dict[str, Node]
    type: Node | None
    flags: Node | None
    # The field of each operand.
    fields: Sequence[str] = ()

    @property
    def signature(self) -> Signature:
        return Signature(self.name, len(self.operands), tuple(self.attributes))

    def _model(self, field: str) -> str:
        """The field or the type that the format gives a field's type by."""
        assert self.format
        texts, seen = self.format.type_texts, set()
        while field in texts and field not in seen:
            seen.add(field)
            field = texts[field]
        return field

    def typed_like(self, index: int | None) -> list[int]:
        """Return the operands that have the type of this one, or with None that of the result."""
        if self.format is None:
            return []
        field = self.format.by_kind["results"][0].name if index is None else self.fields[index]
        return [
            n for n, other in enumerate(self.fields) if self._model(other) == self._model(field)
        ]

    def fixed_type(self, index: int) -> Type | None:
        assert self.format
        model = self._model(self.fields[index])
        try:
            return None if model in self.format.fields else parse_type(model)
        except ReadError:
            return None

    def is_destination(self, index: int) -> bool:
        assert self.format
        return "destination" in self.format.traits and index == len(self.operands) - 1


def read_operation(node: Node, catalog: Catalog) -> Written:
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
    if format:
        for name, value in written.attributes.items():
            if value.contents in (words := format.choices(name)):
                written.attributes[name] = value._replace(text=str(words.index(value.contents)))
        fields, sizes = format.by_kind["operands"], format.usual_sizes(len(operands))
        if sizes is None:
            listed = " ".join(field.name + field.arity for field in fields)
            raise node.error(
                f"here '{node.head}' is an expression, which takes just its operands ({listed}),"
                f" not {counted(len(operands), 'argument')}"
            )
        written.fields = [
            f.name for f, size in zip(fields, sizes, strict=True) for _ in range(size)
        ]
    return written


def check_name(node: Node, catalog: Catalog) -> None:
    """All operations of the built-in dialects are known, so another name there is misspelt."""
    name = node.contents
    dialect = name.partition(".")[0]
    if dialect in built_in_dialects() and not catalog.format_of(name):
        raise node.error(
            f"unknown operation '{name}'{suggestion(name, catalog.formats_of(dialect))}"
        )


def _format(node: Node, catalog: Catalog) -> Format | None:
    check_name(node.items[0], catalog)
    format = catalog.format_of(node.head)
    if format and not format.by_kind["results"]:
        raise node.items[0].error(f"'{node.head}' has no result, so it is no expression")
    return format

"""The tables that formats generate: `NAME`, `NAME/FIELD`, and one for each group."""

from collections.abc import Iterator, Mapping, Sequence

from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir.core import Operation

_FIELD_SORTS = {"regions": "Region", "successors": "Block"}


def _format_behind(catalog: Catalog, table: str) -> tuple[Format, str] | None:
    """Return the format behind a table, and the name of its field."""
    name, _, field = table.partition("/")
    formats = catalog.formats_of(name.partition(".")[0])
    format = formats.get(name) or next((f for f in formats.values() if f.name == name), None)
    return (format, field) if format and (not field or field in format.fields) else None


def _group_behind(catalog: Catalog, table: str) -> set[Format]:
    return {f for f in catalog.formats_of(table.partition(".")[0]).values() if f.group == table}


def _fixed_fields(format: Format) -> list[str]:
    fields = (*format.by_kind["results"], *format.by_kind["operands"])
    return [field.name for field in fields if field.is_single]


def operation_columns(catalog: Catalog, table: str) -> list[tuple[str, str]] | None:
    """Return the names and sorts of a table's columns."""
    found = _format_behind(catalog, table)
    if found is None:
        return [("op", "Op")] if _group_behind(catalog, table) else None
    format, name = found
    if not name:
        columns = [(field, "Value") for field in _fixed_fields(format)]
    else:
        field = format.fields[name]
        columns = [(name, _FIELD_SORTS.get(field.kind, "Value"))]
        if field.arity == "*":
            columns.insert(0, ("index" if name != "index" else "position", "i64"))
    return [("op" if "op" not in dict(columns) else "operation", "Op"), *columns]


def operation_tables(catalog: Catalog, dialect: str) -> Iterator[str]:
    for name, format in catalog.formats_of(dialect).items():
        for stem in {name, format.name}:
            yield from (stem, *(f"{stem}/{field}" for field in format.fields))


def _column(format: Format, name: str, operations: Sequence[Operation]) -> list[int]:
    field = format.fields[name]
    siblings = format.by_kind[field.kind]
    index = siblings.index(field)
    if not all(each.is_single for each in siblings[:index]):
        return [format.values(op, name)[0].id for op in operations]
    if field.kind == "operands":
        return [op.operands[index].id for op in operations]
    return [op.results[index].id for op in operations]


def operation_rows(
    catalog: Catalog, table: str, by_format: Mapping[Format | None, Sequence[Operation]]
) -> list[tuple[int, ...]]:
    found = _format_behind(catalog, table)
    if found is None:
        members = (op for each in _group_behind(catalog, table) for op in by_format.get(each, ()))
        return sorted((operation.id,) for operation in members)
    format, field = found
    operations = by_format.get(format, ())
    if (name := table.partition("/")[0]) != format.name:
        operations = [operation for operation in operations if operation.name == name]
    if not field:
        columns = [_column(format, name, operations) for name in _fixed_fields(format)]
        return list(zip([op.id for op in operations], *columns, strict=True))
    if format.fields[field].arity != "*":
        return [(op.id, item.id) for op in operations for item in format.items(op, field)]
    return [
        (op.id, index, item.id)
        for op in operations
        for index, item in enumerate(format.items(op, field))
    ]

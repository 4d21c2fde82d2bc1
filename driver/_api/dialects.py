"""`import_dialect`: writes a dialect file from TableGen."""

from eggcrate._api.results import ImportedDialect
from eggcrate._config.options import read_errors
from eggcrate._files import Input, source_of


def import_dialect(
    source: Input, dialect: str | None = None, *, name: str | None = None
) -> ImportedDialect:
    """Convert the output of `llvm-tblgen --dump-json`. `dialect` picks one of several."""
    from eggcrate.frontend.formats.tablegen.dialect import import_dialect

    dump = source_of(source, name)
    with read_errors(dump):
        return ImportedDialect(*import_dialect(dump, dialect))

"""Questions about the facts of a program, and about the tables that hold them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from eggcrate._api import in_session_of
from eggcrate._api.results import Answer, Attempt, Relation, Step
from eggcrate._config.options import Options
from eggcrate._files import Input, source_of
from eggcrate._render.derivations import show_attempts, show_derivations
from eggcrate._render.notebook import Shown
from eggcrate._render.tables import show_relations

if TYPE_CHECKING:
    from eggcrate.backend.engine.language.dsl import Tables


def query(
    source: Input, relation: str, options: Options | None = None, *, name: str | None = None
) -> Answer:
    """Return the rows of a relation, or the matches of a pattern such as `(space v "1")`.

    An unknown relation, or a faulty pattern, raises `LookupError`.
    """
    from eggcrate._api.lookup import answer

    text = source_of(source, name)
    return in_session_of(options, lambda session: answer(session, text, relation))


def why(
    source: Input,
    relation: str,
    arguments: Sequence[str | int] = (),
    options: Options | None = None,
    *,
    name: str | None = None,
    full: bool = False,
) -> list[tuple[Step, ...]]:
    """Return a derivation of each row that begins with the arguments. Its last step is the row.

    For a diagnostic code in place of the relation, the one argument is a line. The relation "="
    takes two values or terms.
    """
    from eggcrate._api.lookup import derivations

    if isinstance(arguments, str):
        raise TypeError("the arguments are a list, such as ['@f/%r']")
    text, words = source_of(source, name), [str(argument) for argument in arguments]
    found = in_session_of(options, lambda s: derivations(s, text, relation, words, full))
    return Shown(found, lambda shown: show_derivations(shown, "text", full))


def why_not(
    source: Input,
    rule: str,
    value: str | None = None,
    options: Options | None = None,
    *,
    name: str | None = None,
) -> list[Attempt]:
    """Return what became of a rule at a value, or at each where it might apply, the best first.

    The rule is given by its name, or by its place, such as "mine.egg:12".
    """
    from eggcrate._api.lookup import attempts

    text = source_of(source, name)
    found = in_session_of(options, lambda session: attempts(session, text, rule, value))
    return Shown(found, lambda shown: show_attempts(shown, "text", in_full=False))


def relations(options: Options | None = None, *, dialect: str | None = None) -> list[Relation]:
    """Return the tables of the schema and of the rule files, or those of a dialect or operation.

    With a slash, as in "core/", `dialect` names a module, and its exports are returned.
    """
    from eggcrate._api.lookup import listed_relations

    found = in_session_of(options, lambda session: list(listed_relations(session, dialect)))
    return Shown(found, lambda shown: show_relations(shown, "text"))


def tables(options: Options | None = None) -> "Tables":
    """Return the sorts and tables of the schema and of the rule files, for egglog's Python DSL."""
    from eggcrate.backend.engine.language.dsl import Tables

    return Tables(in_session_of(options, lambda session: session.library.user.namespace))

"""The Python API, one module a job. The command line is a thin layer over it.

The reader and the engine are imported on first use, so that `--help` is quick.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from eggcrate._config.options import Options
from eggcrate._config.severities import check_switches

if TYPE_CHECKING:
    from eggcrate._api.session import Session

_Result = TypeVar("_Result")


def in_session_of(options: Options | None, work: Callable[["Session"], _Result]) -> _Result:
    from eggcrate._api.session import in_session

    def checked(session: "Session") -> _Result:
        check_switches(session.options.codes, session.options.rules)
        return work(session)

    return in_session(options, checked)

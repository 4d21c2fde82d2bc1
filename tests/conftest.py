import gc
import os
import tempfile

import pytest
import warm
from hypothesis import HealthCheck, settings

import eggcrate

pytest.register_assert_rewrite("support")

_common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=40, derandomize=True, **_common)
settings.register_profile("thorough", max_examples=500, **_common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session", autouse=True)
def _quick_commands():
    from support import ENVIRONMENT

    # What pytest has collected stays, and most of what a test makes is freed without a collection.
    gc.freeze()
    gc.set_threshold(100_000)
    if not warm.IS_POSSIBLE:
        yield
        return
    # pytest's own folders may have paths that are too long for a socket.
    with tempfile.TemporaryDirectory() as folder, warm.serving(folder):
        ENVIRONMENT["PATH"] = f"{folder}{os.pathsep}{ENVIRONMENT['PATH']}"
        yield


@pytest.fixture
def rules(tmp_path):
    """Gives the options that load these texts as rule files."""

    def write(*texts, **options):
        paths = [tmp_path / f"règles {n}.egg" for n in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return eggcrate.Options(rules=paths, **options)

    return write

import atexit
import gc
import os
import shutil
import tempfile

import pytest
from hypothesis import HealthCheck, settings

import eggcrate

pytest.register_assert_rewrite("support")

# Workers and commands inherit one new cache, and the user's stays as it is.
if "PYTEST_XDIST_WORKER" not in os.environ:
    os.environ["EGGCRATE_CACHE_DIR"] = tempfile.mkdtemp(prefix="eggcrate-cache-")
    atexit.register(shutil.rmtree, os.environ["EGGCRATE_CACHE_DIR"], ignore_errors=True)

_common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=40, derandomize=True, **_common)
settings.register_profile("thorough", max_examples=500, **_common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session", autouse=True)
def _collect_rarely():
    # What pytest has collected stays, and most of what a test makes is freed without a collection.
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture
def rules(tmp_path):
    """Gives the options that load these texts as rule files."""

    def write(*texts, **options):
        paths = [tmp_path / f"règles {n}.egg" for n in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return eggcrate.Options(rules=paths, **options)

    return write

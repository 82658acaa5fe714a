import signal
import sys

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("stored")
matplotlib.use("agg")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def turn_of(test):
    if test.path.stem in ("test_notebooks", "test_copying"):
        return 2  # these use the engine once it is compiled
    is_about_engine = test.path.stem in ("test_engine", "test_steered", "test_plain")
    if is_about_engine or "numba" in test.name or test.get_closest_marker("compiled"):
        return 0
    return 1


def pytest_collection_modifyitems(items):
    """Put the engine's tests first, so that one worker compiles while the other does the rest.

    With `--dist worksteal`, each worker starts on its own half of this list.
    """
    items.sort(key=turn_of)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture
def interruptible():
    """Let SIGINT raise KeyboardInterrupt. A shell's background jobs start with it ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)

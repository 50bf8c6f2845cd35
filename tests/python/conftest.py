import random
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="add the tests that need large packages")


def pytest_configure(config):
    config.addinivalue_line("markers", "large: needs a large package, so runs only with --all")


def pytest_ignore_collect(collection_path, config):
    return (collection_path.name == "test_torch.py" and not config.getoption("--all")) or None


def pytest_runtest_setup(item):
    if item.get_closest_marker("large") and not item.config.getoption("--all"):
        pytest.skip("needs --all")


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture
def hard():
    """Subset sums of large random numbers: the time doubles with every two items."""

    def make(n, seed=1):
        rng = random.Random(seed)
        weights = [rng.randrange(1, 2**55) for _ in range(n)]
        return weights, weights, sum(weights) // 2

    return make

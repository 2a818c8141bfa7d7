from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
_SLOW_FOLDERS = {"cameras", "commands", "datasets", "vision"}  # they render, read or follow many pictures


def pytest_ignore_collect(collection_path, config):
    """Merely importing the slow folders' tests takes many seconds, since they load torch."""
    is_slow = collection_path.parent == ROOT / "tests" and collection_path.name in _SLOW_FOLDERS
    return (is_slow and config.option.markexpr == "not slow and not browser") or None


def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
        elif item.path.parent.name in _SLOW_FOLDERS or "shared" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "eval").is_dir():
        pytest.skip("needs the evaluation data in ../shared")
    return folder


@pytest.fixture(scope="session")
def sample():
    return ROOT / "docs" / "sample.jpg"


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HIVESIGHT_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("HIVESIGHT_TOKEN", raising=False)

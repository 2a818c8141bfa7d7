import os
import shutil

import pytest
import tables
from serving import jpeg, make_client, ok


@pytest.fixture
def client():
    return make_client()


@pytest.fixture(scope="session")
def photo():
    """A legal comb of 13 tiles."""
    return jpeg(tables.comb(13))


@pytest.fixture
def reading(client, photo):
    return ok(client.post("/v1/readings", content=photo))


@pytest.fixture(scope="session")
def chromium():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("needs Chromium on the PATH, or named in CHROMIUM")
    return path

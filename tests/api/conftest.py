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

import pytest

from tests.transports.mock_store import ROUTES, MockStore


@pytest.fixture
def store():
    store = MockStore()
    yield store
    store.stop()


@pytest.fixture
def manifest(store, write):
    """Makes the manifest of the mock store from its [http] table."""

    def make(table=ROUTES, url=None):
        return write(
            "adapter.toml", f'name = "mine"\ndrafts = ["core-04"]\n[http]\nurl = "{url or store.url}"\n{table}'
        )

    return make

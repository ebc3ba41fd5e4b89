import pytest

from tests.cli.conftest import cli
from tests.web.serving import Server

__all__ = ["cli"]


@pytest.fixture(scope="session")
def server():
    with Server("--max-games", 1000) as running:
        yield running

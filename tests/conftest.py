"""Real servers for the whole run."""

import pytest

from stampwise.cli.servers import private_servers


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    with private_servers(tmp_path_factory.mktemp("servers")) as running:
        yield running

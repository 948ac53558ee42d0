"""Real servers for the whole run, and an empty database for each test."""

import os
import uuid
from contextlib import contextmanager

import kombu
import pytest
import sqlalchemy as sa
from commands import User

from stampwise.cli.servers import private_servers
from stampwise.settings import PREFIX, Settings
from stampwise.store.database import connect, migrate


@pytest.fixture(scope="session", autouse=True)
def _no_settings_of_the_user(tmp_path_factory):
    """Keep every test away from the home and the servers of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith(PREFIX)]:
            patch.delenv(name)
        patch.setenv(f"{PREFIX}HOME", str(tmp_path_factory.mktemp("default-home")))
        yield


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    with private_servers(tmp_path_factory.mktemp("servers")) as running:
        yield running


@contextmanager
def copy_of(template, servers):
    """The URL of a new database, which is dropped afterwards."""
    engine = sa.create_engine(servers.database_url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    name = f"test_{uuid.uuid4().hex}"
    with engine.connect() as connection:
        connection.exec_driver_sql(f"create database {name} template {template}")
    yield engine.url.set(database=name).render_as_string()
    with engine.connect() as connection:
        connection.exec_driver_sql(f"drop database {name} with (force)")


@pytest.fixture(scope="session")
def migrated_template(servers):
    with copy_of("template0", servers) as url:
        with connect(Settings(database_url=url, broker_url=servers.broker_url)) as store:
            migrate(store)
        yield store.engine.url.database


@pytest.fixture
def empty_database_url(servers):
    """A database with no tables."""
    with copy_of("template0", servers) as url:
        yield url


@pytest.fixture
def settings(servers, migrated_template, tmp_path):
    """Settings for a migrated database with no rows, an empty broker and a home of the test's own."""
    with kombu.Connection(servers.broker_url) as broker:
        broker.default_channel.client.flushall()
    with copy_of(migrated_template, servers) as url:
        yield Settings(home=tmp_path / "home", database_url=url, broker_url=servers.broker_url, workers=1)


@pytest.fixture
def store(settings):
    with connect(settings) as opened:
        yield opened


@pytest.fixture
def user(tmp_path):
    """Somebody who runs commands in `tmp_path`, on the private servers of a new home."""
    return User(tmp_path, {f"{PREFIX}HOME": str(tmp_path / "my home"), f"{PREFIX}WORKERS": "1"})


@pytest.fixture
def operator(tmp_path, settings):
    """Somebody who runs commands in `tmp_path`, on the servers that `settings` names."""
    return User(tmp_path, settings.environment())

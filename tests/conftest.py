"""Real servers for the whole run, and an empty database for each test."""

import os
import uuid

import kombu
import pytest
import sqlalchemy as sa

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


@pytest.fixture(scope="session")
def create_database(servers):
    """A function that copies a template, by default Postgres's empty one, and returns the copy's URL."""
    engine = sa.create_engine(servers.database_url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)

    def create(template="template0"):
        name = f"test_{uuid.uuid4().hex}"
        with engine.connect() as connection:
            connection.exec_driver_sql(f"create database {name} template {template}")
            connection.exec_driver_sql(f"alter database {name} set synchronous_commit = off")
        return engine.url.set(database=name).render_as_string()

    return create


@pytest.fixture(scope="session")
def migrated_template(servers, create_database):
    with connect(Settings(database_url=create_database(), broker_url=servers.broker_url)) as store:
        migrate(store)
        return store.engine.url.database


@pytest.fixture
def settings(servers, create_database, migrated_template, tmp_path):
    """Settings for a migrated database with no rows, an empty broker and a home of the test's own."""
    with kombu.Connection(servers.broker_url) as broker:
        broker.default_channel.client.flushall()
    return Settings(
        home=tmp_path / "home",
        database_url=create_database(migrated_template),
        broker_url=servers.broker_url,
        workers=1,
    )


@pytest.fixture
def store(settings):
    with connect(settings) as opened:
        yield opened

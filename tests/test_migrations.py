"""The migrations, and the errors of a database that cannot be used."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from stampwise.settings import Settings, SettingsError
from stampwise.store import connect, migrate
from stampwise.store.database import NEWEST_REVISION
from stampwise.store.tables import Base, TrailEvent

# Alembic's own comparison overlooks the conditions of partial indexes.
SCHEMA = text("""
    SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default, is_identity)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
    UNION SELECT conname || ' ' || pg_get_constraintdef(oid) FROM pg_constraint
    WHERE connamespace = 'public'::regnamespace
""")


def schema_of(store):
    with store.transaction() as session:
        return {line for line in session.scalars(SCHEMA) if "alembic_version" not in line}


@pytest.fixture
def empty_store(empty_database_url, servers):
    with connect(Settings(database_url=empty_database_url, broker_url=servers.broker_url)) as store:
        yield store


def test_the_migrations_make_exactly_the_declared_tables(store, empty_store):
    Base.metadata.create_all(empty_store.engine)
    assert schema_of(store) == schema_of(empty_store)


def test_the_newest_revision_is_that_of_the_last_migration(store):
    with store.transaction() as session:
        assert session.scalar(text("SELECT version_num FROM alembic_version")) == NEWEST_REVISION


def test_several_commands_may_migrate_at_once(store, empty_store):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(migrate, [empty_store] * 3))
    assert schema_of(empty_store) == schema_of(store)


def test_a_newer_schema_is_refused(store):
    with store.transaction() as session:
        session.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    with pytest.raises(SettingsError, match="newer stampwise"):
        migrate(store)


def test_an_unreachable_database_names_the_setting_and_not_the_password(tmp_path, servers):
    settings = Settings(database_url=f"postgres://me:hunter2@/db?host={tmp_path}", broker_url=servers.broker_url)
    with pytest.raises(SettingsError, match="STAMPWISE_DATABASE_URL") as caught:
        migrate(connect(settings))
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("change", ["UPDATE trail SET action = 'none'", "DELETE FROM trail", "TRUNCATE trail"])
def test_the_trail_is_append_only(store, change):
    with store.transaction() as session:
        session.add(TrailEvent(action="viewed"))
    with pytest.raises(DBAPIError, match="append-only"), store.transaction() as session:
        session.execute(text(change))

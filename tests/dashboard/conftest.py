import pytest
from archive import Archive
from browsing import NAME, PASSWORD, Client
from stampwise.web import create_app

from stampwise.store import users


@pytest.fixture
def make_app(settings):
    apps = []

    def make(**changes):
        apps.append(app := create_app(settings.model_copy(update=changes)))
        app.test_client_class = Client
        return app

    yield make
    for app in apps:
        app.extensions["store"].close()


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def administrator(store):
    return users.create_administrator(store, users.issue_setup_token(store), NAME, PASSWORD)


@pytest.fixture
def stranger(app):
    return app.test_client()


@pytest.fixture
def auditor(app, administrator):
    client = app.test_client()
    assert client.sign_in().status_code == 303
    return client


@pytest.fixture
def archive(store, tmp_path):
    return Archive(store, tmp_path / "scans")

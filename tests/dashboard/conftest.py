import shutil
import threading
import time
from uuid import uuid4

import pytest
from archive import Archive
from browsing import NAME, PASSWORD, Client
from playwright.sync_api import expect, sync_playwright
from processes import DEADLINE
from stampwise.web import create_app
from werkzeug.serving import make_server

from stampwise.store import tables, tokens, users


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
def account(store):
    """Makes a user with a role. It has no password, since hashing one is slow."""

    def make(role, name=None):
        with store.transaction() as session:
            session.add(row := tables.User(name=name or f"An {role}", role=role, login_id=uuid4().hex))
        return users.user_of(row)

    return make


@pytest.fixture
def signed_in(app, account):
    """Makes a client with a role."""

    def make(role, name=None):
        client = app.test_client()
        client.user = account(role, name)
        with client.session_transaction() as session:
            session.update(_user_id=client.user.login_id, began=time.time())
        return client

    return make


@pytest.fixture
def bearer(store, account):
    """Makes the headers of an API client with a role."""
    return lambda role: {"Authorization": f"Bearer {tokens.create_token(store, account(role, f'{role} bot'), 'test')}"}


@pytest.fixture(scope="module")
def chromium():
    # With none of these, Playwright starts the one that it installed itself.
    installed = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed)


@pytest.fixture
def page(chromium):
    """A tab that must end with nothing wrong in its console."""
    problems = []
    page = chromium.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(DEADLINE * 1000)
    expect.set_options(timeout=DEADLINE * 1000)
    page.on("console", lambda message: message.type == "error" and problems.append((message.text, message.location)))
    page.on("pageerror", lambda error: problems.append(error))
    yield page
    page.close()
    assert problems == []


@pytest.fixture
def visit(app, page, signed_in):
    """Opens an address as an administrator."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,)).start()
    site, name = f"http://127.0.0.1:{server.port}", app.config["SESSION_COOKIE_NAME"]
    page.context.add_cookies([{"name": name, "value": signed_in("administrator").get_cookie(name).value, "url": site}])
    yield lambda path: page.goto(site + path)
    page.goto("about:blank")
    server.shutdown()


@pytest.fixture
def archive(store, tmp_path):
    return Archive(store, tmp_path / "scans")

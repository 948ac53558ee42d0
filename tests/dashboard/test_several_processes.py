"""Two web processes on one database, as behind a load balancer."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import kombu
import pytest
import requests
from browsing import NAME, PASSWORD
from processes import DEADLINE


@pytest.fixture
def addresses(operator, administrator):
    with ExitStack() as stack:
        servers = [stack.enter_context(operator.start("serve", "--only", "web", "--port", "0")) for _ in range(2)]
        yield [server.said(r"dashboard is at (http://127\.0\.0\.1:\d+)/")[1] for server in servers]


@pytest.fixture
def visitor():
    with requests.Session() as session:
        session.trust_env = False
        yield session


def submit(visitor, form_url, url, **fields):
    token = re.search(r'name="csrf_token"[^>]* value="([^"]+)"', visitor.get(form_url, timeout=DEADLINE).text)[1]
    return visitor.post(url, {"csrf_token": token, **fields}, allow_redirects=False, timeout=DEADLINE).status_code


def test_sessions_forms_and_the_count_of_guesses_hold_across_processes(addresses, visitor):
    one, other = addresses

    def status(address):
        return visitor.get(f"{address}/upload", allow_redirects=False, timeout=DEADLINE).status_code

    assert submit(visitor, f"{one}/login", f"{other}/login", name=NAME, password=PASSWORD) == 303
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(status, addresses * 8)) == {200}

    cookies = visitor.cookies.copy()
    assert submit(visitor, f"{other}/upload", f"{one}/logout") == 303
    visitor.cookies = cookies
    assert 200 not in {status(one), status(other)}

    guesses = [submit(visitor, f"{at}/login", f"{at}/login", name=NAME, password="wrong") for at in addresses * 4]
    assert guesses == [200] * 5 + [429] * 3


def test_without_redis_signing_in_works_and_guessing_is_still_limited(make_app, administrator, tmp_path):
    app = make_app(broker_url=f"redis+socket://{tmp_path}/absent")
    assert app.test_client().sign_in().status_code == 303
    stranger = app.test_client()
    assert [stranger.sign_in(password="wrong").status_code for _ in range(6)] == [200] * 5 + [429]


def test_redis_holds_no_name_and_wiping_it_lifts_no_limit(stranger, settings):
    assert {stranger.sign_in(name="quillmere").status_code for _ in range(5)} == {200}
    with kombu.Connection(settings.broker_url) as broker:
        keys = b" ".join(broker.default_channel.client.keys())
        broker.default_channel.client.flushall()
    assert (b"guesses" in keys, b"quillmere" in keys, b"127.0.0.1" in keys) == (True, False, False)
    assert stranger.sign_in(name="quillmere").status_code == 429

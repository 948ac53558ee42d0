"""Accounts and the one-time link."""

import datetime
from concurrent.futures import ThreadPoolExecutor

from stampwise.store import users

PASSWORD = "a long enough password"


def test_the_link_makes_one_administrator_even_when_used_twice_at_once(store):
    tokens = [users.issue_setup_token(store) for _ in range(2)]
    assert users.create_administrator(store, "guess", "ada", PASSWORD) is None
    with ThreadPoolExecutor(2) as pool:
        made = list(pool.map(lambda token: users.create_administrator(store, token, token, PASSWORD), tokens))
    assert [user.role for user in made if user] == ["administrator"]
    assert not any(users.is_setup_token(store, token) for token in tokens)
    assert users.issue_setup_token(store) is None


def test_an_old_link_is_refused(store, monkeypatch):
    monkeypatch.setattr(users, "LINK_LIFETIME", datetime.timedelta(0))
    assert users.create_administrator(store, users.issue_setup_token(store), "ada", PASSWORD) is None
    assert not users.any_user(store)


def test_logging_in_and_out(store):
    ada = users.create_administrator(store, users.issue_setup_token(store), "Ada", PASSWORD)
    assert users.authenticate(store, "ada", PASSWORD) == ada == users.load_user(store, ada.login_id)
    for name, password in [("Ada", "wrong"), ("nobody", PASSWORD), ("Ada\0", PASSWORD)]:
        assert users.authenticate(store, name, password) is None
    users.end_sessions(store, ada)
    assert users.load_user(store, ada.login_id) is None


def test_all_processes_get_one_secret_key(store):
    with ThreadPoolExecutor(3) as pool:
        (key,) = set(pool.map(users.secret_key, [store] * 3))
    assert len(key) == 64

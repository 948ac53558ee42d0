"""The first start, the login, cookies and headers."""

from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
import sqlalchemy
from browsing import NAME, PASSWORD
from stampwise.web.access import public

from stampwise.store import users


def is_signed_in(client):
    return client.get("/").status_code == 200


def test_health_needs_no_login_and_sets_no_cookie(stranger):
    response = stranger.get("/healthz")
    assert (response.status_code, response.headers.get("Set-Cookie")) == (200, None)


def test_the_one_time_link_creates_the_administrator_once(store, stranger, app):
    assert "There is no account yet" in stranger.words("/login")
    link = f"/setup/{users.issue_setup_token(store)}"
    assert stranger.get("/setup/guessed").status_code == 410
    assert stranger.submit(link, name=NAME, password=PASSWORD, repeated=PASSWORD).location == "/"
    assert is_signed_in(stranger)

    second = app.test_client()
    assert second.submit(link, name="Second", password=PASSWORD, repeated=PASSWORD).status_code == 410
    assert "There is no account yet" not in second.words("/login")


@pytest.mark.parametrize(
    ("name", "password", "repeated", "complaint"),
    [
        (NAME, "short", "short", "between 12 and"),
        (NAME, PASSWORD, PASSWORD + "!", "passwords differ"),
        (" ", PASSWORD, PASSWORD, "required"),
        ("a\0b", PASSWORD, PASSWORD, "visible characters"),
    ],
)
def test_a_refused_form_leaves_the_link_usable(store, stranger, name, password, repeated, complaint):
    link = f"/setup/{users.issue_setup_token(store)}"
    response = stranger.submit(link, name=name, password=password, repeated=repeated)
    assert complaint in response.text
    assert PASSWORD not in response.text
    assert stranger.get(link).status_code == 200


def test_signing_in_leads_back_to_the_page_that_was_wanted(stranger, administrator):
    login = stranger.get("/?state=flagged").location
    assert stranger.sign_in(login).location == "/?state=flagged"


def test_signing_in_never_leads_to_another_site(stranger, administrator):
    for target in ["https://evil.example/", "//evil.example", "/%5Cevil.example", "/%09/evil.example", "javascript:0"]:
        assert stranger.sign_in(f"/login?next={target}").location == "/"


def test_guessing_is_stopped_even_if_the_next_guess_is_right(app, stranger, administrator):
    for name in [NAME, NAME.upper(), NAME.lower(), f" {NAME}", NAME]:
        assert "password is wrong" in stranger.sign_in(name=name, password="wrong").text
    assert stranger.sign_in().status_code == 429
    assert not is_signed_in(stranger)

    elsewhere = app.test_client()
    elsewhere.environ_base["REMOTE_ADDR"] = "192.0.2.7"
    assert elsewhere.sign_in().status_code == 303


def test_signing_out_makes_a_copied_cookie_worthless(app, auditor):
    thief = app.test_client()
    thief.set_cookie("stampwise", auditor.get_cookie("stampwise").value)
    assert is_signed_in(thief)
    auditor.submit("/logout")
    assert not is_signed_in(auditor)
    assert not is_signed_in(thief)


def test_a_session_outlives_a_restart(make_app, auditor):
    later = make_app().test_client()
    later.set_cookie("stampwise", auditor.get_cookie("stampwise").value)
    assert is_signed_in(later)


def test_cookies_and_headers_are_strict(make_app, stranger):
    response = stranger.get("/login")
    assert {"HttpOnly", "SameSite=Lax"} <= set(response.headers["Set-Cookie"].split("; "))
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in response.headers["Content-Security-Policy"]

    secure = make_app(https=True).test_client().get("/login", base_url="https://localhost")
    assert "Secure" in secure.headers["Set-Cookie"].split("; ")
    assert "Strict-Transport-Security" in secure.headers


def test_only_trusted_hosts_are_answered(make_app, stranger):
    host = {"Host": "audit.example"}
    refused = stranger.get("/login", headers=host)
    assert (refused.status_code, "STAMPWISE_TRUSTED_HOSTS" in refused.text) == (400, True)
    assert make_app(trusted_hosts=("audit.example",)).test_client().get("/login", headers=host).status_code == 200


def test_a_lost_database_gives_a_page_that_says_so(app, auditor, store):
    elsewhere = sqlalchemy.create_engine(store.engine.url.set(database="postgres"), poolclass=sqlalchemy.NullPool)
    with elsewhere.begin() as connection:
        connection.exec_driver_sql(f"alter database {store.engine.url.database} allow_connections false")
    app.extensions["store"].close()
    for url in ["/", "/healthz"]:
        response = auditor.get(url)
        assert (response.status_code, "database does not answer" in response.text) == (503, True)


def test_an_unexpected_error_is_logged_without_its_message(app, auditor, caplog):
    app.view_functions["cases.queue"] = public(lambda: int("quillmere".upper()))
    response = auditor.get("/")
    assert response.status_code == 500
    assert "ValueError" in caplog.text
    assert "QUILLMERE" not in caplog.text + response.text


def test_behind_a_trusted_proxy_one_visitors_guesses_lock_out_no_other(operator, stranger):
    operator.settings["STAMPWISE_TRUSTED_PROXY"] = "127.0.0.1"
    form = urlencode({"csrf_token": stranger.csrf_token(), "name": NAME, "password": "wrong"})
    headers = {"Cookie": f"stampwise={stranger.get_cookie('stampwise').value}"}
    headers["Content-Type"] = "application/x-www-form-urlencoded"
    answers = []
    with operator.start("serve", "--port", "0", "--only", "web") as serve:
        port = int(serve.said(r"http://127.0.0.1:(\d+)/")[1])
        for visitor in [*["192.0.2.1"] * 6, "192.0.2.2"]:
            with closing(HTTPConnection("127.0.0.1", port)) as connection:
                connection.request("POST", "/login", form, headers | {"X-Forwarded-For": visitor})
                answers.append(connection.getresponse().status)
    assert answers[-3:] == [200, 429, 200]

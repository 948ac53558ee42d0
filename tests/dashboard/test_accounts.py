"""Inviting, roles, passwords and API tokens, as an administrator and their colleagues use them."""

import datetime
import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from browsing import NAME, PASSWORD
from sqlalchemy import select
from stampwise.web.access import actor, requires

from stampwise.store import accounts, tables, tokens, users

NEW = "a newer, longer password"


@pytest.fixture
def app(app):
    app.add_url_rule("/api/whoami", "whoami", requires("auditor")(lambda: actor().name))
    return app


def shown_once(response):
    return html.unescape(re.search(r'class="secret">\s*<input value="([^"]+)"', response.text)[1])


def is_signed_in(client):
    return client.get("/account").status_code == 200


def use(app, token):
    return app.test_client().get("/api/whoami", headers={"Authorization": f"Bearer {token}"})


def test_an_invited_colleague_chooses_a_password_and_has_the_role(app, signed_in, stranger):
    boss = signed_in("administrator")
    link = shown_once(boss.submit("/accounts", name=" Zoe\u0308  Desk ", role="uploader"))
    assert "Zoë Desk Uploader Link not used yet" in boss.words("/accounts")
    assert "password is wrong" in stranger.sign_in(name="Zoë Desk", password="anything").text
    assert stranger.get(link.replace("/welcome/", "/setup/")).status_code == 410

    assert "passwords differ" in stranger.submit(link, password=NEW, repeated=PASSWORD).text
    assert stranger.submit(link, password="crème brûlée!", repeated="crème brûlée!").location == "/upload"
    assert re.findall(r">(\w+)</a>", stranger.get("/upload").text.split("nav")[1]) == ["Batches", "Upload"]
    assert stranger.get("/start").location == "/upload"
    assert app.test_client().get(link).status_code == 410
    assert app.test_client().sign_in(name="zoë desk", password="cre\u0300me bru\u0302le\u0301e!").status_code == 303
    assert "Zoë Desk Uploader Active" in boss.words("/accounts")


@pytest.mark.parametrize(
    ("name", "role", "complaint"),
    [("BOSS", "auditor", "an account with this name"), ("a\0", "auditor", "visible"), ("Al", "king", "valid choice")],
)
def test_a_wrong_invitation_makes_no_account(signed_in, store, name, role, complaint):
    assert complaint in signed_in("administrator", "Boss").submit("/accounts", name=name, role=role).text
    assert len(accounts.list_accounts(store)) == 1


def test_an_expired_link_is_replaced_by_a_new_one(signed_in, stranger, monkeypatch):
    boss = signed_in("administrator")
    with monkeypatch.context() as patch:
        patch.setattr(users, "LINK_LIFETIME", datetime.timedelta(0))
        links = [shown_once(boss.submit("/accounts", name="Late", role="auditor"))]
    assert "Link expired" in boss.words("/accounts/2")
    assert stranger.get(links[0]).status_code == 410
    links += [shown_once(boss.submit("/accounts/2/reset")) for _ in range(2)]
    assert [stranger.get(link).status_code for link in links] == [410, 410, 200]


def test_a_new_role_holds_at_once_for_sessions_and_tokens(app, signed_in, store):
    boss, colleague = signed_in("administrator"), signed_in("auditor")
    token = tokens.create_token(store, colleague.user, "script")
    assert (colleague.get("/").status_code, use(app, token).status_code) == (200, 200)
    assert boss.submit(f"/accounts/{colleague.user.id}/role", role="king").status_code == 400
    boss.submit(f"/accounts/{colleague.user.id}/role", role="uploader")
    assert (colleague.get("/").status_code, use(app, token).status_code) == (403, 403)


@pytest.mark.parametrize("action", ["disable", "reset"])
def test_disabling_and_resetting_end_every_way_in(app, signed_in, auditor, administrator, store, action):
    token, boss = tokens.create_token(store, administrator, "script"), signed_in("administrator")
    boss.submit(f"/accounts/{administrator.id}/{action}")
    assert not is_signed_in(auditor)
    assert "password is wrong" in auditor.sign_in().text

    link = shown_once(boss.submit(f"/accounts/{administrator.id}/reset"))
    auditor.submit(link, password=NEW, repeated=NEW)
    assert is_signed_in(auditor)
    assert use(app, token).status_code == 401


def test_disabling_ends_an_open_invitation(signed_in, stranger):
    boss = signed_in("administrator")
    link = shown_once(boss.submit("/accounts", name="Mistake", role="administrator"))
    boss.submit("/accounts/2/disable")
    assert stranger.get(link).status_code == 410


def test_an_administrator_always_remains(signed_in, account, store):
    boss = signed_in("administrator")
    for action in ["role", "disable", "reset"]:
        assert boss.submit(f"/accounts/{boss.user.id}/{action}", role="uploader").status_code == 409
    rivals = [boss.user, account("administrator", "Rival")]
    with ThreadPoolExecutor(2) as pool:
        tries = [pool.submit(accounts.disable, store, one.id, by=other) for one, other in (rivals, rivals[::-1])]
    assert {type(each.exception()) for each in tries} == {type(None), accounts.AccountError}
    assert [each.standing for each in accounts.list_accounts(store)].count("disabled") == 1


def test_changing_a_password_needs_the_old_one_and_signs_out_other_browsers(app, auditor):
    other = app.test_client()
    other.set_cookie("stampwise", auditor.get_cookie("stampwise").value)
    assert "not your password" in auditor.submit("/account/password", current="no", password=NEW, repeated=NEW).text
    assert is_signed_in(other)
    auditor.submit("/account/password", current=PASSWORD, password=NEW, repeated=NEW)
    assert "Your password is changed" in auditor.words("/account")
    assert not is_signed_in(other)
    assert [other.sign_in(password=each).status_code for each in (PASSWORD, NEW)] == [200, 303]


def test_a_token_is_shown_once_stored_hashed_and_revoked_by_its_owner(app, signed_in, store):
    owner = signed_in("auditor", "Owner")
    token = shown_once(owner.submit("/account/tokens", name="Nightly export"))
    assert token not in owner.get("/account").text
    with store.snapshot() as session:
        assert token.removeprefix(tokens.PREFIX) not in str(session.execute(select(tables.ApiToken.__table__)).all())

    assert "Never" in owner.words("/account")
    answer = use(app, token)
    assert (answer.text, answer.headers.get("Set-Cookie")) == ("Owner", None)
    assert "Never" not in owner.words("/account")

    assert signed_in("auditor").submit("/account/tokens/1/revoke").status_code == 404
    owner.submit("/account/tokens/1/revoke")
    refusal = use(app, token)
    assert (refusal.status_code, refusal.headers["WWW-Authenticate"].strip()) == (401, "Bearer")


def test_a_command_lets_a_locked_out_administrator_back_in(operator, administrator, stranger):
    assert operator.run("account", "list").stdout == f"{NAME}\tadministrator\tactive\n"
    unknown = operator.run("account", "reset", "nobody")
    assert (unknown.returncode, "no such account" in unknown.stderr) == (2, True)
    address, _, token = operator.run("account", "reset", NAME.lower()).stdout.strip().rpartition("/")
    assert address == "http://127.0.0.1:8000/welcome"
    stranger.submit(f"/welcome/{token}", password=NEW, repeated=NEW)
    assert stranger.get("/accounts").status_code == 200

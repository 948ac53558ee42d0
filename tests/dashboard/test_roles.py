"""Walking the URL map: every route, with every method, is tried by a stranger and by each role."""

import pytest
from flask import request
from stampwise.web.access import admission_of, requires
from werkzeug.routing import AnyConverter

from stampwise.geometry import Box
from stampwise.store.users import ROLES

# Opening a route to strangers or uploaders, who may see no holder, takes a line here as well as its decorator.
PUBLIC = {"static", "health", "accounts.login", "accounts.setup", "accounts.welcome"}
FOR_UPLOADERS = {"accounts", "profile", "uploads", "batches", "metrics"}
FOR_UPLOADERS |= {"api.submit", "api.list_batches", "api.get_batch", "api.get_openapi"}
FOR_ADMINISTRATORS = {"people", "trail", "erasure"}
REACHED = 299


def example(converter):
    if isinstance(converter, AnyConverter):
        return min(converter.items)
    return Box(1, 1, 7, 3) if type(converter).__name__ == "BoxConverter" else 1


def every_route(app):
    for rule in app.url_map.iter_rules():
        _, url = rule.build({name: example(converter) for name, converter in rule._converters.items()})
        for method in rule.methods - {"OPTIONS"}:
            yield rule.endpoint, method, url


def without_a_role(app):
    return {rule.rule for rule in app.url_map.iter_rules() if not admission_of(app.view_functions[rule.endpoint])}


@pytest.fixture
def app(app):
    """A request that passes the guard gets REACHED in place of its view, so no route needs rows to be tried."""
    app.before_request(lambda: None if request.endpoint == "accounts.login" else ("", REACHED))
    return app


@pytest.fixture
def private(app):
    routes = [route for route in every_route(app) if route[0] not in PUBLIC]
    return [(admission_of(app.view_functions[endpoint]), method, url) for endpoint, method, url in routes]


def test_every_route_names_its_role(app):
    assert without_a_role(app) == set(), "mark each view with @requires(role) or @public"
    roles = {endpoint: admission_of(view).role for endpoint, view in app.view_functions.items()}
    assert {endpoint for endpoint, role in roles.items() if role is None} == PUBLIC
    for endpoint, role in roles.items():
        area = endpoint.partition(".")[0]
        assert role != "uploader" or FOR_UPLOADERS & {area, endpoint}, endpoint
        assert role == "administrator" or area not in FOR_ADMINISTRATORS, endpoint


def test_a_route_without_a_role_is_found_and_answers_nobody(app, signed_in):
    app.add_url_rule("/forgotten", "forgotten", lambda: "secret")
    app.add_url_rule("/marked", "marked", requires("administrator")(lambda: "secret"))
    assert without_a_role(app) == {"/forgotten"}
    administrator = signed_in("administrator")
    assert [administrator.get(url).status_code for url in ("/forgotten", "/marked")] == [403, REACHED]


def test_a_stranger_reaches_no_private_route(stranger, private):
    for headers in [{"X-CSRFToken": stranger.csrf_token()}, {"Authorization": "Bearer stampwise_guessed"}]:
        for _, method, url in private:
            response = stranger.open(url, method=method, headers=headers)
            to_login = method == "GET" and response.status_code == 302 and response.location.startswith("/login")
            assert to_login or response.status_code == 401, (method, url)


@pytest.mark.parametrize("role", ROLES)
def test_a_session_reaches_what_its_role_allows_and_nothing_else(signed_in, private, role):
    client = signed_in(role)
    headers = {"X-CSRFToken": client.csrf_token()}
    for admission, method, url in private:
        response = client.open(url, method=method, headers=headers)
        allowed = ROLES.index(role) >= ROLES.index(admission.role)
        assert response.status_code == (REACHED if allowed else 403), (method, url)
        assert response.headers["Cache-Control"] == "no-store", url


@pytest.mark.parametrize("role", ROLES)
def test_a_token_reaches_only_the_api_and_only_in_its_role(stranger, bearer, private, role):
    headers = bearer(role)
    for admission, method, url in private:
        status = stranger.open(url, method=method, headers=headers).status_code
        if url.startswith("/api/") or admission.tokens:
            assert status == (REACHED if ROLES.index(role) >= ROLES.index(admission.role) else 403), (method, url)
        else:
            assert status in (302, 401), (method, url)


def test_every_route_that_writes_needs_the_csrf_token(app, signed_in):
    client = signed_in("administrator")
    writing = [(method, url) for _, method, url in every_route(app) if method not in ("GET", "HEAD")]
    assert writing
    for method, url in writing:
        response = client.open(url, method=method)
        assert (response.status_code, "The form has expired" in response.text) == (400, True), url

"""A running dashboard, and a signed-in client of it."""

import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import requests

from stampwise.store import Store, users

from .sites import STAMPWISE, until

_NAME, _PASSWORD = "Auditor", "only for the benchmark"


def create_account(store: Store) -> int | None:
    """Its id, or None if it exists already."""
    token = users.issue_setup_token(store)
    user = users.create_administrator(store, token, _NAME, _PASSWORD) if token else None
    return user.id if user else None


@contextmanager
def serving(environment: Mapping[str, str], *options: str) -> Iterator[tuple[int, str]]:
    """The process id of `stampwise serve`, and its address."""

    def address() -> re.Match[str] | None:
        said = Path(log.name).read_text()
        if serve.poll() is not None:
            raise click.ClickException(f"The dashboard did not start:\n{said}")
        return re.search(r"is at (\S+)/\n", said)

    with (
        tempfile.NamedTemporaryFile() as log,  # a pipe that nobody reads would fill in a long run, and stall it
        subprocess.Popen([STAMPWISE, "serve", "--port", "0", *options], env=environment, stderr=log) as serve,
    ):
        try:
            yield serve.pid, until(address)[1]
        finally:
            serve.terminate()


class Visitor:
    def __init__(self, address: str) -> None:
        self._address, self._session = address, requests.Session()
        self._session.trust_env = False
        self.post("/login", data={"name": _NAME, "password": _PASSWORD, "csrf_token": self._form_token("/login")})
        self._session.headers["X-CSRFToken"] = self._form_token("/")

    def get(self, path: str, **query: Any) -> requests.Response:
        return _checked(self._session.get(self._address + path, params=query, allow_redirects=False))

    def post(self, path: str, **body: Any) -> requests.Response:
        return _checked(self._session.post(self._address + path, **body, allow_redirects=False))

    def _form_token(self, path: str) -> str:
        return str(re.findall(r'name="csrf_token"[^>]* value="([^"]+)"', self.get(path).text)[0])


def _checked(response: requests.Response) -> requests.Response:
    response.raise_for_status()
    if "/login" in response.headers.get("Location", ""):
        raise click.ClickException("The auditor is not signed in.")
    return response

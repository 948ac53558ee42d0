"""A test client that fills in forms as a browser does, and a little reading of the pages it gets."""

import html
import io
import re

from axe_playwright_python.sync_playwright import Axe
from flask.testing import FlaskClient

NAME, PASSWORD = "Auditor", "correct horse battery"


def violations(page):
    return [violation["id"] for violation in Axe().run(page).response["violations"]]


class Client(FlaskClient):
    def csrf_token(self, page="/login"):
        return re.search(r'name="csrf_token"[^>]* value="([^"]+)"', self.get(page).text)[1]

    def submit(self, url, **fields):
        return self.post(url, data={"csrf_token": self.csrf_token(), **fields})

    def sign_in(self, url="/login", name=NAME, password=PASSWORD):
        return self.submit(url, name=name, password=password)

    def upload(self, files):
        """Send `{name: bytes}` as the upload page's script does."""
        return self.post(
            "/upload",
            data={"files": [(io.BytesIO(content), name) for name, content in files.items()]},
            headers={"X-CSRFToken": self.csrf_token(), "Accept": "text/plain"},
        )

    def words(self, url):
        """What the page's main part says, without its markup."""
        response = self.get(url)
        assert response.status_code == 200
        main = re.sub("</?time>", "", response.text.partition("<main")[2].partition(">")[2])
        return " ".join(html.unescape(re.sub("<[^>]+>", " ", main)).split())

    def links(self, url, pattern):
        return [html.unescape(link) for link in re.findall(f'href="({pattern})"', self.get(url).text)]

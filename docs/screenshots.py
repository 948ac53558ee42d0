"""Audit `examples/` in a scratch home, and photograph the dashboard for the README and the auditors' guide.

    .venv/bin/python docs/screenshots.py

It needs the `test` dependency group, and Chromium on PATH or from `playwright install chromium`.
"""

import io
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
PICTURES = ROOT / "docs/images"
STAMPWISE = Path(sys.executable).with_name("stampwise")
MAX_BYTES = 500_000
SCANS_LOAD_MS = 3000


@contextmanager
def serving(environment: dict[str, str]) -> Iterator[str]:
    """Run `stampwise serve`, and yield its one-time link."""
    command = [str(STAMPWISE), "serve", "--only", "web", "--port", "0"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr or ():
                if link := re.search(r"http://\S+/setup/\S+", line):
                    yield link[0]
                    return
            sys.exit("stampwise serve ended without printing its link.")
        finally:
            server.terminate()
            server.communicate()


def overstay_case(environment: dict[str, str]) -> int:
    subprocess.run([STAMPWISE, "audit", "examples"], cwd=ROOT, env=environment, check=True)
    for line in subprocess.check_output([STAMPWISE, "export"], env=environment).splitlines():
        case = json.loads(line)
        if any(finding["code"] == "overstay" for finding in case["findings"]):
            return int(case["id"])
    sys.exit("No example has an overstay.")


def photograph(link: str, case_id: int) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 640}, device_scale_factor=1.5)
        page.goto(link)
        page.get_by_label("Name").fill("auditor")
        password = secrets.token_urlsafe()
        for field in page.get_by_label("Password").all():
            field.fill(password)
        page.get_by_role("button", name="Create account").click()
        case = page.locator(f'a[href="/cases/{case_id}"]')
        case.wait_for()
        save(page, "queue")

        page.set_viewport_size({"width": 1280, "height": 1190})
        case.click()
        page.get_by_label("Only evidence").check()
        save(page, "case")

        page.set_viewport_size({"width": 1280, "height": 680})
        for key in "ffe":
            page.keyboard.press(key)
        page.get_by_role("dialog").wait_for()
        save(page, "correcting")


def save(page: Page, name: str) -> None:
    """Scans compress badly, so the picture gets a palette."""
    page.mouse.move(0, 0)
    page.wait_for_timeout(SCANS_LOAD_MS)
    picture, path = Image.open(io.BytesIO(page.screenshot())).convert("RGB"), PICTURES / f"{name}.png"
    picture.quantize(kmeans=4).save(path, optimize=True)
    if (size := path.stat().st_size) > MAX_BYTES:
        sys.exit(f"{path} has {size:,} bytes; it should stay under {MAX_BYTES:,}.")
    print(path)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        inherited = {name: value for name, value in os.environ.items() if not name.upper().startswith("STAMPWISE_")}
        environment = inherited | {"STAMPWISE_HOME": home}
        with serving(environment) as link:
            photograph(link, overstay_case(environment))


if __name__ == "__main__":
    main()

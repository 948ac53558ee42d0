"""Audit `examples/` in a scratch home, and photograph the overstay case for the README.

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
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
PICTURE = ROOT / "docs/images/case.png"
STAMPWISE = Path(sys.executable).with_name("stampwise")
MAX_BYTES = 500_000


@contextmanager
def serving(environment: dict[str, str]) -> Iterator[str]:
    """Run `stampwise serve`, and yield its one-time link."""
    command = [str(STAMPWISE), "serve", "--port", "0"]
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


def photograph(link: str, case_id: int) -> Image.Image:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 750}, device_scale_factor=1.5)
        page.goto(link)
        page.get_by_label("Name").fill("auditor")
        password = secrets.token_urlsafe()
        for field in page.get_by_label("Password").all():
            field.fill(password)
        page.get_by_role("button", name="Create account").click()
        page.locator(f'a[href="/cases/{case_id}"]').click()
        page.get_by_label("Only evidence").check()
        page.mouse.move(0, 0)
        page.wait_for_load_state("networkidle")
        return Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")


def save(picture: Image.Image) -> None:
    """Scans compress badly, so the picture gets a palette."""
    PICTURE.parent.mkdir(exist_ok=True)
    picture.quantize(kmeans=4).save(PICTURE, optimize=True)
    if (size := PICTURE.stat().st_size) > MAX_BYTES:
        sys.exit(f"{PICTURE} has {size:,} bytes; it should stay under {MAX_BYTES:,}.")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        inherited = {name: value for name, value in os.environ.items() if not name.upper().startswith("STAMPWISE_")}
        environment = inherited | {"STAMPWISE_HOME": home}
        with serving(environment) as link:
            save(photograph(link, overstay_case(environment)))
    print(PICTURE)


if __name__ == "__main__":
    main()

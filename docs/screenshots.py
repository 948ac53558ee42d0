"""Audit `examples/` in a scratch home, and photograph the dashboard for the README and the auditors' guide.

    .venv/bin/python -m docs.screenshots [FOLDER]

It needs the `test` dependency group, and Chromium on PATH or from `playwright install chromium`.
"""

import io
import json
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.sites import ROOT, STAMPWISE, scratch_site
from benchmarks.visiting import serving
from stampwise.store.users import issue_setup_token

PICTURES = ROOT / "docs/images"
MAX_BYTES = 500_000
SCANS_LOAD_MS = 3000


def overstay_case(environment: dict[str, str]) -> int:
    subprocess.run([STAMPWISE, "audit", "examples"], cwd=ROOT, env=environment, check=True)
    for line in subprocess.check_output([STAMPWISE, "export"], env=environment).splitlines():
        case = json.loads(line)
        if any(finding["code"] == "overstay" for finding in case["findings"]):
            return int(case["id"])
    sys.exit("No example has an overstay.")


def photograph(link: str, case_id: int, folder: Path) -> None:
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
        save(page, folder / "queue.png")

        page.set_viewport_size({"width": 1280, "height": 1190})
        case.click()
        page.get_by_label("Only evidence").check()
        save(page, folder / "case.png")

        page.set_viewport_size({"width": 1280, "height": 680})
        for key in "ffe":
            page.keyboard.press(key)
        page.get_by_role("dialog").wait_for()
        save(page, folder / "correcting.png")


def save(page: Page, path: Path) -> None:
    """Scans compress badly, so the picture gets a palette."""
    page.mouse.move(0, 0)
    page.wait_for_timeout(SCANS_LOAD_MS)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(kmeans=4).save(path, optimize=True)
    if (size := path.stat().st_size) > MAX_BYTES:
        sys.exit(f"{path} has {size:,} bytes; it should stay under {MAX_BYTES:,}.")
    print(path)


def main(folder: Path) -> None:
    with scratch_site(workers=1) as site, serving(site.environment) as (_, address):
        case_id = overstay_case(site.environment)
        photograph(f"{address}/setup/{issue_setup_token(site.store)}", case_id, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else PICTURES)

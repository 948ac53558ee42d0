"""`stampwise calibrate`, on stamps that an auditor confirmed."""

import re
from dataclasses import replace
from pathlib import Path

from archive import Archive
from forgeries import Passports, Scan

import stampwise
from stampwise.authenticity import InkCheck
from stampwise.corrections import EditedStamp
from stampwise.pages import decode_page
from stampwise.store import users
from stampwise.store.calibration import adopt, site_check
from stampwise.store.corrections import correct

PAGE = Path(__file__).parents[1] / "examples/clean/page-2.jpg"
COPIES = 5


def test_a_fitted_check_replaces_a_worse_one_until_it_is_reset(operator, store, tmp_path, monkeypatch):
    image, stamps = decode_page(PAGE), stampwise.inspect(PAGE, "stamps")[0].stamps
    # Each a little darker, since equal files are one page.
    pages = [Scan(image - image.clip(0, step), stamps) for step in range(COPIES)]
    archive = Archive(store, tmp_path / "scans")
    Passports(archive, monkeypatch).send("anna", *pages)
    user = users.create_administrator(store, users.issue_setup_token(store), "Ada", "correct horse battery")
    for page in range(1, COPIES + 1):
        for stamp in stamps:
            confirmation = EditedStamp(page, stamp.box, {"authenticity": "ink"})
            correct(store, 1, confirmation, version=archive.cases()[0]["version"], user_id=user.id)
    shipped = InkCheck.shipped()
    adopt(store, credulous := replace(shipped, bias=shipped.bias - 1000))

    said = operator.run("calibrate").stdout
    assert f"on {COPIES * len(stamps)} inked stamps" in said
    assert re.search(r"Copies called ink +100.0% ", said)
    assert "The fitted check is now in use" in said
    assert site_check(store) not in (shipped, credulous)

    assert "The shipped check is in use" in operator.run("calibrate", "--reset").stdout
    assert site_check(store) == shipped

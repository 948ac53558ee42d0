"""Periods that an auditor takes out of the count."""

import pytest
from archive import Archive

from stampwise.store import connect

OVERSTAY = ["BORIS", "in 2019-01-10", "out 2019-05-20"]
PERMIT = {"first": "2019-03-01", "last": "2020-02-29", "reason": "Residence permit <b>F-1</b>"}
FORM = "/cases/1/exemptions"


@pytest.fixture(autouse=True)
def _flagged_case(archive):
    archive.audit("boris", OVERSTAY)


def states(archive):
    return [case["state"] for case in archive.cases()]


def test_the_verdict_follows_at_once_and_a_second_click_changes_nothing(auditor, archive):
    assert [auditor.submit(FORM, **PERMIT).status_code for _ in range(2)] == [303, 303]
    assert (states(archive), archive.cases()[0]["exemptions"]) == (["clear"], [PERMIT])
    assert "2019-03-01 to 2020-02-29 Residence permit <b>F-1</b>" in auditor.words("/cases/1")

    assert [auditor.submit(f"{FORM}/1/remove").status_code for _ in range(2)] == [303, 303]
    assert (states(archive), archive.cases()[0]["exemptions"]) == (["flagged"], [])


def test_an_exemption_outlives_new_pages_and_a_new_assessment(auditor, archive):
    auditor.submit(FORM, **PERMIT | {"last": ""})
    archive.audit("boris", [*OVERSTAY, "in 2021-01-01", "out 2021-12-01"])
    (case,) = archive.cases()
    assert (case["state"], len(case["trips"])) == ("clear", 2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"last": "2019-02-28"}, "before the first day"),
        ({"first": "0019-03-01"}, "year in full"),
        ({"first": "2019-02-30"}, "Not a valid date"),
        ({"last": "soon"}, "Not a valid date"),
        ({"reason": " "}, "required"),
        ({"reason": "a\0b"}, "visible characters"),
    ],
)
def test_a_wrong_form_says_why_and_stores_nothing(auditor, archive, change, message):
    response = auditor.submit(FORM, **PERMIT | change)
    assert (response.status_code, message in response.text, states(archive)) == (200, True, ["flagged"])


def test_an_exemption_belongs_to_its_case_alone(auditor, archive):
    archive.audit("cleo", ["CLEO", *OVERSTAY[1:]])
    auditor.submit(FORM, **PERMIT)
    auditor.submit("/cases/2/exemptions/1/remove")
    assert states(archive) == ["clear", "flagged"]
    assert auditor.submit("/cases/9/exemptions", **PERMIT).status_code == 404


def test_a_case_keeps_its_home_and_one_being_read_waits_for_its_pages(auditor, archive, store):
    with connect(store.settings.model_copy(update={"home_country": "GBR"})) as british:
        Archive(british, archive.root).audit("cleo", ["CLEO", *OVERSTAY[1:]])
    archive.send(archive.folder("dora", ["DORA"]))
    for case_id in (2, 3):
        auditor.submit(f"/cases/{case_id}/exemptions", **PERMIT | {"first": "2020-01-01"})
    assert states(archive) == ["flagged", "clear", "processing"]

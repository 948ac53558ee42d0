"""A stamp's evidence, and registering it as a reference."""

import html
import io
import re
from dataclasses import replace

import PIL.Image
import pytest
from forgeries import Passports, Scan, die, impression, scan

EVIDENCE = r'[^"]+/evidence'


@pytest.fixture
def passports(archive, monkeypatch):
    return Passports(archive, monkeypatch)


@pytest.fixture
def admin(signed_in):
    return signed_in("administrator")


@pytest.fixture
def registering(passports, admin):
    """The address that makes a reference of case 1's stamp."""
    passports.send("true", scan(1, impression(1)))
    return admin.links(admin.links("/cases/1", EVIDENCE)[0], r'[^"]+/reference')[0]


def pictures(client, url):
    """The sizes of a page's pictures of stamps, all of which must load."""
    sources = re.findall(r'<img[^>]* src="([^"]+\.jpg)"', client.get(url).text)
    return [PIL.Image.open(io.BytesIO(client.get(html.unescape(source)).data)).size for source in sources]


def test_a_verdict_shows_its_reason_and_an_enlargement(passports, signed_in):
    page, auditor = scan(1, impression(1)), signed_in("auditor")
    copy = replace(page.stamps[0], authenticity="copy", authenticity_reason="It has a printer's <dots>.")
    passports.send("anna", Scan(page.image, (copy,)))
    (link,) = set(auditor.links("/cases/1", EVIDENCE))
    words = auditor.words(link)
    assert "Ink or copy Copy It has a printer's <dots>." in words
    assert "Make it a reference" not in words
    assert [width > 650 for width, _ in pictures(auditor, link)] == [True, True]
    for wrong in ("/cases/2/", "/cases/1/pages/9/"):
        assert auditor.get(wrong + link[len(wrong) :]).status_code == 404
    for missing in ("differences.jpg", "clones/0.jpg"):
        assert auditor.get(link.replace("evidence", missing)).status_code == 404


def test_a_clone_is_shown_beside_its_twin(passports, admin):
    passports.send("anna", "ANNA", scan(1, impression(1)))
    passports.send("bert", "BERT", scan(2, impression(1), turn=1.0))
    link = admin.links("/cases/1", EVIDENCE)[0]
    assert "It agrees with a stamp in case 2" in admin.words(link)
    width, height = pictures(admin, link)[-1]
    assert width > 2 * height
    assert "Beside its clone In case 2" in admin.words("/cases/1")


def test_each_finding_shows_its_own_clone(passports, admin):
    passports.send("anna", "ANNA", scan(1, impression(1)))
    passports.send("bert", "BERT", scan(2, impression(1), turn=1.0), scan(3, impression(1), turn=0.3))
    for case, count in ((1, 2), (2, 3)):
        sources = re.findall(r'src="([^"]+/clones/[^"]+)"', admin.get(f"/cases/{case}").text)
        shown = [admin.get(source) for source in sources]
        assert [each.status_code for each in shown] == [200] * count
        assert len({each.data for each in shown}) == count


def test_a_reference_reaches_stored_and_later_cases_until_it_is_removed(passports, archive, admin, registering):
    passports.send("too large", scan(2, impression(2), size=1.05))
    passports.send("honest", scan(3, impression(3, die("02 07 2020")), turn=0.4))
    assert "1 of 2 stamps tried would differ" in admin.words(registering)
    assert pictures(admin, registering)
    assert [admin.submit(registering).location for _ in range(2)] == ["/references"] * 2
    passports.send("redrawn", scan(4, impression(4, die(strays=7))))

    true, large, honest, redrawn = passports.findings("differs-from-reference")
    assert true == honest == []
    assert "larger, and up to 3% is allowed" in large[0]["message"]
    assert "from their places" in redrawn[0]["message"]
    assert "THA entry Reference 1 · size and shape 2 2 0" in admin.words("/references")
    assert "Reference Differs" in admin.words(link := admin.links("/cases/4", EVIDENCE)[0])
    assert len(pictures(admin, link)) == 4

    assert [admin.submit("/references/1/remove").status_code for _ in range(2)] == [303, 404]
    archive.settle()
    assert passports.findings("differs-from-reference") == [[]] * 4


def test_a_reference_leaves_other_countries_and_unconfirmed_scales_alone(passports, admin, registering):
    admin.submit(registering)
    page = scan(2, impression(2, die(strays=7)))
    passports.send("elsewhere", Scan(page.image, (replace(page.stamps[0], country="LAO"),)))
    passports.send("photographed", "ANNA", scan(3, impression(3), size=1.05))
    assert passports.findings("differs-from-reference") == [[]] * 3
    assert "Its size is not compared" in admin.words(admin.links("/cases/3", EVIDENCE)[0])

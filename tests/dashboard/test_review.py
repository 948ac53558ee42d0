"""The queue and the case page."""

import io
import re

import PIL.Image
import pytest
from passports import BOX, altered
from passports import zone as passport_zone
from stampwise.web import cases
from stampwise.web.wording import marked_lines

from stampwise.mrz import Zone

OVERSTAY = ["BORIS", "in 2019-01-10", "out 2019-05-20"]
CASE_LINK = r"/cases/\d+"


@pytest.fixture
def three_cases(archive):
    archive.audit("clear", ["ANNA", "in 2019-03-01", "out 2019-03-09"])
    archive.audit("incomplete", ["CLEO", "in 2019-04-01"])
    archive.audit("flagged", OVERSTAY)


def holders(words):
    return re.findall(r"QUILLMERE, (\w+)", words)


def only_case(auditor):
    (link,) = auditor.links("/", CASE_LINK)
    return link


def test_empty_pages_say_how_to_begin(auditor):
    assert "No cases yet" in auditor.words("/")
    assert "stampwise audit FOLDER" in auditor.words("/batches")


def test_the_queue_has_the_worst_first_and_suspicions_apart_from_gaps(auditor, three_cases):
    words = auditor.words("/")
    assert holders(words) == ["BORIS", "CLEO", "ANNA"]
    assert "All 3 Flagged 1 Incomplete 1 Processing 0 Clear 1" in words
    tags = re.findall(r'class="tags (\w+)">\s*<li class="tag">([^<]+)', auditor.get("/").text)
    assert tags == [("suspicion", "Overstay"), ("gap", "Missing exit")]


def test_the_queue_narrows_to_a_state_or_a_batch(auditor, three_cases):
    assert holders(auditor.words("/?state=incomplete")) == ["CLEO"]
    assert holders(auditor.words("/?batch_id=1")) == ["ANNA"]
    assert "No flagged cases" in auditor.words("/?batch_id=1&state=flagged")


def test_filters_take_countries_and_dates_as_they_are_typed(auditor, three_cases):
    assert holders(auditor.words("/?finding=missing-exit&nationality=india&visited=Holland&added_from=2020")) == [
        "CLEO"
    ]
    assert "No cases meet these filters" in auditor.words("/?added_to=March+2020")
    assert "could be 3 April or 4 March" in auditor.words("/?added_to=03/04/2020")


def test_a_search_finds_a_misspelt_name_and_says_when_there_is_none(auditor, three_cases):
    assert holders(auditor.submit("/search", q="Borys Quilmere").text) == ["BORIS"]
    assert "No case has" in auditor.submit("/search", q="\0 ' & !").text


def test_a_search_puts_the_cases_that_meet_the_filters_apart_from_the_rest(auditor, three_cases):
    within, outside = auditor.submit("/search?state=incomplete", q="Quillmere").text.split("outside its filters")
    assert (holders(within), holders(outside)) == (["CLEO"], ["BORIS", "ANNA"])
    assert "No case in this queue has" in auditor.submit("/search?finding=overstay", q="Cleo").text
    assert 'action="/search?state=clear"' in auditor.get("/?state=clear").text


def test_next_case_keeps_to_the_filters_and_shows_who_has_a_case(auditor, signed_in, three_cases):
    auditor.get("/?state=incomplete")
    assert auditor.submit("/next").location == "/cases/2"
    other = signed_in("auditor")
    assert "Auditor has this case open" in other.words("/cases/2")
    assert "with Auditor" in other.words("/")
    assert auditor.submit("/cases/2/next").location == "/?state=incomplete"


def test_keeping_the_filters_does_not_prolong_a_session(auditor):
    with auditor.session_transaction() as session:
        session["began"] -= 13 * 3600
    assert auditor.get("/").status_code == 302


def test_paging_shows_each_case_once(auditor, three_cases, monkeypatch):
    monkeypatch.setattr(cases, "CASES_PER_PAGE", 2)
    (second,) = auditor.links("/", r'[^"]*after=[^"]*')
    assert [holders(auditor.words(url)) for url in ("/", second)] == [["BORIS", "CLEO"], ["ANNA"]]
    assert "Next page" not in auditor.words(second)


def test_wrong_addresses_get_an_error_page(auditor):
    missing = ["/nothing", "/cases/7", f"/cases/{2**63}", f"/batches/{2**62}", "/pages/7/full.jpg"]
    nonsense = ["/?state=%00", "/?finding=x", "/?batch_id=x", "/?after=x", f"/?after={2**70}_{2**70}x"]
    for url in missing + nonsense:
        response = auditor.get(url)
        assert (response.status_code, "Go to the dashboard" in response.text) == (404 if url in missing else 400, True)
    assert auditor.get(f"/?after={2**70}_{2**70}").status_code in (200, 400)


def test_a_case_shows_its_holder_findings_trips_and_readings(auditor, archive):
    archive.audit("boris", OVERSTAY)
    words = auditor.words(only_case(auditor))
    for expected in [
        "QUILLMERE, BORIS Flagged Document BORI00001",
        "P<INDQUILLMERE<<BORIS<<<",
        archive.cases()[0]["findings"][0]["message"],
        "Schengen 2019-01-10 NLD 2019-05-20 NLD 131",
        "Exit Ink 2019-05-20 · NLD",
    ]:
        assert expected in words


@pytest.mark.parametrize(
    "labels",
    [
        OVERSTAY,
        ["in 2019-01-10"],
        ["junk"],
        ["ANNA", "ANNA", "junk", "out 2019-02-01"],
        ["ANNA", "ANNA#2", "in 2019-01-10"],
    ],
)
def test_all_evidence_is_linked_and_every_link_has_one_target(auditor, archive, labels):
    archive.audit("holder", labels)
    url = only_case(auditor)
    page = auditor.get(url).text
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'<a [^>]*href="#([^"]+)"', page)) <= set(ids)
    findings = page.partition('id="findings"')[2].partition("</section>")[0]
    evidence = [region for finding in archive.cases()[0]["findings"] for region in finding["evidence"]]
    assert findings.count('<a href="#page-') == len(evidence) > 0


def test_the_timeline_counts_sure_days_apart_from_doubtful_ones(auditor, archive):
    archive.audit("boris", [*OVERSTAY, "in 2021-01-01", "in 2021-06-01", "out 2021-06-02"])
    assert "Highest: 131 , on 2019-05-20; up to 153 with days in doubt" in auditor.words("/cases/1")


def test_failing_and_unsure_characters_are_marked():
    confidences = [[1.0] * 44, [0.5] + [1.0] * 43]
    zone = Zone.from_lines(altered(passport_zone()).lines, box=BOX, certain=False, confidences=confidences)
    marked = [run for line in marked_lines(zone) for run in line if run[0]]
    assert marked == [("unsure failing", "K"), ("failing", zone.lines[1][1:10]), ("failing", zone.lines[1][-1])]


def test_a_case_that_is_being_read_follows_its_progress(auditor, archive):
    archive.send(archive.folder("boris", OVERSTAY))
    url = only_case(auditor)
    assert "data-live" in auditor.get(url).text
    archive.read()
    assert "data-live" not in auditor.get(url).text


def test_a_scan_comes_shrunk_for_the_screen_or_at_full_size(auditor, archive, tmp_path):
    PIL.Image.new("RGB", (3200, 400), "red").save(tmp_path / "wide.tif")
    archive.send(tmp_path / "wide.tif")
    screen, full = (PIL.Image.open(io.BytesIO(auditor.get(f"/pages/1/{size}.jpg").data)) for size in ("screen", "full"))
    assert (screen.size, full.size) == ((1600, 200), (3200, 400))
    assert screen.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=3)


def test_names_stay_text(auditor, archive):
    hostile = '"><img src=x onerror=alert(1)>'
    archive.audit(hostile, ["blank", f"junk{hostile}"])
    for url in ["/", "/batches/1", only_case(auditor)]:
        assert hostile in auditor.words(url)
        assert "<img src=x" not in auditor.get(url).text

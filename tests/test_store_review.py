"""Corrections, decisions and moved pages in the store."""

from datetime import date

import pytest
from archive import BOX, Archive, codes, zone_of
from sqlalchemy import select, update

from stampwise.corrections import Dismissal, DrawnStamp, EditedStamp, ExemptPeriod, ProvedCrossing, TypedZone
from stampwise.store.cases import load_case, load_crossings
from stampwise.store.corrections import confirmed_stamps, correct, withdraw
from stampwise.store.decisions import decide, reopen
from stampwise.store.editing import StaleEditError
from stampwise.store.moving import move_pages
from stampwise.store.queue import search_cases
from stampwise.store.tables import Case, Reading, Stage, TrailEvent, User

OVERSTAY = ["BORIS", "in 2019-01-10", "out 2019-05-20"]
EARLIER_EXIT = EditedStamp(3, BOX, {"date": date(2019, 2, 20)})


@pytest.fixture
def archive(store, tmp_path):
    return Archive(store, tmp_path / "scans")


@pytest.fixture
def do(store):
    """Make a change as an auditor who has just loaded the case."""
    with store.transaction() as session:
        session.add(user := User(name="Auditor", role="auditor", password_hash="", login_id="a"))

    def do(change, case_id, *arguments):
        return change(store, case_id, *arguments, version=load_case(store, case_id).version, user_id=user.id)

    return do


def states(archive):
    return [case["state"] for case in archive.cases()]


def read_again(archive, page_id, **values):
    """As a newer model would."""
    with archive.store.transaction() as session:
        reading = session.get_one(Reading, (page_id, int(Stage.VERIFY_AUTHENTICITY)))
        reading.value = [stamp | values for stamp in reading.value]
        session.execute(update(Case).values(due=True))
    archive.settle()


def test_a_correction_reaches_trips_findings_and_export_at_once_and_can_be_withdrawn(store, archive, do):
    archive.audit("boris", OVERSTAY)
    correction_id = do(correct, 1, EARLIER_EXIT)
    (case,) = archive.cases()
    stamp = case["pages"][2]["stamps"][0]
    assert (case["state"], case["trips"][0]["days"]) == ("clear", 42)
    assert (stamp["date"], stamp["corrected"]) == ("2019-02-20", ["date"])
    assert load_case(store, 1).pages[2].as_read.stamps[0].date == date(2019, 5, 20)

    do(withdraw, 1, correction_id)
    assert states(archive) == ["flagged"]
    with pytest.raises(LookupError):
        do(withdraw, 1, correction_id)
    with store.snapshot() as session:
        actions = session.scalars(select(TrailEvent.action).where(TrailEvent.case_id == 1)).all()
    assert actions == ["corrected", "withdrew-correction"]


def test_corrections_and_decisions_outlive_reprocessing_until_a_new_suspicion(archive, do):
    archive.audit("boris", OVERSTAY)
    do(correct, 1, EditedStamp(3, BOX, {"date": date(2019, 5, 21)}))
    do(decide, 1, "confirmed", "Seen.")
    read_again(archive, 3, box=[2, 1, 7, 3], date="2019-01-11")
    (case,) = archive.cases()
    assert (case["state"], case["decision"]["verdict"], case["trips"][0]["days"]) == ("decided", "confirmed", 132)

    read_again(archive, 2, authenticity="copy")
    assert (states(archive), archive.cases()[0]["decision"]) == (["flagged"], None)


def test_a_new_gap_leaves_a_decision_standing_and_an_auditor_can_take_it_back(store, archive, do):
    archive.audit("boris", OVERSTAY)
    do(decide, 1, "escalated")
    do(correct, 1, Dismissal(3, BOX))
    assert (states(archive), codes(archive.cases()[0])) == (["decided"], {"missing-exit"})
    do(reopen, 1)
    assert (states(archive), len(load_case(store, 1).decisions)) == (["incomplete"], 1)


def test_a_stale_edit_is_refused_and_so_is_one_of_a_case_being_read(store, archive, do):
    archive.audit("boris", OVERSTAY)
    seen = load_case(store, 1).version
    do(correct, 1, EARLIER_EXIT)
    for change, *arguments in [(correct, Dismissal(2, BOX)), (decide, "cleared"), (move_pages, [3], None)]:
        with pytest.raises(StaleEditError, match="changed"):
            change(store, 1, *arguments, version=seen, user_id=1)
    assert states(archive) == ["clear"]

    archive.send(archive.folder("dora", ["DORA"]))
    with pytest.raises(StaleEditError, match="being read"):
        do(decide, 2, "cleared")


def test_a_correction_belongs_to_its_case_alone(archive, do):
    archive.audit("boris", OVERSTAY)
    archive.audit("cleo", ["CLEO", *OVERSTAY[1:]])
    correction_id = do(correct, 1, EARLIER_EXIT)
    with pytest.raises(LookupError):
        do(withdraw, 2, correction_id)
    with pytest.raises(ValueError, match="no such page"):
        do(correct, 2, Dismissal(1, BOX, "mrz"))
    assert states(archive) == ["clear", "flagged"]


@pytest.mark.parametrize(
    "correction",
    [
        ProvedCrossing(date(2019, 1, 20), "exit", "FRA", "Boarding pass"),
        DrawnStamp(3, BOX, {"date": date(2019, 1, 20), "direction": "exit", "country": "FRA"}),
    ],
)
def test_a_ticket_or_a_drawn_stamp_closes_a_trip(store, archive, do, correction):
    archive.audit("boris", ["BORIS", "in 2019-01-10", "blank"])
    do(correct, 1, correction)
    (case,) = archive.cases()
    assert (case["state"], case["trips"][0]["days"], len(load_crossings(store, 1, None))) == ("clear", 11, 2)


def test_an_exemption_outlives_new_pages(archive, do):
    archive.audit("boris", OVERSTAY)
    do(correct, 1, ExemptPeriod(date(2019, 3, 1), None, "Residence permit"))
    archive.audit("boris", [*OVERSTAY, "in 2021-01-01", "out 2021-12-01"])
    (case,) = archive.cases()
    assert (case["state"], len(case["trips"]), len(case["exemptions"])) == ("clear", 2, 1)


def test_a_typed_zone_names_the_holder_and_is_searched(store, archive, do):
    archive.audit("unknown", ["smudge", "in 2019-01-10", "out 2019-01-20"])
    do(correct, 1, TypedZone(1, BOX, zone_of("EMIL").lines))
    (found,) = search_cases(store, "emil")
    assert (found.state, found.holder_name, found.document_numbers) == ("clear", "QUILLMERE, EMIL", ("EMIL00001",))


def test_stamps_confirmed_as_ink_or_copy_decide_the_finding_and_are_listed(store, archive, do):
    archive.audit("anna", ["ANNA", "in 2019-01-10", "out 2019-01-20"])
    do(correct, 1, EditedStamp(2, BOX, {"authenticity": "copy"}))
    do(correct, 1, EditedStamp(3, BOX, {"mode": "air"}))
    assert codes(archive.cases()[0]) == {"copied-stamp"}
    assert [(page, stamp.authenticity) for page, _, (stamp,) in confirmed_stamps(store)] == [(2, "copy")]


def test_pages_move_with_their_corrections_and_stay_when_their_files_are_sent_again(archive, do):
    archive.audit("boris", OVERSTAY)
    archive.audit("cleo", ["CLEO", "in 2019-02-01"])
    do(correct, 1, EARLIER_EXIT)
    assert do(move_pages, 1, [3], 2) == 2
    assert archive.contents() == [OVERSTAY[:2], ["CLEO", "in 2019-02-01", "out 2019-05-20"]]
    assert (states(archive), archive.cases()[1]["trips"][0]["days"]) == (["incomplete", "clear"], 20)

    archive.audit("boris", OVERSTAY)
    archive.audit("cleo", ["CLEO", "in 2019-02-01", "blank"])
    assert archive.contents() == [OVERSTAY[:2], ["CLEO", "in 2019-02-01", "blank", "out 2019-05-20"]]


def test_a_split_makes_a_case_in_the_same_batch_and_a_merge_undoes_it(archive, do):
    batch_id = archive.audit("boris", OVERSTAY)
    new = do(move_pages, 1, [3], None)
    assert archive.contents() == [OVERSTAY[:2], OVERSTAY[2:]]
    assert "no-data-page" in codes(archive.cases(batch_id=batch_id)[1])

    do(decide, new, "cleared")
    do(move_pages, 1, [1, 2], new)
    (case,) = archive.cases()
    assert (archive.contents(), case["state"], codes(case)) == ([OVERSTAY], "flagged", {"overstay"})


def test_pages_behind_a_false_mrz_rejoin_their_passport(archive, do):
    archive.audit("boris", [*OVERSTAY[:2], "smudge", OVERSTAY[2]])
    do(move_pages, 2, [3, 4], 1)
    do(correct, 1, Dismissal(3, BOX, "mrz"))
    (case,) = archive.cases()
    assert codes(case) == {"overstay"}


@pytest.mark.parametrize(("pages", "target"), [([], 2), ([4], 2), ([1], 1), ([1, 2, 3], None)])
def test_a_move_that_makes_no_sense_is_refused(archive, do, pages, target):
    archive.audit("boris", OVERSTAY)
    archive.audit("cleo", ["CLEO"])
    with pytest.raises(ValueError, match="page"):
        do(move_pages, 1, pages, target)
    assert archive.contents() == [OVERSTAY, ["CLEO"]]

"""Clones: on two pages, and through the index of the archive."""

from dataclasses import replace

import pytest
from archive import BOX, Archive, zone_of
from forgeries import HEIGHT, WIDTH, Passports, die, impression, scan, scanned_again
from sqlalchemy import func, select

from stampwise.authenticity.clones import clone_evidence
from stampwise.authenticity.fingerprints import fingerprint_of, suspects
from stampwise.corrections import Dismissal, TypedZone
from stampwise.geometry import Box
from stampwise.readings import Stamp
from stampwise.store import clones, tables, users
from stampwise.store.blobs import FolderBlobs
from stampwise.store.corrections import correct
from stampwise.store.erasure import erase_case
from stampwise.store.originals import check_blobs_are_there
from stampwise.store.scans import Scans


def evidence(one, other):
    agreement = clone_evidence(one.image, one.stamps[0], other.image, other.stamps[0])
    return agreement if agreement and agreement.apart else None


@pytest.fixture
def archive(store, tmp_path):
    return Archive(store, tmp_path / "scans")


@pytest.fixture
def passports(archive, monkeypatch):
    return Passports(archive, monkeypatch)


def counts(passports):
    return [len(found) for found in passports.findings("cloned-stamp")]


def test_a_turned_and_resized_copy_is_a_clone_either_way():
    original, copy = scan(1, impression(1)), scan(2, impression(1), turn=2.0, size=1.04)
    assert evidence(original, copy).flaws > 0.8
    assert evidence(copy, original) == evidence(original, copy)


def test_a_copy_with_another_date_is_still_a_clone():
    assert evidence(scan(1, impression(1)), scan(2, impression(1, die("27 11 2021")), turn=0.3))


def test_impressions_of_one_die_on_one_day_are_no_clones():
    assert evidence(scan(1, impression(1)), scan(2, impression(2))) is None


def test_flawless_impressions_are_no_clones():
    assert evidence(scan(1, 0.7 * die()), scan(2, 0.7 * die(), turn=0.5)) is None


def test_a_page_scanned_twice_has_no_clones_even_if_it_gained_a_stamp():
    first = scan(1, impression(1))
    assert evidence(first, scanned_again(first)) is None
    assert evidence(first, scanned_again(scan(1, impression(1), impression(2)))) is None


def test_a_pale_stamp_does_not_share_the_flaws_of_a_neighbour_that_reaches_into_it():
    page = scan(1, impression(1))
    frame = page.stamps[0].frame._replace(x=400 + 0.45 * WIDTH, y=320 + 0.45 * HEIGHT)
    neighbour = Stamp(Box.around(frame.corners, page.image), frame=frame)
    assert clone_evidence(page.image, page.stamps[0], page.image, neighbour) is None


def test_a_clone_stands_out_from_a_crowd_of_its_die():
    crowd = [scan(seed % 3, impression(seed)).stamps[0] for seed in range(8)]
    assert suspects(scan(3, impression(5), turn=1.0).stamps[0], crowd)[0] == 5


def test_a_stamp_of_another_country_is_no_suspect_but_an_unread_one_is():
    stamp = replace(scan(0, impression(0)).stamps[0], country="FRA")
    assert suspects(stamp, [replace(stamp, country="ITA"), replace(stamp, country=None)]) == [1]


@pytest.mark.parametrize("box", [Box(100, 100, 400, 300), Box(5, 5, 6, 6), Box(0, 0, 800, 2)])
def test_bare_paper_or_a_sliver_has_no_fingerprint(box):
    assert fingerprint_of(scan(1).image * 0 + 240, Stamp(box)) is None


def test_clones_in_one_case_are_one_finding_with_both(passports):
    passports.send("anna", "ANNA", scan(1, impression(1), impression(2)), scan(2, impression(1), turn=0.4))
    ((finding,),) = passports.findings("cloned-stamp")
    assert [region["page"] for region in finding["evidence"]] == [2, 3]
    assert finding["counterparts"] == []


def test_a_clone_flags_both_cases_until_one_is_erased(passports, store):
    passports.send("anna", "ANNA", scan(1, impression(1)))
    passports.send("bert", "BERT", scan(2, impression(2)))
    passports.send("cleo", "CLEO", scan(3, impression(1), turn=-0.7))
    others = [
        [other["case"] for each in case for other in each["counterparts"]]
        for case in passports.findings("cloned-stamp")
    ]
    assert others == [[3], [], [1]]
    erase_case(store, 1, user_id=None)
    assert counts(passports) == [0, 0]


def test_dismissing_a_stamp_clears_its_clone_too(passports, archive, store):
    original = scan(1, impression(1))
    passports.send("anna", "ANNA", original)
    passports.send("bert", "BERT", scan(2, impression(1), turn=0.2))
    user = users.create_administrator(store, users.issue_setup_token(store), "Ada", "correct horse battery")
    dismissal = Dismissal(page=2, box=original.stamps[0].box, what="stamp")
    correct(store, 1, dismissal, version=archive.cases()[0]["version"], user_id=user.id)
    assert counts(passports) == [0, 0]


def test_a_passport_that_comes_again_is_not_flagged(passports):
    page = scan(1, impression(1), impression(2))
    passports.send("anna", "ANNA", page, scanned_again(page))
    passports.send("no data page", scanned_again(scan(1, impression(1))))
    assert counts(passports) == [0, 0]
    assert passports.findings("ownership-unsure") == [[], []]


@pytest.mark.parametrize("again", [scanned_again, lambda page: page])
def test_one_page_in_two_passports_is_a_gap_in_both(passports, again):
    page = scan(1, impression(1), impression(2))
    passports.send("anna", "ANNA", page)
    passports.send("bert", "BERT", again(page))
    assert counts(passports) == [0, 0]
    gaps = [gap for (gap,) in passports.findings("ownership-unsure")]
    assert [[other["case"] for other in gap["counterparts"]] for gap in gaps] == [[2], [1]]


def test_that_gap_comes_and_goes_as_the_zones_are_corrected(passports, archive, store):
    page = scan(1, impression(1))
    passports.send("smudged", "smudge", page)
    passports.send("bert", "BERT", scanned_again(page))
    user = users.create_administrator(store, users.issue_setup_token(store), "Ada", "correct horse battery")
    for holder, gaps in (("ANNA", [1, 1]), ("BERT", [0, 0])):
        typed = TypedZone(page=1, box=BOX, lines=tuple(zone_of(holder).lines))
        correct(store, 1, typed, version=archive.cases(case_id=1)[0]["version"], user_id=user.id)
        archive.settle()
        assert [len(found) for found in passports.findings("ownership-unsure")] == gaps


def test_print_that_two_passports_share_is_no_gap_even_if_it_passes_for_a_stamp(passports):
    page = scan(1, impression(1))
    page = replace(page, stamps=(replace(page.stamps[0], date=None),))
    passports.send("anna", "ANNA", page)
    passports.send("bert", "BERT", scanned_again(page))
    assert passports.findings("ownership-unsure") == [[], []]


def test_a_common_key_is_given_to_no_more_stamps(passports, store, monkeypatch):
    monkeypatch.setattr(clones, "MOST_HOLDERS", 1)
    passports.send("anna", "ANNA", scan(1, impression(1)))
    passports.send("bert", "BERT", scan(2, impression(1)))
    with store.snapshot() as session:
        keys = session.scalars(select(func.unnest(tables.Fingerprint.keys))).all()
    assert len(keys) == len(set(keys))
    assert counts(passports) == [1, 1]


def test_a_share_that_is_not_mounted_is_not_taken_for_a_lost_scan(passports, store, tmp_path):
    passports.send("anna", "ANNA", scan(1, impression(1)))
    with store.snapshot() as session:
        session.info["blobs"] = FolderBlobs(tmp_path / "empty")
        with pytest.raises(OSError, match="check the settings and the mounts"):
            Scans(session).image(2)


def test_a_share_that_comes_back_at_that_moment_is_not_either(passports, store):
    passports.send("anna", "ANNA", scan(1, impression(1)))
    with store.snapshot() as session, pytest.raises(OSError, match="mounts"):
        check_blobs_are_there(session, session.get(tables.Page, 2).digest)

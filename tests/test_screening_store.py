"""Findings that span cases, watchlists and portraits, on a real database."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from holders import BLUE, GREEN, RED, Holders, photo, write_models
from passports import zone
from processes import DEADLINE, eventually

from stampwise.screening.embedders import DETECTOR, ModelError
from stampwise.screening.lists import read_list
from stampwise.screening.sheets import ListError
from stampwise.store import portraits, tables, watchlists
from stampwise.store.assessment import assess_case
from stampwise.store.erasure import erase_case

ILSE = zone()
IMPOSTOR = zone(name="HALVERIN<<OSKAR", birth_date="650921")
OSKAR = zone(name="HALVERIN<<OSKAR", birth_date="650921", document_number="B77120045")
SHARED, LISTED, ALIKE = ["number-shared-by-holders"], ["watchlist-match"], ["portrait-match"]


@pytest.fixture
def holders(store, tmp_path, monkeypatch):
    return Holders(store, tmp_path / "scans", monkeypatch)


@pytest.fixture
def models(tmp_path):
    return write_models(tmp_path / "models")


def load(holders, text, name=None):
    file = read_list(text.encode())
    watchlists.import_list(holders.store, file, file_name="wanted.csv", name=name, photos=PHOTOS.get, user_id=None)
    holders.settle()


PHOTOS = {"green.png": photo(GREEN)}


def count(store, table):
    with store.snapshot() as session:
        return session.scalar(sa.select(sa.func.count()).select_from(table))


def test_a_shared_number_flags_both_cases_until_one_is_erased(holders, store):
    holders.add(ILSE)
    holders.add(IMPOSTOR)
    holders.add(OSKAR)
    first, second, _ = holders.cases()
    assert holders.codes() == [SHARED, SHARED, []]
    assert first["findings"][0]["counterparts"][0]["case"] == second["id"]
    erase_case(store, second["id"], user_id=None)
    assert holders.codes() == [[], []]


def test_deleting_a_case_in_any_way_clears_the_others_finding(holders, store):
    holders.add(ILSE, read=False)
    holders.add(IMPOSTOR)
    assert holders.codes() == [SHARED, SHARED]
    with store.transaction() as session:
        session.execute(sa.delete(tables.Case).where(tables.Case.id == holders.cases()[0]["id"]))
    holders.settle()
    assert holders.codes() == [[]]


def test_two_cases_that_are_assessed_at_once_find_each_other(holders, store):
    holders.add(ILSE)
    holders.add(IMPOSTOR)
    first, second = (case["id"] for case in holders.cases())
    with store.transaction() as session:
        for table in (tables.Document, tables.Link, tables.Finding):
            session.execute(sa.delete(table))

    def assess(session, case_id):
        assess_case(session, session.get_one(tables.Case, case_id, with_for_update={"key_share": True}), home=None)

    def meanwhile():
        with store.transaction() as session:
            assess(session, second)

    waiting = sa.text("select count(*) from pg_locks where locktype = 'advisory' and not granted")
    with ThreadPoolExecutor() as pool:
        with store.transaction() as session:
            assess(session, first)
            other = pool.submit(meanwhile)
            eventually(lambda: session.scalar(waiting))
        other.result(DEADLINE)
    holders.settle()
    assert holders.codes() == [SHARED, SHARED]


def test_a_list_reaches_stored_and_later_cases_and_its_next_edition_replaces_it(holders, store, monkeypatch):
    monkeypatch.setattr(watchlists, "CASES_PER_STEP", 1)
    holders.add(OSKAR)
    holders.add(ILSE)
    both = "name,dob\nIlse Marrowby,1979-02-03\nPia Quillmere,1990-05-06"
    load(holders, both)
    holders.add(zone(name="QUILLMERE<<PIA", birth_date="900506", document_number="C1"))
    assert holders.codes() == [[], LISTED, LISTED]
    fingerprint = holders.cases()[1]["findings"][0]["fingerprint"]

    with pytest.raises(ListError):
        load(holders, "name,dob\nOskar Halverin,1965-09-21\nNobody Else,03/04/1980")
    assert holders.codes() == [[], LISTED, LISTED]

    load(holders, "name,dob\nOskar Halverin,1965-09-21\nIlse Marrowby,1979-02-03")
    assert holders.codes() == [LISTED, LISTED, []]
    assert holders.cases()[1]["findings"][0]["fingerprint"] == fingerprint
    [stored] = watchlists.stored_lists(store)
    assert (stored.name, stored.edition, stored.entry_count, stored.case_count) == ("wanted", 2, 2, 2)

    watchlists.remove_list(store, stored.id, user_id=None)
    holders.settle()
    assert (holders.codes(), count(store, tables.WatchlistEntry)) == ([[], [], []], 0)


def test_another_of_opensanctions_datasets_replaces_a_list_only_by_name(holders, store):
    text = "schema,name,birth_date,dataset\nPerson,Ilse Marrowby,1979,{}"
    load(holders, text.format("One"))
    with pytest.raises(ListError, match="other sources"):
        load(holders, text.format("Two"))
    load(holders, text.format("Two"), name="wanted")
    assert [each.edition for each in watchlists.stored_lists(store)] == [2]


def test_portraits_are_compared_only_while_they_are_on(holders, store, models):
    holders.add(ILSE, RED)
    holders.add(OSKAR, (205, 40, 40))
    assert (holders.codes(), count(store, tables.FaceTemplate)) == ([[], []], 0)

    portraits.turn_on(store, models, user_id=None)
    holders.settle()
    assert holders.codes() == [ALIKE, ALIKE]

    portraits.turn_off(store, user_id=None)
    assert count(store, tables.FaceTemplate) == count(store, tables.FaceMatch) == 0
    holders.settle()
    assert holders.codes() == [[], []]


def test_a_holders_portraits_must_agree_whichever_came_first(holders, store, models):
    portraits.turn_on(store, models, user_id=None)
    holders.add(ILSE, RED)
    holders.add(zone(document_number="N1"), RED)
    assert holders.codes() == [[], []]
    holders.add(zone(document_number="N2"), BLUE)
    assert holders.codes() == [["portrait-differs"]] * 3
    erase_case(store, holders.cases()[2]["id"], user_id=None)
    assert (holders.codes(), count(store, tables.FaceTemplate)) == ([[], []], 2)


def test_a_watchlists_photo_finds_its_face_under_any_name(holders, store, models):
    holders.add(ILSE, GREEN)
    portraits.turn_on(store, models, user_id=None)
    load(holders, "name,dob,photo\nPia Quillmere,1990,green.png")
    [finding] = holders.cases()[0]["findings"]
    assert (finding["code"], finding["listing"]["entry"]["names"]) == ("portrait-match", ["Pia Quillmere"])
    load(holders, "name,dob\nPia Quillmere,1990")
    assert (holders.codes(), count(store, tables.FaceTemplate)) == ([[]], 1)


def test_a_larger_gallery_asks_for_a_closer_match(holders, store, models):
    portraits.turn_on(store, models, user_id=None)
    holders.add(ILSE, RED)
    holders.add(OSKAR, (223, 40, 40))
    assert holders.codes() == [ALIKE, ALIKE]
    load(holders, "name,dob,photo" + "\nPia Quillmere,1990,green.png" * 9)
    assert holders.codes() == [[], []]


def test_lost_models_leave_a_gap_until_they_are_back(holders, store, models):
    portraits.turn_on(store, models, user_id=None)
    (models / DETECTOR).unlink()
    holders.add(ILSE)
    assert holders.codes() == [["needs-reading"]]
    portraits.turn_on(store, write_models(models), user_id=None)
    holders.settle()
    assert holders.codes() == [[]]


@pytest.mark.parametrize(
    ("description", "cause"), [({"size": 64}, "do not run"), ({"threshold": 0}, "threshold"), ({"file": "x"}, "Cannot")]
)
def test_wrong_models_leave_portraits_off(store, tmp_path, description, cause):
    with pytest.raises(ModelError, match=cause):
        portraits.turn_on(store, write_models(tmp_path, **description), user_id=None)
    assert portraits.portrait_status(store).models is None


def test_the_commands_screen_stored_cases_with_nothing_else_running(holders, operator, models):
    holders.add(ILSE, GREEN)
    (operator.folder / "lists").mkdir()
    for name in ("lists/green.png", "outside.png"):
        (operator.folder / name).write_bytes(photo(GREEN))
    rows = "Ilse Marrowby,03/02/1979,green.png\nPia Quillmere,1990,../outside.png"
    (operator.folder / "lists/wanted.csv").write_text(f"name,born,photo\n{rows}")
    refused = operator.run("watchlist", "import", "lists/wanted.csv")
    assert (refused.returncode, "03/02/1979" in refused.stderr, "--dates" in refused.stderr) == (1, True, True)

    imported = operator.run("watchlist", "import", "lists/wanted.csv", "--dates", "day-first")
    assert imported.stdout == "The list wanted has 2 entries.\nIt matches 1 stored case.\n"
    assert "the first in row 3" in imported.stderr
    assert "Faces: 2 stored" in operator.run("portraits", "on", "--models", models).stdout
    assert holders.codes() == [ALIKE + LISTED]
    assert operator.run("watchlist", "list").stdout.endswith("\t2 entries\t1 case\n")
    assert operator.run("watchlist", "remove", "wanted").returncode == 0
    assert holders.codes() == [[]]

"""A holder leaves values in every table that can hold any. After the erasure, the whole store is searched for them."""

import datetime

import archive as scripts
import pytest
import sqlalchemy as sa
from archive import reading_of
from holders import RED, Holders, photo, write_models
from passports import zone

from stampwise.corrections import EditedStamp, ExemptPeriod, ProvedCrossing
from stampwise.pages import walk
from stampwise.report import Region
from stampwise.screening.lists import read_list
from stampwise.store import corrections, decisions, designs, portraits, tables, watchlists
from stampwise.store.intake import ingest
from stampwise.store.moving import move_pages

HERS = zone(name="VORSHAMBE<<YLVETTE", birth_date="710418", document_number="K5X820631")
IMPOSTORS = zone(name="HALVERIN<<OSKAR", birth_date="650921", document_number="K5X820631")
HER_VALUES = ["vorshambe", "ylvette", "710418", "1971-04-18", "2019-01-1", "2019-05-2", "2019-07-0", "hers alone"]

# A new table belongs here only if it never holds anything of a holder's. Otherwise `held` must give it a row.
OUTLIVE_EVERY_CASE = {
    "alembic_version", "api_tokens", "backlog_samples", "invitations", "site_values", "users", "trail", "erasures",
    "batches", "bundles", "sources", "tombstones", "designs", "reference_stamps", "watchlists", "watchlist_entries",
}  # fmt: skip


class Travellers(Holders):
    """Their passports have stamped pages too."""

    def pages(self, folder, pages):
        """Each is a zone with a face, or one of the archive's labels."""
        paths = []
        for name, page in pages.items():
            if isinstance(page, str):
                label, content = page, scripts.png(page)
            else:
                self._zones[name], face = page
                label, content = name, photo(face, len(self._zones))
            paths.append(self._write(self.root / folder / name, content, [label]))
        return paths

    def _reading_of(self, label, stage):
        if label in self._zones:
            return super()._reading_of(label, stage)
        return reading_of(label, stage)


@pytest.fixture
def travellers(store, tmp_path, monkeypatch):
    return Travellers(store, tmp_path / "scans", monkeypatch)


@pytest.fixture
def boss(signed_in):
    return signed_in("administrator")


@pytest.fixture
def held(travellers, store, boss, tmp_path):
    """Her case is the first. The second has her number and her face, and so findings that speak of her."""
    portraits.turn_on(store, write_models(tmp_path / "models"), user_id=None)
    listed = read_list(b"document number,issuer\nK5X820631," + HERS.issuer.encode())
    watchlists.import_list(store, listed, file_name="lost.csv", name=None, photos={}.get, user_id=None)
    stamped = {"2.png": "in 2019-01-10", "3.png": "out 2019-05-20", "4.png": "abroad 2019-07-01 0 1"}
    folder = travellers.pages("Ylvette Vorshambe", {"1 vorshambe.png": (HERS, RED), **stamped})[0].parent
    (folder / "5 ylvette.txt").write_text("no scan")
    (folder / "6 damaged.png").write_bytes(scripts.png("torn")[:20] + b"Vorshambe")
    other = travellers.pages("other", {"oskar.png": (IMPOSTORS, RED)})[0].parent
    ingest(store, walk([folder]), name=str(folder))
    ingest(store, walk([other, folder]), name="Vorshambe and 1 more")
    travellers.read()

    hers = travellers.cases()[0]
    case_id, pages, by = hers["id"], [page["id"] for page in hers["pages"]], {"user_id": boss.user.id}
    designs.teach(store, designs.load_example(store, case_id, Region(pages[3], scripts.BOX)), "THA", "entry", **by)
    for correction in [
        EditedStamp(pages[1], scripts.BOX, {"date": datetime.date(2019, 1, 11)}),
        ProvedCrossing(datetime.date(2019, 7, 2), "entry", "NLD", "A ticket, hers alone"),
        ExemptPeriod(datetime.date(2019, 7, 3), None, "A permit, hers alone"),
    ]:
        corrections.correct(store, case_id, correction, version=version_of(store, case_id), **by)
    decisions.decide(store, case_id, "escalated", "A note, hers alone", version=version_of(store, case_id), **by)
    assert boss.get(f"/cases/{case_id}").status_code == 200
    compare_stamps(store, case_id, pages[1:3], **by)
    return case_id


def compare_stamps(store, case_id, page_ids, user_id):
    """The rows that stamps with ink would leave. Scripted ones have none."""
    stamp = {"case_id": case_id, "box": scripts.BOX, "date": datetime.date(2019, 1, 10), "spots": b"", "keys": []}
    one, other = (tables.Fingerprint(page_id=page_id, **stamp) for page_id in page_ids)
    reference = tables.Reference(picture=b"", spots=b"", user_id=user_id)
    with store.transaction() as session:
        session.add_all([one, other, reference])
        session.flush()
        session.add(tables.Clone(fingerprint_id=one.id, other_id=other.id, agreement={}))
        session.add(tables.ReferenceCheck(fingerprint_id=one.id, reference_id=reference.id, verdict="", comparison={}))


def version_of(store, case_id):
    with store.snapshot() as session:
        return session.get_one(tables.Case, case_id).version


def dump(store):
    """Every row of every table that Postgres knows of, as text."""
    with store.engine.connect() as connection:
        names = sa.inspect(connection).get_table_names()
        return {name: connection.scalars(sa.text(f'select t::text from "{name}" t')).all() for name in names}


def traces(store):
    """Which of her values are where."""
    places = {name: " ".join(rows).lower() for name, rows in dump(store).items()}
    places |= {blob.digest: store.blobs.read(blob.digest).decode("latin-1").lower() for blob in store.blobs.list()}
    return {
        (place, value)
        for place, text in places.items()
        for value in HER_VALUES
        if value in text or value.encode().hex() in text
    }


def erase(client, case_id):
    assert client.submit(f"/cases/{case_id}/erase", number=str(case_id)).status_code == 303


def test_nothing_of_an_erased_holder_is_left(held, travellers, store, boss):
    hers, his = travellers.cases()
    assert {value for _, value in traces(store)} == set(HER_VALUES)
    assert {name for name, rows in dump(store).items() if not rows} <= OUTLIVE_EVERY_CASE
    assert {"number-shared-by-holders", "portrait-match", "watchlist-match"} <= scripts.codes(his)

    assert "number is" in boss.submit(f"/cases/{held}/erase", number="7").text
    assert len(travellers.cases()) == 2
    erase(boss, held)
    assert traces(store) == set()
    assert travellers.codes() == [["watchlist-match"]]
    assert [store.blobs.read(blob.digest) for blob in store.blobs.list()] == [photo(RED, 2)]
    assert {boss.get(f"/pages/{page['id']}/screen.jpg").status_code for page in hers["pages"]} == {404}
    for url in ["/", "/batches", "/batches/1", "/batches/2", "/designs", "/trail", f"/cases/{his['id']}"]:
        assert "vorshambe" not in boss.words(url).lower()

    # What no search can recognise, such as a template, is gone if its table is empty once the last case is.
    erase(boss, his["id"])
    assert {name for name, rows in dump(store).items() if rows} <= OUTLIVE_EVERY_CASE
    assert list(store.blobs.list()) == []


def test_a_case_that_was_named_after_her_file_loses_that_name(travellers, store, boss):
    paths = travellers.pages("", {"1 vorshambe.png": "smudge", "2 oskar.png": "in 2020-02-02"})
    ingest(store, walk(paths), name="1 vorshambe.png and 1 more")
    travellers.read()
    (mixed,) = travellers.cases()
    version, by = version_of(store, mixed["id"]), boss.user.id
    erase(boss, move_pages(store, mixed["id"], [mixed["pages"][0]["id"]], None, version=version, user_id=by))
    assert traces(store) == set()
    assert [case["name"] for case in travellers.cases()] == [str(paths[1])]

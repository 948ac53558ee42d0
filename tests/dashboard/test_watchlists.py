import io
import re

import pytest
from holders import GREEN, Holders, photo, write_models
from passports import zone

from stampwise.corrections import TypedZone
from stampwise.store import corrections, watchlists
from stampwise.store.cases import load_case

LIST = "surname;given names;birth date;reason;photo\nMarrowby;Ilse;03/02/1979;<b>Fraud</b>;faces\\ilse.png"


@pytest.fixture
def holders(store, tmp_path, monkeypatch):
    return Holders(store, tmp_path / "scans", monkeypatch)


def send(client, **fields):
    files = {"file": (io.BytesIO(LIST.encode()), "wanted (1).csv"), "photos": (io.BytesIO(photo(GREEN)), "ilse.png")}
    return client.submit("/watchlists/import", **files, **fields)


def pictures(client, url):
    sources = re.findall(r'class="elsewhere[^>]*>\s*<img src="([^"]+)"', client.get(url).text)
    return [client.get(source).mimetype for source in sources]


def test_an_uploaded_list_shows_its_entry_on_the_case_until_it_is_removed(auditor, holders, store):
    holders.add(zone())
    case = f"/cases/{holders.cases()[0]['id']}"
    refused = send(auditor)
    assert (refused.status_code, "could be 1979-02-03 or 1979-03-02" in refused.text) == (422, True)

    assert send(auditor, order="day-first").status_code == 303
    assert "wanted Edition 1 1 1" in auditor.words("/watchlists")
    assert "Name Ilse Marrowby Born 1979-02-03 Reason <b>Fraud</b> Source wanted · row 2" in auditor.words(case)
    assert pictures(auditor, case) == ["image/jpeg"]

    auditor.submit(f"/watchlists/{watchlists.stored_lists(store)[0].id}/remove")
    assert holders.codes() == [[]]


def test_a_finding_shows_the_other_cases_evidence(auditor, holders):
    holders.add(zone())
    holders.add(zone(name="HALVERIN<<OSKAR"))
    first, second = (case["id"] for case in holders.cases())
    assert f"In case {second}" in auditor.words(f"/cases/{first}")
    assert pictures(auditor, f"/cases/{first}") == ["image/jpeg"]


def test_correcting_one_case_clears_the_others_finding_at_once(holders, store, account):
    holders.add(zone())
    holders.add(misread := zone(name="HALVERIN<<OSKAR"))
    case = load_case(store, holders.cases()[1]["id"])
    typed = TypedZone(case.pages[0].id, misread.box, zone(name="HALVERIN<<OSKAR", document_number="KT5520817").lines)
    user_id = account("auditor").id
    correction_id = corrections.correct(store, case.id, typed, version=case.version, user_id=user_id)
    assert holders.codes() == [[], []]
    corrections.withdraw(store, case.id, correction_id, version=load_case(store, case.id).version, user_id=user_id)
    assert holders.codes() == [["number-shared-by-holders"]] * 2


def test_an_administrator_turns_portraits_on_with_the_models_in_the_home(auditor, signed_in, settings):
    write_models(settings.home / "face-models").joinpath("face_recognition_sface_2021dec.onnx").touch()
    assert "Turn on" not in signed_in("auditor").words("/watchlists")
    auditor.submit("/portraits/on")
    assert "Portraits are compared" in auditor.words("/watchlists")
    auditor.submit("/portraits/off")
    assert "Portraits are not compared" in auditor.words("/watchlists")

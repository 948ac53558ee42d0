"""A database with 10 pages and 30 stamps a case, filled in minutes.

The product assesses one batch of invented cases. SQL then copies that batch's rows in every table, and each case gets a
holder of its own. There are no scans.
"""

import csv
import hashlib
import io
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args

import msgspec
from sqlalchemy import Column, Connection, Table, func, insert, select
from sqlalchemy.orm import Session

from stampwise import stages
from stampwise.authenticity.fingerprints import keys_of
from stampwise.readings import Stamp
from stampwise.screening.holders import document_key, person_key
from stampwise.store import Store, tables
from stampwise.store.assessment import assess_due_cases
from stampwise.store.blobs import FolderBlobs
from stampwise.store.cases import load_case
from stampwise.store.database import driver_connection
from stampwise.store.decisions import decide
from stampwise.store.ranking import Verdict, new_case
from stampwise.store.search import search_keys
from stampwise.store.tables import Base, PageState, Stage

from .invented_cases import Page, invent_pages, invent_zone

CASES_PER_BATCH = 100
PAGE_COUNTS = (3, 4, 5, 6, 8, 8, 10, 12, 16, 28)
PAGE_IDS = 10_000
"""Batch N's pages have the ids from N times this, so that the ids inside JSON can be changed as text."""
STAMPS_PER_KEY = 16
"""In the index of fingerprints, which allows 32. So many batches share their keys."""

_SHARED = {"users", "api_tokens", "invitations", "site_values"}
_DIGEST = "encode(sha256(({0} || %(batch)s)::bytea), 'hex')"
_EARLIER = "{0} - (%(batches)s - %(batch)s) * interval '1 day'"


def fill(store: Store, cases: int, *, user_id: int) -> None:
    chance = random.Random(0)
    _make_first_batch(store, chance, user_id)
    with bulk_loading(store) as connection:
        _copy_batch(connection, cases // CASES_PER_BATCH)
        _give_own_holders(connection, chance)
    _leave_one_blob(store)


@contextmanager
def bulk_loading(store: Store) -> Iterator[Connection]:
    """Foreign keys are not checked and the indexes are built afterwards, or they would take most of the time."""
    indexes = [index for table in Base.metadata.sorted_tables for index in table.indexes]
    with store.own_connection() as connection:
        connection.exec_driver_sql("SET session_replication_role = replica; SET synchronous_commit = off")
        connection.exec_driver_sql("SET maintenance_work_mem = '512MB'")
        for index in indexes:
            index.drop(connection)
        yield connection
        for index in indexes:
            index.create(connection)
        connection.exec_driver_sql("VACUUM ANALYZE")
        connection.exec_driver_sql("CHECKPOINT")


def _leave_one_blob(store: Store) -> None:
    """With none at all, the product takes the storage for unmounted and refuses corrections."""
    with store.snapshot() as session:
        path = FolderBlobs(store.settings.blobs).path(session.scalars(select(func.min(tables.File.digest))).one())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()


def _make_first_batch(store: Store, chance: random.Random, user_id: int) -> None:
    with store.transaction() as session:
        session.execute(select(func.setval(func.pg_get_serial_sequence("pages", "id"), PAGE_IDS)))
        session.add(tables.Batch(name="scans", closed_at=func.now()))
        for number in range(CASES_PER_BATCH):
            _add_case(session, f"scans/{number}", invent_pages(chance, PAGE_COUNTS[number % len(PAGE_COUNTS)]))
    while assess_due_cases(store):
        pass
    for case_id in chance.sample(range(1, CASES_PER_BATCH + 1), CASES_PER_BATCH // 3):
        if (case := load_case(store, case_id)) and case.findings:
            verdict = chance.choice(get_args(Verdict))
            decide(store, case_id, verdict, "Seen with the original.", version=case.version, user_id=user_id)


def _add_case(session: Session, name: str, pages: list[Page]) -> None:
    def add(table: Any, rows: list[dict[str, Any]]) -> list[Any]:
        return list(
            session.scalars(insert(table).returning(*table.__table__.primary_key, sort_by_parameter_order=True), rows)
        )

    session.add(case := new_case(name, [1]))
    case.due = True
    session.flush()
    names = [f"{name}/page-{number}.jpg" for number in range(len(pages))]
    digests = add(tables.File, [{"digest": hashlib.sha256(each.encode()).hexdigest(), "size": 10**6} for each in names])
    done = {"number": 1, "state": PageState.DONE, "attempt": 1, "stage": max(Stage), "finished_at": case.created_at}
    ids = add(tables.Page, [{"digest": digest, **done} for digest in digests])
    readings = [(id, *reading) for id, page in zip(ids, pages, strict=True) for reading in enumerate(page.readings())]
    models = stages.model_versions()
    add(tables.Reading, [{"page_id": id, "stage": at, "value": value, "models": models} for id, at, value in readings])

    counts = dict.fromkeys(("page_count", "read_count", "grouped_count"), len(pages))
    (bundle,) = add(tables.Bundle, [{"batch_id": 1, "name": name, "origin": name, "closed": True, **counts}])
    whole = {"shares_bundle": False, "cut_short": False}
    (booklet,) = add(tables.Booklet, [{"case_id": case.id, "key_page_id": ids[0], **whole}])
    leaves = [
        {"booklet_id": booklet, "position": at, "page_id": ids[at], "file_name": names[at]} for at in range(len(ids))
    ]
    add(tables.BookletPage, leaves)
    add(tables.Placement, [{"bundle_id": bundle, **leaf} for leaf in leaves])
    # Assessment would write these too, but only after a search for each stamp's clones.
    stamps = [(id, stamp) for id, page in zip(ids, pages, strict=True) for stamp in page.stamps]
    add(tables.Fingerprint, [{"case_id": case.id, "page_id": id, **_indexed(stamp)} for id, stamp in stamps])


def _indexed(stamp: Stamp) -> dict[str, Any]:
    read = {name: getattr(stamp, name) for name in ("box", "frame", "country", "direction", "date")}
    return {"spots": stamp.fingerprint, "keys": list(keys_of(stamp.fingerprint or b"", stamp.date)), **read}


def _copy_batch(connection: Connection, batches: int) -> None:
    """One batch is added a day, until today."""
    copied = [table for table in Base.metadata.sorted_tables if table.name not in _SHARED]
    numbered = [table for table in copied if "id" in table.c]
    strides = {table.name: connection.scalar(select(func.max(table.c.id))) or 0 for table in numbered}
    strides["pages"] = PAGE_IDS
    statements = []
    for table in copied:
        connection.exec_driver_sql(f"CREATE TEMPORARY TABLE first_{table.name} AS TABLE {table.name}")
        values = ", ".join(_copied(column, strides) for column in table.c)
        columns = ", ".join(f'"{column.name}"' for column in table.c)
        statements.append(f"INSERT INTO {table.name} ({columns}) SELECT {values} FROM first_{table.name}")
    for batch in range(2, batches + 1):
        connection.exec_driver_sql(";".join(statements), {"batch": batch, "batches": batches})
    for table in numbered:
        connection.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), func.max(table.c.id))))


def _copied(column: Column[Any], strides: dict[str, int]) -> str:
    """The SQL for a column's value in the copy."""
    name, place = f'"{column.name}"', f"{column.table.name}.{column.name}"
    target: Table = next((key.column.table for key in column.foreign_keys), column.table)
    if place == "trail.case_id":
        target = Base.metadata.tables["cases"]
    if (column.name == "id" or target is not column.table) and target.name in strides:
        return f"{name} + (%(batch)s - 1) * {strides[target.name]}"
    if column.name == "digest":
        return _DIGEST.format(name)
    if column.name in ("created_at", "finished_at", "closed_at", "at"):
        return _EARLIER.format(name)
    if place in ("cases.holder", "trips.value", "findings.value"):
        return f"""replace({name}::text, '"page": 1', '"page": ' || %(batch)s)::jsonb"""
    if place == "fingerprints.keys":
        return f"ARRAY(SELECT key # (%(batch)s / {STAMPS_PER_KEY}) FROM unnest(keys) AS key)"
    return "ARRAY[%(batch)s]" if place == "cases.batch_ids" else name


def _give_own_holders(connection: Connection, chance: random.Random) -> None:
    rows = io.StringIO()
    facts = ("surname", "given_names", "birth_date", "sex", "document_number", "expiry_date")
    for case_id, nationality in connection.execute(select(tables.Case.id, tables.Case.nationality)).all():
        zone, name = invent_zone(chance, case_id, str(nationality)), f"scans/box {case_id // CASES_PER_BATCH}/{case_id}"
        holder, lines = (
            msgspec.json.encode(each).decode() for each in ({f: getattr(zone, f) for f in facts}, zone.lines)
        )
        keys = search_keys(name, [zone]), document_key(zone), person_key(zone)
        csv.writer(rows).writerow([case_id, name, holder, lines, *keys])
    rows.seek(0)
    connection.exec_driver_sql(
        """CREATE TEMPORARY TABLE own
        (case_id bigint, name text, holder jsonb, lines jsonb, terms tsvector, document_key text, person_key text)"""
    )
    driver_connection(connection).cursor().copy_expert("COPY own FROM STDIN (FORMAT csv)", rows)
    connection.exec_driver_sql(
        f"""
        ANALYZE;
        UPDATE cases SET name = own.name, holder = cases.holder || own.holder,
            holder_name = concat(own.holder ->> 'surname', ', ', own.holder ->> 'given_names')
            FROM own WHERE case_id = id;
        UPDATE search_keys SET terms = own.terms FROM own WHERE own.case_id = search_keys.case_id;
        UPDATE booklets SET document_number = holder ->> 'document_number'
            FROM own WHERE own.case_id = booklets.case_id;
        UPDATE documents SET zone = jsonb_set(zone, '{{0, lines}}', lines),
            document_key = own.document_key, person_key = own.person_key FROM own WHERE own.case_id = documents.case_id;
        UPDATE readings SET value = jsonb_set(value, '{{0, lines}}', lines) FROM own JOIN booklets USING (case_id)
            WHERE page_id = key_page_id AND stage = {Stage.READ_MRZ:d}
        """
    )

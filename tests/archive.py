"""An archive whose pages are read by script, so that the store can be tested apart from the models.

A page is named by a label. `ANNA` or `ANNA#2` is the data page of her first or second passport, `in 2019-03-01` and
`out 2019-03-09` have a Schengen stamp, `smudge` has an unreadable MRZ, `junk...` is no image, and any other label is a
page with nothing on it. `abroad 2019-03-01 4 0.9 country=THA` has a foreign stamp at the cosine 0.9 from design 4, with
those values read.
"""

import hashlib
import io
from contextlib import contextmanager

import msgspec
import PIL.Image
from signatures import signature

from stampwise.geometry import Box
from stampwise.mrz import Zone, check_digit
from stampwise.pages import walk
from stampwise.readings import Layout, Stamp
from stampwise.store import leases, readings
from stampwise.store.assessment import assess_due_cases
from stampwise.store.batches import in_batch
from stampwise.store.cases import stream_cases
from stampwise.store.database import Lock
from stampwise.store.designs import sweep_designs
from stampwise.store.grouping import group_finished_pages
from stampwise.store.intake import ingest
from stampwise.store.presence import announce
from stampwise.store.tables import Case, Stage

BOX = Box(1, 1, 7, 3)


def picture(label):
    return PIL.Image.frombytes("L", (8, 4), hashlib.sha256(label.encode()).digest())


def png(label):
    buffer = io.BytesIO()
    picture(label).save(buffer, "PNG")
    return buffer.getvalue()


def zone_of(label):
    if label == "smudge":
        return Zone(box=BOX)
    if not label.isupper():
        return None
    name, _, serial = label.partition("#")
    number, birth, expiry, optional = f"{name[:4]:X<4}0000{serial or 1}", "870314", "270622", "<" * 14
    number, birth, expiry, optional = (field + check_digit(field) for field in (number, birth, expiry, optional))
    second = f"{number}IND{birth}F{expiry}{optional}{check_digit(number + birth + expiry + optional)}"
    return Zone.from_lines([f"P<INDQUILLMERE<<{name}".ljust(44, "<"), second], box=BOX, certain=True)


def stamps_of(label):
    word, _, day = label.partition(" ")
    if direction := {"in": "entry", "out": "exit"}.get(word):
        stamp = {"box": BOX, "category": direction, "direction": direction, "country": "NLD", "date": day}
        return (msgspec.convert({**stamp, "authenticity": "ink"}, Stamp),)
    if word == "abroad":
        day, design, likeness, *read = day.split()
        stamp = {"box": BOX, "category": "foreign", "date": day, "signature": signature(int(design), float(likeness))}
        return (msgspec.convert(stamp | dict(value.split("=") for value in read), Stamp),)
    return ()


def reading_of(label, stage):
    values = [
        readings.size_to_json(8, 4),
        Layout(),
        stamps_of(label),
        stamps_of(label),
        readings.zones_to_json([zone] if (zone := zone_of(label)) else []),
    ]
    return msgspec.to_builtins(values[stage])


@contextmanager
def pretend_workers(store, count=1):
    with store.own_connection() as connection:
        announce(connection, Lock.WORKER, count)
        yield


class Archive:
    def __init__(self, store, root):
        self.store, self.root = store, root
        self.models = {"stamp": "scripted", "ink": "scripted"}
        self._labels = {}

    def folder(self, name, labels):
        """Make the folder hold exactly these pages."""
        folder = self.root / name
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob("*.png"):
            old.unlink()
        for position, label in enumerate(labels):
            self._write(
                folder / f"{position} {label}.png", label.encode() if label.startswith("junk") else png(label), [label]
            )
        return folder

    def tiff(self, name, labels):
        buffer = io.BytesIO()
        first, *rest = map(picture, labels)
        first.save(buffer, "TIFF", save_all=True, append_images=rest)
        return self._write(self.root / name, buffer.getvalue(), labels)

    def send(self, *paths, **options):
        return ingest(self.store, walk(paths), name="test", **options)

    def audit(self, name, labels):
        batch_id = self.send(self.folder(name, labels))
        self.read()
        return batch_id

    def read(self, *, leaving=(), failing=()):
        """Read every queued page except those in `leaving`, then group and assess."""
        with pretend_workers(self.store, 1000):
            tickets = leases.admit(self.store)
        for ticket in tickets:
            work = leases.start(self.store, ticket)
            label = self._labels[work.digest][work.number - 1]
            if label in failing:
                leases.fail(self.store, ticket, "it is torn")
            elif label not in leaving:
                for stage in list(Stage)[ticket.stage :]:
                    reading = reading_of(label, stage)
                    assert leases.finish(self.store, ticket._replace(stage=stage), reading, self.models)
        leases.recall(self.store, excused=True)
        self.settle()

    def settle(self):
        while group_finished_pages(self.store) | sweep_designs(self.store) | assess_due_cases(self.store):
            pass

    def cases(self, *, batch_id=None, case_id=None):
        which = [in_batch(batch_id), *([] if case_id is None else [Case.id == case_id])]
        with self.store.snapshot() as session:
            return [case.as_dict() for case in stream_cases(session, *which)]

    def contents(self):
        """The labels of each case's pages, where they came from single-page files."""
        return [
            [page["file"].rpartition("/")[2].split(" ", 1)[1].removesuffix(".png") for page in case["pages"]]
            for case in self.cases()
        ]

    def _write(self, path, content, labels):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        self._labels[hashlib.sha256(content).hexdigest()] = labels
        return path


def codes(case):
    return {finding["code"] for finding in case["findings"]}

"""The parsers, and inputs to start from. Every input must give a result or the parser's own refusal."""

import datetime
import io
import zipfile
from collections.abc import Callable
from contextlib import suppress
from typing import get_args

import openpyxl
import PIL.Image

from stampwise.lexicon import DateOrder
from stampwise.mrz import parse_mrz
from stampwise.pages import Limits, UnreadableError, decode_page, walk_uploads
from stampwise.screening.entries import entry_keys
from stampwise.screening.lists import read_list
from stampwise.screening.sheets import ListError
from stampwise.stamps.datetext import parse_date

TODAY = datetime.date(2025, 6, 1)
LIMITS = Limits(page_pixels=4_000_000, file_pages=20, file_bytes=2**24, unpacked_bytes=2**26)
"""Low, so that memory past the cap means a limit that was not heeded, and not a large page."""

ZONES = [
    b"P<UTOHAVRISKOLD<<JUNO<<<<<<<<<<<<<<<<<<<<<<<\nUT30488718UTO7912059M2809263<<<<<<<<<<<<<<08",
    b"I<UTOZX44173029<<<<<<<<<<<<<<< 8703145F3106224UTO<<<<<<<<<<<6 QUILLMERE<<ODALYS<TAVI<<<<<<<<",
    b"VCFRAQUILLMERE<<ODALYS<<<<<<<<<<<<<<\n6014428715UTO8703145F2106224<M300101",
    b"IDFRAQUILLMERE<<<<<<<<<<<<<<<<751042\n1203751042173ODALYS<<TAVI<<8703145F6",
]
DATES = [b"20 05 06 23", b"18 JUN 2007", b"MAR 14 2019", b"2019 03 14", b"ADMITTED 3 OCT 98"]
LISTS = [
    b"surname,given names,birth date,document number,issuer,reason\nQuillmere,Odalys,1987-03-14,ZX4417302,NLD,test\n",
    "Name;DOB (dd/mm/yyyy);Aliases\r\nZoë Marrowby;03/02/79;Ilse|Tava\r\n".encode("utf-16"),
    b'id,schema,name,aliases,birth_date,countries,identifiers,dataset\nQ1,Person,Juno H,"A;B",1979,nl,UT304,Test\n',
]


def mrz(data: bytes) -> None:
    try:
        zone = parse_mrz(data.decode(errors="replace"))
    except ValueError as error:
        if "MRZ" not in str(error):  # then it is no refusal, but an accident
            raise
    else:
        assert parse_mrz("\n".join(zone.lines)) == zone


def stamp_date(data: bytes) -> None:
    for style in (*get_args(DateOrder), "coded"):
        printed = parse_date(data.decode(errors="replace"), TODAY, style)
        assert printed is None or printed.date <= TODAY


def watchlist(data: bytes) -> None:
    with suppress(ListError):
        for entry, _ in read_list(data).entries():
            assert entry_keys(entry)


def intake(data: bytes) -> None:
    for file in walk_uploads([("scan", io.BytesIO(data))], LIMITS):
        assert bool(file.pages) != bool(file.error)
        for number in range(1, file.pages + 1):
            with suppress(UnreadableError):
                assert decode_page(file.content, number, LIMITS).size


def _workbook() -> bytes:
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["name", "birth date"], ["Odalys Quillmere", datetime.date(1987, 3, 14)]):
        workbook.worksheets[0].append(row)
    workbook.save(file)
    return file.getvalue()


def _scans() -> list[bytes]:
    page = PIL.Image.radial_gradient("L").resize((24, 16)).convert("RGB")
    files = {name: io.BytesIO() for name in ("JPEG", "PNG", "BMP", "WEBP", "TIFF", "PDF", "ZIP")}
    with zipfile.ZipFile(files["ZIP"], "w") as archive:
        for name in list(files)[:-1]:
            page.save(files[name], name, **({"save_all": True, "append_images": [page]} if name in "TIFF PDF" else {}))
        archive.writestr("folder/page.png", files["PNG"].getvalue())
    return [file.getvalue() for file in files.values()]


TARGETS: dict[str, tuple[Callable[[bytes], None], list[bytes]]] = {
    "mrz": (mrz, ZONES),
    "stamp-date": (stamp_date, DATES),
    "watchlist": (watchlist, [*LISTS, _workbook()]),
    "intake": (intake, _scans()),
}

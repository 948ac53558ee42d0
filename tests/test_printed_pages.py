"""The example data pages against their own zones and against forged ones, from the pixels to the finding."""

from dataclasses import replace
from pathlib import Path

import cv2
import msgspec
import numpy as np
import pytest
from passports import BOX, zone

import stampwise
from stampwise.findings import Booklet, assess
from stampwise.geometry import Box
from stampwise.mrz.layouts import TD3
from stampwise.pages import decode_page
from stampwise.printed.compare import compare
from stampwise.printed.expected import with_print
from stampwise.readings import PrintedValue
from stampwise.report import PageReport, Region
from stampwise.store.readings import zones_from_json, zones_to_json

EXAMPLES = Path(__file__).parents[1] / "examples"
FIELDS = ["document_number", "surname", "birth_date", "expiry_date"]
BIRTH = PrintedValue("birth_date", Box(300, 200, 420, 230), "03 FEB 1969")


@pytest.fixture(scope="module")
def page():
    return decode_page(EXAMPLES / "clean/page-1.jpg", 1)


@pytest.fixture(scope="module")
def honest(page):
    return stampwise.inspect(page)[0].mrz


def forged(original, **changes):
    values = {name: field.span.cut(original.lines) for name, field in TD3.fields.items()}
    return replace(original, **vars(stampwise.parse_mrz("\n".join(TD3.compose(values | changes)))))


def differences(printed):
    return {value.field: value.differs for value in printed if value.differs}


def test_an_honest_page_confirms_all_four_fields_above_its_zone(honest):
    assert [(value.field, value.differs) for value in honest.printed] == [(field, None) for field in FIELDS]
    assert all(value.box.bottom < honest.box.top for value in honest.printed)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"document_number": "UT4820317"}, {"document_number": "UT4820917"}),
        ({"name": "MARROWSY<<ILSABET<ORA"}, {"surname": "MARROWBY"}),
        ({"name": "DRESK<<JUNO"}, {"surname": "MARROWBY"}),
        ({"birth_date": "940609"}, {"birth_date": "09 JUN 1984"}),
        ({"expiry_date": "280314"}, {"expiry_date": "14 FEB 2028"}),
    ],
)
def test_a_zone_forged_with_right_check_digits_is_caught(page, honest, change, expected):
    assert differences(compare(page, forged(honest, **change))) == expected


def test_a_page_is_compared_any_way_up():
    turned = np.rot90(decode_page(EXAMPLES / "altered-mrz/page-1.jpg", 1), 2)
    assert differences(stampwise.inspect(turned)[0].mrz.printed) == {"birth_date": "05 DEC 1969"}


@pytest.mark.parametrize("field", FIELDS)
def test_a_field_under_glare_is_left_out_and_not_accused(page, honest, field):
    (box,) = (value.box for value in honest.printed if value.field == field)
    image = cv2.rectangle(page.copy(), (box.left + box.width // 2, box.top), box[2:], (250, 250, 250), cv2.FILLED)
    assert [(value.field, value.differs) for value in compare(image, honest)] == [
        (other, None) for other in FIELDS if other != field
    ]


def test_unsure_zones_visas_and_a_run_for_the_mrz_alone_are_not_compared(page, honest):
    assert compare(page, replace(honest, certain=False)) == ()
    assert compare(page, forged(honest, document_code="V")) == ()
    assert stampwise.inspect(page, "mrz")[0].mrz.printed == ()


def test_the_comparison_is_stored_with_the_zone():
    zones = (replace(zone(), printed=(BIRTH,)),)
    assert zones_from_json(msgspec.json.decode(msgspec.json.encode(zones_to_json(zones)))) == zones


def test_a_difference_is_one_suspicion_with_both_regions_however_often_it_was_scanned():
    differing = replace(zone(), printed=(PrintedValue("surname", Box(300, 100, 420, 130)), BIRTH))
    pages = {number: PageReport("p.jpg", mrz=each) for number, each in enumerate([zone(), differing, differing], 1)}
    (finding,) = assess([Booklet(pages)]).findings
    assert (finding.code, finding.kind) == ("mrz-differs-from-print", "suspicion")
    assert "the date of birth is 1979-02-03 in the MRZ and 03 FEB 1969 in print" in finding.message
    assert finding.evidence == (Region(2, BIRTH.box), Region(2, BOX))


def test_a_correction_of_the_zone_ends_only_the_difference_that_it_resolves():
    assert with_print(zone(birth_date="690203"), [BIRTH]).printed == ()
    assert with_print(zone(sex="M"), [BIRTH]).printed == (BIRTH,)

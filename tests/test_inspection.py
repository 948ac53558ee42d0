"""The Python API, on pages whose readings do not depend on how good the models are."""

import datetime
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest
from passports import BOX, UNREADABLE, entry, zone
from scans import saved, saved_pages

import stampwise
from stampwise import stages
from stampwise.geometry import Frame
from stampwise.inspection import inspect_files
from stampwise.readings import Portrait


def blank(width=320, height=240):
    return PIL.Image.new("RGB", (width, height), "white")


def test_a_report_has_the_documented_json_form():
    stamp = entry(datetime.date(2021, 5, 20), mode="air", authenticity="ink")
    readings = {"mrz": zone(birth_date="7902<<"), "portrait": Portrait(BOX), "stamps": (stamp,)}
    report = stampwise.PageReport("p1.jpg", 1, 800, 600, **readings).as_dict()
    assert list(report) == ["file", "page", "width", "height", "error", "mrz", "portrait", "stamps", "other_zones"]
    assert report["portrait"] == {"box": [10, 10, 200, 120]}
    expected = {"format": "TD3", "valid": True, "certain": True, "birth_date": "1979-02", "expiry_date": "2028-09-14"}
    assert report["mrz"].items() >= (expected | {"lines": list(readings["mrz"].lines)}).items()
    expected = {"kind": "crossing", "category": "entry", "country": "DEU", "date": "2021-05-20", "mode": "air"}
    assert report["stamps"][0].items() >= expected.items()
    assert stampwise.PageReport("p1.jpg", mrz=UNREADABLE).as_dict()["mrz"]["lines"] == []


def test_a_stamp_is_printed_with_a_rounded_frame_and_no_signature():
    stamp = entry("2021-05-20", frame=Frame(105.04, 65.26, 180.0, 99.99, 0.12345), signature=bytes(128))
    (printed,) = stampwise.PageReport("p1.jpg", stamps=(stamp,)).as_dict()["stamps"]
    assert printed["frame"] == [105.0, 65.3, 180.0, 100.0, 0.123]
    assert "signature" not in printed


def test_parsing_and_counting_load_no_image_library():
    code = "import stampwise, sys; stampwise.parse_mrz, stampwise.days_used; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"cv2", "PIL", "onnxruntime"}.intersection(loaded)


@pytest.mark.parametrize("only", [None, "mrz", "stamps"])
def test_paths_bytes_and_arrays_give_the_same_readings(tmp_path, only):
    path = tmp_path / "page.png"
    blank().save(path)
    arrays = [np.asarray(blank().convert(mode)) for mode in ("RGB", "L", "RGBA")]
    for source in (path, str(path), path.read_bytes(), *arrays):
        [report] = stampwise.inspect(source, only)
        assert report == stampwise.PageReport(report.file, 1, 320, 240)


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (2, 3000)])
def test_a_degenerate_page_is_read_as_blank(size):
    [report] = stampwise.inspect(saved(blank(*size), "PNG"))
    assert report == stampwise.PageReport("<bytes>", 1, *size)


@pytest.mark.parametrize("array", [np.zeros((9, 9, 3)), np.zeros(9, np.uint8), np.zeros((0, 9, 3), np.uint8)])
def test_an_array_that_is_no_page_is_refused(array):
    with pytest.raises(ValueError, match="array of uint8"):
        stampwise.inspect(array)


def test_an_unknown_part_is_refused():
    with pytest.raises(ValueError, match="only must be"):
        stampwise.inspect(b"", only="faces")


@pytest.mark.parametrize("jobs", [1, 2])
def test_reports_come_in_the_order_given_with_errors_among_them(tmp_path, jobs):
    jpeg = saved(PIL.Image.effect_mandelbrot((320, 240), (-2, -1, 1, 1), 50), "JPEG")
    files = {
        "z.tif": saved_pages([blank(300), blank(310)], "TIFF"),
        "empty.jpg": b"",
        "cut.jpg": jpeg[: len(jpeg) // 2] + b"\xff\xd9",
        "a.png": saved(blank(), "PNG"),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    reports = list(inspect_files([tmp_path / name for name in files], jobs=jobs))
    assert [(report.file, report.page, report.width, bool(report.error)) for report in reports] == [
        (str(tmp_path / "z.tif"), 1, 300, False),
        (str(tmp_path / "z.tif"), 2, 310, False),
        (str(tmp_path / "empty.jpg"), None, None, True),
        (str(tmp_path / "cut.jpg"), 1, None, True),
        (str(tmp_path / "a.png"), 1, 320, False),
    ]


def test_masks_are_page_sized_and_do_not_overwrite_each_other(tmp_path):
    for folder, width in [("a", 300), ("b", 310)]:
        (tmp_path / folder).mkdir()
        blank(width).save(tmp_path / folder / "p1.jpg")
    list(inspect_files([tmp_path / "a", tmp_path / "b"], masks=tmp_path / "masks"))
    masks = {path.name: np.asarray(PIL.Image.open(path)) for path in (tmp_path / "masks").iterdir()}
    assert {name: mask.shape for name, mask in masks.items()} == {"p1-1.png": (240, 300), "p1~2-1.png": (240, 310)}
    assert not any(mask.any() for mask in masks.values())


@pytest.mark.parametrize("source", [saved(blank(), "PNG"), np.asarray(blank())], ids=["bytes", "array"])
def test_a_failing_stage_gives_a_report_that_quotes_nothing(monkeypatch, caplog, source):
    surname = "QUILLMERE"
    monkeypatch.setattr(stages, "segment", lambda _: int(surname))
    [report] = stampwise.inspect(source)
    assert report == stampwise.PageReport(report.file, 1, error="the reading failed with ValueError")
    assert "read_image" in caplog.text
    assert surname not in caplog.text


def test_a_full_disk_is_not_blamed_on_the_page(tmp_path):
    blank().save(tmp_path / "p1.png")
    (tmp_path / "p1-1.png").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space"):
        list(inspect_files([tmp_path / "p1.png"], masks=tmp_path))

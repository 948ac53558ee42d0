import datetime
import json
import os
import subprocess
import sys
from pathlib import Path

import click
import pytest
from commands import write_pages
from PIL import Image
from scans import picture, saved

from stampwise.cli.inspect import describe
from stampwise.geometry import Box
from stampwise.mrz import Zone
from stampwise.readings import Stamp
from stampwise.report import PageReport

BOX = Box(10, 20, 110, 80)


def reports(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def modules_loaded_by(*arguments):
    script = "import sys\nfrom stampwise.cli import main\ntry: main()\nfinally: print(*sys.modules, file=sys.stderr)"
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    return set(result.stderr.split())


@pytest.mark.parametrize("jobs", ["1", "3"])
def test_json_keeps_the_order_given_and_goes_on_after_bad_files(user, jobs):
    write_pages(user.folder / "scans", 10)
    (user.folder / "empty.jpg").touch()
    result = user.run("inspect", "--json", "--jobs", jobs, "scans/p3.png", "empty.jpg", "absent.jpg", "scans")
    lines = reports(result)
    names = ["scans/p3.png", "empty.jpg", "absent.jpg", *(f"scans/p{number}.png" for number in range(1, 11))]
    assert [line["file"] for line in lines] == names
    assert [line["file"] for line in lines if line["error"]] == ["empty.jpg", "absent.jpg"]
    assert lines[0].items() >= {"page": 1, "width": 120, "height": 90, "mrz": None, "stamps": []}.items()
    assert "Cannot read empty.jpg" in result.stderr
    assert result.returncode == 1


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_stage_that_fails_on_one_page_costs_only_that_page(tmp_path, jobs):
    Image.new("RGB", (77, 77)).save(write_pages(tmp_path, 3)[1])
    script = (
        "from stampwise import cli, stages\n"
        "stages.read_mrz = lambda image, _: int('QUILLMERE') if len(image) == 77 else ()\n"
        "cli.main()"
    )
    command = [sys.executable, "-c", script, "inspect", "--json", "--jobs", jobs, tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert [line["error"] for line in reports(result)] == [None, "the reading failed with ValueError", None]
    assert result.stderr == f"Cannot read {tmp_path}/p2.png, page 1: the reading failed with ValueError\n"
    assert result.returncode == 1


def test_text_for_people_and_masks_with_nothing_stored(user):
    write_pages(user.folder, 1)
    result = user.run("inspect", "p1.png", "--masks", "ink/masks")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == "p1.png, page 1 (120 x 90)\n  No MRZ\n  No stamps\n"
    assert Image.open(user.folder / "ink/masks/p1-1.png").size == (120, 90)
    assert not Path(user.settings["STAMPWISE_HOME"]).exists()


def test_each_stamp_is_written_upright_with_its_ink(user):
    page = Path(__file__).parents[1] / "examples" / "clean" / "page-2.jpg"
    assert user.run("inspect", page, "--crops", "crops").returncode == 0
    sizes = {path.name: Image.open(path).size for path in (user.folder / "crops").iterdir()}
    assert len(sizes) == 12
    assert all(sizes[f"page-2-1-stamp{n}.png"] == sizes[f"page-2-1-stamp{n}-ink.png"] for n in range(1, 7))


def test_a_files_name_cannot_command_the_terminal(user):
    write_pages(user.folder, 1)[0].rename(user.folder / "\x1b]0;x\x07[red].png")
    result = user.run("inspect", "--only", "mrz", "\x1b]0;x\x07[red].png", "gone\r\x1b[2J.png")
    assert result.stdout == "\\x1b]0;x\\x07[red].png, page 1 (120 x 90)\n  No MRZ\n"
    assert "gone\\r\\x1b[2J.png" in result.stderr


def test_a_closed_pipe_ends_it_quietly(user):
    write_pages(user.folder, 2)
    reading, writing = os.pipe()
    os.close(reading)
    result = user.run("inspect", "--json", ".", stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "Missing argument"),
        (["p1.png", "--jobs", "0"], "--jobs"),
        (["p1.png", "--only", "mrz", "--masks", "out"], "--masks needs the stamps"),
        (["p1.png", "--masks", "p1.png/out"], "p1.png/out"),
        (["nothing"], "no files"),
    ],
)
def test_wrong_usage(user, arguments, complaint):
    write_pages(user.folder, 1)
    (user.folder / "nothing").mkdir()
    result = user.run("inspect", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr


def test_a_wrong_home_country_is_named(user):
    user.settings["STAMPWISE_HOME_COUNTRY"] = "Atlantis"
    result = user.run("inspect", "p1.png")
    assert result.returncode == 2
    assert "STAMPWISE_HOME_COUNTRY" in result.stderr


def test_readings_are_described_and_unsure_values_marked():
    lines = ["I<UTOZX44173020<<<<<<<<<<<<<<<", "8703145F3106224UTO<<<<<<<<<<<6", "QUILLMERE<<ODALYS<TAVI<<<<<<<<"]
    stamps = (
        Stamp(BOX, country="NLD", direction="entry", date=datetime.date(2016, 5, 20), mode="air", authenticity="ink"),
        Stamp(BOX),
    )
    report = PageReport("p.jpg", 1, 800, 600, mrz=Zone.from_lines(lines, box=BOX, certain=False), stamps=stamps)
    text = click.unstyle("\n".join(describe(report, None)))
    assert "TD1, not valid (wrong check digit for document number" in text
    assert "some characters unsure" in text
    assert "QUILLMERE, ODALYS TAVI; UTO; sex F; born 1987-03-14" in text
    assert [line.split()[1:6] for line in text.splitlines()[-2:]] == [
        ["2016-05-20", "NLD", "entry", "air", "ink"],
        ["?", "?", "?", "?", "undetermined"],
    ]


def test_help_loads_no_heavy_library():
    assert not modules_loaded_by("--help") & {"numpy", "pydantic", "rich", "sqlalchemy"}


def test_inspect_loads_nothing_for_the_servers(tmp_path):
    loaded = modules_loaded_by("inspect", *write_pages(tmp_path, 1))
    assert "onnxruntime" in loaded
    assert not loaded & {"celery", "flask", "pydantic", "sqlalchemy", "stampwise.cli.children", "stampwise.cli.locks"}


def test_the_decoders_own_remarks_stay_off_standard_error(user):
    for format, options in {"PNG": {}, "JPEG": {}, "TIFF": {"compression": "tiff_lzw"}}.items():
        content = bytearray(saved(picture(), format, **options))
        content[700:740] = b"\xff\xd0" * 20
        (user.folder / f"scratched.{format}").write_bytes(content)
    result = user.run("inspect", "--only", "mrz", ".")
    assert [line.split()[:2] for line in result.stderr.splitlines()] == [["Cannot", "read"]] * 2

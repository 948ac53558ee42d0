"""The README's commands work, and the reference pages name all that the code has."""

import doctest
import re
import shutil
import subprocess
import tomllib
from importlib import import_module
from pathlib import Path
from typing import get_args

import click
import pytest
from commands import STAMPWISE
from passports import entry, zone
from processes import DEADLINE

from stampwise.cli import main
from stampwise.findings.finding import Gap, Suspicion
from stampwise.networks.runtime import Network
from stampwise.report import PageReport
from stampwise.settings import PREFIX, Settings

ROOT = Path(__file__).resolve().parents[1]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def first_columns(page):
    return {name for cell in re.findall(r"^\|([^|]+)", text_of(page), re.M) for name in re.findall("`(.+?)`", cell)}


def test_the_readmes_commands_work_one_after_another(user):
    """test_examples.py has the first of them, and test_ops_run.py the script that they go through."""
    for folder in ("ops", "scans"):
        (user.folder / folder).mkdir()
    (user.folder / "ops/run").symlink_to(STAMPWISE)
    for copy in ("scans/page.jpg", "page.jpg"):
        shutil.copy(ROOT / "examples/overstay/page-1.jpg", user.folder / copy)
    (user.folder / "wanted.csv").write_text("name,born\nDorim Teskervane,1991-10-23\n")
    user.settings[f"{PREFIX}PORT"] = "0"
    audit, serve, *others = blocks("README.md", "sh")[1].splitlines()

    with user.start(*serve.partition("#")[0].split()[1:]) as serving:
        serving.said("/setup/")
        script = ["sh", "-ec", "\n".join([audit, *others])]
        printed = subprocess.check_output(script, cwd=user.folder, env=user.environment, text=True, timeout=DEADLINE)

    assert "It matches 1 stored case." in printed
    assert '"surname":"TESKERVANE"' in printed
    assert "TESKERVANE" in (user.folder / "cases.jsonl").read_text()
    assert (user.folder / "trips.xlsx").exists()


def test_the_readmes_python_example_reads_a_passport(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(blocks("README.md", "python")[0], {})
    printed = capsys.readouterr().out
    assert printed.startswith("TESKERVANE []")
    assert "('DEU', 'entry', '2023-03-02')" in printed


def test_the_sessions_in_the_docs_and_docstrings_give_what_they_show():
    results = [doctest.testfile(str(ROOT / "docs/reports.md"), module_relative=False, encoding="utf-8")]
    results += [
        doctest.testmod(import_module(f"stampwise.{name}")) for name in ("typed", "travel.days", "lexicon.spelling")
    ]
    assert all(result.attempted and not result.failed for result in results)


@pytest.mark.parametrize("name", main.commands)
def test_the_synopsis_has_each_command_with_exactly_its_options(name):
    synopsis = " ".join(re.findall(rf"^stampwise {name}\b.*", text_of("docs/commands.md").split("```")[1], re.M))
    command = main.commands[name]
    leaves = command.commands.values() if isinstance(command, click.Group) else [command]
    assert all(leaf.name in synopsis for leaf in leaves)
    options = {option for leaf in leaves for each in leaf.params for option in each.opts if option.startswith("--")}
    assert set(re.findall("--[a-z-]+", synopsis)) == options


def test_exactly_the_settings_are_documented():
    assert first_columns("docs/settings.md") == {PREFIX + name.upper() for name in Settings.model_fields}


def test_exactly_the_findings_are_documented():
    documented = re.findall(r"^\| `([a-z-]+)` \|", text_of("docs/findings.md"), re.M)
    assert sorted(documented) == sorted(get_args(Suspicion) + get_args(Gap))


def test_exactly_the_fields_of_a_report_are_documented():
    report = PageReport("scan.jpg", mrz=zone(), stamps=(entry("2020-01-01"),)).as_dict()
    only_in_exports = ("taught", "corrected")
    assert first_columns("docs/reports.md") == {*report, *report["mrz"], *report["stamps"][0], *only_in_exports}


def test_each_model_has_a_card():
    assert [name for name in get_args(Network) if f"`{name}`" not in text_of("docs/model-cards.md")] == []


def test_every_link_leads_to_a_file_and_a_heading():
    def anchors(page):
        headings = re.findall("^#+ (.*)", text_of(page), re.M)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_a_wheel_would_hold_every_package():
    """They are listed by name, and an editable install works without that."""
    setuptools = tomllib.loads(text_of("pyproject.toml"))["tool"]["setuptools"]
    found = {
        ".".join([name, *marker.parent.relative_to(ROOT / folder).parts])
        for name, folder in setuptools["package-dir"].items()
        for marker in (ROOT / folder).rglob("__init__.py")
    }
    assert set(setuptools["packages"]) == found

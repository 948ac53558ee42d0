"""Writing the benchmarks' tables into the page of figures."""

from importlib.util import find_spec

import pytest
from click.testing import CliRunner

from benchmarks.__main__ import main
from benchmarks.page import commands, with_tables
from benchmarks.sites import ROOT
from benchmarks.tables import table

OLD, NEW = table(["Reader", "ms"], [["ours", 9]]), table(["Reader", "ms"], [["ours", 1], ["theirs", r"\2"]])
PAGE = "\n\n".join(["<!-- benchmarks.a -->", OLD, "Words.", OLD, "<!-- benchmarks.b $CORPUS -->", OLD, ""])
REAL_PAGE = (ROOT / "docs/benchmarks.md").read_text(encoding="utf-8")


def test_a_commands_tables_are_replaced_and_no_others():
    assert with_tables(PAGE, "benchmarks.a", f"3 designs\n{NEW}\n\n{NEW}\n") == PAGE.replace(OLD, NEW, 2)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_too_few_or_too_many_tables_are_refused(count):
    with pytest.raises(ValueError, match="places for 2"):
        with_tables(PAGE, "benchmarks.a", "\n\n".join([NEW] * count))


def test_a_failing_benchmark_fails_the_run_and_loses_no_others_tables(tmp_path):
    crashing, silent, working = (f"benchmarks.{each}" for each in ("absent", "tables", "travel_rules --passports 2"))
    page = tmp_path / "page.md"
    page.write_text("".join(f"<!-- {command} -->\n\n{OLD}\n\n" for command in (crashing, silent, working)))
    result = CliRunner().invoke(main, ["--page", str(page)])
    assert result.exit_code == 1
    assert f"unchanged: {crashing}; {silent}\n" in result.output
    assert page.read_text().count(OLD) == 2
    assert "| Schengen trips exactly right |" in page.read_text()


def test_the_page_names_only_benchmarks_that_exist_and_each_once():
    named = commands(REAL_PAGE)
    assert len(named) == len(set(named)) > 0
    assert all(find_spec(command.split()[0]) for command in named)


def test_every_table_of_the_page_has_a_command_in_its_section():
    for section in REAL_PAGE.split("\n#"):
        before_first_table, has_table, _ = section.partition("\n|")
        assert not has_table or commands(before_first_table), section

"""Writing a benchmark's tables into the page of figures."""

from importlib.util import find_spec
from pathlib import Path

import pytest

from benchmarks.page import commands, with_tables
from benchmarks.tables import table

OLD, NEW = table(["Reader", "ms"], [["ours", 9]]), table(["Reader", "ms"], [["ours", 1], ["theirs", r"\2"]])
PAGE = "\n\n".join(["<!-- benchmarks.a -->", OLD, "Words.", OLD, "<!-- benchmarks.b $CORPUS -->", OLD, ""])


def test_only_as_many_tables_are_replaced_as_the_command_printed():
    assert with_tables(PAGE, "benchmarks.a", f"3 designs\n{NEW}\n") == PAGE.replace(OLD, NEW, 1)
    assert with_tables(PAGE, "benchmarks.a", f"{NEW}\n\n{NEW}\n") == PAGE.replace(OLD, NEW, 2)


@pytest.mark.parametrize("output", ["Nothing.", "\n\n".join([NEW] * 3)])
def test_another_commands_table_is_never_overwritten(output):
    with pytest.raises(ValueError, match="no places"):
        with_tables(PAGE, "benchmarks.a", output)


def test_the_page_names_only_benchmarks_that_exist():
    named = commands((Path(__file__).parents[1] / "docs/benchmarks.md").read_text(encoding="utf-8"))
    assert named
    assert all(find_spec(command.split()[0]) for command in named)
